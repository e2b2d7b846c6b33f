//! The numbering of a layer's boards. Each skeleton has a range of numbers, which a hash table finds, and a board's
//! place in the range is the rank of its filling.

use super::fillings::{FILLINGS, Fillings};
use super::formation::{Formation, skeleton_of};

/// A skeleton and the first number of its range, as in a file. A free slot is all zeros.
pub(super) type Slot = [u8; 12];

/// A hash table with linear probing. Its length is a power of two.
#[derive(Clone, Copy)]
pub(super) struct Index<'a> {
    slots: &'a [Slot],
    fillings: &'static Fillings,
}

#[inline(always)]
pub(super) fn split(slot: &Slot) -> (u64, u32) {
    let [a, b, c, d, e, f, g, h, rest @ ..] = *slot;
    (u64::from_le_bytes([a, b, c, d, e, f, g, h]), u32::from_le_bytes(rest))
}

pub(super) fn join(word: u64, number: u32) -> Slot {
    let mut slot = [0; 12];
    slot[..8].copy_from_slice(&word.to_le_bytes());
    slot[8..].copy_from_slice(&number.to_le_bytes());
    slot
}

#[inline(always)]
fn first_slot(skeleton: u64) -> usize {
    let product = u128::from(skeleton) * 0x9e37_79b9_7f4a_7c15;
    ((product >> 64) as u64 ^ product as u64 >> 32) as usize
}

impl<'a> Index<'a> {
    #[inline]
    pub fn new(slots: &'a [Slot]) -> Self {
        Self { slots, fillings: &FILLINGS }
    }

    /// The number of a board of this layer, if the formation has it.
    #[inline(always)]
    pub fn number(self, board: u64) -> Option<usize> {
        Some(self.start(skeleton_of(board))? + self.fillings.rank(board))
    }

    #[inline(always)]
    pub fn start(self, skeleton: u64) -> Option<usize> {
        let first = first_slot(skeleton);
        for step in 0..self.slots.len() {
            match split(&self.slots[first.wrapping_add(step) & (self.slots.len() - 1)]) {
                (found, start) if found == skeleton => return Some(start as usize),
                (0, _) => break,
                _ => {}
            }
        }
        None
    }
}

/// The boards with one skeleton in one layer.
#[derive(Clone, Copy)]
pub(super) struct Range {
    pub skeleton: u64,
    /// Half the sum of their fillings.
    pub sum: usize,
    pub len: usize,
}

/// A formation's ranges, layer by layer.
pub(super) struct Ranges {
    skeletons: Vec<Vec<u64>>,
    most_sum: usize,
}

impl Ranges {
    pub fn new(formation: &Formation) -> Self {
        Self { skeletons: formation.skeletons(), most_sum: usize::from(formation.most_filling / 2) }
    }

    /// In the order of their numbers. Past the last layer there are none.
    pub fn of(&self, layer: usize) -> impl Iterator<Item = Range> {
        let sums = (0..=self.most_sum.min(layer)).filter(move |_| layer < self.skeletons.len());
        let ranges = sums.flat_map(move |sum| {
            let range = move |&skeleton: &u64| Range { skeleton, sum, len: FILLINGS.count(skeleton, sum) as usize };
            self.skeletons[layer - sum].iter().map(range)
        });
        ranges.filter(|range| range.len > 0)
    }

    pub fn states(&self, layer: usize) -> usize {
        self.of(layer).map(|range| range.len).sum()
    }

    pub fn slots(&self, layer: usize) -> Vec<Slot> {
        slots_of(&Vec::from_iter(self.of(layer)))
    }
}

/// The slots of an [`Index`] that numbers these ranges in turn.
pub(super) fn slots_of(ranges: &[Range]) -> Vec<Slot> {
    let (mut slots, mut start) = (vec![Slot::default(); (2 * ranges.len()).next_power_of_two()], 0);
    let last = slots.len() - 1;
    for &Range { skeleton, len, .. } in ranges {
        let mut place = first_slot(skeleton) & last;
        while slots[place] != Slot::default() {
            place = (place + 1) & last;
        }
        slots[place] = join(skeleton, u32::try_from(start).expect("a layer's boards have 32-bit numbers"));
        start += len;
    }
    slots
}
