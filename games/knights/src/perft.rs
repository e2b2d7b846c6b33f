//! Counting the game tree.

use crate::Position;
use bitply_core::BitGrid;

/// The ways to play exactly `depth` more moves. Leaving the game is not a move.
pub fn perft(position: &Position, depth: u32) -> u64 {
    match depth {
        0 => 1,
        1 => position.targets().count() as u64,
        _ => position.moves().map(|to| perft(&position.after(to), depth - 1)).sum(),
    }
}
