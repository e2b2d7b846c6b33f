//! One thread's games. They take turns, so that the weights of one arrive from memory while another moves.

use super::lookups::Lookups;
use super::record::Finished;
use super::slides::{Slides, spawned};
use super::trace::{Lesson, Trace};
use super::{Method, Network, is_plausible};
use crate::bytes::Cells;
use bitply_core::simd::{Isa, Vector};
use bitply_core::{Rng, dispatch};
use fearless_simd::Simd;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Each move asks for over a hundred weights, which is already more than a core can wait for. A third game only
/// pushes the others' weights out of the cache.
pub(super) const GAMES_IN_FLIGHT: usize = 2;
/// The boards that a restart may go back to are this many moves apart.
pub(super) const MOVES_BETWEEN_MARKS: u32 = 8;

struct Episode {
    cells: Cells,
    slides: Slides,
    lookups: Lookups,
    trace: Trace,
    marks: Vec<Cells>,
    moves: u32,
    /// `None` after a restart, which is no game of its own.
    score: Option<u32>,
    is_playing: bool,
    rng: Rng,
}

/// What has happened since the learner last looked.
#[derive(Default)]
pub(super) struct Tally {
    pub moves: u64,
    pub games: Vec<Finished>,
    pub has_diverged: bool,
}

/// Aligned so that no two threads write to one cache line, or to a pair that is fetched together.
#[repr(align(128))]
pub(super) struct Flight {
    episodes: [Episode; GAMES_IN_FLIGHT],
    pub tally: Tally,
}

impl Episode {
    /// Makes the move whose weights were fetched in the last turn.
    #[inline(always)]
    fn play<S: Simd>(&mut self, simd: S, lesson: &Lesson<'_>, tally: &mut Tally) {
        let values = self.lookups.values(lesson.network);
        let choice = self.slides.best(values);
        self.trace.learn(lesson, choice.map(|choice| choice.total));
        let Some(choice) = choice else { return self.end(lesson.method.restart, tally) };
        self.trace.push(lesson, self.lookups.places(choice.mv), values[choice.mv]);
        if self.moves.is_multiple_of(MOVES_BETWEEN_MARKS) {
            self.marks.push(self.cells);
            tally.has_diverged |= !is_plausible(values[choice.mv]);
        }
        (self.moves, self.score) = (self.moves + 1, self.score.map(|score| score + choice.points));
        tally.moves += 1;
        self.cells = spawned(simd, self.slides.board(choice.mv), &mut self.rng);
    }

    #[cold]
    fn end(&mut self, restart: f32, tally: &mut Tally) {
        tally.games.extend(self.score.take().map(|score| Finished::new(score, self.cells)));
        let mark = (self.marks.len() as f32 * restart) as usize;
        (self.cells, self.is_playing, self.moves) = (self.marks[mark], mark > 0, 0);
        self.marks.clear();
    }

    #[cold]
    fn begin(&mut self, games_left: &AtomicU64) {
        if games_left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).is_ok() {
            (self.cells, self.score, self.is_playing) =
                (crate::Board::new_game(&mut self.rng).exponents(), Some(0), true);
        }
    }
}

#[inline(always)]
fn fly_kernel<V: Vector>(cpu: V::Cpu, flight: &mut Flight, lesson: &Lesson<'_>, games_left: &AtomicU64, turns: u32) {
    let simd = V::token(cpu);
    for _ in 0..turns {
        for episode in &mut flight.episodes {
            if episode.is_playing {
                episode.play(simd, lesson, &mut flight.tally);
            }
            if !episode.is_playing {
                episode.begin(games_left);
            }
            episode.slides = Slides::new(simd, episode.cells);
            episode.lookups.find(simd, lesson.network, episode.slides.boards);
            episode.lookups.prefetch(lesson.network);
        }
    }
}
dispatch! { fn fly(flight: &mut Flight, lesson: &Lesson<'_>, games_left: &AtomicU64, turns: u32) = fly_kernel::<_> }

impl Flight {
    /// Each game in flight has a stream that is split from `rng`.
    pub(super) fn new(network: &Network, method: &Method, rng: &mut Rng) -> Self {
        let episode = |_| Episode {
            cells: [0; 16],
            slides: Slides::NONE,
            lookups: Lookups::new(network),
            trace: Trace::new(network, method),
            marks: Vec::new(),
            moves: 0,
            score: None,
            is_playing: false,
            rng: rng.split(),
        };
        Self { episodes: std::array::from_fn(episode), tally: Tally::default() }
    }

    /// Gives each game some turns. A new game takes one from `games_left`.
    pub(super) fn fly(&mut self, isa: Isa, lesson: &Lesson<'_>, games_left: &AtomicU64, turns: u32) {
        fly(isa, self, lesson, games_left, turns);
    }

    pub(super) fn is_playing(&self) -> bool {
        self.episodes.iter().any(|episode| episode.is_playing)
    }
}
