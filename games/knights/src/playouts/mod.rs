//! Bit-sliced playouts, 512 games at a time. Each game is one bit of a [`Block`], and each square has a block.

mod board;
mod choice;
mod kernel;
#[cfg(any(test, feature = "arena"))]
pub(crate) mod replay;

use crate::Position;
use crate::rules::next_score;
use bitply_core::simd::{Block, Isa};
use bitply_core::{BlockRng, Rng};

/// The moves that a playout draws from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Policy {
    /// All of them.
    Random,
    /// Those with the most onward jumps, counted up to four.
    Heavy,
}

impl Policy {
    /// The random bits that a choice takes. Those of heavy playouts only break ties, and need not be as even.
    #[inline(always)]
    fn draws(self) -> usize {
        if self == Self::Random { 12 } else { 4 }
    }
}

/// The totals of some games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// The moves in all of them.
    pub moves: u64,
    /// How many each colour won.
    pub wins: [u64; 3],
    /// The sum of each colour's scores.
    pub scores: [i64; 3],
}

/// Plays so many random games from a position. One `rng` gives one result at every instruction set.
///
/// The legal moves are equally likely to within 1 in 4,096.
///
/// ```
/// use bitply_core::{Rng, simd::Isa};
/// use bitply_knights::{Position, playouts};
///
/// let position = Position::start(&mut Rng::new(1));
/// let tally = playouts(&position, 1000, Isa::best(), &mut Rng::new(2));
/// assert_eq!(tally.wins.iter().sum::<u64>(), 1000);
/// assert_eq!(tally, playouts(&position, 1000, Isa::SCALAR, &mut Rng::new(2)));
/// ```
pub fn playouts(position: &Position, games: u32, isa: Isa, rng: &mut Rng) -> Tally {
    playouts_by(Policy::Random, position, games, isa, rng)
}

pub(crate) fn playouts_by(policy: Policy, position: &Position, games: u32, isa: Isa, rng: &mut Rng) -> Tally {
    // The kernel adds a point for each knight that one outlasts.
    let (scores, mut tally) = (position.scores(), Tally::default());
    tally.scores = scores.map(|score| i64::from(score.unwrap_or(next_score(scores))) * i64::from(games));
    if let Some(winner) = position.winner() {
        tally.wins[winner as usize] = games.into();
    }
    for first in (0..games as usize).step_by(Block::BITS) {
        kernel::play(isa, policy, position, games as usize - first, &BlockRng::new(rng), &mut tally);
    }
    tally
}
