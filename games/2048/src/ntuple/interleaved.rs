//! One thread's interleaved games. One game's weights are prefetched while the other moves, which hides memory latency.

use super::lookups::Lookups;
use super::record::Finished;
use super::slides::{Slides, spawned};
use super::trace::{Parameters, Trace};
use super::{Method, Network, is_plausible};
use crate::bytes::Cells;
use bitply_core::simd::{Isa, Vector};
use bitply_core::{Rng, dispatch};
use fearless_simd::Simd;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Each move prefetches over a hundred weights, which already saturates a core's outstanding cache misses. A third game
/// only evicts the others' weights.
pub(super) const INTERLEAVED_GAMES: usize = 2;
/// The moves between the snapshots that a restart may go back to.
pub(super) const SNAPSHOT_INTERVAL: u32 = 8;

struct Episode {
    cells: Cells,
    slides: Slides,
    lookups: Lookups,
    trace: Trace,
    snapshots: Vec<Cells>,
    moves: u32,
    /// `None` after a restart, which does not count as a game.
    score: Option<u32>,
    is_playing: bool,
    rng: Rng,
}

/// The results since the learner last collected them.
#[derive(Default)]
pub(super) struct Tally {
    pub moves: u64,
    pub games: Vec<Finished>,
    pub has_diverged: bool,
}

/// Aligned against false sharing, also within a pair of cache lines that is fetched together.
#[repr(align(128))]
pub(super) struct InterleavedGames {
    episodes: [Episode; INTERLEAVED_GAMES],
    pub tally: Tally,
}

impl Episode {
    /// Makes the move whose weights were fetched in the last turn.
    #[inline(always)]
    fn play<S: Simd>(&mut self, simd: S, parameters: &Parameters<'_>, tally: &mut Tally) {
        let values = self.lookups.values(parameters.network);
        let choice = self.slides.best(values);
        self.trace.learn(simd, parameters, choice.map(|choice| choice.total));
        let Some(choice) = choice else { return self.end(parameters.method.restart, tally) };
        self.trace.push(parameters, self.lookups.places(choice.mv), values[choice.mv]);
        if self.moves.is_multiple_of(SNAPSHOT_INTERVAL) {
            self.snapshots.push(self.cells);
            tally.has_diverged |= !is_plausible(values[choice.mv]);
        }
        self.moves += 1;
        self.score = self.score.map(|score| score + choice.points);
        tally.moves += 1;
        self.cells = spawned(simd, self.slides.board(choice.mv), &mut self.rng);
    }

    #[cold]
    fn end(&mut self, restart: f32, tally: &mut Tally) {
        tally.games.extend(self.score.take().map(|score| Finished::new(score, self.cells)));
        let snapshot = (self.snapshots.len() as f32 * restart) as usize;
        self.cells = self.snapshots[snapshot];
        self.is_playing = snapshot > 0;
        self.moves = 0;
        self.snapshots.clear();
    }

    #[cold]
    fn begin(&mut self, games_left: &AtomicU64) {
        if games_left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok() {
            self.cells = crate::Board::new_game(&mut self.rng).exponents();
            self.score = Some(0);
            self.is_playing = true;
        }
    }
}

#[inline(always)]
fn step_kernel<V: Vector>(
    cpu: V::Cpu,
    interleaved: &mut InterleavedGames,
    parameters: &Parameters<'_>,
    games_left: &AtomicU64,
    turns: u32,
) {
    let simd = V::token(cpu);
    for _ in 0..turns {
        for episode in &mut interleaved.episodes {
            if episode.is_playing {
                episode.play(simd, parameters, &mut interleaved.tally);
            }
            if !episode.is_playing {
                episode.begin(games_left);
            }
            episode.slides = Slides::new(simd, episode.cells);
            episode.lookups.find(simd, parameters.network, episode.slides.boards);
            episode.lookups.prefetch(parameters.network);
        }
    }
}
dispatch! { fn step(interleaved: &mut InterleavedGames, parameters: &Parameters<'_>, games_left: &AtomicU64, turns: u32) = step_kernel::<_> }

impl InterleavedGames {
    /// Each game has a random stream that is split from `rng`.
    pub(super) fn new(network: &Network, method: &Method, rng: &mut Rng) -> Self {
        let episode = |_| Episode {
            cells: [0; 16],
            slides: Slides::NONE,
            lookups: Lookups::new(network),
            trace: Trace::new(network, method),
            snapshots: Vec::new(),
            moves: 0,
            score: None,
            is_playing: false,
            rng: rng.split(),
        };
        Self { episodes: std::array::from_fn(episode), tally: Tally::default() }
    }

    /// Steps each game `turns` times. A new game takes one from `games_left`.
    pub(super) fn step(&mut self, isa: Isa, parameters: &Parameters<'_>, games_left: &AtomicU64, turns: u32) {
        step(isa, self, parameters, games_left, turns);
    }

    pub(super) fn is_playing(&self) -> bool {
        self.episodes.iter().any(|episode| episode.is_playing)
    }
}
