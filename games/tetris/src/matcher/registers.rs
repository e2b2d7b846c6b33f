//! All the floored patterns of a small program at once, by tables that fit vector registers.
//!
//! A lane is an anchor, as in the [tables](super::tables), and holds a bit for each pattern. A lookup takes a few rows of
//! the column at one distance as an index, and one permute gives every anchor the patterns that those rows allow.
//! Patterns test few cells, so ten to twenty lookups cover a piece.

use super::tables::{DISTANCES, Demand, Match, bounds, demands};
use crate::lanes::*;
use crate::{Field, HEIGHT, Pattern, WIDTH};
use bitply_core::simd::Isa;
use std::array::from_fn;

/// A set has its patterns above these bits. In a key they hold the anchor's height and number:
///
/// ```text
/// bits  31..9                              8..4     3..0
///       a 1 for each pattern that fails    height   anchor
///       before the first that matches
/// ```
///
/// So the least key is the first pattern, at the lowest and then the leftmost of its anchors.
const RANK_BITS: u32 = 9;
/// Up to this height of its anchor, every pattern's top is in the field.
const HIGH: u32 = HEIGHT as u32 - 7;

#[repr(align(64))]
struct AlignedWords<const N: usize>([u32; N]);

/// The set that each index allows.
type Table = AlignedWords<32>;

struct Lookup {
    table: Table,
    /// Where the columns at its distance start, in a row of walls that has the field in the middle.
    start: u8,
    /// The lowest row of the view that is read.
    shift: u32,
    /// The most that an index may be. A test for open sky needs the rows above to count, and any other drops them.
    limit: u32,
}

#[repr(C, align(64))]
pub(super) struct Registers {
    /// What the walls allow, by anchor; and the floor and the top, by its height up to 7 and from [`HIGH`] on.
    by_anchor: Table,
    by_floor: Table,
    by_top: Table,
    lookups: Vec<Lookup>,
}

/// The bits of an index that one permute takes. `None` if the instruction set has no permute of 32-bit lanes.
pub(super) fn index_bits(isa: Isa) -> Option<u32> {
    match isa.name() {
        "avx512" => Some(5),
        "avx2" => Some(3),
        _ => None,
    }
}

impl Table {
    fn new(patterns: usize, allows: impl Fn(usize, usize) -> bool) -> Self {
        Self(from_fn(|index| (0..patterns).map(|bit| u32::from(allows(bit, index)) << RANK_BITS << bit).sum()))
    }
}

/// Lookups of so many bits that together make all the patterns' demands of the column at one distance.
fn cover(mut demands: Vec<Demand>, distance: usize, bits: u32, lookups: &mut Vec<Lookup>) {
    let (most, start) = ((1 << bits) - 1, (LANES + distance - (WIDTH - 1)) as u8);
    // Open sky goes first, as its lookups settle other rows too.
    for is_sky in [true, false] {
        let lowest_row = |demand: &Demand| match is_sky {
            true => 32 - demand.empty.leading_ones(),
            false => (demand.full | demand.empty).trailing_zeros(),
        };
        while let Some(shift @ ..32) = demands.iter().map(lowest_row).min() {
            let mut taken = Vec::new();
            for demand in &mut demands {
                // A clamped index is wrong only if its top bit is set, which these patterns refuse anyway.
                let rows = match is_sky {
                    true if lowest_row(demand) < shift + bits => u32::MAX << shift,
                    true => 0,
                    false => most << shift,
                };
                taken.push(Demand { full: (demand.full & rows) >> shift, empty: (demand.empty & rows) >> shift });
                *demand = Demand { full: demand.full & !rows, empty: demand.empty & !rows };
            }
            let allows =
                |bit: usize, rows: usize| taken[bit].full & !(rows as u32) | taken[bit].empty & rows as u32 == 0;
            let limit = if is_sky { most } else { u32::MAX };
            lookups.push(Lookup { table: Table::new(taken.len(), allows), start, shift, limit });
        }
    }
}

impl Registers {
    pub(super) const MOST_PATTERNS: usize = (32 - RANK_BITS) as usize;

