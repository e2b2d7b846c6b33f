//! bitply's first kernel. `c/bitply_room.h` has the same method, with steps chosen for the judge's prices.
//!
//! A board has a byte for each column and a bit in it for each row. So south is a shift left by 1,
//! and east a shift left by 8.

use crate::ladder::level;
use crate::window::HEAD;
use crate::{Rooms, Window};
use bitply_core::simd::Isa;
use fearless_simd::prelude::*;
use fearless_simd::{u8x16, u64x2};

const fn at(column: u32, row: u32) -> u64 {
    1 << (8 * column + row)
}

pub(crate) const FIRST_STEPS: [u64; 4] = [at(3, 2), at(4, 3), at(3, 4), at(2, 3)];

/// The four counts. This kernel will never change: a faster one gets a new number.
pub fn rooms_v1(isa: Isa, window: &Window) -> Rooms {
    fearless_simd::dispatch!(level(isa), simd => count(simd, window))
}

/// The open sides between two free tiles, each as the bit of the tile to its west or north.
#[derive(Clone, Copy)]
pub(crate) struct Links {
    pub east: u64,
    pub south: u64,
}

#[inline(always)]
fn count<S: Simd>(simd: S, window: &Window) -> Rooms {
    let (free, links) = read(simd, window);
    let (mut rooms, mut region) = ([-1; 4], 0);
    for (side, first) in FIRST_STEPS.into_iter().enumerate() {
        if window.open[HEAD][side] == 0 || free & first == 0 {
            continue;
        }
        rooms[side] = if links.may_be_cut_at(first) {
            let (mut seconds, mut most) = (links.neighbours(first), 0);
            region = first;
            while seconds != 0 {
                let part = links.without(first).flood(seconds & seconds.wrapping_neg());
                seconds &= !part;
                region |= part;
                most = most.max(part.count_ones());
            }
            most as i32
        } else {
            if region & first == 0 {
                region = links.flood(first);
            }
            region.count_ones() as i32 - 1
        };
    }
    rooms
}

/// The free tiles and their links. The rows fold together by shift and OR, with no bitmask.
#[inline(always)]
pub(crate) fn read<S: Simd>(simd: S, window: &Window) -> (u64, Links) {
    // A row's first four tiles and its last four overlap. 128 picks a zero.
    let from_left = u8x16::load_array(simd, [1, 5, 9, 13, 128, 128, 128, 128, 2, 6, 10, 14, 128, 128, 128, 128]);
    let from_right = u8x16::load_array(simd, [128, 128, 128, 128, 5, 9, 13, 128, 128, 128, 128, 128, 6, 10, 14, 128]);
    let (mut left, mut right, mut occupied) = (u8x16::splat(simd, 0), u8x16::splat(simd, 0), 0);
    for row in (0..7).rev() {
        let sides = window.open[7 * row..][..7].as_flattened();
        left = (left + left) | u8x16::from_slice(simd, &sides[..16]);
        right = (right + right) | u8x16::from_slice(simd, &sides[12..]);
        let mut columns = [0; 8];
        columns[..7].copy_from_slice(&window.occupied[7 * row..][..7]);
        occupied = occupied << 1 | u64::from_le_bytes(columns);
    }
    let sides: u64x2<S> = (left.swizzle_dyn_precise(from_left) | right.swizzle_dyn_precise(from_right)).bitcast();
    let ([east, south], free) = (sides.to_array().map(u64::from_le), !occupied & 0x007f_7f7f_7f7f_7f7f);
    (free, Links { east: east & free & free >> 8, south: south & free & free >> 1 })
}

impl Links {
    #[inline(always)]
    pub fn neighbours(self, tiles: u64) -> u64 {
        (tiles & self.east) << 8 | tiles >> 8 & self.east | (tiles & self.south) << 1 | tiles >> 1 & self.south
    }

    #[inline(always)]
    pub fn without(self, tile: u64) -> Self {
        Self { east: self.east & !(tile | tile >> 8), south: self.south & !(tile | tile >> 1) }
    }

    /// A square of four links joins two of a tile's neighbours without the tile. With one link more than squares, they
    /// are all joined, so the tile is no articulation point.
    #[inline(always)]
    fn may_be_cut_at(self, tile: u64) -> bool {
        let squares = self.east & self.south & self.east >> 1 & self.south >> 8;
        let corners = tile | tile >> 1 | tile >> 8 | tile >> 9;
        self.neighbours(tile).count_ones() > (squares & corners).count_ones() + 1
    }

    /// Each pass goes up to three tiles north, east and west, and by a carry all the way south.
    #[inline(always)]
    pub fn flood(self, mut tiles: u64) -> u64 {
        let Self { east, south } = self;
        let (two_east, two_south) = (east & east >> 8, south & south >> 1);
        loop {
            let before = tiles;
            tiles |= tiles >> 1 & south;
            tiles |= tiles >> 2 & two_south;
            tiles |= ((tiles & south) + south) ^ south;
            tiles |= tiles >> 8 & east | (tiles & east) << 8;
            tiles |= tiles >> 16 & two_east | (tiles & two_east) << 16;
            if tiles == before {
                return tiles;
            }
        }
    }
}
