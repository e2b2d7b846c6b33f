//! Games of the network against itself, and their training targets.

use super::gumbel::{Gumbel, final_share, share_of};
use super::replay::Sample;
use bitply_arena::{Playable, Watcher};
use bitply_core::Rng;
use bitply_nn::nnue::NnueEvaluator;
use bitply_search::Turn;

/// A game that is longer is cut off, as it may never end.
pub const MOST_PLIES: usize = 1_000;
/// A game starts with random moves, up to this share of a random game's length.
const OPENING_SHARE: f64 = 0.4;
/// Of the value's TD(λ) targets.
const LAMBDA: f32 = 0.8;

/// A start, and up to so many random moves that do not end the game.
pub fn opening<G: Playable>(game: &G, plies: usize, rng: &mut Rng) -> G::Position {
    let mut position = game.start(rng);
    for _ in 0..plies {
        let next = game.random_move(&position, rng).map(|mv| game.play(&position, mv));
        position = next.filter(|next| game.turn(next) != Turn::Over).unwrap_or(position);
    }
    position
}

pub struct SelfPlayer<'a, G: Playable> {
    game: &'a G,
    nodes: u64,
    network: NnueEvaluator<G>,
    gumbel: Gumbel<G>,
}

impl<'a, G: Playable> SelfPlayer<'a, G> {
    pub fn new(game: &'a G, network: &NnueEvaluator<G>, nodes: u64) -> Self {
        Self { game, nodes, network: network.clone(), gumbel: Gumbel::new() }
    }

    /// `None` if it was stopped. `length` is that of a random game.
    pub fn play(&mut self, length: f64, rng: &mut Rng, watcher: &dyn Watcher) -> Option<Vec<Sample<G>>> {
        let game = self.game;
        let plies = rng.unit().powi(2) * length * OPENING_SHARE;
        let mut position = opening(game, plies as usize, rng);
        let mut steps = Vec::new();
        while let (Turn::Player(mover), ..MOST_PLIES) = (game.turn(&position), steps.len()) {
            if watcher.should_stop() {
                return None;
            }
            let chosen = self.gumbel.search(game, &mut self.network, &position, self.nodes as usize, rng);
            let (best, chosen, moves) = (self.gumbel.policy[0], self.gumbel.policy[chosen], &self.gumbel.policy);
            let kept =
                |place: usize| moves.get(place).map_or((best.mv, 0), |it| (it.mv, (255.0 * it.weight).round() as u8));
            let sample = Sample::<G> { position, value: best.value, policy: std::array::from_fn(kept) };
            steps.push((sample, mover, best.value - chosen.value));
            position = game.play(&position, chosen.mv);
        }
        // What an exploring move gave away is added back, so that the targets are those of the best moves.
        let mut later = (game.turn(&position) == Turn::Over).then(|| final_share(game, &position));
        for (sample, mover, regret) in steps.iter_mut().rev() {
            if let Some(later) = later {
                sample.value += LAMBDA * (share_of(*mover, later) + *regret - sample.value);
                sample.value = sample.value.clamp(0.0, 1.0);
            }
            later = Some(share_of(*mover, sample.value));
        }
        Some(steps.into_iter().map(|step| step.0).collect())
    }
}
