//! Long strings of bits: bit `i` is bit `i % 64` of word `i / 64`.

/// A word with its lowest `count` bits set, for `count` in `1..=64`.
#[inline]
pub(super) const fn low_bits(count: usize) -> u64 {
    u64::MAX >> (64 - count)
}

/// The 64 bits from bit `start` on. Bits outside the string are 0.
#[inline(always)]
pub(super) fn window(words: &[u64], start: isize) -> u64 {
    // A negative index becomes a huge one, so one test covers both ends.
    let word = |index: isize| words.get(index as usize).copied().unwrap_or(0);
    let (index, offset) = (start >> 6, start & 63);
    if offset == 0 { word(index) } else { (word(index) >> offset) | (word(index + 1) << (64 - offset)) }
}

/// Sets the given bits from bit `start` on. None of them may fall outside the string.
#[inline]
pub(super) fn set_window(words: &mut [u64], start: usize, bits: u64) {
    let spread = u128::from(bits) << (start % 64);
    words[start / 64] |= spread as u64;
    if let Some(next) = words.get_mut(start / 64 + 1) {
        *next |= (spread >> 64) as u64;
    }
}

/// The positions of the set bits, in rising order.
pub(super) struct Ones<'a> {
    later: &'a [u64],
    word: u64,
    base: usize,
}

impl<'a> Ones<'a> {
    #[inline]
    pub(super) fn new(words: &'a [u64]) -> Self {
        Self { later: &words[1..], word: words[0], base: 0 }
    }
}

impl Iterator for Ones<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        while self.word == 0 {
            (self.word, self.later) = self.later.split_first().map(|(word, later)| (*word, later))?;
            self.base += 64;
        }
        let position = self.base + self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(position)
    }
}
