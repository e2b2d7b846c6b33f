//! The network in floats, with its backward pass. Its parameters are the [`Layout`]'s weights and then its biases.
//!
//! Sums have a fixed order and no fused multiply-add, so every instruction set gives the same bits. Most of the work is
//! on the rows of active features and legal moves, which a library's dense matrix products would not skip.

use crate::floats::{add_scaled, dot};
use bitply_core::simd::{Aligned, Vector};
use bitply_core::{Rng, dispatch};
use bitply_nn::nnue::{ACTIVATION_UNIT, FEATURE_UNIT, HIDDEN, HIDDEN_UNIT, Identity, Layout, Nnue, OUTPUT_UNIT};
use std::ops::Range;

/// Floats that are summed side by side.
const TILE: usize = 64;
/// How much the policy's loss counts beside the value's.
const POLICY_WEIGHT: f32 = 0.3;

/// A position with its targets.
#[derive(Default)]
pub struct Example {
    /// The active features: the mover's side, and the other's.
    pub sides: [Vec<usize>; 2],
    /// Each legal move's index, and its target probability.
    pub moves: Vec<(usize, f32)>,
    /// The mover's share of the point.
    pub value: f32,
}

/// Sums of cross-entropies, in nats.
#[derive(Clone, Copy, Default)]
pub struct Losses {
    pub value: f32,
    pub policy: f32,
}

/// A run of parameters with one fixed-point unit.
pub struct Segment {
    pub range: Range<usize>,
    unit: f32,
    /// The largest size that its integers can hold.
    pub limit: f32,
}

pub fn segments(layout: Layout) -> [Segment; 9] {
    let weights = |range: Range<usize>, unit: i32| Segment { range, unit: unit as f32, limit: 127.0 / unit as f32 };
    let biases = |range: Range<usize>, unit: i32| Segment {
        range: layout.weights() + range.start..layout.weights() + range.end,
        unit: unit as f32,
        limit: (32_000.0 / unit as f32).min(8.0),
    };
    let [first, outputs] = [0, Layout::VALUE].map(|neuron| layout.neuron_row(neuron).start);
    let [second, last] = [0, HIDDEN].map(|neuron| layout.second_row(neuron).start);
    [
        weights(0..first, FEATURE_UNIT),
        weights(first..outputs, HIDDEN_UNIT),
        weights(outputs..second, OUTPUT_UNIT),
        weights(second..last, HIDDEN_UNIT),
        weights(last..layout.weights(), OUTPUT_UNIT),
        biases(0..layout.width(), FEATURE_UNIT),
        biases(layout.width()..layout.neuron_bias(Layout::VALUE), HIDDEN_UNIT * ACTIVATION_UNIT),
        biases(layout.neuron_bias(Layout::VALUE)..layout.second_bias(0), OUTPUT_UNIT * ACTIVATION_UNIT),
        biases(layout.second_bias(0)..layout.biases(), HIDDEN_UNIT * ACTIVATION_UNIT),
    ]
}

/// The outputs start near zero, and the biases keep most neurons off their flat parts.
pub fn random_parameters(layout: Layout, rng: &mut Rng) -> Vec<f32> {
    let first = (6.0 / layout.width() as f32).sqrt();
    let means_and_reaches =
        [(0.0, 0.08), (0.0, first), (0.0, 0.0), (0.0, 0.3), (0.0, 0.2), (0.3, 0.1), (0.2, 0.0), (0.0, 0.0), (0.2, 0.0)];
    let each = segments(layout).into_iter().zip(means_and_reaches).flat_map(|(part, how)| part.range.map(move |_| how));
    each.map(|(mean, reach)| mean + reach * (2.0 * rng.unit() as f32 - 1.0)).collect()
}

fn units(layout: Layout) -> impl Iterator<Item = f32> {
    segments(layout).into_iter().flat_map(|Segment { range, unit, .. }| range.map(move |_| unit))
}

pub fn quantise(identity: &Identity, layout: Layout, parameters: &[f32]) -> Nnue {
    let mut steps = parameters.iter().zip(units(layout)).map(|(value, unit)| (value * unit).round());
    let weights = steps.by_ref().take(layout.weights()).map(|steps| steps as i8).collect();
    Nnue::new(identity.clone(), layout, weights, steps.map(|steps| steps as i16).collect())
}

pub fn dequantise(network: &Nnue) -> Vec<f32> {
    let (weights, biases) = network.parameters();
    let steps = weights.iter().map(|&weight| f32::from(weight)).chain(biases.iter().map(|&bias| f32::from(bias)));
    steps.zip(units(network.layout())).map(|(steps, unit)| steps / unit).collect()
}

