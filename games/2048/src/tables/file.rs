//! A table's file. `docs/2048-tables.md` has the layout.

#![allow(unsafe_code)]

use super::formation::{Formation, LARGE, WALL, layer_of};
use super::index::{Index, Range, Ranges, Slot, join, slots_of, split};
use super::induction::Layer;
use super::risk;
use memmap2::Mmap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

const MAGIC: &[u8; 16] = b"bitply-2048-tabl";
pub(super) const VERSION: u64 = 1;
const HEADER_WORDS: usize = 8;
const HEADER_BYTES: usize = MAGIC.len() + 8 * HEADER_WORDS;
const ENTRY_WORDS: usize = 5;
const ENTRY_BYTES: usize = 8 * ENTRY_WORDS;
/// The boards that share a word of presence bits.
const GROUP: usize = 64;

pub(super) fn bytes_of(words: impl IntoIterator<Item = u64>) -> Vec<u8> {
    words.into_iter().flat_map(u64::to_le_bytes).collect()
}

pub(super) fn words_of<const N: usize>(bytes: &[u8]) -> Option<[u64; N]> {
    Some(bytes.as_chunks().0.first_chunk::<N>()?.map(u64::from_le_bytes))
}

pub(super) fn header(formation: &Formation) -> Vec<u8> {
    let Formation { caps, goal, goal_cells, most_filling, most_excess, most_pairs, floor_percent } = *formation;
    let limits = [most_filling, most_excess, most_pairs, floor_percent].map(u64::from);
    [&MAGIC[..], &bytes_of([VERSION, caps, goal.into(), goal_cells].into_iter().chain(limits))].concat()
}

fn read_header(bytes: &[u8]) -> Result<Formation, String> {
    if !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
        return Err("is not a table".to_owned());
    }
    let words = bytes.get(MAGIC.len()..).and_then(words_of::<HEADER_WORDS>).ok_or(CUT_SHORT)?;
    let [version, caps, goal, goal_cells, limits @ ..] = words;
    if version != VERSION {
        return Err(format!("is of version {version}, but this bitply reads {VERSION}"));
    } else if !(u64::from(LARGE)..u64::from(WALL)).contains(&goal) || limits.iter().any(|&limit| limit > 255) {
        return Err(DAMAGED.to_owned());
    }
    let [most_filling, most_excess, most_pairs, floor_percent] = limits.map(|limit| limit as u8);
    Ok(Formation { caps, goal: goal as u8, goal_cells, most_filling, most_excess, most_pairs, floor_percent })
}

const CUT_SHORT: &str = "is cut short";
const DAMAGED: &str = "is damaged";

/// Whether it starts as a table or a checkpoint of any version does.
pub(super) fn is_ours(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok() && start == *MAGIC
}

/// Starts a file, with room for its directory.
pub(super) fn start(file: &mut File, formation: &Formation) -> io::Result<()> {
    file.set_len(0)?;
    file.rewind()?;
    file.write_all(&header(formation))?;
    file.set_len((HEADER_BYTES + formation.layers() * ENTRY_BYTES) as u64)
}

/// Appends a layer's afterstates, without those below the formation's floor and the skeletons that then have none.
pub(super) fn append(
    file: &mut File,
    formation: &Formation,
    ranges: &Ranges,
    number: usize,
    layer: &Layer,
) -> io::Result<()> {
    let limit = risk::encode(1.0 - f32::from(formation.floor_percent) / 100.0, layer.least);
    let (mut kept, mut groups, mut rest) = (Vec::new(), Vec::<Slot>::new(), &layer.codes[..]);
    let (mut codes, mut count) = (vec![[0; 2]; layer.codes.len() + 1], 0);
    for range in ranges.of(number) {
        let own = rest.split_off(..range.len).expect("each board has a code");
        if own.iter().all(|&code| code >= limit) {
            continue;
        }
        kept.push(Range { len: range.len.next_multiple_of(GROUP), ..range });
        for group in own.chunks(GROUP) {
            let (mut bits, before) = (0, count as u32);
            for (place, &code) in group.iter().enumerate() {
                bits |= u64::from(code < limit) << place;
                codes[count] = code.to_le_bytes();
                count += usize::from(code < limit);
            }
            groups.push(join(bits, before));
        }
    }
    let (slots, offset) = (slots_of(&kept), file.seek(SeekFrom::End(0))?);
    for part in [slots.as_flattened(), groups.as_flattened(), codes[..count].as_flattened()] {
        file.write_all(part)?;
    }
    file.seek(SeekFrom::Start((HEADER_BYTES + number * ENTRY_BYTES) as u64))?;
    file.write_all(&bytes_of([
        offset,
        slots.len() as u64,
        groups.len() as u64,
        count as u64,
        layer.least.to_bits().into(),
    ]))
}

