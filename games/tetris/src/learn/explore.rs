//! Rare-event sampling by importance splitting: the fields that a program meets, with the high ones oversampled.
//!
//! This is the RESTART method of Villén-Altamirano. Heights are grouped in levels. A game that climbs a level
//! goes on as two, with different pieces, and the copy ends when it falls below that level again. So a field at
//! level `l` stands for 2^-l of one, which also gives the rate of losses from far fewer pieces than a loss takes.

use crate::matcher::Matcher;
use crate::matcher::anywhere::Boards;
use crate::{Field, HEIGHT, Piece};
use bitply_core::simd::Vector;
use bitply_core::{Rng, dispatch};

/// The mean pieces between samples, as successive fields are correlated.
const SPACING: u32 = 8;
const MOST_LEVELS: f64 = 24.0;
/// A piece has four cells, and a line ten.
const LINES_A_PIECE: f64 = 0.4;

/// The level of each height.
pub(super) type Levels = [u32; HEIGHT + 1];

/// Visits by height and losses, with importance weights that undo the splitting.
#[derive(Clone, Copy, Default)]
pub(super) struct VisitCounts {
    by_height: [f64; HEIGHT + 1],
    losses: f64,
}

impl VisitCounts {
    pub(super) fn sum(parts: &[Self]) -> Self {
        let by_height = std::array::from_fn(|height| parts.iter().map(|part| part.by_height[height]).sum());
        Self { by_height, losses: parts.iter().map(|part| part.losses).sum() }
    }

    /// An estimate of the lines in a game, less the two thirds of a field that are left at its end.
    pub(super) fn mean_lines(&self) -> f64 {
        let pieces = self.by_height.iter().sum::<f64>() / self.losses.max(0.5_f64.powf(MOST_LEVELS));
        (LINES_A_PIECE * pieces - HEIGHT as f64 * 2.0 / 3.0).max(0.0)
    }

    /// Levels that partly offset a height's rarity. A weak program has more to gain on its common fields.
    pub(super) fn levels(&self) -> Levels {
        let power = if self.mean_lines() < 10_000.0 { 0.5 } else { 0.7 };
        let (mut levels, mut commonest, mut level) = ([0; HEIGHT + 1], 0.0_f64, 0.0_f64);
        let peak = self.by_height.iter().copied().fold(0.0, f64::max);
        for (height, &share) in self.by_height.iter().enumerate() {
            commonest = commonest.max(share);
            if commonest == peak {
                level = (power * (peak / share).log2()).clamp(level, level + 2.0).min(MOST_LEVELS);
            }
            levels[height] = level.round() as u32;
        }
        levels
    }
}

dispatch! {
    pub(super) fn explore(matcher: &Matcher, levels: &Levels, rng: &mut Rng, fields: &mut [Field]) -> VisitCounts
        = kernel::<_>
}

/// Fills `fields`, with one for about every `SPACING` pieces.
#[inline(always)]
fn kernel<V: Vector>(
    cpu: V::Cpu,
    matcher: &Matcher,
    levels: &Levels,
    rng: &mut Rng,
    fields: &mut [Field],
) -> VisitCounts {
    let (simd, boards, mut visits, mut taken) = (V::token(cpu), &mut Boards::new(), VisitCounts::default(), 0);
    // Each game in progress, with the level that it may not fall below.
    let mut games = vec![(Field::EMPTY, 0)];
    let weights = levels.map(|level| 0.5_f64.powi(level as i32));
    while let Some((mut field, lowest)) = games.pop() {
        let mut height = field.height();
        while taken < fields.len() && levels[height] >= lowest {
            visits.by_height[height] += weights[height];
            let draw = rng.below(7 * SPACING);
            if draw < 7 {
                fields[taken] = field;
                taken += 1;
            }
            let (_, placement, row) =
                matcher.choose(simd, boards, &field, Piece::ALL[draw as usize % 7], None::<fn(u32) -> u32>);
            if field.land(simd, placement, row).outcome().1 {
                visits.losses += weights[height];
                field = Field::EMPTY;
            }
            let before = std::mem::replace(&mut height, field.height());
            if levels[height] > levels[before] {
                // The copies go first, as the first game never ends.
                games.push((field, lowest));
                for (climbed, level) in (levels[before] + 1..=levels[height]).enumerate() {
                    games.extend(std::iter::repeat_n((field, level), 1 << climbed));
                }
                break;
            }
        }
    }
    visits
}
