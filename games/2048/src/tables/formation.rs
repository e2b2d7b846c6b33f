//! Formations: the decision processes that endgame tables solve.
//!
//! A table's boards have four bits a cell. The tiles that are too large to merge before the goal are masked as
//! [`WALL`]. The tiles from 32 up are a board's *skeleton*, and the rest is its *filling*.

use crate::rules::{CELLS, nonzero};
use serde::{Deserialize, Serialize};

/// A masked tile. It slides, but never merges.
pub(super) const WALL: u8 = 15;
/// The exponent of the smallest tile of a skeleton.
pub(super) const LARGE: u8 = 5;

/// The tiles of a skeleton, with the others cleared. Adding 3 carries the exponents 5 to 7 into a cell's top bit.
#[inline(always)]
pub(super) fn skeleton_of(board: u64) -> u64 {
    let is_large = (((board & (7 * CELLS)) + 3 * CELLS) | board) >> 3 & CELLS;
    board & (15 * is_large)
}

pub(super) fn exponents(board: u64) -> impl Iterator<Item = u8> + Clone {
    (0..16).map(move |cell| (board >> (4 * cell) & 15) as u8)
}

/// Half the sum of the tiles that are not walls. A slide keeps it, and a new tile adds 1 or 2.
pub(super) fn layer_of(board: u64) -> usize {
    exponents(board).filter(|&exponent| exponent != WALL).map(|exponent| 1 << exponent >> 1).sum()
}

/// Walls that must stay where they are, a tile to make, and limits that keep the boards on the way few.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Formation {
    /// The largest exponent that each cell may hold. [`WALL`] marks the walls.
    pub caps: u64,
    /// The exponent of the tile to make.
    pub goal: u8,
    /// The lowest bit of each cell where that tile counts.
    pub goal_cells: u64,
    /// The largest sum of a filling.
    pub most_filling: u8,
    /// How far the sum of the free tiles may pass the goal.
    pub most_excess: u8,
    /// How many tiles of a skeleton may be there twice. None may be there more often.
    pub most_pairs: u8,
    /// The file leaves out the afterstates whose probability is no more than this. The induction does not.
    pub floor_percent: u8,
}

impl Formation {
    /// All four bits of each wall.
    #[inline]
    pub fn walls(&self) -> u64 {
        15 * (nonzero(!self.caps) ^ CELLS)
    }

    pub fn wall_count(&self) -> usize {
        self.walls().count_ones() as usize / 4
    }

    /// Such as `corner5-512`.
    pub fn name(&self) -> String {
        format!("corner{}-{}", self.wall_count(), 2_f64.powi(self.goal.into()))
    }

    pub fn layers(&self) -> usize {
        ((1 << self.goal) + usize::from(self.most_excess)) / 2 + 1
    }

    #[inline]
    pub fn has_goal(&self, board: u64) -> bool {
        !nonzero(board ^ (u64::from(self.goal) * CELLS)) & self.goal_cells != 0
    }

    /// Whether a board with the walls in place is within the limits.
    pub fn holds(&self, board: u64) -> bool {
        let count = |exponent| exponents(board).filter(|&tile| tile == exponent).count();
        let filling: usize = (1..LARGE).map(|exponent| count(exponent) << exponent).sum();
        exponents(board).zip(exponents(self.caps)).all(|(tile, cap)| tile < LARGE || tile <= cap)
            && (LARGE..WALL).all(|exponent| count(exponent) <= 2)
            && (LARGE..WALL).filter(|&exponent| count(exponent) == 2).count() <= self.most_pairs.into()
            && filling <= self.most_filling.into()
            && layer_of(board) < self.layers()
    }

    /// Every skeleton that is short of the goal, in a list for each [`layer_of`].
    pub fn skeletons(&self) -> Vec<Vec<u64>> {
        let mut lists = vec![Vec::new(); self.layers()];
        self.place(self.walls(), self.goal, self.most_pairs, &mut lists);
        lists
    }

    /// Adds tiles of this exponent and below, in every way.
    fn place(&self, skeleton: u64, exponent: u8, pairs: u8, lists: &mut [Vec<u64>]) {
        let layer = layer_of(skeleton);
        if layer >= lists.len() || self.has_goal(skeleton) {
            return;
        } else if exponent < LARGE {
            return lists[layer].push(skeleton);
        }
        self.place(skeleton, exponent - 1, pairs, lists);
        let cells = (0..16).zip(exponents(skeleton).zip(exponents(self.caps)));
        let tiles = cells.filter(|&(_, (tile, cap))| tile == 0 && exponent <= cap);
        let tiles = Vec::from_iter(tiles.map(|(cell, _)| u64::from(exponent) << (4 * cell)));
        for (place, first) in tiles.iter().enumerate() {
            self.place(skeleton | first, exponent - 1, pairs, lists);
            for second in tiles[..place].iter().filter(|_| pairs > 0) {
                self.place(skeleton | first | second, exponent - 1, pairs - 1, lists);
            }
        }
    }
}
