//! The games of a match, and what they add up to.

use super::{Hypothesis, Pentanomial, Sprt};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::BTreeMap;

/// A finished game: a line of the result file. Sides are numbered from 0, in the order given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Played {
    /// Its number, from 0. With two sides, games 2n and 2n + 1 share an opening; with three, 3n to 3n + 2.
    pub game: u64,
    /// The side in the first seat.
    pub first: usize,
    /// `None` for a draw.
    #[serde(deserialize_with = "Option::deserialize")]
    pub winner: Option<usize>,
    /// How it ended, in words.
    pub reason: String,
    /// The first fault, if there was one: `crash`, `time`, `flood`, `illegal` or `refusal`.
    pub fault: Option<String>,
    /// Its moves, with the opening's.
    pub moves: usize,
    /// Each side's longest move, or wait for one that never came.
    pub longest_ms: Vec<u64>,
    /// The side in each seat. Empty with two sides, where `first` tells it all.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seats: Vec<usize>,
    /// Each side's score. Empty if the game keeps none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scores: Vec<i32>,
    /// Each side's fault. Empty with two sides, where a fault is the loser's.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<Option<String>>,
}

impl Played {
    /// What a side was at fault for.
    pub fn fault_of(&self, side: usize) -> Option<&str> {
        match self.faults.get(side) {
            Some(fault) => fault.as_deref(),
            None => self.fault.as_deref().filter(|_| self.winner != Some(side)),
        }
    }
}

/// The result of a match, from the first side's view.
#[derive(Clone, Debug)]
pub struct Score {
    sides: usize,
    games: BTreeMap<u64, Played>,
    wanted: u64,
    sprt: Option<Sprt>,
    /// The test takes pairs in their order, so that quick games do not bias it. These are the ones so far.
    tested: Pentanomial,
    verdict: Option<Hypothesis>,
}

impl Score {
    pub(crate) fn new(sides: usize, wanted: u64, sprt: Option<Sprt>) -> Self {
        Self { sides, games: BTreeMap::new(), wanted, sprt, tested: Pentanomial::default(), verdict: None }
    }

    pub(super) fn has(&self, game: u64) -> bool {
        self.games.contains_key(&game)
    }

    /// Takes in a game, or says why it cannot be right. A longer match's later games are passed over.
    pub(crate) fn add(&mut self, played: Played) -> Result<(), String> {
        let lengths = [played.seats.len(), played.scores.len(), played.faults.len()];
        if played.winner.is_some_and(|side| side >= self.sides) {
            let sides = Vec::from_iter((0..self.sides).map(|side| side.to_string()));
            return Err(format!("the winner must be {} or null", sides.join(", ")));
        } else if self.sides > 2 && lengths != [self.sides; 3] {
            return Err(format!("seats, scores and faults must each have {} entries", self.sides));
        } else if self.games.get(&played.game).is_some_and(|earlier| *earlier != played) {
            return Err(format!("game {} is already there, with another result", played.game));
        } else if played.game < self.wanted {
            self.games.insert(played.game, played);
        }
        while let Some(sprt) = self.sprt.filter(|_| self.verdict.is_none())
            && let Some(halves) = self.halves_in(self.tested.pairs())
        {
            self.tested.0[halves] += 1;
            self.verdict = sprt.verdict(&self.tested);
        }
        Ok(())
    }

    fn halves_in(&self, pair: u64) -> Option<usize> {
        let halves = |game| self.games.get(&game).map(|played| played.winner.map_or(1, |side| 2 - 2 * side));
        if self.sides != 2 {
            return None;
        }
        Some(halves(2 * pair)? + halves(2 * pair + 1)?)
    }

    /// The games that count, in order. Those after the pair that ended a sequential test do not.
    pub fn games(&self) -> impl Iterator<Item = &Played> {
        let end = if self.verdict.is_some() { 2 * self.tested.pairs() } else { self.wanted };
        self.games.range(..end).map(|(_, played)| played)
    }

    pub(super) fn finished(&self) -> u64 {
        self.games.len() as u64
    }

    /// The wins, draws and losses.
    pub fn tally(&self) -> [u64; 3] {
        let count = |winner| self.games().filter(|played| played.winner == winner).count() as u64;
        [count(Some(0)), count(None), (1..self.sides).map(|side| count(Some(side))).sum()]
    }

    /// The openings of which both games count. There are none with more than two sides.
    pub fn pentanomial(&self) -> Pentanomial {
        let mut pairs = Pentanomial::default();
        let firsts = self.games().filter(|played| played.game.is_multiple_of(2));
        firsts.filter_map(|played| self.halves_in(played.game / 2)).for_each(|halves| pairs.0[halves] += 1);
        pairs
    }

    /// A match of two, as the keys of `match gomoku --json` from `wins` to `pentanomial`.
    pub fn summary(&self) -> impl Serialize + use<> {
        let ([wins, draws, losses], pairs) = (self.tally(), self.pentanomial());
        json!({
            "wins": wins, "draws": draws, "losses": losses, "score": pairs.score(), "elo": pairs.elo(),
            "elo_interval": pairs.interval(), "pentanomial": pairs.0,
        })
    }

    /// What the sequential test accepted.
    pub fn verdict(&self) -> Option<Hypothesis> {
        self.verdict
    }

    /// Whether the match ran to its last game or to a verdict.
    pub fn is_complete(&self) -> bool {
        self.verdict.is_some() || self.finished() == self.wanted
    }
}
