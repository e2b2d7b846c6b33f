//! A line's worth as a table, before and after a slide.

use crate::rows::{RowTable, SLIDES, look_up, packed, tabulate, transposed};
use std::hint::select_unpredictable;

/// A line slid toward its start and toward its end, each with its points plus its new worth.
#[derive(Clone, Copy)]
struct Slid {
    cells: [u16; 2],
    value: [i32; 2],
}

pub(super) struct LineTables {
    worth: Box<RowTable<i32>>,
    slid: Box<RowTable<Slid>>,
}

impl LineTables {
    pub fn new(worth_of: impl Fn([u8; 4]) -> i32) -> Self {
        let (worth, slides) = (tabulate(worth_of), &*SLIDES);
        let slid = tabulate(|line| {
            let row = usize::from(packed(line));
            let cells = slides.rows.each_ref().map(|table| table[row]);
            Slid { cells, value: cells.map(|slid| slides.points[row] as i32 + worth[usize::from(slid)]) }
        });
        Self { worth, slid }
    }

    #[inline(always)]
    pub fn rows_worth(&self, cells: u64) -> i32 {
        look_up(&self.worth, cells).into_iter().sum()
    }

    /// The better of sliding the rows left and right, and how many of the two are legal.
    #[inline(always)]
    pub fn best_along_rows(&self, columns: &Self, cells: u64) -> (i32, u32) {
        let (mut after, mut values) = ([0; 2], [0; 2]);
        for (slid, y) in look_up(&self.slid, cells).into_iter().zip(0..) {
            for way in 0..2 {
                after[way] |= u64::from(slid.cells[way]) << (16 * y);
                values[way] += slid.value[way];
            }
        }
        let (mut best, mut legal) = (i32::MIN, 0);
        for way in 0..2 {
            let value = values[way] + columns.rows_worth(transposed(after[way]));
            best = best.max(select_unpredictable(after[way] != cells, value, i32::MIN));
            legal += u32::from(after[way] != cells);
        }
        (best, legal)
    }
}
