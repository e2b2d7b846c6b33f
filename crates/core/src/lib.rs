//! The base of every bitply game: bitboards, flood fills, seeded randomness and vector kernels.
//!
//! ```
//! use bitply_core::{BitGrid, Bitboard, Direction};
//!
//! let stones: Bitboard<4, 3> = "
//!     #.##
//!     ....
//!     ...#".parse()?;
//!
//! // Nothing wraps: the cells of the last column fall off.
//! assert_eq!(stones.shift(Direction::East), "
//!     .#.#
//!     ....
//!     ....".parse()?);
//! assert_eq!(stones.count(), 4);
//! # Ok::<(), bitply_core::ParseBoardError>(())
//! ```
//!
//! Without the `std` feature the crate is `no_std`; without `simd` it has no dependencies.

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

mod bits;
mod board;
pub mod cpu;
mod geometry;
pub mod hash;
mod random;
pub mod simd;
pub mod text;

pub use bits::ones;
pub use board::{BitGrid, Bitboard, DynBitboard, Layers, ParseBoardError, SizeError, Terrain, words_for};
pub use geometry::{Cell, Direction, Symmetry};
pub use random::{BlockRng, Rng, VectorRng};
