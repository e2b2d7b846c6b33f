//! The vector flood of a tile of up to 64 by 64 cells.
//!
//! The tile is cut into eight strips of eight rows, one for each word of a block. Block `i` holds
//! row `i` of every strip, so a sweep through the blocks floods all strips down, or up, at once.

use crate::board::words::{low_bits, set_window, window};
use crate::simd::{Block, Isa, Vector};
use crate::{BitGrid, dispatch, logic};

pub(super) const ROWS: usize = 8;
/// Open boards need about half of this. What is left by then is a maze, which the worklist does better.
const MOST_ROUNDS: usize = 24;

pub(super) struct Strips {
    pub reached: [Block; ROWS],
    pub east: [Block; ROWS],
    pub south: [Block; ROWS],
}

/// Whether the board is one tile.
#[inline]
pub(super) fn fits<G: BitGrid>(board: &G) -> bool {
    board.width() <= 64 && board.height() <= 64
}

/// Grows `reached`, which is one tile, ignoring the seams of a torus. Returns whether it has stopped growing.
#[inline]
pub(super) fn flood<G: BitGrid>(isa: Isa, [east, south]: &[G; 2], reached: &mut G) -> bool {
    let mut strips = Strips { reached: cut(reached, 0, 0), east: cut(east, 0, 0), south: cut(south, 0, 0) };
    let is_done = flood_strips(isa, &mut strips);
    paste(&strips.reached, reached, 0, 0);
    is_done
}

/// The cells of a row, from column `left` on.
#[inline(always)]
pub(super) fn row_of<G: BitGrid>(board: &G, left: usize, y: usize) -> u64 {
    window(board.words(), (y * board.stride() + left) as isize) & low_bits((board.width() - left).min(64))
}

/// The tile with this top left corner, as strips of `N` rows.
#[inline(always)]
pub(super) fn cut<G: BitGrid, const N: usize>(board: &G, left: usize, top: usize) -> [Block; N] {
    let mut blocks = [Block::ZERO; N];
    for y in 0..(board.height() - top).min(N * Block::WORDS) {
        blocks[y % N].0[y / N] = row_of(board, left, top + y);
    }
    blocks
}

/// Adds the cells of such a tile to the board.
#[inline(always)]
pub(super) fn paste<G: BitGrid, const N: usize>(blocks: &[Block; N], board: &mut G, left: usize, top: usize) {
    let stride = board.stride();
    for y in 0..(board.height() - top).min(N * Block::WORDS) {
        set_window(board.words_mut(), (top + y) * stride + left, blocks[y % N].0[y / N]);
    }
}

dispatch! { pub(super) fn flood_strips(strips: &mut Strips) -> bool = flood_kernel::<_> }

#[inline(always)]
fn flood_kernel<V: Vector>(cpu: V::Cpu, strips: &mut Strips) -> bool {
    for _ in 0..MOST_ROUNDS {
        let mut changed = Block::ZERO;
        let (last, links) = (&strips.reached[ROWS - 1].0, &strips.south[ROWS - 1].0);
        let mut from_above = Block::ZERO;
        for strip in 1..Block::WORDS {
            from_above.0[strip] = last[strip - 1] & links[strip - 1];
        }
        for row in 0..ROWS {
            for part in 0..V::PARTS {
                let cells = strips.enter(cpu, row, part, V::load(cpu, &from_above, part), &mut changed);
                (cells & V::load(cpu, &strips.south[row], part)).store(&mut from_above, part);
            }
        }

        let mut below = Block::ZERO;
        below.0[..Block::WORDS - 1].copy_from_slice(&strips.reached[0].0[1..]);
        for row in (0..ROWS).rev() {
            for part in 0..V::PARTS {
                let entering = V::load(cpu, &below, part) & V::load(cpu, &strips.south[row], part);
                strips.enter(cpu, row, part, entering, &mut changed).store(&mut below, part);
            }
        }
        if changed.0.iter().fold(0, |any, word| any | word) == 0 {
            return true;
        }
    }
    false
}

impl Strips {
    /// Adds cells to a row, and spreads them: three steps west, and by a carry all the way east.
    #[inline(always)]
    fn enter<V: Vector>(&mut self, cpu: V::Cpu, row: usize, part: usize, entering: V, changed: &mut Block) -> V {
        let (before, links) = (V::load(cpu, &self.reached[row], part), V::load(cpu, &self.east[row], part));
        let cells = before | entering;
        let carried = (cells & links).wrapping_add(links);
        let cells = logic!(|cells, moved, links| cells | (moved & links), cells, cells.shift_right(1), links);
        let two_links = links & links.shift_right(1);
        let cells = logic!(|cells, moved, links| cells | (moved & links), cells, cells.shift_right(2), two_links);
        let cells = logic!(|cells, carried, links| cells | (carried ^ links), cells, carried, links);
        cells.store(&mut self.reached[row], part);
        let earlier = V::load(cpu, changed, part);
        logic!(|earlier, before, now| earlier | (before ^ now), earlier, before, cells).store(changed, part);
        cells
    }
}
