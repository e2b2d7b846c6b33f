//! Why a run could not start or go on.

use crate::PlayerError;
use std::io;
use std::path::{Path, PathBuf};

/// Why a run could not start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error(transparent)]
    Player(#[from] PlayerError),
    #[error("the number of {what} must be from 1 to {most}, not {found}")]
    Count { what: &'static str, found: u64, most: u64 },
    #[error("{what} is for {needed} sides, not {found}")]
    Sides { what: &'static str, needed: usize, found: usize },
    #[error("cannot write {}: {cause}", path.display())]
    Write { path: PathBuf, cause: io::Error },
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("{} is in use by another run", path.display())]
    Locked { path: PathBuf },
    #[error("{} {cause}, so it is left as it is", path.display())]
    Exists { path: PathBuf, cause: String },
    #[error("{}: line {line}, column {column}: {cause}", path.display())]
    Damaged { path: PathBuf, line: usize, column: usize, cause: String },
    #[error(transparent)]
    Text(bitply_core::text::ParseError),
    #[error("{} is from a run with other settings: {difference}; use another file", path.display())]
    OtherSettings { path: PathBuf, difference: String },
    #[error("opening {number} cannot be played: {cause}")]
    Opening { number: u64, cause: String },
    #[error("{} holds the records of another match; empty it, or use another folder", path.display())]
    OtherRecords { path: PathBuf },
    #[error("{player} failed in {}: {reason}", if *games == 1 { "its only game".to_owned() } else { format!("each of its first {games} games") })]
    Broken { player: String, games: u64, reason: String },
    #[error("{} changed during the match, so later games would be another engine's", path.display())]
    EngineChanged { path: PathBuf },
    #[error("the referee {command:?} cannot be run: {cause}")]
    Referee { command: String, cause: String },
    #[error("the referee failed {}: {reason}", if *times == 1 { "in the only game".to_owned() } else { format!("{times} times in a row") })]
    RefereeBroken { times: u64, reason: String },
    #[error("parameter {name}: {cause}")]
    Param { name: String, cause: String },
    #[error("a league needs two different players that can play, and has {found}")]
    TooFewPlayers { found: usize },
    #[error("the cluster did not play game {game}: {cause}")]
    Remote { game: u64, cause: String },
    #[error("cannot start the threads: {0}")]
    Threads(io::Error),
}

impl Error {
    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Write { path: path.to_owned(), cause }
    }

    pub(crate) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Read { path: path.to_owned(), cause }
    }

    /// Fails unless a number of things is from 1 to `most`.
    pub fn check_count(what: &'static str, found: u64, most: u64) -> Result<(), Self> {
        (1..=most).contains(&found).then_some(()).ok_or(Self::Count { what, found, most })
    }
}
