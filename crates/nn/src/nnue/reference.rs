//! The network by plain loops, from nothing each time. It also serves a CPU without vector instructions.

use super::{ACTIVATION_UNIT, FEATURE_UNIT, HIDDEN, HIDDEN_UNIT, Layout, Nnue};

/// Sets one side's half of the activations, from the bit set of its features.
pub fn activate(network: &Nnue, features: &[u64], activations: &mut [u8]) {
    let (width, mut sums) = (network.layout.width(), [0; 1024]);
    let sums = &mut sums[..width];
    sums.copy_from_slice(&network.biases[..width]);
    for (index, mut word) in features.iter().copied().enumerate() {
        while word != 0 {
            let row = network.layout.feature_row(64 * index + word.trailing_zeros() as usize);
            for (sum, &weight) in sums.iter_mut().zip(&network.weights[row]) {
                *sum = sum.wrapping_add(weight.into());
            }
            word &= word - 1;
        }
    }
    let clipped = |sum: i16| sum.clamp(0, FEATURE_UNIT as i16);
    for ((activation, &first), &second) in activations.iter_mut().zip(&*sums).zip(&sums[width / 2..]) {
        *activation = ((clipped(first) * clipped(second) + 64) >> 7) as u8;
    }
}

#[inline(always)]
pub(super) fn dot(inputs: &[u8], weights: &[i8]) -> i32 {
    inputs.iter().zip(weights).map(|(&input, &weight)| i32::from(input) * i32::from(weight)).sum()
}

/// A hidden neuron's output, from its weighted sum.
#[inline(always)]
pub(super) fn clipped_relu(sum: i32) -> u8 {
    ((sum + HIDDEN_UNIT / 2) >> HIDDEN_UNIT.ilog2()).clamp(0, ACTIVATION_UNIT) as u8
}

/// The weighted sum of a neuron. For one of the policy, it is the logit.
pub fn neuron(network: &Nnue, activations: &[u8], neuron: usize) -> i32 {
    let Nnue { layout, weights, biases, .. } = network;
    dot(activations, &weights[layout.neuron_row(neuron)]) + i32::from(biases[layout.neuron_bias(neuron)])
}

/// The logit of the mover's share of the point.
pub fn value(network: &Nnue, activations: &[u8]) -> i32 {
    let Nnue { layout, weights, biases, .. } = network;
    let first: [u8; HIDDEN] = std::array::from_fn(|index| clipped_relu(neuron(network, activations, index)));
    let second: [u8; HIDDEN] = std::array::from_fn(|index| {
        clipped_relu(dot(&first, &weights[layout.second_row(index)]) + i32::from(biases[layout.second_bias(index)]))
    });
    dot(&second, &weights[layout.second_row(HIDDEN)]) + neuron(network, activations, Layout::VALUE)
}
