//! Patterns, and programs made of them.

use crate::{Piece, Placement, Shape};
use bitply_core::hash::combine;

/// The most patterns in a program.
pub const MAX_PATTERNS: usize = 100_000;
/// The most rows or columns in a pattern.
pub(crate) const MAX_SIDE: usize = 10;

const SHIPPED: [(&str, &str); 3] = [
    ("starter", include_str!("../programs/starter.txt")),
    ("small", include_str!("../programs/small.txt")),
    ("best", include_str!("../programs/best.txt")),
];

/// A `#` or a `.`, to the right of and above the bottom left of the piece's box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Test {
    pub(crate) x: i32,
    pub(crate) y: i32,
    pub(crate) is_full: bool,
}

/// A picture of a piece and what must be around it. `Display` draws it, less any margin of `?`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern {
    pub(crate) shape: Shape,
    /// In reading order.
    pub(crate) tests: Vec<Test>,
    pub(crate) line: usize,
}

impl Pattern {
    pub(crate) fn new(shape: Shape, mut tests: Vec<Test>, line: usize) -> Self {
        tests.sort_by_key(|test| (-test.y, test.x));
        Self { shape, tests, line }
    }

    /// The piece and its rotation.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The line that it starts on in its text, or 0 if it came from none.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Whether no `#` is right under the piece, so that it can match in mid-air.
    pub fn is_floorless(&self) -> bool {
        self.supports().next().is_none()
    }

    /// The piece's columns that have a `#` right under them.
    pub(crate) fn supports(&self) -> impl Iterator<Item = usize> + '_ {
        let under = |x: usize| Test { x: x as i32, y: self.shape.bottom(x) as i32 - 1, is_full: true };
        (0..self.shape.width()).filter(move |&x| self.tests.contains(&under(x)))
    }

    /// The least and greatest x, and the same for y, of all that is not `?`.
    pub(crate) fn bounds(&self) -> [[i32; 2]; 2] {
        let cells = self.shape.cells().chain(self.tests.iter().map(|test| (test.x, test.y)));
        cells.fold([[0; 2]; 2], |[xs, ys], (x, y)| [[xs[0].min(x), xs[1].max(x)], [ys[0].min(y), ys[1].max(y)]])
    }

    #[inline]
    pub(crate) fn at(&self, column: usize) -> Placement {
        Placement { shape: self.shape, column: column as u8 }
    }
}

/// An ordered list of patterns. `FromStr` reads its text, and `Display` writes it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    pub(crate) patterns: Vec<Pattern>,
}

impl Program {
    /// `None` for more than [`MAX_PATTERNS`].
    pub fn new(patterns: Vec<Pattern>) -> Option<Self> {
        (patterns.len() <= MAX_PATTERNS).then_some(Self { patterns })
    }

    /// One of the programs that come with bitply: `starter`, `small` or `best`.
    pub fn shipped(name: &str) -> Option<Self> {
        Self::shipped_text(name).map(|text| text.parse().expect("the shipped programs are valid"))
    }

    /// Its text, with its comments.
    pub fn shipped_text(name: &str) -> Option<&'static str> {
        SHIPPED.iter().find(|shipped| shipped.0 == name).map(|shipped| shipped.1)
    }

    /// The patterns. Elsewhere they are numbered by their place here, from 0.
    pub fn patterns(&self) -> &[Pattern] {
        &self.patterns
    }

    /// One piece's patterns, with their numbers.
    pub(crate) fn of(&self, piece: Piece) -> impl Iterator<Item = (usize, &Pattern)> {
        self.patterns.iter().enumerate().filter(move |(_, pattern)| pattern.shape.piece() == piece)
    }

    /// A hash of the patterns, which comments and margins do not change.
    pub fn fingerprint(&self) -> u64 {
        self.patterns.iter().fold(0, |hash, pattern| {
            let tests = pattern
                .tests
                .iter()
                .map(|test| u64::from_le_bytes([1, test.x as u8, test.y as u8, test.is_full.into(), 0, 0, 0, 0]));
            tests.fold(combine(hash, (pattern.shape.number() as u64) << 8), combine)
        })
    }
}
