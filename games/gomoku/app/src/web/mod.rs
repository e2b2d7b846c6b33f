//! The page of Gomoku.

mod analysis;
mod annotations;
mod records;

use bitply_arena::{PlayerError, PlayerSpec};
use bitply_gomoku::{DEFAULT_PLAYER, Gomoku, Player, Point, Position, Rule, Size};
use bitply_web::{Answer, Call, Host, Lane, MEGABYTE, Page, REVIEW_TIME, Route, Weighted, describe_players, embedded};
use records::{LineJson, SetupJson, count, open, replay, result_name, save};
use serde::Deserialize;
use serde_json::{Value, json};

/// A byte of a file takes up to four in JSON, and the page opens files of up to 1.5 MB.
const OPEN_BYTES: usize = 7 * MEGABYTE;
const LEVELS: [(&str, &str); 11] = [
    ("Beginner", "alphabeta:level=1"),
    ("Casual", "alphabeta:level=4"),
    ("Club player", "alphabeta:level=7"),
    ("Expert", "alphabeta:level=9"),
    ("Full strength, quick", "alphabeta:ms=200"),
    ("Full strength", DEFAULT_PLAYER),
    ("Full strength, 1 s a move", "alphabeta:ms=1000"),
    ("Full strength, 5 s a move", "alphabeta:ms=5000"),
    ("Self-taught network", "puct:ms=1000,any_rule=on"),
    ("Random playouts", "mcts:ms=500"),
    ("Random moves", "random"),
];

pub const PAGE: Page = Page {
    name: "gomoku",
    title: "Gomoku",
    summary: "Five in a row, Renju and Caro against the engine, with its lines in view.",
    files: embedded!("page": "page.html", "page.css", "page.js", "analysis.js", "board.js", "game.js", "records.js",
        "review.js", "lines.js", "icon.svg"),
    routes: &[
        Route::new("about", Lane::Quick, about),
        Route::new("position", Lane::Quick, position),
        Route::new("think", Lane::Search, analysis::think),
        Route { time: analysis::LONGEST, ..Route::new("analyze", Lane::Search, analysis::analyze) },
        Route { time: REVIEW_TIME, ..Route::new("review", Lane::Search, analysis::review) },
        Route::new("solve", Lane::Search, analysis::solve),
        Route::new("policy", Lane::Search, analysis::policy),
        Route::new("replay", Lane::Quick, replay),
        Route { most_bytes: OPEN_BYTES, ..Route::new("open", Lane::Quick, open) },
        Route { most_bytes: OPEN_BYTES, ..Route::new("count", Lane::Quick, count) },
        Route { most_bytes: OPEN_BYTES, ..Route::new("save", Lane::Quick, save) },
    ],
    weighted: &[Weighted { name: "alphabeta", key: "weights", load }, Weighted { name: "puct", key: "weights", load }],
    ..Page::BLANK
};

fn load(host: &Host, spec: &PlayerSpec) -> Result<(), PlayerError> {
    Player::new(&Gomoku::new(host.settings.isa), spec).map(drop)
}

fn about(_: &Call) -> Answer {
    let mut answer = describe_players(DEFAULT_PLAYER, &LEVELS);
    answer["rules"] = Rule::ALL.iter().map(|rule| rule.name()).collect();
    answer["sides"] = json!([Size::LEAST_SIDE, Size::MOST_SIDE]);
    Ok(answer)
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Input {
    rule: Option<String>,
    size: Option<String>,
    moves: String,
    setups: Vec<SetupJson>,
    annotations: Vec<annotations::AnnotationJson>,
    properties: Vec<bitply_gomoku::Properties>,
    player: Option<String>,
    lines: Option<usize>,
    seed: u64,
    text: String,
    bytes: Option<Vec<u8>>,
    name: String,
    game: Option<usize>,
    default_rule: Option<String>,
    default_size: Option<String>,
    to: Option<String>,
    times: Vec<u64>,
    names: Option<[String; 2]>,
    result: Option<String>,
    variations: Vec<LineJson>,
}

impl Input {
    fn position(&self) -> Answer<Position> {
        Ok(self.record()?.last_position()?)
    }
}

fn position(call: &Call) -> Answer {
    let position = call.input::<Input>()?.position()?;
    let (size, outcome) = (position.size(), position.outcome());
    let fouls = position.fouls().map(|(point, foul)| (point.to_string(), json!(foul.name())));
    Ok(json!({
        "width": size.width(), "height": size.height(), "to_move": position.to_move().name(),
        "stones": Value::from_iter(position.stones().map(|(point, colour)| (point.to_string(), colour.name()))),
        "forbidden": Value::from_iter(fouls),
        "outcome": outcome.map(|outcome| outcome.to_string()),
        "result": outcome.map(|outcome| result_name(outcome.winner())),
        "winning_rows": Vec::from_iter(position.winning_rows().iter().map(|row| names(row))),
    }))
}

fn names(points: &[Point]) -> Vec<String> {
    points.iter().map(Point::to_string).collect()
}
