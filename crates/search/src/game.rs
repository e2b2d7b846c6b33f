//! The rules of a game, as the searches see them.

use crate::Features;
use crate::latest::{KEPT, Latest};
use bitply_core::Rng;
use std::ops::IndexMut;

/// Who acts next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// This player, counted from 0, has at least one of [`Game::moves`].
    Player(usize),
    /// One of [`Game::outcomes`] happens.
    Chance,
    /// Nobody: the game has ended.
    Over,
}

pub trait Sealed {}

/// A number for each player, who each want their own to be high: `[f64; PLAYERS]`.
pub trait Values: Sealed + Copy + Send + Sync + IndexMut<usize, Output = f64> {
    /// Nothing for anyone.
    const ZERO: Self;
    /// How many players there are.
    const PLAYERS: usize;

    /// `self + other * weight`, for each player.
    #[must_use]
    fn plus(self, other: Self, weight: f64) -> Self;
}

impl<const PLAYERS: usize> Sealed for [f64; PLAYERS] {}

impl<const PLAYERS: usize> Values for [f64; PLAYERS] {
    const ZERO: Self = [0.0; PLAYERS];
    const PLAYERS: usize = PLAYERS;

    #[inline(always)]
    fn plus(self, other: Self, weight: f64) -> Self {
        std::array::from_fn(|player| self[player] + other[player] * weight)
    }
}

/// A game for any number of players, with or without chance. Nothing is hidden but
/// [simultaneous moves](Self::round_start).
///
/// `self` holds what never changes, such as the board's size. The value of a position is what is
/// still to come: the [`reward`](Self::reward)s of later moves plus the
/// [`final_values`](Self::final_values). So it does not depend on the way there.
pub trait Game: Sync {
    /// All that changes in a game.
    type Position: Copy + PartialEq + Send + Sync;
    /// A player's move, or an outcome of chance.
    type Move: Copy + PartialEq + Send + Sync;
    /// `[f64; PLAYERS]`.
    type Values: Values;
    /// The most moves that a player can ever choose from.
    const MAX_MOVES: usize;
    /// If the game has [`move_number`](Self::move_number)s, a bound on them of at most 65,535.
    const MOVE_NUMBERS: usize = 0;
    /// Whether players ever move at once. Such a game also has [`round_start`](Self::round_start).
    const SIMULTANEOUS: bool = false;
    /// If the game has [`features`](Self::features), a bound on them of at most 16,384.
    const FEATURES: usize = 0;
    /// How many ways there are to turn or reflect a position, with the identity. A game with more than one has
    /// [`symmetric_position`](Self::symmetric_position) and [`symmetric_move`](Self::symmetric_move).
    const SYMMETRIES: usize = 1;

    /// Who acts next.
    fn turn(&self, position: &Self::Position) -> Turn;

    /// Visits each legal move, on a player's turn.
    fn moves(&self, position: &Self::Position, visit: impl FnMut(Self::Move));

    /// The position after a legal move or a possible outcome.
    fn play(&self, position: &Self::Position, mv: Self::Move) -> Self::Position;

    /// A hash of the position, with all 64 bits well mixed: see [`bitply_core::hash`].
    fn key(&self, position: &Self::Position) -> u64;

    /// A number that a move has in any position and shares with no other legal one, such as its cell. Alpha-beta's
    /// killers and history go by it, and without it by a move's place in the list, which tells far less.
    #[inline]
    fn move_number(&self, _mv: Self::Move) -> usize {
        0
    }

    /// What a learned network sees of a position, from one player's side: give that player's pieces the same features
    /// whichever player it is. The network gets both sides, the mover's first.
    #[inline]
    fn features(&self, _position: &Self::Position, _player: usize, _active: &mut Features) {}

    /// A move's output of the network's policy, below [`MOVE_NUMBERS`](Self::MOVE_NUMBERS). If
    /// [`features`](Self::features) turns the board for a player, turn that player's moves here.
    #[inline]
    fn policy_index(&self, mv: Self::Move, _player: usize) -> usize {
        self.move_number(mv)
    }

    /// The position under a symmetry below [`SYMMETRIES`](Self::SYMMETRIES), with the same player to move. Learning
    /// trains on each of them.
    #[inline]
    fn symmetric_position(&self, position: &Self::Position, _symmetry: usize) -> Self::Position {
        *position
    }

