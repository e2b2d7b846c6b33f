//! Sixteen numbers in a vector: one for each column, and six to spare.

use fearless_simd::f32x16;
pub(crate) use fearless_simd::{
    Fallback, Select, Simd, SimdBase, SimdFloat, SimdInt, SimdMask, SimdSplit, i32x16, u32x16,
};

pub(crate) const LANES: usize = 16;
pub(crate) type Lanes = [u32; LANES];

/// Each lane's own number.
pub(crate) const NUMBERS: Lanes = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// The first sixteen.
#[inline(always)]
pub(crate) fn load<S: Simd>(simd: S, numbers: &[u32]) -> u32x16<S> {
    u32x16::from_slice(simd, &numbers[..LANES])
}

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, number: u32) -> u32x16<S> {
    u32x16::splat(simd, number)
}

/// The place of the highest bit, for numbers from 1 to 2^31 - 1. It is the exponent of the number as a float.
/// Clearing the bit under the highest keeps that from being rounded up.
#[inline(always)]
pub(crate) fn highest_bit<S: Simd>(numbers: u32x16<S>) -> u32x16<S> {
    ((numbers & !(numbers >> 1)).cast_signed().to_float::<f32x16<S>>().to_bits() >> 23) - 127
}

/// The bits that any lane has.
#[inline(always)]
pub(crate) fn in_any<S: Simd>(numbers: u32x16<S>) -> u32 {
    let (low, high) = numbers.split();
    let (low, high) = (low | high).split();
    let four = low | high;
    let two = four | four.rotate_elements_left::<2>();
    (two | two.rotate_elements_left::<1>())[0]
}

/// The bits that every lane has, in every lane.
#[inline(always)]
pub(crate) fn in_all<S: Simd>(numbers: u32x16<S>) -> u32x16<S> {
    let eight = numbers & numbers.rotate_elements_left::<8>();
    let four = eight & eight.rotate_elements_left::<4>();
    let two = four & four.slide_within_blocks::<2>(four);
    two & two.slide_within_blocks::<1>(two)
}

#[inline(always)]
pub(crate) fn is_zero<S: Simd>(numbers: u32x16<S>) -> bool {
    numbers.simd_eq(0).all_true()
}
