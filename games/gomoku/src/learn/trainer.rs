//! Minibatch gradient descent by AdamW on a replay buffer, with an exponential moving average (EMA) of the weights.

use super::model::{Losses, Model, Sample};
use super::replay::Replay;
use crate::engine::features::BARE_LINES;
use crate::selfplay::game::Game;
use crate::weights::*;
use bitply_core::simd::{Isa, Vector};
use bitply_core::{Rng, dispatch};

pub const BATCH: u64 = 512;
/// The weight decay of some tensors. Rare shapes and lines then fall back on their pattern's row.
const DECAYS: [(Tensor, f32); 2] = [(SHAPE_ROWS, 0.03), (LINE_ROWS, 0.1)];
/// The share of the averaged weights that each step replaces.
const EMA_RATE: f32 = 0.01;
/// The losses are means over about so many of the latest samples.
const LOSS_SAMPLES: u64 = 50_000;
/// How far from zero each tensor's random weights are, and whether a file of version 1 lacks the tensor.
const REACHES: [(Tensor, f32, bool); 7] = [
    (SHAPE_ROWS, 0.02, false),
    (PATTERN_ROWS, 0.15, false),
    (REGION_WEIGHTS, 0.2, true),
    (HIDDEN_WEIGHTS, 0.2, false),
    (SECOND_WEIGHTS, 0.2, true),
    (VALUE_WEIGHTS, 0.2, false),
    (POLICY_BIASES, 0.5, false),
];

pub struct Trainer {
    model: Model,
    optimiser: Optimiser,
    isa: Isa,
    measured: u64,
    /// Running means over new samples, before they are trained on.
    pub losses: Losses,
    rng: Rng,
}

struct Optimiser {
    values: Vec<f32>,
    /// The EMA of the weights, which plays better than the latest.
    averaged: Vec<f32>,
    /// Adam's first and second moments.
    means: Vec<f32>,
    squares: Vec<f32>,
    steps: i32,
}

/// The weights to start from: these, or random ones. A layer that is all zero, as in a file of version 1, would get no
/// gradient. It gets random weights too, which changes no output.
pub fn first_values(from: Option<&Weights>, rng: &mut Rng) -> Vec<f32> {
    let mut values = from.map_or(vec![0.0; COUNT], |weights| weights.values.to_vec());
    for (tensor, reach, is_new) in REACHES {
        if from.is_none() || (is_new && values[tensor.range()].iter().all(|&value| value == 0.0)) {
            values[tensor.range()].fill_with(|| reach * (2.0 * rng.unit() as f32 - 1.0));
        }
    }
    if from.is_none() {
        values[PATTERN_ROWS.start.midpoint(PATTERN_ROWS.end)..PATTERN_ROWS.end].fill(0.0);
    }
    values
}

impl Trainer {
    pub fn new(from: Option<&Weights>, isa: Isa, mut rng: Rng) -> Self {
        let (values, zeros) = (first_values(from, &mut rng), vec![0.0; COUNT]);
        let optimiser = Optimiser { averaged: values.clone(), values, means: zeros.clone(), squares: zeros, steps: 0 };
        Self { model: Model::new(isa), optimiser, isa, measured: 0, losses: Losses::default(), rng }
    }

    pub fn weights(&self) -> Weights {
        Weights::new(&self.optimiser.averaged)
    }

    /// Adds games that have not been trained on to the losses.
    pub fn measure<'a>(&mut self, games: impl Iterator<Item = &'a Game>) {
        self.model.start(&self.optimiser.averaged);
        for (game, ply) in games.flat_map(|game| game.samples().map(move |ply| (game, ply))) {
            let losses = self.model.backward(&Sample::of(game, ply, [0; 2]));
            self.measured += 1;
            let share = 1.0 / self.measured.min(LOSS_SAMPLES) as f32;
            self.losses.value += share * (losses.value - self.losses.value);
            self.losses.policy += share * (losses.policy - self.losses.policy);
        }
    }

    /// Trains on one batch of the `newest` samples.
    pub fn step(&mut self, replay: &Replay, newest: u64, rate: f32) {
        self.model.start(&self.optimiser.values);
        let mut batch = Vec::from_iter((0..BATCH).map(|_| replay.draw(newest, &mut self.rng)));
        // One rule's rows fit the cache.
        batch.sort_by_key(|(game, _)| game.rule as usize);
        for (game, ply) in batch {
            let shift = [(); 2].map(|()| self.rng.below(TILE as u32) as usize);
            self.model.backward(&Sample::of(game, ply, shift));
        }
        step(self.isa, &mut self.optimiser, self.model.finish(), rate);
    }
}

#[inline(always)]
fn step_kernel<V: Vector>(_: V::Cpu, optimiser: &mut Optimiser, gradients: &[f32], rate: f32) {
    const BETAS: [f32; 2] = [0.9, 0.998];
    let Optimiser { values, averaged, means, squares, steps } = optimiser;
    *steps = steps.saturating_add(1);
    let [mean_factor, square_factor] = BETAS.map(|beta| 1.0 / (1.0 - beta.powi(*steps)));
    // Warm-up: Adam's first steps are all of full length, which would damage weights that are already good.
    let rate = rate * (*steps as f32 / 200.0).min(1.0);
    for (tensor, decay) in DECAYS {
        values[tensor.range()].iter_mut().for_each(|value| *value *= 1.0 - rate * decay);
    }
    for (((value, mean), square), &gradient) in values.iter_mut().zip(means).zip(squares).zip(gradients) {
        // The small terms keep the means of unused rows from becoming subnormal, and slow.
        *mean = BETAS[0] * *mean + (1.0 - BETAS[0]) * gradient + 1e-20;
        *square = BETAS[1] * *square + (1.0 - BETAS[1]) * gradient * gradient + 1e-20;
        *value =
            (*value - rate * mean_factor * *mean / ((*square * square_factor).sqrt() + 2e-2)).clamp(-LARGEST, LARGEST);
    }
    // These bounds keep a point with no stone in sight at zero.
    for tensor in [THRESHOLDS, REGION_THRESHOLDS] {
        values[tensor.range()].iter_mut().for_each(|threshold| *threshold = threshold.max(0.0));
    }
    values[LINE_ROWS.start..][..BARE_LINES * CHANNELS].iter_mut().for_each(|value| *value = value.min(0.0));
    averaged.iter_mut().zip(values).for_each(|(mean, value)| *mean += EMA_RATE * (*value - *mean));
}

dispatch! { fn step(optimiser: &mut Optimiser, gradients: &[f32], rate: f32) = step_kernel::<_> }
