//! A position as a network's planes, and the mask of its legal points.

use crate::rules::fives::Stones;
use crate::{Colour, Point, Position, Size};
use bitply_core::BitGrid;

/// One side's stones, the other's, and all ones if the first is Black.
pub(crate) const PLANES: usize = 3;

/// Each byte's bits as eight elements, the lowest first.
const fn unpacked<T: Copy>(values: [T; 2]) -> [[T; 8]; 256] {
    let (mut table, mut place) = ([[values[0]; 8]; 256], 0);
    while place < 256 * 8 {
        table[place / 8][place % 8] = values[(place / 8) >> (place % 8) & 1];
        place += 1;
    }
    table
}

static BYTES: [[u8; 8]; 256] = unpacked([0, 1]);
static FLAGS: [[bool; 8]; 256] = unpacked([false, true]);

/// Writes an element for each point of the board, row by row.
#[inline]
fn unpack<T: Copy>(stones: &Stones, size: Size, table: &[[T; 8]; 256], cells: &mut [T]) {
    const WIDEST: usize = Size::MOST_SIDE.next_multiple_of(8);
    // Every row is written at this width, and the next one overwrites what was too much.
    let (words, mut buffer) = (stones.words(), [table[0][0]; Size::MOST_SIDE * WIDEST]);
    for y in 0..size.height() {
        let (word, shift) = (y * stones.stride() / 64, y * stones.stride() % 64);
        let pair = u128::from(words[word]) | u128::from(words.get(word + 1).copied().unwrap_or(0)) << 64;
        let bytes = ((pair >> shift) as u32).to_le_bytes();
        for (eight, byte) in buffer[y * size.width()..][..WIDEST].as_chunks_mut().0.iter_mut().zip(bytes) {
            *eight = table[usize::from(byte)];
        }
    }
    cells[..size.area()].copy_from_slice(&buffer[..size.area()]);
}

pub(crate) fn action_of(size: Size, point: Point) -> usize {
    point.y() * size.width() + point.x()
}

impl Position {
    #[inline]
    pub(crate) fn write_planes(&self, player: usize, cells: &mut [u8]) {
        let size = self.size();
        unpack(&self.stones[player], size, &BYTES, cells);
        unpack(&self.stones[1 - player], size, &BYTES, &mut cells[size.area()..]);
        cells[2 * size.area()..].fill(u8::from(player == Colour::Black as usize));
    }

    #[inline]
    pub(crate) fn write_mask(&self, legal: &mut [bool]) {
        if self.outcome().is_some() || self.rule().has_fouls(self.to_move()) {
            self.moves().for_each(|point| legal[action_of(self.size(), point)] = true);
        } else {
            unpack(&!(self.stones[0] | self.stones[1]), self.size(), &FLAGS, legal);
        }
    }

    /// Whether the point is one of [`moves`](Self::moves).
    #[inline]
    pub(crate) fn allows(&self, point: Point) -> bool {
        let is_foul = || self.rule().has_fouls(self.to_move()) && self.foul(point).is_some();
        self.outcome().is_none() && self.at(point).is_none() && (!is_foul() || self.moves().any(|other| other == point))
    }
}
