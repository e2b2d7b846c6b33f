//! Searches that know no game. Implement [`Game`], and [`Expectimax`], [`Mcts`] and
//! [`MonteCarlo`] can play it. Implement [`Duel`] for [`AlphaBeta`] and [`Puct`]. [`ExactCover`] is for puzzles.
//!
//! ```
//! use bitply_core::Rng;
//! use bitply_search::{Budget, Game, Mcts, MctsConfig, NoEvaluator, Turn};
//!
//! /// Two players take one to three sticks in turn. Whoever takes the last one wins.
//! struct Sticks;
//!
//! impl Game for Sticks {
//!     type Position = (u8, usize); // sticks left, player to move
//!     type Move = u8;
//!     type Values = [f64; 2];
//!     const MAX_MOVES: usize = 3;
//!
//!     fn turn(&self, &(sticks, player): &(u8, usize)) -> Turn {
//!         if sticks == 0 { Turn::Over } else { Turn::Player(player) }
//!     }
//!     fn moves(&self, &(sticks, _): &(u8, usize), visit: impl FnMut(u8)) {
//!         (1..=sticks.min(3)).for_each(visit);
//!     }
//!     fn play(&self, &(sticks, player): &(u8, usize), take: u8) -> (u8, usize) {
//!         (sticks - take, 1 - player)
//!     }
//!     fn final_values(&self, &(_, loser): &(u8, usize)) -> [f64; 2] {
//!         if loser == 0 { [0.0, 1.0] } else { [1.0, 0.0] }
//!     }
//!     fn key(&self, &(sticks, player): &(u8, usize)) -> u64 {
//!         bitply_core::hash::combine(sticks.into(), player as u64)
//!     }
//! }
//!
//! let mut mcts = Mcts::new(Sticks, NoEvaluator, MctsConfig::default())?;
//! let report = mcts.search(&(10, 0), Budget::count(5_000), &mut Rng::new(1)).unwrap();
//! assert_eq!(report.best, 2);
//! # Ok::<(), bitply_search::ConfigError>(())
//! ```
//!
//! A search takes its memory when it is made, and none while it runs.

mod alphabeta;
mod budget;
mod config;
mod evaluator;
mod exact_cover;
mod expectimax;
mod game;
mod mcts;
mod monte_carlo;
mod puct;
mod report;
mod table;

pub use alphabeta::{
    AlphaBeta, AlphaBetaConfig, Analysis, Candidate, Duel, Limits, PRIOR_UNIT, RootMove, Score, Standing,
};
pub use budget::Budget;
pub use config::ConfigError;
pub use evaluator::{Evaluator, NoEvaluator};
pub use exact_cover::{CoverStep, Covers, ExactCover};
pub use expectimax::{Expectimax, ExpectimaxConfig};
pub use game::{Game, Turn, Values};
pub use mcts::{Backup, Leaf, Mcts, MctsConfig};
pub use monte_carlo::{MonteCarlo, MonteCarloConfig};
pub use puct::{Puct, PuctConfig};
pub use report::{MoveValue, Report};
