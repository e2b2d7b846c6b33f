//! The NNUE's accumulator. It is updated lazily, when a value or priors are asked for, and a leaf is evaluated without
//! writing to it, so that there is nothing to undo.
//!
//! A move changes the points within four steps of it. Those lie in three tiles by three, and so in four regions by four.

use super::board::{Board, Step};
use super::features::RADIUS;
use super::network::*;
use crate::geometry::{MOST_POINTS, Points, members};
use crate::rules::lines::REACH;
use crate::weights::TILE;
use crate::{Point, Size};
use bitply_core::dispatch;
use bitply_core::simd::Vector;
use bitply_search::Candidate;
use fearless_simd::{i16x32, i32x16, prelude::*};
use std::sync::Arc;

/// No prior is further from zero.
const MOST_PRIOR: i32 = 14_000;
/// A row of points takes this many slots. With 32, the points of a column would all share one cache set.
const ROW_SLOTS: usize = Size::MOST_SIDE + 1;
const SLOTS: usize = (ROW_SLOTS * Size::MOST_SIDE).next_power_of_two();
const MOST_CHANGES: usize = 4 * 2 * RADIUS as usize;
const TILES: usize = Size::MOST_SIDE.div_ceil(TILE);
/// Along a side. Region `i` holds tiles `i - 2` and `i - 1`, so a move near the edge needs no test.
const REGIONS: usize = TILES + 3;

#[inline(always)]
fn slot(point: Point) -> usize {
    (point.y() * ROW_SLOTS + point.x()) % SLOTS
}

/// Where the points near a stone are, by their bit in [`near_bits`].
struct Layout {
    /// What to add to the stone's slot.
    offsets: [i16; 64],
    /// Which of the nine tiles it is in, by the stone's row and column within its own.
    tiles: [[[u8; 64]; TILE]; TILE],
}

static LAYOUT: Layout = {
    let (mut layout, mut index) = (Layout { offsets: [0; _], tiles: [[[0; _]; _]; _] }, 0);
    while index < 64 * TILE * TILE {
        let (bit, x, y) = (index % 64, index / 64 % TILE, index / 64 / TILE);
        let steps = (bit % 32 / 2) as isize - REACH as isize;
        let [dx, dy] = [[steps, 0], [0, steps], [steps, steps], [steps, -steps]][direction_of(bit)];
        if steps.unsigned_abs() <= RADIUS as usize {
            let [column, row] = [(x + TILE).wrapping_add_signed(dx) / TILE, (y + TILE).wrapping_add_signed(dy) / TILE];
            layout.offsets[bit] = (dy * ROW_SLOTS as isize + dx) as i16;
            layout.tiles[y][x][bit] = (3 * row + column) as u8;
        }
        index += 1;
    }
    layout
};

/// The empty points that a move changes. One word has all four lines, so that there is one loop end to mispredict: the
/// even and odd bits of the low half are directions 0 and 1, and those of the high half 2 and 3.
#[inline(always)]
fn near_bits(step: &Step) -> u64 {
    let [a, b, c, d] = step.spans;
    (a.empty_near::<RADIUS>() | b.empty_near::<RADIUS>() << 1)
        | (c.empty_near::<RADIUS>() | d.empty_near::<RADIUS>() << 1) << 32
}

#[inline(always)]
const fn direction_of(bit: usize) -> usize {
    bit & 1 | bit >> 4 & 2
}

/// What is pooled over the whole board.
#[derive(Clone, Copy, Default)]
struct Totals {
    /// The clipped lanes of all empty points.
    sums: [Words; 4],
    /// The units of all regions after the ReLU, for each colour to move.
    regions: [Words; 2],
}

/// The totals after a move, and what the move overwrote.
#[derive(Clone)]
struct Frame {
    totals: Totals,
    old_regions: [[[Words; 4]; 4]; 2],
    old_points: [Lanes; MOST_CHANGES],
}

pub struct Accumulator {
    pub network: Arc<Network>,
    /// Each empty point's lanes, before they are clipped.
    points: Box<[Lanes; SLOTS]>,
    /// Each region's units before the ReLU, for each colour to move.
    regions: Box<[[[Words; REGIONS]; REGIONS]; 2]>,
    /// For the start, and for each move that has been applied. It only grows, so that a frame is never cleared.
    frames: Vec<Frame>,
    applied: usize,
    /// Room for [`list`](Self::list).
    moves: Box<[Point; SLOTS]>,
    priors: Box<[Words; SLOTS / 16]>,
}

