//! The published ways to count room, from The Loong Game's "Counting room faster".
//!
//! Their boards have bit `tile` for each tile.

use crate::window::{HEAD, neighbour};
use crate::{Rooms, Window, reference, rooms_v1, rooms_v2};
use bitply_core::simd::Isa;
use fearless_simd::prelude::*;
use fearless_simd::{Level, u8x16, u64x2};

/// A way to count room.
pub type Counter = fn(Isa, &Window) -> Rooms;

/// Every bitboard rung gets the instruction set, so that none wins by the compiler's help alone.
macro_rules! compiled {
    (|$simd:pat_param, $window:ident| $count:expr) => {
        |isa, $window| fearless_simd::dispatch!(level(isa), $simd => $count)
    };
}

/// Every rung by name: the published ones in their order, then bitply's. `c/ladder.h` has the same.
pub const RUNGS: &[(&str, Counter)] = &[
    ("heap queue", |_, window| reference::rooms(window)),
    ("array queue", |_, window| reference::rooms_by_array_queue(window)),
    ("bitboard", compiled!(|_, window| Masks::by_loop(window).rooms::<false>(Masks::neighbours))),
    ("one flood a region", compiled!(|_, window| Masks::by_loop(window).rooms::<true>(Masks::neighbours))),
    ("inline assembly", compiled!(|_, window| Masks::by_loop(window).rooms::<true>(Masks::neighbours_in_assembly))),
    ("two floods a vector", compiled!(|simd, window| rooms_by_pairs(simd, window))),
    ("shuffled masks", compiled!(|simd, window| Masks::by_shuffles(simd, window).rooms::<true>(Masks::neighbours))),
    ("v1", rooms_v1),
    ("v2", rooms_v2),
];

/// These kernels need byte shuffles, which `Vector` does not have.
#[inline]
pub(crate) fn level(isa: Isa) -> Level {
    isa.level().unwrap_or(Level::fallback())
}

pub(crate) struct Masks {
    pub free: u64,
    /// The tiles that can be left to the north, east, south and west.
    open: [u64; 4],
}

impl Masks {
    #[inline(always)]
    fn new(occupied: u64, [north, east, south, west]: [u64; 4]) -> Self {
        const ALL: u64 = (1 << 49) - 1;
        const FIRST_COLUMN: u64 = ALL / 0x7f;
        Self {
            free: ALL & !occupied,
            open: [north & !0x7f, east & !(FIRST_COLUMN << 6), south & ALL >> 7, west & !FIRST_COLUMN],
        }
    }

    #[inline(always)]
    pub fn by_loop(window: &Window) -> Self {
        let (mut occupied, mut open) = (0, [0; 4]);
        for tile in 0..49 {
            occupied |= u64::from(window.occupied[tile]) << tile;
            for (mask, is_open) in open.iter_mut().zip(window.open[tile]) {
                *mask |= u64::from(is_open) << tile;
            }
        }
        Self::new(occupied, open)
    }

    #[inline(always)]
    fn by_shuffles<S: Simd>(simd: S, window: &Window) -> Self {
        let (mut occupied, mut open) =
            (u64::from(window.occupied[48]) << 48, window.open[48].map(|bit| u64::from(bit) << 48));
        for tile in [0, 16, 32] {
            let mut fours = [u8x16::splat(simd, 0); 4];
            for (four, bytes) in fours.iter_mut().zip(window.open[tile..].as_flattened().chunks_exact(16)) {
                *four = u8x16::from_slice(simd, bytes);
            }
            let [a, b, c, d] = fours;
            let (upper, lower) = ([a.unzip_low(b), a.unzip_high(b)], [c.unzip_low(d), c.unzip_high(d)]);
            for side in 0..2 {
                open[side] |= upper[side].unzip_low(lower[side]).simd_eq(1).to_bitmask() << tile;
                open[side + 2] |= upper[side].unzip_high(lower[side]).simd_eq(1).to_bitmask() << tile;
            }
            occupied |= u8x16::from_slice(simd, &window.occupied[tile..tile + 16]).simd_eq(1).to_bitmask() << tile;
        }
        Self::new(occupied, open)
    }

