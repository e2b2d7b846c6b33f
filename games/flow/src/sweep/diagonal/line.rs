//! One anti-diagonal of the board as bits: bit `y` is its cell in row `y`.

use bitply_core::{BitGrid, Bitboard, Cell};

pub(super) type Line<const W: usize, const N: usize> = Bitboard<W, 1, N>;

pub(super) trait LineExt: Copy {
    /// Bit `y` moves to `y + 1`.
    fn raised(self) -> Self;
    /// Bit `y + 1` moves to `y`.
    fn lowered(self) -> Self;
    fn lowest(self) -> Self;
    /// Takes out the highest bit, which there must be.
    fn pop_highest(&mut self) -> usize;
    fn has(self, y: usize) -> bool;
    fn count_below(self, y: usize) -> usize;
    /// These bits and all that they reach by rising, where bit `y` of `joins` leads from `y` to `y + 1`.
    fn spread_up(self, joins: Self) -> Self;
    /// The same, falling from `y + 1` to `y`.
    fn spread_down(self, joins: Self) -> Self;
}

impl<const W: usize, const N: usize> LineExt for Line<W, N> {
    #[inline(always)]
    fn raised(self) -> Self {
        self.translate(1, 0)
    }

    #[inline(always)]
    fn lowered(self) -> Self {
        self.translate(-1, 0)
    }

    #[inline(always)]
    fn lowest(self) -> Self {
        self & sum(!self, Self::EMPTY.with(Cell::new(0, 0)))
    }

    #[inline(always)]
    fn pop_highest(&mut self) -> usize {
        let word = self.words().iter().rposition(|&word| word != 0).unwrap_or(0);
        let y = 64 * word + (self.words()[word] | 1).ilog2() as usize;
        self.remove(Cell::new(y, 0));
        y
    }

    #[inline(always)]
    fn has(self, y: usize) -> bool {
        self.words()[y / 64 % N] >> (y % 64) & 1 != 0
    }

    #[inline(always)]
    fn count_below(self, y: usize) -> usize {
        let (whole, rest) = self.words().split_at(y / 64 % N);
        let whole: u32 = whole.iter().map(|word| word.count_ones()).sum();
        (whole + (rest[0] & !(u64::MAX << (y % 64))).count_ones()) as usize
    }

    /// A carry runs through the joins, and flips every bit that it passes:
    ///
    /// ```text
    /// joins     0111100
    /// seed    + 0001000
    ///         = 1000100   differs from joins in 1111000
    /// ```
    #[inline(always)]
    fn spread_up(self, joins: Self) -> Self {
        self | (sum(self & joins, joins) ^ joins)
    }

    /// No carry runs this way, so the joins double in length instead.
    #[inline(always)]
    fn spread_down(mut self, mut joins: Self) -> Self {
        for doubling in 0..W.ilog2() {
            self |= self.translate(-(1 << doubling), 0) & joins;
            joins &= joins.translate(-(1 << doubling), 0);
        }
        self
    }
}

#[inline(always)]
fn sum<const W: usize, const N: usize>(a: Line<W, N>, b: Line<W, N>) -> Line<W, N> {
    let mut carry = 0;
    Line::from_words(std::array::from_fn(|word| {
        let total = u128::from(a.words()[word]) + u128::from(b.words()[word]) + carry;
        carry = total >> 64;
        total as u64
    }))
}
