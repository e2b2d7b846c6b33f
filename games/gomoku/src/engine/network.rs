//! The quantised NNUE, laid out for one rule's features, and its dense layers.

use super::features::Features;
use crate::geometry::{NUMBERS, STRIDE};
use crate::weights::*;
use crate::{Colour, Point, Rule};
use bitply_search::{PRIOR_UNIT, Score};
use fearless_simd::{i16x32, i32x16, prelude::*};
use std::array::from_fn;
use std::hint::black_box;

/// The clipped ReLU's range is 0..=ONE.
pub const ONE: i16 = 255;
/// The integer for a dense layer's weight of 1.
const WEIGHT_UNIT: f32 = 512.0;
/// The same for the sum of a layer on pooled inputs.
const SUM_UNIT: f32 = ONE as f32 * WEIGHT_UNIT / SUM_SCALE;
/// It brings the regions' units to the scale of channels.
const REGION_SHIFT: u32 = 11;
const HIDDEN_SHIFT: u32 = 10;
/// The integer for an output of 1, in both hidden layers.
const HIDDEN_UNIT: f32 = SUM_UNIT / (1 << HIDDEN_SHIFT) as f32;
const SECOND_SHIFT: u32 = 9;
const VALUE_SHIFT: u32 = 10;
const GENERATED_SHIFT: u32 = 10;
pub const POLICY_SHIFT: u32 = 8;

/// One vector of 16-bit lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Shorts(pub [i16; 32]);

/// One vector of 32-bit lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(64))]
pub struct Words(pub [i32; 16]);

/// A point's channels. Those that are pooled by region share a vector:
///
/// ```text
/// vector 0   Black's 0..16    White's 0..16
/// vector 1   Black's 16..32   White's 16..32
/// ```
pub type Lanes = [Shorts; 2];

/// The side and the channel of a lane.
fn channel_of(lane: usize) -> (usize, usize) {
    (lane / LOCAL_CHANNELS % 2, lane % LOCAL_CHANNELS + lane / CHANNELS * LOCAL_CHANNELS)
}

/// A dense layer with 16 outputs a vector. For each pair of inputs, it has their two weights side by side.
struct Dense<const PAIRS: usize, const VECTORS: usize> {
    weights: [[Shorts; VECTORS]; PAIRS],
    biases: [Words; VECTORS],
}

impl<const PAIRS: usize, const VECTORS: usize> Dense<PAIRS, VECTORS> {
    fn new(weight: impl Fn(usize, usize) -> f32, bias: impl Fn(usize) -> f32) -> Self {
        let vector = |pair: usize, vector: usize| {
            Shorts(from_fn(|lane| weight(2 * pair + lane % 2, 16 * vector + lane / 2).round() as i16))
        };
        Self {
            weights: from_fn(|pair| from_fn(|index| vector(pair, index))),
            biases: from_fn(|vector| Words(from_fn(|lane| bias(16 * vector + lane).round() as i32))),
        }
    }

    #[inline(always)]
    fn run<S: Simd>(&self, simd: S, inputs: &[Shorts]) -> [i32x16<S>; VECTORS] {
        // Two sets of sums halve the chain of dependent additions.
        let mut sums = [[i32x16::splat(simd, 0); VECTORS]; 2];
        // Broadcasts from memory are free, while the compiler would shuffle the registers.
        let inputs = &black_box(inputs)[..PAIRS.div_ceil(16)];
        for pair in (0..PAIRS).step_by(2) {
            for (odd, sums) in sums.iter_mut().enumerate() {
                let input = broadcast(simd, &inputs[pair / 16], pair % 16 + odd);
                for (sum, weights) in sums.iter_mut().zip(&self.weights[pair + odd]) {
                    *sum += input.pairwise_dot_product(load(simd, weights));
                }
            }
        }
        let [mut sums, odd] = sums;
        for (vector, sum) in sums.iter_mut().enumerate() {
            *sum += odd[vector] + load_words(simd, &self.biases[vector]);
        }
        sums
    }
}

/// The layers whose inputs go by side, for one colour to move.
struct View {
    region: Dense<LOCAL_CHANNELS, 1>,
    hidden: Dense<{ POOLED / 2 }, 2>,
    policy: Dense<{ HIDDEN / 2 }, 4>,
}

