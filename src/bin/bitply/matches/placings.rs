//! A match of more than two sides, told by who came first and by the game's scores.

use super::{Files, fault_lines, faults, longest_ms};
use crate::options::Options;
use crate::output::{interval, print, row, table};
use crate::{Status, progress};
use bitply::arena::matches::{Match, MatchGame, Score};
use bitply::arena::stats::{Summary, fraction_interval};
use serde_json::{Value, json};

/// How one side did.
struct Placing<'a> {
    name: &'a str,
    side: usize,
    games: usize,
    wins: usize,
    points: Option<Summary>,
}

impl Files {
    /// Plays a match between these sides, and prints a line for each.
    pub fn play_for_places(
        &self,
        names: &[&str],
        settings: Match,
        game: &impl MatchGame,
        options: &Options,
    ) -> anyhow::Result<Status> {
        let score = &self.play(settings, game, options)?;
        let placings = names.iter().enumerate().map(|(side, name)| Placing {
            name,
            side,
            games: score.games().count(),
            wins: score.games().filter(|played| played.winner == Some(side)).count(),
            points: Summary::of(score.games().filter_map(|played| played.scores.get(side).copied().map(f64::from))),
        });
        if options.json {
            placings.into_iter().try_for_each(|placing| print(placing.json(score)))?;
        } else {
            let head = row![game.conditions(), "wins", "first", "95% interval", "mean score", "faults", "longest move"];
            let rows = Vec::from_iter([head].into_iter().chain(placings.map(|placing| placing.row(score))));
            let lines = Vec::from_iter([table(&rows), String::new()].into_iter().chain(fault_lines(score)));
            print(lines.join("\n").trim_end())?;
        }
        Ok(progress::status(score.is_complete()))
    }
}

impl Placing<'_> {
    fn win_rate(&self) -> Option<f64> {
        (self.games > 0).then(|| self.wins as f64 / self.games as f64)
    }

    fn json(&self, score: &Score) -> Value {
        let faults = faults(score).filter_map(|played| {
            Some(json!({ "game": played.game, "fault": played.fault_of(self.side)?, "reason": played.reason }))
        });
        json!({
            "player": self.name, "games": self.games, "wins": self.wins, "win_rate": self.win_rate(),
            "win_interval": fraction_interval(self.wins, self.games), "mean_score": self.points.map(|points| points.mean),
            "score_interval": self.points.and_then(|points| points.interval()),
            "longest_ms": longest_ms(score, self.side), "faults": Vec::from_iter(faults),
        })
    }

    fn row(&self, score: &Score) -> Vec<String> {
        row![
            self.name,
            self.wins,
            self.win_rate().map_or("-".to_owned(), |rate| format!("{:.1}%", 100.0 * rate)),
            interval(Some(fraction_interval(self.wins, self.games).map(|end| 100.0 * end)), 1),
            self.points.map_or("-".to_owned(), |points| format!("{:.2}", points.mean)),
            faults(score).filter(|played| played.fault_of(self.side).is_some()).count(),
            format!("{} ms", longest_ms(score, self.side)),
        ]
    }
}