/// The sum of the gradients of some examples, and room to work them out.
pub struct Gradient {
    layout: Layout,
    pub sum: Aligned<f32>,
    pub losses: Losses,
    /// Both accumulators, clipped.
    accumulators: Aligned<f32>,
    activations: Aligned<f32>,
    /// The loss's derivatives by the activations, and by one accumulator.
    by_activations: Aligned<f32>,
    by_accumulator: Aligned<f32>,
    logits: Vec<f32>,
}

impl Gradient {
    pub fn new(layout: Layout) -> Self {
        Self {
            layout,
            sum: Aligned::zeros(layout.weights() + layout.biases()),
            losses: Losses::default(),
            accumulators: Aligned::zeros(2 * layout.width()),
            activations: Aligned::zeros(layout.width()),
            by_activations: Aligned::zeros(layout.width()),
            by_accumulator: Aligned::zeros(layout.width()),
            logits: Vec::with_capacity(layout.moves()),
        }
    }

    pub fn clear(&mut self) {
        self.sum.fill(0.0);
        self.losses = Losses::default();
    }
}

#[inline(always)]
fn is_on_slope(clipped: f32) -> bool {
    (0.0 < clipped) & (clipped < 1.0)
}

dispatch! {
    /// Adds an example's losses and their gradient. Gives the value's logit.
    pub fn add_example(gradient: &mut Gradient, parameters: &[f32], example: &Example) -> f32 = backpropagate::<_>
}

#[inline(always)]
fn backpropagate<V: Vector>(cpu: V::Cpu, gradient: &mut Gradient, parameters: &[f32], example: &Example) -> f32 {
    let simd = V::token(cpu);
    let Gradient { layout, sum, losses, accumulators, activations, by_activations, by_accumulator, logits } = gradient;
    let (layout, width, half) = (*layout, layout.width(), layout.width() / 2);
    let (weights, biases) = parameters.split_at(layout.weights());
    let (by_weights, by_biases) = sum.split_at_mut(layout.weights());
    let (activations, by_activations) = (&mut activations[..width], &mut by_activations[..width]);

    for (side, features) in example.sides.iter().enumerate() {
        let accumulator = &mut accumulators[side * width..][..width];
        for (tile, clipped) in accumulator.as_chunks_mut::<TILE>().0.iter_mut().enumerate() {
            let mut sums = biases.as_chunks::<TILE>().0[tile];
            for feature in features {
                let row = &weights.as_chunks::<TILE>().0[feature * (width / TILE) + tile];
                for lane in 0..TILE {
                    sums[lane] += row[lane];
                }
            }
            for lane in 0..TILE {
                clipped[lane] = sums[lane].clamp(0.0, 1.0);
            }
        }
        let pairs = accumulator.iter().zip(&accumulator[half..]);
        for (activation, (first, second)) in activations[side * half..].iter_mut().zip(pairs) {
            *activation = first * second;
        }
    }
    let (mut first, mut second) = ([0.0; HIDDEN], [0.0; HIDDEN]);
    for (neuron, output) in first.iter_mut().enumerate() {
        let sum = dot(simd, &weights[layout.neuron_row(neuron)], activations) + biases[layout.neuron_bias(neuron)];
        *output = sum.clamp(0.0, 1.0);
    }
    for (neuron, output) in second.iter_mut().enumerate() {
        let sum = dot(simd, &weights[layout.second_row(neuron)], &first) + biases[layout.second_bias(neuron)];
        *output = sum.clamp(0.0, 1.0);
    }
    let last = &weights[layout.second_row(HIDDEN)];
    let skip =
        dot(simd, &weights[layout.neuron_row(Layout::VALUE)], activations) + biases[layout.neuron_bias(Layout::VALUE)];
    let logit = dot(simd, last, &second) + skip;
    let smaller_odds = (-logit.abs()).exp();
    losses.value += logit.max(0.0) - logit * example.value + smaller_odds.ln_1p();
    let by_logit = if logit > 0.0 { 1.0 } else { smaller_odds } / (1.0 + smaller_odds) - example.value;

    logits.clear();
    for &(index, _) in &example.moves {
        let neuron = Layout::POLICY + index;
        logits.push(dot(simd, &weights[layout.neuron_row(neuron)], activations) + biases[layout.neuron_bias(neuron)]);
    }
    let (highest, mut total) = (logits.iter().copied().fold(f32::MIN, f32::max), 0.0);
    for (logit, &(_, target)) in logits.iter_mut().zip(&example.moves) {
        losses.policy -= target * (*logit - highest);
        *logit = (*logit - highest).exp();
        total += *logit;
    }
    losses.policy += f32::ln(total);

    add_scaled(simd, &mut by_weights[layout.second_row(HIDDEN)], &second, by_logit);
    let mut by_first = [0.0; HIDDEN];
    for neuron in 0..HIDDEN {
        let by_sum = if is_on_slope(second[neuron]) { by_logit * last[neuron] } else { 0.0 };
        add_scaled(simd, &mut by_weights[layout.second_row(neuron)], &first, by_sum);
        add_scaled(simd, &mut by_first, &weights[layout.second_row(neuron)], by_sum);
        by_biases[layout.second_bias(neuron)] += by_sum;
    }
    by_activations.fill(0.0);
    for place in 0..Layout::POLICY + logits.len() {
        let (neuron, by_sum) = match place.checked_sub(Layout::POLICY) {
            Some(place) => {
                let (index, target) = example.moves[place];
                (Layout::POLICY + index, POLICY_WEIGHT * (logits[place] / total - target))
            }
            None if place == Layout::VALUE => (place, by_logit),
            None if is_on_slope(first[place]) => (place, by_first[place]),
            None => continue,
        };
        // Smaller ones would change nothing, and could be subnormal, which is slow.
        if by_sum.abs() > 1e-7 {
            add_scaled(simd, &mut by_weights[layout.neuron_row(neuron)], activations, by_sum);
            add_scaled(simd, by_activations, &weights[layout.neuron_row(neuron)], by_sum);
            by_biases[layout.neuron_bias(neuron)] += by_sum;
        }
    }
    for (side, features) in example.sides.iter().enumerate() {
        let (accumulator, by_products) =
            (&accumulators[side * width..][..width], &by_activations[side * half..][..half]);
        for (own, partner) in [(0, half), (half, 0)] {
            let factors = accumulator[own..].iter().zip(&accumulator[partner..]).zip(by_products);
            for (by_sum, ((&own, partner), by_product)) in by_accumulator[own..].iter_mut().zip(factors) {
                *by_sum = if is_on_slope(own) { partner * by_product } else { 0.0 };
            }
        }
        add_scaled(simd, &mut by_biases[..width], by_accumulator, 1.0);
        for (tile, &by_sums) in by_accumulator.as_chunks::<TILE>().0.iter().enumerate() {
            for feature in features {
                let row = &mut by_weights.as_chunks_mut::<TILE>().0[feature * (width / TILE) + tile];
                for lane in 0..TILE {
                    row[lane] += by_sums[lane];
                }
            }
        }
    }
    logit
}

