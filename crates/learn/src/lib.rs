//! Learning, for any game.
//!
//! [`selfplay`] learns an [NNUE](bitply_nn::nnue) for any game of two. The rest is what every learner shares: a
//! [`Stopper`] ends its work, a [`Driver`] shows its progress and saves its checkpoints and its [`Curve`], and
//! [`tensors`] are the files. [`batched`] has environments and searches for a network of your own.

pub mod batched;
mod chart;
mod curve;
mod driver;
pub mod floats;
pub mod selfplay;
mod stopper;
pub mod tensors;

pub use chart::CHART;
pub use curve::{Column, Curve, CurveTable};
pub use driver::{Driver, Files, Reporter, Snapshot};
pub use stopper::Stopper;

use std::path::PathBuf;

/// Why learning could not start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    /// The game or a setting does not suit the learner.
    #[error("{0}")]
    Setting(String),
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error("the weights grew without bound, and are not saved; use a lower rate")]
    Diverged,
    #[error(transparent)]
    Weights(#[from] bitply_nn::nnue::NnueError),
    #[error(transparent)]
    Arena(#[from] bitply_arena::Error),
}
