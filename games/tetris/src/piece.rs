//! The seven pieces and their nineteen shapes.

use std::fmt;

/// A tetromino.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Piece {
    I,
    O,
    T,
    S,
    Z,
    J,
    L,
}

const LETTERS: &str = "IOTSZJL";

impl Piece {
    /// All seven.
    pub const ALL: [Self; 7] = [Self::I, Self::O, Self::T, Self::S, Self::Z, Self::J, Self::L];

    /// The piece with this letter, in either case.
    pub fn from_letter(letter: char) -> Option<Self> {
        LETTERS.find(letter.to_ascii_uppercase()).map(|number| Self::ALL[number])
    }

    /// Its capital letter.
    pub fn letter(self) -> char {
        char::from(LETTERS.as_bytes()[self as usize])
    }

    /// The shape in which it drops when no pattern matches.
    #[inline]
    pub fn default_shape(self) -> Shape {
        Shape(FIRST_SHAPES[self as usize])
    }

    /// Its different shapes, from the default by quarter turns clockwise.
    #[inline]
    pub fn shapes(self) -> impl Iterator<Item = Shape> {
        (FIRST_SHAPES[self as usize]..FIRST_SHAPES[self as usize + 1]).map(Shape)
    }
}

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.letter().fmt(f)
    }
}

/// A piece in one rotation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape(u8);

pub(crate) const SHAPES: usize = 19;
const FIRST_SHAPES: [u8; 8] = [0, 2, 3, 7, 9, 11, 15, SHAPES as u8];
const DEFAULT_DRAWINGS: [&str; 7] = ["oooo", "oo/oo", "ooo/.o.", ".oo/oo.", "oo./.oo", "ooo/..o", "ooo/o.."];

/// Each column's cells from the left, the lowest in bit 0.
type Outline = [u8; 4];

const fn outline(drawing: &[u8]) -> Outline {
    let (mut columns, mut x, mut place) = ([0; 4], 0, 0);
    while place < drawing.len() {
        if drawing[place] == b'/' {
            x = 0;
        } else {
            columns[x] = columns[x] << 1 | (drawing[place] == b'o') as u8;
            x += 1;
        }
        place += 1;
    }
    columns
}

const fn width(columns: Outline) -> usize {
    4 - u32::from_le_bytes(columns).leading_zeros() as usize / 8
}

const fn turned(columns: Outline) -> Outline {
    let (mut result, mut cell) = ([0; 4], 0);
    while cell < 4 * width(columns) {
        let (x, y) = (cell / 4, cell % 4);
        result[y] |= (columns[x] >> y & 1) << (width(columns) - 1 - x);
        cell += 1;
    }
    result
}

const OUTLINES: [(Piece, Outline); SHAPES] = {
    let (mut all, mut shape, mut piece) = ([(Piece::I, [0; 4]); SHAPES], 0, 0);
    while shape < SHAPES {
        if shape == FIRST_SHAPES[piece] as usize {
            all[shape] = (Piece::ALL[piece], outline(DEFAULT_DRAWINGS[piece].as_bytes()));
            piece += 1;
        } else {
            all[shape] = (all[shape - 1].0, turned(all[shape - 1].1));
        }
        shape += 1;
    }
    all
};

impl Shape {
    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (0..SHAPES as u8).map(Self)
    }

    pub(crate) const fn numbered(number: usize) -> Self {
        Self(number as u8)
    }

    #[inline]
    pub(crate) const fn number(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) const fn columns(self) -> [u8; 4] {
        OUTLINES[self.number()].1
    }

    /// Which piece it is.
    pub fn piece(self) -> Piece {
        OUTLINES[self.number()].0
    }

    /// How many quarter turns clockwise it is from the piece's default.
    pub fn turns(self) -> usize {
        self.number() - self.piece().default_shape().number()
    }

    /// Its number of columns.
    #[inline]
    pub const fn width(self) -> usize {
        width(self.columns())
    }

    /// Its number of rows.
    #[inline]
    pub const fn height(self) -> usize {
        let [a, b, c, d] = self.columns();
        8 - (a | b | c | d).leading_zeros() as usize
    }

    /// How far above its lowest row the lowest cell of a column is.
    #[inline]
    pub(crate) const fn bottom(self, x: usize) -> usize {
        self.columns()[x].trailing_zeros() as usize
    }

    /// Its cells, to the right of and above the bottom left of its box.
    pub(crate) fn cells(self) -> impl Iterator<Item = (i32, i32)> {
        (0..16).map(|cell| (cell / 4, cell % 4)).filter(move |&(x, y)| self.columns()[x as usize] >> y & 1 == 1)
    }
}

/// Where a piece is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    pub(crate) shape: Shape,
    pub(crate) column: u8,
}

impl Placement {
    /// A shape with its leftmost cell in a column. `None` if it would be in the wall.
    pub fn new(shape: Shape, column: usize) -> Option<Self> {
        (column <= crate::WIDTH - shape.width()).then_some(Self { shape, column: column as u8 })
    }

    /// The drop against the left wall, for when no pattern matches.
    #[inline]
    pub(crate) fn default_for(piece: Piece) -> Self {
        Self { shape: piece.default_shape(), column: 0 }
    }

    /// The piece and its rotation.
    pub fn shape(self) -> Shape {
        self.shape
    }

    /// The column of its leftmost cell.
    #[inline]
    pub fn column(self) -> usize {
        self.column.into()
    }
}
