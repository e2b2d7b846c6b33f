//! Result files that are only looked at, and not resumed.

use crate::league::{self, Standings};
use crate::matches::rounds::Round;
use crate::matches::{Host, Played, Score, Terms};
use crate::result_file::{Lineup, Reader, Settings};
use crate::tune::{self, Trajectory};
use crate::{Error, Record, Results, Run, UNCHECKED};
use bitply_core::text::ParseError;
use serde::de::{DeserializeOwned, IgnoredAny};

/// Every game up to the last has a place in memory, whether or not the file has it.
const MOST_PLACES: u64 = 2_000_000;
/// More than any referee has.
const MOST_SEATS: usize = 64;

/// The command that wrote a result file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum SavedKind {
    Run,
    Match,
    League,
    Tuning,
}

/// The result file of a run, a match, a league or tuning. A last line that was cut off is left out.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Saved<'a> {
    /// What it holds.
    pub kind: SavedKind,
    /// The game's name.
    pub game: String,
    /// The seed.
    pub seed: u64,
    /// The players, as they were written.
    pub players: Vec<String>,
    /// What people call them. Empty if the file does not say.
    pub names: Vec<String>,
    /// The games' conditions and clocks, in words. `None` for a run.
    pub terms: Option<String>,
    is_unchecked: bool,
    bytes: &'a [u8],
}

impl<'a> Saved<'a> {
    /// Reads the first line.
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        let start = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let first = serde_json::Deserializer::from_slice(start).into_iter::<serde_json::Value>().next();
        let (kind, terms) = match first.as_ref().and_then(|first| first.as_ref().ok()?["format"].as_str()) {
            Some(Terms::FORMAT) => (SavedKind::Match, Some(settings::<Terms>(bytes)?)),
            Some(league::Header::FORMAT) => (SavedKind::League, Some(settings::<league::Header>(bytes)?.terms)),
            Some(tune::Header::FORMAT) => (SavedKind::Tuning, Some(settings::<tune::Header>(bytes)?.terms)),
            _ => (SavedKind::Run, None),
        };
        let words = terms.as_ref().map(|Terms { conditions, clocks, .. }| format!("{conditions}; {clocks}"));
        let Lineup { game, seed, players, names, identity } =
            terms.map_or_else(|| settings(bytes), |terms| Ok(terms.lineup))?;
        Ok(Self { kind, game, seed, players, names, terms: words, is_unchecked: identity.is_unchecked(), bytes })
    }

    /// The games of a run, up to 2,000,000 for all players together. `O` is its game's outcome, or a part of it.
    pub fn results<O: DeserializeOwned + PartialEq>(&self) -> Result<Results<O>, Error> {
        let players = self.players.iter().map(|player| player.parse()).collect::<Result<Vec<_>, _>>()?;
        let (most, mut results) = (MOST_PLACES / players.len().max(1) as u64, Results::empty(&Run::new(players, 1))?);
        Reader(None).read(
            self.bytes,
            b"",
            |_: Lineup| Ok(()),
            |record: Record<O>| {
                if record.game >= most {
                    return Err(format!("only the first {most} games of each player can be shown"));
                }
                results.extend_to(record.game + 1);
                record.restore(&mut results, |_, _, _| ())
            },
        )?;
        results.is_unchecked = self.is_unchecked;
        Ok(results)
    }

    /// As [`Results::warnings`].
    pub fn run_warnings(&self) -> Vec<String> {
        Vec::from_iter(self.is_unchecked.then(|| UNCHECKED.to_owned()))
    }

    /// The games of a match, with the sequential test that it was last played under.
    pub fn score(&self) -> Result<Score, Error> {
        let terms: Terms = settings(self.bytes)?;
        let mut score = Score::new(&terms, u64::MAX);
        Reader(None).read(self.bytes, b"", |_: Terms| Ok(()), |played: Played| score.add(played))?;
        score.follow(&terms);
        score.close();
        Ok(score)
    }

    /// Passes on each game of a match, in the file's order.
    pub fn each_game(&self, mut visit: impl FnMut(Played)) -> Result<(), Error> {
        let on_game = |played| {
            visit(played);
            Ok(())
        };
        Reader(None).read(self.bytes, b"", |_: Terms| Ok(()), on_game).map(drop)
    }

    /// The table of a league.
    pub fn league(&self) -> Result<Standings, Error> {
        league::read(self.bytes, &self.stand_in(&settings::<league::Header>(self.bytes)?.terms))
    }

    /// How the parameters of a run of tuning moved.
    pub fn tuning(&self) -> Result<Trajectory, Error> {
        let header: tune::Header = settings(self.bytes)?;
        tune::read(self.bytes, &header, &self.stand_in(&header.terms))
    }

    /// A host with the seats of the file's first round. It plays no game.
    fn stand_in(&self, terms: &Terms) -> Host<'static> {
        let mut rounds = self.bytes.split(|&byte| byte == b'\n').flat_map(serde_json::from_slice::<Round>);
        let seats = rounds.next().map_or(2, |round| round.players.len().clamp(2, MOST_SEATS));
        Host::from_fn("", if terms.solo { 1 } else { seats }, |_, _| Vec::new())
    }
}

fn settings<S: Settings>(bytes: &[u8]) -> Result<S, Error> {
    let mut found = None;
    let keep = |settings| {
        found = Some(settings);
        Ok(())
    };
    Reader(None).read(bytes, b"", keep, |_: IgnoredAny| Ok(()))?;
    found.ok_or_else(|| Error::Text(ParseError::new(1, 1, "the file is empty")))
}
