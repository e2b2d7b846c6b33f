//! Matches between sides, each a player of ours, an outside engine, or a referee's bot. A contest is a [`MatchGame`],
//! and whatever plays games is a [`Host`].

mod alone;
mod capture;
mod elo;
mod game;
mod guests;
mod host;
mod link;
mod placing;
mod played;
mod probation;
mod process;
mod program;
mod records;
mod referee;
mod report;
pub(crate) mod rounds;
mod score;
mod side;
mod sources;
mod totals;
mod voids;

pub use alone::{SeedScore, SoloScores};
pub use elo::{Hypothesis, Pentanomial, Sprt, SprtError};
pub use game::{Clock, Clocks, MatchGame, Transcript};
pub use guests::{Guests, Question};
pub(crate) use host::REFEREE;
pub use host::{Host, RefereeCommand, Relay, RemoteWorker, read_scores};
pub use link::{Fault, Link};
pub use placing::Placing;
pub use played::Played;
pub(crate) use played::plain_number;
pub use score::Score;
pub(crate) use sources::Sources;

use crate::identity::Identity;
use crate::result_file::{Lineup, ResultFile, Settings};
use crate::{Error, PlayerSpec, Watcher, spread};
use host::Finished;
use probation::Probation;
use records::Records;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use voids::Voids;

pub(crate) const MOST_GAMES: u64 = 1_000_000;
/// The most sides that are compared by playing alone.
const MOST_ALONE: u64 = 4;

/// The settings of a match. Each opening is played once for each side, with the seats rotated.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Match {
    sides: Vec<PlayerSpec>,
    /// The most games.
    pub games: u64,
    /// Ends the match as soon as this test has its answer. It is for two sides.
    pub sprt: Option<Sprt>,
    /// The time for a move.
    pub turn_time: Duration,
    /// The time for each side's first move, if that is different.
    pub first_turn_time: Option<Duration>,
    /// Each side's time for a game.
    pub game_time: Option<Duration>,
    /// How far an outside engine may overrun a time before it loses.
    pub margin: Duration,
    /// The seed of the openings and of our players.
    pub seed: u64,
    /// The games that are played at once.
    pub threads: usize,
    /// A result file, which gets a line for each finished game and is resumed if it exists.
    pub out: Option<PathBuf>,
    /// A folder, which gets each game's record and its engines' stderr.
    pub records: Option<PathBuf>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Terms {
    #[serde(flatten)]
    pub lineup: Lineup,
    pub conditions: String,
    pub clocks: String,
    /// Each side plays alone, and a game is one seed of them all.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub solo: bool,
    /// The test that the match was last played under. It may change, as it decides only when the match ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sprt: Option<Sprt>,
}

impl Settings for Terms {
    const FORMAT: &str = "bitply-match";

    fn identity(&self) -> &Identity {
        &self.lineup.identity
    }

    fn difference_from(&self, wanted: &Self) -> Option<String> {
        let differ = |what: &str, found: &String, wanted: &String| {
            (found != wanted).then(|| format!("its {what} are {found:?}, not {wanted:?}"))
        };
        let terms = differ("conditions", &self.conditions, &wanted.conditions).or(differ(
            "clocks",
            &self.clocks,
            &wanted.clocks,
        ));
        let solo = (self.solo != wanted.solo).then(|| "it has another number of seats".to_owned());
        self.lineup.difference_from(&wanted.lineup).or(terms).or(solo)
    }
}

/// Stops the games when the front end says so, or when they are no longer needed.
struct Stopper<'a> {
    watcher: &'a dyn Watcher,
    is_over: AtomicBool,
}

impl Watcher for Stopper<'_> {
    fn should_stop(&self) -> bool {
        self.is_over.load(Relaxed) || self.watcher.should_stop()
    }
}

impl Match {
    /// So many games on one thread, at 200 ms a move, with Gomocup's margin of a second.
    pub fn new(a: PlayerSpec, b: PlayerSpec, games: u64) -> Self {
        Self::between(vec![a, b], games)
    }

    /// The same for any number of sides, which must be the game's number of players.
    pub fn between(sides: Vec<PlayerSpec>, games: u64) -> Self {
        let Clocks { turn_time, first_turn_time, game_time, margin } = Clocks::default();
        Self {
            sides,
            games,
            sprt: None,
            turn_time,
            first_turn_time,
            game_time,
            margin,
            seed: 0,
            threads: 1,
            out: None,
            records: None,
        }
    }

