//! The flood of a large open board: a queue of tiles, each flooded by strips.

use crate::BitGrid;
use crate::board::flood::strips::{ROWS, Strips, cut, flood_strips, paste};
use crate::simd::{Block, Isa};
use alloc::collections::VecDeque;
use alloc::vec;
use alloc::vec::Vec;

/// On average over the tiles. A maze crosses their edges far more often, and the worklist does it better.
const MOST_VISITS: usize = 8;
const LAST_STRIP: usize = Block::WORDS - 1;

/// Grows `reached`, ignoring the seams of a torus. Returns whether it has stopped growing.
pub(super) fn flood<G: BitGrid>(isa: Isa, [east, south]: &[G; 2], reached: &mut G) -> bool {
    let (across, down) = (reached.width().div_ceil(64), reached.height().div_ceil(64));
    let corner = |tile: usize| (64 * (tile % across), 64 * (tile / across));
    let tile_of = |(left, top)| Strips {
        reached: cut(reached, left, top),
        east: cut(east, left, top),
        south: cut(south, left, top),
    };
    let mut tiles = Vec::from_iter((0..across * down).map(corner).map(tile_of));
    let mut queue = VecDeque::from_iter((0..tiles.len()).filter(|&tile| tiles[tile].reached != [Block::ZERO; ROWS]));
    let mut is_queued = vec![false; tiles.len()];
    queue.iter().for_each(|&tile| is_queued[tile] = true);

    for _ in 0..MOST_VISITS * tiles.len() {
        let Some(&tile) = queue.front() else { break };
        if !flood_strips(isa, &mut tiles[tile]) {
            break;
        }
        queue.pop_front();
        is_queued[tile] = false;
        let (x, y) = (tile % across, tile / across);
        let sides = [(x > 0, 1), (x + 1 < across, 1), (y > 0, across), (y + 1 < down, across)];
        for (side, (_, step)) in sides.into_iter().enumerate().filter(|(_, (exists, _))| *exists) {
            let other = if side % 2 == 0 { tile - step } else { tile + step };
            let Ok([from, to]) = tiles.get_disjoint_mut([tile, other]) else { continue };
            if cross(from, to, side) && !core::mem::replace(&mut is_queued[other], true) {
                queue.push_back(other);
            }
        }
    }
    for (tile, strips) in tiles.iter().enumerate() {
        paste(&strips.reached, reached, corner(tile).0, corner(tile).1);
    }
    queue.is_empty()
}

/// Steps over a tile's left, right, top or bottom side. Returns whether that reaches a new cell.
#[inline(always)]
fn cross(from: &Strips, to: &mut Strips, side: usize) -> bool {
    let mut gained = 0;
    let mut add = |word: &mut u64, cells: u64| {
        gained |= cells & !*word;
        *word |= cells;
    };
    match side {
        0 | 1 => {
            for row in 0..ROWS {
                for strip in 0..Block::WORDS {
                    let cells = from.reached[row].0[strip];
                    let cells = if side == 0 {
                        cells << 63 & to.east[row].0[strip]
                    } else {
                        (cells & from.east[row].0[strip]) >> 63
                    };
                    add(&mut to.reached[row].0[strip], cells);
                }
            }
        }
        2 => add(&mut to.reached[ROWS - 1].0[LAST_STRIP], from.reached[0].0[0] & to.south[ROWS - 1].0[LAST_STRIP]),
        _ => add(&mut to.reached[0].0[0], from.reached[ROWS - 1].0[LAST_STRIP] & from.south[ROWS - 1].0[LAST_STRIP]),
    }
    gained != 0
}
