//! `gomoku solve`.

use super::names;
use super::position::{Game, PositionArgs};
use bitply_cli::Status;
use bitply_cli::options::{self, Options};
use bitply_cli::output::print;
use bitply_gomoku::{Rule, Shortest, Solver, Verdict};
use serde_json::json;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Give up after this long
    #[arg(long, alias = "seconds", value_name = "S", default_value = "10", value_parser = options::seconds)]
    timeout: Duration,
    /// Give up after about this many nodes
    #[arg(long, value_name = "N", value_parser = options::count)]
    nodes: Option<u64>,
    /// Look only for a win by continuous fours
    #[arg(long)]
    fours: bool,
    /// Go on to prove that no win is shorter. Exits 3 if a limit comes first
    #[arg(long)]
    shortest: bool,
}

/// Its name in JSON, and what it says.
fn claim(shortest: Shortest) -> (&'static str, &'static str) {
    match shortest {
        Shortest::OfAll => ("all", "No win is shorter."),
        Shortest::ByThreats => ("threats", "No win by threats is shorter. One with a quiet move was not ruled out."),
        Shortest::ByFours => ("fours", "No win by fours is shorter."),
    }
}

impl Args {
    pub fn run(&self, options: &Options) -> anyhow::Result<Status> {
        self.position.read(Rule::default())?.for_each(|game| self.solve(game, options))
    }

    fn solve(&self, game: &Game, options: &Options) -> anyhow::Result<Status> {
        let (position, mut solver, started) = (game.position, Solver::default(), Instant::now());
        solver.time = Some(self.timeout);
        solver.nodes = self.nodes;
        solver.fours_only = self.fours;
        solver.shortest = self.shortest;
        solver.isa = options.simd;
        let (solution, own) = (solver.solve(&position), position.to_move());
        let (means, claim) = (if self.fours { "fours" } else { "threats" }, solution.shortest.map(claim));
        let (status, name, line, text) = match (&solution.verdict, position.outcome()) {
            (_, Some(outcome)) => (Status::No, "none", vec![], format!("The game is over: {outcome}.")),
            (Verdict::Win(line), _) => {
                let (status, remark) = match claim {
                    Some((_, remark)) => (Status::Done, format!("\n{remark}")),
                    None if self.shortest => {
                        (Status::Limit, "\nA limit came before it was proven the shortest.".to_owned())
                    }
                    None => (Status::Done, String::new()),
                };
                (status, "win", names(line), format!("A win for {own}: {}{remark}", names(line).join(" ")))
            }
            (Verdict::None, _) => (Status::No, "none", vec![], format!("There is no win by {means} for {own}.")),
            (Verdict::Limit, _) => {
                let text = "The limit of time, nodes or memory ran out before the answer was known.";
                (Status::Limit, "limit", vec![], text.to_owned())
            }
        };
        if options.json {
            print(game.object(json!({
                "status": name, "line": line, "shortest": claim.map(|claim| claim.0), "to_move": own.name(),
                "nodes": solution.nodes, "seconds": started.elapsed().as_secs_f64(),
            })))?;
        } else {
            print(format!("{}\n\n{text}", game.diagram()))?;
        }
        Ok(status)
    }
}
