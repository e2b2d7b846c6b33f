//! What a game supplies to a match.

use super::{Fault, Link};
use crate::{PlayerError, PlayerSpec, Watcher};
use bitply_core::Rng;
use std::time::Duration;

/// The time that a side has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    /// For this move.
    pub turn: Duration,
    /// For the rest of the game, if that is limited.
    pub left: Option<Duration>,
}

impl Clock {
    /// So much for this move, with no limit for the game.
    pub fn per_move(turn: Duration) -> Self {
        Self { turn, left: None }
    }
}

/// What comes next in a game. Seats are numbered from 0, in the order of their first moves.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Next {
    /// This seat moves.
    Seat(usize),
    /// The game is over.
    End {
        /// `None` for a draw.
        winner: Option<usize>,
        /// Why, in words.
        reason: String,
    },
}

/// A finished game, for its record.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Transcript<M> {
    /// Who had each seat.
    pub names: Vec<String>,
    /// The opening, then the legal moves that were made.
    pub moves: Vec<M>,
    /// What each took.
    pub times: Vec<Duration>,
    /// The winner's seat.
    pub winner: Option<usize>,
}

/// A game that two sides can play a [`Match`](super::Match) of.
pub trait MatchGame: Sync {
    /// Its name in result files.
    const NAME: &str;
    /// What the names of its records end in.
    const RECORD_EXTENSION: &str;
    /// A position.
    type Position;
    /// A move.
    type Move: Copy;
    /// One of bitply's own players.
    type Player;

    /// The rule, the board and the openings in words. A result file is resumed only if they are the same.
    fn conditions(&self) -> String;
    /// The position before the opening.
    fn start(&self) -> Self::Position;
    /// The opening of a pair of games. The same arguments must give the same moves.
    fn opening(&self, seed: u64, number: u64) -> Vec<Self::Move>;
    /// How many openings there are before they repeat, if they do.
    fn opening_count(&self) -> Option<u64> {
        None
    }
    /// Who moves, or how the game ended.
    fn next(&self, position: &Self::Position) -> Next;
    /// The position after a move, or why it is illegal.
    fn play(&self, position: &Self::Position, mv: Self::Move) -> Result<Self::Position, String>;

    /// Makes a player.
    fn player(&self, spec: &PlayerSpec) -> Result<Self::Player, PlayerError>;
    /// Makes it forget the last game.
    fn new_game(&self, player: &mut Self::Player);
    /// Its move. It follows the clock unless it has limits of its own.
    fn choose(
        &self,
        player: &mut Self::Player,
        position: &Self::Position,
        clock: Clock,
        rng: &mut Rng,
        watcher: &dyn Watcher,
    ) -> Option<Self::Move>;

    /// Starts a game with an engine that has just been launched.
    fn greet(&self, link: &mut Link, clock: Clock) -> Result<(), Fault>;
    /// Asks an engine for its move after these, which may be its first in the game.
    fn ask(&self, link: &mut Link, moves: &[Self::Move], is_first: bool, clock: Clock) -> Result<Self::Move, Fault>;
    /// Tells an engine to exit.
    fn dismiss(&self, link: &mut Link);

    /// The text of a game's record.
    fn record(&self, game: &Transcript<Self::Move>) -> String;
}