impl Accumulator {
    pub fn new(network: Arc<Network>, board: &Board) -> Self {
        let mut accumulator = Self {
            points: vec![network.blank; SLOTS].try_into().expect("it has that length"),
            regions: Box::default(),
            network,
            frames: Vec::with_capacity(MOST_POINTS + 1),
            applied: 0,
            moves: Box::new([board.size.centre(); _]),
            priors: Box::default(),
        };
        accumulator.add_frame();
        accumulator.reset(board);
        accumulator
    }

    #[cold]
    fn add_frame(&mut self) {
        let old_points = [self.network.blank; _];
        self.frames.push(Frame { totals: Totals::default(), old_regions: Default::default(), old_points });
    }

    /// Refreshes it from scratch, after the board has been set up.
    pub fn reset(&mut self, board: &Board) {
        reset(board.isa, self, board);
    }

    /// The NNUE's score for the side to move.
    #[inline]
    pub fn value(&mut self, board: &Board) -> i32 {
        self.update_to(board, board.depth.saturating_sub(1));
        value(board.isa, self, board)
    }

    /// Lists those of the points whose priors are at most `gap` below the highest, and says whether any are left out.
    #[inline]
    pub fn list(&mut self, board: &Board, points: &Points, gap: i32, out: &mut Vec<Candidate<Point>>) -> bool {
        self.update_to(board, board.depth);
        list(board.isa, self, board, points, gap, out)
    }

    /// The board is about to take its last move back.
    #[inline]
    pub fn before_undo(&mut self, board: &Board) {
        if self.applied == board.depth {
            revert(board.isa, self, &board.steps()[board.depth - 1]);
        }
    }

    #[inline]
    fn update_to(&mut self, board: &Board, depth: usize) {
        while self.applied < depth {
            if self.frames.len() == self.applied + 1 {
                self.add_frame();
            }
            apply(board.isa, self, &board.steps()[self.applied]);
        }
    }

    /// The changes that a move makes to the nine tiles, and the new sums. With `WRITES` it also updates the points.
    #[inline(always)]
    fn change_points<S: Simd, const WRITES: bool>(&mut self, simd: S, step: &Step) -> ([Shorts; 9], [i32x16<S>; 4]) {
        let (network, stone, mut bits) = (&*self.network, slot(step.point), near_bits(step));
        let (frame, later) = self.frames[self.applied..].split_first_mut().expect("there is one for the start");
        let tile_of = &LAYOUT.tiles[step.point.y() % TILE][step.point.x() % TILE];
        let (mut tiles, zero) = ([Shorts([0; _]); 9], i16x32::splat(simd, 0));
        tiles[4] = store(zero - clip(load(simd, &self.points[stone][0])));
        let (mut global, mut count) = (zero - clip(load(simd, &self.points[stone][1])), 0);
        while bits != 0 {
            let bit = bits.trailing_zeros() as usize % 64;
            bits &= bits - 1;
            let (direction, shift) = (direction_of(bit), bit as u32 & 30);
            let span = step.spans[direction];
            let before = &network.rows[network.features.row(span.emptied().view(shift), direction)];
            let after = &network.rows[network.features.row(span.view(shift), direction)];
            let point = &mut self.points[stone.wrapping_add_signed(LAYOUT.offsets[bit].into()) % SLOTS];
            let old = [load(simd, &point[0]), load(simd, &point[1])];
            let new = [
                old[0] + load(simd, &after[0]) - load(simd, &before[0]),
                old[1] + load(simd, &after[1]) - load(simd, &before[1]),
            ];
            let tile = &mut tiles[usize::from(tile_of[bit])];
            *tile = store(clip(new[0]) - clip(old[0]) + load(simd, tile));
            global += clip(new[1]) - clip(old[1]);
            if WRITES {
                later[0].old_points[count % MOST_CHANGES] = [store(old[0]), store(old[1])];
                *point = [store(new[0]), store(new[1])];
                count += 1;
            }
        }
        let mut local = zero;
        for tile in &tiles {
            local += load(simd, tile);
        }
        let ((a, b), (c, d), sums) = (local.widen(), global.widen(), load_sums(simd, &frame.totals));
        (tiles, [sums[0] + a, sums[1] + b, sums[2] + c, sums[3] + d])
    }

