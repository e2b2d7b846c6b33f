//! AdamW on minibatches, with an exponential moving average (EMA) of the parameters.

use super::model::{Example, Gradient, Losses, add_example, segments};
use bitply_core::dispatch;
use bitply_core::simd::{Aligned, Isa, Vector};
use bitply_nn::nnue::Layout;
use rayon::prelude::*;

/// A minibatch is split into the same shards on any number of threads, so that its sum has one order.
pub const SHARDS: usize = 4;
/// The parameters that one job updates.
const CHUNK: usize = 1024;
const BETAS: [f32; 2] = [0.9, 0.995];
const WEIGHT_DECAY: f32 = 0.01;
const LEAST_EMA_RATE: f32 = 0.005;

/// Shows each example of a shard to a callback.
type Examples<'a> = dyn Fn(usize, &mut dyn FnMut(&Example)) + Sync + 'a;

/// What a checkpoint keeps of training.
#[derive(Clone)]
pub struct State {
    pub parameters: Aligned<f32>,
    /// Their EMA, which plays better than the latest.
    pub averaged: Vec<f32>,
    /// Adam's first and second moments.
    pub moments: [Vec<f32>; 2],
    pub steps: u64,
}

impl State {
    pub fn new(parameters: Vec<f32>) -> Self {
        let moments = [(); 2].map(|()| vec![0.0; parameters.len()]);
        Self { parameters: Aligned::new(&parameters), averaged: parameters, moments, steps: 0 }
    }
}

pub struct Optimiser {
    pub state: State,
    limits: Vec<f32>,
    shards: Vec<Gradient>,
}

#[derive(Clone, Copy)]
struct Step {
    /// One over the examples in the minibatch.
    scale: f32,
    rate: f32,
    kept: f32,
    ema_rate: f32,
    /// Adam's correction of the second moment.
    correction: f32,
}

struct Chunk<'a> {
    start: usize,
    parameters: &'a mut [f32],
    averaged: &'a mut [f32],
    means: &'a mut [f32],
    squares: &'a mut [f32],
}

impl Optimiser {
    pub fn new(layout: Layout, state: State) -> Self {
        let limits = segments(layout).into_iter().flat_map(|part| part.range.map(move |_| part.limit)).collect();
        Self { state, limits, shards: (0..SHARDS).map(|_| Gradient::new(layout)).collect() }
    }

    /// One step on a minibatch of `size`, and its mean losses.
    pub fn step(&mut self, isa: Isa, rate: f32, size: usize, examples: &Examples) -> Losses {
        let State { parameters, averaged, moments: [means, squares], steps } = &mut self.state;
        self.shards.par_iter_mut().enumerate().for_each(|(shard, gradient)| {
            gradient.clear();
            examples(shard, &mut |example| _ = add_example(isa, gradient, parameters, example));
        });
        *steps += 1;
        // Warm-up: Adam's first steps are all of full length, which would damage weights that are already good.
        let rate = rate * (*steps as f32 / 100.0).min(1.0);
        let step = Step {
            scale: 1.0 / size as f32,
            rate,
            kept: 1.0 - rate * WEIGHT_DECAY,
            ema_rate: (20.0 / *steps as f32).clamp(LEAST_EMA_RATE, 0.2),
            correction: 1.0 / (1.0 - BETAS[1].powi((*steps).min(100_000) as i32)),
        };
        let lists = [&mut parameters[..], averaged, means, squares].map(|list| list.par_chunks_mut(CHUNK));
        let [parameters, averaged, means, squares] = lists;
        (parameters, averaged, means, squares).into_par_iter().enumerate().with_min_len(8).for_each(
            |(index, lists)| {
                let (parameters, averaged, means, squares) = lists;
                let chunk = Chunk { start: index * CHUNK, parameters, averaged, means, squares };
                update(isa, chunk, &self.shards, &self.limits, step);
            },
        );
        let mean = |of: fn(&Losses) -> f32| step.scale * self.shards.iter().map(|it| of(&it.losses)).sum::<f32>();
        Losses { value: mean(|losses| losses.value), policy: mean(|losses| losses.policy) }
    }
}

dispatch! { fn update(chunk: Chunk<'_>, shards: &[Gradient], limits: &[f32], step: Step) = adam::<_> }

#[inline(always)]
fn adam<V: Vector>(_: V::Cpu, chunk: Chunk, shards: &[Gradient], limits: &[f32], step: Step) {
    let (length, mut sums) = (chunk.parameters.len(), [0.0; CHUNK]);
    for shard in shards {
        for (sum, part) in sums.iter_mut().zip(&shard.sum[chunk.start..]) {
            *sum += part;
        }
    }
    let (sums, limits, averaged) = (&sums[..length], &limits[chunk.start..][..length], &mut chunk.averaged[..length]);
    let (means, squares) = (&mut chunk.means[..length], &mut chunk.squares[..length]);
    for (at, parameter) in chunk.parameters.iter_mut().enumerate() {
        let gradient = sums[at] * step.scale;
        // The small terms keep the moments of unused rows from becoming subnormal, and slow.
        means[at] = BETAS[0] * means[at] + (1.0 - BETAS[0]) * gradient + 1e-20;
        squares[at] = BETAS[1] * squares[at] + (1.0 - BETAS[1]) * gradient * gradient + 1e-20;
        let moved = *parameter * step.kept - step.rate * means[at] / ((squares[at] * step.correction).sqrt() + 1e-7);
        *parameter = if moved.abs() > limits[at] { limits[at].copysign(moved) } else { moved };
        averaged[at] += step.ema_rate * (*parameter - averaged[at]);
    }
}
