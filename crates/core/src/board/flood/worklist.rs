//! A flood for any board: a queue of words, each filled along its row in one go.
//!
//! It only touches words that gain a cell, so a spiral costs its length and not its area.

use super::Terrain;
use super::front::Sparse;
use crate::BitGrid;

/// Grows `reached` by up to so many words from the queue. Returns whether it has stopped growing.
pub(super) fn flood<G: BitGrid>(terrain: &Terrain<G>, reached: &mut G, most_words: Option<usize>) -> bool {
    // The cells not yet spread from, and a ring of the words that hold them. Each is in it at most once.
    let Sparse { cells: mut waiting, list: mut ring, mut length } = Sparse::new(reached.clone());
    let (waiting, ring, reached) = (waiting.words_mut(), ring.words_mut(), reached.words_mut());
    let (east, size) = (terrain.links[0].words(), ring.len());
    let after = |place: usize| if place + 1 == size { 0 } else { place + 1 };
    let (mut head, mut tail) = (0, length % size);
    for _ in 0..most_words.unwrap_or(usize::MAX) {
        if length == 0 {
            break;
        }
        let word = ring[head] as usize;
        head = after(head);
        length -= 1;
        let cells = fill_row(core::mem::take(&mut waiting[word]), east[word]);
        reached[word] |= cells;
        terrain.for_each_neighbour(
            word,
            cells,
            #[inline(always)]
            |target, bits| {
                let (mut target, mut new) = (target, bits & !reached[target]);
                if new == 0 {
                    return;
                }
                if cells & (cells - 1) == 0 && most_words.is_none() {
                    let (from, to) = (bit_number(word, cells), bit_number(target, new));
                    let end = follow_shaft(terrain, reached, from, to);
                    target = end / 64;
                    new = 1 << (end % 64);
                }
                if waiting[target] == 0 {
                    ring[tail] = target as u64;
                    tail = after(tail);
                    length += 1;
                }
                waiting[target] |= new;
                reached[target] |= new;
            },
        );
    }
    length == 0
}

#[inline(always)]
fn bit_number(word: usize, bit: u64) -> usize {
    64 * word + bit.trailing_zeros() as usize
}

/// A corridor that runs up or down has one cell in each word, which is not worth queueing. If the
/// step `from` `to` enters one, this marks it as reached up to the cell that it returns.
#[inline(always)]
fn follow_shaft<G: BitGrid>(terrain: &Terrain<G>, reached: &mut [u64], from: usize, mut to: usize) -> usize {
    let (stride, [east, south]) = (terrain.open.stride(), terrain.links.each_ref().map(G::words));
    let has = |words: &[u64], bit: usize| words.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 != 0);
    let is_on_seam = terrain.seams.is_some() && [0, terrain.open.width() - 1].contains(&(to % stride));
    if to.abs_diff(from) != stride || is_on_seam {
        return to;
    }
    // The links to the east and to the west of a cell are its own bit and the one before it.
    let step = to.wrapping_sub(from);
    loop {
        let next = to.wrapping_add(step);
        let link = if to > from { to } else { next };
        if has(east, to) || has(east, to.wrapping_sub(1)) || !has(south, link) || has(reached, next) {
            return to;
        }
        reached[to / 64] |= 1 << (to % 64);
        to = next;
    }
}

/// The cells of a word that `links` joins to `cells`. An addition's carry runs up a row of links:
///
/// ```text
/// links             0 1 1 1 1 0
/// + cells & links   0 0 0 1 0 0
/// =                 1 0 0 0 1 0
/// ^ links           1 1 1 1 0 0
/// ```
///
/// Nothing carries downward, so that way is a Kogge-Stone fill, whose step doubles six times.
#[inline(always)]
fn fill_row(mut cells: u64, mut links: u64) -> u64 {
    if (cells | cells >> 1) & links == 0 {
        return cells;
    }
    let upward = (cells & links).wrapping_add(links) ^ links;
    for step in [1, 2, 4, 8, 16, 32] {
        cells |= cells >> step & links;
        links &= links >> step;
    }
    cells | upward
}
