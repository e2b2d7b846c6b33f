//! The choice of flood for a board of more than 32 words.

mod corridors;
mod tiles;

use super::{Terrain, strips, worklist};
use crate::BitGrid;

pub(super) const LEAST_WORDS: usize = 33;
/// Rearranging many tiles costs far more than a small region does, so the worklist first gets a step for so many words.
const WORDS_A_TRIAL_STEP: usize = 16;

/// Grows `reached`, but perhaps not over the seams of a torus. Returns whether it has stopped growing.
#[inline]
pub(super) fn flood<G: BitGrid>(terrain: &Terrain<G>, reached: &mut G) -> bool {
    if !strips::fits(reached) {
        let mut region = reached.clone();
        if worklist::flood(terrain, &mut region, Some(reached.words().len() / WORDS_A_TRIAL_STEP)) {
            *reached = region;
            return true;
        }
    }
    if corridors::suits(&terrain.links) {
        corridors::flood(&terrain.links, reached);
        return true;
    }
    if strips::fits(reached) {
        strips::flood(terrain.isa(), &terrain.links, reached)
    } else {
        tiles::flood(terrain.isa(), &terrain.links, reached)
    }
}
