//! The page of Gomoku.

mod records;

use bitply_arena::{PlayerError, PlayerSpec, Watcher};
use bitply_gomoku::{DEFAULT_PLAYER, Gomoku, Network, Player, Point, Position, Rule, Size, describe_lines};
use bitply_search::{Analysis, Observer};
use bitply_web::{Answer, Call, Host, Lane, MEGABYTE, Page, Route, Weighted, embedded, require};
use records::{SetupJson, count, open, result_name, save};
use serde::Deserialize;
use serde_json::{Value, json};

const MOST_LINES: usize = 10;
/// A byte of a file takes up to four in JSON, and the page opens files of up to 1.5 MB.
const OPEN_BYTES: usize = 7 * MEGABYTE;
const PLAYERS: [&str; 9] = [
    DEFAULT_PLAYER,
    "alphabeta:ms=1000",
    "alphabeta:ms=200",
    "alphabeta:level=7",
    "alphabeta:level=4",
    "alphabeta:level=1",
    "puct:ms=1000,any_rule=on",
    "mcts:ms=500",
    "random",
];

pub const PAGE: Page = Page {
    name: "gomoku",
    title: "Gomoku",
    summary: "Five in a row, Renju and Caro against the engine, with its lines in view.",
    files: embedded!("page": "page.html", "page.css", "page.js", "board.js", "icon.svg"),
    routes: &[
        Route::new("about", Lane::Quick, about),
        Route::new("position", Lane::Quick, position),
        Route::new("think", Lane::Search, think),
        Route::new("policy", Lane::Search, policy),
        Route { most_bytes: OPEN_BYTES, ..Route::new("open", Lane::Quick, open) },
        Route { most_bytes: OPEN_BYTES, ..Route::new("count", Lane::Quick, count) },
        Route::new("save", Lane::Quick, save),
    ],
    weighted: &[Weighted { name: "alphabeta", key: "weights", load }, Weighted { name: "puct", key: "weights", load }],
    ..Page::BLANK
};

fn load(host: &Host, spec: &PlayerSpec) -> Result<(), PlayerError> {
    Player::new(&Gomoku::new(host.settings.isa), spec).map(drop)
}

fn about(_: &Call) -> Answer {
    let rules = Rule::ALL.iter().map(|rule| rule.name());
    Ok(json!({ "players": PLAYERS, "rules": Vec::from_iter(rules), "sides": [Size::LEAST_SIDE, Size::MOST_SIDE] }))
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Input {
    rule: Option<String>,
    size: Option<String>,
    moves: String,
    setups: Vec<SetupJson>,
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
    }))
}

fn think(call: &Call) -> Answer {
    let input: Input = call.input()?;
    let (position, lines) = (input.position()?, input.lines.unwrap_or(3));
    require!(lines <= MOST_LINES, "the limit is {MOST_LINES} lines");
    let spec = call.host.player(input.player.as_deref().unwrap_or(DEFAULT_PLAYER))?;
    let mut player = Player::new(&Gomoku::on(position.size(), position.rule(), call.host.settings.isa), &spec)?;
    let shown = |analysis: &Analysis<Point>| {
        let Analysis { best, nodes, depth, .. } = analysis;
        json!({ "move": best.to_string(), "lines": describe_lines(analysis, lines), "nodes": nodes, "depth": depth })
    };
    let (rng, should_stop) = (&mut player.rng_for(&position, input.seed), || call.should_stop());
    let show = &mut |analysis: &Analysis<Point>| call.show(shown(analysis));
    let analysis = player.analyze(&position, lines, rng, Observer::until(&should_stop).showing(show));
    let mut answer = shown(&analysis.ok_or("the game is over")?);
    answer["timed_out"] = json!(call.is_out_of_time());
    Ok(answer)
}

fn policy(call: &Call) -> Answer {
    let (position, settings) = (call.input::<Input>()?.position()?, &call.host.settings);
    let network = settings.weights.get("puct").map(|path| Network::read(path.as_ref())).transpose()?;
    let network = network.unwrap_or_else(Network::shipped);
    let policy = network.policy(&position, settings.isa)?.into_iter().map(|(point, share)| (point.to_string(), share));
    Ok(json!({ "policy": Value::from_iter(policy), "rule": network.rule().name() }))
}
