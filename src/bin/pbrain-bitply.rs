//! The Gomoku engine for Piskvork, Yixin-Board and other managers.

use bitply::core::simd::Isa;
use clap::Parser;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::SystemTime;

/// A Gomoku engine. It speaks the Piskvork protocol on stdin and stdout: try START 15, then BEGIN.
#[derive(Parser)]
#[command(name = "pbrain-bitply", version)]
struct Cli {
    /// Chooses the openings for Swap2 [default: from the time of day]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The instruction set: auto, avx512, avx2, neon or scalar
    #[arg(long, value_name = "SET", default_value = "auto")]
    simd: Isa,
}

fn main() -> ExitCode {
    let Cli { seed, simd } = Cli::parse();
    let seed = seed.unwrap_or_else(|| SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64));
    match bitply::gomoku::serve(io::stdin(), io::stdout(), simd, seed) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::from(2)
        }
        _ => ExitCode::SUCCESS,
    }
}
