//! Points, sets of points, and the sizes of boards.

use bitply_core::{BitGrid, Cell, bitboard};
use std::fmt;
use std::str::FromStr;

/// A row takes this many point numbers, whatever the board's width.
pub(crate) const STRIDE: usize = 32;
/// Every point's number is below this.
pub(crate) const NUMBERS: usize = STRIDE * Size::MOST_SIDE;
/// The points of the largest board.
pub(crate) const MOST_POINTS: usize = Size::MOST_SIDE * Size::MOST_SIDE;
/// What a step adds to a point's number: along a row, down a column, and on the two diagonals.
pub(crate) const STEPS: [i16; 4] = [1, STRIDE as i16, STRIDE as i16 + 1, 1 - STRIDE as i16];

/// A place for a stone. It shows in pos notation, where `a1` is x = 0, y = 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point(u16);

impl Point {
    /// `None` if no board has it. [`Size::point`] asks one board.
    pub const fn new(x: usize, y: usize) -> Option<Self> {
        if x < Size::MOST_SIDE && y < Size::MOST_SIDE { Some(Self((y * STRIDE + x) as u16)) } else { None }
    }

    /// Its column, from 0.
    #[inline(always)]
    pub const fn x(self) -> usize {
        self.number() % STRIDE
    }

    /// Its row, from 0.
    #[inline(always)]
    pub const fn y(self) -> usize {
        self.number() / STRIDE
    }

    #[inline(always)]
    pub(crate) const fn number(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub(crate) const fn numbered(number: usize) -> Self {
        Self(number as u16)
    }

    /// The point so many steps along a line. The caller knows that it is on the board.
    #[inline(always)]
    pub(crate) const fn along(self, direction: usize, steps: i16) -> Self {
        Self(self.0.wrapping_add_signed(STEPS[direction] * steps))
    }

    #[inline(always)]
    pub(crate) const fn cell(self) -> Cell {
        Cell::new(self.x(), self.y())
    }

    #[inline(always)]
    pub(crate) const fn of_cell(cell: Cell) -> Self {
        Self::numbered(cell.y * STRIDE + cell.x)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", char::from(b'a' + self.x() as u8), self.y() + 1))
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A set in which a point's bit is its number.
pub(crate) type Points = bitboard!(STRIDE, Size::MOST_SIDE);
pub(crate) const WORDS: usize = NUMBERS / 64;

/// The members of a set. A search's sets are sparse, so it jumps straight to the words that hold any.
#[inline(always)]
pub(crate) fn members(points: &Points) -> impl Iterator<Item = Point> + '_ {
    let words = points.words();
    let mut filled = words.iter().zip(0..).fold(0_u32, |filled, (&word, index)| filled | u32::from(word != 0) << index);
    let (mut word, mut first) = (0_u64, 0);
    std::iter::from_fn(move || {
        if word == 0 {
            let index = filled.trailing_zeros() as usize;
            word = *words.get(index)?;
            first = 64 * index;
            filled &= filled - 1;
        }
        let point = Point::numbered(first + word.trailing_zeros() as usize);
        word &= word - 1;
        Some(point)
    })
}

/// The width and height of a board. It is read from `15` or `15x20`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u8,
    height: u8,
}

/// A size that no board has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a board's sides must be from {} to {}, as in 15 or 15x20", Size::LEAST_SIDE, Size::MOST_SIDE)]
#[non_exhaustive]
pub struct SizeError;

impl Size {
    /// The shortest side.
    pub const LEAST_SIDE: usize = 5;
    /// The longest side.
    pub const MOST_SIDE: usize = 22;

    /// Checks the sides.
    pub fn new(width: usize, height: usize) -> Result<Self, SizeError> {
        let fits = [width, height].iter().all(|side| (Self::LEAST_SIDE..=Self::MOST_SIDE).contains(side));
        fits.then_some(Self { width: width as u8, height: height as u8 }).ok_or(SizeError)
    }

    pub(crate) const fn square(side: u8) -> Self {
        Self { width: side, height: side }
    }

    /// The number of columns.
    pub const fn width(self) -> usize {
        self.width as usize
    }

    /// The number of rows.
    pub const fn height(self) -> usize {
        self.height as usize
    }

    /// The number of points.
    pub const fn area(self) -> usize {
        self.width() * self.height()
    }

    /// The point there, if it is on the board.
    pub fn point(self, x: usize, y: usize) -> Option<Point> {
        Point::new(x, y).filter(|&point| self.contains(point))
    }

    /// Whether the point is on the board.
    pub const fn contains(self, point: Point) -> bool {
        point.x() < self.width() && point.y() < self.height()
    }

    /// The middle, from which openings count their offsets.
    pub const fn centre(self) -> Point {
        Point::of_cell(Cell::new(self.width() / 2, self.height() / 2))
    }

    /// Every point, row by row.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..self.height()).flat_map(move |y| (0..self.width()).map(move |x| Point::of_cell(Cell::new(x, y))))
    }

    /// Every point, as a set.
    pub(crate) fn all(self) -> Points {
        let row = |y: usize| if y < self.height() { (1_u64 << self.width) - 1 } else { 0 };
        Points::from_words(std::array::from_fn(|word| row(2 * word) | row(2 * word + 1) << STRIDE))
    }

    /// The point at this offset from another, if it is on the board.
    pub(crate) fn offset(self, from: Point, dx: isize, dy: isize) -> Option<Point> {
        self.point(from.x().checked_add_signed(dx)?, from.y().checked_add_signed(dy)?)
    }
}

impl FromStr for Size {
    type Err = SizeError;

    fn from_str(text: &str) -> Result<Self, SizeError> {
        let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
        let side = |text: &str| text.trim().parse().map_err(|_| SizeError);
        Self::new(side(width)?, side(height)?)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}
