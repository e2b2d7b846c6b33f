//! Why a move is refused.

use crate::rules::jumps;
use crate::{Position, Square};
use bitply_core::BitGrid;
use std::fmt;

/// Why [`Position::play`] refused a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IllegalMove {
    /// Nobody is to move.
    Over,
    /// The first square, where the mover stands, is not a knight's jump from the second.
    NoJump(Square, Square),
    /// A knight has stood there.
    Used(Square),
}

impl IllegalMove {
    pub(crate) fn of(position: &Position, to: Square) -> Self {
        match position.to_move().map(|mover| position.knight(mover)) {
            None => Self::Over,
            Some(from) if jumps(from.alone()).intersects(&to.alone()) => Self::Used(to),
            Some(from) => Self::NoJump(from, to),
        }
    }
}

impl fmt::Display for IllegalMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Over => f.write_str("the game is over"),
            Self::NoJump(from, to) => write!(f, "{to} is not a knight's jump from {from}"),
            Self::Used(to) => write!(f, "a knight has already stood on {to}"),
        }
    }
}

impl std::error::Error for IllegalMove {}
