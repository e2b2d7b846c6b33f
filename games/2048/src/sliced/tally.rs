//! Scores, worked out from the tiles so that the kernel need not keep them, and their totals.

use crate::Board;

/// The tile `2^k` counts `(k - 3) * 2^k`.
///
/// A merge raises a board's count by exactly the points that it scores, and a new tile lowers it
/// by 4, whether it is a 2 or a 4. So two boards and the moves between them give the score.
const fn of_tile(exponent: usize) -> i32 {
    if exponent == 0 { 0 } else { (exponent as i32 - 3) << exponent }
}

pub(super) const OF_A_NEW_TILE: i32 = of_tile(1);

static OF_TWO_CELLS: [i32; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] = of_tile(byte % 16) + of_tile(byte / 16);
        byte += 1;
    }
    table
};

#[inline(always)]
pub(super) fn tally(board: Board) -> i32 {
    if board.high != 0 {
        return tally_by_cells(board);
    }
    board.low.to_le_bytes().into_iter().map(|byte| OF_TWO_CELLS[usize::from(byte)]).sum()
}

#[cold]
fn tally_by_cells(board: Board) -> i32 {
    board.exponents().into_iter().map(|exponent| of_tile(exponent.into())).sum()
}

/// Sums over many games. They are whole numbers, so the order of adding does not matter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Totals {
    games: u64,
    moves: u64,
    score: u128,
    squared_score: u128,
}

impl Totals {
    /// Counts one more game.
    #[inline]
    pub fn add(&mut self, moves: u32, score: u32) {
        self.games += 1;
        self.moves += u64::from(moves);
        self.score += u128::from(score);
        self.squared_score += u128::from(u64::from(score).pow(2));
    }

    /// Counts all the games of `other` too.
    pub fn merge(&mut self, other: Self) {
        self.games += other.games;
        self.moves += other.moves;
        self.score += other.score;
        self.squared_score += other.squared_score;
    }

    /// The games counted.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// Their moves.
    pub fn moves(&self) -> u64 {
        self.moves
    }

    /// The mean number of moves.
    pub fn mean_moves(&self) -> f64 {
        self.moves as f64 / self.games as f64
    }

    /// The mean score.
    pub fn mean_score(&self) -> f64 {
        self.score as f64 / self.games as f64
    }

    /// The sample standard deviation of the score; 0 for a single game.
    pub fn sd_score(&self) -> f64 {
        let spread = self.squared_score as f64 - self.score as f64 * self.mean_score();
        (spread.max(0.0) / (self.games.max(2) - 1) as f64).sqrt()
    }
}
