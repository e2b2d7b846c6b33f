//! A game's route `replay`, by which the first page steps through the record of a match's game.

use crate::call::{Answer, Call};
use bitply_arena::playable::Grid;
use bitply_core::Cell;
use serde::{Deserialize, Serialize};

/// The request.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Replay {
    /// The record.
    pub text: String,
    shown: Option<usize>,
}

impl Replay {
    /// Reads it from a call.
    pub fn of(call: &Call) -> Answer<Self> {
        call.input()
    }

    /// How many of so many moves are on the board.
    pub fn shown(&self, moves: usize) -> usize {
        self.shown.map_or(moves, |shown| shown.min(moves))
    }
}

/// The answer.
#[derive(Default, Serialize)]
pub struct Frame {
    /// Those of the whole game.
    pub moves: Vec<String>,
    /// The board after the moves that are shown.
    pub grid: Option<Grid>,
    /// The same as text, for a game without a grid.
    pub text: Option<String>,
    /// The cell of the last of them.
    #[serde(serialize_with = "write_cell")]
    pub last: Option<Cell>,
    /// Each seat's colour, if the game has its own.
    pub colours: Vec<String>,
}

fn write_cell<S: serde::Serializer>(cell: &Option<Cell>, serializer: S) -> Result<S::Ok, S::Error> {
    cell.map(|cell| [cell.x, cell.y]).serialize(serializer)
}
