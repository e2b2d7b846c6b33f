//! The rungs on arrays of cells.

use super::{Board, Rung};
use crate::lanes::Simd;
use crate::reference::Cells;
use crate::{HEIGHT, Pattern, Placement, WIDTH};

impl Board for Cells {
    fn drop(&mut self, placement: Placement) -> (u32, bool) {
        Self::drop(self, placement)
    }
}

/// The reference: every offset.
pub(super) struct CellArrays(Pattern);

impl Rung for CellArrays {
    type Board = Cells;
    type Survey = ();

    fn new(pattern: &Pattern) -> Self {
        Self(pattern.clone())
    }

    fn survey(_: &Cells) {}

    fn find<S: Simd>(&self, _: S, cells: &Cells, (): &()) -> Option<usize> {
        cells.lowest_matches(&self.0).map(|(_, columns)| columns[0])
    }
}

/// Only where the pattern's floor meets the field's surface.
pub(super) struct Surfaces {
    pattern: Pattern,
    support: Option<usize>,
}

impl Rung for Surfaces {
    type Board = Cells;
    /// The row of each column's highest full cell.
    type Survey = [i32; WIDTH];

    fn new(pattern: &Pattern) -> Self {
        Self { pattern: pattern.clone(), support: pattern.supports().next() }
    }

    fn survey(cells: &Cells) -> [i32; WIDTH] {
        std::array::from_fn(|x| cells.0.iter().position(|row| row[x]).unwrap_or(HEIGHT) as i32)
    }

    fn find<S: Simd>(&self, _: S, cells: &Cells, tops: &[i32; WIDTH]) -> Option<usize> {
        let Some(support) = self.support else {
            return cells.lowest_matches(&self.pattern).map(|(_, columns)| columns[0]);
        };
        let shape = self.pattern.shape;
        let places = (0..=WIDTH - shape.width())
            .map(|column| (column, tops[column + support] - 1 + shape.bottom(support) as i32));
        let matches = places.filter(|&(column, row)| cells.matches(&self.pattern, column as i32, row));
        matches.min_by_key(|&(_, row)| -row).map(|(column, _)| column)
    }
}
