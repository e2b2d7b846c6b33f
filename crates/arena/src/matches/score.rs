//! The games of a match, and what they add up to.

use super::{Hypothesis, Pentanomial, Sprt};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A finished game: a line of the result file. Sides are 0 and 1, in the order given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Played {
    /// Its number, from 0. Games 2n and 2n + 1 share an opening.
    pub game: u64,
    /// The side in the first seat.
    pub first: usize,
    /// `None` for a draw.
    #[serde(deserialize_with = "Option::deserialize")]
    pub winner: Option<usize>,
    /// How it ended, in words.
    pub reason: String,
    /// If the loser was at fault: `crash`, `time`, `flood`, `illegal` or `refusal`.
    pub fault: Option<String>,
    /// Its moves, with the opening's.
    pub moves: usize,
    /// Each side's longest move.
    pub longest_ms: Vec<u64>,
}

/// The result of a match, from the first side's view.
#[derive(Clone, Debug)]
pub struct Score {
    games: BTreeMap<u64, Played>,
    wanted: u64,
    sprt: Option<Sprt>,
    /// The test takes pairs in their order, so that quick games do not bias it. These are the ones so far.
    tested: Pentanomial,
    verdict: Option<Hypothesis>,
}

impl Score {
    pub(crate) fn new(wanted: u64, sprt: Option<Sprt>) -> Self {
        Self { games: BTreeMap::new(), wanted, sprt, tested: Pentanomial::default(), verdict: None }
    }

    pub(super) fn has(&self, game: u64) -> bool {
        self.games.contains_key(&game)
    }

    /// Takes in a game, or says why it cannot be right. A longer match's later games are passed over.
    pub(crate) fn add(&mut self, played: Played) -> Result<(), String> {
        if played.winner.is_some_and(|side| side > 1) {
            return Err("the winner must be 0, 1 or null".to_owned());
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
        [Some(0), None, Some(1)].map(|winner| self.games().filter(|played| played.winner == winner).count() as u64)
    }

    /// The openings of which both games count.
    pub fn pentanomial(&self) -> Pentanomial {
        let mut pairs = Pentanomial::default();
        let firsts = self.games().filter(|played| played.game.is_multiple_of(2));
        firsts.filter_map(|played| self.halves_in(played.game / 2)).for_each(|halves| pairs.0[halves] += 1);
        pairs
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
