//! The rules as they are stated, on an array of tile values.
//!
//! This is the oracle of the tests and the first rung of the benchmark. It shares no code with
//! [`Board`](crate::Board), but it draws the same random numbers, so the two play the same games.

use crate::Move;
use bitply_core::Rng;

/// For each move, the cells of each line, starting at the edge that the tiles slide to.
const LINES: [[[usize; 4]; 4]; 4] = [
    [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11], [12, 13, 14, 15]],
    [[3, 2, 1, 0], [7, 6, 5, 4], [11, 10, 9, 8], [15, 14, 13, 12]],
    [[0, 4, 8, 12], [1, 5, 9, 13], [2, 6, 10, 14], [3, 7, 11, 15]],
    [[12, 8, 4, 0], [13, 9, 5, 1], [14, 10, 6, 2], [15, 11, 7, 3]],
];

/// Tile values, rows from the top, with 0 for no tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Grid(pub [[u32; 4]; 4]);

impl Grid {
    /// Two random tiles.
    pub fn new_game(rng: &mut Rng) -> Self {
        let mut grid = Self::default();
        grid.spawn(rng);
        grid.spawn(rng);
        grid
    }

    /// The grid after a slide, the points gained and the number of merges.
    pub fn slide(&self, mv: Move) -> (Self, u32, u32) {
        let (mut after, mut score, mut merges) = (Self::default(), 0, 0);
        let (tiles, slid) = (self.0.as_flattened(), after.0.as_flattened_mut());
        for line in LINES[mv as usize] {
            let (mut filled, mut mergeable) = (0, 0);
            for cell in line {
                let tile = tiles[cell];
                if tile == 0 {
                    continue;
                }
                if tile == mergeable {
                    slid[line[filled - 1]] = 2 * tile;
                    score += 2 * tile;
                    merges += 1;
                    mergeable = 0;
                } else {
                    slid[line[filled]] = tile;
                    filled += 1;
                    mergeable = tile;
                }
            }
        }
        (after, score, merges)
    }

    /// Puts a 2, or one time in ten a 4, on a random empty cell, if there is one.
    pub fn spawn(&mut self, rng: &mut Rng) {
        let cells = self.0.as_flattened_mut();
        let empty = cells.iter().filter(|&&tile| tile == 0).count();
        if let Some(cell) = cells.iter_mut().filter(|tile| **tile == 0).nth(rng.below(empty as u32) as usize) {
            *cell = if rng.below(10) == 0 { 4 } else { 2 };
        }
    }

    /// Plays uniformly random legal moves to the end, or `limit` of them. Returns the moves and the score.
    pub fn play_randomly(&mut self, limit: u32, rng: &mut Rng) -> (u32, u32) {
        let (mut moves, mut score) = (0, 0);
        while moves < limit {
            let (mut legal, mut count) = ([(*self, 0); 4], 0);
            for mv in Move::ALL {
                let (after, points, _) = self.slide(mv);
                if after != *self {
                    legal[count] = (after, points);
                    count += 1;
                }
            }
            if count == 0 {
                break;
            }
            let (after, points) = legal[rng.below(count as u32) as usize];
            *self = after;
            self.spawn(rng);
            moves += 1;
            score += points;
        }
        (moves, score)
    }
}
