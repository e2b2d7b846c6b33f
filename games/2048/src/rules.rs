//! The board and its moves.

use crate::rows::{OVERFLOW_POINTS, SLIDES, look_up, slide_line, transposed};
use crate::{Move, Moves};
use bitply_core::{Cell, Rng, Symmetry, hash};
use std::array::from_fn;

/// The lowest bit of every cell.
pub(crate) const CELLS: u64 = 0x1111_1111_1111_1111;

/// A 4x4 board, exact for every tile that a game can reach.
///
/// It is written, and parsed, as rows of tile values from the top:
/// `2,0,0,0/0,4,0,0/0,0,0,0/0,0,0,0`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Board {
    /// The low four bits of each cell's exponent, the top left cell lowest. 0 is no tile.
    pub(crate) low: u64,
    /// The fifth bit of each: 0 until a 65,536 appears, and so on the fast paths.
    pub(crate) high: u16,
}

/// What a move does, before the new tile comes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Slide {
    /// The afterstate.
    pub board: Board,
    /// The points gained.
    pub score: u32,
    /// The pairs of tiles that merged.
    pub merges: u32,
    /// Whether anything changed, which is what makes a move legal.
    pub moved: bool,
}

/// A new tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spawn {
    pub(crate) index: u8,
    pub(crate) is_four: bool,
}

impl Spawn {
    /// Where it lands.
    pub fn cell(self) -> Cell {
        Cell::new(usize::from(self.index % 4), usize::from(self.index / 4))
    }

    /// 2 or 4.
    pub fn tile(self) -> u32 {
        2 << u32::from(self.is_four)
    }

    #[inline]
    fn drawn(index: u32, rng: &mut Rng) -> Self {
        Self { index: index as u8, is_four: rng.below(10) == 0 }
    }
}

/// The lowest bit of each cell whose four bits are not all 0.
#[inline(always)]
pub(crate) fn nonzero(cells: u64) -> u64 {
    let folded = cells | cells >> 2;
    (folded | folded >> 1) & CELLS
}

impl Board {
    /// No tiles.
    pub const EMPTY: Self = Self { low: 0, high: 0 };

    /// The start of a game: two random tiles.
    #[inline]
    pub fn new_game(rng: &mut Rng) -> Self {
        let first = Spawn::drawn(rng.below(16), rng);
        let among_the_rest = rng.below(15);
        let second = Spawn::drawn(among_the_rest + u32::from(among_the_rest >= first.index.into()), rng);
        Self::EMPTY.with(first).with(second)
    }

    #[inline]
    pub(crate) fn from_exponents(exponents: [u8; 16]) -> Self {
        exponents.iter().rev().fold(Self::EMPTY, |board, &exponent| Self {
            low: board.low << 4 | u64::from(exponent & 15),
            high: board.high << 1 | u16::from(exponent >> 4),
        })
    }

    /// The cells in reading order: 0 for no tile, and `k` for the tile `2^k`.
    #[inline]
    pub fn exponents(self) -> [u8; 16] {
        from_fn(|index| (self.low >> (4 * index) & 15) as u8 | ((self.high >> index & 1) as u8) << 4)
    }

    /// The tile values, rows from the top, with 0 for no tile.
    pub fn tiles(self) -> [[u32; 4]; 4] {
        let exponents = self.exponents();
        from_fn(|y| from_fn(|x| 1 << exponents[4 * y + x] & !1))
    }

    /// The value of the largest tile; 0 on an empty board.
    pub fn largest_tile(self) -> u32 {
        self.tiles().into_iter().flatten().max().unwrap_or(0)
    }

    /// The lowest bit of each empty cell.
    #[inline(always)]
    pub(crate) fn empty_cells(self) -> u64 {
        let low = if self.high == 0 { self.low } else { self.capped() };
        nonzero(low) ^ CELLS
    }

    /// Four bits a cell, with every larger tile shown as 32,768.
    #[cold]
    pub(crate) fn capped(self) -> u64 {
        Self::from_exponents(self.exponents().map(|exponent| exponent.min(15))).low
    }

