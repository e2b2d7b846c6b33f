//! Seeded runs of games and matches on all cores, and what they need: player strings, result files,
//! statistics and benchmark ladders. It knows no game.

pub mod bench;
mod difference;
mod error;
mod export;
mod keys;
mod ledger;
pub mod matches;
mod result_file;
mod run;
mod saved;
mod size;
mod spec;
mod spread;
pub mod stats;

pub use difference::Difference;
pub use error::Error;
pub use export::{check_writable, write_atomically};
pub use keys::{Keys, PlayerError};
pub use ledger::{Ledger, Record};
pub use run::{Results, Run, SoloGame};
pub use saved::Saved;
pub use size::parse_size;
pub use spec::PlayerSpec;
pub use spread::{Watcher, spread};
