//! The order of moves: the game's priors, corrected by what has refuted other lines.

use super::table::NO_MOVE;
use super::{Candidate, Duel, PRIOR_UNIT};
use crate::ConfigError;
use crate::config::reserve;
use crate::t;

const HISTORY_LIMIT: i32 = 16_384;

pub(super) struct Memory {
    /// For each move number and each parity of ply, how often it was best of late.
    history: Vec<[i16; 2]>,
    /// For each ply, the last two moves that were best there.
    killers: Vec<[u16; 2]>,
}

impl Memory {
    pub fn new(move_numbers: usize, plies: usize) -> Result<Self, ConfigError> {
        let (mut history, mut killers) = (reserve(move_numbers)?, reserve(plies)?);
        history.resize(move_numbers, [0; 2]);
        killers.resize(plies, [NO_MOVE; 2]);
        Ok(Self { history, killers })
    }

    pub fn clear(&mut self) {
        self.history.fill([0; 2]);
        self.killers.fill([NO_MOVE; 2]);
    }

    /// Corrects the priors, and returns the highest.
    #[inline]
    pub fn correct<D: Duel>(&self, moves: &mut [Candidate<D::Move>], ply: usize) -> i32 {
        let ([first, second], mut highest) = (self.killers[ply], i16::MIN);
        let killer = (t!(killer) * PRIOR_UNIT as f32) as i32;
        let history = (t!(history) * PRIOR_UNIT as f32) as i32;
        for candidate in moves {
            let number = D::number(candidate.mv);
            let bonus = killer * i32::from(number == first)
                + killer / 2 * i32::from(number == second)
                + i32::from(self.history[usize::from(number)][ply % 2]) * history / HISTORY_LIMIT;
            candidate.prior = candidate.prior.saturating_add(bonus as i16);
            highest = highest.max(candidate.prior);
        }
        highest.into()
    }

    /// Notes the move that refuted a line, and those that were tried in vain before it.
    #[inline]
    pub fn learn(&mut self, best: u16, tried: impl Iterator<Item = u16>, ply: usize, depth: f32) {
        if self.killers[ply][0] != best {
            self.killers[ply] = [best, self.killers[ply][0]];
        }
        let bonus = ((depth + 1.0) * 300.0).clamp(100.0, 3_000.0) as i32;
        for (number, change) in tried.map(|number| (number, -bonus)).chain([(best, bonus)]) {
            // The nearer to the limit, the less it moves that way.
            let history = &mut self.history[usize::from(number)][ply % 2];
            *history += (change - i32::from(*history) * bonus / HISTORY_LIMIT) as i16;
        }
    }
}

/// Moves those with at least this prior to the front, and counts them.
#[inline]
pub(super) fn gather<M: Copy>(moves: &mut [Candidate<M>], least: i32) -> usize {
    let mut count = 0;
    for index in 0..moves.len() {
        if i32::from(moves[index].prior) >= least {
            moves.swap(count, index);
            count += 1;
        }
    }
    count
}

/// Moves the highest prior to the front.
#[inline]
pub(super) fn select<M: Copy>(moves: &mut [Candidate<M>]) {
    let ranks = moves.iter().zip(0..).map(|(candidate, index)| i32::from(candidate.prior) << 16 | (0xffff - index));
    if let Some(best) = ranks.max() {
        moves.swap(0, (!best & 0xffff) as usize);
    }
}
