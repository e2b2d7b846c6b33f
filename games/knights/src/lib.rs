//! Mad Knights: three knights jump to squares that none has stood on, and the last with a move wins.
//!
//! ```
//! use bitply_core::{Rng, simd::Isa};
//! use bitply_knights::{Colour, Engine, Position};
//! use bitply_search::Budget;
//!
//! let position: Position = "v1
//!     /r#######
//!     /##.#####
//!     /#.##.###
//!     /######.#
//!     /########
//!     /######.#
//!     /####.###
//!     /b######g r -,-,-".parse()?;
//!
//! // Green has two moves left. Red has one by b6, and three by c7.
//! let mut engine = Engine::new(Engine::config(), Isa::best())?;
//! let analysis = engine.search(&position, Budget::count(100), &mut Rng::new(1), &|| false).unwrap();
//! assert_eq!(analysis.best.to_string(), "c7");
//! assert_eq!(analysis.moves[0].values[Colour::Red as usize], 2.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "arena")]
mod bench;
pub mod codingame;
mod colour;
#[cfg(feature = "arena")]
mod contest;
mod ending;
mod engine;
mod format;
mod game;
mod habits;
mod illegal;
mod perft;
#[cfg(feature = "arena")]
mod players;
mod playouts;
#[cfg(feature = "arena")]
mod record;
pub mod reference;
mod rules;
mod square;
mod tree_game;

#[cfg(feature = "arena")]
pub use bench::ladders;
pub use bitply_core::text::ParseError;
pub use colour::Colour;
#[cfg(feature = "arena")]
pub use contest::Contest;
pub use engine::Engine;
pub use game::Knights;
pub use illegal::IllegalMove;
pub use perft::perft;
#[cfg(feature = "arena")]
pub use players::{Player, describe_moves};
pub use playouts::{Tally, playouts};
#[cfg(feature = "arena")]
pub use record::{Event, Record};
pub use rules::Position;
pub use square::{Square, Squares};
