//! Players compared game by game, on the same games.

use crate::output::{grouped, interval, row};
use bitply::arena::Results;
use bitply::arena::stats::Summary;
use serde_json::{Value, json};

/// One player's result less each earlier player's.
pub struct Differences(Vec<(String, Summary)>);

impl Differences {
    pub fn of<O>(
        results: &Results<O>,
        player: usize,
        name: impl Fn(usize) -> String,
        measure: impl Fn(&O) -> f64,
    ) -> Self {
        let difference = |other: usize| {
            let pairs = results.paired(player, other).map(|(ours, theirs)| measure(ours) - measure(theirs));
            Some((name(other), Summary::of(pairs)?))
        };
        // All pairs of many players would bury the rest, so then only the first is the measure.
        let others = if results.players().len() <= 4 { player } else { player.min(1) };
        Self((0..others).filter_map(difference).collect())
    }

    pub fn none() -> Self {
        Self(Vec::new())
    }

    pub fn heading(measure: &str) -> Vec<String> {
        row!["paired difference", "games", measure, "95% interval", "verdict"]
    }

    pub fn rows(&self, player: &str) -> impl Iterator<Item = Vec<String>> {
        self.0.iter().map(move |(other, difference)| {
            let verdict = match difference.interval() {
                Some([low, _]) if low > 0.0 => "better",
                Some([_, high]) if high < 0.0 => "worse",
                _ => "unclear",
            };
            let (games, mean) = (grouped(difference.count as f64, 0), grouped(difference.mean, 0));
            row![format!("{player} - {other}"), games, mean, interval(difference.interval(), 0), verdict]
        })
    }

    pub fn json(&self) -> Value {
        let object = |(other, difference): &(String, Summary)| json!({ "against": other, "games": difference.count, "mean": difference.mean, "interval": difference.interval() });
        self.0.iter().map(object).collect()
    }
}
