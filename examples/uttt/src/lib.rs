//! Ultimate Tic-Tac-Toe, written as a game outside bitply would be. A position is its moves as row and column digits,
//! as in `44 33`.

mod features;
#[cfg(feature = "cli")]
mod playable;
mod playout;
mod rules;

pub use rules::{Move, Position, Uttt};
