//! Flow Free, Numberlink and Connect the Colours: join each pair of marks by a path, and share no cell.
//!
//! ```
//! use bitply_flow::{Puzzle, Solver, draw};
//!
//! let puzzle: Puzzle = "
//!     1....
//!     2..3.
//!     .....
//!     .1..2
//!     ....3".parse()?;
//! let solution = Solver::default().solve(&puzzle)?.expect("it has a solution");
//! assert_eq!(solution.paths().iter().map(Vec::len).sum::<usize>(), 25);
//! println!("{}", draw(&puzzle, &solution, false));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "unit-tests")]
mod agreement;
#[cfg(feature = "arena")]
mod bench;
mod board;
mod cdcl;
mod check;
pub mod codingame;
mod count;
mod cover;
mod draw;
mod empty_cells;
mod format;
mod generate;
mod graph;
mod grid;
mod hint;
mod obstacles;
mod plan;
mod portfolio;
mod puzzle;
pub mod reference;
mod review;
mod route;
mod search;
mod solver;
mod sweep;
mod topology;

#[cfg(feature = "arena")]
pub use bench::ladders;
pub use bitply_core::text::ParseError;
pub use check::{Flaw, check};
pub use count::Count;
pub use draw::{Picture, draw};
pub use format::{Format, Listing, is_link, read};
pub use generate::Generator;
pub use hint::Hint;
pub use puzzle::{Colour, MAX_COLOURS, MAX_SIDE, Puzzle, PuzzleError, Rules, Solution, Tile};
pub use review::{Rejection, WrittenSolution, read_solutions, review};
pub use solver::{Method, NoAnswer, Solver};
pub use topology::Topology;

/// The tests of private code, which the test program runs.
#[cfg(feature = "unit-tests")]
#[doc(hidden)]
pub const UNIT_TESTS: &[fn()] = &[
    agreement::exact_methods_agree_on_solvability_and_count,
    agreement::routing_solves_what_has_a_solution_and_claims_nothing_else,
    agreement::each_sweep_alone_from_each_side_has_the_count_or_claims_none,
    agreement::the_two_sweeps_agree_on_boards_too_large_for_the_backtracker,
    agreement::each_graph_search_alone_has_the_count_on_every_kind_of_board,
    agreement::clause_learning_agrees_with_the_sweeps_on_larger_boards,
    agreement::the_rising_allowance_finds_a_solution_if_there_is_one,
    agreement::threads_change_neither_the_solutions_nor_the_work,
    portfolio::a_turn_that_was_taken_early_is_never_lost,
    count::tests::decimals_agree_with_u128,
];
