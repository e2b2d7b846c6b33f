//! All of a piece's floored patterns at once.
//!
//! A floored pattern has an `o` right on a `#`, so it can only match with that `o` on top of one of the ten
//! columns: its anchor. Seen from an anchor, a column is nine rows and whether anything is above them.
//! A table for each distance gives the set of patterns that such a view allows, a bit for each.
//! So a hundred lookups try every pattern in every place, with no branch, and the lowest bit left wins.

use crate::field::GROUND;
use crate::lanes::*;
use crate::{Field, HEIGHT, Pattern, WIDTH};
use bitply_core::dispatch;
use bitply_core::simd::{Block, Vector};
use fearless_simd::{mask32x16, u64x2, u64x4, u64x8};
use std::array::from_fn;
use std::hint::black_box;
use std::ops::Range;
use std::slice::from_raw_parts;

/// A view has this many rows below the anchor, and as many above.
pub(crate) const REACH: i32 = GROUND as i32;
pub(crate) const ROWS: u32 = 2 * GROUND + 1;
/// The bit of a view that says that the column goes on above it.
const HIGHER: u32 = 1 << ROWS;
const VIEWS: usize = 2 * HIGHER as usize;
/// A little more than a table, so that the same view in each does not fall in the same set of the cache.
const PITCH: usize = VIEWS + 12;
pub(super) const DISTANCES: usize = 2 * WIDTH - 1;
/// After the views come the sets that the walls, the floor and the top allow, by anchor and height.
const BOUNDS: usize = DISTANCES * PITCH;
const HEIGHTS: usize = 32;

/// The piece's column to anchor a pattern by, if it has a floor from which all its cells are in view.
pub(crate) fn anchor_of(pattern: &Pattern) -> Option<usize> {
    let [_, [bottom, top]] = pattern.bounds();
    pattern.supports().find(|&x| [bottom, top].iter().all(|y| (y - pattern.shape.bottom(x) as i32).abs() <= REACH))
}

#[repr(C, align(64))]
pub(crate) struct Tables {
    /// By field column and anchor, where the table for their distance starts, and a mask that is zero if no pattern looks there.
    starts: [Lanes; WIDTH],
    looks: [Lanes; WIDTH],
    /// The words in a set: 2, 4 or 8.
    words: usize,
    blocks: Vec<Block>,
}

/// What the patterns demand of the column at one distance.
#[derive(Clone, Copy, Default)]
pub(super) struct Demand {
    pub(super) full: u32,
    pub(super) empty: u32,
}

/// The first pattern that matches, and the anchors of its lowest matches. If none does, `bit` is past the last pattern.
#[derive(Clone, Copy)]
pub(super) struct Match {
    pub(super) bit: u32,
    pub(super) anchors: u16,
    pub(super) height: u32,
}

/// Where the walls, the floor and the top let a pattern's anchor be.
pub(super) struct Bounds {
    pub(super) anchors: Vec<usize>,
    pub(super) heights: Range<usize>,
}

impl Tables {
    pub(crate) const MOST_PATTERNS: usize = Block::BITS;

    /// Each pattern comes with its anchor. A set has room for `room` patterns.
    pub(super) fn new(patterns: &[(&Pattern, usize)], room: usize) -> Self {
        let words = room.div_ceil(64).next_power_of_two().max(2);
        let blocks = vec![Block::ZERO; ((BOUNDS + WIDTH * HEIGHTS) * words).div_ceil(Block::WORDS)];
        let mut tables = Self { words, blocks, starts: [[0; LANES]; WIDTH], looks: [[0; LANES]; WIDTH] };
        let demands = Vec::from_iter(patterns.iter().map(|&(pattern, anchor)| demands(pattern, anchor)));
        for distance in 0..DISTANCES {
            let column = Vec::from_iter(demands.iter().map(|demands| demands[distance]));
            let is_used = column.iter().any(|demand| demand.full | demand.empty != 0);
            tables.fill_views(distance, &column, if is_used { VIEWS } else { 1 });
            for (x, anchor) in (0..WIDTH)
                .filter_map(|x| Some((x, (x + WIDTH - 1).checked_sub(distance)?)))
                .filter(|pair| pair.1 < WIDTH)
            {
                tables.starts[x][anchor] = (distance * PITCH) as u32;
                tables.looks[x][anchor] = if is_used { u32::MAX } else { 0 };
            }
        }
        for (bit, &(pattern, anchor)) in patterns.iter().enumerate() {
            tables.fill_bounds(bit, pattern, anchor);
        }
        tables
    }

    fn word(&mut self, set: usize, word: usize) -> &mut u64 {
        let place = set * self.words + word;
        &mut self.blocks[place / Block::WORDS].0[place % Block::WORDS]
    }

    fn fill_views(&mut self, distance: usize, demands: &[Demand], count: usize) {
        for (word, demands) in demands.chunks(64).enumerate() {
            let refusing = |row: usize, is_full: bool| {
                let refuses = |demand: &Demand| (if is_full { demand.empty } else { demand.full }) >> row & 1;
                (0..).zip(demands).fold(0, |set: u64, (bit, demand)| set | u64::from(refuses(demand)) << bit)
            };
            let refusals: [[u64; 2]; ROWS as usize + 1] =
                from_fn(|row| [false, true].map(|is_full| refusing(row, is_full)));
            for view in 0..count {
                let refused = refusals.iter().enumerate().fold(0, |set, (row, by_cell)| set | by_cell[view >> row & 1]);
                *self.word(distance * PITCH + view, word) = !refused;
            }
        }
    }

