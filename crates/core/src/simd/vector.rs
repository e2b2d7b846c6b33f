//! The operations that kernels are written in, and their portable version on one word.

use core::ops::{BitAnd, BitOr, BitXor, Not};

/// 512 bits in memory: the logical width of every kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(64))]
pub struct Block(pub [u64; Block::WORDS]);

impl Block {
    /// The words in a block.
    pub const WORDS: usize = 8;
    /// The bits in a block.
    pub const BITS: usize = 64 * Self::WORDS;
    /// No bit set.
    pub const ZERO: Self = Self([0; Self::WORDS]);
}

pub trait Sealed {}

/// A register of 64-bit words. `u64` itself is the portable one.
///
/// Mark every function that is generic over it `#[inline(always)]`, and keep its operations out
/// of closures: code that is not inlined into the entry point loses the instruction set.
pub trait Vector:
    Sealed + Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// Proof that the CPU has these registers.
    type Cpu: Copy;
    /// The words in one vector.
    const WORDS: usize;
    /// The vectors in one [`Block`].
    const PARTS: usize = Block::WORDS / Self::WORDS;

    /// The same proof in the form that `fearless_simd` takes, for bitply's kernels with narrower lanes.
    #[doc(hidden)]
    #[cfg(feature = "simd")]
    fn token(cpu: Self::Cpu) -> impl fearless_simd::Simd;

    /// The same word everywhere.
    fn splat(cpu: Self::Cpu, word: u64) -> Self;
    /// Reads one part of a block.
    fn load(cpu: Self::Cpu, block: &Block, part: usize) -> Self;
    /// Writes one part of a block.
    fn store(self, block: &mut Block, part: usize);
    /// Adds word by word.
    fn wrapping_add(self, other: Self) -> Self;
    /// Shifts each word by `0..64` bits.
    fn shift_left(self, bits: u32) -> Self;
    /// Shifts each word by `0..64` bits.
    fn shift_right(self, bits: u32) -> Self;

    /// Rotates each word by `1..64` bits.
    #[inline(always)]
    fn rotate_left(self, bits: u32) -> Self {
        self.shift_left(bits) | self.shift_right(64 - bits)
    }

    /// Any function of three bits in one instruction, where the CPU has one. Use [`logic!`](crate::logic).
    #[doc(hidden)]
    #[inline(always)]
    fn ternary<const TABLE: i32>(self, _: Self, _: Self) -> Option<Self> {
        None
    }

    /// `self ^ b ^ c`.
    #[inline(always)]
    fn xor3(self, b: Self, c: Self) -> Self {
        crate::logic!(|a, b, c| a ^ b ^ c, self, b, c)
    }

    /// The bits that are set in at least two of the three: the carry of their sum.
    #[inline(always)]
    fn majority(self, b: Self, c: Self) -> Self {
        crate::logic!(|a, b, c| (a & b) | (c & (a ^ b)), self, b, c)
    }

    /// The bits of `set` where `self` is 1, and those of `clear` elsewhere.
    #[inline(always)]
    fn select(self, set: Self, clear: Self) -> Self {
        crate::logic!(|mask, set, clear| clear ^ ((set ^ clear) & mask), self, set, clear)
    }

    /// `(a, b)`, with the two changing places where `self` is 1.
    #[inline(always)]
    fn swap(self, a: Self, b: Self) -> (Self, Self) {
        // Without a ternary instruction the two selects share `(a ^ b) & self`.
        (self.select(b, a), self.select(a, b))
    }
}

/// Computes a bitwise function of three [`Vector`](crate::simd::Vector)s: one instruction with
/// AVX-512, and the expression as written elsewhere.
///
/// ```
/// assert_eq!(bitply_core::logic!(|a, b, c| a | (b & !c), 0b001_u64, 0b110, 0b010), 0b101);
/// ```
#[macro_export]
macro_rules! logic {
    (|$a:ident, $b:ident, $c:ident| $function:expr, $first:expr, $second:expr, $third:expr $(,)?) => {{
        // Across these three bytes every combination of three bits occurs once.
        const TRUTH_TABLE: u8 = {
            let ($a, $b, $c) = (0xf0_u8, 0xcc_u8, 0xaa_u8);
            $function
        };
        let ($a, $b, $c) = ($first, $second, $third);
        match $crate::simd::Vector::ternary::<{ TRUTH_TABLE as i32 }>($a, $b, $c) {
            Some(result) => result,
            None => $function,
        }
    }};
}

impl Sealed for u64 {}

impl Vector for u64 {
    type Cpu = ();
    const WORDS: usize = 1;

    #[inline(always)]
    #[cfg(feature = "simd")]
    fn token((): ()) -> impl fearless_simd::Simd {
        fearless_simd::Fallback::new()
    }

    #[inline(always)]
    fn splat((): (), word: u64) -> Self {
        word
    }

    #[inline(always)]
    fn load((): (), block: &Block, part: usize) -> Self {
        block.0[part]
    }

    #[inline(always)]
    fn store(self, block: &mut Block, part: usize) {
        block.0[part] = self;
    }

    #[inline(always)]
    fn wrapping_add(self, other: Self) -> Self {
        u64::wrapping_add(self, other)
    }

    #[inline(always)]
    fn shift_left(self, bits: u32) -> Self {
        self << bits
    }

    #[inline(always)]
    fn shift_right(self, bits: u32) -> Self {
        self >> bits
    }
}
