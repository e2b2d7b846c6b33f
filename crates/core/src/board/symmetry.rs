//! Reflections and transposition, up to 64 cells of a row at a time.

use super::BitGrid;
use super::grid::emptied;
use super::words::{low_bits, set_window, window};
use crate::Symmetry;
use crate::simd::transpose;

#[inline]
fn row_piece<G: BitGrid>(grid: &G, x: usize, y: usize, length: usize) -> u64 {
    window(grid.words(), (y * grid.stride() + x) as isize) & low_bits(length)
}

/// Applies the mirror and the flip of `symmetry`, but not its transposition.
pub(super) fn reflected<G: BitGrid>(grid: &G, symmetry: Symmetry) -> G {
    let (width, height, stride) = (grid.width(), grid.height(), grid.stride());
    let mut result = emptied(grid);
    for y in 0..height {
        let row_start = stride * if symmetry.flip { height - 1 - y } else { y };
        for x in (0..width).step_by(64) {
            let length = (width - x).min(64);
            let piece = row_piece(grid, x, y, length);
            let (x, piece) =
                if symmetry.mirror { (width - x - length, piece.reverse_bits() >> (64 - length)) } else { (x, piece) };
            set_window(result.words_mut(), row_start + x, piece);
        }
    }
    result
}

/// `target` must be as wide as `source` is high, and as high as it is wide.
pub(super) fn transpose_into<S: BitGrid, T: BitGrid>(source: &S, target: &mut T) {
    target.clear();
    match source.width().max(source.height()) {
        ..=8 => transpose_tiles::<8, S, T>(source, target),
        9..=32 => transpose_tiles::<32, S, T>(source, target),
        _ => transpose_tiles::<64, S, T>(source, target),
    }
}

fn transpose_tiles<const SIDE: usize, S: BitGrid, T: BitGrid>(source: &S, target: &mut T) {
    let stride = target.stride();
    for top in (0..source.height()).step_by(SIDE) {
        for left in (0..source.width()).step_by(SIDE) {
            let columns = (source.width() - left).min(SIDE);
            let mut tile = [0; SIDE];
            for (row, y) in tile.iter_mut().zip(top..source.height()) {
                *row = row_piece(source, left, y, columns);
            }
            transpose((), &mut tile);
            for (&row, y) in tile[..columns].iter().zip(left..) {
                set_window(target.words_mut(), y * stride + top, row);
            }
        }
    }
}
