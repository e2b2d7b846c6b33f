//! All four slides of a board in one vector, a byte a cell. It needs no tables, which the weights would push out of
//! the cache.

use bitply_core::Rng;
use fearless_simd::{prelude::*, u8x16, u8x64, u32x16};
use std::hint::select_unpredictable;

/// Exponents in reading order.
pub(super) type Cells = [u8; 16];

/// The shuffles that turn four copies of a board so that each move is a slide to the left, and that turn them back.
const TURNS: [[u8; 64]; 2] = {
    let (mut turns, mut byte) = ([[0; 64]; 2], 0);
    while byte < 64 {
        let (mv, line, step) = (byte / 16, byte / 4 % 4, byte % 4);
        let cell = [4 * line + step, 4 * line + 3 - step, 4 * step + line, 4 * (3 - step) + line][mv];
        (turns[0][byte], turns[1][16 * mv + cell]) = (cell as u8, (byte % 16) as u8);
        byte += 1;
    }
    turns
};

/// Everything is in the order of [`Move::ALL`](crate::Move::ALL).
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Slides {
    /// The board after each move. After an illegal one it is empty, so that its weights are always in the cache.
    pub boards: [u8; 64],
    /// The points of each line of each move.
    points: [u32; 16],
    /// Bit `4 * move` is set for a legal move.
    legal: u32,
}

/// The best move and what it leads to.
#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub mv: usize,
    pub points: u32,
    /// The points plus the value of the board after the slide.
    pub total: f32,
}

/// Drops one byte of each line. The bytes above it come down.
#[inline(always)]
fn without_byte<S: Simd>(lines: u32x16<S>, byte: u32) -> u32x16<S> {
    let below = (1 << (8 * byte)) - 1;
    lines & below | lines >> 8 & !below
}

impl Slides {
    pub(super) const NONE: Self = Self { boards: [0; 64], points: [0; 16], legal: 0 };

    #[inline(always)]
    pub(super) fn new<S: Simd>(simd: S, cells: Cells) -> Self {
        let (before, zero) = (u8x64::block_splat(u8x16::simd_from(simd, cells)), u32x16::splat(simd, 0));
        let mut lines: u32x16<S> = before.swizzle_dyn_within_blocks(TURNS[0]).bitcast();
        for byte in [2, 1, 0] {
            lines = (lines & 0xff << (8 * byte)).simd_eq(zero).select(without_byte(lines, byte), lines);
        }
        let mut points = zero;
        for byte in 0..3 {
            let (tile, next) = (lines >> (8 * byte) & 0xff, lines >> (8 * byte + 8) & 0xff);
            let merges = tile.simd_eq(next) & tile.simd_ne(zero);
            points = merges.select(points + (u32x16::splat(simd, 2) << tile), points);
            lines = merges.select(without_byte(lines, byte) + (1 << (8 * byte)), lines);
        }
        let after = lines.swizzle_dyn_within_blocks(TURNS[1]);
        let changed = or_within_boards(after ^ before.bitcast::<u32x16<S>>()).simd_ne(zero);
        let boards = changed.select(after, zero).bitcast::<u8x64<S>>().to_array();
        Self { boards, points: points.to_array(), legal: changed.to_bitmask() as u32 & 0x1111 }
    }

    #[inline(always)]
    pub(super) fn legal_count(&self) -> u32 {
        self.legal.count_ones()
    }

    #[inline(always)]
    pub(super) fn board(&self, mv: usize) -> Cells {
        self.boards.as_chunks().0[mv]
    }

    /// The first of the legal moves with the most points plus value.
    #[inline(always)]
    pub(super) fn best(&self, values: [f32; 4]) -> Option<Choice> {
        if self.legal == 0 {
            return None;
        }
        let points = [0, 1, 2, 3].map(|mv| self.points[4 * mv..][..4].iter().sum::<u32>());
        let (mut best, mut most) = (self.legal.trailing_zeros() as usize / 4, f32::NEG_INFINITY);
        for mv in 0..4 {
            let total = points[mv] as f32 + values[mv];
            let is_better = (self.legal >> (4 * mv) & 1 != 0) & (total > most);
            (best, most) = (select_unpredictable(is_better, mv, best), select_unpredictable(is_better, total, most));
        }
        Some(Choice { mv: best, points: points[best], total: most })
    }
}

/// Each lane becomes the union of the four lanes of its board.
#[inline(always)]
pub(super) fn or_within_boards<S: Simd>(lanes: u32x16<S>) -> u32x16<S> {
    let halves = lanes | lanes.slide_within_blocks::<2>(lanes);
    halves | halves.slide_within_blocks::<1>(halves)
}

/// Adds a random tile, by the same draws as [`Board::random_spawn`](crate::Board::random_spawn).
#[inline(always)]
pub(super) fn spawned<S: Simd>(simd: S, cells: Cells, rng: &mut Rng) -> Cells {
    let (cells, zero) = (u8x16::simd_from(simd, cells), u8x16::splat(simd, 0));
    let is_empty = cells.simd_eq(zero);
    let pick = rng.below(is_empty.to_bitmask().count_ones()) as u8;
    let tile = u8x16::splat(simd, 1 + u8::from(rng.below(10) == 0));
    let mut empty_so_far = is_empty.select(u8x16::splat(simd, 1), zero);
    empty_so_far += empty_so_far.shift_elements_right::<1>(0);
    empty_so_far += empty_so_far.shift_elements_right::<2>(0);
    empty_so_far += empty_so_far.shift_elements_right::<4>(0);
    empty_so_far += empty_so_far.shift_elements_right::<8>(0);
    (is_empty & empty_so_far.simd_eq(pick + 1)).select(tile, cells).to_array()
}
