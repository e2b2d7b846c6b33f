//! One step of many games, byte-sliced: a vector holds one cell of as many boards as it has bytes.

use super::{BatchOutput, GROUP, Group, Restart, legal_flags};
use crate::Board;
use bitply_core::dispatch;
use bitply_core::simd::Vector;
use bitply_learn::batched::next_game;
use fearless_simd::prelude::*;

/// Added to the number of a new tile's cell if it is a 4.
const FOUR: u8 = 0x80;

/// Rows of cells.
type Cells<S> = [[<S as Simd>::u8s; 4]; 4];

/// What a step needs to start new games.
pub(super) struct Restarts<'a> {
    pub numbers: &'a mut [u64],
    pub seed: u64,
    pub mode: Restart,
}

/// The results of one move in a group, game after game.
#[repr(align(64))]
struct Moved {
    boards: [u8; 16 * GROUP],
    points: [u32; GROUP],
    legal: [u8; 4 * GROUP],
    /// Not zero for a game whose board changed.
    changes: [u8; GROUP],
}

#[inline(always)]
fn transpose_where<S: Simd>(chosen: S::mask8s, cells: &mut Cells<S>) {
    for (y, x) in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] {
        let (upper, lower) = (cells[y][x], cells[x][y]);
        cells[y][x] = chosen.select(lower, upper);
        cells[x][y] = chosen.select(upper, lower);
    }
}

#[inline(always)]
fn mirrored_where<S: Simd>(chosen: S::mask8s, [a, b, c, d]: [S::u8s; 4]) -> [S::u8s; 4] {
    [chosen.select(d, a), chosen.select(c, b), chosen.select(b, c), chosen.select(a, d)]
}

/// Drops one cell of the chosen lines. Those after it move up.
#[inline(always)]
fn drop_where<S: Simd>(simd: S, chosen: S::mask8s, line: &mut [S::u8s; 4], place: usize) {
    for cell in place..3 {
        line[cell] = chosen.select(line[cell + 1], line[cell]);
    }
    line[3] = chosen.select(S::u8s::splat(simd, 0), line[3]);
}

/// Slides toward the first cell, and gives the exponents of the merged tiles, or zeros. There are two at most.
#[inline(always)]
fn slide<S: Simd>(simd: S, line: &mut [S::u8s; 4]) -> [S::u8s; 2] {
    let zero = S::u8s::splat(simd, 0);
    for place in [2, 1, 0] {
        drop_where(simd, line[place].simd_eq(zero), line, place);
    }
    let mut merged = [zero; 2];
    for place in 0..3 {
        let merges = line[place].simd_eq(line[place + 1]) & line[place].simd_ne(zero);
        line[place] = merges.select(line[place] + 1, line[place]);
        merged[place % 2] = merges.select(line[place], merged[place % 2]);
        drop_where(simd, merges, line, place + 1);
    }
    merged
}

/// Turns `N` vectors of one element a game into `N` elements a game, by perfect shuffles. `N` is a power of two.
#[inline(always)]
fn store_interleaved<S: Simd, V: SimdBase<S>, const N: usize>(mut vectors: [V; N], output: &mut [V::Element]) {
    for _ in 0..N.ilog2() {
        let before = vectors;
        for pair in 0..N / 2 {
            (vectors[2 * pair], vectors[2 * pair + 1]) = before[pair].interleave(before[pair + N / 2]);
        }
    }
    for (vector, output) in vectors.iter().zip(output.chunks_exact_mut(V::LEN)) {
        vector.store_slice(output);
    }
}

/// [`Rng::next_u64`](bitply_core::Rng::next_u64) of each lane's stream.
#[inline(always)]
fn next_words<S: Simd>(state: &mut [S::u64s; 4]) -> S::u64s {
    let [a, b, c, d] = *state;
    let (mixed, sum) = (d ^ b, a + d);
    *state = [a ^ mixed, b ^ a ^ c, c ^ a ^ b << 17, mixed << 45 | mixed >> 19];
    (sum << 23 | sum >> 41) + a
}

