//! Records of games, in the form that [every game has](bitply_arena::playable::record).
//!
//! ```text
//! # bitply-game 1 2048
//! 2,0,0,0/0,0,0,0/0,0,2,0/0,0,0,0;
//! left d4=2
//! up b3=4
//! ```

use crate::{Action, Board, Game2048, Move, Position, Spawn};
use bitply_arena::Playable;
use bitply_arena::playable::{Line, record};
use bitply_core::Rng;
use bitply_core::text::{ParseError, lines};
use std::fmt;
use std::str::FromStr;

/// A game: its first board, and each slide with the tile that came after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    start: Board,
    /// Only the last slide may lack its tile.
    turns: Vec<(Move, Option<Spawn>)>,
    end: Board,
}

impl Record {
    /// A game with no moves yet.
    pub fn new(start: Board) -> Self {
        Self { start, turns: Vec::new(), end: start }
    }

    /// Plays a turn as [`Board::play`] does, and notes it. Returns its points, or `None` if the move is illegal or the
    /// record was read without its last tile.
    pub fn play(&mut self, mv: Move, tiles: &mut Rng) -> Option<u32> {
        let awaits_tile = matches!(self.turns.last(), Some((_, None)));
        let slide = Some(self.end.slide(mv)).filter(|slide| slide.moved && !awaits_tile)?;
        let spawn = slide.board.random_spawn(tiles)?;
        self.turns.push((mv, Some(spawn)));
        self.end = slide.board.with(spawn);
        Some(slide.score)
    }

    /// Takes the last turn back.
    pub fn undo(&mut self) {
        self.turns.pop();
        self.end = self.turns.iter().fold(self.start, after);
    }

    /// The last board.
    pub fn board(&self) -> Board {
        self.end
    }

    /// Each move, with the board that it was made on.
    pub fn moves(&self) -> impl ExactSizeIterator<Item = (Board, Move)> {
        let mut board = self.start;
        self.turns.iter().map(move |turn| {
            let next = after(board, turn);
            (std::mem::replace(&mut board, next), turn.0)
        })
    }
}

fn after(board: Board, &(mv, spawn): &(Move, Option<Spawn>)) -> Board {
    let slid = board.slide(mv).board;
    spawn.map_or(slid, |spawn| slid.with(spawn))
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let game = Game2048::default();
        writeln!(f, "{}\n{};", record::header::<Game2048>(""), self.start)?;
        self.turns.iter().try_for_each(|&(mv, spawn)| match spawn {
            Some(spawn) => writeln!(f, "{mv} {}", game.write_move(Action::Spawn(spawn))),
            None => writeln!(f, "{mv}"),
        })
    }
}

impl FromStr for Record {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        record::check_header::<Game2048>("", text).map_err(|cause| ParseError::new(1, 1, cause))?;
        let first = lines(text, '#').next().ok_or_else(|| ParseError::new(1, 1, "there is no game"))?;
        let Some((board, _)) = first.text().split_once(';') else {
            return Err(first.error("a record starts with its first board and a semicolon, on one line"));
        };
        let start: Board = board.parse().map_err(|cause: crate::BoardError| first.error(cause.to_string()))?;
        let line = Line::read(&Game2048::default(), text, 0)?;
        if line.origin != Position::from(start) {
            return Err(first.error("the first board must have its new tile"));
        }
        let turn = |actions: &[Action]| match *actions {
            [Action::Slide(mv), Action::Spawn(spawn)] => Some((mv, Some(spawn))),
            _ => Some((actions[0].slide()?, None)),
        };
        Ok(Self { start, turns: line.moves.chunks(2).filter_map(turn).collect(), end: line.position.board() })
    }
}
