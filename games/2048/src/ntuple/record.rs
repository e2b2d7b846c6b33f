//! The statistics of training.

use crate::bytes::Cells;
use std::collections::VecDeque;

/// The games that the running figures cover.
pub(super) const RECENT_GAMES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Finished {
    pub score: u32,
    /// The sum of the different tiles on the last board.
    pub tiles: u32,
}

impl Finished {
    pub(super) fn new(score: u32, cells: Cells) -> Self {
        Self { score, tiles: cells.iter().fold(0, |tiles, exponent| tiles | 1 << exponent) & !1 }
    }
}

/// The totals of all of a network's training, and how its last 1,000 games went.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Record {
    /// The time spent.
    pub seconds: f64,
    /// The finished games. Restarts belong to the game that they follow.
    pub games: u64,
    /// The moves learned from, those of restarts too.
    pub moves: u64,
    pub(super) recent: VecDeque<Finished>,
}

impl Record {
    /// The tiles whose rates a learning curve has.
    pub const TILES: [u32; 6] = [2048, 4096, 8192, 16_384, 32_768, 65_536];

    pub(super) fn add(&mut self, game: Finished) {
        if self.recent.len() == RECENT_GAMES {
            self.recent.pop_front();
        }
        self.recent.push_back(game);
        self.games = self.games.saturating_add(1);
    }

    pub(super) fn recent_reaching(&self, tiles: u32) -> usize {
        self.recent.iter().filter(|game| game.tiles >= tiles).count()
    }

    fn for_each_recent(&self, sum: f64) -> Option<f64> {
        (!self.recent.is_empty()).then(|| sum / self.recent.len() as f64)
    }

    /// The mean score of the recent games, once there is one.
    pub fn mean_score(&self) -> Option<f64> {
        self.for_each_recent(self.recent.iter().map(|game| f64::from(game.score)).sum())
    }

    /// The share of the recent games that made this tile.
    pub fn reached(&self, tile: u32) -> Option<f64> {
        self.for_each_recent(self.recent_reaching(tile) as f64)
    }
}
