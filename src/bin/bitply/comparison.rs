//! The table of players compared game by game.

use crate::output::{grouped, interval, row};
use bitply::arena::Difference;

pub fn heading(measure: &str) -> Vec<String> {
    row!["paired difference", "games", measure, "95% interval", "verdict"]
}

pub fn rows(player: &str, differences: &[Difference]) -> impl Iterator<Item = Vec<String>> {
    differences.iter().map(move |Difference { against, summary, .. }| {
        let verdict = match summary.interval() {
            Some([low, _]) if low > 0.0 => "better",
            Some([_, high]) if high < 0.0 => "worse",
            _ => "unclear",
        };
        let (games, mean) = (grouped(summary.count as f64, 0), grouped(summary.mean, 0));
        row![format!("{player} - {against}"), games, mean, interval(summary.interval(), 0), verdict]
    })
}