    /// The new total of the regions for one colour to move. With `WRITES` it also updates them.
    #[inline(always)]
    fn change_regions<S: Simd, const WRITES: bool>(
        &mut self,
        simd: S,
        stone: Point,
        tiles: &[Shorts; 9],
        to_move: usize,
    ) -> i32x16<S> {
        let (left, top) = ((stone.x() / TILE).min(TILES - 1), (stone.y() / TILE).min(TILES - 1));
        let mut total = load_words(simd, &self.frames[self.applied].totals.regions[to_move]);
        let mut above = [i32x16::splat(simd, 0); 4];
        for row in 0..4 {
            let mut below = [i32x16::splat(simd, 0); 4];
            if let Some(tiles) = tiles.as_chunks::<3>().0.get(row) {
                let [a, b, c] = self.network.mix(simd, tiles, to_move);
                below = [a, a + b, b + c, c];
            }
            for column in 0..4 {
                let region = &mut self.regions[to_move][top + row][left + column];
                let old = load_words(simd, region);
                let new = old + above[column] + below[column];
                total += new.max(0) - old.max(0);
                if WRITES {
                    *region = store_words(new);
                    self.frames[self.applied + 1].old_regions[to_move][row][column] = store_words(old);
                }
            }
            above = below;
        }
        total
    }

    /// The hidden layer of the position after the moves that have been applied.
    #[inline(always)]
    fn hidden<S: Simd>(&self, simd: S, board: &Board) -> [i32x16<S>; 2] {
        let totals = &self.frames[self.applied].totals;
        let regions = load_words(simd, &totals.regions[board.to_move as usize]);
        self.network.hidden(simd, load_sums(simd, totals), regions, board.to_move)
    }
}

#[inline(always)]
fn load_sums<S: Simd>(simd: S, Totals { sums: [a, b, c, d], .. }: &Totals) -> [i32x16<S>; 4] {
    [load_words(simd, a), load_words(simd, b), load_words(simd, c), load_words(simd, d)]
}

#[inline(always)]
fn reset_kernel<V: Vector>(cpu: V::Cpu, state: &mut Accumulator, board: &Board) {
    let (simd, network, mut totals) = (V::token(cpu), &*state.network, Totals::default());
    let mut tiles = [[[Shorts([0; _]); TILES]; TILES]; 2];
    for point in members(&board.empty) {
        let mut lanes = [load(simd, &network.blank[0]), load(simd, &network.blank[1])];
        for direction in 0..4 {
            let row = &network.rows[network.features.row(board.lines.view(point, direction), direction)];
            lanes = [lanes[0] + load(simd, &row[0]), lanes[1] + load(simd, &row[1])];
        }
        state.points[slot(point)] = [store(lanes[0]), store(lanes[1])];
        for (tiles, lanes) in tiles.iter_mut().zip(lanes) {
            let tile = &mut tiles[point.y() / TILE][point.x() / TILE];
            *tile = store(load(simd, tile) + clip(lanes));
        }
    }
    for (sums, tiles) in totals.sums.as_chunks_mut::<2>().0.iter_mut().zip(&tiles) {
        for tile in tiles.as_flattened() {
            let (low, high) = load(simd, tile).widen();
            *sums = [store_words(load_words(simd, &sums[0]) + low), store_words(load_words(simd, &sums[1]) + high)];
        }
    }
    for (to_move, regions) in state.regions.iter_mut().enumerate() {
        regions.as_flattened_mut().fill(network.blank_region());
        for (row, tiles) in tiles[0].iter().enumerate() {
            for (column, mixed) in network.mix(simd, tiles, to_move).into_iter().enumerate() {
                for corner in 0..4 {
                    let region = &mut regions[row + 1 + corner / 2][column + 1 + corner % 2];
                    *region = store_words(load_words(simd, region) + mixed);
                }
            }
        }
        for region in regions.as_flattened() {
            let total = &mut totals.regions[to_move];
            *total = store_words(load_words(simd, total) + load_words(simd, region).max(0));
        }
    }
    state.frames[0].totals = totals;
    state.applied = 0;
}

#[inline(always)]
fn apply_kernel<V: Vector>(cpu: V::Cpu, state: &mut Accumulator, step: &Step) {
    let simd = V::token(cpu);
    let (tiles, [a, b, c, d]) = state.change_points::<_, true>(simd, step);
    state.frames[state.applied + 1].totals.sums = [store_words(a), store_words(b), store_words(c), store_words(d)];
    for to_move in 0..2 {
        let total = state.change_regions::<_, true>(simd, step.point, &tiles, to_move);
        state.frames[state.applied + 1].totals.regions[to_move] = store_words(total);
    }
    state.applied += 1;
}

