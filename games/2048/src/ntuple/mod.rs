//! Multi-stage n-tuple networks: afterstate TD and TC learning, weight files, and evaluation in a search.
//!
//! ```
//! use bitply_2048::ntuple::{Learner, Method, Plan, Training};
//!
//! let mut plan = Plan::default();
//! plan.tuples = "0123 4567 0145 1256 569a".parse()?;
//! let mut learner = Learner::new(&plan, Method::default())?;
//! learner.train(&Training::games(100), &(), |_| Ok(()))?;
//! assert!(learner.record().mean_score() > Some(3000.0));
//! # Ok::<(), bitply_2048::ntuple::NetworkError>(())
//! ```

mod bench;
mod coherence;
mod evaluator;
mod file;
mod interleaved;
mod layout;
mod learner;
mod lookups;
mod memory;
mod method;
mod network;
mod record;
mod reference;
mod shape;
mod slides;
mod snapshot;
#[cfg(feature = "unit-tests")]
pub(crate) mod tests;
mod trace;

pub use bench::ladder;
pub use evaluator::NetworkEvaluator;
pub use learner::{Learner, Training};
pub use method::{Changes, Method, Plan};
pub use network::Network;
pub use record::Record;
pub use shape::{Stages, Tuples};

use std::io;
use std::path::PathBuf;

/// Why a network could not be made, read, trained or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum NetworkError {
    #[error("{0}")]
    Setting(String),
    #[error("training this network takes {} MB, which is more than the limit of {} MB", .needed.div_ceil(1_000_000), .limit / 1_000_000)]
    TooLarge { needed: u64, limit: u64 },
    #[error("the system refused {} MB of memory: {cause}", .bytes.div_ceil(1_000_000))]
    NoMemory { bytes: u64, cause: io::Error },
    #[error("cannot read {}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error("the weights grew without bound, and are not saved; use a lower rate")]
    Diverged,
    #[error(transparent)]
    Arena(#[from] bitply_arena::Error),
}

/// No game scores a twentieth of the limit, so a network that gets there has diverged.
fn is_plausible(value: f32) -> bool {
    value.abs() < 1e8
}

fn require(holds: bool, otherwise: impl FnOnce() -> String) -> Result<(), NetworkError> {
    if holds { Ok(()) } else { Err(NetworkError::Setting(otherwise())) }
}
