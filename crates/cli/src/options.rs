//! The flags that mean the same in every command.

use bitply_arena::parse_size;
use bitply_core::simd::Isa;
use std::num::NonZero;
use std::time::Duration;

/// The flags that every command takes.
#[derive(clap::Args)]
#[command(next_help_heading = "Common options")]
pub struct Options {
    /// One seed gives one result, unless a player is limited by time
    #[arg(long, global = true, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// Threads to spread games or puzzles over [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
    /// The instruction set: auto, avx512, avx2, neon or scalar
    #[arg(long, global = true, value_name = "SET", default_value = "auto", value_hint = clap::ValueHint::Other)]
    pub simd: Isa,
    /// Print one JSON object a line
    #[arg(long, global = true)]
    pub json: bool,
}

impl Options {
    /// The number that was asked for, or that of the cores.
    pub fn threads(&self) -> usize {
        self.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get).min(1024), usize::from)
    }
}

/// Parses a number of games or pieces, which may be written as 1000000, 1_000_000 or 1,000,000.
pub fn count(text: &str) -> Result<u64, String> {
    const MOST: u64 = 1_000_000_000_000_000;
    let is_in_thousands = text.split([',', '_']).skip(1).all(|group| group.len() == 3);
    let digits = if is_in_thousands { text.replace([',', '_'], "") } else { String::new() };
    match digits.parse() {
        Ok(0) => Err("zero gives no result; ask for at least 1".to_owned()),
        Ok(count @ ..=MOST) => Ok(count),
        _ => Err(format!("it must be a whole number from 1 to {MOST}")),
    }
}

/// Parses a time above zero, in seconds.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("write a number of seconds above zero".to_owned())
}

/// Parses a size above zero, such as 500MB.
pub fn bytes(text: &str) -> Result<usize, String> {
    parse_size(text).filter(|&bytes| bytes > 0).ok_or("write a size above zero, such as 500, 500MB or 8GB".to_owned())
}
