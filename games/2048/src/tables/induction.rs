//! Backward induction over a formation, a layer at a time. Every board has a number, so there is no forward pass to
//! list them, and only three layers are in memory.

use super::fillings::FILLINGS;
use super::formation::{Formation, skeleton_of};
use super::index::{Index, Range, Ranges, Slot};
use super::risk::{self, LOST};
use super::slides::{GOAL, afterstates, spawn_cells};
use bitply_arena::{Error, spread};
use bitply_core::cpu::{advise_huge_pages, prefetch};
use bitply_core::simd::{Block, Isa};
use std::io::{self, Write};
use std::sync::Mutex;

/// The boards that go through the kernels together.
const BATCH: usize = 512;
const BATCH_BLOCKS: usize = BATCH / Block::WORDS;

/// The risk of each board of a layer, under the best play.
#[derive(Default)]
pub(super) struct Layer {
    pub slots: Vec<Slot>,
    /// What the codes are counted from.
    pub least: f32,
    pub codes: Vec<u16>,
}

impl Layer {
    /// Makes it so many lost boards, in the memory that it has if that is enough.
    pub fn reset(&mut self, slots: Vec<Slot>, least: f32, states: usize) {
        self.slots = slots;
        self.least = least;
        self.codes.clear();
        if self.codes.capacity() < states {
            self.codes = Vec::new();
            self.codes.reserve_exact(states);
            advise_huge_pages(self.codes.spare_capacity_mut());
        }
        self.codes.resize(states, LOST);
    }

    fn lowest(&self) -> f32 {
        risk::decode(self.codes.iter().fold(LOST, |best, &code| best.min(code)), self.least)
    }

    /// The codes of the boards with this skeleton, and after them those of others.
    fn codes_from(&self, skeleton: u64) -> &[u16] {
        Index::new(&self.slots).start(skeleton).map_or(&[], |start| &self.codes[start..])
    }
}

pub(super) struct Induction<'a> {
    formation: &'a Formation,
    ranges: &'a Ranges,
    isa: Isa,
    threads: usize,
    /// The layer that was valued last, before its new tiles.
    pub afterstates: Layer,
    /// That layer and the next, with the player to move.
    positions: [Layer; 2],
}

/// A thread's buffers.
struct Batch {
    boards: [Block; BATCH_BLOCKS],
    results: [[Block; 4]; BATCH_BLOCKS],
    /// Afterstates that need work, and the place of the board that each belongs to.
    listed: [(u64, usize); 4 * BATCH],
}

impl<'a> Induction<'a> {
    pub fn new(formation: &'a Formation, ranges: &'a Ranges, isa: Isa, threads: usize) -> Self {
        Self { formation, ranges, isa, threads, afterstates: Layer::default(), positions: Default::default() }
    }

    /// Writes all that the next layer depends on.
    pub fn save(&self, out: &mut dyn Write) -> io::Result<()> {
        self.positions.iter().try_for_each(|layer| {
            out.write_all(&layer.least.to_le_bytes())?;
            let mut pieces = layer.codes.chunks(1 << 16);
            pieces.try_for_each(|codes| {
                out.write_all(Vec::from_iter(codes.iter().map(|code| code.to_le_bytes())).as_flattened())
            })
        })
    }

    /// Reads that, as it was saved after this layer. With `None` nothing has changed.
    pub fn restore(&mut self, layer: usize, mut saved: &[u8]) -> Option<()> {
        let mut read = |layer: usize| {
            let least = f32::from_le_bytes(saved.split_off(..4)?.try_into().ok()?);
            let codes = saved.split_off(..2 * self.ranges.states(layer))?.as_chunks().0;
            Some(Layer {
                slots: self.ranges.slots(layer),
                least,
                codes: codes.iter().map(|&code| u16::from_le_bytes(code)).collect(),
            })
        };
        let positions = [read(layer)?, read(layer + 1)?];
        saved.is_empty().then(|| self.positions = positions)
    }

