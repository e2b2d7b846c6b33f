//! Whole processes of `2048 playouts`, raced against an outside program.

use anyhow::{Context, ensure};
use bitply_arena::bench::{Ladder, Rung, time};
use bitply_cli::options::Options;
use bitply_core::simd::Isa;
use std::path::Path;
use std::process::Command;

const THEIR_GAMES: u32 = 300_000;
const OUR_GAMES: u32 = 3_000_000;
/// Six standard errors of the difference between the two mean scores.
const TOLERANCE: f64 = 6.2;

pub fn race(program: &Path, options: &Options) -> anyhow::Result<Ladder> {
    let theirs = |text: &str| {
        let mut numbers = text.split_whitespace().skip(1).map(|word| word.parse().ok());
        numbers.next()?.zip(numbers.next()?)
    };
    let (yardstick, their_score) = rung(
        "yardstick",
        Command::new(std::path::absolute(program)?).arg(THEIR_GAMES.to_string()),
        THEIR_GAMES,
        theirs,
    )
    .with_context(|| format!("cannot race {}", program.display()))?;
    let ours = |text: &str| {
        let object: serde_json::Value = serde_json::from_str(text).ok()?;
        object["mean_moves"].as_f64().zip(object["mean_score"].as_f64())
    };
    let mut rungs = vec![yardstick];
    for isa in Isa::available().filter(|&isa| isa <= options.simd) {
        let mut command = Command::new(bitply_cli::launch::program()?);
        let seed = options.seed;
        command.args(
            format!("2048 playouts --json --threads 1 --games {OUR_GAMES} --seed {seed} --simd {isa}").split(' '),
        );
        let (rung, score) = rung(&format!("bit-sliced {isa}"), &mut command, OUR_GAMES, ours)?;
        rungs.push(rung.checked((score - their_score).abs() < TOLERANCE, "its mean score is far from the yardstick's"));
    }
    Ok(Ladder::race("whole process", rungs))
}

/// Times a command from start to exit. `means` finds the mean moves and score in its output.
fn rung(
    name: &str,
    command: &mut Command,
    games: u32,
    means: impl Fn(&str) -> Option<(f64, f64)>,
) -> anyhow::Result<(Rung, f64)> {
    let (output, seconds) = time(|| command.output());
    let output = output?;
    ensure!(output.status.success(), "it failed with {}", output.status);
    let (moves, score) = means(&String::from_utf8_lossy(&output.stdout))
        .context("it must print its moves a second, mean moves and mean score")?;
    let games_per_second = f64::from(games) / seconds;
    let figures =
        [("moves_per_second", moves * games_per_second), ("games_per_second", games_per_second), ("mean_score", score)];
    Ok((Rung::new(name, &figures), score))
}