/// The draws of [`Board::random_spawn`] among so many empty cells. A game with none draws nothing.
#[inline(always)]
fn draw_tiles<S: Simd>(simd: S, group: &mut Group, first: usize, counts: S::u8s) -> S::u8s {
    let (zero, lanes) = (S::u64s::splat(simd, 0), first / 8..first / 8 + S::u64s::LEN);
    let mut draws = zero;
    for (byte, streams) in group.tiles.iter_mut().enumerate() {
        let (bounds, mut before) = (counts.bitcast::<S::u64s>() >> (8 * byte as u32) & 0xff, [zero; 4]);
        for word in 0..4 {
            before[word] = S::u64s::from_slice(simd, &streams[word][lanes.clone()]);
        }
        let mut after = before;
        let words = next_words::<S>(&mut after);
        // The part of `words * bounds` above 64 bits.
        let cell = ((words >> 32) * bounds + (((words & 0xffff_ffff) * bounds) >> 32)) >> 32;
        let is_four = next_words::<S>(&mut after).simd_le(u64::MAX / 10);
        draws |= is_four.select(cell | u64::from(FOUR), cell) << (8 * byte as u32);
        for word in 0..4 {
            bounds.simd_eq(zero).select(before[word], after[word]).store_slice(&mut streams[word][lanes.clone()]);
        }
    }
    draws.bitcast()
}

#[inline(always)]
fn spawn<S: Simd>(simd: S, group: &mut Group, first: usize, cells: &mut Cells<S>, is_still: S::mask8s) {
    let [zero, one] = [S::u8s::splat(simd, 0), S::u8s::splat(simd, 1)];
    let mut counts = S::u8s::splat(simd, 16);
    for cell in cells.as_flattened() {
        counts -= cell.min(one);
    }
    let draws = draw_tiles(simd, group, first, is_still.select(zero, counts));
    let tile = is_still.select(zero, (draws & FOUR).min(one) + one);
    let mut to_skip = draws & !FOUR;
    for cell in cells.as_flattened_mut() {
        let before = *cell;
        *cell = (before | to_skip).simd_eq(zero).select(tile, before);
        to_skip += before.min(one) - one;
    }
}

/// 1 where a move is legal, which needs a tile with a gap or an equal tile on the side that it slides to.
#[inline(always)]
fn legal_moves<S: Simd>(simd: S, cells: &Cells<S>) -> [S::u8s; 4] {
    let (zero, one) = (S::u8s::splat(simd, 0), S::u8s::splat(simd, 1));
    // Each holds the union of the tiles that can move.
    let mut movers = [zero; 4];
    for pair in 0..12 {
        let (line, step) = (pair / 3, pair % 3);
        let pairs = [(0, cells[line][step], cells[line][step + 1]), (2, cells[step][line], cells[step + 1][line])];
        for (toward_first, first, second) in pairs {
            let difference = first ^ second;
            movers[toward_first] |= first.min(difference).simd_eq(zero).select(second, zero);
            movers[toward_first + 1] |= second.min(difference).simd_eq(zero).select(first, zero);
        }
    }
    [movers[0].min(one), movers[1].min(one), movers[2].min(one), movers[3].min(one)]
}

