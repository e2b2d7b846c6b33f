//! Whole processes of `flow solve --no-touch`, raced against outside solvers.

use anyhow::{Context, ensure};
use bitply::arena::bench::{Ladder, Rung, time};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn race(peers: &[PathBuf], puzzles: &Path) -> anyhow::Result<Ladder> {
    let mut ours = Command::new(std::env::current_exe()?);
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
