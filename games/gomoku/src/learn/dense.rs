//! Dense layers in floating point. Each lane's sums have a fixed order, so every instruction set gives the same bits.

use crate::weights::Tensor;
use bitply_learn::floats::add_scaled;
pub use bitply_learn::floats::dot;
use fearless_simd::{f32x16, prelude::*};
use std::array::from_fn;

#[inline(always)]
pub fn part<const N: usize>(values: &[f32], start: usize) -> &[f32; N] {
    values[start..].first_chunk().expect("it is within the weights")
}

/// `sums += factor * terms`. `N` is a multiple of 16, here and below.
#[inline(always)]
pub fn add<S: Simd, const N: usize>(simd: S, sums: &mut [f32], terms: &[f32; N], factor: f32) {
    add_scaled(simd, &mut sums[..N], terms, factor);
}

/// A ReLU that is clipped at `most`.
#[inline(always)]
pub fn clipped<S: Simd, const N: usize>(simd: S, mut units: [f32; N], most: f32) -> [f32; N] {
    for units in units.as_chunks_mut::<16>().0 {
        f32x16::from_slice(simd, units).max(0.0).min(most).store_slice(units);
    }
    units
}

/// The backward pass of such a ReLU with these outputs.
#[inline(always)]
pub fn gated<S: Simd, const N: usize>(simd: S, mut gradients: [f32; N], outputs: &[f32; N], most: f32) -> [f32; N] {
    for (gradients, outputs) in gradients.as_chunks_mut::<16>().0.iter_mut().zip(outputs.as_chunks::<16>().0) {
        let outputs = f32x16::from_slice(simd, outputs);
        let is_open = outputs.simd_gt(0.0) & outputs.simd_lt(most);
        is_open.select(f32x16::from_slice(simd, gradients), f32x16::splat(simd, 0.0)).store_slice(gradients);
    }
    gradients
}

/// A layer's weights by input, and again by output for the backward pass.
pub struct Dense<const INPUTS: usize, const OUTPUTS: usize> {
    start: usize,
    by_input: [[f32; OUTPUTS]; INPUTS],
    by_output: [[f32; INPUTS]; OUTPUTS],
}

impl<const INPUTS: usize, const OUTPUTS: usize> Dense<INPUTS, OUTPUTS> {
    pub fn new(values: &[f32], tensor: Tensor) -> Self {
        let by_input: [[f32; OUTPUTS]; INPUTS] = from_fn(|input| *part(values, tensor.start + input * OUTPUTS));
        Self { start: tensor.start, by_output: from_fn(|output| from_fn(|input| by_input[input][output])), by_input }
    }

    #[inline(always)]
    pub fn forward<S: Simd>(&self, simd: S, inputs: &[f32; INPUTS], mut sums: [f32; OUTPUTS]) -> [f32; OUTPUTS] {
        for (weights, &input) in self.by_input.iter().zip(inputs) {
            add(simd, &mut sums, weights, input);
        }
        sums
    }

    /// Adds the weights' gradients to `gradients`, and returns those of the inputs.
    #[inline(always)]
    pub fn backward<S: Simd>(
        &self,
        simd: S,
        inputs: &[f32; INPUTS],
        by_output: &[f32; OUTPUTS],
        gradients: &mut [f32],
    ) -> [f32; INPUTS] {
        let rows = gradients[self.start..][..INPUTS * OUTPUTS].as_chunks_mut::<OUTPUTS>().0;
        for (row, &input) in rows.iter_mut().zip(inputs) {
            add(simd, row, by_output, input);
        }
        let mut by_input = [0.0; INPUTS];
        for (weights, &gradient) in self.by_output.iter().zip(by_output) {
            add(simd, &mut by_input, weights, gradient);
        }
        by_input
    }
}
