//! Tetris by pattern programs: an ordered list of pictures, of which each piece takes the first that matches.
//! The idea is Anton Swifton's Tile Machine.
//!
//! ```
//! use bitply_core::{Rng, simd::Isa};
//! use bitply_tetris::{Game, Piece, Player, Program};
//!
//! let program: Program = "
//!     bitply tetris 1
//!
//!     ; An O goes on two columns of which the right one is no lower.
//!     oo
//!     oo
//!     ?#".parse()?;
//! let mut game = Game::new(Rng::new(0));
//! Player::program(&program, Isa::best()).play(&mut game, &[Piece::O; 7], &mut []);
//! assert_eq!((game.lines, game.field.to_string().as_str()), (2, "####......\n####......\n"));
//! # Ok::<(), bitply_tetris::ParseError>(())
//! ```

mod advice;
#[cfg(all(feature = "unit-tests", feature = "arena"))]
mod agreement;
#[cfg(feature = "arena")]
mod bench;
#[cfg(feature = "arena")]
mod challenge;
mod document;
mod explain;
mod features;
mod field;
mod format;
#[cfg(feature = "arena")]
mod ladder;
mod lanes;
#[cfg(feature = "arena")]
mod learn;
mod lint;
mod matcher;
mod piece;
mod player;
mod program;
pub mod reference;
#[cfg(feature = "arena")]
mod runs;
mod sequence;
mod stepping;
#[cfg(feature = "arena")]
mod survival;
mod trace;

pub use advice::{Advice, Mistake, advise};
pub use bitply_core::text::ParseError;
pub use document::{Document, Entry};
pub use explain::{Explanation, Miss, explain};
pub use features::Weights;
pub use field::{Field, HEIGHT, Landing, WIDTH};
pub use lint::{Defect, lint, lint_until};
pub use piece::{Piece, Placement, Shape};
pub use player::{Game, HEIGHTS, Player, Turn};
pub use program::{MAX_PATTERNS, Pattern, Program};
pub use sequence::{Deal, SequenceReader, is_sequence};
pub use stepping::Spot;
pub use trace::{Difference, Event, TraceReader, TraceWriter, first_difference, is_trace};
#[cfg(feature = "arena")]
pub use {
    bench::ladders,
    challenge::{Attempt, Challenge, Measure},
    learn::{Learned, Learner},
    runs::{Contest, MAX_PIECES, Outcome, Session, Tally, differences},
};

/// The tests of private code, which the test program runs.
#[cfg(all(feature = "unit-tests", feature = "arena"))]
#[doc(hidden)]
pub const UNIT_TESTS: &[fn()] = &[
    agreement::the_fast_matcher_agrees_on_any_field_with_either_ties,
    agreement::every_rung_plays_piece_for_piece_as_the_reference_does,
    agreement::a_program_reads_back_what_it_wrote,
    agreement::a_pattern_with_a_defect_never_fires,
    agreement::the_lint_finds_what_trying_every_earlier_pattern_does,
    agreement::the_weighted_players_score_and_choose_as_a_walk_over_the_cells_does,
    learn::list::tests::a_list_decides_each_sample_as_the_reference_does_at_every_instruction_set,
];
