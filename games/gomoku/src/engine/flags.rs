//! Threat flags: what a stone on a point would make in its four lines together, in one byte.

use crate::rules::patterns::class;

/// It wins.
pub const FIVE: u8 = 1;
/// It makes an open four or two fours, which no reply stops.
pub const WIN: u8 = 2;
/// It makes a four.
pub const FOUR: u8 = 4;
/// It is forbidden.
pub const FOUL: u8 = 8;
/// It makes two open threes, and is forbidden if they are real ones.
pub const MAYBE_FOUL: u8 = 16;
/// The flags above, which a board keeps for every point. It works those below out on demand.
pub const TRACKED: u8 = 31;
/// It makes a four, and a three from which another four can follow.
pub const FOUR_PLUS: u8 = 32;
/// It makes a four and an open three.
pub const FOUR_THREE: u8 = 64;

/// How many points have each tracked flag, in 12 bits each.
#[derive(Clone, Copy, Default)]
pub struct Counts(u64);

impl Counts {
    /// The product has a copy of the five flags every 11 bits, so flag `i` of copy `i` is at bit `12 * i`.
    #[inline(always)]
    const fn spread(flags: u8) -> u64 {
        (flags as u64 * (1 | 1 << 11 | 1 << 22 | 1 << 33 | 1 << 44)) & (1 | 1 << 12 | 1 << 24 | 1 << 36 | 1 << 48)
    }

    #[inline(always)]
    pub fn replace(&mut self, old: u8, new: u8) {
        self.0 = self.0 + Self::spread(new) - Self::spread(old);
    }

    #[inline(always)]
    pub fn has(self, flags: u8) -> bool {
        self.0 & (Self::spread(flags) * 0xfff) != 0
    }

    #[inline(always)]
    pub fn fives(self) -> u64 {
        self.0 & 0xfff
    }
}

/// The flags for every combination of four line classes.
pub struct FlagTable([u8; 1 << (4 * class::BITS)]);

pub static WITHOUT_FOULS: FlagTable = FlagTable::new(false);
pub static WITH_FOULS: FlagTable = FlagTable::new(true);

impl FlagTable {
    /// `classes` has three bits for each direction.
    #[inline(always)]
    pub fn of(&self, classes: u16) -> u8 {
        self.0[usize::from(classes) % self.0.len()]
    }

    const fn new(has_fouls: bool) -> Self {
        let (mut table, mut classes) = ([0; _], 0);
        while classes < table.len() {
            let (mut counts, mut direction) = ([0; 8], 0);
            while direction < 4 {
                counts[classes >> (class::BITS * direction) & class::MASK as usize] += 1;
                direction += 1;
            }
            table[classes] = flags(counts, has_fouls);
            classes += 1;
        }
        Self(table)
    }
}

const fn flags(counts: [u8; 8], has_fouls: bool) -> u8 {
    let (open_fours, open_threes) = (counts[class::OPEN_FOUR as usize], counts[class::OPEN_THREE as usize]);
    let (fours, threes) = (counts[class::FOUR as usize] + open_fours, counts[class::THREE as usize] + open_threes);
    let maybe_foul = if has_fouls && open_threes > 1 { MAYBE_FOUL } else { 0 };
    if counts[class::FIVE as usize] > 0 {
        FIVE
    } else if has_fouls && (counts[class::FOUL as usize] > 0 || fours > 1) {
        FOUL
    } else if fours == 0 {
        maybe_foul
    } else if (open_fours > 0 || fours > 1) && maybe_foul == 0 {
        WIN | FOUR_PLUS | FOUR
    } else if open_threes > 0 && !has_fouls {
        FOUR_THREE | FOUR_PLUS | FOUR
    } else if threes > 0 {
        maybe_foul | FOUR_PLUS | FOUR
    } else {
        FOUR
    }
}
