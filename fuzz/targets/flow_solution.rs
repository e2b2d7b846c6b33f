//! Written solutions: a puzzle, a line `=`, and a solution in any form.

#![no_main]

use bitply_flow::{Puzzle, Rules, review};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (puzzle, solution) = text.split_once("\n=\n").unwrap_or(("a..\nb.b\n..a", text));
    if let Some(puzzle) = puzzle.parse().ok().filter(|puzzle: &Puzzle| puzzle.width() * puzzle.height() <= 64) {
        _ = review(&puzzle, Rules::DEFAULT.with_allow_empty(true), solution);
    }
});
