//! The bot for Connect the Colours, part 1.

use bitply_flow::Solver;
use bitply_flow::codingame::{Part, play};
use std::io::{stderr, stdin, stdout};
use std::process::ExitCode;

fn main() -> ExitCode {
    play(Part::One, &Solver::default(), stdin().lock(), stdout(), stderr()).into()
}
