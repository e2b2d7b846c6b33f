//! One pattern at every offset at once, for those that the tables cannot hold.
//!
//! A lane is a column for the piece, and a bit is a row for the pattern's bottom. So moving a board
//! sideways is an unaligned load, and moving it down is a shift. All that lies beyond the walls, the floor
//! and the top is zero, and fails.

use crate::field::GROUND;
use crate::lanes::*;
use crate::{Field, HEIGHT, Pattern, WIDTH};
use std::array::from_fn;

/// A column with the floor in bit 0.
const WALL: u32 = (1 << (HEIGHT + 1)) - 1;
/// The place of column 0 in each board. The margin before it serves as the one after the board before.
const MARGIN: usize = 16;
const PITCH: usize = 32;

#[derive(Clone, Copy)]
enum Board {
    Empty,
    Full,
    Sky,
}

/// The cells that are known to be empty, full and open to the sky.
#[repr(align(64))]
pub(crate) struct Boards([u32; 128 + LANES]);

impl Boards {
    pub(crate) fn new() -> Self {
        let mut boards = Self([0; 128 + LANES]);
        boards.0[Board::Full as usize * PITCH + MARGIN - 1] = WALL;
        boards
    }

    #[inline(always)]
    pub(crate) fn show<S: Simd>(&mut self, simd: S, field: &Field) {
        let full = load(simd, &field.0) >> (GROUND - 1);
        self.show_known(full, !full & WALL);
    }

    /// The columns of a field that is perhaps known only in part.
    #[inline(always)]
    pub(crate) fn show_known<S: Simd>(&mut self, full: u32x16<S>, empty: u32x16<S>) {
        let (simd, zero) = (full.simd, splat(full.simd, 0));
        let (inside, wall) = (load(simd, &NUMBERS).simd_lt(WIDTH as u32), load(simd, &NUMBERS).simd_eq(WIDTH as u32));
        let sky = splat(simd, !1) << highest_bit(!empty & WALL | 1) & WALL;
        let outside = wall.select(splat(simd, WALL), zero);
        for (board, columns, outside) in
            [(Board::Empty, empty, zero), (Board::Full, full, outside), (Board::Sky, sky, zero)]
        {
            inside.select(columns, outside).store_slice(&mut self.0[board as usize * PITCH + MARGIN..][..LANES]);
        }
    }
}

#[derive(Clone, Copy)]
struct Probe {
    start: u8,
    shift: u32,
}

/// Probes come in whole groups, so that the loop over them is mispredicted less often.
const GROUP: usize = 4;

pub(crate) struct Probes(Vec<[Probe; GROUP]>);

impl Probes {
    pub(crate) fn new(pattern: &Pattern) -> Self {
        let [_, [bottom, _]] = pattern.bounds();
        let probe = |board: Board, x: i32, y: i32| Probe {
            start: ((board as usize * PITCH + MARGIN) as i32 + x) as u8,
            shift: (y - bottom) as u32,
        };
        let shape = pattern.shape;
        let tests = pattern
            .tests
            .iter()
            .map(|test| probe(if test.is_full { Board::Full } else { Board::Empty }, test.x, test.y));
        let skies = (0..shape.width()).map(|x| probe(Board::Sky, x as i32, shape.bottom(x) as i32));
        // The piece's top must be in the field too.
        let top = shape.cells().max_by_key(|cell| cell.1).map(|(x, y)| probe(Board::Sky, x, y));
        let all = Vec::from_iter(tests.chain(skies).chain(top));
        Self(all.chunks(GROUP).map(|group| from_fn(|place| group[place % group.len()])).collect())
    }

    /// The columns of the lowest matches, a bit for each.
    #[inline(always)]
    pub(crate) fn lowest<S: Simd>(&self, simd: S, boards: &Boards) -> u16 {
        let mut matches = splat(simd, u32::MAX);
        for group in &self.0 {
            for probe in group {
                matches &= load(simd, &boards.0[usize::from(probe.start) % 128..]) >> splat(simd, probe.shift);
            }
        }
        if is_zero(matches) {
            return 0;
        }
        let rows = in_any(matches);
        (matches & (rows & rows.wrapping_neg())).simd_ne(0).to_bitmask() as u16
    }
}
