//! Endgame tables: the exact probability of making the next large tile without shifting the larger ones.
//!
//! [`Build`] makes a folder of them, and [`Tables`] looks boards up in it. `docs/2048-tables.md` has the method.

mod build;
mod file;
mod fillings;
mod formation;
mod index;
mod induction;
mod manifest;
pub(crate) mod player;
mod probe;
mod risk;
mod sizes;
mod slides;
#[cfg(feature = "unit-tests")]
pub(crate) mod tests;

pub use build::{Build, Built, Needs};
pub use probe::{Probe, Tables};
pub use sizes::Size;

use std::path::PathBuf;

/// Why tables cannot be built or opened.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum TablesError {
    #[error("{} {cause}; `{command}` makes it", path.display())]
    Unusable { path: PathBuf, cause: String, command: String },
    #[error("{} has the {found} tables; use another folder, or --force to replace them", path.display())]
    OtherSize { path: PathBuf, found: Size },
    #[error("{} is not bitply's, so it is left as it is; use another folder", path.display())]
    OtherManifest { path: PathBuf },
    #[error("{} {cause}", path.display())]
    NoFolder { path: PathBuf, cause: &'static str },
    #[error(transparent)]
    Other(#[from] bitply_arena::Error),
}

/// For fuzzing: reads any bytes as a table's file, and looks an afterstate up in it.
#[doc(hidden)]
pub fn look_up_in(bytes: &[u8], afterstate: u64) -> Option<f32> {
    file::Table::new(bytes).ok()?.risk(afterstate)
}

fn writing(path: &std::path::Path) -> impl Fn(std::io::Error) -> bitply_arena::Error {
    move |cause| bitply_arena::Error::Write { path: path.to_owned(), cause }
}
