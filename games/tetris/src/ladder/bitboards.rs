//! The rung that tries every offset at once: the bordered field is one bitboard, shifted once for each cell of a pattern.

use super::Rung;
use super::rows::Rows;
use crate::lanes::*;
use crate::{HEIGHT, Pattern, WIDTH};
use bitply_core::{BitGrid, Cell, bitboard};
use fearless_simd::{Bytes, u8x32, u64x4};

const STRIDE: usize = WIDTH + 2;

/// Upside down, with the floor in row 0, so that the first cell is the lowest and leftmost.
type Bordered = bitboard!(STRIDE, HEIGHT + 1);

/// The empty, full and sky boards, each shifted by 0 to 7 bits. Any shift is then one unaligned load.
pub(super) struct Copies([u8; 24 * 64 + 32]);

pub(super) struct AllOffsets {
    /// Where the pattern's bottom left may be. Shifts wrap from row to row, and this keeps that out.
    legal: Bordered,
    /// Where each cell's board starts in the copies.
    starts: Vec<u16>,
    left: i32,
}

impl Rung for AllOffsets {
    type Board = Rows;
    type Survey = Copies;

    fn new(pattern: &Pattern) -> Self {
        let [[left, right], [bottom, top]] = pattern.bounds();
        let fits =
            |cell: &Cell| cell.x + ((right - left) as usize) < STRIDE && cell.y + (top - bottom) as usize <= HEIGHT;
        let tests = pattern.tests.iter().map(|test| (usize::from(test.is_full), test.x, test.y));
        let lowest = (0..pattern.shape.width()).map(|x| (2, x as i32, pattern.shape.bottom(x) as i32));
        let starts = tests.chain(lowest).map(|(board, x, y)| {
            let shift = (y - bottom) as usize * STRIDE + (x - left) as usize;
            ((board * 8 + shift % 8) * 64 + shift / 8) as u16
        });
        Self { legal: Bordered::FULL.cells().filter(fits).collect(), starts: starts.collect(), left }
    }

    #[inline(always)]
    fn survey(rows: &Rows) -> Copies {
        let mut words = [0; 4];
        for (y, &row) in rows.0[..=HEIGHT].iter().enumerate() {
            let spread = u128::from(row) << (y * STRIDE % 64);
            words[y * STRIDE / 64] |= spread as u64;
            words[(y * STRIDE / 64 + 1) % 4] |= (spread >> 64) as u64;
        }
        let (full, mut copies) = (Bordered::from_words(words), Copies([0; 24 * 64 + 32]));
        let mut shaded = full;
        for rows in [1, 2, 4, 8, 16] {
            shaded |= shaded.translate(0, -rows);
        }
        for (board, copies) in [!full, full, !shaded].into_iter().zip(copies.0.chunks_exact_mut(8 * 64)) {
            let words = board.words();
            for (shift, copy) in copies.chunks_exact_mut(64).enumerate() {
                for word in 0..4 {
                    let pair = u128::from(words.get(word + 1).copied().unwrap_or(0)) << 64 | u128::from(words[word]);
                    copy[8 * word..][..8].copy_from_slice(&((pair >> shift) as u64).to_le_bytes());
                }
            }
        }
        copies
    }

    #[inline(always)]
    fn find<S: Simd>(&self, simd: S, _: &Rows, copies: &Copies) -> Option<usize> {
        let mut matches = u64x4::from_slice(simd, self.legal.words());
        for &start in &self.starts {
            matches &= u8x32::from_slice(simd, &copies.0[usize::from(start)..][..32]).bitcast::<u64x4<S>>();
        }
        if matches.simd_eq(0).all_true() {
            return None;
        }
        Bordered::from_words(matches.to_array()).nth_cell(0).map(|cell| (cell.x as i32 - 1 - self.left) as usize)
    }
}