    /// Values a layer's afterstates from the positions of the next two.
    pub fn value_afterstates(&mut self, layer: usize) -> Result<(), Error> {
        let [after_two, after_four] = &self.positions;
        // The goal's code is 0.
        let least =
            if 2 * layer >= 1 << self.formation.goal { 0.0 } else { after_two.lowest().min(after_four.lowest()) };
        self.afterstates.reset(self.ranges.slots(layer), least, self.ranges.states(layer));
        let (isa, fillings) = (self.isa, &*FILLINGS);
        in_batches(self.ranges, layer, self.threads, &mut self.afterstates.codes, |skeleton, batch, codes| {
            let empty = batch.results.as_flattened_mut();
            spawn_cells(isa, &batch.boards[..codes.len().div_ceil(Block::WORDS)], empty);
            let mut count = 0;
            for place in 0..codes.len() {
                batch.listed[count] = (word(empty, place), place);
                count += usize::from(word(empty, place) != 0);
            }
            let (twos, fours) = (after_two.codes_from(skeleton), after_four.codes_from(skeleton));
            let code_of = |codes: &[u16], board| codes.get(fillings.rank(board)).copied().unwrap_or(LOST);
            for &(mut empty, place) in &batch.listed[..count] {
                let (board, mut sums, mut cells) = (word(&batch.boards, place), [0.0; 2], 0.0);
                while empty != 0 {
                    let two = empty & empty.wrapping_neg();
                    sums[0] += risk::decode(code_of(twos, board | two), after_two.least);
                    sums[1] += risk::decode(code_of(fours, board | two << 1), after_four.least);
                    cells += 1.0;
                    empty ^= two;
                }
                codes[place] = risk::encode((0.9 * sums[0] + 0.1 * sums[1]) / cells, least);
            }
        })
    }

    /// Values the positions of the layer whose afterstates it holds.
    pub fn value_positions(&mut self, layer: usize) -> Result<(), Error> {
        self.positions.swap(0, 1);
        let (after, positions) = (&self.afterstates, &mut self.positions[0]);
        positions.reset(after.slots.clone(), after.least, after.codes.len());
        let (isa, formation, index, fillings) = (self.isa, self.formation, Index::new(&after.slots), &*FILLINGS);
        in_batches(self.ranges, layer, self.threads, &mut positions.codes, |_, batch, codes| {
            afterstates(isa, formation, &batch.boards[..codes.len().div_ceil(Block::WORDS)], &mut batch.results);
            // Half of the moves are not allowed, and a branch on that would be mispredicted. A list for each move
            // in turn also keeps the lookups close together.
            let mut count = 0;
            for mv in 0..4 {
                for place in 0..codes.len() {
                    let board = batch.results[place / Block::WORDS][mv].0[place % Block::WORDS];
                    batch.listed[count % (4 * BATCH)] = (board, place);
                    count += usize::from(board != 0);
                }
            }
            // The numbers come first, so that the cache misses of their codes overlap.
            let (mut skeleton, mut start) = (0, None);
            for (board, place) in &mut batch.listed[..count] {
                if skeleton_of(*board) != skeleton {
                    skeleton = skeleton_of(*board);
                    start = index.start(skeleton);
                }
                if *board == GOAL {
                    codes[*place] = 0;
                }
                let number = start.map_or(usize::MAX, |start| start + fillings.rank(*board));
                prefetch(&after.codes, number);
                *board = number as u64;
            }
            for &(number, place) in &batch.listed[..count] {
                codes[place] = codes[place].min(after.codes.get(number as usize).copied().unwrap_or(LOST));
            }
        })
    }
}

#[inline(always)]
fn word(blocks: &[Block], place: usize) -> u64 {
    blocks[place / Block::WORDS].0[place % Block::WORDS]
}

/// Gives `work` all the boards of a layer, in batches of one skeleton, with their codes.
fn in_batches(
    ranges: &Ranges,
    layer: usize,
    threads: usize,
    mut codes: &mut [u16],
    work: impl Fn(u64, &mut Batch, &mut [u16]) + Sync,
) -> Result<(), Error> {
    let mut jobs =
        Vec::from_iter(ranges.of(layer).filter_map(|range| Some((range, codes.split_off_mut(..range.len)?))));
    // The largest go first, so that the threads finish together.
    jobs.sort_by_key(|(range, _)| range.len);
    let (count, jobs, work) = (jobs.len() as u64, &Mutex::new(jobs), &work);
    let make_worker = || {
        let (boards, results) = ([Block::ZERO; BATCH_BLOCKS], [[Block::ZERO; 4]; BATCH_BLOCKS]);
        let mut batch = Box::new(Batch { boards, results, listed: [(0, 0); 4 * BATCH] });
        let next = || jobs.lock().ok()?.pop();
        Ok(move |_| {
            while let Some((Range { skeleton, sum, .. }, mut codes)) = next() {
                let mut filled = 0;
                FILLINGS.each(skeleton, sum, |upper, bottoms| {
                    if filled + bottoms.len() > BATCH {
                        work(skeleton, &mut batch, codes.split_off_mut(..filled).expect("each board has a code"));
                        filled = 0;
                    }
                    for &bottom in bottoms {
                        batch.boards[filled / Block::WORDS].0[filled % Block::WORDS] = upper | u64::from(bottom) << 48;
                        filled += 1;
                    }
                });
                work(skeleton, &mut batch, codes);
            }
            Some(())
        })
    };
    spread(count.min(threads as u64), threads, make_worker, |_| Ok(()))
}
