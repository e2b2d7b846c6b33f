//! Searches that know no game. Implement [`Game`], and every [`Search`] that fits it can play it.
//!
//! | Search | For |
//! |---|---|
//! | [`Mcts`], [`MonteCarlo`] | Any game, also with [simultaneous moves](Game::round_start) |
//! | [`Expectimax`] | Any game whose players take turns |
//! | [`Beam`] | One player, without chance |
//! | [`MctsSolver`], [`GameAlphaBeta`], [`GamePuct`], the exact [`Solver`] | Two players, without chance or rewards |
//! | [`AlphaBeta`], [`Puct`] | A [`Duel`]: the same with make-and-undo, priors and threats |
//!
//! [`Dfpn`] is proof-number search, for a [`GameProof`] or your own [`ProofGraph`]. [`ExactCover`] is for puzzles.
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
//! let analysis = mcts.search(&(10, 0), Budget::count(5_000), &mut Rng::new(1)).unwrap();
//! assert_eq!(analysis.best, 2);
//! # Ok::<(), bitply_search::ConfigError>(())
//! ```
//!
//! A [`Search`] takes its memory when it is made, and none while it runs.

mod adapter;
mod alphabeta;
mod analysis;
mod beam;
mod budget;
mod config;
mod dfpn;
mod duel;
mod evaluator;
mod exact_cover;
mod expectimax;
mod features;
mod game;
mod key_map;
mod latest;
mod mcts;
mod mcts_solver;
mod monte_carlo;
mod pending;
mod puct;
mod random_mover;
mod score;
mod search;
mod solver;
mod table;

pub use adapter::{GameAlphaBeta, GameDuel, GamePuct, Numbered, OfGame};
pub use alphabeta::{AlphaBeta, AlphaBetaConfig};
pub use analysis::{Analysis, MoveValue};
pub use beam::{Beam, BeamConfig};
pub use budget::Budget;
pub use config::ConfigError;
pub use dfpn::{Dfpn, DfpnTable, Expansion, GameProof, Proof, ProofGraph};
pub use duel::{Candidate, Duel, PRIOR_UNIT, Standing};
pub use evaluator::{Evaluator, NoEvaluator};
pub use exact_cover::{CoverStep, Covers, ExactCover};
pub use expectimax::{Expectimax, ExpectimaxConfig};
pub use features::Features;
pub use game::{Game, Turn, Values};
pub use key_map::{KeyHasher, KeyMap};
pub use mcts::{Backup, Leaf, Mcts, MctsConfig};
pub use mcts_solver::{MctsSolver, MctsSolverConfig};
pub use monte_carlo::{MonteCarlo, MonteCarloConfig};
pub use pending::{masked, replace_pending};
pub use puct::{Puct, PuctConfig};
pub use random_mover::RandomMover;
pub use score::Score;
pub use search::{Observer, Search};
pub use solver::{Hints, Solver, SolverConfig};