    /// Halves the tiles above the largest missing one, until no exponent is above `most` or no tile from 8 on is
    /// missing. That keeps the order of the tiles and which of them are equal, a new 2 or 4 too, and so the legal moves.
    #[cold]
    #[cfg(feature = "arena")]
    pub(crate) fn downgraded(self, most: u8) -> Self {
        let mut exponents = self.exponents();
        while let Some(largest) = exponents.into_iter().max().filter(|&largest| largest > most) {
            let Some(missing) = (3..largest).rev().find(|exponent| !exponents.contains(exponent)) else { break };
            exponents = exponents.map(|exponent| exponent - u8::from(exponent > missing));
        }
        Self::from_exponents(exponents)
    }

    /// The same, but only if no tile that is left as it is can grow to meet a halved one within 255 moves. A search then
    /// finds just the merges of the real board.
    #[cfg(feature = "arena")]
    pub(crate) fn downgraded_exactly(self, most: u8) -> Self {
        if self.exponents().into_iter().all(|exponent| exponent <= most) {
            return self;
        }
        let smaller = self.downgraded(most);
        let pairs = || self.exponents().into_iter().zip(smaller.exponents());
        // Each run of tiles that was halved as often must stay out of reach of all below it.
        let is_apart = |(real, halved): (u8, u8)| {
            let below = pairs().filter(|&(other, its)| other - its < real - halved).map(|(_, its)| 1_u32 << its);
            real == halved || below.sum::<u32>() + 4 * 255 < 1 << halved
        };
        if pairs().all(is_apart) { smaller } else { self }
    }

    /// The number of empty cells.
    #[inline]
    pub fn empty_count(self) -> u32 {
        self.empty_cells().count_ones()
    }

    /// The moves that change the board.
    #[inline(always)]
    pub fn legal_moves(self) -> Moves {
        if self.high != 0 {
            return self.legal_moves_by_cells();
        }
        let tiles = nonzero(self.low);
        // Looks at each cell of `firsts` with its neighbour `distance` bits on. A move needs a
        // pair that is equal, or one whose tile has a gap on the side that it slides to.
        let along = |distance: u32, firsts: u64| {
            let seconds = tiles >> distance;
            let equal = tiles & !nonzero(self.low ^ self.low >> distance);
            [(equal | seconds & !tiles) & firsts != 0, (equal | tiles & !seconds) & firsts != 0]
        };
        let ([left, right], [up, down]) = (along(4, 0x0111_0111_0111_0111), along(16, CELLS >> 16));
        Moves::new([left, right, up, down])
    }

    #[cold]
    fn legal_moves_by_cells(self) -> Moves {
        Moves::new(Move::ALL.map(|mv| self.slide_by_cells(mv).0 != self))
    }

    /// Whether no move is left.
    #[inline(always)]
    pub fn is_over(self) -> bool {
        // A tile and a gap anywhere mean that some tile has a gap beside it.
        let tiles = nonzero(self.low);
        (self.high != 0 || tiles == 0 || tiles == CELLS) && self.legal_moves().is_empty()
    }

    /// Slides the tiles, and adds none.
    #[inline(always)]
    pub fn slide(self, mv: Move) -> Slide {
        let (mut board, mut score) = self.slide_by_tables(mv);
        if self.high != 0 || score >= OVERFLOW_POINTS {
            (board, score) = self.slide_by_cells(mv);
        }
        Slide { board, score, merges: board.empty_count() - self.empty_count(), moved: board != self }
    }

    /// Right only if four bits a cell hold both this board and the next.
    #[inline(always)]
    fn slide_by_tables(self, mv: Move) -> (Self, u32) {
        let (slides, way) = (&*SLIDES, mv as usize % 2);
        let (lines, low) = if matches!(mv, Move::Left | Move::Right) {
            let [a, b, c, d] = look_up(&slides.rows[way], self.low).map(u64::from);
            (self.low, a | b << 16 | c << 32 | d << 48)
        } else {
            let lines = transposed(self.low);
            let [a, b, c, d] = look_up(&slides.columns[way], lines);
            (lines, a | b << 4 | c << 8 | d << 12)
        };
        (Self { low, high: 0 }, look_up(&slides.points, lines).into_iter().sum())
    }

    #[cold]
    fn slide_by_cells(self, mv: Move) -> (Self, u32) {
        let (mut exponents, mut points) = (self.exponents(), 0);
        for line in 0..4 {
            let cells: [usize; 4] = from_fn(|step| match mv {
                Move::Left => 4 * line + step,
                Move::Right => 4 * line + 3 - step,
                Move::Up => 4 * step + line,
                Move::Down => 4 * (3 - step) + line,
            });
            let (slid, gained) = slide_line(cells.map(|cell| exponents[cell]));
            cells.into_iter().zip(slid).for_each(|(cell, exponent)| exponents[cell] = exponent);
            points += gained;
        }
        (Self::from_exponents(exponents), points)
    }

