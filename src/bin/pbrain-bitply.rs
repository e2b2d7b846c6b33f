//! The Gomoku engine for Piskvork, Yixin-Board and other managers.

use bitply::arena::PlayerSpec;
use bitply::core::simd::Isa;
use clap::Parser;
use std::io::{self, Read, Write};
use std::process::ExitCode;
use std::time::SystemTime;

/// A Gomoku engine. It speaks the Piskvork protocol on stdin and stdout: try START 15, then BEGIN.
#[derive(Parser)]
#[command(name = "pbrain-bitply", version)]
struct Cli {
    /// alphabeta or puct, with any keys, as in puct:threads=2 [default: alphabeta, fitted to the manager's settings]
    #[arg(long, short, value_name = "PLAYER")]
    player: Option<PlayerSpec>,
    /// Think on the opponent's time, as after INFO pondering 1
    #[arg(long)]
    ponder: bool,
    /// Chooses the openings for Swap2, and the moves of a level [default: from the time of day]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The instruction set: auto, avx512, avx2, neon or scalar
    #[arg(long, value_name = "SET", default_value = "auto")]
    simd: Isa,
}

fn main() -> ExitCode {
    let Cli { player, ponder, seed, simd } = Cli::parse();
    let seed = seed.unwrap_or_else(|| SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64));
    let input = if ponder { "INFO pondering 1\n" } else { "" }.as_bytes().chain(io::stdin());
    let outcome = match player {
        Some(spec) => bitply::gomoku::serve_player(&spec, input, io::stdout(), simd, seed),
        None => bitply::gomoku::serve(input, io::stdout(), simd, seed),
    };
    match outcome {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::from(2)
        }
        _ => ExitCode::SUCCESS,
    }
}
