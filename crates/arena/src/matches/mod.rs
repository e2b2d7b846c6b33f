//! Matches between two or more sides, each a player of ours or an outside engine. A game takes part through [`MatchGame`].

mod elo;
mod game;
mod link;
mod process;
mod referee;
mod score;
mod side;

pub use elo::{Hypothesis, Pentanomial, Sprt, SprtError};
pub use game::{Clock, MatchGame, Next, Transcript};
pub use link::{Fault, Link};
pub use score::{Played, Score};

use crate::result_file::{Lineup, ResultFile, Settings};
use crate::{Error, PlayerSpec, Watcher, check_writable, spread, write_atomically};
use referee::Referee;
use serde::{Deserialize, Serialize};
use side::Side;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

const MOST_GAMES: u64 = 1_000_000;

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
    /// A folder, which gets each game's record.
    pub records: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Terms {
    #[serde(flatten)]
    lineup: Lineup,
    conditions: String,
    clocks: String,
}

impl Settings for Terms {
    const FORMAT: &str = "bitply-match";

    fn difference_from(&self, wanted: &Self) -> Option<String> {
        let differ = |what: &str, found: &String, wanted: &String| {
            (found != wanted).then(|| format!("its {what} are {found:?}, not {wanted:?}"))
        };
        let terms = differ("conditions", &self.conditions, &wanted.conditions).or(differ(
            "clocks",
            &self.clocks,
            &wanted.clocks,
        ));
        self.lineup.difference_from(&wanted.lineup).or(terms)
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

    /// The same for any number of sides, which must be the game's [`SEATS`](MatchGame::SEATS).
    pub fn between(sides: Vec<PlayerSpec>, games: u64) -> Self {
        let (turn_time, margin) = (Duration::from_millis(200), Duration::from_secs(1));
        Self {
            sides,
            games,
            sprt: None,
            turn_time,
            first_turn_time: None,
            game_time: None,
            margin,
            seed: 0,
            threads: 1,
            out: None,
            records: None,
        }
    }

    /// Plays the games that are still missing, until the watcher says stop.
    pub fn play<G: MatchGame>(&self, game: &G, watcher: &dyn Watcher) -> Result<Score, Error> {
        Error::check_count("games", self.games, MOST_GAMES)?;
        if self.sides.len() != G::SEATS {
            return Err(Error::Sides { what: G::NAME, needed: G::SEATS, found: self.sides.len() });
        } else if self.sprt.is_some() && G::SEATS != 2 {
            return Err(Error::Sides { what: "a sequential test", needed: 2, found: G::SEATS });
        }
        let make_sides = || self.sides.iter().map(|spec| Side::new(game, spec)).collect::<Result<Vec<_>, _>>();
        // A bad side must not leave a new file behind.
        for side in make_sides()? {
            if let Side::Outside(program) = side {
                program.launch(watcher)?;
            }
        }
        self.records.as_deref().map(|folder| self.check_records::<G>(folder)).transpose()?;
        let mut score = Score::new(G::SEATS, self.games, self.sprt);
        let opened =
            self.out.as_ref().map(|path| ResultFile::open(path, &self.terms(game), |played| score.add(played)));
        let mut file = opened.transpose()?;
        if let Some(folder) = &self.records {
            fs::create_dir_all(folder).map_err(Error::writing(folder))?;
            check_writable(&record_path::<G>(folder, 0))?;
        }

        let missing = &Vec::from_iter((0..self.games).filter(|&number| !score.has(number)));
        let stopper = &Stopper { watcher, is_over: AtomicBool::new(score.verdict().is_some()) };
        let referee = &Referee { settings: self, game, watcher: stopper };
        watcher.progress(score.finished(), self.games);
        let make_worker = || {
            let mut sides = make_sides()?;
            Ok(move |job: u64| {
                (!stopper.should_stop()).then(|| referee.play(&mut sides, missing[job as usize]).transpose())?
            })
        };
        spread(missing.len() as u64, self.threads, make_worker, |games| {
            for finished in games {
                let (played, record) = finished?;
                // The record comes first, so that every game in the result file has one.
                if let Some(folder) = &self.records {
                    write_atomically(&record_path::<G>(folder, played.game), |out| out.write_all(record.as_bytes()))?;
                }
                file.iter_mut().try_for_each(|file| file.append(&[&played]))?;
                score.add(played).expect("each game is played once");
            }
            stopper.is_over.store(score.verdict().is_some(), Relaxed);
            watcher.progress(score.finished(), self.games);
            Ok(())
        })?;
        Ok(score)
    }

    fn terms<G: MatchGame>(&self, game: &G) -> Terms {
        let in_game = self.game_time.map_or(String::new(), |time| format!(", {} ms a game", time.as_millis()));
        let first = self.first_turn_time.map_or(String::new(), |time| format!(", {} ms the first", time.as_millis()));
        let clocks =
            format!("{} ms a move{first}{in_game}, margin {} ms", self.turn_time.as_millis(), self.margin.as_millis());
        Terms { lineup: Lineup::new(G::NAME, self.seed, &self.sides), conditions: game.conditions(), clocks }
    }

    /// Only a match that is resumed may find records in its folder.
    fn check_records<G: MatchGame>(&self, folder: &Path) -> Result<(), Error> {
        let is_resumed = self.out.as_ref().is_some_and(|path| fs::metadata(path).is_ok_and(|file| file.len() > 0));
        let mut names = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
        let is_record = |name: &str| name.starts_with("game-") && name.ends_with(G::RECORD_EXTENSION);
        if !is_resumed && names.any(|name| name.to_str().is_some_and(is_record)) {
            return Err(Error::OtherRecords { path: folder.to_owned() });
        }
        Ok(())
    }
}

fn record_path<G: MatchGame>(folder: &Path, game: u64) -> PathBuf {
    folder.join(format!("game-{game:06}.{}", G::RECORD_EXTENSION))
}
