//! The breadth-first layers of a board that fits one [`Block`], several at a call, so that the flood stays in registers.

use crate::simd::{Block, Isa, Vector};
use crate::{BitGrid, dispatch, logic};

/// The layers that one call finds.
const BATCH: usize = 8;
/// On a smaller board, plain words are quicker than the latency of moving words across a vector.
const LEAST_WORDS: usize = 4;

pub(super) struct Lookahead {
    east: Block,
    south: Block,
    unseen: Block,
    /// The last is the frontier.
    layers: [Block; BATCH],
    stride: u32,
}

impl Lookahead {
    #[inline]
    pub fn suit<G: BitGrid>(board: &G, isa: Isa) -> bool {
        (LEAST_WORDS..=Block::WORDS).contains(&board.words().len()) && board.stride() < 64 && isa != Isa::SCALAR
    }

    #[inline]
    pub fn new<G: BitGrid>([east, south]: &[G; 2], start: &G) -> Self {
        let block = |board: &G| {
            let mut block = Block::ZERO;
            block.0[..board.words().len()].copy_from_slice(board.words());
            block
        };
        let mut layers = [Block::ZERO; BATCH];
        layers[BATCH - 1] = block(start);
        let unseen = Block(block(start).0.map(|word| !word));
        Self { east: block(east), south: block(south), unseen, layers, stride: start.stride() as u32 }
    }

    /// The layer at this distance. Distances must be asked for in order, from 0.
    #[inline(always)]
    pub fn layer(&mut self, isa: Isa, distance: usize, words: usize) -> &[u64] {
        if distance % BATCH == 1 {
            if words <= 4 { advance_4(isa, self) } else { advance_8(isa, self) }
        }
        &self.layers[(distance + BATCH - 1) % BATCH].0[..words]
    }
}

dispatch! { fn advance_4(flood: &mut Lookahead) = advance_kernel::<_, 4> }
dispatch! { fn advance_8(flood: &mut Lookahead) = advance_kernel::<_, 8> }

/// The first `words` words, rotated one place up and one place down. The bits that come round land where no link is.
#[inline(always)]
fn rotations(block: &Block, words: usize) -> [Block; 2] {
    let (mut before, mut after) = (Block::ZERO, Block::ZERO);
    for word in 0..words {
        before.0[word] = block.0[(word + words - 1) % words];
        after.0[word] = block.0[(word + 1) % words];
    }
    [before, after]
}

#[inline(always)]
fn advance_kernel<V: Vector, const WORDS: usize>(cpu: V::Cpu, flood: &mut Lookahead) {
    let (mut front, mut unseen, stride) = (flood.layers[BATCH - 1], flood.unseen, flood.stride);
    let (east, south, words) = (flood.east, flood.south, WORDS.max(V::WORDS));
    let (east_before, south_before) = (rotations(&east, words)[0], rotations(&south, words)[0]);
    for layer in &mut flood.layers {
        let [before, after] = rotations(&front, words);
        for part in 0..words / V::WORDS {
            let (cells, open) = (V::load(cpu, &front, part), V::load(cpu, &unseen, part));
            let (before, after) = (V::load(cpu, &before, part), V::load(cpu, &after, part));
            let (right, down) = (V::load(cpu, &east, part), V::load(cpu, &south, part));
            let left = right.shift_left(1) | V::load(cpu, &east_before, part).shift_right(63);
            let up = down.shift_left(stride) | V::load(cpu, &south_before, part).shift_right(64 - stride);
            let mut next = V::splat(cpu, 0);
            for (moved, carried, links) in [
                (cells.shift_left(1), before.shift_right(63), left),
                (cells.shift_right(1), after.shift_left(63), right),
                (cells.shift_left(stride), before.shift_right(64 - stride), up),
                (cells.shift_right(stride), after.shift_left(64 - stride), down),
            ] {
                next = next | logic!(|moved, carried, open| (moved | carried) & open, moved, carried, links & open);
            }
            (open ^ next).store(&mut unseen, part);
            next.store(&mut front, part);
            next.store(layer, part);
        }
    }
    flood.unseen = unseen;
}
