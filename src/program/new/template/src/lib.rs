//! Breakthrough, as a start for your own game. bitply's docs/add-a-game.md is the tutorial.

mod evaluation;
#[cfg(feature = "cli")]
mod playable;
mod rules;

pub use evaluation::Evaluation;
pub use rules::{Move, MyGame, Position};
