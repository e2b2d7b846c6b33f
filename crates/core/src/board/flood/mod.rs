//! Flood fills: reachability, connected components, breadth-first distances and Voronoi territory.

mod dense;
mod front;
// A bundle has no room for it, and a contest's boards are small.
#[cfg(feature = "simd")]
mod large;
mod layers;
mod lookahead;
mod strips;
mod worklist;

use super::BitGrid;
use super::grid::{assert_same_size, emptied};
use super::words::window;
use crate::simd::Isa;
use alloc::vec::Vec;
use front::Front;
pub use layers::Layers;

/// A smaller board does not repay being rearranged.
const LEAST_WORDS_TO_CUT: usize = 6;

/// Where one can walk on a board, a step north, east, south or west at a time.
///
/// Starting cells that are not open are left out, so open them first if they are occupied.
/// Every method panics if given a board of another size.
///
/// ```
/// use bitply_core::{BitGrid, Bitboard, Cell, Terrain};
///
/// let walls: Bitboard<5, 3> = "
///     ..#..
///     .#...
///     #...#".parse()?;
/// let corner = Bitboard::EMPTY.with(Cell::new(0, 0));
/// assert_eq!(Terrain::new(!walls).reach(&corner).count(), 3);
/// assert_eq!(Terrain::new(!walls).regions().count(), 2);
/// assert_eq!(Terrain::torus(!walls).regions().count(), 1);
/// # Ok::<(), bitply_core::ParseBoardError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Terrain<G> {
    open: G,
    /// The cells joined to the next one east, and those joined to the next one south.
    links: [G; 2],
    /// On a torus, the cells of the first column and of the first row that are joined to the last.
    seams: Option<[G; 2]>,
    isa: Option<Isa>,
}

impl<G: BitGrid> Terrain<G> {
    /// A flat board, on which the cells of `open` can be walked.
    #[inline]
    pub fn new(open: G) -> Self {
        let links = [joined(&open, 1, 0), joined(&open, 0, 1)];
        Self { open, links, seams: None, isa: None }
    }

    /// A board whose opposite edges meet.
    pub fn torus(open: G) -> Self {
        let (last_x, last_y) = (open.width() as isize - 1, open.height() as isize - 1);
        Self { seams: Some([joined(&open, last_x, 0), joined(&open, 0, last_y)]), ..Self::new(open) }
    }

    /// Adds walls between cells: on the east side of the cells in `east`, and on the south side of
    /// those in `south`. A wall stops steps both ways.
    #[must_use]
    pub fn with_walls(mut self, east: &G, south: &G) -> Self {
        self.links[0] -= east;
        self.links[1] -= south;
        if let Some([across, down]) = &mut self.seams {
            *across -= &east.translate(1 - east.width() as isize, 0);
            *down -= &south.translate(0, 1 - south.height() as isize);
        }
        self
    }

    /// Uses this instruction set rather than the fastest. The results are the same.
    #[must_use]
    pub fn with_isa(self, isa: Isa) -> Self {
        Self { isa: Some(isa), ..self }
    }

    /// Every cell that can be reached from any of `from`.
    #[inline]
    pub fn reach(&self, from: &G) -> G {
        let mut reached = self.open_among(from);
        if let [word] = reached.words_mut() {
            *word = self.reach_in_one_word(*word);
            return reached;
        }
        let is_done = match reached.words().len() {
            ..LEAST_WORDS_TO_CUT => false,
            #[cfg(feature = "simd")]
            large::LEAST_WORDS.. => large::flood(self, &mut reached),
            _ => strips::fits(&reached) && strips::flood(self.isa(), &self.links, &mut reached),
        };
        if !is_done || self.seams.is_some() {
            worklist::flood(self, &mut reached, None);
        }
        reached
    }

