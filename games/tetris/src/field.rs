//! The field as a word for each column, side by side in the lanes of a vector.

use crate::lanes::*;
use crate::piece::SHAPES;
use crate::{Placement, Shape};
use bitply_core::Cell;

/// The field's number of columns.
pub const WIDTH: usize = 10;
/// Its number of rows, for programs.
pub const HEIGHT: usize = 20;

/// The low bits of a column are solid ground, so that the rows under any cell can be shifted into view:
///
/// ```text
/// bit   ... 6 5 4 3 2 1 0
///           0 1 1 1 1 1 1     a column two cells high
///               ^ the bottom row
/// ```
pub(crate) const GROUND: u32 = 4;
const EMPTY_COLUMN: u32 = (1 << GROUND) - 1;

/// A shape in the form that dropping needs.
pub(crate) struct Stamp {
    /// Its columns, starting at `LANES`. So the lanes from `LANES - x` on have it in column `x`.
    columns: [u32; 2 * LANES],
    /// The same backwards, so the lanes from `LANES - column` on have what it puts in one column from each `x`.
    pub(crate) backwards: [u32; 2 * LANES],
    /// Large past its width.
    pub(crate) bottoms: [u32; 4],
    pub(crate) height: u32,
}

pub(crate) static STAMPS: [Stamp; SHAPES] = {
    let mut stamps =
        [const { Stamp { columns: [0; 2 * LANES], backwards: [0; 2 * LANES], bottoms: [64; 4], height: 0 } }; SHAPES];
    let mut place = 0;
    while place < 4 * SHAPES {
        let (stamp, shape, x) = (&mut stamps[place / 4], Shape::numbered(place / 4), place % 4);
        if x < shape.width() {
            stamp.columns[LANES + x] = shape.columns()[x] as u32;
            stamp.bottoms[x] = shape.bottom(x) as u32;
            stamp.backwards[LANES - x] = stamp.columns[LANES + x];
        }
        stamp.height = shape.height() as u32;
        place += 1;
    }
    stamps
};

/// The full cells. In text they are `#`, the others `.`, and the last line is the bottom row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(align(64))]
pub struct Field(pub(crate) Lanes);

/// What a drop did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Landing {
    /// How many rows up the piece reached, before clearing.
    pub top: u32,
    /// The full rows that went.
    pub cleared: u32,
}

impl Landing {
    /// By the rules for programs: the lines that count, and whether the game is over.
    #[inline(always)]
    pub fn outcome(self) -> (u32, bool) {
        let lines = if self.top > HEIGHT as u32 { 0 } else { self.cleared };
        (lines, self.top - lines >= HEIGHT as u32)
    }
}

impl Field {
    /// No cell is full.
    pub const EMPTY: Self = Self([EMPTY_COLUMN; LANES]);

    /// Whether a cell is full, where row 0 is the top one of twenty. One off the field is not.
    pub fn contains(&self, cell: Cell) -> bool {
        cell.x < WIDTH && cell.y < HEIGHT && self.has(cell.x, HEIGHT - 1 - cell.y)
    }

    /// The same by the number of rows below it.
    #[inline]
    pub(crate) fn has(&self, x: usize, above_floor: usize) -> bool {
        self.0[x] >> GROUND >> above_floor & 1 == 1
    }

    pub(crate) fn fill(&mut self, x: usize, above_floor: usize) {
        self.0[x] |= 1 << GROUND << above_floor;
    }

    /// The surface is read off all the columns at once, so nothing is scanned and nothing can go stale. Each height is below 32.
    #[inline(always)]
    pub(crate) fn heights<S: Simd>(&self, simd: S) -> u32x16<S> {
        (highest_bit(load(simd, &self.0)) - (GROUND - 1)) & 31
    }

    #[inline(always)]
    pub(crate) fn height_of(&self, x: usize) -> u32 {
        32 - GROUND - self.0[x].leading_zeros()
    }

    /// The height of the highest column.
    #[inline(always)]
    pub fn height(&self) -> usize {
        (32 - GROUND - self.0.iter().fold(0, |any, column| any | column).leading_zeros()) as usize
    }

    /// How many rows are under a piece once it has dropped.
    #[inline(always)]
    pub(crate) fn resting_row(&self, placement: Placement) -> u32 {
        let (bottoms, x) = (&STAMPS[placement.shape.number()].bottoms, placement.column().min(WIDTH - 1));
        let rest = |dx: usize| self.height_of(x + dx) as i32 - bottoms[dx] as i32;
        rest(0).max(rest(1)).max(rest(2).max(rest(3))) as u32
    }

    /// Drops a piece and clears the full rows. Cells more than 28 rows up are lost.
    pub fn drop(&mut self, placement: Placement) -> Landing {
        self.drop_with(Fallback::new(), placement)
    }

    #[inline(always)]
    pub(crate) fn drop_with<S: Simd>(&mut self, simd: S, placement: Placement) -> Landing {
        self.land(simd, placement, self.resting_row(placement))
    }

    /// The same for a caller that knows the [`resting_row`](Self::resting_row).
    #[inline(always)]
    pub(crate) fn land<S: Simd>(&mut self, simd: S, placement: Placement, row: u32) -> Landing {
        let stamp = &STAMPS[placement.shape.number()];
        let piece = load(simd, &stamp.columns[LANES - placement.column().min(WIDTH - 1)..]);
        let mut columns = load(simd, &self.0) | piece << GROUND << splat(simd, row);
        let inside = load(simd, &NUMBERS).simd_lt(WIDTH as u32);
        let mut full = in_all(inside.select(columns & !EMPTY_COLUMN, splat(simd, u32::MAX)));
        let cleared = full[0].count_ones();
        // The first turn changes nothing if no row is full. Asking would be a branch that is often mispredicted.
        for _ in 0..cleared.max(1) {
            let below = (full - 1) & !full;
            columns = (columns & below) | (columns >> 1 & !below);
            full = (full & (full - 1)) >> 1;
        }
        self.0 = columns.to_array();
        Landing { top: row + stamp.height, cleared }
    }
}
