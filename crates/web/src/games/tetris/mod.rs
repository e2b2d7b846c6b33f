//! The editor of Tetris programs.

mod figures;
mod program;
mod watch;

use crate::call::{Answer, Route};
use crate::home::Standing;
use crate::limits::Lane;
use crate::page::{Page, embedded};
use bitply_arena::Saved;
use serde::Deserialize;
use serde_json::json;

pub const PAGE: Page = Page {
    name: "tetris",
    title: "Tetris",
    summary: "Draw a program of patterns, watch it play, and take the challenges.",
    files: embedded!("page": "page.html", "page.css", "page.js", "program.js", "list.js", "painter.js", "figures.js",
        "field.js", "watch.js", "challenges.js", "learner.js", "icon.svg"),
    routes: &[
        Route::new("about", Lane::Quick, figures::about),
        Route::new("open", Lane::Quick, program::open),
        Route::new("save", Lane::Quick, program::save),
        Route::new("spot", Lane::Quick, watch::spot),
        Route::new("play", Lane::Search, watch::play),
        Route::new("check", Lane::Search, program::check),
        Route::new("measure", Lane::Search, figures::measure),
        Route::new("challenge", Lane::Search, figures::challenge),
        Route::new("learn", Lane::Long, figures::learn),
    ],
    standings: Some(standings),
    ..Page::BLANK
};

#[derive(PartialEq, Deserialize)]
struct Outcome {
    lines: u64,
    capped: bool,
}

fn standings(saved: &Saved) -> Answer {
    let results = saved.results::<Outcome>()?;
    let mut standings = Standing::all(&results, "lines", |outcome| outcome.lines as f64);
    for standing in &mut standings {
        let games = || results.of(standing.number);
        let capped = games().filter(|(_, outcome)| outcome.capped).count() as f64 / games().count() as f64;
        if capped > 0.0 {
            let title = "Capped games count with the lines that they had";
            standing.charts.push(json!({ "title": title, "shares": [("lost", 1.0 - capped), ("capped", capped)] }));
        }
    }
    Ok(json!(standings))
}
