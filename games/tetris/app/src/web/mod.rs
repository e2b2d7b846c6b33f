//! The editor of Tetris programs.

mod figures;
mod paint;
mod program;
mod watch;

use bitply_arena::Saved;
use bitply_arena::stats::Summary;
use bitply_tetris::{Outcome, Program, Tally, differences};
use bitply_web::{Answer, Figures, Lane, Page, Route, Standing, embedded};
use serde_json::json;

pub const PAGE: Page = Page {
    name: "tetris",
    title: "Tetris",
    summary: "Teach the pieces where to go, by drawing patterns, and climb a ladder of challenges.",
    files: embedded!("page": "page.html", "page.css", "page.js", "program.js", "list.js", "painter.js", "figures.js",
        "field.js", "watch.js", "challenges.js", "learner.js", "reasons.js", "icon.svg"),
    routes: &[
        Route::new("about", Lane::Quick, figures::about),
        Route::new("open", Lane::Quick, program::open),
        Route::new("save", Lane::Quick, program::save),
        Route::new("spot", Lane::Quick, watch::spot),
        Route::new("play", Lane::Search, watch::play),
        Route::new("advise", Lane::Search, watch::advise),
        Route::new("check", Lane::Search, program::check),
        Route::new("measure", Lane::Search, figures::measure),
        Route::new("challenge", Lane::Search, figures::challenge),
        Route::new("learn", Lane::Long, figures::learn),
    ],
    standings: Some(standings),
    ..Page::BLANK
};

/// The files or names that the command was given. A file of bitply 0.1 has only fingerprints, which tell the shipped ones.
fn names(saved: &Saved) -> Vec<String> {
    let is_played_by = |name: &&str, player: &str| {
        Program::shipped(name).is_some_and(|program| player.contains(&format!("{:016x}", program.fingerprint())))
    };
    let name = |(place, player): (usize, &String)| {
        let shipped = || ["starter", "small", "best"].into_iter().find(|name| is_played_by(name, player));
        saved.names.get(place).map(String::as_str).or_else(shipped).unwrap_or(player).to_owned()
    };
    saved.players.iter().enumerate().map(name).collect()
}

fn standings(saved: &Saved) -> Answer {
    let results = saved.results::<Outcome>()?;
    let names = names(saved);
    let figures = |player| {
        let tally = Tally::of(&results, player);
        // A capped game would have gone on past the median, unless that is at the cap too.
        let lines = results.of(player).map(|(_, game)| if game.capped { f64::MAX / 4.0 } else { game.lines as f64 });
        let median = Some(Summary::of(lines)?.median).filter(|_| tally.capped < tally.ended.count());
        let differences = differences(&results, player, |other| names[other].clone());
        let (games, mean, interval) = (tally.ended.count(), tally.mean_lines(), tally.mean_lines_interval());
        Some(Figures { games, mean, median, interval, differences })
    };
    let mut standings = Standing::all(&results, "lines", |outcome| outcome.lines as f64, figures);
    for standing in &mut standings {
        standing.name.clone_from(&names[standing.number]);
        let games = || results.of(standing.number);
        let capped = games().filter(|(_, outcome)| outcome.capped).count() as f64 / games().count() as f64;
        if capped > 0.0 {
            let title = "The mean is estimated with the capped games; the bars above have the lines that they had";
            standing.charts.push(json!({ "title": title, "shares": [("lost", 1.0 - capped), ("capped", capped)] }));
        }
    }
    Ok(json!(standings))
}
