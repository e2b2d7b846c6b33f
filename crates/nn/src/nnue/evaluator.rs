//! The network as a search's evaluator of one game.

use super::accumulator::{Accumulators, SLOTS};
use super::kernels::Kernels;
use super::{ACTIVATION_UNIT, Nnue, NnueError, OUTPUT_UNIT};
use bitply_core::hash::{combine, mix};
use bitply_core::simd::Isa;
use bitply_search::{Evaluator, Features, Game, PRIOR_UNIT, Score, Turn, Values};

const LOGIT_UNIT: i32 = OUTPUT_UNIT * ACTIVATION_UNIT;
/// Leaves room in a prior for alpha-beta's bonuses.
const MOST_PRIOR: i64 = 8_000;

/// A hash of the features and the policy's indices along some fixed games from `start`. It changes with their meaning
/// or the rules, and not with the order of the moves. Files hold it, so it must never change.
pub fn fingerprint<G: Game>(game: &G, start: &G::Position) -> u64 {
    let (mut hash, mut words) = (0, vec![0; G::FEATURES.div_ceil(64)]);
    for _ in 0..8 {
        let mut position = *start;
        for _ in 0..200 {
            let Turn::Player(mover) = game.turn(&position) else { break };
            for player in 0..2 {
                Features::fill(&mut words, game, &position, player);
                hash = words.iter().copied().fold(hash, combine);
            }
            let mut chosen: Option<(u64, G::Move)> = None;
            game.moves(&position, |mv| {
                let rank = mix(hash ^ game.policy_index(mv, mover) as u64);
                chosen = chosen.filter(|best| best.0 > rank).or(Some((rank, mv)));
            });
            let Some((rank, mv)) = chosen else { break };
            hash = rank;
            position = game.play(&position, mv);
        }
    }
    hash
}

/// A network for alpha-beta and PUCT, which take its value and its priors. Other searches take the value.
///
/// It evaluates lazily: a position's accumulators are made only when it is asked about, from its parent's if that was.
/// Clones share the weights.
pub struct NnueEvaluator<G: Game> {
    accumulators: Accumulators,
    /// What each slot holds.
    positions: [Option<G::Position>; SLOTS],
    /// Bit `n` is set if slot `n` holds a position of the line that is being searched.
    on_line: u64,
    slot: usize,
    /// The slot that was made last.
    latest: usize,
    words: Vec<u64>,
}

impl<G: Game> Clone for NnueEvaluator<G> {
    fn clone(&self) -> Self {
        Self { accumulators: self.accumulators.clone(), words: self.words.clone(), ..*self }
    }
}

fn mover<G: Game>(game: &G, position: &G::Position) -> usize {
    usize::from(game.turn(position) == Turn::Player(1))
}

impl<G: Game> NnueEvaluator<G> {
    /// From the bytes of a file, on the fastest instruction set. `start` is the game's first position, or where that
    /// is random, the one from `Rng::new(0)`.
    pub fn from_bytes(game: &G, start: &G::Position, bytes: &[u8]) -> Result<Self, NnueError> {
        Self::new(game, start, Nnue::from_bytes(bytes)?, None)
    }

    /// On one instruction set, or with `None` the fastest. It refuses a network that was learned on other features.
    pub fn new(game: &G, start: &G::Position, network: Nnue, isa: Option<Isa>) -> Result<Self, NnueError> {
        let (name, features, moves) = (&network.identity.game, network.layout.features(), network.layout.moves());
        let (own_features, own_moves) = (G::FEATURES, G::MOVE_NUMBERS);
        if [features, moves] != [own_features, own_moves] {
            return Err(NnueError(format!(
                "the weights are for {name} with {features} features and {moves} move numbers, \
                 but this game has {own_features} and {own_moves}"
            )));
        } else if network.identity.fingerprint != fingerprint(game, start) {
            return Err(NnueError(format!("the weights are for {name} with other features, move numbers or rules")));
        }
        let kernels = Kernels::new(&network, isa);
        Ok(Self {
            accumulators: Accumulators::new(network, kernels),
            positions: [None; SLOTS],
            on_line: 0,
            slot: 0,
            latest: 0,
            words: vec![0; features.div_ceil(64)],
        })
    }

    /// Makes the current slot hold the position. Any source gives the same sums, and a near one gives them sooner.
    #[inline]
    fn prepare(&mut self, game: &G, position: &G::Position) {
        if self.positions[self.slot].as_ref() != Some(position) {
            let (parent, mover) = (self.slot.wrapping_sub(1) % SLOTS, mover(game, position));
            let source = if self.on_line >> parent & 1 == 1 { parent } else { self.latest };
            for player in 0..2 {
                Features::fill(&mut self.words, game, position, player);
                self.accumulators.update([source, self.slot], player, player == mover, &self.words);
            }
            self.positions[self.slot] = Some(*position);
            self.latest = self.slot;
        }
        self.on_line |= 1 << self.slot;
    }
}

impl<G: Game> Evaluator<G> for NnueEvaluator<G> {
    /// Each player's share of the point.
    fn evaluate(&mut self, game: &G, position: &G::Position) -> G::Values {
        let mut values = G::Values::ZERO;
        values[0] = self.score(game, position, 0).expectation();
        values[1] = 1.0 - values[0];
        values
    }

    #[inline]
    fn score(&mut self, game: &G, position: &G::Position, player: usize) -> Score {
        self.prepare(game, position);
        let points = i64::from(self.accumulators.value(self.slot)) * Score::POINTS_PER_LOGIT as i64;
        let score = Score::estimate((points / i64::from(LOGIT_UNIT)) as i32);
        if player == mover(game, position) { score } else { -score }
    }

    #[inline]
    fn prior(&mut self, game: &G, position: &G::Position, mv: G::Move) -> i16 {
        self.prepare(game, position);
        let logit = self.accumulators.policy(self.slot, game.policy_index(mv, mover(game, position)));
        (i64::from(logit) * i64::from(PRIOR_UNIT) / i64::from(LOGIT_UNIT)).clamp(-MOST_PRIOR, MOST_PRIOR) as i16
    }

    #[inline]
    fn reset(&mut self, _: &G, _: &G::Position) {
        self.slot = 0;
        self.on_line = 0;
    }

    #[inline]
    fn played(&mut self, _: &G, _: &G::Position, _: G::Move) {
        self.slot = (self.slot + 1) % SLOTS;
        self.on_line &= !(1 << self.slot);
    }

    #[inline]
    fn undone(&mut self, _: &G, _: &G::Position, _: G::Move) {
        self.slot = self.slot.wrapping_sub(1) % SLOTS;
    }
}
