//! bitply's second kernel, on the boards of the first. It finds the first steps that may be articulation points before
//! it floods, so that most windows take one flood. `c/bitply_room.h` has the same method, with steps chosen for the
//! judge's prices.

use crate::ladder::level;
use crate::v1::{FIRST_STEPS, Links, read};
use crate::window::HEAD;
use crate::{Rooms, Window};
use bitply_core::simd::Isa;
use fearless_simd::prelude::*;

/// The four counts. This kernel will never change: a faster one gets a new number.
pub fn rooms_v2(isa: Isa, window: &Window) -> Rooms {
    fearless_simd::dispatch!(level(isa), simd => count(simd, window))
}

#[inline(always)]
fn count<S: Simd>(simd: S, window: &Window) -> Rooms {
    let (free, links) = read(simd, window);
    let firsts = (0..4).fold(0, |tiles, side| tiles | (FIRST_STEPS[side] * u64::from(window.open[HEAD][side]))) & free;
    let groups = groups(links, firsts);
    let cuts = groups >> 1 & firsts;
    let (mut rooms, mut region) = ([-1; 4], 0);

    // The steps that may cut go first, because the parts around one add up to the region that the others need.
    for (side, first) in FIRST_STEPS.into_iter().enumerate() {
        if cuts & first == 0 {
            continue;
        }
        let (mut seconds, blocked) = (links.neighbours(first), links.without(first));
        let dead_end = dead_end(links, side);
        let has_two_groups = groups & first == 0;
        if has_two_groups && dead_end != 0 && region & first == 0 {
            region = links.flood(first);
        }
        let mut most = 0;
        if has_two_groups && region & first != 0 {
            let part = if dead_end != 0 { region & dead_end } else { blocked.flood(seconds & seconds.wrapping_neg()) };
            most = part.count_ones().max(region.count_ones() - 1 - part.count_ones());
        } else {
            region = first;
            while seconds != 0 {
                let part = blocked.flood(seconds & seconds.wrapping_neg());
                seconds &= !part;
                region |= part;
                most = most.max(part.count_ones());
            }
        }
        rooms[side] = most as i32;
    }

    for (room, first) in rooms.iter_mut().zip(FIRST_STEPS) {
        if firsts & !cuts & first != 0 {
            if region & first == 0 {
                region = links.flood(first);
            }
            *room = region.count_ones() as i32 - 1;
        }
    }
    rooms
}

/// For each first step, the number of groups that its neighbours form: its links, less the squares of four links that
/// join two of them. Each square cancels the link that comes before it, clockwise.
///
/// A count is at most 3, as no link leads to the head, so it fits in the tile's bit and the next:
///
/// ```text
/// bit     36 35 .. 29 28 27 26 .. 20 19
/// count   east     south north    west
/// ```
#[inline(always)]
fn groups(Links { east, south }: Links, firsts: u64) -> u64 {
    let squares = east & south & east >> 1 & south >> 8;
    let uncancelled = [east ^ squares, south ^ squares << 8, (east ^ squares << 1) << 8, (south ^ squares) << 1];
    uncancelled.into_iter().map(|links| links & firsts).sum()
}

/// A ray from a first step to the window's edge, at right angles to the move, that the step is linked to and that no
/// link leaves sideways. It is 0 if there is none.
///
/// ```text
/// r r r N r r r
/// . . . @ . . .
/// ```
#[inline(always)]
fn dead_end(links: Links, side: usize) -> u64 {
    let first = FIRST_STEPS[side];
    let (rays, sideways) = if side.is_multiple_of(2) {
        ([first >> 24, first << 8].map(|start| start * 0x01_0101), links.south | links.south << 1)
    } else {
        ([first >> 3, first << 1].map(|start| start * 0b111), links.east | links.east << 8)
    };
    rays.into_iter().find(|ray| ray & sideways == 0 && ray & links.neighbours(first) != 0).unwrap_or(0)
}
