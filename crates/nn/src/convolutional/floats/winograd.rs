//! Winograd's F(2x2, 3x3): a square of four outputs from 16 products, where the direct way takes 36.

use super::kernel::{Block, multiply, pack};
use super::{Grid, Job, Workspace};
use crate::convolutional::network::{Convolution, TAPS};
use crate::convolutional::tiles::{BATCH, CELLS, RUN};
use bitply_core::dispatch;
use bitply_core::simd::Vector;

pub const PRODUCTS: usize = 16;
const OF_WEIGHTS: [[f32; 3]; 4] = [[1.0, 0.0, 0.0], [0.5, 0.5, 0.5], [0.5, -0.5, 0.5], [0.0, 0.0, 1.0]];

type Lanes = [f32; RUN];

/// The blocks of each product in turn.
pub fn blocks(layer: &Convolution) -> Vec<Block> {
    let of_product = |product: usize| {
        pack(layer.biases.len(), layer.inputs, 1, |output, input, _| {
            let taps = &layer.weights[(output * layer.inputs + input) * TAPS..];
            (0..TAPS).map(|tap| OF_WEIGHTS[product / 4][tap / 3] * OF_WEIGHTS[product % 4][tap % 3] * taps[tap]).sum()
        })
    };
    (0..PRODUCTS).flat_map(of_product).collect()
}

#[inline(always)]
fn plus(a: &Lanes, sign: f32, b: &Lanes) -> Lanes {
    let mut sum = *a;
    for at in 0..RUN {
        sum[at] += sign * b[at];
    }
    sum
}

#[inline(always)]
fn of_inputs([a, b, c, d]: [&Lanes; 4]) -> [Lanes; 4] {
    [plus(a, -1.0, c), plus(b, 1.0, c), plus(c, -1.0, b), plus(b, -1.0, d)]
}

#[inline(always)]
fn of_products([a, b, c, d]: [&Lanes; 4]) -> [Lanes; 2] {
    [plus(&plus(a, 1.0, b), 1.0, c), plus(&plus(b, -1.0, c), -1.0, d)]
}

#[inline(always)]
fn convolve_kernel<V: Vector>(_: V::Cpu, work: &mut Workspace, job: Job, output: &mut Grid) {
    let (across, depth, runs) = (job.width.div_ceil(2), job.input.runs, output.runs);
    let (squares, rows) = (across * job.height.div_ceil(2), BATCH / CELLS);
    for first in (0..squares).step_by(BATCH) {
        let count = BATCH.min(squares - first);
        for number in 0..count {
            let (x, y) = ((first + number) % across * 2, (first + number) / across * 2);
            for run in 0..depth {
                let mut lines = [[[0.0; RUN]; 4]; 4];
                for (down, line) in lines.iter_mut().enumerate() {
                    *line = of_inputs([0, 1, 2, 3].map(|right| job.input.at(x + right, y + down, run)));
                }
                for right in 0..4 {
                    for (down, lanes) in of_inputs(lines.each_ref().map(|line| &line[right])).iter().enumerate() {
                        work.rows[((4 * down + right) * rows + number / CELLS) * depth + run].0[number % CELLS] =
                            *lanes;
                    }
                }
            }
        }
        for (product, blocks) in job.blocks.chunks(2 * runs * depth).enumerate() {
            let inputs = &work.rows[product * rows * depth..][..count.div_ceil(CELLS) * depth];
            multiply(work.isa, inputs, depth, blocks, &mut work.totals[product * rows * runs..]);
        }
        for number in 0..count {
            let (x, y) = ((first + number) % across * 2, (first + number) / across * 2);
            for run in 0..runs {
                let total =
                    |product: usize| &work.totals[(product * rows + number / CELLS) * runs + run].0[number % CELLS];
                let mut lines = [[[0.0; RUN]; 2]; 4];
                for (down, line) in lines.iter_mut().enumerate() {
                    *line = of_products([0, 1, 2, 3].map(|right| total(4 * down + right)));
                }
                for right in 0..2.min(job.width - x) {
                    let sums = of_products(lines.each_ref().map(|line| &line[right]));
                    for (down, sums) in sums.iter().enumerate().take(job.height - y) {
                        job.activate(sums, x + right, y + down, run, output);
                    }
                }
            }
        }
    }
}

dispatch! { pub fn convolve(work: &mut Workspace, job: Job<'_>, output: &mut Grid) = convolve_kernel::<_> }
