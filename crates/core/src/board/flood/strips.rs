//! The vector flood for boards of up to 64 by 64.
//!
//! The board is cut into eight strips of eight rows, one for each word of a block. Block `i` holds
//! row `i` of every strip, so a sweep through the blocks floods all strips down, or up, at once.

use crate::board::words::{low_bits, set_window, window};
use crate::simd::{Block, Isa, Vector};
use crate::{BitGrid, dispatch, logic};

const ROWS: usize = 8;
/// Open boards need about half of this. What is left by then is a maze, which the worklist does better.
const MOST_ROUNDS: usize = 24;

struct Strips {
    reached: [Block; ROWS],
    east: [Block; ROWS],
    south: [Block; ROWS],
}

/// Whether the board fits, and is large enough to repay being rearranged.
pub(super) fn suits<G: BitGrid>(board: &G) -> bool {
    board.width() <= 64 && board.height() <= 64 && board.words().len() >= 6
}

/// Grows `reached`, ignoring the seams of a torus. Returns whether it has stopped growing.
#[inline]
pub(super) fn flood<G: BitGrid>(isa: Isa, [east, south]: &[G; 2], reached: &mut G) -> bool {
    let mut strips = Strips { reached: cut(reached), east: cut(east), south: cut(south) };
    let is_done = flood_strips(isa, &mut strips);
    let stride = reached.stride();
    for y in 0..reached.height() {
        set_window(reached.words_mut(), y * stride, strips.reached[y % ROWS].0[y / ROWS]);
    }
    is_done
}

#[inline(always)]
fn cut<G: BitGrid>(board: &G) -> [Block; ROWS] {
    let mut blocks = [Block::ZERO; ROWS];
    for y in 0..board.height() {
        blocks[y % ROWS].0[y / ROWS] = window(board.words(), (y * board.stride()) as isize) & low_bits(board.width());
    }
    blocks
}

dispatch! { fn flood_strips(strips: &mut Strips) -> bool = flood_kernel::<_> }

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
