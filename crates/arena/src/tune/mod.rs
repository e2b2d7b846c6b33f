//! Tuning a player's constants by SPSA.

mod param;
mod spsa;
mod trajectory;

pub use param::Param;
pub use trajectory::Trajectory;
pub(crate) use trajectory::read;

use crate::identity::{Identity, hash_bytes};
use crate::matches::rounds::{Round, Rounds, Schedule};
use crate::matches::{Host, MOST_GAMES, Match, Sources, Sprt, Terms, plain_number};
use crate::result_file::{ResultFile, Settings};
use crate::{Error, Watcher};
use bitply_core::hash::combine;
use param::{check_names, fill};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use spsa::Spsa;
use std::path::PathBuf;

const MOST_PARAMS: u64 = 100;
/// Makes the seed of the last match from that of the tuning.
const FRESH: u64 = 0x6672_6573_6821;

/// The settings of a run of SPSA.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning {
    template: String,
    params: Vec<Param>,
    /// How many games to tune by. It is rounded up to whole rounds.
    pub games: u64,
    /// The most games of the match against the start.
    pub match_games: u64,
    /// Ends that match as soon as this test has its answer.
    pub sprt: Option<Sprt>,
    /// The seed of the openings, the perturbations and our players.
    pub seed: u64,
    /// The games that are played at once. It does not change the result.
    pub threads: usize,
    /// A file, which gets a line for each finished round and is resumed if it exists.
    pub out: Option<PathBuf>,
}

/// The result of tuning.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuned {
    /// A value for each parameter: its mean over the second half of the games.
    pub values: Vec<f64>,
    /// The player with those values.
    pub player: String,
    /// The player that it started from.
    pub start: String,
    /// What a reader of the figures must know.
    pub warnings: Vec<String>,
    /// The match of the result against the start on fresh seeds, for [`Match::play_on`]. `None` if the watcher stopped
    /// the tuning.
    pub test: Option<Match>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Header {
    #[serde(flatten)]
    pub terms: Terms,
    params: Vec<String>,
}

impl Settings for Header {
    const FORMAT: &str = "bitply-tune";

    fn identity(&self) -> &Identity {
        self.terms.identity()
    }

    fn difference_from(&self, wanted: &Self) -> Option<String> {
        let params = || format!("its parameters are {:?}, not {:?}", self.params, wanted.params);
        self.terms.difference_from(&wanted.terms).or_else(|| (self.params != wanted.params).then(params))
    }
}

impl Tuning {
    /// So many games on one thread, with seed 0 and no file, and then a match of a fifth as many, from 24 to 2,400.
    /// `template` is a player with `{NAME}` for each parameter.
    pub fn new(template: &str, params: Vec<Param>, games: u64) -> Self {
        let (template, match_games) = (template.trim().to_owned(), (games / 5).clamp(24, 2_400).next_multiple_of(12));
        Self { template, params, games, match_games, sprt: None, seed: 0, threads: 1, out: None }
    }

    /// A value for each parameter, as an object with their names.
    pub fn describe(&self, values: &[f64]) -> Value {
        self.params.iter().zip(values).map(|(param, &value)| (param.name(), plain_number(value))).collect()
    }

    /// Plays the games that are still missing, until the watcher says stop. `report` is told the games so far and the
    /// values twenty times, which includes those that come from the file.
    pub fn play(
        &self,
        host: &Host,
        watcher: &dyn Watcher,
        report: &(dyn Fn(u64, &[f64]) + Sync),
    ) -> Result<Tuned, Error> {
        Error::check_count("games", self.games, MOST_GAMES)?;
        Error::check_count("parameters", self.params.len() as u64, MOST_PARAMS)?;
        check_names(&self.template, &self.params)?;
        let start = fill(&self.template, &self.params, &self.starts());
        self.test(host, &start, &start)?.check_sizes(host)?;
        let mut sources = host.sources();
        sources.extend(host.check(&host.player(&start)?, watcher)?);
        let params = (0..self.params.len()).map(|place| self.checked(place, host, watcher));
        let params = params.collect::<Result<Vec<_>, _>>()?;

        let terms = host.terms(self.seed, &[host.player(&self.template)?], &sources)?;
        let header = Header { terms, params: params.iter().map(Param::to_string).collect() };
        let mut rounds = Rounds::new(host);
        rounds.template = Some(self.template.clone());
        let opened = self.out.as_ref().map(|path| ResultFile::open(path, &header, |round| rounds.add(&round)));
        let mut file = opened.transpose()?;
        let mut keep = |round: &Round| file.iter_mut().try_for_each(|(file, _)| file.append(&[round]));

        let size = host.seats() as u64;
        let (count, report) = (self.games.div_ceil(size), |rounds, values: &[f64]| report(rounds * size, values));
        let mut spsa = Spsa::new(&self.template, &params, host.seats(), self.seed, count, &report);
        let schedule =
            Schedule { rounds: 0..count, seed: self.seed, threads: self.threads, sources: &sources, watcher };
        let is_complete = schedule.play(&mut rounds, &mut spsa, &mut keep)?;

        let values = spsa.result();
        let player = fill(&self.template, &params, &values);
        let mut test = self.test(host, &player, &start)?;
        // Each result has a file of its own, so a longer run does not meet the match of a shorter one.
        let hash = combine(hash_bytes(player.as_bytes()), hash_bytes(&serde_json::to_vec(&header).unwrap_or_default()));
        test.out = self.out.as_ref().map(|out| out.with_added_extension(format!("match-{:08x}", hash as u32)));
        Ok(Tuned { values, player, start, warnings: rounds.warnings(), test: is_complete.then_some(test) })
    }

    fn starts(&self) -> Vec<f64> {
        self.params.iter().map(Param::start).collect()
    }

    /// A parameter whose ends the player accepts. It is whole if the player refuses a fraction.
    fn checked(&self, place: usize, host: &Host, watcher: &dyn Watcher) -> Result<Param, Error> {
        let param = &self.params[place];
        let check = |value: f64| -> Result<Sources, Error> {
            let mut values = self.starts();
            values[place] = value;
            host.check(&host.player(&fill(&self.template, &self.params, &values))?, watcher)
        };
        let [low, high] = param.range();
        check(low).and_then(|_| check(high)).map_err(|cause| param.error(cause))?;
        let fraction = low + (high - low).min(1.0) / 2.0;
        match check(fraction) {
            Ok(_) => Ok(param.clone()),
            Err(cause) => param.to_whole().ok_or_else(|| param.error(cause)),
        }
    }

    fn test(&self, host: &Host, player: &str, start: &str) -> Result<Match, Error> {
        let sides = (0..host.sides()).map(|side| host.player(if side == 0 { player } else { start }));
        let mut test = Match::between(sides.collect::<Result<_, _>>()?, self.match_games);
        test.sprt = self.sprt;
        test.seed = combine(self.seed, FRESH);
        test.threads = self.threads;
        Ok(test)
    }
}
