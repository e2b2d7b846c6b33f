//! `bitply bench flow`.

use anyhow::{Context, ensure};
use bitply_arena::bench::{Ladder, Rung, time};
use bitply_cli::bench::Ladders;
use bitply_cli::options::Options;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Also race whole processes against these Numberlink solvers. They get the puzzles on stdin, and
    /// print IMPOSSIBLE for each that has no solution
    #[arg(long, value_name = "PROGRAM", num_args = 1.., requires = "puzzles")]
    peer: Vec<PathBuf>,
    /// The Numberlink sets for that race
    #[arg(long, value_name = "FILE", num_args = 1..)]
    puzzles: Vec<PathBuf>,
}

impl Ladders for Args {
    fn ladders(&self, options: &Options) -> anyhow::Result<Vec<Ladder>> {
        let races = self.puzzles.iter().map(|puzzles| race(&self.peer, puzzles)).collect::<anyhow::Result<Vec<_>>>()?;
        Ok([bitply_flow::ladders(options.seed), races].concat())
    }
}

/// Races whole processes of `flow solve --no-touch` against outside solvers.
fn race(peers: &[PathBuf], puzzles: &Path) -> anyhow::Result<Ladder> {
    let mut ours = Command::new(bitply_cli::launch::program()?);
    let (our_output, our_seconds) = run(ours.args(["flow", "solve", "-", "--no-touch", "--threads", "1"]), puzzles)?;
    let rung = |name: &str, seconds: f64| {
        Rung::new(name, &[("runs_per_second", 1.0 / seconds), ("milliseconds", 1e3 * seconds)])
    };
    let mut rungs = Vec::new();
    for peer in peers {
        let (output, seconds) = run(&mut Command::new(std::path::absolute(peer)?), puzzles)
            .with_context(|| format!("cannot race {}", peer.display()))?;
        let agrees =
            !output.is_empty() && output.matches("IMPOSSIBLE").count() == our_output.matches("no solution").count();
        let name = peer.file_name().unwrap_or_default().to_string_lossy();
        rungs.push(rung(&name, seconds).checked(agrees, "it differs on how many have a solution"));
    }
    rungs.push(rung("bitply", our_seconds));
    Ok(Ladder::race(puzzles.file_name().unwrap_or_default().to_string_lossy(), rungs))
}

fn run(command: &mut Command, puzzles: &Path) -> anyhow::Result<(String, f64)> {
    let open = || File::open(puzzles).with_context(|| format!("cannot read {}", puzzles.display()));
    let (output, seconds) = time(|| anyhow::Ok(command.stdin(open()?).output()?));
    let output = output?;
    ensure!(
        matches!(output.status.code(), Some(0 | 1)),
        "{}: {}",
        output.status,
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok((String::from_utf8_lossy(&output.stdout).into_owned(), seconds))
}