    fn fill_bounds(&mut self, bit: usize, pattern: &Pattern, anchor: usize) {
        let Bounds { anchors, heights } = bounds(pattern, anchor);
        for anchor in anchors {
            for height in heights.clone() {
                *self.word(BOUNDS + anchor * HEIGHTS + height, bit / 64) |= 1 << (bit % 64);
            }
        }
    }

    #[inline(always)]
    pub(super) fn first_match(&self, isa: bitply_core::simd::Isa, field: &Field) -> Match {
        match self.words {
            2 => look_up_128(isa, self, field),
            4 => look_up_256(isa, self, field),
            _ => look_up_512(isa, self, field),
        }
    }
}

pub(super) fn bounds(pattern: &Pattern, anchor: usize) -> Bounds {
    let (shape, [[left, right], [bottom, top]]) = (pattern.shape, pattern.bounds());
    let fits = |&column: &i32| {
        let is_wall = |x: i32| !(0..WIDTH as i32).contains(&(column + x));
        column + left >= -1
            && column + right <= WIDTH as i32
            && pattern.tests.iter().all(|test| test.is_full || !is_wall(test.x))
    };
    let anchors = (0..=(WIDTH - shape.width()) as i32).filter(fits).map(|column| column as usize + anchor).collect();
    // The views show the floor as full, so only what lies under it is left to refuse.
    let [lowest, end] = [(-1 - bottom).max(0), HEIGHT as i32 - top].map(|row| row as usize + shape.bottom(anchor));
    Bounds { anchors, heights: lowest..end }
}

pub(super) fn demands(pattern: &Pattern, anchor: usize) -> [Demand; DISTANCES] {
    let (mut demands, shape) = ([Demand::default(); DISTANCES], pattern.shape);
    let place = |x: i32, y: i32| ((x + WIDTH as i32 - 1) as usize - anchor, y - shape.bottom(anchor) as i32 + REACH);
    for test in &pattern.tests {
        let (distance, row) = place(test.x, test.y);
        *if test.is_full { &mut demands[distance].full } else { &mut demands[distance].empty } |= 1 << row;
    }
    for x in 0..shape.width() {
        let (distance, row) = place(x as i32, shape.bottom(x) as i32);
        demands[distance].empty |= u32::MAX << row;
    }
    demands
}

dispatch! { fn look_up_128(tables: &Tables, field: &Field) -> Match = look_up::<_, 2> }
dispatch! { fn look_up_256(tables: &Tables, field: &Field) -> Match = look_up::<_, 4> }
dispatch! { fn look_up_512(tables: &Tables, field: &Field) -> Match = look_up::<_, 8> }

#[inline(always)]
fn look_up<V: Vector, const WORDS: usize>(cpu: V::Cpu, tables: &Tables, field: &Field) -> Match {
    let simd = V::token(cpu);
    match WORDS {
        2 => look_up_in(simd, tables, field, u64x2::load_array(simd, [!0; 2])),
        4 => look_up_in(simd, tables, field, u64x4::load_array(simd, [!0; 4])),
        _ => look_up_in(simd, tables, field, u64x8::load_array(simd, [!0; 8])),
    }
}

#[inline(always)]
#[allow(unsafe_code)]
fn look_up_in<S: Simd, Set: SimdInt<S, Element = u64>>(simd: S, tables: &Tables, field: &Field, all: Set) -> Match {
    assert!(tables.words == Set::LEN);
    let (heights, words) = (field.heights(simd), Set::LEN as u32);
    let mut places = [heights; WIDTH + 1];
    // Loading a number from memory is cheaper than taking it out of a vector.
    let columns = &black_box(field).0;
    for x in 0..WIDTH {
        let view = splat(simd, columns[x]) >> heights;
        let place = view.min(view & (HIGHER - 1) | HIGHER);
        places[x] = (load(simd, &tables.starts[x]) + (place & load(simd, &tables.looks[x]))) * words;
    }
    places[WIDTH] = (load(simd, &NUMBERS) * HEIGHTS as u32 + heights + BOUNDS as u32) * words;
    let places = black_box(&places);
    let (mut sets, mut any) = ([all; WIDTH], !all);
    for (anchor, kept) in sets.iter_mut().enumerate() {
        let mut allowed = all;
        for places in places {
            // SAFETY: a view is below `VIEWS` and a height is below `HEIGHTS`, and `new` made that many sets.
            let set =
                unsafe { from_raw_parts(tables.blocks.as_ptr().cast::<u64>().add(places[anchor] as usize), Set::LEN) };
            allowed &= Set::from_slice(simd, set);
        }
        *kept = allowed;
        any |= allowed;
    }
    let word = (any.simd_ne(0).to_bitmask() | 1 << (Set::LEN - 1)).trailing_zeros() as usize % Set::LEN;
    let (sets, any) = black_box((&sets, &any));
    let (bit, mut anchors) = (any[word].trailing_zeros(), 0);
    for (anchor, set) in sets.iter().enumerate() {
        anchors |= (set[word] >> (bit % 64) & 1) << anchor;
    }
    let matched = mask32x16::from_bitmask(simd, anchors);
    let lowest = matched.select(heights, splat(simd, u32::MAX)).reduce_min();
    Match {
        bit: 64 * word as u32 + bit,
        anchors: (heights.simd_eq(lowest).to_bitmask() & anchors) as u16,
        height: lowest,
    }
}