/// Moves one vector of a group's games, and gives a bit for each that is left without a move.
#[inline(always)]
fn move_games<S: Simd>(simd: S, group: &mut Group, first: usize, actions: &[u8; GROUP], moved: &mut Moved) -> u64 {
    let (zero, games) = (S::u8s::splat(simd, 0), first..first + S::u8s::LEN);
    let actions = S::u8s::from_slice(simd, &actions[games.clone()]);
    let (is_vertical, is_reversed) = ((actions & 2).simd_ne(zero), (actions & 1).simd_ne(zero));
    let mut cells = [[zero; 4]; 4];
    for (cell, bytes) in cells.as_flattened_mut().iter_mut().zip(&group.cells) {
        *cell = S::u8s::from_slice(simd, &bytes[games.clone()]);
    }
    transpose_where::<S>(is_vertical, &mut cells);
    // A lane of `points[k]` is of the game at byte k of that lane.
    let (mut changes, mut points) = (zero, [S::u32s::splat(simd, 0); 4]);
    for row in &mut cells {
        let before = mirrored_where::<S>(is_reversed, *row);
        let mut line = before;
        for merged in slide(simd, &mut line) {
            for (byte, points) in points.iter_mut().enumerate() {
                *points += S::u32s::splat(simd, 1) << (merged.bitcast::<S::u32s>() >> (8 * byte as u32) & 0xff) & !1;
            }
        }
        for cell in 0..4 {
            changes |= line[cell] ^ before[cell];
        }
        *row = mirrored_where::<S>(is_reversed, line);
    }
    transpose_where::<S>(is_vertical, &mut cells);
    spawn(simd, group, first, &mut cells, changes.simd_eq(zero));

    let mut flat = [zero; 16];
    for (cell, bytes) in group.cells.iter_mut().enumerate() {
        flat[cell] = cells[cell / 4][cell % 4];
        flat[cell].store_slice(&mut bytes[games.clone()]);
    }
    let legal = legal_moves(simd, &cells);
    store_interleaved(flat, &mut moved.boards[16 * first..]);
    store_interleaved(points, &mut moved.points[first..]);
    store_interleaved(legal, &mut moved.legal[4 * first..]);
    changes.store_slice(&mut moved.changes[games]);
    (legal[0] | legal[1] | legal[2] | legal[3]).simd_eq(zero).to_bitmask() << first
}

#[cold]
fn end(group: &mut Group, has_moved: bool, game: usize, restarts: &mut Restarts<'_>, output: &mut BatchOutput<'_>) {
    output.ends[game] = has_moved;
    if restarts.mode == Restart::SameStep || !has_moved {
        restarts.numbers[game] = next_game(restarts.numbers[game]);
        let (board, tiles) = Board::deal(restarts.seed, restarts.numbers[game]);
        group.set(game % GROUP, (board, tiles));
        output.boards[game] = board.exponents();
        output.legal[game] = legal_flags(board);
    }
}

#[inline(always)]
fn step_groups<S: Simd>(
    simd: S,
    groups: &mut [Group],
    actions: &[u8],
    mut restarts: Restarts<'_>,
    mut output: BatchOutput<'_>,
) {
    output.ends.fill(false);
    let mut moved = Moved { boards: [0; _], points: [0; _], legal: [0; _], changes: [0; _] };
    for ((group, given), first) in groups.iter_mut().zip(actions.chunks(GROUP)).zip((0..).step_by(GROUP)) {
        let (count, mut actions, mut stuck) = (given.len(), [0; GROUP], 0);
        actions[..count].copy_from_slice(given);
        for part in (0..count).step_by(S::u8s::LEN) {
            stuck |= move_games(simd, group, part, &actions, &mut moved);
        }
        let games = first..first + count;
        output.boards[games.clone()].as_flattened_mut().copy_from_slice(&moved.boards[..16 * count]);
        for (reward, &points) in output.rewards[games.clone()].iter_mut().zip(&moved.points) {
            *reward = points as i32 as f32;
        }
        for (flag, &byte) in output.legal[games].as_flattened_mut().iter_mut().zip(&moved.legal) {
            *flag = byte != 0;
        }
        stuck &= u64::MAX >> (GROUP - count);
        while stuck != 0 {
            let lane = stuck.trailing_zeros() as usize;
            end(group, moved.changes[lane] != 0, first + lane, &mut restarts, &mut output);
            stuck &= stuck - 1;
        }
    }
}

#[inline(always)]
fn step_kernel<V: Vector>(
    cpu: V::Cpu,
    groups: &mut [Group],
    actions: &[u8],
    restarts: Restarts<'_>,
    output: BatchOutput<'_>,
) {
    step_groups(V::token(cpu), groups, actions, restarts, output);
}
dispatch! {
    pub(super) fn step(groups: &mut [Group], actions: &[u8], restarts: Restarts<'_>, output: BatchOutput<'_>) = step_kernel::<_>
}
