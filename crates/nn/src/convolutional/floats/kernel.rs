//! The fp32 matrix multiplication (GEMM) micro-kernel.

use crate::convolutional::tiles::{Aligned, CELLS, HALF, RUN, Tile, runs_for};
use bitply_core::dispatch;
use bitply_core::simd::Vector;
use fearless_simd::{f32x16, prelude::*};

/// The weights from one run of inputs to half a run of outputs.
pub type Block = Aligned<[[f32; HALF]; RUN]>;

/// Blocks by half a run of outputs, tap and run of inputs. `weight` takes an output, an input and a tap.
pub fn pack(outputs: usize, inputs: usize, taps: usize, weight: impl Fn(usize, usize, usize) -> f32) -> Vec<Block> {
    let runs = runs_for(inputs);
    let mut blocks: Vec<Block> = vec![Aligned([[0.0; _]; _]); 2 * runs_for(outputs) * taps * runs];
    for output in 0..outputs {
        for input in 0..inputs {
            for tap in 0..taps {
                let block = &mut blocks[(output / HALF * taps + tap) * runs + input / RUN];
                block.0[input % RUN][output % HALF] = weight(output, input, tap);
            }
        }
    }
    blocks
}

/// Six cells by `N` halves of a run of outputs, from the half `first` on.
#[inline(always)]
fn multiply_row<S: Simd, const N: usize>(
    simd: S,
    row: &[Tile<f32>],
    blocks: [&[Block]; N],
    first: usize,
    totals: &mut Tile<f32>,
) {
    let mut sums = [[f32x16::splat(simd, 0.0); N]; CELLS];
    for (depth, tile) in row.iter().enumerate() {
        for at in 0..RUN {
            for (sums, inputs) in sums.iter_mut().zip(&tile.0) {
                for (sums, blocks) in sums.iter_mut().zip(blocks) {
                    let weights = f32x16::from_slice(simd, &blocks[depth].0[at]);
                    *sums = weights.mul_add(f32x16::splat(simd, inputs[at]), *sums);
                }
            }
        }
    }
    for (sums, totals) in sums.iter().zip(&mut totals.0) {
        for (half, sums) in sums.iter().enumerate() {
            totals.as_chunks_mut().0[(first + half) % 2] = sums.to_array();
        }
    }
}

#[inline(always)]
fn multiply_kernel<V: Vector>(
    cpu: V::Cpu,
    rows: &[Tile<f32>],
    depth: usize,
    blocks: &[Block],
    totals: &mut [Tile<f32>],
) {
    // Scalar code takes the same code path as AVX-512, so every CPU tests that path.
    let (simd, takes_both_halves) = (V::token(cpu), matches!(V::WORDS, 1 | 8));
    let (halves, count) = (blocks.len() / depth, rows.len() / depth);
    for half in (0..halves).step_by(1 + usize::from(takes_both_halves)) {
        let first = &blocks[half * depth..][..depth];
        for number in 0..count {
            let (row, totals) = (&rows[number * depth..][..depth], &mut totals[(number * halves + half) / 2]);
            if takes_both_halves {
                multiply_row(simd, row, [first, &blocks[(half + 1) * depth..][..depth]], 0, totals);
            } else {
                multiply_row(simd, row, [first], half, totals);
            }
        }
    }
}

dispatch! {
    /// Each row of inputs has `depth` tiles.
    pub fn multiply(rows: &[Tile<f32>], depth: usize, blocks: &[Block], totals: &mut [Tile<f32>]) = multiply_kernel::<_>
}
