//! The policy head, and the value head with its global mean and max pooling.

use crate::Output;
use crate::convolutional::tiles::{RUN, in_runs, load};
use fearless_simd::{f32x16, prelude::*};

/// A policy is a weighted sum of a cell's channels. A value reads each channel's mean and maximum over the board.
pub struct Heads {
    pub channels: usize,
    pub policy: Vec<f32>,
    pub hidden: Vec<f32>,
    pub hidden_biases: Vec<f32>,
    pub value: Vec<f32>,
    pub value_biases: Vec<f32>,
}

type Lanes = [f32; RUN];

/// The heads laid out in runs. Every instruction set adds in the same order, and so gives the same bits.
pub struct Reader {
    runs: usize,
    policy: Vec<Lanes>,
    hidden: Vec<Lanes>,
    /// The sums, then the maxima.
    pooled: Vec<Lanes>,
}

#[inline(always)]
fn total<S: Simd>(lanes: f32x16<S>) -> f32 {
    let (low, high) = lanes.split();
    let (low, high) = (low + high).split();
    let [a, b, c, d] = (low + high).to_array();
    (a + c) + (b + d)
}

impl Reader {
    /// For a last layer whose numbers count in these units, on a board of so many cells.
    pub fn new(heads: &Heads, scales: &[f32], cells: usize) -> Self {
        let scaled = |row: &[f32], share: f32| in_runs(row.iter().zip(scales).map(|(weight, by)| weight * by * share));
        let hidden = heads.hidden.chunks(heads.channels).zip([1.0 / cells as f32, 1.0].into_iter().cycle());
        let runs = heads.channels.div_ceil(RUN);
        Self {
            runs,
            policy: heads.policy.chunks(heads.channels).flat_map(|row| scaled(row, 1.0)).collect(),
            hidden: hidden.flat_map(|(row, share)| scaled(row, share)).collect(),
            pooled: vec![[0.0; RUN]; 2 * runs],
        }
    }

    /// `run_of` gives one run of a cell's channels.
    #[inline(always)]
    pub fn read<'a, S: Simd, T: Copy + Into<f32> + 'a>(
        &mut self,
        simd: S,
        heads: &Heads,
        head: usize,
        run_of: impl Fn(usize, usize) -> &'a [T; RUN],
        output: &mut Output,
    ) {
        let zero = f32x16::splat(simd, 0.0);
        output.policy.fill(0.0);
        for (run, weights) in self.policy[head * self.runs..][..self.runs].iter().enumerate() {
            let (weights, mut sums, mut maxima) = (load(simd, weights), [zero; 2], [zero; 2]);
            for (cell, logit) in output.policy.iter_mut().enumerate() {
                let mut lanes = [0.0; RUN];
                lanes.iter_mut().zip(run_of(cell, run)).for_each(|(lane, &channel)| *lane = channel.into());
                let [low, high] = load(simd, &lanes);
                sums = [sums[0] + low, sums[1] + high];
                maxima = [maxima[0].max(low), maxima[1].max(high)];
                *logit += total(low * weights[0] + high * weights[1]);
            }
            self.pooled[run] = bytemuck::cast([sums[0].to_array(), sums[1].to_array()]);
            self.pooled[self.runs + run] = bytemuck::cast([maxima[0].to_array(), maxima[1].to_array()]);
        }
        let (units, mut value) = (heads.hidden_biases.len(), heads.value_biases[head]);
        for (unit, weights) in self.hidden.chunks_exact(2 * self.runs).enumerate() {
            let mut products = zero;
            for (weights, pooled) in weights.iter().zip(&self.pooled) {
                let (weights, pooled) = (load(simd, weights), load(simd, pooled));
                products += weights[0] * pooled[0] + weights[1] * pooled[1];
            }
            value += (total(products) + heads.hidden_biases[unit]).max(0.0) * heads.value[head * units + unit];
        }
        output.value = value;
    }
}
