//! Players compared game by game, on the same games.

use crate::Results;
use crate::stats::Summary;
use serde::{Serialize, Serializer};
use serde_json::json;

/// One player's results less another's. It serialises to `against`, `games`, `mean` and `interval`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// The other player's name.
    pub against: String,
    /// The differences in the games that both finished.
    pub summary: Summary,
}

impl Serialize for Difference {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { against, summary } = self;
        json!({ "against": against, "games": summary.count, "mean": summary.mean, "interval": summary.interval() })
            .serialize(serializer)
    }
}

impl<O> Results<O> {
    /// A player against each earlier one. All pairs of more than four would bury the rest, so then only the first counts.
    pub fn differences(
        &self,
        player: usize,
        name: impl Fn(usize) -> String,
        measure: impl Fn(&O) -> f64,
    ) -> Vec<Difference> {
        let difference = |other: usize| {
            let pairs = self.paired(player, other).map(|(ours, theirs)| measure(ours) - measure(theirs));
            Some(Difference { against: name(other), summary: Summary::of(pairs)? })
        };
        let others = if self.players().len() <= 4 { player } else { player.min(1) };
        (0..others).filter_map(difference).collect()
    }
}
