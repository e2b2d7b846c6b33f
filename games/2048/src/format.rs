//! Boards and moves as text, and the checks that raw tiles go through.

use crate::{Board, Move};
use std::fmt;
use std::str::FromStr;

/// The largest tile that a game can reach.
const LARGEST_TILE: u32 = 131_072;

/// Why some text or tiles are no board. Rows and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum BoardError {
    #[error("a board has 4 rows, but this has {found}; write it as 2,0,0,0/0,4,0,0/0,0,0,0/0,0,0,0")]
    RowCount { found: usize },
    #[error("row {row} has the wrong length: {found} cells instead of 4")]
    RowLength { row: usize, found: usize },
    #[error("row {row}, column {column}: {found:?} is not a tile; write 0 for an empty cell, or 2, 4, 8 and so on")]
    NotANumber { row: usize, column: usize, found: String },
    #[error("row {row}, column {column}: the tile {found} is not a power of two from 2 up")]
    NotAPowerOfTwo { row: usize, column: usize, found: u32 },
    #[error(
        "row {row}, column {column}: the tile {found} is larger than {LARGEST_TILE}, the most that a game can reach"
    )]
    TooLarge { row: usize, column: usize, found: String },
}

/// Some text is no move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown move {0:?}; the moves are left, right, up, down")]
pub struct MoveError(String);

impl Board {
    /// The board with these tile values, rows from the top, with 0 for no tile.
    pub fn from_tiles(tiles: [[u32; 4]; 4]) -> Result<Self, BoardError> {
        let mut exponents = [0; 16];
        for (index, &found) in tiles.as_flattened().iter().enumerate() {
            exponents[index] = exponent_of(found, index / 4 + 1, index % 4 + 1)?;
        }
        Ok(Self::from_exponents(exponents))
    }
}

/// Rows may also end at line breaks, cells may be set apart by spaces or semicolons, and `.` is
/// an empty cell. So a drawing, or a grid pasted from a spreadsheet, parses too.
impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let rows = rows_of(text);
        if rows.len() != 4 {
            return Err(BoardError::RowCount { found: rows.len() });
        }
        let mut tiles = [[0; 4]; 4];
        for (y, row) in rows.into_iter().enumerate() {
            let cells = cells_of(row);
            if cells.len() != 4 {
                return Err(BoardError::RowLength { row: y + 1, found: cells.len() });
            }
            for (x, cell) in cells.into_iter().enumerate() {
                tiles[y][x] = parse_tile(cell, y + 1, x + 1)?;
            }
        }
        Self::from_tiles(tiles)
    }
}

pub(crate) fn rows_of(text: &str) -> Vec<&str> {
    let lines = text.trim_start_matches('\u{feff}').split(['/', '\n', '\r']);
    lines.map(str::trim).filter(|row| !row.is_empty()).collect()
}

pub(crate) fn cells_of(row: &str) -> Vec<&str> {
    if row.contains([',', ';']) {
        row.split([',', ';']).map(str::trim).collect()
    } else {
        row.split_whitespace().collect()
    }
}

pub(crate) fn exponent_of(found: u32, row: usize, column: usize) -> Result<u8, BoardError> {
    match found {
        0 => Ok(0),
        _ if found == 1 || !found.is_power_of_two() => Err(BoardError::NotAPowerOfTwo { row, column, found }),
        1..=LARGEST_TILE => Ok(found.ilog2() as u8),
        _ => Err(BoardError::TooLarge { row, column, found: found.to_string() }),
    }
}

pub(crate) fn parse_tile(cell: &str, row: usize, column: usize) -> Result<u32, BoardError> {
    if cell == "." {
        return Ok(0);
    }
    cell.parse().map_err(|error: std::num::ParseIntError| {
        let found = cell.chars().take(24).collect();
        match error.kind() {
            std::num::IntErrorKind::PosOverflow => BoardError::TooLarge { row, column, found },
            _ => BoardError::NotANumber { row, column, found },
        }
    })
}

/// One line, as the command line takes it. With `{:#}`, a drawing of four lines.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = self.tiles();
        if !f.alternate() {
            return f.write_str(&rows.map(|row| row.map(|tile| tile.to_string()).join(",")).join("/"));
        }
        let width = self.largest_tile().to_string().len();
        let cell = |tile: u32| if tile == 0 { format!("{:>width$}", '.') } else { format!("{tile:>width$}") };
        f.write_str(&rows.map(|row| row.map(cell).join("  ")).join("\n"))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Board({self})")
    }
}

impl FromStr for Move {
    type Err = MoveError;

    fn from_str(text: &str) -> Result<Self, MoveError> {
        let known = Self::ALL.into_iter().find(|mv| text.trim().eq_ignore_ascii_case(mv.name()));
        known.ok_or_else(|| MoveError(text.to_owned()))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
