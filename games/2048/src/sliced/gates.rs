//! Logic, arithmetic and random draws on planes. Numbers are arrays of planes, lowest bit first.

use bitply_core::simd::Vector;
use bitply_core::{VectorRng, logic};

macro_rules! gates {
    ($($name:ident = |$a:ident, $b:ident, $c:ident| $function:expr;)*) => {$(
        #[inline(always)]
        pub(super) fn $name<V: Vector>(first: V, second: V, third: V) -> V {
            logic!(|$a, $b, $c| $function, first, second, third)
        }
    )*};
}

gates! {
    and3 = |a, b, c| a & b & c;
    or3 = |a, b, c| a | b | c;
    or_and = |a, b, c| a | (b & c);
    and_or = |a, b, c| a & (b | c);
    or_and_not = |a, b, c| a | (b & !c);
    or_xor = |a, b, c| a | (b ^ c);
    and_neither = |a, b, c| a & !(b | c);
    and_but_not = |a, b, c| a & b & !c;
    borrow_of = |a, b, borrow| borrow ^ ((a ^ b) & (b ^ borrow));
}

/// The sum of two numbers from 0 to 4.
#[inline(always)]
pub(super) fn add_rows<V: Vector>(a: [V; 3], b: [V; 3]) -> [V; 4] {
    let carry = a[0] & b[0];
    [a[0] ^ b[0], a[1].xor3(b[1], carry), or_xor(a[1].majority(b[1], carry), a[2], b[2]), a[2] & b[2]]
}

/// A sum that fits four bits.
#[inline(always)]
pub(super) fn add<V: Vector>(a: [V; 4], b: [V; 4]) -> [V; 4] {
    let (mut sum, mut carry) = ([a[0] ^ b[0]; 4], a[0] & b[0]);
    for bit in 1..4 {
        sum[bit] = a[bit].xor3(b[bit], carry);
        carry = a[bit].majority(b[bit], carry);
    }
    sum
}

/// `a - b`, and where `a < b`.
#[inline(always)]
pub(super) fn subtract<V: Vector, const N: usize>(a: [V; N], b: [V; N]) -> ([V; N], V) {
    let (mut difference, mut borrow) = ([a[0] ^ b[0]; N], !a[0] & b[0]);
    for bit in 1..N {
        difference[bit] = a[bit].xor3(b[bit], borrow);
        borrow = borrow_of(a[bit], b[bit], borrow);
    }
    (difference, borrow)
}

/// Splits `games` by two bits, from both set down to neither.
#[inline(always)]
pub(super) fn one_of_four<V: Vector>(games: V, high: V, low: V) -> [V; 4] {
    [
        and3(games, high, low),
        and_but_not(games, high, low),
        and_but_not(games, low, high),
        and_neither(games, high, low),
    ]
}

/// A uniform number below `bound`, and where the draw was accepted: four games in five at worst.
#[inline(always)]
pub(super) fn draw_below<V: Vector>(bound: [V; 4], rng: &mut VectorRng<V>) -> ([V; 4], V) {
    // Only the bits that a number below the bound can have: where it is above 1, 2, 4 and 8.
    let [b0, b1, b2, b3] = bound;
    let usable = [or3(b3, b2, b1), or_and(b3 | b2, b1, b0), or_and(b3, b2, b1 | b0), and_or(b3, b2, b1 | b0)];
    let mut tries = [usable; 2];
    for bits in &mut tries {
        for bit in bits {
            *bit = *bit & rng.next_vector();
        }
    }
    let [mut first, second] = tries;
    let accepted = subtract(first, bound).1;
    for bit in 0..4 {
        first[bit] = accepted.select(first[bit], second[bit]);
    }
    (first, accepted | subtract(second, bound).1)
}

/// Set with probability exactly 1/10, and where the draw was accepted: 255 games in 256.
///
/// It is a fair coin and a fifth. Of the 255 bytes other than 51, the 51 below it are a fifth.
#[inline(always)]
pub(super) fn draw_tenth<V: Vector>(rng: &mut VectorRng<V>) -> (V, V) {
    // 51 is 00 11 00 11. A random bit says whether the byte differs from it in that place, and the
    // highest pair with a difference decides: the byte is less if that is a pair of ones.
    let (high_zeros, high_ones) = (rng.next_vector() | rng.next_vector(), rng.next_vector() | rng.next_vector());
    let (low_zeros, low_ones) = (rng.next_vector() | rng.next_vector(), rng.next_vector() | rng.next_vector());
    let is_less_further_down = or_and_not(high_ones, low_ones, low_zeros);
    let is_tenth = and_but_not(rng.next_vector(), is_less_further_down, high_zeros);
    (is_tenth, or3(high_zeros | high_ones, low_zeros, low_ones))
}
