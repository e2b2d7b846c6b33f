//! 2048 on boards that are small enough to solve.

mod exact;

pub use exact::ExactPlay;

use crate::format::{exponent_of, parse_tile, rows_of_any_size};
use crate::rules::CELLS;
use crate::{Board, BoardError, Move, layered};
use bitply_core::Symmetry;
use std::fmt;
use std::str::FromStr;

/// A width and a height, each from 2 to 4, with at most nine cells. It is written as `2x3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SmallSize {
    width: usize,
    height: usize,
}

/// Why some text is no small size or board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum SmallError {
    #[error("the sizes that can be solved are 2x2, 2x3, 3x2, 2x4, 4x2 and 3x3, not {found:?}")]
    Size { found: String },
    #[error("row {row} has {found} cells, but the first has {first}")]
    RowLength { row: usize, found: usize, first: usize },
    #[error("row {row}, column {column}: the tile {found} is larger than {most}, the most that this board can reach")]
    TooLarge { row: usize, column: usize, found: u32, most: u32 },
    #[error(transparent)]
    Tile(#[from] BoardError),
}

impl SmallSize {
    /// Checks the sides.
    pub fn new(width: usize, height: usize) -> Result<Self, SmallError> {
        let is_small = [width, height].iter().all(|side| (2..=4).contains(side)) && width * height <= 9;
        is_small
            .then_some(Self { width, height })
            .ok_or_else(|| SmallError::Size { found: format!("{width}x{height}") })
    }

    /// The size turned on its side, which is the same game.
    #[must_use]
    pub fn transposed(self) -> Self {
        Self { width: self.height, height: self.width }
    }

    fn largest_tile(self) -> u32 {
        2 << (self.width * self.height)
    }

    /// The shifts that bring the board to the right edge and to the bottom of a 4x4 one.
    #[inline]
    fn margins(self) -> (usize, usize) {
        (4 * (4 - self.width), 16 * (4 - self.height))
    }

    /// The lowest bit of each cell.
    #[inline]
    fn cells(self) -> u64 {
        let (right, below) = self.margins();
        (CELLS >> below) & ((0xffff >> right) * 0x0001_0001_0001_0001)
    }
}

impl FromStr for SmallSize {
    type Err = SmallError;

    fn from_str(text: &str) -> Result<Self, SmallError> {
        let side = |text: &str| text.trim().parse().ok();
        let size = text.split_once(['x', 'X']).and_then(|(width, height)| Self::new(side(width)?, side(height)?).ok());
        size.ok_or_else(|| SmallError::Size { found: text.to_owned() })
    }
}

impl fmt::Display for SmallSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// A small board. It is written and parsed as a [`Board`] is: `2,0/0,4` is 2x2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SmallBoard {
    size: SmallSize,
    /// The top left corner of a 4x4 board.
    cells: u64,
}

impl SmallBoard {
    /// No tiles.
    pub fn empty(size: SmallSize) -> Self {
        Self { size, cells: 0 }
    }

    /// Its size.
    pub fn size(self) -> SmallSize {
        self.size
    }

    /// The board after a move and the points gained, or `None` if nothing moves.
    #[inline]
    pub fn slide(self, mv: Move) -> Option<(Self, u32)> {
        let shift = match mv {
            Move::Left | Move::Up => 0,
            Move::Right => self.size.margins().0,
            Move::Down => self.size.margins().1,
        };
        let slide = Board { low: self.cells << shift, high: 0 }.slide(mv);
        slide.moved.then_some((Self { cells: slide.board.low >> shift, ..self }, slide.score))
    }

    /// Each board that a new tile can make, with its probability.
    #[inline]
    pub fn spawns(self) -> impl Iterator<Item = (Self, f64)> {
        layered::spawns(self.cells, self.empty_cells()).map(move |(cells, chance, _)| (Self { cells, ..self }, chance))
    }

    #[inline]
    fn empty_cells(self) -> u64 {
        self.embedded().empty_cells() & self.size.cells()
    }

    #[inline]
    fn embedded(self) -> Board {
        Board { low: self.cells, high: 0 }
    }

    /// The cells under each symmetry. A board that is not square has its four twice.
    #[inline]
    fn images(self) -> [u64; 8] {
        let (right, below) = self.size.margins();
        let is_square = self.size.width == self.size.height;
        std::array::from_fn(|index| {
            let Symmetry { transpose, mirror, flip } = Symmetry::ALL[index];
            let turned = self.embedded().transformed(Symmetry { transpose: transpose && is_square, mirror, flip });
            turned.low >> (right * usize::from(mirror) + below * usize::from(flip))
        })
    }

    /// The same for all of a board's images.
    #[inline]
    fn key(self) -> u64 {
        self.images().into_iter().fold(u64::MAX, u64::min)
    }
}

impl FromStr for SmallBoard {
    type Err = SmallError;

    fn from_str(text: &str) -> Result<Self, SmallError> {
        let rows = rows_of_any_size(text)?;
        let first = rows.first().map_or(0, Vec::len);
        if let Some((y, row)) = rows.iter().enumerate().find(|(_, row)| row.len() != first) {
            return Err(SmallError::RowLength { row: y + 1, found: row.len(), first });
        }
        let mut board = Self::empty(SmallSize::new(first, rows.len())?);
        for (index, cell) in rows.into_iter().flatten().enumerate() {
            let (row, column, most) = (index / first + 1, index % first + 1, board.size.largest_tile());
            let found = parse_tile(cell, row, column)?;
            if found > most {
                return Err(SmallError::TooLarge { row, column, found, most });
            }
            board.cells |= u64::from(exponent_of(found, row, column)?) << (16 * (row - 1) + 4 * (column - 1));
        }
        Ok(board)
    }
}

impl fmt::Display for SmallBoard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.embedded().tiles().map(|row| row.map(|tile| tile.to_string())[..self.size.width].join(","));
        f.write_str(&rows[..self.size.height].join("/"))
    }
}
