//! The vector operations of the network, by `std` alone. A register holds 16-bit lanes unless a method says otherwise.

#![allow(unsafe_code, unsafe_op_in_unsafe_fn)]

/// The caller of any method has checked that the CPU has these registers, and that a pointer leads to enough memory.
pub trait Lanes: Copy {
    const BYTES: usize;

    unsafe fn load(from: *const u8) -> Self;
    unsafe fn store(self, to: *mut u8);
    /// Loads half as many bytes, and extends their signs.
    unsafe fn widen(from: *const i8) -> Self;
    /// Stores each lane, which is from 0 to 127, as a byte.
    unsafe fn narrow(self, to: *mut u8);
    /// The same 32 bits everywhere.
    unsafe fn splat(word: i32) -> Self;
    unsafe fn add(self, other: Self) -> Self;
    unsafe fn multiply(self, other: Self) -> Self;
    /// To the range from 0 to `most`.
    unsafe fn clip(self, most: Self) -> Self;
    unsafe fn divide_by_128(self) -> Self;
    /// In 32-bit lanes.
    unsafe fn add_words(self, other: Self) -> Self;
    /// Adds to each 32-bit lane the products of its four bytes of `inputs`, which are below 128, and of `weights`.
    unsafe fn dot(self, inputs: Self, weights: Self) -> Self;
    /// The sum of the 32-bit lanes.
    unsafe fn total(self) -> i32;
}

macro_rules! lanes {
    ($register:ty: $(fn $name:ident $arguments:tt $(-> $output:ty)? $body:block)*) => {
        impl Lanes for $register {
            const BYTES: usize = size_of::<Self>();
            $(#[inline(always)] unsafe fn $name $arguments $(-> $output)? $body)*
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::Lanes;
    use std::arch::x86_64::*;

    lanes! { __m256i:
        fn load(from: *const u8) -> Self { _mm256_loadu_si256(from.cast()) }
        fn store(self, to: *mut u8) { _mm256_storeu_si256(to.cast(), self) }
        fn widen(from: *const i8) -> Self { _mm256_cvtepi8_epi16(_mm_loadu_si128(from.cast())) }
        fn narrow(self, to: *mut u8) {
            let high = _mm256_extracti128_si256::<1>(self);
            _mm_storeu_si128(to.cast(), _mm_packus_epi16(_mm256_castsi256_si128(self), high))
        }
        fn splat(word: i32) -> Self { _mm256_set1_epi32(word) }
        fn add(self, other: Self) -> Self { _mm256_add_epi16(self, other) }
        fn multiply(self, other: Self) -> Self { _mm256_mullo_epi16(self, other) }
        fn clip(self, most: Self) -> Self { _mm256_min_epi16(_mm256_max_epi16(self, Self::splat(0)), most) }
        fn divide_by_128(self) -> Self { _mm256_srli_epi16::<7>(self) }
        fn add_words(self, other: Self) -> Self { _mm256_add_epi32(self, other) }
        fn dot(self, inputs: Self, weights: Self) -> Self {
            self.add_words(_mm256_madd_epi16(_mm256_maddubs_epi16(inputs, weights), _mm256_set1_epi16(1)))
        }
        fn total(self) -> i32 { std::mem::transmute::<Self, [i32; 8]>(self).into_iter().fold(0, i32::wrapping_add) }
    }

    lanes! { __m512i:
        fn load(from: *const u8) -> Self { _mm512_loadu_si512(from.cast()) }
        fn store(self, to: *mut u8) { _mm512_storeu_si512(to.cast(), self) }
        fn widen(from: *const i8) -> Self { _mm512_cvtepi8_epi16(_mm256_loadu_si256(from.cast())) }
        fn narrow(self, to: *mut u8) { _mm256_storeu_si256(to.cast(), _mm512_cvtepi16_epi8(self)) }
        fn splat(word: i32) -> Self { _mm512_set1_epi32(word) }
        fn add(self, other: Self) -> Self { _mm512_add_epi16(self, other) }
        fn multiply(self, other: Self) -> Self { _mm512_mullo_epi16(self, other) }
        fn clip(self, most: Self) -> Self { _mm512_min_epi16(_mm512_max_epi16(self, Self::splat(0)), most) }
        fn divide_by_128(self) -> Self { _mm512_srli_epi16::<7>(self) }
        fn add_words(self, other: Self) -> Self { _mm512_add_epi32(self, other) }
        fn dot(self, inputs: Self, weights: Self) -> Self { _mm512_dpbusd_epi32(self, inputs, weights) }
        fn total(self) -> i32 { _mm512_reduce_add_epi32(self) }
    }
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use super::Lanes;
    use std::arch::aarch64::*;

    lanes! { int16x8_t:
        fn load(from: *const u8) -> Self { vreinterpretq_s16_u8(vld1q_u8(from)) }
        fn store(self, to: *mut u8) { vst1q_u8(to, vreinterpretq_u8_s16(self)) }
        fn widen(from: *const i8) -> Self { vmovl_s8(vld1_s8(from)) }
        fn narrow(self, to: *mut u8) { vst1_u8(to, vqmovun_s16(self)) }
        fn splat(word: i32) -> Self { vreinterpretq_s16_s32(vdupq_n_s32(word)) }
        fn add(self, other: Self) -> Self { vaddq_s16(self, other) }
        fn multiply(self, other: Self) -> Self { vmulq_s16(self, other) }
        fn clip(self, most: Self) -> Self { vminq_s16(vmaxq_s16(self, Self::splat(0)), most) }
        fn divide_by_128(self) -> Self { vshrq_n_s16::<7>(self) }
        fn add_words(self, other: Self) -> Self {
            vreinterpretq_s16_s32(vaddq_s32(vreinterpretq_s32_s16(self), vreinterpretq_s32_s16(other)))
        }
        fn dot(self, inputs: Self, weights: Self) -> Self {
            let (inputs, weights) = (vreinterpretq_s8_s16(inputs), vreinterpretq_s8_s16(weights));
            let low = vmull_s8(vget_low_s8(inputs), vget_low_s8(weights));
            let pairs = vpaddq_s16(low, vmull_high_s8(inputs, weights));
            vreinterpretq_s16_s32(vpadalq_s16(vreinterpretq_s32_s16(self), pairs))
        }
        fn total(self) -> i32 { vaddvq_s32(vreinterpretq_s32_s16(self)) }
    }
}
