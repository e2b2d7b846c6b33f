//! Which piece each cell of a field came from, for its colour.

use bitply_tetris::{Field, HEIGHT, Placement, WIDTH};
use std::fmt;

/// The rows from the top, with a piece's letter in each full cell, or `#` where that is not known.
pub struct Painted(Vec<[u8; WIDTH]>);

impl Painted {
    /// The field, with the letters of a drawing of it.
    pub fn new(field: &Field, drawing: &str) -> Self {
        let (signs, mut rows) = (field.drawn(None, HEIGHT), vec![[b'.'; WIDTH]; HEIGHT]);
        let mut letters = drawing.lines().rev();
        for (row, signs) in rows.iter_mut().rev().zip(signs.lines().rev()) {
            let letters = letters.next().unwrap_or_default().as_bytes();
            for (x, _) in signs.match_indices('#') {
                row[x] = letters.get(x).copied().filter(u8::is_ascii_uppercase).unwrap_or(b'#');
            }
        }
        Self(rows)
    }

    /// Adds a piece that is dropped on the field, and clears the full rows if it clears any.
    pub fn drop(&mut self, field: &Field, placement: Placement, lines: u32) {
        for [x, y] in field.resting_spots(placement).into_iter().filter(|spot| spot[1] >= 0) {
            self.0[y as usize][x as usize] = placement.shape().piece().letter() as u8;
        }
        if lines > 0 {
            self.0.retain(|row| row.contains(&b'.'));
            self.0.splice(..0, std::iter::repeat_n([b'.'; WIDTH], HEIGHT - self.0.len()));
        }
    }
}

impl fmt::Display for Painted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut rows = self.0.iter().skip_while(|row| **row == [b'.'; WIDTH]);
        rows.try_for_each(|row| writeln!(f, "{}", row.escape_ascii()))
    }
}