    /// The connected regions, in the reading order of their first cells.
    pub fn regions(&self) -> impl Iterator<Item = G> + '_ {
        let (mut left, mut word) = (self.open.clone(), 0);
        core::iter::from_fn(move || {
            word += left.words()[word..].iter().position(|&bits| bits != 0)?;
            let mut first = emptied(&left);
            first.words_mut()[word] = 1 << left.words()[word].trailing_zeros();
            let region = self.reach(&first);
            left -= &region;
            Some(region)
        })
    }

    /// The cells at distance 0, 1, 2 and so on from the nearest of `from`.
    ///
    /// ```
    /// use bitply_core::{BitGrid, Bitboard, Cell, Terrain};
    ///
    /// let terrain = Terrain::new(Bitboard::<3, 3>::FULL);
    /// let mut layers = terrain.layers(&Bitboard::EMPTY.with(Cell::new(0, 0)));
    /// let mut sizes = Vec::new();
    /// while let Some((_distance, cells)) = layers.next_layer() {
    ///     sizes.push(cells.count());
    /// }
    /// assert_eq!(sizes, [1, 2, 3, 2, 1]);
    /// ```
    #[inline]
    pub fn layers(&self, from: &G) -> Layers<'_, G> {
        Layers::new(self, self.open_among(from))
    }

    /// The Voronoi regions: for each side, the cells that it reaches before every other. A tie belongs to nobody.
    ///
    /// ```
    /// use bitply_core::{Bitboard, Cell, Terrain};
    ///
    /// let [left, right] = [0, 4].map(|x| Bitboard::<5, 1>::EMPTY.with(Cell::new(x, 0)));
    /// let owned = Terrain::new(Bitboard::FULL).territory([&left, &right]);
    /// assert_eq!(owned.map(|cells| cells.to_string()), ["##...", "...##"]);
    /// ```
    pub fn territory<const SIDES: usize>(&self, starts: [&G; SIDES]) -> [G; SIDES] {
        let mut owned = starts.map(|start| self.open_among(start));
        if !self.claim_by_vectors(&mut owned) {
            self.claim(&mut owned.clone().map(Front::new), &mut owned);
        }
        owned
    }

    /// The same for a number of sides that is known only at run time.
    pub fn territories(&self, starts: &[&G]) -> Vec<G> {
        let mut owned = Vec::from_iter(starts.iter().map(|start| self.open_among(start)));
        if !self.claim_by_vectors(&mut owned) {
            self.claim(&mut Vec::from_iter(owned.iter().cloned().map(Front::new)), &mut owned);
        }
        owned
    }

    #[inline]
    fn isa(&self) -> Isa {
        self.isa.unwrap_or_else(Isa::best)
    }

    /// Returns false, having done nothing, unless there are two sides on one flat tile.
    #[inline]
    fn claim_by_vectors(&self, owned: &mut [G]) -> bool {
        let pair = <&mut [G; 2]>::try_from(owned).ok().filter(|_| self.seams.is_none() && strips::fits(&self.open));
        let Some(pair) = pair else { return false };
        dense::voronoi(self.isa(), &self.links, pair);
        let [first, second] = pair;
        for (first, second) in first.words_mut().iter_mut().zip(second.words_mut()) {
            (*first, *second) = (*first & !*second, *second & !*first);
        }
        true
    }

    #[inline]
    fn claim(&self, fronts: &mut [Front<G>], owned: &mut [G]) {
        let (mut seen, mut tied) = (emptied(&self.open), emptied(&self.open));
        while fronts.iter().any(|front| !front.is_empty()) {
            for (front, owned) in fronts.iter().zip(&mut *owned) {
                for (word, bits) in front.words() {
                    tied.words_mut()[word] |= seen.words()[word] & bits;
                    seen.words_mut()[word] |= bits;
                    owned.words_mut()[word] |= bits;
                }
            }
            // All sides go on from a tied cell, so that the cells behind it are tied too.
            fronts.iter_mut().for_each(|front| front.advance(self, &seen));
        }
        owned.iter_mut().for_each(|cells| *cells -= &tied);
    }

    #[inline]
    fn open_among(&self, cells: &G) -> G {
        assert_same_size(&self.open, cells);
        let mut open = cells.clone();
        open &= &self.open;
        open
    }

    /// Each kind of link, and how many bits lie between the two cells that it joins.
    #[inline(always)]
    fn for_each_link(&self, mut visit: impl FnMut(&[u64], usize)) {
        let (width, height, stride) = (self.open.width(), self.open.height(), self.open.stride());
        visit(self.links[0].words(), 1);
        visit(self.links[1].words(), stride);
        if let Some([across, down]) = &self.seams {
            visit(across.words(), width - 1);
            visit(down.words(), (height - 1) * stride);
        }
    }

    #[inline]
    fn reach_in_one_word(&self, mut cells: u64) -> u64 {
        loop {
            let before = cells;
            // A distance of 64 belongs to a board of one row, which has no such links.
            self.for_each_link(|links, distance| {
                cells |= (cells & links[0]).wrapping_shl(distance as u32);
                cells |= cells.wrapping_shr(distance as u32) & links[0];
            });
            if cells == before {
                return cells;
            }
        }
    }

    /// Visits the words, and the bits in them, that are one step from these bits of one word.
    #[inline(always)]
    fn for_each_neighbour(&self, word: usize, bits: u64, mut visit: impl FnMut(usize, u64)) {
        let start = 64 * word as isize;
        self.for_each_link(
            #[inline(always)]
            |links, distance| {
                let (ahead, behind) = (start + distance as isize, start - distance as isize);
                for (moving, to) in [(bits & links[word], ahead), (bits & window(links, behind), behind)] {
                    let landed = u128::from(moving) << (to & 63);
                    if landed as u64 != 0 {
                        visit((to >> 6) as usize, landed as u64);
                    }
                    if landed >> 64 != 0 {
                        visit(((to >> 6) + 1) as usize, (landed >> 64) as u64);
                    }
                }
            },
        );
    }
}

/// The cells of `open` whose partner, `dx` to the right and `dy` down, is open too.
#[inline(always)]
fn joined<G: BitGrid>(open: &G, dx: isize, dy: isize) -> G {
    let mut cells = open.translate(-dx, -dy);
    cells &= open;
    cells
}
