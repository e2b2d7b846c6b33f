//! Breadth-first search a layer at a time, by the kernel that suits the board.

use super::Terrain;
use super::dense::{self, Rows};
use super::front::Front;
use super::lookahead::Lookahead;
use crate::BitGrid;
use crate::simd::Isa;

/// The layers of a flood, from [`Terrain::layers`].
///
/// It lends each layer out rather than being an `Iterator`, so that a step costs only as much as
/// the layer is large, however large the board.
pub struct Layers<'a, G> {
    terrain: &'a Terrain<G>,
    front: Frontier<G>,
    seen: G,
    distance: usize,
}

// A box would make the flood of a fixed-size board allocate.
#[allow(clippy::large_enum_variant)]
enum Frontier<G> {
    Sparse(Front<G>),
    Ahead(G, Lookahead, Isa),
    Packed(G),
    Rows(G, Rows, Isa),
}

impl<'a, G: BitGrid> Layers<'a, G> {
    #[inline]
    pub(super) fn new(terrain: &'a Terrain<G>, seen: G) -> Self {
        let front = match terrain.seams {
            None if Lookahead::suit(&seen, terrain.isa()) => {
                Frontier::Ahead(seen.clone(), Lookahead::new(&terrain.links, &seen), terrain.isa())
            }
            None if dense::is_packed(&seen) => Frontier::Packed(seen.clone()),
            None if Rows::suit(&seen) => Frontier::Rows(seen.clone(), Rows::new(&terrain.links, &seen), terrain.isa()),
            _ => Frontier::Sparse(Front::new(seen.clone())),
        };
        Self { terrain, front, seen, distance: 0 }
    }

    /// The next distance and its cells. `None` when no more can be reached.
    #[inline]
    pub fn next_layer(&mut self) -> Option<(usize, &G)> {
        let distance = self.distance;
        self.distance += 1;
        match &mut self.front {
            Frontier::Sparse(front) => {
                if distance > 0 {
                    front.advance(self.terrain, &self.seen);
                    front.words().for_each(|(word, bits)| self.seen.words_mut()[word] |= bits);
                }
                (!front.is_empty()).then(|| (distance, front.cells()))
            }
            Frontier::Ahead(front, flood, isa) => {
                let words = front.words_mut();
                words.copy_from_slice(flood.layer(*isa, distance, words.len()));
                (!front.is_empty()).then_some((distance, front))
            }
            Frontier::Packed(front) | Frontier::Rows(front, ..) if distance == 0 && front.is_empty() => None,
            Frontier::Packed(front) => (distance == 0
                || dense::step_packed(&self.terrain.links, front, &mut self.seen))
            .then_some((distance, front)),
            Frontier::Rows(front, rows, isa) => {
                let (has_cells, height) = (distance == 0 || dense::step_rows(*isa, rows), front.height());
                front.words_mut().copy_from_slice(&rows.front()[..height]);
                has_cells.then_some((distance, front))
            }
        }
    }
}
