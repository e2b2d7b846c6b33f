//! [`Vector`] for the registers of each instruction set.

use super::vector::{Block, Sealed, Vector};
use fearless_simd::SimdBase;

macro_rules! backend {
    ($vector:ident, $cpu:ident, $words:literal $(, $extra:item)?) => {
        impl Sealed for fearless_simd::$vector<fearless_simd::$cpu> {}

        impl Vector for fearless_simd::$vector<fearless_simd::$cpu> {
            type Cpu = fearless_simd::$cpu;
            const WORDS: usize = $words;

            #[inline(always)]
            fn token(cpu: Self::Cpu) -> impl fearless_simd::Simd {
                cpu
            }

            #[inline(always)]
            fn splat(cpu: Self::Cpu, word: u64) -> Self {
                SimdBase::splat(cpu, word)
            }

            #[inline(always)]
            fn load(cpu: Self::Cpu, block: &Block, part: usize) -> Self {
                Self::load_array_ref(cpu, &block.0.as_chunks().0[part])
            }

            #[inline(always)]
            fn store(self, block: &mut Block, part: usize) {
                self.store_array(&mut block.0.as_chunks_mut().0[part]);
            }

            #[inline(always)]
            fn wrapping_add(self, other: Self) -> Self {
                self + other
            }

            #[inline(always)]
            fn shift_left(self, bits: u32) -> Self {
                self << bits
            }

            #[inline(always)]
            fn shift_right(self, bits: u32) -> Self {
                self >> bits
            }

            $($extra)?
        }
    };
}

#[cfg(target_arch = "aarch64")]
backend!(u64x2, Neon, 2);

#[cfg(target_arch = "x86_64")]
backend!(u64x4, Avx2, 4);

#[cfg(target_arch = "x86_64")]
backend!(
    u64x8,
    Avx512,
    8,
    #[inline(always)]
    #[allow(unsafe_code)]
    fn ternary<const TABLE: i32>(self, b: Self, c: Self) -> Option<Self> {
        use core::arch::x86_64::_mm512_ternarylogic_epi64;
        use fearless_simd::SimdInto;
        // SAFETY: a vector of this type holds the proof that the CPU has AVX-512F.
        let bits = unsafe { _mm512_ternarylogic_epi64::<TABLE>(self.into(), b.into(), c.into()) };
        Some(bits.simd_into(self.simd))
    }
);
