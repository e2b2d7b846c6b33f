//! A match of more than two sides, told by who came first and by the game's scores.

use super::{Files, fault_lines, faults, longest_ms};
use crate::options::Options;
use crate::output::{interval, print, row, table};
use crate::{Status, progress};
use bitply::arena::matches::{Match, MatchGame, Score};
use serde_json::{Value, json};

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
        if options.json {
            names.iter().enumerate().try_for_each(|(side, name)| print(as_json(score, side, name)))?;
        } else {
            let head = row![game.conditions(), "wins", "first", "95% interval", "mean score", "faults", "longest move"];
            let rows = names.iter().enumerate().map(|(side, name)| as_row(score, side, name));
            let table = table(&Vec::from_iter([head].into_iter().chain(rows)));
            let lines = Vec::from_iter([table, String::new()].into_iter().chain(fault_lines(score)));
            print(lines.join("\n").trim_end())?;
        }
        Ok(progress::status(score.is_complete()))
    }
}

fn as_json(score: &Score, side: usize, name: &str) -> Value {
    let faults = faults(score).filter_map(|played| {
        Some(json!({ "game": played.game, "fault": played.fault_of(side)?, "reason": played.reason }))
    });
    let mut object = json!(score.placing(side));
    (object["player"], object["longest_ms"]) = (json!(name), json!(longest_ms(score, side)));
    object["faults"] = faults.collect();
    object
}

fn as_row(score: &Score, side: usize, name: &str) -> Vec<String> {
    let placing = score.placing(side);
    row![
        name,
        placing.wins,
        placing.win_rate.map_or("-".to_owned(), |rate| format!("{:.1}%", 100.0 * rate)),
        interval(Some(placing.win_rate_interval.map(|end| 100.0 * end)), 1),
        placing.mean_score.map_or("-".to_owned(), |mean| format!("{mean:.2}")),
        faults(score).filter(|played| played.fault_of(side).is_some()).count(),
        format!("{} ms", longest_ms(score, side)),
    ]
}
