//! A block of games, all played at once.

use super::board::Knight;
use super::choice::choose;
use super::{Policy, Tally};
use crate::{Colour, Position};
use bitply_core::simd::{Block, Isa, Vector};
use bitply_core::{BitGrid, BlockRng, dispatch, logic};

/// A position as plain numbers, with a bit for each colour in the last two.
#[derive(Clone, Copy)]
struct Start {
    free: u64,
    /// Each knight's square, a byte for each.
    knights: u32,
    mover: usize,
    is_in: u32,
    is_dark: u32,
}

/// How the games ended. Each is one bit of every block.
struct Ends {
    /// At first, the games to play.
    is_in: [Block; 3],
    outlasted_one: [Block; 3],
    outlasted_two: [Block; 3],
    /// The number of moves in binary, its lowest bit first.
    moves: [Block; 6],
}

/// Adds up to a block of games to the tally.
pub(super) fn play(isa: Isa, policy: Policy, position: &Position, games: usize, streams: &BlockRng, tally: &mut Tally) {
    let Some(mover) = position.to_move() else { return };
    let mut lanes = Block::ZERO;
    for (number, word) in lanes.0.iter_mut().enumerate() {
        *word = u64::MAX.unbounded_shr((64 * (number + 1)).saturating_sub(games) as u32);
    }
    let mut start = Start { free: position.free().words()[0], knights: 0, mover: mover as usize, is_in: 0, is_dark: 0 };
    let none = [Block::ZERO; 3];
    let mut ends = Ends { is_in: none, outlasted_one: none, outlasted_two: none, moves: [Block::ZERO; 6] };
    for colour in Colour::ALL {
        let (player, square) = (colour as usize, position.knight(colour).index() as u32);
        start.knights |= square << (8 * player);
        start.is_dark |= ((square / 8 + square) % 2) << player;
        if position.scores()[player].is_none() {
            start.is_in |= 1 << player;
            ends.is_in[player] = lanes;
        }
    }
    match policy {
        Policy::Random => random_games(isa, start, games, streams, &mut ends),
        Policy::Heavy => heavy_games(isa, start, games, streams, &mut ends),
    }
    let count = |block: &Block| block.0.iter().map(|word| u64::from(word.count_ones())).sum::<u64>();
    tally.moves += (0..6).map(|bit| count(&ends.moves[bit]) << bit).sum::<u64>();
    for player in 0..3 {
        tally.wins[player] += count(&ends.is_in[player]);
        tally.scores[player] += (count(&ends.outlasted_one[player]) + count(&ends.outlasted_two[player])) as i64;
    }
}

dispatch! { fn random_games(start: Start, games: usize, streams: &BlockRng, ends: &mut Ends) = play_block::<_, false> }
dispatch! { fn heavy_games(start: Start, games: usize, streams: &BlockRng, ends: &mut Ends) = play_block::<_, true> }

