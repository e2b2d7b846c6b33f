//! A weight's state in temporal coherence learning: the sums of its signed and of its absolute errors.
//!
//! They only set a learning rate, so a bfloat16 each is enough, and that halves the cache lines that an update waits
//! for. Stochastic rounding keeps the errors that are far smaller than their sum from being lost.

use fearless_simd::{f32x8, prelude::*, u32x8};

/// Makes the rate of a weight with no errors yet 1, rather than 0/0.
const TINY: f32 = 1e-20;
const UPPER_HALF: u32 = 0xffff_0000;

/// The upper halves of the two floats, the signed one on top.
#[derive(Clone, Copy, Default)]
pub(super) struct Sums(pub u32);

impl Sums {
    /// `dither` is below 65,536, and both sums are rounded by it, so the first never passes the second.
    #[inline(always)]
    fn rounded([signed, absolute]: [f32; 2], dither: u32) -> Self {
        Self(signed.to_bits().wrapping_add(dither) & UPPER_HALF | absolute.to_bits().wrapping_add(dither) >> 16)
    }

    pub fn nearest(sums: [f32; 2]) -> Self {
        Self::rounded(sums, 1 << 15)
    }

    #[inline(always)]
    pub fn get(self) -> [f32; 2] {
        [f32::from_bits(self.0 & UPPER_HALF), f32::from_bits(self.0 << 16)]
    }

    #[inline(always)]
    pub fn rate(self) -> f32 {
        let [signed, absolute] = self.get();
        (signed.abs() + TINY) / (absolute + TINY)
    }

    #[inline(always)]
    pub fn with(self, error: f32) -> Self {
        let [signed, absolute] = self.get();
        Self::rounded([signed + error, absolute + error.abs()], dither_of(error))
    }
}

/// An error's own low bits are as good as random, and need no state.
#[inline(always)]
fn dither_of(error: f32) -> u32 {
    error.to_bits().wrapping_mul(0x9e37_79b9) >> 16
}

/// For eight sums at once, `step` times each [`rate`](Sums::rate), and each [`with`](Sums::with) the error.
#[inline(always)]
pub(super) fn steps_and_sums<S: Simd>(simd: S, sums: [u32; 8], step: f32, error: f32) -> ([f32; 8], [u32; 8]) {
    let (sums, dither) = (u32x8::simd_from(simd, sums), dither_of(error));
    let (signed, absolute): (f32x8<S>, f32x8<S>) = ((sums & UPPER_HALF).bitcast(), (sums << 16).bitcast());
    let steps = (signed.abs() + TINY) / (absolute + TINY) * step;
    let (signed, absolute): (u32x8<S>, u32x8<S>) = ((signed + error).bitcast(), (absolute + error.abs()).bitcast());
    (steps.to_array(), ((signed + dither) & UPPER_HALF | (absolute + dither) >> 16).to_array())
}
