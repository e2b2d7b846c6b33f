//! The win test: all lines of a board at once, by shifts.

use crate::{Colour, Rule, Size};
use bitply_core::simd::Vector;
use bitply_core::{BitGrid, bitboard, dispatch};

/// One side's stones: 484 bits, which is one AVX-512 register.
pub(crate) type Stones = bitboard!(Size::MOST_SIDE, Size::MOST_SIDE);

/// The first stone of each winning line in one direction. Each step doubles the run that a bit stands for:
///
/// ```text
/// own                   .#####..####.
/// pairs = own & own>>1  .####...###..
/// fours = pairs & >>2   .##.....#....
/// fives = fours & own>>4.#...........
/// ```
#[inline(always)]
fn starts<const DX: isize, const DY: isize>(own: Stones, other: Stones, variant: Variant) -> Stones {
    // A shift never wraps into another row, and what comes in from outside is empty.
    macro_rules! ahead {
        ($stones:expr, $steps:expr) => {
            $stones.translate(-DX * $steps, -DY * $steps)
        };
    }
    let pairs = own & ahead!(own, 1);
    let fives = pairs & ahead!(pairs, 2) & ahead!(own, 4);
    let too_long = (ahead!(own, -1) | ahead!(own, 5)) & variant.exact;
    let closed = ahead!(other, -1) & ahead!(other, 5) & variant.closable;
    fives - (too_long | closed)
}

/// The rule as masks that are full or empty, so that nothing branches.
#[derive(Clone, Copy)]
struct Variant {
    exact: Stones,
    closable: Stones,
}

#[inline(always)]
fn has_five_kernel<V: Vector>(_: V::Cpu, stones: &[Stones; 2], colour: Colour, rule: Rule) -> bool {
    let mask = |is_on: bool| Stones::from_words([u64::from(is_on).wrapping_neg(); _]);
    let variant = Variant { exact: mask(!rule.overline_wins(colour)), closable: mask(rule.closed_five_fails()) };
    let (own, other) = (stones[colour as usize], stones[!colour as usize]);
    let straight = starts::<1, 0>(own, other, variant) | starts::<0, 1>(own, other, variant);
    let diagonal = starts::<1, 1>(own, other, variant) | starts::<1, -1>(own, other, variant);
    (straight | diagonal).words().iter().fold(0, |any, word| any | word) != 0
}

dispatch! {
    /// Whether a side has a winning line.
    pub(crate) fn has_five(stones: &[Stones; 2], colour: Colour, rule: Rule) -> bool = has_five_kernel::<_>
}