pub struct Network {
    pub rule: Rule,
    pub features: &'static Features,
    /// For each feature, straight and diagonal.
    pub rows: Vec<Lanes>,
    /// A point with no features.
    pub blank: Lanes,
    views: [View; 2],
    second: Dense<{ HIDDEN / 2 }, 2>,
    value: [Words; 4],
    /// By a point's number less the move's, plus `NUMBERS`. Zeros follow, for when there is no such move.
    nearness: [[i16; 3 * NUMBERS]; 2],
}

impl Network {
    pub fn new(all: &[f32], rule: Rule) -> Self {
        let (features, one) = (Features::of(rule), f32::from(ONE));
        let lanes = |channels: [[f32; CHANNELS]; 2]| {
            let lane = |(side, channel): (usize, usize)| channels[side][channel] as i16;
            from_fn(|vector| Shorts(from_fn(|at| lane(channel_of(32 * vector + at)))))
        };
        let rows =
            features.all.iter().flat_map(|feature| [false, true].map(|kind| rounded_row(all, feature, kind, one)));
        let value_unit = Score::POINTS_PER_LOGIT * (1 << VALUE_SHIFT) as f32 / HIDDEN_UNIT;
        let nearness = |age: usize, place: usize| {
            // Half a row is added, so that the remainder is the offset along the row.
            let (x, y) = ((place + STRIDE / 2) % STRIDE, (place + STRIDE / 2) / STRIDE);
            let place = nearness_place(age, x.abs_diff(STRIDE / 2), y.abs_diff(NUMBERS / STRIDE));
            place.map_or(0, |place| (all[place] * PRIOR_UNIT as f32).round() as i16)
        };
        Self {
            rule,
            features,
            rows: rows.map(lanes).collect(),
            blank: lanes([from_fn(|channel| -(all[THRESHOLDS.start + channel] * one).round()); 2]),
            views: from_fn(|to_move| View::new(all, rule, to_move)),
            second: Dense::new(
                |input, unit| all[SECOND_WEIGHTS.start + input * HIDDEN + unit] * WEIGHT_UNIT,
                |unit| all[SECOND_BIASES.start + unit] * WEIGHT_UNIT * HIDDEN_UNIT,
            ),
            value: from_fn(|at| {
                Words(from_fn(|lane| (all[VALUE_WEIGHTS.start + 16 * at + lane] * value_unit).round() as i32))
            }),
            nearness: from_fn(|age| from_fn(|place| nearness(age, place))),
        }
    }

    /// The units of a region with no stone in sight, before the ReLU.
    pub fn blank_region(&self) -> Words {
        self.views[0].region.biases[0]
    }

    /// What each of some tiles' sums adds to the units of its regions.
    #[inline(always)]
    pub fn mix<S: Simd, const N: usize>(&self, simd: S, tiles: &[Shorts; N], to_move: usize) -> [i32x16<S>; N] {
        let (mut sums, tiles) = ([i32x16::splat(simd, 0); N], black_box(tiles));
        for (pair, [weights]) in self.views[to_move].region.weights.iter().enumerate() {
            let weights = load(simd, weights);
            for (sum, tile) in sums.iter_mut().zip(tiles) {
                *sum += broadcast(simd, tile, pair).pairwise_dot_product(weights);
            }
        }
        sums
    }

    /// The first hidden layer, from the sums of all points' lanes and of all regions' units.
    #[inline(always)]
    pub fn hidden<S: Simd>(
        &self,
        simd: S,
        sums: [i32x16<S>; 4],
        regions: i32x16<S>,
        to_move: Colour,
    ) -> [i32x16<S>; 2] {
        let regions = regions >> REGION_SHIFT;
        let inputs = [narrow([sums[0], sums[1]]), narrow([sums[2], sums[3]]), narrow([regions, regions])];
        let [low, high] = self.views[to_move as usize].hidden.run(simd, &inputs);
        [low.max(0) >> HIDDEN_SHIFT, high.max(0) >> HIDDEN_SHIFT]
    }

