//! The network by plain loops: the oracle of the tests, and the first rung of the benchmark.
//!
//! Both functions panic unless the input is whole rows of `width` cells, and the network has the head.

use crate::convolutional::network::{TAPS, TOP, ends_block};
use crate::{Network, Output};
use std::ops::{AddAssign, Mul};

/// The channels of each cell.
type Layer<T> = Vec<Vec<T>>;

fn planes<T: From<u8>>(network: &Network, input: &[u32], width: usize) -> Layer<T> {
    assert!(input.len().is_multiple_of(width), "the input is not whole rows");
    input
        .iter()
        .map(|bits| (0..network.shape.planes).map(|plane| T::from((bits >> plane & 1) as u8)).collect())
        .collect()
}

fn convolve<T, W>(input: &Layer<T>, width: usize, weights: &[W]) -> Layer<T>
where
    T: Copy + Default + From<W> + Mul<Output = T> + AddAssign,
    W: Copy,
{
    let (height, inputs) = (input.len() / width, input[0].len());
    let mut output = vec![vec![T::default(); weights.len() / inputs / TAPS]; input.len()];
    for (cell, sums) in output.iter_mut().enumerate() {
        for tap in 0..TAPS {
            let (x, y) = ((cell % width + tap % 3).wrapping_sub(1), (cell / width + tap / 3).wrapping_sub(1));
            if x < width && y < height {
                for (channel, &value) in input[y * width + x].iter().enumerate() {
                    for (sum, weights) in sums.iter_mut().zip(weights.chunks_exact(inputs * TAPS)) {
                        *sum += value * T::from(weights[channel * TAPS + tap]);
                    }
                }
            }
        }
    }
    output
}

fn read_head(network: &Network, last: &Layer<f32>, head: usize) -> Output {
    let (heads, channels, units) = (&network.heads, network.shape.channels, network.shape.hidden);
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let means = (0..channels).map(|at| last.iter().map(|cell| cell[at]).sum::<f32>() / last.len() as f32);
    let maxima = (0..channels).map(|at| last.iter().map(|cell| cell[at]).fold(0.0, f32::max));
    let pooled = Vec::from_iter(means.chain(maxima));
    let hidden = heads.hidden.chunks(2 * channels).zip(&heads.hidden_biases);
    let hidden = Vec::from_iter(hidden.map(|(weights, bias)| (dot(weights, &pooled) + bias).max(0.0)));
    Output {
        policy: last.iter().map(|cell| dot(cell, &heads.policy[head * channels..])).collect(),
        value: dot(&hidden, &heads.value[head * units..]) + heads.value_biases[head],
    }
}

/// The fp32 network.
pub fn fp32(network: &Network, input: &[u32], width: usize, head: usize) -> Output {
    let mut layers: Vec<Layer<f32>> = vec![planes(network, input, width)];
    for (number, layer) in network.layers.iter().enumerate() {
        let mut output = convolve(&layers[number], width, &layer.weights);
        for (cell, sums) in output.iter_mut().enumerate() {
            for (at, sum) in sums.iter_mut().enumerate() {
                let skipped = if ends_block(number) { layers[number - 1][cell][at] } else { 0.0 };
                *sum = (*sum + layer.biases[at] + skipped).max(0.0);
            }
        }
        layers.push(output);
    }
    read_head(network, &layers[network.layers.len()], head)
}

/// The int8 network. The heads are in fp32.
pub fn int8(network: &Network, input: &[u32], width: usize, head: usize) -> Output {
    let mut layers: Vec<Layer<i32>> = vec![planes(network, input, width)];
    for (number, layer) in network.layers.iter().map(|layer| &layer.quantised).enumerate() {
        let mut output = convolve(&layers[number], width, &layer.weights);
        let [gains, offsets, carries] = [&layer.gains, &layer.offsets, &layer.carries].map(|runs| runs.as_flattened());
        for (cell, sums) in output.iter_mut().enumerate() {
            for (at, sum) in sums.iter_mut().enumerate() {
                let skipped = if ends_block(number) { layers[number - 1][cell][at] } else { 0 };
                let steps = *sum as f32 * gains[at] + offsets[at] + skipped as f32 * carries[at];
                *sum = steps.clamp(0.0, TOP.into()).round_ties_even() as i32;
            }
        }
        layers.push(output);
    }
    let real = |cell: &Vec<i32>| cell.iter().zip(network.last_scales()).map(|(&steps, by)| steps as f32 * by).collect();
    read_head(network, &layers[network.layers.len()].iter().map(real).collect(), head)
}
