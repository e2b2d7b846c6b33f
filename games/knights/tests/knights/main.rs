//! Mad Knights through its public interface.

mod codingame;
mod endings;
mod formats;
#[cfg(feature = "arena")]
mod players;
mod rules;

use bitply_core::Rng;
use bitply_knights::Position;

/// Every position of a random game.
fn game(seed: u64) -> Vec<Position> {
    let mut rng = Rng::new(seed);
    let start = Position::start(&mut rng);
    std::iter::successors(Some(start), |position| position.play(position.random_move(&mut rng)?).ok()).collect()
}
