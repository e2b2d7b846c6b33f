//! What a game supplies to a match.

use super::{Fault, Link};
use crate::playable::{Line, Playable};
use bitply_search::Values;
use std::fmt;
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

/// The times of a contest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clocks {
    /// The time for a move.
    pub turn_time: Duration,
    /// The time for each side's first move, if that is different.
    pub first_turn_time: Option<Duration>,
    /// Each side's time for a game.
    pub game_time: Option<Duration>,
    /// How far an outside engine may overrun a time before it loses.
    pub margin: Duration,
}

/// 200 ms a move, with Gomocup's margin of a second.
impl Default for Clocks {
    fn default() -> Self {
        let turn_time = Duration::from_millis(200);
        Self { turn_time, first_turn_time: None, game_time: None, margin: Duration::from_secs(1) }
    }
}

/// As in a result file.
impl fmt::Display for Clocks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let in_game = self.game_time.map_or(String::new(), |time| format!(", {} ms a game", time.as_millis()));
        let first = self.first_turn_time.map_or(String::new(), |time| format!(", {} ms the first", time.as_millis()));
        write!(f, "{} ms a move{first}{in_game}, margin {} ms", self.turn_time.as_millis(), self.margin.as_millis())
    }
}

/// A game under way or finished. Seats are the game's players, numbered from 0.
#[derive(Clone)]
#[non_exhaustive]
pub struct Transcript<G: Playable> {
    /// Who has each seat.
    pub names: Vec<String>,
    /// The opening and the moves after it. Its position is that after the last move or forfeit.
    pub line: Line<G>,
    /// What each of its moves took.
    pub times: Vec<Duration>,
    /// Each seat that was at fault, and the number of moves before that.
    pub forfeits: Vec<(usize, usize)>,
    /// The winner's seat, once the game is over.
    pub winner: Option<usize>,
}

pub(super) type PositionOf<C> = <<C as MatchGame>::Game as bitply_search::Game>::Position;
pub(super) type MoveOf<C> = <<C as MatchGame>::Game as bitply_search::Game>::Move;

/// How many sides play.
pub(super) const fn seats<C: MatchGame>() -> usize {
    <C::Game as bitply_search::Game>::Values::PLAYERS
}

/// What differs between contests of a game: the openings, the engines' protocol, the records and the forfeits. The rules
/// and the players come from [`Playable`]. [`Contest`](crate::playable::Contest) is the one that every game has.
pub trait MatchGame: Sync {
    /// The game.
    type Game: Playable;
    /// What the names of its records end in.
    const RECORD_EXTENSION: &str = "txt";

    /// The game, under the contest's rules.
    fn game(&self) -> Self::Game;
    /// The rule, the board and the openings in words. A result file is resumed only if they are the same.
    fn conditions(&self) -> String;

    /// An opening, which is played once for each seat, or why it is illegal. The same arguments must give the same one.
    fn opening(&self, seed: u64, number: u64) -> Result<Line<Self::Game>, String>;
    /// How many openings there are before they repeat, if they do.
    fn opening_count(&self) -> Option<u64> {
        None
    }
    /// A hash that is the same for openings that lead to the same play, such as mirror images. By default two openings
    /// are the same if their [records](Self::record) are.
    fn opening_hash(&self, _number: u64, _opening: &Line<Self::Game>) -> Option<u64> {
        None
    }

    /// Why a finished game is over, in words.
    fn ending(&self, line: &Line<Self::Game>) -> String {
        format!("the totals are {:?}", line.totals(&self.game()).unwrap_or_default())
    }
    /// Why a game that the rules would let go on is adjudicated a draw now, if it is.
    fn adjudicated_draw(&self, _line: &Line<Self::Game>) -> Option<String> {
        None
    }
    /// The position in which the others go on without a seat that is at fault. With `None` the game ends, and of two
    /// seats the other wins.
    fn forfeit(&self, _position: &PositionOf<Self>, _seat: usize) -> Option<PositionOf<Self>> {
        None
    }
    /// Each seat's score at the end, where there are more than two. By default it is how many others the seat beat, or
    /// -1 for a fault that ended the game.
    fn scores(&self, game: &Transcript<Self::Game>) -> Vec<i32> {
        let totals = game.line.totals(&self.game());
        let score = |seat: usize| match &totals {
            Some(totals) => totals.iter().filter(|&&other| other < totals[seat]).count() as i32,
            None => -i32::from(game.forfeits.iter().any(|forfeit| forfeit.0 == seat)),
        };
        (0..game.names.len()).map(score).collect()
    }

    /// Starts a game with an engine that has just been launched.
    fn greet(&self, link: &mut Link, seat: usize, clock: Clock) -> Result<(), Fault>;
    /// Asks an engine for the next move of a game, which may be its first. A move that cannot be played must be refused
    /// here, as [`Fault::Illegal`]. Send it no pending move: see [`Line::write_masked`].
    fn ask(
        &self,
        link: &mut Link,
        game: &Transcript<Self::Game>,
        is_first: bool,
        clock: Clock,
    ) -> Result<MoveOf<Self>, Fault>;
    /// Tells an engine to exit. Its input closes after that.
    fn dismiss(&self, _link: &mut Link) {}

    /// The text of a game's record. It must show the start and the moves, as a match finds replayed games by it.
    fn record(&self, game: &Transcript<Self::Game>) -> String;
}
