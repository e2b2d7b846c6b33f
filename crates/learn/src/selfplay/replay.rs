//! The replay buffer: a ring of the latest positions with their targets.

use super::model::Example;
use bitply_core::Rng;
use bitply_search::{Features, Game, Turn};
use std::collections::VecDeque;

/// The moves of a policy's target that are kept.
pub const KEPT_MOVES: usize = 6;
const MOST_BYTES: usize = 600_000_000;
const MOST_SAMPLES: usize = 4_000_000;
const LEAST_SAMPLES: usize = 50_000;
/// The share of all samples that is kept, as older ones come from weaker play.
const WINDOW: f32 = 0.25;

pub struct Sample<G: Game> {
    pub position: G::Position,
    /// The mover's share of the point.
    pub value: f32,
    /// The likeliest moves, with their weights.
    pub policy: [(G::Move, u8); KEPT_MOVES],
}

pub struct Replay<G: Game> {
    samples: VecDeque<Sample<G>>,
    capacity: usize,
}

impl<G: Game> Replay<G> {
    pub fn new() -> Self {
        let capacity = MOST_SAMPLES.min(MOST_BYTES / size_of::<Sample<G>>()).max(1);
        Self { samples: VecDeque::with_capacity(capacity), capacity }
    }

    pub fn len(&self) -> usize {
        self.samples.len()
    }

    /// `seen` counts all the samples that there have been.
    pub fn add(&mut self, sample: Sample<G>, seen: u64) {
        let window = ((seen as f32 * WINDOW) as usize).max(LEAST_SAMPLES).min(self.capacity);
        if self.samples.len() >= window {
            self.samples.pop_front();
        }
        self.samples.push_back(sample);
    }

    /// Shows so many random samples, each under a random symmetry.
    pub fn draw(&self, game: &G, count: usize, rng: &mut Rng, show: &mut dyn FnMut(&Example)) {
        let mut example = Example::default();
        let mut words = vec![0; G::FEATURES.div_ceil(64)];
        // Copying them first lets their cache misses overlap.
        let mut random = || &self.samples[rng.below(self.samples.len() as u32) as usize];
        let drawn = Vec::from_iter((0..count).map(|_| Sample::<G> { ..*random() }));
        for sample in drawn {
            let symmetry = rng.below(G::SYMMETRIES as u32) as usize;
            let position = game.symmetric_position(&sample.position, symmetry);
            let mover = usize::from(game.turn(&position) == Turn::Player(1));
            for (side, features) in example.sides.iter_mut().enumerate() {
                Features::fill(&mut words, game, &position, mover ^ side);
                features.clear();
                for (index, mut word) in words.iter().copied().enumerate() {
                    while word != 0 {
                        features.push(64 * index + word.trailing_zeros() as usize);
                        word &= word - 1;
                    }
                }
            }
            let unit = 1.0 / sample.policy.iter().map(|entry| f32::from(entry.1)).sum::<f32>();
            let policy = sample.policy.map(|(mv, weight)| (game.symmetric_move(mv, symmetry), weight));
            example.moves.clear();
            game.moves(&position, |mv| {
                let weight: u32 = policy.iter().map(|entry| u32::from(entry.1) * u32::from(entry.0 == mv)).sum();
                example.moves.push((game.policy_index(mv, mover), weight as f32 * unit));
            });
            example.value = sample.value;
            show(&example);
        }
    }
}
