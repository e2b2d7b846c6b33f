//! The tiled im2col layout, which makes a convolution a matrix product.
//!
//! Channels come in runs of 32, with zeros after the last. A tile is one run for each of six cells. The inputs of six
//! cells are a row of tiles, one for each tap and run, and their outputs are a row with one for each run.

pub const RUN: usize = 32;
/// The outputs of half a run fill one AVX-512 register.
pub const HALF: usize = RUN / 2;
/// Six cells by two registers of sums leave AVX2 just the registers for their operands.
pub const CELLS: usize = 6;
/// The cells that are multiplied at once. Their bytes and half a run's weights fit the first-level cache.
pub const BATCH: usize = 5 * CELLS;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(64))]
pub struct Tile<T>(pub [[T; RUN]; CELLS]);

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Aligned<T>(pub T);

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
