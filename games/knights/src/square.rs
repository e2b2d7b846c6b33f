//! The squares of the board, and their names.

use crate::ParseError;
use bitply_core::text::Span;
use bitply_core::{BitGrid, Bitboard, Cell};
use std::fmt;
use std::str::FromStr;

/// A set of squares. Rank 8 is the top row.
pub type Squares = Bitboard<8, 8>;

/// A square, from `a1` to `h8`. They are ordered as they are drawn: `a8` first, `h1` last.
///
/// ```
/// use bitply_core::Cell;
/// use bitply_knights::Square;
///
/// assert_eq!("b8".parse::<Square>().unwrap().cell(), Cell::new(1, 0));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square at this cell, if that is on the board.
    #[inline]
    pub fn at(cell: Cell) -> Option<Self> {
        (cell.x < 8 && cell.y < 8).then(|| Self((8 * cell.y + cell.x) as u8))
    }

    /// Its place in [`Squares`].
    #[inline]
    pub fn cell(self) -> Cell {
        Cell::new(self.index() % 8, self.index() / 8)
    }

    #[inline]
    pub(crate) fn numbered(index: usize) -> Self {
        Self((index % 64) as u8)
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        usize::from(self.0 % 64)
    }

    /// The set of this one square.
    #[inline]
    pub(crate) fn alone(self) -> Squares {
        Squares::from_words([1 << self.index()])
    }

    /// The squares of a set, in order.
    #[inline]
    pub(crate) fn each_of(squares: Squares) -> impl Iterator<Item = Self> + Clone {
        bitply_core::ones(squares.words()[0]).map(|number| Self(number as u8))
    }

    pub(crate) fn read(name: Span) -> Result<Self, ParseError> {
        match name.text().as_bytes() {
            &[file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Ok(Self(8 * (b'8' - rank) + (file - b'a'))),
            _ => Err(name.error(format!("{} is not a square from a1 to h8", name.quoted()))),
        }
    }
}

impl FromStr for Square {
    type Err = ParseError;

    fn from_str(name: &str) -> Result<Self, ParseError> {
        Self::read(Span::of_line(1, name))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", char::from(b'a' + self.0 % 8), 8 - self.0 / 8))
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