    /// A new tile by the rules: on a uniformly random empty cell, and a 4 one time in ten.
    /// `None` on a full board.
    #[inline]
    pub fn random_spawn(self, rng: &mut Rng) -> Option<Spawn> {
        let empty = self.empty_cells();
        if empty == 0 {
            return None;
        }
        // The product holds in each cell the number of empty cells before it. Adding 15 - pick
        // would overflow a cell, so even and odd cells are compared apart, a byte each: bit 4 of
        // a byte is then set where more than `pick` empty cells came before.
        const BYTES: u64 = 0x0101_0101_0101_0101;
        let before = (empty << 4).wrapping_mul(CELLS);
        let pick = rng.below(((before >> 60) + (empty >> 60)) as u32);
        let past = |counts: u64| ((counts & (15 * BYTES)) + u64::from(15 - pick) * BYTES) >> 4 & BYTES;
        let cells_past = (past(before) + past(before >> 4)).wrapping_mul(BYTES) >> 56;
        Some(Spawn::drawn(15 - cells_past as u32, rng))
    }

    /// Each tile that can come, with its probability.
    pub fn spawns(self) -> impl Iterator<Item = (Spawn, f64)> {
        let (empty, each_cell) = (self.empty_cells(), 1.0 / f64::from(self.empty_count()));
        (0..16).filter(move |index| empty >> (4 * index) & 1 != 0).flat_map(move |index| {
            [(false, 0.9), (true, 0.1)].map(|(is_four, share)| (Spawn { index, is_four }, share * each_cell))
        })
    }

    /// The board with a tile that [`random_spawn`](Self::random_spawn) drew for it.
    #[must_use]
    #[inline]
    pub fn with(self, spawn: Spawn) -> Self {
        Self { low: self.low | 1 << (4 * spawn.index + u8::from(spawn.is_four)), ..self }
    }

    /// A whole turn: the slide, then a random tile. An illegal move changes and draws nothing.
    #[inline]
    pub fn play(self, mv: Move, rng: &mut Rng) -> Slide {
        let mut slide = self.slide(mv);
        if slide.moved
            && let Some(spawn) = slide.board.random_spawn(rng)
        {
            slide.board = slide.board.with(spawn);
        }
        slide
    }

    /// The board turned or reflected.
    #[must_use]
    #[inline]
    pub fn transformed(self, symmetry: Symmetry) -> Self {
        let turn = |mut cells: u64| {
            if symmetry.transpose {
                cells = transposed(cells);
            }
            if symmetry.mirror {
                // Reversing all sixteen cells mirrors and flips at once.
                let low_halves = 0x0f0f_0f0f_0f0f_0f0f;
                cells = (cells >> 4 & low_halves | (cells & low_halves) << 4).swap_bytes();
            }
            if symmetry.flip != symmetry.mirror {
                let even_rows = 0x0000_ffff_0000_ffff;
                cells = (cells >> 16 & even_rows | (cells & even_rows) << 16).rotate_left(32);
            }
            cells
        };
        if self.high == 0 {
            return Self { low: turn(self.low), high: 0 };
        }
        let fifth_bits = Self::from_exponents(self.exponents().map(|exponent| exponent >> 4));
        let turned = Self { low: turn(fifth_bits.low), high: 0 }.exponents();
        Self { low: turn(self.low), high: Self::from_exponents(turned.map(|bit| bit << 4)).high }
    }

    /// A hash for transposition tables. Boards below 65,536 never share one.
    #[inline]
    pub fn key(self) -> u64 {
        hash::mix(self.low ^ u64::from(self.high).wrapping_mul(0xd6e8_feb8_6659_fd93))
    }
}

#[cfg(all(feature = "unit-tests", feature = "arena"))]
impl Board {
    /// From empty to full, with tiles from a band anywhere up to 131,072. A narrow one makes many merge.
    pub(crate) fn scattered(rng: &mut Rng) -> Self {
        let (fill, top, band) = (rng.below(12), 1 + rng.below(17), 1 + rng.below(10));
        let mut exponent = || if rng.below(8) < fill { top.saturating_sub(rng.below(band)).max(1) as u8 } else { 0 };
        Self::from_exponents(from_fn(|_| exponent()))
    }
}
