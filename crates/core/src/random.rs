//! Seeded random streams. All are xoshiro256++, by Blackman and Vigna.

use crate::hash::{GOLDEN, combine, mix};
// A bundle keeps every trait that is in scope, so `Vector` is named by its path.
use crate::simd::{self, Block};

/// A seeded stream of random words.
///
/// ```
/// use bitply_core::Rng;
///
/// // Game 7 gets the same dice on any thread, whichever games came before it.
/// let mut dice = Rng::stream(2048, 7);
/// assert_eq!(dice.below(6), Rng::stream(2048, 7).below(6));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng(VectorRng<u64>);

impl Rng {
    /// The stream that `seed` names.
    pub fn new(seed: u64) -> Self {
        let word = |index: u64| mix(seed.wrapping_add(GOLDEN.wrapping_mul(index)));
        Self(VectorRng([word(1), word(2), word(3), word(4)]))
    }

    /// One of many independent streams under a seed: number them by game.
    pub fn stream(seed: u64, number: u64) -> Self {
        Self::new(combine(mix(seed), number))
    }

    /// All that [`from_state`](Self::from_state) needs to go on from here.
    pub fn state(&self) -> [u64; 4] {
        self.0.0
    }

    /// `None` for all zeros, which is no stream's state.
    pub fn from_state(state: [u64; 4]) -> Option<Self> {
        (state != [0; 4]).then_some(Self(VectorRng(state)))
    }

    /// A new, independent stream, drawn from this one.
    #[must_use]
    pub fn split(&mut self) -> Self {
        Self::new(self.next_u64())
    }

    /// 64 random bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.0.next_vector()
    }

    /// A uniform number in `0..bound`, from exactly one word of the stream; 0 if `bound` is 0.
    /// Each probability is right to within 2^-64.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u128::from(self.next_u64()) * u128::from(bound)) >> 64) as u32
    }

    /// A uniform number in `0.0..1.0`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }
}

/// Eight streams side by side, one for each word of a [`Block`].
///
/// A kernel loads as many as its vectors hold, so every instruction set sees the same bits.
#[derive(Clone, Debug)]
pub struct BlockRng([Block; 4]);

impl BlockRng {
    /// Word `i` of every draw comes from the `i`th [`Rng::split`] of `rng`.
    pub fn new(rng: &mut Rng) -> Self {
        let mut state = [Block::ZERO; 4];
        for index in 0..Block::WORDS {
            let Rng(VectorRng(words)) = rng.split();
            for (block, word) in state.iter_mut().zip(words) {
                block.0[index] = word;
            }
        }
        Self(state)
    }

    /// Takes the streams of one part of the block into registers.
    #[inline(always)]
    pub fn load<V: simd::Vector>(&self, cpu: V::Cpu, part: usize) -> VectorRng<V> {
        let [a, b, c, d] = &self.0;
        VectorRng([V::load(cpu, a, part), V::load(cpu, b, part), V::load(cpu, c, part), V::load(cpu, d, part)])
    }

    /// Puts them back, so that the next [`load`](Self::load) goes on where they stopped.
    #[inline(always)]
    pub fn store<V: simd::Vector>(&mut self, streams: VectorRng<V>, part: usize) {
        for index in 0..4 {
            streams.0[index].store(&mut self.0[index], part);
        }
    }
}

/// One stream for each word of a vector, from [`BlockRng::load`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VectorRng<V>([V; 4]);

impl<V: simd::Vector> VectorRng<V> {
    /// A vector of random bits.
    #[inline(always)]
    pub fn next_vector(&mut self) -> V {
        let [a, b, c, d] = self.0;
        let shifted = b.shift_left(17);
        self.0 = [a.xor3(b, d), b.xor3(a, c), c.xor3(a, shifted), (d ^ b).rotate_left(45)];
        a.wrapping_add(d).rotate_left(23).wrapping_add(a)
    }
}
