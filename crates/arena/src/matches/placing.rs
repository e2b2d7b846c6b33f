//! One side's share of a match, for any number of sides.

use super::Score;
use crate::stats::{Summary, fraction_interval};
use serde::Serialize;

/// How one side did. It serialises to the keys of `match knights --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Placing {
    /// The finished games.
    pub games: usize,
    /// Those in which it came first.
    pub wins: usize,
    /// Their share, if there is a game.
    pub win_rate: Option<f64>,
    /// Its 95% interval.
    pub win_rate_interval: [f64; 2],
    /// The mean of its scores, if the game keeps any.
    pub mean_score: Option<f64>,
    /// Its 95% interval.
    pub mean_score_interval: Option<[f64; 2]>,
}

impl Score {
    /// How the side at this place did.
    pub fn placing(&self, side: usize) -> Placing {
        let (games, wins) = (self.games().count(), self.games().filter(|played| played.winner == Some(side)).count());
        let scores = Summary::of(self.games().filter_map(|played| played.scores.get(side).copied().map(f64::from)));
        Placing {
            games,
            wins,
            win_rate: (games > 0).then(|| wins as f64 / games as f64),
            win_rate_interval: fraction_interval(wins, games),
            mean_score: scores.map(|scores| scores.mean),
            mean_score_interval: scores.and_then(|scores| scores.interval()),
        }
    }
}
