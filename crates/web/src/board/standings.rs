//! The result file of a run of any game for one player.

use crate::call::Answer;
use crate::home::{Figures, Standing};
use bitply_arena::Saved;
use bitply_arena::playable::SoloOutcome;
use serde_json::json;

pub fn of_run(saved: &Saved) -> Answer {
    let results = saved.results::<SoloOutcome>()?;
    let standings = results.standings();
    let figures = |player| {
        let (_, standing) = standings.iter().find(|standing| standing.0 == player)?;
        let (score, differences) = (&standing.score, standing.differences.clone());
        let (games, mean, median) = (score.count as u64, Some(score.mean), Some(score.median));
        Some(Figures { games, mean, median, interval: score.interval(), differences })
    };
    Ok(json!(Standing::all(&results, "score", |outcome| outcome.score, figures)))
}
