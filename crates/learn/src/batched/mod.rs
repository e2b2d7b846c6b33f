//! Many games at once, for a network of your own: [`Environments`] steps them, and [`BatchedSearch`] searches them.
//!
//! Both see a game through [`Playable::observe`] and [`Playable::actions`]. A game of one has its own rewards. In a game
//! of more, a player gets its [`payoffs`] at the end.

mod environments;
mod gumbel;
mod logits;
mod puct;
mod search;
mod tree;

pub use environments::{Environments, Row, StepOutput};
pub use search::{BatchedConfig, BatchedSearch, Method, SearchOutput};

use bitply_arena::Playable;
use bitply_search::{Turn, Values, masked};

/// When a finished game is reset: Gymnasium's autoreset modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Restart {
    /// The step that ends a game shows the new game's board.
    SameStep,
    /// That step shows the last board. The next ignores its action, and shows the new one.
    NextStep,
}

/// Why a batch, a step or a search was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum BatchedError {
    #[error("{0}")]
    Setting(String),
    #[error("game {row}: {cause}")]
    Row { row: usize, cause: String },
    #[error("{0}")]
    Memory(String),
    #[error(transparent)]
    Threads(#[from] bitply_arena::Error),
}

fn require(holds: bool, otherwise: &str) -> Result<(), BatchedError> {
    if holds { Ok(()) } else { Err(BatchedError::Setting(otherwise.to_owned())) }
}

/// The number of the game that follows this one in its row of a batch. It is far from any other row's, and does not
/// depend on the number of rows.
pub fn next_game(number: u64) -> u64 {
    number.wrapping_add(1 << 32)
}

/// For each player, the share of the others whose total is lower, less the share whose total is higher: 1 for a win, and
/// -1 for the last place. A lone player gets its total.
pub fn payoffs<V: Values>(totals: V) -> V {
    let mut payoffs = totals;
    for player in (0..V::PLAYERS).filter(|_| V::PLAYERS > 1) {
        let lead = |other| f64::from(totals[player] > totals[other]) - f64::from(totals[player] < totals[other]);
        payoffs[player] = (0..V::PLAYERS).map(lead).sum::<f64>() / (V::PLAYERS - 1) as f64;
    }
    payoffs
}

/// The number of elements in one observation.
pub fn observation_size<G: Playable>(game: &G) -> Result<usize, BatchedError> {
    let shape = game.observation_shape();
    require(!shape.is_empty(), "the game has no observations; give it features, a grid, or `Playable::observe`")?;
    Ok(shape.iter().product::<usize>().max(1))
}

#[inline]
fn observe<G: Playable>(game: &G, position: &G::Position, player: Option<usize>, cells: &mut [u8], legal: &mut [bool]) {
    let mover = if let Turn::Player(mover) = game.turn(position) { Some(mover) } else { None };
    let hidden = G::SIMULTANEOUS.then(|| masked(game, position));
    cells.fill(0);
    legal.fill(false);
    game.observe(hidden.as_ref().unwrap_or(position), player.or(mover).unwrap_or(0), cells);
    if mover.is_some() {
        game.mask(position, legal);
    }
}

/// Writes for each position what a player sees, and the mover's legal actions. With `None` that player is the mover, or
/// once the game is over, the first.
pub fn observe_all<'a, G: Playable>(
    game: &G,
    positions: impl ExactSizeIterator<Item = &'a G::Position>,
    player: Option<usize>,
    observations: &mut [u8],
    legal: &mut [bool],
) {
    let (cells, actions) = (observations.len() / positions.len().max(1), game.action_count());
    for (row, position) in positions.enumerate() {
        observe(
            game,
            position,
            player,
            &mut observations[row * cells..][..cells],
            &mut legal[row * actions..][..actions],
        );
    }
}
