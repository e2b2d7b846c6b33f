//! Gomoku, Renju and Caro: the rules, a tournament engine, a solver, records and the Piskvork protocol.
//!
//! A [`Position`] knows the rules. [`Engine`] plays by alpha-beta and an NNUE, [`NetworkEngine`] by a network and PUCT,
//! [`Solver`] proves VCF and VCT wins, and [`Gomoku`] is the game for the shared searches and players. [`serve`] is `pbrain-bitply`.

#[cfg(feature = "arena")]
mod arrays;
#[cfg(feature = "arena")]
mod bench;
mod clock;
#[cfg(feature = "arena")]
mod contest;
mod either;
mod engine;
mod game;
mod geometry;
mod guided;
#[cfg(feature = "arena")]
mod learn;
#[cfg(feature = "arena")]
mod level;
mod notation;
mod openings;
#[cfg(feature = "arena")]
mod players;
mod playout;
mod protocol;
mod record;
pub mod reference;
#[cfg(feature = "arena")]
mod review;
mod rules;
#[cfg(feature = "arena")]
mod selfplay;
mod solver;
mod weights;

pub use engine::Engine;
pub use game::Gomoku;
pub use geometry::{Point, Size, SizeError};
pub use guided::network::Network;
pub use guided::{LeafSearch, NetworkEngine};
pub use notation::read_openings;
pub use protocol::serve;
pub use record::{Annotation, Collection, NodeKind, Properties, ReadOptions, Record, RecordFormat, Setup, WriteError};
pub use rules::position::{MoveError, Position};
pub use rules::{Colour, Foul, Outcome, Rule, UnknownRule};
pub use solver::{Shortest, Solution, Solver, Strategy, Verdict};
pub use weights::{Weights, WeightsError};
#[cfg(feature = "arena")]
pub use {
    bench::ladders,
    contest::Contest,
    learn::{Learned, Learner, Replay},
    players::{Player, best_lines, describe_lines, serve_player},
    review::{Review, ReviewedMove},
    selfplay::{GameFile, SelfPlay},
};

/// The player that every front end asks for advice, unless it is given another.
pub const DEFAULT_PLAYER: &str = "alphabeta";

/// The tests of private code, which the test program runs.
#[cfg(all(feature = "unit-tests", feature = "arena"))]
#[doc(hidden)]
pub const UNIT_TESTS: &[fn()] = &[
    engine::tests::moves_and_undos_leave_what_a_fresh_board_has,
    engine::tests::fives_fours_and_blocks_are_what_the_rules_say,
    engine::tests::moves_that_are_no_defence_lose_and_quick_wins_are_wins,
    learn::tests::the_engines_integers_follow_the_model,
    learn::tests::gradients_are_the_slopes_of_the_loss,
    protocol::brain::tests::it_ponders_only_when_asked_to_and_only_on_the_opponents_turn,
    protocol::settings::tests::a_new_game_keeps_the_clock_that_was_just_told,
    protocol::thinker::tests::a_short_clock_gets_a_small_table_and_a_table_outlasts_its_clock,
];
