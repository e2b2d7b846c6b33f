//! Networks for board games, on a CPU. It knows no game.
//!
//! [`nnue`] is the small network that any game can learn. It needs `std` alone, so a contest's bot can use it.
//!
//! The rest is behind default features. A [`Network`] is a 3x3 convolution, then residual blocks of two more, then a
//! policy and a value. Its input is a word for each cell, row by row, in which bit `n` is plane `n`. It has several
//! heads, such as one for each side to move, so that the planes need not change with the turn.
//!
//! | Evaluator | Computes |
//! |---|---|
//! | [`reference`](mod@reference) | By plain loops, in fp32 or int8 |
//! | [`Floats`] | In fp32 vectors, directly or by Winograd's method |
//! | [`Incremental`] | In int8, and only the cells that differ from an earlier position's |
//!
//! The last two take their memory when they are made. `docs/gomoku-network.md` describes the weight file.
//! [`tensors`] reads that and any other safetensors file.

#[cfg(feature = "convolutional")]
mod convolutional;
pub mod nnue;
#[cfg(feature = "tensors")]
pub mod tensors;

#[cfg(feature = "convolutional")]
pub use convolutional::{Error, Floats, Incremental, Network, Output, Shape, reference};
