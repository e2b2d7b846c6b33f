//! The figures of a network's learning, and when it is next rated.

use super::model::Losses;
use crate::Column;
use bitply_arena::grouped;
use serde::{Deserialize, Serialize};
use std::fmt;

/// The games between two ratings are a quarter of all so far, up to this many rounds.
const MOST_ROUNDS_BETWEEN_RATINGS: u64 = 400;
/// The running losses cover about so many steps.
const LOSS_STEPS: u64 = 200;

/// The totals of all of a network's learning, and its latest figures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// The time spent.
    pub seconds: f64,
    /// The games of self-play.
    pub games: u64,
    /// The positions that they gave.
    pub positions: u64,
    /// The rating of the last network that was accepted, where the first weights have 0.
    pub elo: f64,
    /// The value's cross-entropy on recent minibatches, in nats.
    pub value_loss: f32,
    /// The same for the policy.
    pub policy_loss: f32,
    /// The games that had been played at the last rating.
    pub rated_games: u64,
}

impl Record {
    pub(super) const COLUMNS: &[Column] = &[
        Column::listed("games", 0),
        Column::listed("positions", 0),
        Column::drawn("elo", 0),
        Column::drawn("value_loss", 4),
        Column::drawn("policy_loss", 4),
    ];

    pub(super) fn row(&self) -> Vec<Option<f64>> {
        let row = [self.games as f64, self.positions as f64, self.elo, self.value_loss.into(), self.policy_loss.into()];
        row.map(Some).to_vec()
    }

    pub(super) fn add_losses(&mut self, losses: Losses, steps: u64) {
        let share = 1.0 / steps.min(LOSS_STEPS) as f32;
        self.value_loss += share * (losses.value - self.value_loss);
        self.policy_loss += share * (losses.policy - self.policy_loss);
    }

    pub(super) fn is_rating_due(&self, round_games: u64) -> bool {
        let interval = (self.rated_games / 4).clamp(8 * round_games, MOST_ROUNDS_BETWEEN_RATINGS * round_games);
        self.games.saturating_sub(self.rated_games) >= interval
    }

    /// Rating takes a few percent of the time.
    pub(super) fn rating_pairs(&self) -> u64 {
        (self.games.saturating_sub(self.rated_games) / 150).clamp(60, 400)
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (games, Self { elo, value_loss, policy_loss, .. }) = (grouped(self.games as f64, 0), self);
        write!(f, "{games} games, {elo:+.0} Elo, value loss {value_loss:.4}, policy loss {policy_loss:.3}")
    }
}
