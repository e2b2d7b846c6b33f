//! Whatever plays single games, behind one interface for matches, leagues and tuning.

mod outside;
mod own;
mod remote;

pub use outside::{RefereeCommand, read_scores};
pub use remote::{Relay, RemoteWorker};

use super::referee::seating;
use super::{Clocks, Guests, MatchGame, Played, Sources, Terms};
use crate::identity::Identity;
use crate::result_file::Lineup;
use crate::{Error, PlayerSpec, SoloGame, Watcher};
use serde::{Deserialize, Serialize};

/// The game's name in the files of an outside referee.
pub(crate) const REFEREE: &str = "referee";

/// A finished game, with what goes into the folder of records.
#[derive(Serialize, Deserialize)]
pub(super) struct Finished {
    pub played: Played,
    /// What each file's name ends in, and its contents.
    pub files: Vec<(String, Vec<u8>)>,
}

/// One thread's means to play a game, from the sides, the seed of the run and the game's number. It gives `None` if the
/// watcher stopped it.
pub(super) type Worker<'a> = Box<dyn FnMut(&[PlayerSpec], u64, u64) -> Result<Option<Finished>, Error> + 'a>;

trait Backend: Sync {
    /// Fails if a player cannot play.
    fn check(&self, player: &PlayerSpec, watcher: &dyn Watcher) -> Result<Sources, Error>;

    fn worker<'a>(&'a self, keeps_records: bool, watcher: &'a dyn Watcher) -> Result<Worker<'a>, Error>;

    /// A match is about to make so many workers.
    fn expect_workers(&self, _count: usize) {}

    /// Its own files.
    fn sources(&self) -> Sources {
        Sources::default()
    }

    fn replay(&self, _sides: &[PlayerSpec], _played: &Played, _side: usize) -> Option<String> {
        None
    }
}

/// Plays games for a [`Match`](super::Match), a [`League`](crate::league::League) or a [`Tuning`](crate::tune::Tuning).
///
/// With one seat, sides are compared by their scores, and a game is one seed that each of them plays alone.
pub struct Host<'a> {
    name: &'static str,
    seats: usize,
    conditions: String,
    clocks: String,
    /// The game's latest, which a remote worker must share.
    play_version: u32,
    /// Without it, a player is a name and keys.
    read_player: Option<fn(&str) -> PlayerSpec>,
    backend: Box<dyn Backend + 'a>,
}

impl<'a> Host<'a> {
    /// A game of ours for two or more.
    pub fn contest<G: MatchGame>(contest: &'a G, clocks: Clocks) -> Self {
        Self::with_guests(contest, clocks, None)
    }

    /// The same for a match in which some sides may be guests.
    pub fn with_guests<G: MatchGame>(contest: &'a G, clocks: Clocks, guests: Option<&'a Guests<G::Game>>) -> Self {
        Self {
            name: <G::Game as crate::Playable>::NAME,
            seats: super::game::seats::<G>(),
            conditions: contest.conditions(),
            clocks: clocks.to_string(),
            play_version: <G::Game as crate::Playable>::PLAY_VERSION,
            read_player: None,
            backend: Box::new(own::Contested { contest, clocks, guests }),
        }
    }

    /// A game of ours for one. A higher `score` is better.
    pub fn solo<G: SoloGame>(game: &'a G, score: fn(&G::Outcome) -> f64) -> Self {
        let host = Self::without_clocks(G::NAME, 1, game.rules().to_owned(), own::Alone { game, score });
        Self { play_version: G::PLAY_VERSION, ..host }
    }

    /// An outside referee, whose bots are commands.
    pub fn referee(referee: &'a RefereeCommand) -> Result<Self, Error> {
        Error::check_count("seats", referee.seats as u64, outside::MOST_SEATS)?;
        let host = Self::without_clocks(REFEREE, referee.seats, referee.conditions(), referee);
        Ok(host.reading_players_by(PlayerSpec::command))
    }

    /// A function as the referee, such as a simulation. From each seat's player and a seed, it gives each seat's score.
    pub fn from_fn(
        name: &'static str,
        seats: usize,
        play: impl Fn(&[&PlayerSpec], u64) -> Vec<f64> + Sync + 'a,
    ) -> Self {
        assert!(seats > 0, "a game needs a seat");
        Self::without_clocks(name, seats, format!("{seats} seats"), own::Function { seats, play })
    }

    fn without_clocks(name: &'static str, seats: usize, conditions: String, backend: impl Backend + 'a) -> Self {
        let (clocks, backend) = ("none".to_owned(), Box::new(backend));
        Self { name, seats, conditions, clocks, play_version: 1, read_player: None, backend }
    }

    /// The same for players that are not written as a name and keys, such as [files](PlayerSpec::file).
    #[must_use]
    pub fn reading_players_by(self, read: fn(&str) -> PlayerSpec) -> Self {
        Self { read_player: Some(read), ..self }
    }

    /// The game's name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// How many play in one game.
    pub fn seats(&self) -> usize {
        self.seats
    }

    /// The conditions in words, by which a file is resumed.
    pub fn conditions(&self) -> &str {
        &self.conditions
    }

    /// Reads a player, or under a referee a bot's command.
    pub fn player(&self, text: &str) -> Result<PlayerSpec, Error> {
        self.read_player.map_or_else(|| Ok(text.parse()?), |read| Ok(read(text)))
    }

    /// How many players one round of a league or of tuning compares.
    pub(crate) fn sides(&self) -> usize {
        self.seats.max(2)
    }

    pub(crate) fn check(&self, player: &PlayerSpec, watcher: &dyn Watcher) -> Result<Sources, Error> {
        self.backend.check(player, watcher)
    }

    pub(crate) fn sources(&self) -> Sources {
        self.backend.sources()
    }

    pub(crate) fn identity(&self, sources: &Sources) -> Result<Identity, Error> {
        Identity::new(sources.play_version.max(1), sources.files.iter().cloned())
    }

    pub(crate) fn terms(&self, seed: u64, players: &[PlayerSpec], sources: &Sources) -> Result<Terms, Error> {
        Ok(Terms {
            lineup: Lineup::new(self.name, seed, players, self.identity(sources)?),
            conditions: self.conditions.clone(),
            clocks: self.clocks.clone(),
            solo: self.seats == 1,
            sprt: None,
        })
    }

    pub(super) fn expect_workers(&self, count: usize) {
        self.backend.expect_workers(count);
    }

    pub(super) fn worker<'w>(&'w self, keeps_records: bool, watcher: &'w dyn Watcher) -> Result<Worker<'w>, Error> {
        self.backend.worker(keeps_records, watcher)
    }

    pub(super) fn replay(&self, sides: &[PlayerSpec], played: &Played, side: usize) -> Option<String> {
        self.backend.replay(sides, played, side)
    }
}

/// A game's seed, and its sides in the order of their seats, or with one seat in the order in which they play.
fn deal(seats: usize, sides: usize, run_seed: u64, game: u64) -> (u64, Vec<usize>) {
    let order = if seats == 1 { (0..sides).collect() } else { seating(sides, game) };
    (round_seed(run_seed, game / seats as u64), order)
}

/// Below 2^31, since many referees read a Java `int`. Each step is a bijection of 31 bits, so a run has no seed twice.
fn round_seed(run_seed: u64, round: u64) -> u64 {
    const MASK: u64 = (1 << 31) - 1;
    let start = bitply_core::Rng::new(run_seed).next_u64().wrapping_add(round) & MASK;
    [0x2c1b_3c6d, 0x297a_2d39].into_iter().fold(start, |seed, odd: u64| ((seed ^ (seed >> 15)) * odd) & MASK)
}
