//! Sets of cells, held as bits.

mod dynamic;
mod fixed;
mod flood;
mod grid;
mod symmetry;
mod text;
mod words;

pub use dynamic::{DynBitboard, SizeError};
pub use fixed::{Bitboard, words_for};
pub use flood::{Layers, Terrain};
pub use grid::BitGrid;
pub use text::ParseBoardError;

/// The longest side of any bitboard.
const MAX_SIDE: usize = 1024;