    /// Each pattern comes with its anchor. `bits` is from [`index_bits`].
    pub(super) fn new(patterns: &[(&Pattern, usize)], bits: u32) -> Self {
        let bounds = Vec::from_iter(patterns.iter().map(|&(pattern, anchor)| bounds(pattern, anchor)));
        let demands = Vec::from_iter(patterns.iter().map(|&(pattern, anchor)| demands(pattern, anchor)));
        let (count, mut lookups) = (patterns.len(), Vec::new());
        for distance in 0..DISTANCES {
            cover(demands.iter().map(|demands| demands[distance]).collect(), distance, bits, &mut lookups);
        }
        Self {
            by_anchor: Table::new(count, |bit, anchor| bounds[bit].anchors.contains(&anchor)),
            by_floor: Table::new(count, |bit, height| height >= bounds[bit].heights.start),
            by_top: Table::new(count, |bit, above| HIGH as usize + above < bounds[bit].heights.end),
            lookups,
        }
    }

    /// Without `has_ties`, only the leftmost anchor is given.
    #[inline(always)]
    pub(super) fn first_match<S: Simd>(&self, simd: S, field: &Field, has_ties: bool) -> Match {
        let (key, ties) = look_up(simd, self, field);
        let anchors = if has_ties { ties } else { 1 << (key % LANES as u32) };
        Match { bit: (key >> RANK_BITS).count_ones(), anchors, height: key >> 4 & 31 }
    }
}

/// The least key, and the anchors whose keys differ from it only in their number.
#[inline(always)]
fn look_up<S: Simd>(simd: S, registers: &Registers, field: &Field) -> (u32, u16) {
    let (heights, numbers, full) = (field.heights(simd), load(simd, &NUMBERS), splat(simd, u32::MAX));
    // An unaligned load moves the columns sideways, and brings in the walls.
    let mut columns = AlignedWords([u32::MAX; 3 * LANES]);
    numbers.simd_lt(WIDTH as u32).select(load(simd, &field.0), full).store_slice(&mut columns.0[LANES..2 * LANES]);
    let mut sets = load(simd, &registers.by_anchor.0)
        & permute(&registers.by_floor, heights.min(splat(simd, 7)))
        & permute(&registers.by_top, (heights.max(splat(simd, HIGH)) - HIGH).min(splat(simd, 7)));
    for lookup in &registers.lookups {
        let columns = load(simd, &columns.0[usize::from(lookup.start) % (2 * LANES)..]);
        sets &= permute(
            &lookup.table,
            (columns >> splat(simd, lookup.shift % 32) >> heights).min(splat(simd, lookup.limit)),
        );
    }
    let keys = (sets - 1) & !sets & (heights << 4 | numbers | u32::MAX << RANK_BITS);
    let key = keys.reduce_min();
    (key, (keys >> 4_u32).simd_eq(key >> 4).to_bitmask() as u16)
}

/// Each lane's entry of the table, by the low [`index_bits`] of the lane.
#[inline(always)]
fn permute<S: Simd>(table: &Table, indices: u32x16<S>) -> u32x16<S> {
    let simd = indices.simd;
    #[cfg(target_arch = "x86_64")]
    {
        use fearless_simd::{Level, kernel};
        use std::arch::x86_64::{_mm256_permutevar8x32_epi32, _mm512_permutex2var_epi32};
        kernel!(
            #[inline(always)]
            fn of_32(cpu: Avx512, table: &Table, indices: Lanes) -> Lanes {
                let (low, high) = (load(cpu, &table.0), load(cpu, &table.0[LANES..]));
                let found = _mm512_permutex2var_epi32(low.into(), load(cpu, &indices).into(), high.into());
                fearless_simd::SimdInto::<u32x16<_>, _>::simd_into(found, cpu).to_array()
            }
        );
        kernel!(
            #[inline(always)]
            fn of_8(cpu: Avx2, table: &Table, indices: Lanes) -> Lanes {
                use fearless_simd::{SimdCombine, SimdFrom, u32x8};
                let (table, (low, high)) = (u32x8::from_slice(cpu, &table.0[..8]).into(), load(cpu, &indices).split());
                let low = u32x8::simd_from(cpu, _mm256_permutevar8x32_epi32(table, low.into()));
                low.combine(u32x8::simd_from(cpu, _mm256_permutevar8x32_epi32(table, high.into()))).to_array()
            }
        );
        match simd.level() {
            Level::Avx512(cpu) => return load(simd, &of_32(cpu, table, indices.to_array())),
            Level::Avx2(cpu) => return load(simd, &of_8(cpu, table, indices.to_array())),
            _ => {}
        }
    }
    load(simd, &indices.to_array().map(|index| table.0[index as usize % 8]))
}
