//! The tiles in which a convolution is computed.
//!
//! Channels come in runs of 32, with zeros after the last. A tile is one run for each of six cells, and their outputs
//! are a row of tiles with one for each run. Fp32 also copies their inputs to a row of tiles, one for each tap and run
//! (im2col), which makes the convolution a matrix product.

use fearless_simd::{f32x16, prelude::*};

pub const RUN: usize = 32;
/// The outputs of half a run fill one AVX-512 register.
pub const HALF: usize = RUN / 2;
/// Six cells by two registers of sums leave AVX2 just the registers for their operands.
pub const CELLS: usize = 6;
/// The cells that fp32 multiplies at once.
pub const BATCH: usize = 5 * CELLS;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(64))]
pub struct Tile<T>(pub [[T; RUN]; CELLS]);

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Aligned<T>(pub T);

/// A run of floats.
pub type Vectors<S> = [f32x16<S>; 2];

#[inline(always)]
pub fn load<S: Simd>(simd: S, run: &[f32; RUN]) -> Vectors<S> {
    [f32x16::from_slice(simd, &run[..HALF]), f32x16::from_slice(simd, &run[HALF..])]
}

/// Room for a batch of cells with so many runs each.
pub fn batch<T: Copy + Default>(runs: usize) -> Vec<Tile<T>> {
    vec![Tile([[T::default(); RUN]; CELLS]); BATCH / CELLS * runs]
}

pub fn runs_for(channels: usize) -> usize {
    channels.div_ceil(RUN)
}

pub fn in_runs(values: impl IntoIterator<Item = f32>) -> Vec<[f32; RUN]> {
    let mut values = Vec::from_iter(values);
    values.resize(values.len().next_multiple_of(RUN), 0.0);
    values.as_chunks().0.to_vec()
}
