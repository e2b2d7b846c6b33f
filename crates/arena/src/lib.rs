//! Seeded runs of games, matches, leagues and tuning on all cores, and what they need: player strings, result files,
//! statistics and benchmark ladders. It knows no game.

pub mod bench;
mod difference;
mod error;
mod export;
mod grouped;
mod identity;
mod keys;
pub mod league;
mod ledger;
pub mod matches;
mod output;
pub mod playable;
mod result_file;
mod run;
mod saved;
mod scratch;
mod size;
mod spec;
mod spread;
pub mod stats;
pub mod tune;

pub use difference::Difference;
pub use error::Error;
pub use export::RUN_CSV;
pub use grouped::grouped;
pub use identity::{UNCHECKED, player_hash};
pub use keys::{Keys, PlayerError};
pub use ledger::{Ledger, Record};
pub use output::{Output, Replace};
pub use playable::Playable;
pub use run::{Results, Run, SoloGame};
pub use saved::{Saved, SavedKind};
pub use scratch::Scratch;
pub use size::parse_size;
pub use spec::{MANIFEST, PlayerSpec};
pub use spread::{Watcher, spread};