    /// Plays the games that are still missing, until the watcher says stop.
    pub fn play<G: MatchGame>(&self, game: &G, watcher: &dyn Watcher) -> Result<Score, Error> {
        let Self { turn_time, first_turn_time, game_time, margin, .. } = *self;
        self.play_on(&Host::contest(game, Clocks { turn_time, first_turn_time, game_time, margin }), watcher)
    }

    /// The same on any host, whose clocks hold in place of these. [`Host::player`] reads its sides.
    pub fn play_on(&self, host: &Host, watcher: &dyn Watcher) -> Result<Score, Error> {
        self.check_sizes(host)?;
        // A bad side must not leave a new file behind.
        let mut sources = host.sources();
        for side in &self.sides {
            sources.extend(host.check(side, watcher)?);
        }
        let wanted = Terms { sprt: self.sprt, ..host.terms(self.seed, &self.sides, &sources)? };
        let is_resumed = self.out.as_ref().is_some_and(|path| path.metadata().is_ok_and(|file| file.len() > 0));
        self.records.iter().filter(|_| !is_resumed).try_for_each(|folder| Records::check_unused(folder))?;

        let mut score = Score::new(&wanted, self.games);
        let opened = self.out.as_ref().map(|path| ResultFile::open(path, &wanted, |played| score.add(played)));
        let (mut file, found) = opened.transpose()?.unzip();
        let mut terms = Terms { sprt: self.sprt, ..found.unwrap_or_else(|| wanted.clone()) };
        score.follow(&terms);
        if let Some(path) = self.out.as_ref().filter(|_| !score.is_complete()) {
            terms.lineup.identity.complete(wanted.lineup.identity, path)?;
        }
        let open = |folder: &PathBuf| Records::open(folder, &terms, self.out.as_deref(), &score);
        let records = self.records.as_ref().filter(|_| !score.is_complete()).map(open).transpose()?;
        file.iter_mut().try_for_each(|file| file.set_header(&terms))?;

        let (mut probation, mut voids) = (Probation::new(&score, self.games), Voids::default());
        let mut keep = |finished: Finished, score: &mut Score| {
            for finished in probation.pass(finished, score)? {
                // The record comes first, so that every game in the result file has one.
                records.iter().try_for_each(|records| records.write(&finished))?;
                file.iter_mut().try_for_each(|file| file.append(&[&finished.played]))?;
                score.add(finished.played).expect("each game is played once");
            }
            Ok::<_, Error>(())
        };
        let (first, played) = &score.first_missing_and_later();
        let stopper = &Stopper { watcher, is_over: AtomicBool::new(score.verdict().is_some()) };
        let (sources, keeps_records) = (&sources, records.is_some());
        watcher.progress(score.finished(), self.games);
        host.expect_workers((self.games - first).clamp(1, self.threads.max(1) as u64) as usize);
        let make_worker = || {
            let mut worker = host.worker(keeps_records, stopper)?;
            Ok(move |job: u64| match first + job {
                _ if stopper.should_stop() => None,
                game if played.contains(&game) => Some(None),
                game => {
                    let finished = sources.check_unchanged().and_then(|()| worker(&self.sides, self.seed, game));
                    finished.transpose().map(Some)
                }
            })
        };
        spread(self.games - first, self.threads, make_worker, |games| {
            let outcome = games.into_iter().flatten().try_for_each(|finished| {
                let finished = finished?;
                let (game, failure) = (finished.played.game, finished.played.referee_failure());
                voids.pass(game, failure, finished)?.into_iter().try_for_each(|finished| keep(finished, &mut score))
            });
            stopper.is_over.fetch_or(score.verdict().is_some() || outcome.is_err(), Relaxed);
            watcher.progress(score.finished(), self.games);
            outcome
        })?;
        if !stopper.should_stop() {
            voids.finish(*first > 0 || !played.is_empty())?.into_iter().try_for_each(|void| keep(void, &mut score))?;
        }
        score.close();
        score.add_replays(|played, side| host.replay(&self.sides, played, side));
        Ok(score)
    }

    pub(crate) fn check_sizes(&self, host: &Host) -> Result<(), Error> {
        let (found, seats) = (self.sides.len(), host.seats());
        Error::check_count("games", self.games, MOST_GAMES)?;
        if seats == 1 {
            Error::check_count("sides", found as u64, MOST_ALONE)?;
        } else if found != seats {
            return Err(Error::Sides { what: host.name(), needed: seats, found });
        }
        match self.sprt {
            Some(_) if found != 2 => Err(Error::Sides { what: "a sequential test", needed: 2, found }),
            _ => Ok(()),
        }
    }
}
