//! A perfect hash of the fillings of a skeleton that have one sum: their lexicographic rank, the top row first.
//!
//! The rank is a sum of one table entry for each row: the number of fillings that agree with this one in the rows
//! above, and are smaller in this row. That depends only on the row's small tiles, the sum left for it and the rows
//! below, and the number of free cells below, so one table serves every skeleton.

use super::formation::LARGE;
use crate::rows::{RowTable, look_up, tabulate};
use std::sync::LazyLock;

/// Sums are halved here, and are all below this.
pub(super) const SUMS: usize = 64;
const BASE: usize = LARGE as usize;

/// The fields of a row's entry. The lower three are also those of an index of `before`, and add up over rows.
///
/// ```text
/// 31    24    19   16 15   10 9        0
/// [ rank ]    [cells] [ sum ] [ digits ]
/// ```
const DIGITS: u32 = 0x3ff;
const SUM_SHIFT: u32 = 10;
const SUM: u32 = 0x3f << SUM_SHIFT;
const CELLS_SHIFT: u32 = 16;
const CELLS: u32 = 0xf << CELLS_SHIFT;
const INDEXES: usize = 1 << 20;
const RANK_SHIFT: u32 = 24;

pub(super) struct Fillings {
    rows: Box<RowTable<u32>>,
    before: Box<[u32; INDEXES]>,
    /// The fillings of so many cells with each sum.
    counts: [[u64; SUMS]; 17],
    /// For each set of free cells in a row, its fillings in order, with their sums.
    of_row: [Vec<(u16, usize)>; 16],
    /// The same, in a list for each sum.
    of_row_by_sum: [[Vec<u16>; SUMS]; 16],
}

pub(super) static FILLINGS: LazyLock<Fillings> = LazyLock::new(Fillings::new);

/// The exponents of a row's free cells, from the number that has them as its digits.
fn digits_of(number: usize) -> [usize; 4] {
    [0, 1, 2, 3].map(|place| number / BASE.pow(place) % BASE)
}

fn sum_of(number: usize) -> usize {
    digits_of(number).iter().map(|exponent| 1 << exponent >> 1).sum()
}

/// A bit for each of a row's cells that a skeleton leaves free.
fn free_cells(skeleton: u64, row: usize) -> usize {
    (0..4).map(|x| usize::from(skeleton >> (16 * row + 4 * x) & 15 == 0) << x).sum()
}

impl Fillings {
    fn new() -> Self {
        let mut counts = [[0; SUMS]; 17];
        counts[0][0] = 1;
        for (cells, sum) in (1..17).flat_map(|cells| (0..SUMS).map(move |sum| (cells, sum))) {
            counts[cells][sum] =
                (0..BASE).filter_map(|digit| Some(counts[cells - 1][sum.checked_sub(sum_of(digit))?])).sum();
        }
        let sums = Vec::from_iter((0..BASE.pow(4)).map(sum_of));
        let mut before: Box<[u32; INDEXES]> = vec![0; INDEXES].try_into().expect("it has that length");
        for (below, sum) in (0..=12).flat_map(|below| (0..SUMS).map(move |sum| (below, sum))) {
            let mut so_far = 0;
            for (number, &own) in sums.iter().enumerate() {
                before[below << CELLS_SHIFT | sum << SUM_SHIFT | number] = so_far as u32;
                so_far += sum.checked_sub(own).map_or(0, |rest| counts[below][rest]);
            }
        }
        let rows = tabulate(|row| {
            let small = row.into_iter().rev().filter(|&exponent| exponent < LARGE);
            let (cells, number) =
                small.fold((0, 0), |(cells, number), digit| (cells + 1, number * BASE + usize::from(digit)));
            let index = sums[number] << SUM_SHIFT | number;
            before[index] << RANK_SHIFT | cells << CELLS_SHIFT | index as u32
        });
        let of_row: [Vec<_>; 16] = std::array::from_fn(|free| {
            let cells = || (0..4).filter(move |x| free >> x & 1 != 0);
            let row = |number| cells().zip(digits_of(number)).map(|(x, digit)| (digit as u16) << (4 * x)).sum();
            (0..BASE.pow(free.count_ones())).map(|number| (row(number), sums[number])).collect()
        });
        let of_row_by_sum = of_row.each_ref().map(|rows| {
            std::array::from_fn(|wanted| rows.iter().filter(|&&(_, sum)| sum == wanted).map(|&(row, _)| row).collect())
        });
        Self { rows, before, counts, of_row, of_row_by_sum }
    }

    pub fn count(&self, skeleton: u64, sum: usize) -> u64 {
        self.counts[(0..4).map(|row| free_cells(skeleton, row).count_ones() as usize).sum::<usize>()][sum]
    }

    /// The place of a board among those with its skeleton and its sum, which must be below [`SUMS`].
    #[inline(always)]
    pub fn rank(&self, board: u64) -> usize {
        let [top, second, third, bottom] = look_up(&self.rows, board);
        let (mut rank, mut below) = (bottom >> RANK_SHIFT, bottom & (CELLS | SUM));
        for row in [third, second, top] {
            rank += self.before[(below + (row & (SUM | DIGITS))) as usize % INDEXES];
            below += row & (CELLS | SUM);
        }
        rank as usize
    }

    /// Visits the boards with this skeleton and sum by rank: the upper three rows, with each bottom row that fits.
    #[inline(always)]
    pub fn each(&self, skeleton: u64, sum: usize, mut visit: impl FnMut(u64, &[u16])) {
        let rows = |y: usize, board: u64, left: usize| {
            let fillings = self.of_row[free_cells(skeleton, y)].iter();
            fillings.filter_map(move |&(row, own)| Some((board | u64::from(row) << (16 * y), left.checked_sub(own)?)))
        };
        let bottoms = &self.of_row_by_sum[free_cells(skeleton, 3)];
        for (board, left) in rows(0, skeleton, sum) {
            for (board, left) in rows(1, board, left) {
                for (board, left) in rows(2, board, left) {
                    visit(board, &bottoms[left]);
                }
            }
        }
    }
}