#[inline(always)]
fn play_block<V: Vector, const IS_HEAVY: bool>(
    cpu: V::Cpu,
    start: Start,
    games: usize,
    streams: &BlockRng,
    ends: &mut Ends,
) {
    let (zero, policy) = (V::splat(cpu, 0), if IS_HEAVY { Policy::Heavy } else { Policy::Random });
    let (mut first_free, mut first_knights) = ([[[zero; 4]; 8]; 2], [Knight([[zero; 3]; 2]); 3]);
    for square in 0..64 {
        let (x, y) = (square % 8, square / 8);
        first_free[(x + y) % 2][y][x / 2] = V::splat(cpu, (start.free >> square & 1).wrapping_neg());
    }
    for bit in 0..18 {
        let is_set = u64::from(start.knights >> (bit / 6 * 8 + bit % 6) & 1);
        first_knights[bit / 6].0[bit % 6 / 3][bit % 3] = V::splat(cpu, is_set.wrapping_neg());
    }
    let (mut free, mut knights) = (first_free, first_knights);
    for part in 0..games.div_ceil(64 * V::WORDS).min(V::PARTS) {
        let mut rng = streams.load(cpu, part);
        let (mut is_in, mut outlasted_one, mut outlasted_two) = ([zero; 3], [zero; 3], [zero; 3]);
        for (is_in, block) in is_in.iter_mut().zip(&ends.is_in) {
            *is_in = V::load(cpu, block, part);
        }
        // Lanes without a game are cleared. A plain copy would be a call of `memcpy`.
        let games = is_in[0] | is_in[1];
        for (square, &first) in
            free.as_flattened_mut().as_flattened_mut().iter_mut().zip(first_free.as_flattened().as_flattened())
        {
            *square = first & games;
        }
        for (knight, first) in knights.iter_mut().zip(&first_knights) {
            for (bit, &first) in knight.0.as_flattened_mut().iter_mut().zip(first.0.as_flattened()) {
                *bit = first & games;
            }
        }
        let (mut player, mut is_dark, mut moves) = (start.mover % 3, start.is_dark, [zero; 6]);
        loop {
            let unfinished = is_in[0].majority(is_in[1], is_in[2]);
            if is_empty(unfinished) {
                break;
            }
            let (shade, plays) = (is_dark as usize >> player & 1, is_in[player] & unfinished);
            let mut choices = knights[player].targets(zero, &free[1 - shade]);
            for direction in &mut choices {
                *direction = *direction & plays;
            }
            let can_move = any(choices);
            if IS_HEAVY {
                let exits = knights[player].exits(zero, &free[shade]);
                for bit in [2, 1, 0] {
                    choices = prefer(choices, &exits, bit);
                }
            }
            knights[player].jump(choose(zero, choices, policy.draws(), &mut rng), &mut free[1 - shade]);
            is_dark ^= 1 << player;

            let mut carry = can_move;
            for bit in &mut moves {
                *bit = *bit ^ carry;
                carry = carry & !*bit;
            }
            let leaves = plays & !can_move;
            is_in[player] = is_in[player] ^ leaves;
            for other in 0..3 {
                let outlasts = leaves & is_in[other];
                outlasted_two[other] = outlasted_two[other] | (outlasts & outlasted_one[other]);
                outlasted_one[other] = outlasted_one[other] | outlasts;
            }
            player = (player + 1) % 3;
            player = (player + usize::from(start.is_in >> player & 1 == 0)) % 3;
        }
        for player in 0..3 {
            is_in[player].store(&mut ends.is_in[player], part);
            outlasted_one[player].store(&mut ends.outlasted_one[player], part);
            outlasted_two[player].store(&mut ends.outlasted_two[player], part);
        }
        for (bit, block) in moves.iter().zip(&mut ends.moves) {
            bit.store(block, part);
        }
    }
}

/// The `choices` whose `exits` have this bit, in each game that has any such, and all of them in the rest.
#[inline(always)]
fn prefer<V: Vector>(mut choices: [V; 8], exits: &[[V; 3]; 8], bit: usize) -> [V; 8] {
    let mut has_better = choices[0] & exits[0][bit];
    for direction in 1..8 {
        has_better = logic!(|a, b, c| a | (b & c), has_better, choices[direction], exits[direction][bit]);
    }
    for direction in 0..8 {
        choices[direction] = logic!(|a, b, c| a & (b | !c), choices[direction], exits[direction][bit], has_better);
    }
    choices
}

#[inline(always)]
fn any<V: Vector>([a, b, c, d, e, f, g, h]: [V; 8]) -> V {
    a | b | c | d | e | f | g | h
}

#[inline(always)]
fn is_empty<V: Vector>(vector: V) -> bool {
    let mut block = Block::ZERO;
    vector.store(&mut block, 0);
    block.0[..V::WORDS].iter().fold(0, |any, word| any | word) == 0
}
