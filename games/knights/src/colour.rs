//! The three players.

use std::fmt;

/// A player, in the order of play. `colour as usize` is its place in every array of three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[allow(missing_docs)]
pub enum Colour {
    Red,
    Green,
    Blue,
}

impl Colour {
    /// All three, in the order of play.
    pub const ALL: [Self; 3] = [Self::Red, Self::Green, Self::Blue];

    /// `r`, `g` or `b`.
    pub fn letter(self) -> char {
        ['r', 'g', 'b'][self as usize]
    }

    pub(crate) fn of_letter(text: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|colour| text.chars().eq([colour.letter()]))
    }

    #[inline]
    pub(crate) fn next(self) -> Self {
        [Self::Green, Self::Blue, Self::Red][self as usize]
    }

    /// All three, from this one on.
    #[inline]
    pub(crate) fn round(self) -> [Self; 3] {
        [self, self.next(), self.next().next()]
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["red", "green", "blue"][*self as usize])
    }
}
