//! Bitboards whose size is chosen at run time.

use super::grid::{Storage, set_operations};
use super::words::{low_bits, window};
use super::{BitGrid, MAX_SIDE, ParseBoardError, symmetry, text};
use alloc::vec;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Not;
use core::str::FromStr;

/// A set of cells on a board of up to 1,024 by 1,024. Most of its methods are in [`BitGrid`].
///
/// Every row starts a new word. The set operations panic if the two sizes differ.
///
/// ```
/// use bitply_core::{BitGrid, Direction, DynBitboard};
///
/// let walls: DynBitboard = "
///     #..
///     .##".parse()?;
/// assert_eq!(walls.shift_wrapping(Direction::East).to_string(), ".#.\n#.#");
/// # Ok::<(), bitply_core::ParseBoardError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct DynBitboard {
    width: usize,
    height: usize,
    words: Vec<u64>,
}

impl DynBitboard {
    /// An empty board.
    pub fn new(width: usize, height: usize) -> Result<Self, SizeError> {
        let sides = 1..=MAX_SIDE;
        if sides.contains(&width) && sides.contains(&height) {
            Ok(Self::empty(width, height))
        } else {
            Err(SizeError { width, height })
        }
    }

    fn empty(width: usize, height: usize) -> Self {
        Self { width, height, words: vec![0; width.div_ceil(64) * height] }
    }

    /// The board with rows and columns exchanged.
    #[must_use]
    pub fn transposed(&self) -> Self {
        let mut result = Self::empty(self.height, self.width);
        symmetry::transpose_into(self, &mut result);
        result
    }

    fn row_words(&self) -> usize {
        self.width.div_ceil(64)
    }

    fn clear_padding(&mut self) {
        let (row_words, cells) = (self.row_words(), low_bits((self.width - 1) % 64 + 1));
        for row in self.words.chunks_exact_mut(row_words) {
            row[row_words - 1] &= cells;
        }
    }
}

impl Storage for DynBitboard {
    #[inline]
    fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }
}

impl BitGrid for DynBitboard {
    #[inline]
    fn width(&self) -> usize {
        self.width
    }

    #[inline]
    fn height(&self) -> usize {
        self.height
    }

    #[inline]
    fn stride(&self) -> usize {
        64 * self.row_words()
    }

    #[inline]
    fn words(&self) -> &[u64] {
        &self.words
    }

    fn translate(&self, dx: isize, dy: isize) -> Self {
        let mut moved = Self::empty(self.width, self.height);
        if dx.unsigned_abs() >= self.width || dy.unsigned_abs() >= self.height {
            return moved;
        }
        let sources = self.words.chunks_exact(self.row_words()).skip(dy.min(0).unsigned_abs());
        let targets = moved.words.chunks_exact_mut(self.row_words()).skip(dy.max(0).unsigned_abs());
        for (source, target) in sources.zip(targets) {
            for (index, word) in target.iter_mut().enumerate() {
                *word = window(source, 64 * index as isize - dx);
            }
        }
        moved.clear_padding();
        moved
    }
}

set_operations!([] DynBitboard);

impl Not for DynBitboard {
    type Output = Self;

    fn not(mut self) -> Self {
        self.words.iter_mut().for_each(|word| *word = !*word);
        self.clear_padding();
        self
    }
}

impl Not for &DynBitboard {
    type Output = DynBitboard;

    fn not(self) -> DynBitboard {
        !self.clone()
    }
}

impl FromStr for DynBitboard {
    type Err = ParseBoardError;

    fn from_str(drawing: &str) -> Result<Self, ParseBoardError> {
        let (width, height) = text::measure(drawing);
        text::read(drawing, Self::new(width, height).map_err(ParseBoardError::Size)?)
    }
}

impl fmt::Display for DynBitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        text::draw(self, f)
    }
}

impl fmt::Debug for DynBitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}\n")
    }
}

/// A side was zero or longer than 1,024 cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SizeError {
    width: usize,
    height: usize,
}

impl fmt::Display for SizeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the board is {}x{}, but each side must be 1 to {MAX_SIDE} cells", self.width, self.height)
    }
}

impl core::error::Error for SizeError {}