    /// A move under the same symmetry.
    #[inline]
    fn symmetric_move(&self, mv: Self::Move, _symmetry: usize) -> Self::Move {
        mv
    }

    /// While moves are pending, the position before them. Otherwise `None`.
    ///
    /// Players who move at once take their turns one after another, each once, in a *round*. The position keeps their
    /// moves as *pending*, and the round's last move carries them all out. Who has a turn in the round, and their legal
    /// moves, must not depend on what is pending. Rounds may be mixed with ordinary turns and with chance.
    ///
    /// Set [`SIMULTANEOUS`](Self::SIMULTANEOUS) too. [`Mcts`](crate::Mcts) then finds mixed strategies, and a search
    /// that would let one player see another's move refuses the game.
    #[inline]
    fn round_start(&self, _position: &Self::Position) -> Option<Self::Position> {
        const { assert!(!Self::SIMULTANEOUS, "a game with simultaneous moves must implement `round_start`") };
        None
    }

    /// Visits each outcome with its probability, on chance's turn. The probabilities add up to 1.
    fn outcomes(&self, _position: &Self::Position, _visit: impl FnMut(Self::Move, f64)) {}

    /// What each player gains by a move or an outcome.
    #[inline]
    fn reward(&self, _position: &Self::Position, _mv: Self::Move) -> Self::Values {
        Values::ZERO
    }

    /// Visits each legal move, in the order of [`moves`](Self::moves), with the position after it and its reward. Beam
    /// search spends its time here, so override it where the moves of a position can share work.
    #[inline]
    fn successors(&self, position: &Self::Position, mut visit: impl FnMut(Self::Move, Self::Position, Self::Values)) {
        self.moves(position, |mv| visit(mv, self.play(position, mv), self.reward(position, mv)));
    }

    /// What each player gains when the game ends here.
    #[inline]
    fn final_values(&self, _position: &Self::Position) -> Self::Values {
        Values::ZERO
    }

    /// A uniformly random legal move, or an outcome drawn by its probability. `None` if the game
    /// is over. Override it where there is a faster way than listing them all.
    #[inline(always)]
    fn random_move(&self, position: &Self::Position, rng: &mut Rng) -> Option<Self::Move> {
        let mut chosen = None;
        match self.turn(position) {
            Turn::Player(_) => {
                // The last moves are kept as they are counted, so a short list is made only once.
                // The word is drawn first, as the end of the list is mispredicted and all after it has to wait.
                let (word, mut room) = (rng.next_u64(), Latest::ROOM);
                let mut latest = Latest::new(&mut room);
                self.moves(position, |mv| latest.push(mv));
                let mut place = ((u128::from(word) * latest.count() as u128) >> 64) as usize;
                if Self::MAX_MOVES <= KEPT || latest.get(place).is_some() {
                    return latest.get(place);
                }
                self.moves(position, |mv| {
                    chosen = if place == 0 { Some(mv) } else { chosen };
                    place = place.wrapping_sub(1);
                });
            }
            Turn::Chance => {
                // Every outcome is taken until the draw is used up, so rounding cannot leave none.
                let mut left = rng.unit();
                self.outcomes(position, |mv, probability| {
                    if left >= 0.0 && probability > 0.0 {
                        chosen = Some(mv);
                    }
                    left -= probability;
                });
            }
            Turn::Over => {}
        }
        chosen
    }

    /// The mean value of `count` uniformly random games from here. With a `horizon`, each stops
    /// when the players have made that many moves, and counts its rewards so far.
    ///
    /// The whole batch arrives in one call, so that a game can play it across vector lanes.
    #[inline(always)]
    fn playouts(&self, position: &Self::Position, count: u32, horizon: Option<u32>, rng: &mut Rng) -> Self::Values {
        let mut total = Self::Values::ZERO;
        for _ in 0..count {
            let (mut position, mut moves) = (*position, 0);
            loop {
                match self.turn(&position) {
                    Turn::Player(_) if horizon == Some(moves) => break,
                    Turn::Player(_) => moves += 1,
                    Turn::Chance | Turn::Over => {}
                }
                let Some(mv) = self.random_move(&position, rng) else {
                    total = total.plus(self.final_values(&position), 1.0);
                    break;
                };
                total = total.plus(self.reward(&position, mv), 1.0);
                position = self.play(&position, mv);
            }
        }
        Self::Values::ZERO.plus(total, 1.0 / f64::from(count.max(1)))
    }
}