/// Where a layer's three arrays start and end.
struct Entry {
    bounds: [usize; 4],
    least: f32,
}

/// A finished table.
pub(super) struct Table<B = Mmap> {
    pub formation: Formation,
    directory: Vec<Entry>,
    bytes: B,
}

impl Table {
    /// The error completes a sentence that starts with the file's name.
    pub fn open_as(path: &Path, formation: &Formation) -> Result<Self, String> {
        let cannot = |cause: io::Error| format!("cannot be read: {cause}");
        // SAFETY: bitply never writes to a finished table, and replaces one only by renaming. Any bytes are read safely.
        let bytes = unsafe { Mmap::map(&File::open(path).map_err(cannot)?) }.map_err(cannot)?;
        let table = Self::new(bytes)?;
        (table.formation == *formation).then_some(table).ok_or_else(|| "is of another set of tables".to_owned())
    }
}

impl<B: AsRef<[u8]>> Table<B> {
    pub fn new(bytes: B) -> Result<Self, String> {
        let (all, formation) = (bytes.as_ref(), read_header(bytes.as_ref())?);
        let mut end = HEADER_BYTES + formation.layers() * ENTRY_BYTES;
        let mut directory = Vec::new();
        // The last layer was written first.
        for entry in all.get(HEADER_BYTES..end).ok_or(CUT_SHORT)?.chunks(ENTRY_BYTES).rev() {
            let [offset, slots, groups, codes, least] = words_of(entry).ok_or(CUT_SHORT)?;
            let least = f32::from_bits(least as u32);
            let is_sound = offset == end as u64 && slots.is_power_of_two() && (0.0..=1.0).contains(&least);
            if !is_sound || slots.max(groups).max(codes) > u32::MAX.into() {
                return Err(DAMAGED.to_owned());
            }
            let lengths = [0, 12 * slots, 12 * (slots + groups), 12 * (slots + groups) + 2 * codes];
            let bounds = lengths.map(|length| usize::try_from(offset + length).unwrap_or(usize::MAX));
            end = Some(bounds[3]).filter(|&end| end <= all.len()).ok_or(CUT_SHORT)?;
            directory.push(Entry { bounds, least });
        }
        directory.reverse();
        (end == all.len()).then_some(Self { formation, directory, bytes }).ok_or_else(|| DAMAGED.to_owned())
    }

    /// The least risk of any afterstate with this one's sum.
    #[inline]
    pub fn least_risk(&self, layer: usize) -> f32 {
        self.directory.get(layer).map_or(1.0, |entry| entry.least)
    }

    /// The risk of an afterstate whose walls are masked. `None` if the table does not have it.
    #[inline]
    pub fn risk(&self, afterstate: u64) -> Option<f32> {
        let Entry { bounds, least } = self.directory.get(layer_of(afterstate))?;
        let [slots, groups, codes] = [0, 1, 2].map(|part| &self.bytes.as_ref()[bounds[part]..bounds[part + 1]]);
        let number = Index::new(slots.as_chunks().0).number(afterstate)?;
        let (bits, before) = split(groups.as_chunks().0.get(number / GROUP)?);
        // The shift leaves the bits of the boards up to this one, which is on top.
        let up_to = Some(bits << (GROUP - 1 - number % GROUP)).filter(|up_to| up_to >> (GROUP - 1) != 0)?;
        let code = codes.as_chunks().0.get(before as usize + up_to.count_ones() as usize - 1)?;
        Some(risk::decode(u16::from_le_bytes(*code), *least))
    }
}
