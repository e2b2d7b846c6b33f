//! A node's logits, padded to whole vectors. An action that is illegal or already has an edge is minus infinity.

use crate::floats::sum_of_lanes;
use bitply_core::dispatch;
use bitply_core::simd::Vector;
use fearless_simd::{f32x16, i32x16, prelude::*};

pub(super) const LANES: usize = 16;
pub(super) const GONE: f32 = f32::NEG_INFINITY;
/// No legal action's logit is lower, so one that the network ruled out can still be played if no other is left.
const LOWEST: f32 = -1e30;

#[inline(always)]
fn store_kernel<V: Vector>(_: V::Cpu, logits: &[f32], legal: &[bool], stored: &mut [f32]) -> bool {
    let mut is_valid = true;
    for ((stored, &logit), &is_legal) in stored.iter_mut().zip(logits).zip(legal) {
        is_valid &= !is_legal | (logit < f32::INFINITY);
        let bounded = if logit > LOWEST { logit } else { LOWEST };
        *stored = if is_legal { bounded } else { GONE };
    }
    is_valid
}
dispatch! {
    /// False if a legal action's logit is NaN or plus infinity.
    pub(super) fn store(logits: &[f32], legal: &[bool], stored: &mut [f32]) -> bool = store_kernel::<_>
}

#[inline(always)]
fn highest_kernel<V: Vector>(cpu: V::Cpu, logits: &[f32]) -> (usize, f32) {
    let (simd, vectors) = (V::token(cpu), logits.as_chunks::<LANES>().0);
    let mut most = f32x16::splat(simd, GONE);
    for vector in vectors {
        most = most.max(f32x16::load_array_ref(simd, vector));
    }
    let most = most.reduce_max();
    for (place, vector) in vectors.iter().enumerate() {
        let equal = f32x16::load_array_ref(simd, vector).simd_eq(most).to_bitmask();
        if equal != 0 {
            return (LANES * place + equal.trailing_zeros() as usize, most);
        }
    }
    (0, GONE)
}
dispatch! {
    /// The first of the highest, with its place.
    pub(super) fn highest(logits: &[f32]) -> (usize, f32) = highest_kernel::<_>
}

/// `e` to a power of at most 0, within a few millionths. The whole part of the power of 2 goes into the exponent's bits.
#[inline(always)]
fn exp<S: Simd>(powers: f32x16<S>) -> f32x16<S> {
    // Taylor's series of 2^x: ln(2)^k / k!, from k = 5 down.
    const TERMS: [f32; 6] = [0.001_333_356, 0.009_618_129, 0.055_504_11, 0.240_226_5, std::f32::consts::LN_2, 1.0];
    let powers = powers.max(-80.0) * std::f32::consts::LOG2_E;
    let whole = powers.round_ties_even();
    let (fraction, mut sum) = (powers - whole, f32x16::splat(powers.simd, 0.0));
    for term in TERMS {
        sum = sum * fraction + term;
    }
    (sum.bitcast::<i32x16<S>>() + (whole.to_int::<i32x16<S>>() << 23)).bitcast()
}

#[inline(always)]
fn sum_of_odds_kernel<V: Vector>(cpu: V::Cpu, logits: &[f32], most: f32) -> f32 {
    let simd = V::token(cpu);
    let mut sums = f32x16::splat(simd, 0.0);
    for vector in logits.as_chunks::<LANES>().0 {
        sums += exp(f32x16::load_array_ref(simd, vector) - most);
    }
    sum_of_lanes(sums)
}
dispatch! {
    /// The denominator of the softmax, with the highest logit taken from each.
    pub(super) fn sum_of_odds(logits: &[f32], most: f32) -> f32 = sum_of_odds_kernel::<_>
}

#[cfg(test)]
mod tests {
    use super::*;
    use bitply_core::{Rng, simd::Isa};

    #[test]
    fn the_kernels_agree_with_plain_loops_and_with_each_other() {
        let rng = &mut Rng::new(1);
        for length in 1..100_usize {
            let logits = Vec::from_iter((0..length).map(|_| rng.below(400) as f32 / 7.0 - 30.0));
            let legal = Vec::from_iter((0..length).map(|place| place == 0 || rng.below(3) > 0));
            let kept = || (0..length).filter(|&place| legal[place]);
            let best = kept().rev().max_by(|&a, &b| logits[a].total_cmp(&logits[b])).unwrap();
            let expected: f64 = kept().map(|place| f64::from(logits[place] - logits[best]).exp()).sum();
            let sum_on = |isa| {
                let mut stored = vec![GONE; length.next_multiple_of(LANES)];
                assert!(store(isa, &logits, &legal, &mut stored));
                assert_eq!(highest(isa, &stored), (best, logits[best]));
                sum_of_odds(isa, &stored, logits[best])
            };
            assert!((f64::from(sum_on(Isa::SCALAR)) / expected - 1.0).abs() < 1e-5);
            assert!(Isa::available().all(|isa| sum_on(isa) == sum_on(Isa::SCALAR)));
        }
    }
}
