//! 2048: exact rules on a 64-bit board, random playouts 512 at a time, players, endgame tables and a learner.
//!
//! ```
//! use bitply_2048::{Board, Move};
//!
//! let board: Board = "
//!     2,2,4,0/
//!     0,0,0,0/
//!     0,8,0,8/
//!     0,0,0,0".parse()?;
//! let slide = board.slide(Move::Left);
//! assert_eq!(slide.board.to_string(), "4,4,0,0/0,0,0,0/16,0,0,0/0,0,0,0");
//! assert_eq!((slide.score, slide.merges, slide.moved), (20, 2, true));
//! # Ok::<(), bitply_2048::BoardError>(())
//! ```

#[cfg(feature = "arena")]
mod batch;
#[cfg(feature = "arena")]
mod bench;
#[cfg(feature = "arena")]
mod bytes;
mod cells;
mod format;
mod game;
mod heuristic;
#[cfg(feature = "arena")]
mod layered;
mod motion;
mod moves;
#[cfg(feature = "arena")]
pub mod ntuple;
#[cfg(feature = "arena")]
mod players;
#[cfg(feature = "arena")]
mod record;
pub mod reference;
#[cfg(feature = "arena")]
mod review;
mod rows;
mod rules;
#[cfg(feature = "arena")]
mod runs;
pub mod seeded;
mod sliced;
#[cfg(feature = "arena")]
mod small;
#[cfg(feature = "arena")]
mod standing;
#[cfg(feature = "arena")]
pub mod tables;

pub use format::{BoardError, MoveError};
pub use game::{Action, Game2048, Position};
pub use heuristic::Heuristic;
pub use moves::{Move, Moves};
pub use rules::{Board, Slide, Spawn};
pub use sliced::{Playout, Playouts, Totals};
#[cfg(feature = "arena")]
pub use {
    batch::{Batch, BatchError, BatchOutput, Restart, afterstates},
    bench::ladders,
    players::{Player, slide_values},
    record::Record,
    review::{GRADES, Graded, Reviewer},
    runs::{Outcome, spread_playouts},
    small::{ExactPlay, SmallBoard, SmallError, SmallSize},
    standing::Standing,
};

/// The tests of private code, which the test program runs.
#[cfg(all(feature = "unit-tests", feature = "arena"))]
#[doc(hidden)]
pub const UNIT_TESTS: &[fn()] = &[
    batch::tests::a_step_is_the_reference_s_on_any_boards,
    batch::tests::afterstates_are_the_reference_s_slides,
    ntuple::tests::vector_slides_and_new_tiles_are_those_of_the_rules,
    ntuple::tests::the_kernels_learn_the_weights_of_the_reference_to_the_last_bit,
    ntuple::tests::values_are_those_of_the_reference_on_boards_with_any_tiles,
    ntuple::tests::the_layout_gives_each_index_its_own_place_at_every_length,
    ntuple::tests::downgrading_halves_the_tiles_above_the_largest_gap_and_keeps_the_moves,
    ntuple::tests::sums_in_sixteen_bits_follow_exact_ones,
    tables::tests::tables_have_the_values_of_the_layered_solver,
    tables::tests::a_layer_s_boards_are_numbered_without_gaps,
    tables::tests::vector_slides_with_walls_are_those_of_the_rules,
    tables::tests::files_are_the_same_however_they_were_built,
    tables::tests::a_releases_unfinished_table_goes_on_from_its_checkpoint,
    tables::tests::a_board_is_downgraded_only_where_no_merge_changes,
];