#[inline(always)]
fn revert_kernel<V: Vector>(_: V::Cpu, state: &mut Accumulator, step: &Step) {
    let (frame, stone, mut bits) = (&state.frames[state.applied], slot(step.point), near_bits(step));
    for old in &frame.old_points[..bits.count_ones() as usize] {
        let offset = LAYOUT.offsets[bits.trailing_zeros() as usize % 64];
        state.points[stone.wrapping_add_signed(offset.into()) % SLOTS] = *old;
        bits &= bits - 1;
    }
    let (left, top) = (step.point.x() / TILE, step.point.y() / TILE);
    for (regions, old) in state.regions.iter_mut().zip(&frame.old_regions) {
        for (row, old) in regions[top..top + 4].iter_mut().zip(old) {
            row[left..left + 4].copy_from_slice(old);
        }
    }
    state.applied -= 1;
}

#[inline(always)]
fn value_kernel<V: Vector>(cpu: V::Cpu, state: &mut Accumulator, board: &Board) -> i32 {
    let simd = V::token(cpu);
    let hidden = match board.steps().get(state.applied) {
        Some(step) => {
            let (tiles, sums) = state.change_points::<_, false>(simd, step);
            let regions = state.change_regions::<_, false>(simd, step.point, &tiles, board.to_move as usize);
            state.network.hidden(simd, sums, regions, board.to_move)
        }
        None => state.hidden(simd, board),
    };
    state.network.value(simd, hidden)
}

/// The sums of neighbouring lanes, of one vector and then of the other. Four rounds give the totals of 16 vectors.
#[inline(always)]
fn add_pairs<S: Simd>(a: i32x16<S>, b: i32x16<S>) -> i32x16<S> {
    a.unzip_low(b) + a.unzip_high(b)
}

#[inline(always)]
fn list_kernel<V: Vector>(
    cpu: V::Cpu,
    state: &mut Accumulator,
    board: &Board,
    points: &Points,
    gap: i32,
    out: &mut Vec<Candidate<Point>>,
) -> bool {
    let (simd, network, [last, earlier]) = (V::token(cpu), &*state.network, board.recent());
    let weights = network.policy(simd, state.hidden(simd, board), board.to_move);
    let (last, earlier, mut count) = (network.nearness(0, last), network.nearness(1, earlier), 0);
    for point in members(points) {
        state.moves[count % SLOTS] = point;
        state.priors[count % SLOTS / 16].0[count % 16] = (last[point.number()] + earlier[point.number()]).into();
        count += 1;
    }
    let (chunks, mut highest) = (state.moves.as_chunks::<16>().0, i32x16::splat(simd, -MOST_PRIOR));
    let lanes = i32x16::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
    for (chunk, (moves, priors)) in chunks.iter().zip(&mut state.priors[..count.div_ceil(16)]).enumerate() {
        let mut quarters = [highest; 4];
        for (quarter, moves) in quarters.iter_mut().zip(moves.as_chunks::<4>().0) {
            let mut products = [highest; 4];
            for (product, &point) in products.iter_mut().zip(moves) {
                let [local, global] = &state.points[slot(point)];
                *product = clip(load(simd, local)).pairwise_dot_product(weights[0])
                    + clip(load(simd, global)).pairwise_dot_product(weights[1]);
            }
            *quarter = add_pairs(add_pairs(products[0], products[1]), add_pairs(products[2], products[3]));
        }
        let sums = add_pairs(add_pairs(quarters[0], quarters[1]), add_pairs(quarters[2], quarters[3]));
        let clamped = ((sums >> POLICY_SHIFT) + load_words(simd, priors)).max(-MOST_PRIOR).min(MOST_PRIOR);
        let listed = lanes.simd_lt((count - 16 * chunk) as i32).select(clamped, i32x16::splat(simd, i32::MIN));
        highest = highest.max(listed);
        *priors = store_words(listed);
    }
    let (least, start) = (highest.reduce_max() - gap, out.len());
    for (moves, priors) in chunks.iter().zip(&state.priors[..count.div_ceil(16)]) {
        let mut bits = load_words(simd, priors).simd_ge(least).to_bitmask();
        while bits != 0 {
            let lane = bits.trailing_zeros() as usize % 16;
            out.push(Candidate { mv: moves[lane], prior: priors.0[lane] as i16 });
            bits &= bits - 1;
        }
    }
    out.len() - start < count
}

dispatch! { fn reset(state: &mut Accumulator, board: &Board) = reset_kernel::<_> }
dispatch! { fn apply(state: &mut Accumulator, step: &Step) = apply_kernel::<_> }
dispatch! { fn revert(state: &mut Accumulator, step: &Step) = revert_kernel::<_> }
dispatch! { fn value(state: &mut Accumulator, board: &Board) -> i32 = value_kernel::<_> }
dispatch! {
    fn list(state: &mut Accumulator, board: &Board, points: &Points, gap: i32, out: &mut Vec<Candidate<Point>>) -> bool
        = list_kernel::<_>
}