    /// The score for the side to move.
    #[inline(always)]
    pub fn value<S: Simd>(&self, simd: S, hidden: [i32x16<S>; 2]) -> i32 {
        let [low, high] = self.second.run(simd, &[narrow(hidden)]);
        let sum = hidden[0] * load_words(simd, &self.value[0])
            + hidden[1] * load_words(simd, &self.value[1])
            + (low.max(0) >> SECOND_SHIFT) * load_words(simd, &self.value[2])
            + (high.max(0) >> SECOND_SHIFT) * load_words(simd, &self.value[3]);
        sum.reduce_sum() >> VALUE_SHIFT
    }

    /// Each lane's weight in a move's prior, which the hidden layer generates.
    #[inline(always)]
    pub fn policy<S: Simd>(&self, simd: S, hidden: [i32x16<S>; 2], to_move: Colour) -> [i16x32<S>; 2] {
        let [a, b, c, d] = self.views[to_move as usize].policy.run(simd, &[narrow(hidden)]);
        [
            (a >> GENERATED_SHIFT).saturating_narrow(b >> GENERATED_SHIFT),
            (c >> GENERATED_SHIFT).saturating_narrow(d >> GENERATED_SHIFT),
        ]
    }

    /// What the last move (`age` 0) or the one before adds to the prior of each point.
    #[inline(always)]
    pub fn nearness(&self, age: usize, point: Option<Point>) -> &[i16] {
        &self.nearness[age][point.map_or(2 * NUMBERS, |point| NUMBERS - point.number())..][..NUMBERS]
    }
}

impl View {
    fn new(all: &[f32], rule: Rule, to_move: usize) -> Self {
        // The weights have the channels of the side to move first.
        let place = |lane: usize, channels: usize| (channel_of(lane).0 ^ to_move) * channels + channel_of(lane).1;
        let pooled = |input: usize| if input < LANES { place(input, CHANNELS) } else { input };
        let generated_unit = (PRIOR_UNIT << (POLICY_SHIFT + GENERATED_SHIFT)) as f32 / f32::from(ONE);
        Self {
            region: Dense::new(
                |lane, unit| {
                    all[REGION_WEIGHTS.start + place(lane, LOCAL_CHANNELS) * REGION_UNITS + unit] * WEIGHT_UNIT
                },
                |unit| -all[REGION_THRESHOLDS.start + unit] * SUM_UNIT,
            ),
            hidden: Dense::new(
                |input, unit| all[HIDDEN_WEIGHTS.start + pooled(input) * HIDDEN + unit] * WEIGHT_UNIT,
                |unit| bias_starts(rule, to_move).map(|start| all[start + unit]).sum::<f32>() * SUM_UNIT,
            ),
            policy: Dense::new(
                |unit, lane| all[POLICY_WEIGHTS.start + unit * LANES + pooled(lane)] * generated_unit / HIDDEN_UNIT,
                // Half a step more, so that the shift rounds.
                |lane| all[POLICY_BIASES.start + pooled(lane)] * generated_unit + (1 << (GENERATED_SHIFT - 1)) as f32,
            ),
        }
    }
}

/// Two neighbouring inputs, in every pair of lanes.
#[inline(always)]
fn broadcast<S: Simd>(simd: S, inputs: &Shorts, pair: usize) -> i16x32<S> {
    i32x16::splat(simd, i32::from(inputs.0[2 * pair] as u16) | i32::from(inputs.0[2 * pair + 1]) << 16).bitcast()
}

#[inline(always)]
fn narrow<S: Simd>([low, high]: [i32x16<S>; 2]) -> Shorts {
    store(low.saturating_narrow(high))
}

#[inline(always)]
pub fn load<S: Simd>(simd: S, shorts: &Shorts) -> i16x32<S> {
    i16x32::from_slice(simd, &shorts.0)
}

#[inline(always)]
pub fn store<S: Simd>(vector: i16x32<S>) -> Shorts {
    Shorts(vector.to_array())
}

#[inline(always)]
pub fn load_words<S: Simd>(simd: S, words: &Words) -> i32x16<S> {
    i32x16::from_slice(simd, &words.0)
}

#[inline(always)]
pub fn store_words<S: Simd>(vector: i32x16<S>) -> Words {
    Words(vector.to_array())
}

#[inline(always)]
pub fn clip<S: Simd>(vector: i16x32<S>) -> i16x32<S> {
    vector.max(0).min(ONE)
}
