//! Breadth-first steps of a whole board of up to 64 by 64 at once, which needs no list of the frontier's words.

use super::strips::{cut, paste};
use crate::simd::{Block, Isa, Vector};
use crate::{BitGrid, dispatch, logic};

/// Two sides on a board that is cut into [strips](super::strips) of `N` rows.
struct Voronoi<const N: usize> {
    reached: [[Block; N]; 2],
    east: [Block; N],
    south: [Block; N],
}

/// Grows two sides' cells a step at a time. A cell that both enter at once is in both.
#[inline]
pub(super) fn voronoi<G: BitGrid>(isa: Isa, links: &[G; 2], sides: &mut [G; 2]) {
    match links[0].height() {
        0..=16 => voronoi_by(isa, links, sides, voronoi_of_16),
        17..=32 => voronoi_by(isa, links, sides, voronoi_of_32),
        _ => voronoi_by(isa, links, sides, voronoi_of_64),
    }
}

#[inline(always)]
fn voronoi_by<G: BitGrid, const N: usize>(isa: Isa, links: &[G; 2], sides: &mut [G; 2], run: fn(Isa, &mut Voronoi<N>)) {
    let reached = [cut(&sides[0], 0, 0), cut(&sides[1], 0, 0)];
    let mut voronoi = Voronoi { reached, east: cut(&links[0], 0, 0), south: cut(&links[1], 0, 0) };
    run(isa, &mut voronoi);
    paste(&voronoi.reached[0], &mut sides[0], 0, 0);
    paste(&voronoi.reached[1], &mut sides[1], 0, 0);
}

dispatch! { fn voronoi_of_16(voronoi: &mut Voronoi<2>) = voronoi_kernel::<_, 2> }
dispatch! { fn voronoi_of_32(voronoi: &mut Voronoi<4>) = voronoi_kernel::<_, 4> }
dispatch! { fn voronoi_of_64(voronoi: &mut Voronoi<8>) = voronoi_kernel::<_, 8> }

#[inline(always)]
fn voronoi_kernel<V: Vector, const N: usize>(cpu: V::Cpu, voronoi: &mut Voronoi<N>) {
    let (mut reached, east, south) = (voronoi.reached, voronoi.east, voronoi.south);
    let mut links_above = Block::ZERO;
    links_above.0[1..].copy_from_slice(&south[N - 1].0[..Block::WORDS - 1]);
    loop {
        // The rows next to each strip, which are in the neighbouring words.
        let (mut above, mut below, mut gained) = ([Block::ZERO; 2], [Block::ZERO; 2], V::splat(cpu, 0));
        for side in 0..2 {
            above[side].0[1..].copy_from_slice(&reached[side][N - 1].0[..Block::WORDS - 1]);
            below[side].0[..Block::WORDS - 1].copy_from_slice(&reached[side][0].0[1..]);
        }
        for part in 0..V::PARTS {
            let mut upper = [V::load(cpu, &above[0], part), V::load(cpu, &above[1], part)];
            let mut up = V::load(cpu, &links_above, part);
            for row in 0..N {
                let cells = [V::load(cpu, &reached[0][row], part), V::load(cpu, &reached[1][row], part)];
                let (right, down) = (V::load(cpu, &east[row], part), V::load(cpu, &south[row], part));
                let seen = cells[0] | cells[1];
                for side in 0..2 {
                    let lower = V::load(cpu, reached[side].get(row + 1).unwrap_or(&below[side]), part);
                    let next = (cells[side] & right).shift_left(1);
                    let next =
                        logic!(|next, from, links| next | (from & links), next, cells[side].shift_right(1), right);
                    let next = logic!(|next, from, links| next | (from & links), next, upper[side], up);
                    let next = logic!(|next, from, links| next | (from & links), next, lower, down);
                    gained = logic!(|gained, next, seen| gained | (next & !seen), gained, next, seen);
                    let grown = logic!(|own, next, seen| own | (next & !seen), cells[side], next, seen);
                    grown.store(&mut reached[side][row], part);
                }
                upper = cells;
                up = down;
            }
        }
        let mut words = Block::ZERO;
        gained.store(&mut words, 0);
        if words.0.iter().fold(0, |any, word| any | word) == 0 {
            voronoi.reached = reached;
            return;
        }
    }
}

/// The most words of a board that [`step_packed`] takes.
const MOST_PACKED: usize = 16;

/// Whether the board is small, and its rows share words.
#[inline]
pub(super) fn is_packed<G: BitGrid>(board: &G) -> bool {
    board.words().len() <= MOST_PACKED && board.stride() < 64
}

/// Moves `front` on to its neighbours that are not `seen`, and adds them to that. Returns whether there are any.
#[inline(always)]
pub(super) fn step_packed<G: BitGrid>([east, south]: &[G; 2], front: &mut G, seen: &mut G) -> bool {
    let (stride, east, south) = (front.stride(), east.words(), south.words());
    let (front, seen) = (front.words_mut(), seen.words_mut());
    // What has left the word before, eastward and southward.
    let (mut carried, mut gained) = (0, 0);
    for word in 0..front.len() {
        let (cells, later) = (front[word], front.get(word + 1).copied().unwrap_or(0));
        let (eastward, southward) = (cells & east[word], cells & south[word]);
        let westward = (cells >> 1 | later << 63) & east[word];
        let northward = (cells >> stride | later << (64 - stride)) & south[word];
        front[word] = (carried | eastward << 1 | southward << stride | westward | northward) & !seen[word];
        carried = eastward >> 63 | southward >> (64 - stride);
        seen[word] |= front[word];
        gained |= front[word];
    }
    gained != 0
}

/// A flood of a board that has a word for each row. The fixed sizes let the compiler vectorise its loops whole.
#[repr(C, align(64))]
pub(super) struct Rows {
    east: Padded,
    south: Padded,
    seen: Padded,
    front: Padded,
}

/// The rows from `TOP` on, with empty ones on either side.
type Padded = [u64; 64 + 2 * TOP];
const TOP: usize = Block::WORDS;

impl Rows {
    #[inline]
    pub fn suit<G: BitGrid>(board: &G) -> bool {
        board.stride() == 64 && board.height() <= 64
    }

    #[inline]
    pub fn new<G: BitGrid>([east, south]: &[G; 2], start: &G) -> Self {
        let padded = |board: &G| {
            let mut rows = [0; 64 + 2 * TOP];
            rows[TOP..][..board.height()].copy_from_slice(board.words());
            rows
        };
        Self { east: padded(east), south: padded(south), seen: padded(start), front: padded(start) }
    }

    #[inline]
    pub fn front(&self) -> &[u64] {
        &self.front[TOP..]
    }
}

dispatch! {
    /// As [`step_packed`].
    pub(super) fn step_rows(rows: &mut Rows) -> bool = step_kernel::<_>
}

#[inline(always)]
fn step_kernel<V: Vector>(_: V::Cpu, Rows { east, south, seen, front }: &mut Rows) -> bool {
    let (mut next, mut gained) = ([0; 64], 0);
    for (y, next) in (TOP..TOP + 64).zip(&mut next) {
        let sideways = (front[y] & east[y]) << 1 | (front[y] >> 1 & east[y]);
        *next = (sideways | (front[y - 1] & south[y - 1]) | (front[y + 1] & south[y])) & !seen[y];
        seen[y] |= *next;
        gained |= *next;
    }
    front[TOP..TOP + 64].copy_from_slice(&next);
    gained != 0
}
