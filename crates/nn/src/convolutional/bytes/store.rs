//! A copy-on-write cache of many positions' activations, with clock (second-chance) eviction.
//!
//! An entry is a table that gives, for each layer and cell, the place of its channels in a pool. It starts as a copy
//! of its base's table, and owns only the pages of the cells that were recomputed. So a base must outlive the
//! entries that were made from it, and only entries without any are evicted.

use crate::Error;
use crate::convolutional::tiles::RUN;
use memmap2::MmapMut;

const NONE: u32 = u32::MAX;
/// The cells of a page. The first page is all zeros, and stands for the cells off the board.
const PAGE: usize = 32;
/// An entry usually owns about one in this many of its cells.
const SHARING: usize = 3;
const MOST_BYTES: usize = (1 << 31) - 1;

#[derive(Clone, Copy)]
struct Entry {
    key: u64,
    base: u32,
    dependents: u32,
    last_page: u32,
    is_live: bool,
    /// The reference bit: whether it was used since the clock hand last passed it.
    is_recent: bool,
}

/// The channels of cells. A place counts runs.
pub struct Pool {
    memory: MmapMut,
    runs: usize,
    /// For each page, the one before it in its entry or in the free list.
    links: Vec<u32>,
    free: u32,
    free_pages: usize,
    pages: usize,
    /// The newest entry's last page, and the cells of it that are taken.
    open: (u32, usize),
}

pub struct Store {
    pub pool: Pool,
    tables: MmapMut,
    table_length: usize,
    /// What an entry takes if it shares nothing.
    most_pages: usize,
    entries: Vec<Entry>,
    capacity: usize,
    vacant: Vec<u32>,
    /// Entries by their keys' low bits. A collision only hides one.
    index: Vec<u32>,
    hand: usize,
}

/// Pages take memory only once they are written.
fn zeros(bytes: usize) -> Result<MmapMut, Error> {
    let memory =
        MmapMut::map_anon(bytes).map_err(|cause| Error(format!("the system refused {bytes} bytes: {cause}")))?;
    // Small pages are only slower.
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}

impl Pool {
    #[inline(always)]
    pub fn runs(&self) -> &[[u8; RUN]] {
        self.memory.as_chunks().0
    }

    #[inline(always)]
    pub fn runs_mut(&mut self) -> &mut [[u8; RUN]] {
        self.memory.as_chunks_mut().0
    }

    /// Where the newest entry can write one more cell.
    #[inline(always)]
    pub fn take_place(&mut self) -> usize {
        if self.open.1 == PAGE {
            self.open_page();
        }
        self.open.1 += 1;
        (self.open.0 as usize * PAGE + self.open.1 - 1) * self.runs
    }

    fn open_page(&mut self) {
        if self.free == NONE {
            self.free = self.links.len() as u32;
            self.links.push(NONE);
        }
        let page = self.free;
        self.free = std::mem::replace(&mut self.links[page as usize], self.open.0);
        self.open = (page, 0);
        self.free_pages -= 1;
    }

    fn release(&mut self, mut page: u32) {
        while page != NONE {
            let before = std::mem::replace(&mut self.links[page as usize], self.free);
            self.free = page;
            self.free_pages += 1;
            page = before;
        }
    }
}

impl Store {
    /// For entries of up to so many cells, each of so many runs. However few the bytes, it holds two entries.
    pub fn new(table_length: usize, cells: usize, runs: usize, bytes: usize) -> Result<Self, Error> {
        let (most_pages, page_bytes) = (cells / PAGE + 1, PAGE * runs * RUN + size_of::<u32>());
        let (bytes, entry_bytes) = (bytes.min(MOST_BYTES), 4 * table_length + size_of::<Entry>() + 36);
        let capacity = (bytes / (entry_bytes + most_pages * page_bytes / SHARING)).max(2);
        let pages = (bytes.saturating_sub(capacity * entry_bytes) / page_bytes).max(2 * most_pages + 1);
        let (memory, links) = (zeros(pages * PAGE * runs * RUN)?, Vec::with_capacity(pages));
        let mut store = Self {
            pool: Pool { memory, runs, links, free: NONE, free_pages: 0, pages, open: (NONE, PAGE) },
            tables: zeros(capacity * table_length * 4)?,
            table_length,
            most_pages,
            entries: Vec::with_capacity(capacity),
            capacity,
            vacant: Vec::with_capacity(capacity),
            index: vec![NONE; (4 * capacity).next_power_of_two()],
            hand: 0,
        };
        store.clear();
        Ok(store)
    }

    pub fn clear(&mut self) {
        self.pool.links.clear();
        self.pool.links.push(NONE);
        self.pool.free = NONE;
        self.pool.free_pages = self.pool.pages - 1;
        self.entries.clear();
        self.vacant.clear();
        self.hand = 0;
    }

    pub fn find(&mut self, key: u64) -> Option<usize> {
        let number = self.index[key as usize & (self.index.len() - 1)] as usize;
        self.entries.get_mut(number).filter(|entry| entry.is_live && entry.key == key)?.is_recent = true;
        Some(number)
    }

    #[inline(always)]
    pub fn table(&mut self, entry: usize) -> (&mut [u32], &mut Pool) {
        let tables: &mut [u32] = bytemuck::cast_slice_mut(&mut self.tables);
        (&mut tables[entry * self.table_length..][..self.table_length], &mut self.pool)
    }

    /// Starts an entry with its base's table, or with zeros. Also says whether the base could be kept.
    pub fn begin(&mut self, key: u64, mut base: Option<usize>) -> (usize, bool) {
        base.inspect(|&base| self.entries[base].dependents += 1);
        if !self.make_room() {
            self.clear();
            base = None;
        }
        let base_number = base.map_or(NONE, |base| base as u32);
        let entry = Entry { key, base: base_number, dependents: 0, last_page: NONE, is_live: true, is_recent: true };
        let number = self.vacant.pop().map_or(self.entries.len(), |number| number as usize);
        self.entries.resize(self.entries.len().max(number + 1), entry);
        let (slot, bytes) = (key as usize & (self.index.len() - 1), 4 * self.table_length);
        self.entries[number] = entry;
        self.index[slot] = number as u32;
        self.pool.open = (NONE, PAGE);
        match base {
            Some(base) => self.tables.copy_within(base * bytes..(base + 1) * bytes, number * bytes),
            None => self.table(number).0.fill(0),
        }
        (number, base.is_some())
    }

    pub fn finish(&mut self, entry: usize) {
        self.entries[entry].last_page = self.pool.open.0;
    }

    /// The clock algorithm: evicts entries that are no other's base and were not used since the hand's last round.
    fn make_room(&mut self) -> bool {
        let mut passed = 0;
        while self.pool.free_pages < self.most_pages || self.vacant.is_empty() && self.entries.len() == self.capacity {
            if passed > 2 * self.entries.len() {
                return false;
            }
            self.hand = (self.hand + 1) % self.entries.len();
            passed += 1;
            let entry = &mut self.entries[self.hand];
            if entry.is_live && entry.dependents == 0 && !std::mem::take(&mut entry.is_recent) {
                let Entry { base, last_page, .. } = *entry;
                entry.is_live = false;
                passed = 0;
                self.pool.release(last_page);
                self.vacant.push(self.hand as u32);
                self.entries.get_mut(base as usize).into_iter().for_each(|base| base.dependents -= 1);
            }
        }
        true
    }
}
