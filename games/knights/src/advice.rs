//! What a player thinks of a position.

use crate::Square;

/// A player's choice, and its reasons.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// The move to play.
    pub best: Square,
    /// Every legal move, that one first and then the next best.
    pub moves: Vec<Candidate>,
    /// The simulations of MCTS.
    pub nodes: u64,
    /// The moves along the longest line in its tree.
    pub depth: u32,
    /// Whether every move's scores are those of best play, and no estimates.
    pub is_exact: bool,
}

/// What a player thinks of one move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The move.
    pub to: Square,
    /// Its value on the player's own scale: the mover's expected score for `mcts`, and the onward jumps for `mobility`.
    pub value: Option<f64>,
    /// The scores that red, green and blue can expect after it, if a search tried it.
    pub scores: Option<[f64; 3]>,
    /// The simulations through it, with those kept from earlier searches.
    pub visits: u64,
}

impl Advice {
    /// The first of these moves, without a search. `None` if there are none.
    pub(crate) fn first_of(moves: Vec<Candidate>) -> Option<Self> {
        Some(Self { best: moves.first()?.to, moves, nodes: 0, depth: 0, is_exact: false })
    }
}
