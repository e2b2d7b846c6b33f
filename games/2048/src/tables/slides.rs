//! Slides of boards with walls, a board in each word of a vector, by SWAR on the four bits of each cell.

use super::formation::Formation;
use crate::rules::CELLS;
use bitply_core::dispatch;
use bitply_core::simd::{Block, Vector};

/// The lowest bit of each cell that is not empty.
#[inline(always)]
fn occupied<V: Vector>(cpu: V::Cpu, cells: V) -> V {
    let folded = cells | cells.shift_right(2);
    (folded | folded.shift_right(1)) & V::splat(cpu, CELLS)
}

/// From the lowest bit of some cells to all four.
#[inline(always)]
fn widened<V: Vector>(lowest: V) -> V {
    let two = lowest | lowest.shift_left(1);
    two | two.shift_left(2)
}

/// A move, by its place in `Move::ALL`. A line's places count from the edge that it slides to.
struct Way<const MOVE: usize>;

impl<const MOVE: usize> Way<MOVE> {
    const STEP: u32 = if MOVE < 2 { 4 } else { 16 };
    const FALLS: bool = MOVE.is_multiple_of(2);

    /// The lowest bit of the cell at this place of each line.
    const fn place(place: u32) -> u64 {
        let first: u64 = if MOVE < 2 { 0x0001_0001_0001_0001 } else { 0x1111 };
        first << (Self::STEP * if Self::FALLS { place } else { 3 - place })
    }

    /// Each cell gets the tile behind it.
    #[inline(always)]
    fn advanced<V: Vector>(cpu: V::Cpu, cells: V) -> V {
        let moved = if Self::FALLS { cells.shift_right(Self::STEP) } else { cells.shift_left(Self::STEP) };
        moved & V::splat(cpu, !(15 * Self::place(3)))
    }

    /// All bits of these cells, which are at one place, and of the cells behind them.
    #[inline(always)]
    fn tails<V: Vector>(lowest: V, place: u32) -> V {
        let mut tails = lowest;
        for _ in place..3 {
            tails = lowest | if Self::FALLS { tails.shift_left(Self::STEP) } else { tails.shift_right(Self::STEP) };
        }
        widened(tails)
    }

    #[inline(always)]
    fn slid<V: Vector>(cpu: V::Cpu, mut cells: V) -> V {
        for place in [2, 1, 0] {
            let gaps = !occupied(cpu, cells) & V::splat(cpu, Self::place(place));
            cells = Self::tails(gaps, place).select(Self::advanced(cpu, cells), cells);
        }
        for place in 0..3 {
            let behind = Self::advanced(cpu, cells);
            // A wall has no bit clear, and an empty cell none set.
            let can_merge = occupied(cpu, cells) & occupied(cpu, !cells) & V::splat(cpu, Self::place(place));
            let merges = can_merge & !occupied(cpu, cells ^ behind);
            cells = Self::tails(merges, place).select(behind, cells).wrapping_add(merges);
        }
        cells
    }

    /// The gaps that have a tile right behind them. After a slide there are none.
    #[inline(always)]
    fn open_gaps<V: Vector>(cpu: V::Cpu, tiles: V) -> V {
        Self::advanced(cpu, tiles) & !tiles
    }
}

/// All ones in the words that are not 0.
#[inline(always)]
fn any<V: Vector>(cpu: V::Cpu, words: V) -> V {
    let ones = V::splat(cpu, u64::MAX);
    (!words & words.wrapping_add(ones)).shift_right(63).wrapping_add(ones)
}

/// What [`afterstates`] gives for a move that reaches the goal.
pub(super) const GOAL: u64 = u64::MAX;

#[inline(always)]
fn outcome<V: Vector>(cpu: V::Cpu, formation: &Formation, before: V, after: V) -> V {
    let is_allowed = any(cpu, before ^ after) & !any(cpu, !after & V::splat(cpu, formation.walls()));
    let goals = !occupied(cpu, after ^ V::splat(cpu, u64::from(formation.goal) * CELLS));
    (after | any(cpu, goals & V::splat(cpu, formation.goal_cells))) & is_allowed
}

#[inline(always)]
fn afterstates_kernel<V: Vector>(cpu: V::Cpu, formation: &Formation, boards: &[Block], out: &mut [[Block; 4]]) {
    let formation = &{ *formation };
    for (block, [left, right, up, down]) in boards.iter().zip(out) {
        for part in 0..V::PARTS {
            let before = V::load(cpu, block, part);
            outcome(cpu, formation, before, Way::<0>::slid(cpu, before)).store(left, part);
            outcome(cpu, formation, before, Way::<1>::slid(cpu, before)).store(right, part);
            outcome(cpu, formation, before, Way::<2>::slid(cpu, before)).store(up, part);
            outcome(cpu, formation, before, Way::<3>::slid(cpu, before)).store(down, part);
        }
    }
}

dispatch! {
    /// Each board's afterstate for each move: 0 if the move is illegal or shifts a wall, or else perhaps [`GOAL`].
    pub(super) fn afterstates(formation: &Formation, boards: &[Block], out: &mut [[Block; 4]]) = afterstates_kernel::<_>
}

#[inline(always)]
fn spawn_cells_kernel<V: Vector>(cpu: V::Cpu, boards: &[Block], out: &mut [Block]) {
    for (block, out) in boards.iter().zip(out) {
        for part in 0..V::PARTS {
            let tiles = occupied(cpu, V::load(cpu, block, part));
            let across = any(cpu, Way::<0>::open_gaps(cpu, tiles)) & any(cpu, Way::<1>::open_gaps(cpu, tiles));
            let down = any(cpu, Way::<2>::open_gaps(cpu, tiles)) & any(cpu, Way::<3>::open_gaps(cpu, tiles));
            ((tiles ^ V::splat(cpu, CELLS)) & !(across & down)).store(out, part);
        }
    }
}

dispatch! {
    /// The lowest bit of each empty cell, or 0 for a board that is packed against no edge, and so is no afterstate.
    pub(super) fn spawn_cells(boards: &[Block], out: &mut [Block]) = spawn_cells_kernel::<_>
}
