//! Helpers of several test files.

use bitply_2048::Board;
use bitply_core::Rng;
use std::array::from_fn;

/// From empty to full, with tiles from a narrow band anywhere up to 131,072, so that many merge.
pub fn random_board(rng: &mut Rng) -> Board {
    let (fill, top, band) = (rng.below(12), 1 + rng.below(17), 1 + rng.below(6));
    let mut tile = || if rng.below(8) < fill { 1 << top.saturating_sub(rng.below(band)).max(1) } else { 0 };
    Board::from_tiles(from_fn(|_| from_fn(|_| tile()))).unwrap()
}

/// Whether counts fit their probabilities, to five standard deviations of Pearson's statistic.
pub fn chi_square_is_small(counts_and_chances: impl Iterator<Item = (u64, f64)>, total: u64) -> bool {
    let (mut statistic, mut freedom) = (0.0, -1.0_f64);
    for (count, chance) in counts_and_chances.filter(|&(count, chance)| count > 0 || chance > 0.0) {
        let expected = chance * total as f64;
        statistic += (count as f64 - expected).powi(2) / expected;
        freedom += 1.0;
    }
    statistic < freedom + 5.0 * (2.0 * freedom).sqrt()
}
