//! Vector arithmetic on slices whose length is a multiple of 16. Each lane's sums have a fixed order, so every
//! instruction set gives the same bits.

use fearless_simd::{f32x16, prelude::*};

#[inline(always)]
pub(crate) fn sum_of_lanes<S: Simd>(lanes: f32x16<S>) -> f32 {
    let (low, high) = lanes.split();
    let (low, high) = (low + high).split();
    let [a, b, c, d] = (low + high).into();
    (a + c) + (b + d)
}

/// The dot product.
#[inline(always)]
pub fn dot<S: Simd>(simd: S, first: &[f32], second: &[f32]) -> f32 {
    let mut sums = f32x16::splat(simd, 0.0);
    for (first, second) in first.as_chunks().0.iter().zip(second.as_chunks().0) {
        sums += f32x16::load_array_ref(simd, first) * f32x16::load_array_ref(simd, second);
    }
    sum_of_lanes(sums)
}

/// `sums += factor * values`.
#[inline(always)]
pub fn add_scaled<S: Simd>(simd: S, sums: &mut [f32], values: &[f32], factor: f32) {
    for (sums, values) in sums.as_chunks_mut().0.iter_mut().zip(values.as_chunks().0) {
        (f32x16::load_array_ref(simd, sums) + f32x16::load_array_ref(simd, values) * factor).store_array(sums);
    }
}
