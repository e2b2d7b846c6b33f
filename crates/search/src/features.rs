//! The inputs of a learned network, as a bit set. What a move changed is then the XOR of two sets.

use crate::Game;

/// The active features of a position, which [`Game::features`] fills in. Each is a number below [`Game::FEATURES`].
///
/// # Panics
/// On any other number. The verb `check` looks for that.
pub struct Features<'a> {
    words: &'a mut [u64],
    count: usize,
}

#[cold]
fn out_of_range(feature: usize, count: usize) -> ! {
    panic!("feature {feature} is not below FEATURES, which is {count}")
}

impl Features<'_> {
    /// Sets the first `G::FEATURES` bits of `words` to a position as `player` sees it.
    #[inline(always)]
    pub fn fill<G: Game>(words: &mut [u64], game: &G, position: &G::Position, player: usize) {
        let words = &mut words[..G::FEATURES.div_ceil(64)];
        words.fill(0);
        game.features(position, player, &mut Features { words, count: G::FEATURES });
    }

    /// Adds one feature.
    #[inline(always)]
    pub fn insert(&mut self, feature: usize) {
        if feature >= self.count {
            out_of_range(feature, self.count);
        }
        self.words[feature / 64] |= 1 << (feature % 64);
    }

    /// Adds `first + n` for each bit `n` that is set. It takes a few instructions, however many there are.
    #[inline(always)]
    pub fn insert_bits(&mut self, first: usize, bits: impl Into<u128>) {
        let (bits, room) = (bits.into(), self.count.saturating_sub(first));
        if room < 128 && bits >> room != 0 {
            out_of_range(first + bits.ilog2() as usize, self.count);
        }
        let shift = first % 64;
        let parts = [bits << shift, bits << shift >> 64, bits >> 64 >> (64 - shift)];
        for (word, part) in self.words.iter_mut().skip(first / 64).zip(parts) {
            *word |= part as u64;
        }
    }

    /// Adds `first + y * width + x` for each cell of a bitboard.
    #[inline(always)]
    pub fn insert_cells(&mut self, first: usize, cells: &impl bitply_core::BitGrid) {
        // `BitGrid` is named by its path, as a bundle keeps every trait that is in scope.
        if cells.stride() == cells.width() {
            for (index, &word) in cells.words().iter().enumerate() {
                self.insert_bits(first + 64 * index, word);
            }
        } else {
            cells.cells().for_each(|cell| self.insert(first + cell.y * cells.width() + cell.x));
        }
    }
}
