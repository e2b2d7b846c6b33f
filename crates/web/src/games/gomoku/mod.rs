//! The page of Gomoku.

use crate::call::{Answer, Call, Route, require};
use crate::host::Host;
use crate::limits::Lane;
use crate::page::{Page, Weighted, embedded};
use bitply_arena::{PlayerError, PlayerSpec};
use bitply_core::Rng;
use bitply_gomoku::{Advice, Colour, Network, Player, Point, Position, Record, Rule, Size};
use serde::Deserialize;
use serde_json::{Value, json};

const MOST_LINES: usize = 10;
const PLAYERS: [&str; 6] = [
    "alphabeta:ms=1000",
    "alphabeta:ms=200",
    "alphabeta:nodes=300",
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
        Route::new("open", Lane::Quick, open),
        Route::new("save", Lane::Quick, save),
    ],
    weighted: &[Weighted { name: "alphabeta", load }, Weighted { name: "puct", load }],
    ..Page::BLANK
};

fn load(host: &Host, spec: &PlayerSpec) -> Result<(), PlayerError> {
    Player::new(spec, host.settings.isa).map(drop)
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
    player: Option<String>,
    lines: Option<usize>,
    seed: u64,
    text: String,
    times: Vec<u64>,
    names: Option<[String; 2]>,
    result: Option<String>,
}

impl Input {
    fn rule(&self) -> Answer<Rule> {
        Ok(self.rule.as_deref().map(str::parse).transpose()?.unwrap_or_default())
    }

    fn position(&self) -> Answer<Position> {
        let (rule, size) = (self.rule()?, self.size.as_deref().map(str::parse).transpose()?);
        Ok(Position::from_pos(&self.moves, size.unwrap_or(rule.usual_size()), rule)?)
    }
}

const RESULTS: [(&str, Option<Colour>); 3] =
    [("black", Some(Colour::Black)), ("white", Some(Colour::White)), ("draw", None)];

fn result_name(winner: Option<Colour>) -> &'static str {
    winner.map_or("draw", Colour::name)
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
    let mut player =
        Player::new(&call.host.player(input.player.as_deref().unwrap_or(PLAYERS[0]))?, call.host.settings.isa)?;
    let shown = |Advice { best, lines, nodes, depth, .. }| json!({ "move": best.to_string(), "lines": lines, "nodes": nodes, "depth": depth });
    let advice =
        player.advise_showing(&position, lines, &mut Rng::new(input.seed), call, |advice| call.show(shown(advice)))?;
    let mut answer = shown(advice.ok_or("the game is over")?);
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

fn open(call: &Call) -> Answer {
    let input: Input = call.input()?;
    let rule = input.rule()?;
    let record = Record::from_psq(&input.text, rule).map_err(|cause| format!("{cause} (under the rule {rule})"))?;
    let (moves, times): (Vec<_>, Vec<_>) = record.moves.iter().map(|&(point, time)| (point.to_string(), time)).unzip();
    let (size, result) = (record.size.to_string(), record.result.map(result_name));
    Ok(json!({ "size": size, "moves": moves, "times": times, "names": record.names, "result": result }))
}

fn save(call: &Call) -> Answer {
    let input: Input = call.input()?;
    let (position, times) = (input.position()?, input.times.iter().copied().chain(std::iter::repeat(0)));
    let read = |text: &str| RESULTS.iter().find(|result| result.0 == text).ok_or("a result is black, white or draw");
    let stated = input.result.as_deref().map(read).transpose()?.map(|result| result.1);
    let mut record = Record::new(position.size());
    record.moves = Point::list(&input.moves)?.into_iter().zip(times).collect();
    (record.names, record.result) = (input.names, position.outcome().map(|outcome| outcome.winner()).or(stated));
    Ok(json!({ "text": record.to_string() }))
}
