//! Bitboards as drawings: a line a row, `#` for a cell in the set and `.` for one outside it.
//!
//! Reading also takes `X`, `x` or `1`, and `0`, and ignores blank lines and all white space.

use super::{BitGrid, SizeError};
use crate::Cell;
use core::fmt::{self, Write};

/// Why a drawing is no bitboard. Lines and columns count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ParseBoardError {
    /// A character that is no cell.
    Character { line: usize, column: usize, found: char },
    /// A row with too many or too few cells.
    RowLength { line: usize, found: usize, expected: usize },
    /// Too many or too few rows.
    RowCount { found: usize, expected: usize },
    /// A drawing that is empty or too large.
    Size(SizeError),
}

impl fmt::Display for ParseBoardError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Character { line, column, found } => {
                write!(f, "line {line}, column {column}: {found:?} is not a cell; write '#' or '.'")
            }
            Self::RowLength { line, found, expected } => {
                write!(f, "line {line}: the row has {found} cells, but the board is {expected} wide")
            }
            Self::RowCount { found, expected } => {
                write!(f, "the drawing has {found} rows, but the board is {expected} high")
            }
            Self::Size(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for ParseBoardError {}

pub(super) fn draw<G: BitGrid>(grid: &G, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    for y in 0..grid.height() {
        if y > 0 {
            f.write_char('\n')?;
        }
        for x in 0..grid.width() {
            f.write_char(if grid.contains(Cell::new(x, y)) { '#' } else { '.' })?;
        }
    }
    Ok(())
}

/// The lines that hold something, with their numbers.
fn rows(drawing: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(drawing.trim_start_matches('\u{feff}').lines()).filter(|(_, row)| !row.trim().is_empty())
}

/// The characters that stand for cells, with their columns.
fn marks(row: &str) -> impl Iterator<Item = (usize, char)> + '_ {
    (1..).zip(row.chars()).filter(|(_, mark)| !mark.is_whitespace())
}

pub(super) fn measure(drawing: &str) -> (usize, usize) {
    (rows(drawing).next().map_or(0, |(_, row)| marks(row).count()), rows(drawing).count())
}

/// Fills an empty `grid` from a drawing of the same size.
pub(super) fn read<G: BitGrid>(drawing: &str, mut grid: G) -> Result<G, ParseBoardError> {
    for (y, (line, row)) in rows(drawing).enumerate() {
        for (x, (column, found)) in marks(row).enumerate() {
            match found {
                // A cell off the board is reported below, as a wrong length or count.
                '#' | 'X' | 'x' | '1' => _ = grid.try_insert(Cell::new(x, y)),
                '.' | '0' => {}
                _ => return Err(ParseBoardError::Character { line, column, found }),
            }
        }
        let found = marks(row).count();
        if found != grid.width() {
            return Err(ParseBoardError::RowLength { line, found, expected: grid.width() });
        }
    }
    match rows(drawing).count() {
        found if found == grid.height() => Ok(grid),
        found => Err(ParseBoardError::RowCount { found, expected: grid.height() }),
    }
}
