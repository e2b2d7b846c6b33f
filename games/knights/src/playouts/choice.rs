//! A random one of eight directions, for each bit of a vector. A number is a few vectors, its lowest bit first.

use bitply_core::simd::Vector;
use bitply_core::{VectorRng, logic};

/// Keeps one bit of `legal` in each game that has any, by so many random bits.
#[inline(always)]
pub(super) fn choose<V: Vector>(zero: V, legal: [V; 8], draws: usize, rng: &mut VectorRng<V>) -> [V; 8] {
    let [mut ones, mut twos, mut fours] = random_below(zero, count(legal), draws, rng);
    // Each legal direction takes 1 from the number, and the one that borrows from 0 is chosen.
    // That leaves 7, which the directions after it cannot use up.
    let mut chosen = legal;
    for direction in &mut chosen {
        let from_twos = *direction & !ones;
        let from_fours = from_twos & !twos;
        ones = ones ^ *direction;
        twos = twos ^ from_twos;
        *direction = from_fours & !fours;
        fours = fours ^ from_fours;
    }
    chosen
}

/// How many of the eight are set.
#[inline(always)]
fn count<V: Vector>([a, b, c, d, e, f, g, h]: [V; 8]) -> [V; 4] {
    let (left, right, rest) = (a.xor3(b, c), d.xor3(e, f), g ^ h);
    let (left_pair, right_pair, rest_pair) = (a.majority(b, c), d.majority(e, f), g & h);
    let (pair, last_pair) = (left_pair.xor3(right_pair, rest_pair), left.majority(right, rest));
    let (four, last_four) = (left_pair.majority(right_pair, rest_pair), pair & last_pair);
    [left.xor3(right, rest), pair ^ last_pair, four ^ last_four, four & last_four]
}

/// `(random * bound) >> draws` by long multiplication: for each random bit, add the bound or not, and halve.
#[inline(always)]
fn random_below<V: Vector>(zero: V, bound: [V; 4], draws: usize, rng: &mut VectorRng<V>) -> [V; 3] {
    let [mut ones, mut twos, mut fours] = [zero; 3];
    for _ in 0..draws {
        let bit = rng.next_vector();
        let (add_two, add_four) = (bit & bound[1], bit & bound[2]);
        let carry = logic!(|a, b, c| a & b & c, ones, bit, bound[0]);
        ones = twos.xor3(add_two, carry);
        let carry = twos.majority(add_two, carry);
        twos = fours.xor3(add_four, carry);
        // A bound of 8 has no lower bit, so it never meets a carry.
        fours = logic!(|a, b, c| a | (b & c), fours.majority(add_four, carry), bit, bound[3]);
    }
    [ones, twos, fours]
}