#[cfg(test)]
mod tests {
    use super::*;
    use bitply_core::simd::Isa;
    use bitply_nn::nnue::reference;

    fn model(seed: u64) -> (Layout, Vec<f32>, Example) {
        let (layout, rng) = (Layout::new(12, 4, 128).unwrap(), &mut Rng::new(seed));
        let mut parameters = random_parameters(layout, rng);
        parameters.iter_mut().for_each(|parameter| *parameter += 0.3 * (rng.unit() as f32 - 0.5));
        let (sides, moves) = ([vec![0, 3, 7, 11], vec![1, 3, 8]], vec![(3, 0.7), (0, 0.3), (1, 0.0)]);
        (layout, parameters, Example { sides, moves, value: 0.05 })
    }

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        const STEP: f32 = 1e-3;
        let (layout, mut parameters, example) = model(0);
        let (mut gradient, mut spare) = (Gradient::new(layout), Gradient::new(layout));
        add_example(Isa::best(), &mut gradient, &parameters, &example);
        for Segment { range, .. } in segments(layout) {
            let mut checked = 0;
            for at in range.clone().step_by(range.len() / 300 + 1) {
                let own = parameters[at];
                let [above, middle, below] = [STEP, 0.0, -STEP].map(|step| {
                    parameters[at] = own + step;
                    spare.clear();
                    add_example(Isa::best(), &mut spare, &parameters, &example);
                    spare.losses.value + POLICY_WEIGHT * spare.losses.policy
                });
                parameters[at] = own;
                // At a corner of a clipped ReLU the two sides' slopes differ, and the derivative is one of them.
                let slopes = [above - middle, middle - below].map(|rise| rise / STEP);
                assert!(slopes.iter().any(|slope| (slope - gradient.sum[at]).abs() < 1.5e-3), "{at}: {slopes:?}");
                checked += usize::from(gradient.sum[at].abs() > 5e-3);
            }
            assert!(checked > 0, "{range:?}");
        }
    }

    #[test]
    fn the_quantised_network_gives_nearly_the_same_value() {
        for (layout, parameters, example) in (0..20).map(model) {
            let network = quantise(&Identity { game: "test".to_owned(), fingerprint: 0 }, layout, &parameters);
            let logit = add_example(Isa::best(), &mut Gradient::new(layout), &dequantise(&network), &example);
            let mut activations = [0; 128];
            for (half, features) in activations.chunks_mut(64).zip(&example.sides) {
                reference::activate(&network, &[features.iter().map(|feature| 1 << feature).sum()], half);
            }
            let found = reference::value(&network, &activations) as f32 / (OUTPUT_UNIT * ACTIVATION_UNIT) as f32;
            assert!((found - logit).abs() < 0.03, "{found} {logit}");
        }
    }
}
