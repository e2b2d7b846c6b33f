//! The rules, cell by cell: the oracle of the tests, and the first rung of the benchmark.

use crate::{Field, HEIGHT, Pattern, Piece, Placement, Program, WIDTH};
use bitply_core::Cell;

const FLOOR: i32 = HEIGHT as i32;
const RIGHT_WALL: i32 = WIDTH as i32;

/// A field as rows of cells, row 0 on top.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cells(pub [[bool; WIDTH]; HEIGHT]);

impl From<&Field> for Cells {
    fn from(field: &Field) -> Self {
        Self(std::array::from_fn(|y| std::array::from_fn(|x| field.contains(Cell::new(x, y)))))
    }
}

impl Cells {
    /// `None` beyond the walls, below the floor and above row 0.
    #[inline]
    pub(crate) fn is_full(&self, column: i32, row: i32) -> Option<bool> {
        if !(-1..=RIGHT_WALL).contains(&column) || !(0..=FLOOR).contains(&row) {
            return None;
        }
        Some(column == -1 || column == RIGHT_WALL || row == FLOOR || self.0[row as usize][column as usize])
    }

    /// Whether a cell of the field and all above it are empty.
    #[inline]
    pub(crate) fn is_under_sky(&self, column: i32, row: i32) -> bool {
        row >= 0 && (0..=row).rev().all(|row| self.is_full(column, row) == Some(false))
    }

    /// Whether a pattern matches with the bottom left of its piece's box on this cell.
    #[inline]
    pub(crate) fn matches(&self, pattern: &Pattern, column: i32, row: i32) -> bool {
        pattern.tests.iter().all(|test| self.is_full(column + test.x, row - test.y) == Some(test.is_full))
            && pattern.shape.cells().all(|(x, y)| self.is_under_sky(column + x, row - y))
    }

    /// The lowest row in which a pattern matches, and the columns there, from the left.
    pub(crate) fn lowest_matches(&self, pattern: &Pattern) -> Option<(i32, Vec<usize>)> {
        (0..FLOOR).rev().find_map(|row| {
            let columns = Vec::from_iter((0..WIDTH).filter(|&column| self.matches(pattern, column as i32, row)));
            (!columns.is_empty()).then_some((row, columns))
        })
    }

    /// The first pattern that matches and where it puts the piece, or else the default drop.
    /// Given how many of its matches are lowest, if several, `tie` picks one, counted from the left.
    pub fn choose(&self, program: &Program, piece: Piece, tie: impl FnOnce(u32) -> u32) -> (Option<usize>, Placement) {
        let found =
            program.of(piece).find_map(|(number, pattern)| Some((number, pattern, self.lowest_matches(pattern)?.1)));
        let Some((number, pattern, columns)) = found else { return (None, Placement::default_for(piece)) };
        (Some(number), pattern.at(columns[if columns.len() > 1 { tie(columns.len() as u32) as usize } else { 0 }]))
    }

    /// Drops a piece. Returns the lines cleared, and whether the game is over.
    pub fn drop(&mut self, placement: Placement) -> (u32, bool) {
        let cells = |row: i32| placement.shape.cells().map(move |(x, y)| (placement.column() as i32 + x, row - y));
        let mut row = -1;
        while cells(row + 1).all(|(column, row)| self.is_full(column, row) != Some(true)) {
            row += 1;
        }
        if cells(row).any(|(_, row)| row < 0) {
            return (0, true);
        }
        cells(row).for_each(|(column, row)| self.0[row as usize][column as usize] = true);
        let mut lines = 0;
        for row in 0..HEIGHT {
            if self.0[row] == [true; WIDTH] {
                self.0.copy_within(0..row, 1);
                self.0[0] = [false; WIDTH];
                lines += 1;
            }
        }
        (lines, self.0[0] != [false; WIDTH])
    }
}
