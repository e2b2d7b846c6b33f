//! Gradient descent on the lessons so far, by Adam.

use super::model::{Losses, Model};
use crate::Rule;
use crate::selfplay::game::Lesson;
use crate::weights::*;
use bitply_core::Rng;
use bitply_core::simd::Isa;
use std::collections::VecDeque;

const BATCH: usize = 256;
/// How often a lesson is studied, on average.
const REPEATS: usize = 16;
/// The oldest lessons are dropped: those of weaker play first, and any beyond this many.
const KEPT_SHARE: f64 = 0.6;
const MOST_LESSONS: usize = 1_500_000;
/// The learning rate at the start, from random weights. It falls to a tenth.
pub const FRESH_RATE: f32 = 0.003;
/// The same from learned weights. At the full rate, a short run forgets more than it learns.
pub const REFINING_RATE: f32 = 0.0003;
/// Shapes that are seldom seen fall back on their pattern's row.
const SHAPE_DECAY: f32 = 0.03;
/// The share of the averaged weights that each step replaces.
const AVERAGING: f32 = 0.01;

pub struct Trainer {
    model: Model,
    weights: Weights,
    /// The recent mean of the weights, which plays better than the latest.
    pub averaged: Weights,
    /// The running means of the gradients and of their squares.
    moments: Vec<[f32; 2]>,
    steps: i32,
    lessons: VecDeque<Lesson>,
    pub lessons_seen: u64,
    /// The running means, over lessons that had not been studied.
    pub losses: Losses,
    rng: Rng,
}

pub fn random_weights(rng: &mut Rng) -> Weights {
    let mut weights = vec![0.0; COUNT];
    let reaches =
        [(SHAPE_ROWS, 0.02), (PATTERN_ROWS, 0.2), (HIDDEN_WEIGHTS, 0.2), (VALUE_WEIGHTS, 0.2), (POLICY_WEIGHTS, 0.5)];
    for (tensor, reach) in reaches {
        weights[tensor.range()].fill_with(|| reach * (2.0 * rng.unit() as f32 - 1.0));
    }
    Weights(weights)
}

impl Trainer {
    pub fn new(weights: Weights, rule: Rule, isa: Isa, rng: Rng) -> Self {
        let (model, moments, losses) = (Model::new(rule, isa), vec![[0.0; 2]; COUNT], Losses::default());
        Self {
            model,
            averaged: weights.clone(),
            weights,
            moments,
            steps: 0,
            lessons: VecDeque::new(),
            lessons_seen: 0,
            losses,
            rng,
        }
    }

    /// Takes in new lessons, and studies in proportion.
    pub fn learn(&mut self, new: &[Lesson], rate: f32) {
        self.model.start(&self.averaged);
        for lesson in new {
            let losses = self.model.study(&self.averaged, lesson);
            self.lessons_seen += 1;
            let share = 1.0 / self.lessons_seen.min(20_000) as f32;
            self.losses.value += share * (losses.value - self.losses.value);
            self.losses.policy += share * (losses.policy - self.losses.policy);
        }
        self.lessons.extend(new);
        let kept = ((self.lessons_seen as f64 * KEPT_SHARE) as usize).clamp(50_000, MOST_LESSONS);
        self.lessons.drain(..self.lessons.len().saturating_sub(kept));
        for _ in 0..(new.len() * REPEATS).div_ceil(BATCH) {
            self.model.start(&self.weights);
            for _ in 0..BATCH {
                self.model.study(&self.weights, &self.lessons[self.rng.below(self.lessons.len() as u32) as usize]);
            }
            self.step(rate);
        }
    }

    fn step(&mut self, rate: f32) {
        const KEPT: [f32; 2] = [0.9, 0.998];
        self.steps = self.steps.saturating_add(1);
        let [mean_share, square_share] = KEPT.map(|kept| 1.0 - kept.powi(self.steps));
        // Adam's first steps are all of full length, which would scatter weights that are already good.
        let rate = rate * (self.steps as f32 / 300.0).min(1.0);
        let (weights, gradients) = (&mut self.weights.0, self.model.finish());
        weights[SHAPE_ROWS.range()].iter_mut().for_each(|weight| *weight *= 1.0 - rate * SHAPE_DECAY);
        for ((weight, [mean, square]), &gradient) in weights.iter_mut().zip(&mut self.moments).zip(gradients) {
            // The small terms keep the means of unused rows from becoming subnormal, and slow.
            *mean = KEPT[0] * *mean + (1.0 - KEPT[0]) * gradient + 1e-20;
            *square = KEPT[1] * *square + (1.0 - KEPT[1]) * gradient * gradient + 1e-20;
            *weight = (*weight - rate * *mean / mean_share / ((*square / square_share).sqrt() + 1e-2))
                .clamp(-LARGEST, LARGEST);
        }
        weights[THRESHOLDS.range()].iter_mut().for_each(|threshold| *threshold = threshold.max(0.0));
        self.averaged.0.iter_mut().zip(weights).for_each(|(mean, weight)| *mean += AVERAGING * (*weight - *mean));
    }
}
