//! Tables with an entry for each of the 65,536 rows of four 4-bit cells.

use std::sync::LazyLock;

pub(crate) type RowTable<T> = [T; 1 << 16];

/// The table of a function of a row's exponents, leftmost first.
pub(crate) fn tabulate<T>(entry: impl Fn([u8; 4]) -> T) -> Box<RowTable<T>> {
    let exponents = |row: u16| [0, 4, 8, 12].map(|shift| (row >> shift & 15) as u8);
    let entries: Box<[T]> = (0..=u16::MAX).map(|row| entry(exponents(row))).collect();
    entries.try_into().unwrap_or_else(|_| unreachable!("there is one entry for each row"))
}

/// A row's index in a table, which is also its sixteen bits in a board.
pub(crate) fn packed(exponents: [u8; 4]) -> u16 {
    exponents.iter().rev().fold(0, |row, &exponent| row << 4 | u16::from(exponent))
}

/// The entries of the four rows of a 64-bit board, from the top.
#[inline(always)]
pub(crate) fn look_up<T: Copy>(table: &RowTable<T>, board: u64) -> [T; 4] {
    let entry = |row: u32| table[usize::from((board >> (16 * row)) as u16)];
    [entry(0), entry(1), entry(2), entry(3)]
}

/// Exchanges the rows and columns of a 64-bit board: first inside each 2x2 quarter, then the
/// two quarters off the diagonal.
///
/// ```text
/// a b c d     a e c g     a e i m
/// e f g h     b f d h     b f j n
/// i j k l  >  i m k o  >  c g k o
/// m n o p     j n l p     d h l p
/// ```
#[inline(always)]
pub(crate) fn transposed(board: u64) -> u64 {
    let exchange = |board: u64, lower: u64, distance: u32| {
        let difference = (board ^ board >> distance) & lower;
        board ^ difference ^ difference << distance
    };
    exchange(exchange(board, 0x0000_f0f0_0000_f0f0, 12), 0x0000_0000_ff00_ff00, 24)
}

/// Slides exponents toward index 0, and returns them with the points gained.
pub(crate) fn slide_line(line: [u8; 4]) -> ([u8; 4], u32) {
    let mut tiles = line.into_iter().filter(|&exponent| exponent != 0).peekable();
    let (mut slid, mut points) = ([0; 4], 0);
    for place in &mut slid {
        *place = tiles.next().unwrap_or(0);
        if tiles.next_if_eq(place).is_some() {
            *place += 1;
            points += 1 << *place;
        }
    }
    (slid, points)
}

/// What a slide does to each row.
pub(crate) struct Slides {
    /// To the left and to the right. Wrong where two 32,768s merge: see [`OVERFLOW_POINTS`].
    pub rows: [Box<RowTable<u16>>; 2],
    /// The same, stood up as a board's first column, which saves transposing the result.
    pub columns: [Box<RowTable<u64>>; 2],
    /// The same either way.
    pub points: Box<RowTable<u32>>,
}

/// A slide that scores less than this has made no tile too large for four bits.
pub(crate) const OVERFLOW_POINTS: u32 = 65_536;

pub(crate) static SLIDES: LazyLock<Slides> = LazyLock::new(|| {
    let reversed = |[a, b, c, d]: [u8; 4]| [d, c, b, a];
    let rows =
        [tabulate(|row| packed(slide_line(row).0)), tabulate(|row| packed(reversed(slide_line(reversed(row)).0)))];
    let columns = rows.each_ref().map(|rows| tabulate(|row| transposed(rows[usize::from(packed(row))].into())));
    Slides { rows, columns, points: tabulate(|row| slide_line(row).1) }
});
