//! The observations and actions that a game has unless it defines its own, and their check.

use super::{Line, Mark, Playable};
use bitply_core::Rng;
use bitply_search::{Features, Turn, Values};

/// The words for the most features that a game may have.
const FEATURE_WORDS: usize = 16_384 / 64;
/// After each player's stones: the cells with text, and all ones for the first player.
const OTHER_PLANES: usize = 2;

pub(super) fn observation_shape<G: Playable>(game: &G) -> Vec<usize> {
    if G::FEATURES > 0 {
        return vec![G::Values::PLAYERS, G::FEATURES];
    }
    let grid = game.grid(&game.start(&mut Rng::new(0)));
    grid.map_or_else(Vec::new, |grid| vec![G::Values::PLAYERS + OTHER_PLANES, grid.height, grid.width])
}

pub(super) fn observe<G: Playable>(game: &G, position: &G::Position, player: usize, cells: &mut [u8]) {
    let players = G::Values::PLAYERS;
    if G::FEATURES > 0 {
        let mut words = [0; FEATURE_WORDS];
        for (later, cells) in cells.chunks_exact_mut(G::FEATURES).enumerate() {
            Features::fill(&mut words, game, position, (player + later) % players);
            cells.iter_mut().enumerate().for_each(|(bit, cell)| *cell = (words[bit / 64] >> (bit % 64)) as u8 & 1);
        }
    } else if let Some(grid) = game.grid(position) {
        let area = cells.len() / (players + OTHER_PLANES);
        for (cell, mark) in grid.marks.iter().enumerate().take(area) {
            match mark {
                Mark::Empty => {}
                Mark::Stone(owner) => cells[(owner + players - player) % players * area + cell] = 1,
                Mark::Text(_) => cells[players * area + cell] = 1,
            }
        }
        cells[(players + 1) * area..].fill(u8::from(player == 0));
    }
}

#[inline]
pub(super) fn actions<G: Playable>(game: &G, position: &G::Position, mut visit: impl FnMut(usize, G::Move)) {
    let Turn::Player(player) = game.turn(position) else { return };
    let mut place = 0;
    game.moves(position, |mv| {
        visit(if G::MOVE_NUMBERS > 0 { game.policy_index(mv, player) } else { place }, mv);
        place += 1;
    });
}

pub(super) fn check<G: Playable>(game: &G, line: &Line<G>, rng: &mut Rng) -> Result<(), String> {
    let (position, count) = (&line.position, game.action_count());
    let Turn::Player(mover) = line.turn(game) else { return Ok(()) };
    game.observe(position, mover, &mut vec![0; game.observation_shape().iter().product()]);
    let (mut listed, mut mask, mut by_action) = (Vec::new(), vec![false; count], vec![None; count]);
    game.actions(position, |action, mv| listed.push((action, mv)));
    game.mask(position, &mut mask);
    for &(action, mv) in &listed {
        if by_action.get_mut(action).is_none_or(|place| place.replace(mv).is_some()) {
            return Err(format!("the action {action} is used twice, or is not below action_count"));
        }
    }
    let legal = line.legal(game);
    if listed.len() != legal.len() || !legal.iter().all(|mv| listed.iter().any(|(_, other)| other == mv)) {
        return Err("actions does not visit just the legal moves".to_owned());
    }
    let mut tried = listed.iter().map(|&(action, _)| action).chain((0..16).map(|_| rng.below(count as u32) as usize));
    let wrong = (0..count).find(|&action| mask[action] != by_action[action].is_some());
    let wrong = wrong.or_else(|| tried.find(|&action| game.move_of(position, action) != by_action[action]));
    wrong.map_or(Ok(()), |action| Err(format!("mask or move_of differs from actions at the action {action}")))
}
