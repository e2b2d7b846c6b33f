//! Files that follow something over time: a run of tuning, and a learning curve.

use crate::call::Answer;
use crate::require;
use bitply_arena::tune::Trajectory;
use bitply_learn::CurveTable;
use serde_json::{Value, json};

/// About one for each pixel of a chart.
const MOST_POINTS: usize = 600;
const MOST_COLUMNS: usize = 100;

pub fn tuning(Trajectory { params, steps, values, player, .. }: &Trajectory) -> Value {
    let params = params.iter().enumerate().map(|(place, param)| {
        let points = Vec::from_iter(steps.iter().map(|(games, values)| (games, values[place])));
        let (start, range) = (param.start(), param.range());
        json!({ "name": param.name(), "start": start, "range": range, "value": values[place], "points": points })
    });
    json!({ "player": player, "games": steps.last().map(|step| step.0), "params": Vec::from_iter(params) })
}

/// Whether the file starts as a learner's CSV does, also after a spreadsheet has quoted it.
pub fn is_curve(bytes: &[u8]) -> bool {
    let start = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes).trim_ascii_start();
    start.strip_prefix(b"\"").unwrap_or(start).starts_with(b"seconds")
}

pub fn curves(bytes: &[u8]) -> Answer {
    let CurveTable { names, rows, .. } = CurveTable::parse(bytes)?;
    require!(names.len() <= MOST_COLUMNS, "only curves of up to {MOST_COLUMNS} columns can be shown");
    let curves = names.iter().enumerate().map(|(column, name)| {
        let all = Vec::from_iter(rows.iter().filter_map(|(seconds, cells)| Some((*seconds, cells[column]?))));
        // Counting from the end keeps the last point.
        let mut points = Vec::from_iter(all.iter().rev().step_by(all.len().div_ceil(MOST_POINTS).max(1)));
        points.reverse();
        json!({ "name": name, "points": points })
    });
    Ok(json!({ "curves": Vec::from_iter(curves) }))
}