    #[inline(always)]
    pub fn neighbours(&self, tiles: u64) -> u64 {
        let [north, east, south, west] = self.open;
        (tiles & north) >> 7 | (tiles & east) << 1 | (tiles & south) << 7 | (tiles & west) >> 1
    }

    #[cfg(not(target_arch = "x86_64"))]
    fn neighbours_in_assembly(&self, tiles: u64) -> u64 {
        self.neighbours(tiles)
    }

    #[cfg(target_arch = "x86_64")]
    #[allow(unsafe_code)]
    #[inline(always)]
    fn neighbours_in_assembly(&self, tiles: u64) -> u64 {
        let [mut north, east, south, west] = self.open;
        // SAFETY: these are baseline instructions, and they touch only the registers that are named.
        unsafe {
            std::arch::asm!(
                "and {n}, {tiles}; and {e}, {tiles}; and {s}, {tiles}; and {w}, {tiles}",
                "shr {n}, 7; shl {e}, 1; shl {s}, 7; shr {w}, 1",
                "or {n}, {e}; or {s}, {w}; or {n}, {s}",
                tiles = in(reg) tiles,
                n = inout(reg) north,
                e = inout(reg) east => _,
                s = inout(reg) south => _,
                w = inout(reg) west => _,
                options(pure, nomem, nostack),
            );
        }
        north
    }

    /// The tile of a first move, or no tile if the move is impossible.
    #[inline(always)]
    pub fn first_step(&self, side: usize) -> u64 {
        self.neighbours(1 << HEAD) & self.free & neighbour(HEAD, side).map_or(0, |tile| 1 << tile)
    }

    #[inline(always)]
    fn rooms<const ONCE_A_REGION: bool>(&self, grow: impl Fn(&Self, u64) -> u64) -> Rooms {
        let mut rooms = [-1; 4];
        for (side, room) in rooms.iter_mut().enumerate() {
            let first = self.first_step(side);
            let allowed = self.free & !first;
            let mut seconds = self.neighbours(first) & allowed;
            *room += i32::from(first != 0);
            while seconds != 0 {
                let second = seconds & seconds.wrapping_neg();
                let (mut region, mut before) = (second, 0);
                while region != before {
                    before = region;
                    region |= grow(self, region) & allowed;
                }
                seconds &= !if ONCE_A_REGION { region } else { second };
                *room = (*room).max(region.count_ones() as i32);
            }
        }
        rooms
    }
}

/// Two first moves at a time, one in each half of a vector.
#[inline(always)]
fn rooms_by_pairs<S: Simd>(simd: S, window: &Window) -> Rooms {
    let (masks, none) = (Masks::by_loop(window), u64x2::splat(simd, 0));
    let [north, east, south, west] = masks.open;
    let mut rooms = [-1; 4];
    for (pair, side) in rooms.as_chunks_mut().0.iter_mut().zip([0, 2]) {
        let firsts = [masks.first_step(side), masks.first_step(side + 1)];
        *pair = firsts.map(|first| -i32::from(first == 0));
        let allowed = !u64x2::load_array(simd, firsts) & masks.free;
        let mut seconds = u64x2::load_array(simd, firsts.map(|first| masks.neighbours(first))) & allowed;
        while seconds.simd_eq(none).any_false() {
            let mut tiles = seconds & (none - seconds);
            let mut added = tiles;
            while added.simd_eq(none).any_false() {
                added = ((tiles & north) >> 7 | (tiles & east) << 1 | (tiles & south) << 7 | (tiles & west) >> 1)
                    & allowed
                    & !tiles;
                tiles |= added;
            }
            seconds &= !tiles;
            for (room, region) in pair.iter_mut().zip(tiles.to_array()).filter(|(_, region)| *region != 0) {
                *room = (*room).max(region.count_ones() as i32);
            }
        }
    }
    rooms
}
