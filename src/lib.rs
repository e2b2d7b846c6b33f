//! Bitboards, vector kernels and search for game-playing programs.
//!
//! This crate gathers the others under one name.
//!
//! ```
//! use bitply::core::Rng;
//! use bitply::game2048::{Action, Board, Game2048, Player};
//!
//! let mut player = Player::new(&Game2048::default(), &"expectimax:depth=2".parse()?)?;
//! let mut rng = Rng::new(1);
//! let mut board = Board::new_game(&mut rng);
//! while let Some(Action::Slide(mv)) = player.best_move(&board.into(), &mut rng, &()) {
//!     board = board.play(mv, &mut rng).board;
//! }
//! assert!(board.is_over() && board.largest_tile() >= 512);
//! # Ok::<(), bitply::arena::PlayerError>(())
//! ```

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod program;

pub use bitply_2048 as game2048;
pub use bitply_arena as arena;
#[cfg(feature = "bundle")]
pub use bitply_bundle as bundle;
#[cfg(feature = "cli")]
pub use bitply_cli as cli;
pub use bitply_core as core;
pub use bitply_flow as flow;
pub use bitply_gomoku as gomoku;
#[cfg(feature = "guard")]
pub use bitply_guard as guard;
pub use bitply_knights as knights;
pub use bitply_learn as learn;
pub use bitply_nn as nn;
pub use bitply_room as room;
pub use bitply_search as search;
pub use bitply_tetris as tetris;
#[cfg(feature = "cli")]
pub use bitply_web as web;

/// Compiles and runs the examples in the manual.
#[cfg(doctest)]
#[doc = concat!(include_str!("../docs/architecture.md"), include_str!("../docs/2048.md"), include_str!("../docs/room.md"), include_str!("../docs/flow.md"), include_str!("../docs/tetris.md"), include_str!("../docs/gomoku.md"), include_str!("../docs/gomoku-network.md"), include_str!("../docs/knights.md"), include_str!("../docs/add-a-game.md"))]
struct Manual;
