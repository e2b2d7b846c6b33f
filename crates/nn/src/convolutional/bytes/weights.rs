//! A convolution in int8.

use crate::convolutional::network::{TAPS, TOP};
use crate::convolutional::tiles::{Aligned, HALF, RUN, in_runs, runs_for};

/// The inputs that one 32-bit lane multiplies at once.
pub const QUAD: usize = 4;
/// With no larger sum of the weights that meet in a 16-bit lane, a whole run's products fit it.
pub const MOST_RUN_SUM: i32 = i16::MAX as i32 / TOP as i32;

/// The weights from one run of inputs to half a run of outputs: by quad of inputs, output, and input in the quad.
pub type Block = Aligned<[[i8; HALF * QUAD]; RUN / QUAD]>;

/// An output's byte is its sum times its gain, plus its offset, plus its carry times the byte that the block began with.
pub struct Quantised {
    /// By output, input and tap.
    pub weights: Vec<i8>,
    /// By run of outputs, tap, run of inputs and half of the outputs. The first layer's few planes would leave most of
    /// a run empty, so the planes of all its taps are joined into one tap.
    pub blocks: Vec<[Block; 2]>,
    pub gains: Vec<[f32; RUN]>,
    pub offsets: Vec<[f32; RUN]>,
    pub carries: Vec<[f32; RUN]>,
    pub output_scales: Vec<f32>,
}

/// A 16-bit lane takes two neighbouring weights from each quad of a run.
fn fits_16_bits(block: &Block) -> bool {
    let (mut above, mut below) = ([0_i16; HALF * QUAD], [0_i16; HALF * QUAD]);
    for quad in &block.0 {
        for (at, &weight) in quad.iter().enumerate() {
            above[at] += i16::from(weight).max(0);
            below[at] -= i16::from(weight).min(0);
        }
    }
    [above, below].as_flattened().chunks(2).all(|pair| i32::from(pair[0] + pair[1]) <= MOST_RUN_SUM)
}

impl Quantised {
    /// `None` if some weights after the first layer add up to more than [`MOST_RUN_SUM`].
    pub fn new(
        weights: &[i8],
        weight_scales: &[f32],
        biases: &[f32],
        output_scales: Vec<f32>,
        skipped: Option<&Self>,
        is_first: bool,
    ) -> Option<Self> {
        let inputs = weights.len() / biases.len() / TAPS;
        let tap_length = if is_first { inputs } else { inputs.next_multiple_of(RUN) };
        let depth = runs_for(TAPS * tap_length);
        let mut blocks: Vec<[Block; 2]> = vec![[Aligned([[0; _]; _]); 2]; runs_for(biases.len()) * depth];
        for (output, weights) in weights.chunks(inputs * TAPS).enumerate() {
            for (input, taps) in weights.chunks(TAPS).enumerate() {
                for (tap, &weight) in taps.iter().enumerate() {
                    let at = tap * tap_length + input;
                    let block = &mut blocks[output / RUN * depth + at / RUN][output % RUN / HALF];
                    block.0[at % RUN / QUAD][output % HALF * QUAD + at % QUAD] = weight;
                }
            }
        }
        let in_steps = |values: &[f32]| in_runs(values.iter().zip(&output_scales).map(|(value, step)| value / step));
        let (gains, offsets) = (in_steps(weight_scales), in_steps(biases));
        let carries = skipped.map_or(vec![[0.0; RUN]; gains.len()], |skipped| in_steps(&skipped.output_scales));
        // The first layer's inputs are 0 or 1, so any weights fit.
        let is_safe = is_first || blocks.as_flattened().iter().all(fits_16_bits);
        is_safe.then(|| Self { weights: weights.to_vec(), blocks, gains, offsets, carries, output_scales })
    }
}
