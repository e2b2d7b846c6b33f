//! The bot for Mad Knights.

use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_knights::{Engine, Position, codingame};
use bitply_search::{Budget, ConfigError};
use std::io::{stderr, stdin, stdout};
use std::process::ExitCode;

fn main() -> Result<ExitCode, ConfigError> {
    let (mut engine, mut rng) = (Engine::new(Engine::config(), Isa::best())?, Rng::new(0));
    let choose =
        |position: &Position, time| Some(engine.search(position, Budget::time(time), &mut rng, &|| false)?.best);
    Ok(codingame::play(choose, stdin().lock(), stdout(), stderr()).into())
}
