//! Tells a side that does not work at all from one that is sometimes at fault.

use super::host::Finished;
use super::{Played, Score};
use crate::Error;

/// A side is broken if it fails in every seat of so many openings.
pub(super) const OPENINGS: u64 = 2;

/// Holds back games with a fault until each side has played one of the first games without, so that a broken side leaves
/// no result behind.
pub(super) struct Probation {
    games: u64,
    held: Vec<Finished>,
    /// The sides that have yet to play one.
    unproven: Vec<usize>,
}

impl Probation {
    pub fn new(score: &Score, wanted: u64) -> Self {
        let sides = score.players().len();
        let games = wanted.min(OPENINGS * sides as u64);
        let has_all = (0..games).all(|game| score.has(game));
        let unproven = (0..sides).filter(|&side| !has_all && !score.has_played_without_fault(side));
        Self { games, held: Vec::new(), unproven: unproven.collect() }
    }

    /// Takes in a game, and returns those that now count.
    pub fn pass(&mut self, finished: Finished, score: &Score) -> Result<Vec<Finished>, Error> {
        let is_at_fault = |played: &Played, side: usize| played.fault_of(side).is_some();
        if finished.played.game < self.games && !finished.played.is_void() {
            self.unproven.retain(|&side| is_at_fault(&finished.played, side));
        }
        if !self.unproven.is_empty() && finished.played.fault.is_none() && finished.played.game >= self.games {
            return Ok(vec![finished]);
        }
        self.held.push(finished);
        let Some(&side) = self.unproven.first() else { return Ok(std::mem::take(&mut self.held)) };
        let held = || self.held.iter().map(|finished| &finished.played);
        if !(0..self.games).all(|game| score.has(game) || held().any(|played| played.game == game)) {
            return Ok(Vec::new());
        }
        let games = self.games - held().filter(|played| played.is_void() && played.game < self.games).count() as u64;
        let first = held().filter(|played| is_at_fault(played, side)).min_by_key(|played| played.game);
        let Some(first) = first.filter(|_| 2 * games > self.games) else {
            // The referee failed in half of them or more, which leaves too little to go by.
            self.unproven.clear();
            return Ok(std::mem::take(&mut self.held));
        };
        Err(Error::Broken { player: score.players()[side].clone(), games, reason: first.explain(side) })
    }
}
