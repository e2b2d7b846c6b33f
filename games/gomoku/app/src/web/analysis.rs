//! The routes that search: a move, open-ended analysis, a forced win, and the review of a game.

use super::{Input, names};
use bitply_arena::{PlayerSpec, Watcher};
use bitply_gomoku::{
    DEFAULT_PLAYER, Gomoku, Network, Player, Point, Review, ReviewedMove, Solver, Verdict, describe_lines,
};
use bitply_search::{Analysis, Observer};
use bitply_web::{Answer, Call, require};
use serde_json::{Value, json};
use std::time::Duration;

/// Ends an analysis that a forgotten tab has left running.
pub const LONGEST: Duration = Duration::from_secs(3_600);
const MOST_LINES: usize = 10;

impl Input {
    fn spec(&self, call: &Call) -> Answer<PlayerSpec> {
        Ok(call.host.player(self.player.as_deref().unwrap_or(DEFAULT_PLAYER))?)
    }
}

pub fn think(call: &Call) -> Answer {
    let input: Input = call.input()?;
    search(call, &input, &input.spec(call)?)
}

/// The engine, with no limit but the route's time.
pub fn analyze(call: &Call) -> Answer {
    let spec = call.host.player("alphabeta")?.with("ms", &LONGEST.as_millis().to_string());
    search(call, &call.input()?, &spec)
}

fn search(call: &Call, input: &Input, spec: &PlayerSpec) -> Answer {
    let (position, lines) = (input.position()?, input.lines.unwrap_or(3));
    require!(lines <= MOST_LINES, "the limit is {MOST_LINES} lines");
    let mut player = Player::new(&Gomoku::on(position.size(), position.rule(), call.host.settings.isa), spec)?;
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

pub fn solve(call: &Call) -> Answer {
    let (position, mut solver) = (call.input::<Input>()?.position()?, Solver::default());
    solver.isa = call.host.settings.isa;
    let solution = solver.solve_until(&position, call.stop_signal());
    let (status, line) = match &solution.verdict {
        Verdict::Win(line) => ("win", names(line)),
        Verdict::None => ("none", Vec::new()),
        Verdict::Limit => ("limit", Vec::new()),
    };
    Ok(json!({ "status": status, "line": line, "nodes": solution.nodes }))
}

pub fn review(call: &Call) -> Answer {
    let input: Input = call.input()?;
    let (record, spec) = (input.record()?, input.spec(call)?);
    Review::check_player(&spec)?;
    require!(!record.moves.is_empty(), "there is no move to review");
    let mut player = Player::new(&Gomoku::new(call.host.settings.isa), &spec)?;
    player.prepare(&record.last_position()?)?;
    let review = Review::of(&record, &mut player, input.seed, &call.counting())?;
    let describe = |reviewed: &ReviewedMove| review.describe(reviewed);
    Ok(json!({ "moves": Value::from_iter(review.moves.iter().map(describe)), "timed_out": call.is_out_of_time() }))
}

pub fn policy(call: &Call) -> Answer {
    let (position, settings) = (call.input::<Input>()?.position()?, &call.host.settings);
    let network = settings.weights.get("puct").map(|path| Network::read(path.as_ref())).transpose()?;
    let network = network.unwrap_or_else(Network::shipped);
    let policy = network.policy(&position, settings.isa)?.into_iter().map(|(point, share)| (point.to_string(), share));
    Ok(json!({ "policy": Value::from_iter(policy), "rule": network.rule().name() }))
}
