//! The bot for Connect the Colours, part 2.

use bitply_flow::Solver;
use bitply_flow::codingame::{Part, play};
use std::io::{stderr, stdin, stdout};
use std::process::ExitCode;

fn main() -> ExitCode {
    play(Part::Two, &Solver::default(), stdin().lock(), stdout(), stderr()).into()
}
