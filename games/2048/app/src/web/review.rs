//! A record's moves, graded as by `2048 review`.

use super::{MOST_RECORDED, player_of};
use bitply_2048::tables::Probe;
use bitply_2048::{GRADES, Game2048, Record, Reviewer};
use bitply_arena::Watcher;
use bitply_web::{Answer, Call, Lane, MEGABYTE, REVIEW_TIME, Route, require};
use serde::Deserialize;
use serde_json::json;

pub const ROUTE: Route =
    Route { time: REVIEW_TIME, most_bytes: 5 * MEGABYTE, ..Route::new("review", Lane::Search, review) };
const MOVES_A_REPORT: usize = 16;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    text: String,
    player: Option<String>,
    #[serde(default)]
    seed: u64,
}

fn review(call: &Call) -> Answer {
    let Input { text, player, seed } = call.input()?;
    let record: Record = text.parse()?;
    let (total, watcher) = (record.moves().len(), call.counting());
    require!(total > 0, "there is no move to review");
    require!(total <= MOST_RECORDED, "the limit is {MOST_RECORDED} moves");
    let mut reviewer = Reviewer::new(&Game2048::new(call.host.settings.isa), &player_of(call, player.as_deref())?)?;
    let mut moves = Vec::new();
    for (done, (board, played)) in record.moves().enumerate() {
        let Some(graded) = reviewer.grade(board, played, seed, call) else { break };
        moves.push(json!({
            "board": board.to_string(), "played": played.name(), "best": graded.best.name(), "ratio": graded.ratio,
            "grade": graded.grade(), "table": graded.probe.as_ref().map(Probe::table),
        }));
        if done % MOVES_A_REPORT == 0 {
            watcher.progress(done as u64, total as u64);
        }
    }
    Ok(json!({ "moves": moves, "total": total, "grades": GRADES.map(|grade| grade.0) }))
}
