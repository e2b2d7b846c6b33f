//! What the page draws.

use super::{Request, game_of, record};
use crate::call::{Answer, Call};
use crate::{Frame, Replay, describe_players};
use bitply_arena::playable::{HIDDEN_MOVE, Line, Mark, Playable, Player};
use bitply_search::{Turn, Values};
use serde_json::{Value, json};

/// Stronger and weaker players to list beside the default ones.
const VARIANTS: [(&str, &str); 3] = [
    ("Easy", "mcts:sims=100"),
    ("Strong, 2 s a move", "mcts:ms=2000"),
    ("Alpha-beta, 1 s a move", "alphabeta:ms=1000"),
];

/// A shared player's name in plain words. A game's own players keep theirs.
fn title(player: &str) -> &str {
    match player {
        "random" => "Random moves",
        "greedy" => "Greedy, one move ahead",
        "mcts" => "Monte Carlo tree search",
        "montecarlo" => "Random playouts",
        "alphabeta" => "Alpha-beta",
        "expectimax" => "Expectimax",
        "solver" => "Perfect, if it can solve the game",
        own => own,
    }
}

pub fn about<G: Playable>(call: &Call) -> Answer {
    let (game, default) = (game_of::<G>(call)?, Player::<G>::DEFAULT);
    let names = Player::names(&game);
    let is_shared = |name: &str| names.contains(&name) && !G::OWN_PLAYERS.contains(&name);
    let is_listed = |level: &(&str, &str)| level.1 != default && level.1.split(':').next().is_some_and(is_shared);
    let (easy, strong) = VARIANTS.split_at(1);
    let mut levels = Vec::from_iter(easy.iter().copied().filter(is_listed));
    levels.push(("Standard", default));
    levels.extend(strong.iter().copied().filter(is_listed));
    levels.extend(names.iter().filter(|&&name| name != default).map(|&name| (title(name), name)));
    let (mut answer, rules) = (describe_players(default, &levels), &call.host.settings.rules);
    answer["seats"] = json!(G::Values::PLAYERS);
    answer["rules"] = json!(rules);
    answer["header"] = json!(record::header::<G>(rules));
    answer["by_column"] = json!(is_played_by_column(&game));
    answer["simultaneous"] = json!(G::SIMULTANEOUS);
    Ok(answer)
}

/// Whether the game starts as Connect Four does: on an empty board, with one move in each column.
fn is_played_by_column<G: Playable>(game: &G) -> bool {
    let start = Line::new(game, 0);
    let Some(grid) = game.grid(&start.position).filter(|_| seat(game, &start).is_some()) else { return false };
    let mut columns = Vec::from_iter(start.legal(game).into_iter().map(|mv| Some(cell(game, &start, mv)?[0])));
    columns.sort_unstable();
    grid.marks.iter().all(|mark| *mark == Mark::Empty) && columns.into_iter().eq((0..grid.width).map(Some))
}

fn seat<G: Playable>(game: &G, line: &Line<G>) -> Option<usize> {
    match line.turn(game) {
        Turn::Player(seat) => Some(seat),
        Turn::Chance | Turn::Over => None,
    }
}

fn cell<G: Playable>(game: &G, line: &Line<G>, mv: G::Move) -> Option<[usize; 2]> {
    seat(game, line).and_then(|_| game.cell_of(&line.position, mv)).map(|cell| [cell.x, cell.y])
}

/// A move or an outcome that can follow a line.
fn step<G: Playable>(game: &G, line: &Line<G>, mv: G::Move) -> Value {
    let mut step = json!({ "move": game.write_move(mv), "seat": seat(game, line), "cell": cell(game, line, mv) });
    if game.round_start(&line.position).is_some() {
        step["with_previous"] = json!(true);
    }
    step
}

/// The steps of legal moves that follow a line.
pub fn steps<G: Playable>(game: &G, from: &Line<G>, moves: &[G::Move]) -> Value {
    let mut line = from.clone();
    let advance = |&mv: &G::Move| {
        let described = step(game, &line, mv);
        line.play(game, mv);
        described
    };
    moves.iter().map(advance).collect()
}

/// The steps of the whole game, with the moves that are pending at its end hidden.
fn masked_steps<G: Playable>(Request { game, start, moves, .. }: &Request<G>) -> Value {
    let (mut steps, mut end) = (steps(game, start, moves), start.clone());
    moves.iter().for_each(|&mv| end.play(game, mv));
    for step in steps.as_array_mut().into_iter().flatten().rev().take(end.pending(game)) {
        *step = json!({ "move": HIDDEN_MOVE, "seat": step["seat"], "cell": null, "hidden": true });
    }
    steps
}

pub fn position<G: Playable>(call: &Call) -> Answer {
    let request = Request::<G>::read(call)?;
    let (game, line) = (&request.game, request.shown()?);
    let to_move = seat(game, &line);
    let legal = if to_move.is_some() { line.legal(game) } else { Vec::new() };
    let (totals, public) = (line.totals(game), line.public(game));
    Ok(json!({
        "steps": masked_steps(&request),
        "line": line.write_masked(game),
        "text": game.write_position(&public.position),
        "grid": game.grid(&public.position),
        "to_move": to_move,
        "legal": Value::from_iter(legal.into_iter().map(|mv| step(game, &line, mv))),
        "over": totals.is_some(),
        "scores": totals.unwrap_or_else(|| (0..G::Values::PLAYERS).map(|seat| public.rewards[seat]).collect()),
        "winner": line.winner(game),
    }))
}

pub fn replay<G: Playable>(call: &Call) -> Answer {
    let (replay, game) = (Replay::of(call)?, game_of::<G>(call)?);
    let (mut line, moves) = record::read(&game, &call.host.settings.rules, &replay.text, 0)?;
    let mut last = None;
    for &mv in &moves[..replay.shown(moves.len())] {
        last = seat(&game, &line).map_or(last, |_| game.cell_of(&line.position, mv));
        line.play(&game, mv);
    }
    let moves = moves.into_iter().map(|mv| game.write_move(mv)).collect();
    let (grid, text) = (game.grid(&line.position), game.write_position(&line.position));
    Ok(json!(Frame { moves, grid, text, last, ..Frame::default() }))
}
