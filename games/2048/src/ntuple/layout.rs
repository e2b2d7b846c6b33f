//! Where a tuple's weights lie in memory, and the byte shuffles that find them.

use super::Tuples;
use bitply_core::Symmetry;
use std::ops::{BitAnd, BitXor, Shl, Shr};

/// An index has four bits for each cell, and a file keeps the weights in that order. In memory, the low bits of all
/// the cells are moved to the bottom, so that boards that differ by small tiles share cache lines and pages. Two
/// exchanges do it. For six cells, with the bits of each from the highest written `HHlL`:
///
/// ```text
/// HHlL HHlL HHlL HHlL HHlL HHlL
/// HHHH HHHH HHHH lLlL lLlL lLlL    the HH of the lower three cells for the lL of the upper three
/// HHHH HHHH HHHH llll llLL LLLL    the three lower l for the three upper L
/// ```
#[derive(Clone, Copy)]
pub(super) struct Order([Exchange; 2]);

#[derive(Clone, Copy)]
struct Exchange {
    lower: u32,
    distance: u32,
}

impl Order {
    fn new(cells: u32) -> Self {
        let (lower, upper) = (cells / 2, cells.div_ceil(2));
        Self([
            Exchange { lower: 0xcccc & ((1 << (4 * lower)) - 1), distance: 4 * upper - 2 },
            Exchange { lower: 0xaa & ((1 << (2 * lower)) - 1), distance: 2 * upper - 1 },
        ])
    }

    /// The place in memory of an index, or of a vector of them.
    #[inline(always)]
    pub(super) fn place<T>(&self, mut index: T) -> T
    where
        T: Copy + BitXor<Output = T> + BitAnd<u32, Output = T> + Shl<u32, Output = T> + Shr<u32, Output = T>,
    {
        for Exchange { lower, distance } in self.0 {
            let difference = (index ^ index >> distance) & lower;
            index = index ^ difference ^ difference << distance;
        }
        index
    }
}

/// One tuple under four of the eight symmetries. Two shuffles of a board's sixteen bytes give its four indices.
#[derive(Clone, Copy)]
pub(super) struct Quad {
    /// The cells for the low and for the high half of each byte of the indices.
    pub cells: [[u8; 16]; 2],
    /// The tuple's number of weights, less one. It clears the bytes that hold no cell.
    pub mask: u32,
    /// The tuple's first weight within a stage.
    pub start: u32,
    pub order: Order,
}

/// Two for each tuple, in the order of [`Symmetry::ALL`].
pub(super) fn quads(tuples: &Tuples) -> Vec<Quad> {
    let numbered = crate::Board::from_exponents(std::array::from_fn(|cell| cell as u8));
    let (mut quads, mut start) = (Vec::new(), 0);
    for (tuple, size) in tuples.0.iter().zip(tuples.sizes()) {
        for symmetries in Symmetry::ALL.chunks(4) {
            let mut cells = [[0; 16]; 2];
            for (lane, &symmetry) in symmetries.iter().enumerate() {
                let origins = numbered.transformed(symmetry).exponents();
                for (nibble, &cell) in tuple.iter().rev().enumerate() {
                    cells[nibble % 2][4 * lane + nibble / 2] = origins[usize::from(cell)];
                }
            }
            quads.push(Quad { cells, mask: size as u32 - 1, start, order: Order::new(tuple.len() as u32) });
        }
        start += size as u32;
    }
    quads
}
