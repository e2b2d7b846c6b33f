//! `bitply.tetris`.

use bitply_arena::Watcher;
use bitply_core::simd::Isa;
use bitply_python::arguments::{Whole, choice, duration, threads_or_all};
use bitply_python::results::{invalid, plain_data, run_failed};
use bitply_python::waiting::wait_for;
use bitply_tetris::{self as tetris, Contest, Learner, MAX_PIECES, Player};
use pyo3::prelude::*;

/// A pattern program, parsed from its text. `len` counts its patterns, and `str` writes them without comments.
#[pyclass(frozen, module = "bitply.tetris")]
struct Program(tetris::Program);

#[pymethods]
impl Program {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        text.parse().map(Self).map_err(invalid)
    }

    /// One that comes with bitply: starter, small or best.
    #[staticmethod]
    fn shipped(name: &str) -> PyResult<Self> {
        let unknown = || invalid(format!("unknown program {name:?}; the known ones are starter, small, best"));
        tetris::Program::shipped(name).map(Self).ok_or_else(unknown)
    }

    /// The best program found in so many seconds, from nothing or from `start`.
    #[staticmethod]
    #[pyo3(signature = (seconds, *, start=None, patterns=None, seed=Whole(0), threads=None))]
    #[pyo3(text_signature = "(seconds, *, start=None, patterns=None, seed=0, threads=None)")]
    fn learn(
        py: Python<'_>,
        seconds: f64,
        start: Option<&Self>,
        patterns: Option<Whole>,
        seed: Whole,
        threads: Option<Whole>,
    ) -> PyResult<Self> {
        let mut learner = Learner::new(duration("seconds", seconds)?);
        learner.from = start.map(|start| start.0.clone()).unwrap_or_default();
        learner.patterns = patterns.map_or(Learner::MOST_PATTERNS, Whole::size);
        (learner.seed, learner.threads) = (seed.0, threads_or_all(threads)?);
        let learned = wait_for(py, |watcher| learner.learn(&|| watcher.should_stop(), |_| Ok(())))?;
        Ok(Self(learned.map_err(run_failed)?.program))
    }

    /// Plays seeded games, and gives the keys of `bitply tetris run --json`.
    #[pyo3(signature = (games=Whole(100), *, max_pieces=Whole(MAX_PIECES), ties="left", seed=Whole(0), threads=None))]
    #[pyo3(text_signature = "($self, games=100, *, max_pieces=1000000000, ties='left', seed=0, threads=None)")]
    fn run<'py>(
        &self,
        py: Python<'py>,
        games: Whole,
        max_pieces: Whole,
        ties: &str,
        seed: Whole,
        threads: Option<Whole>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let has_random_ties = choice("ties", ties, &[("left", false), ("random", true)])?;
        let (max_pieces, threads) = (max_pieces.within("max_pieces", 1..=usize::MAX)?, threads_or_all(threads)?);
        let played = wait_for(py, |watcher| {
            let player = Player::program(&self.0, Isa::best());
            let players = [if has_random_ties { player.with_random_ties() } else { player }];
            let contest = Contest::new(&players, max_pieces as u64);
            let mut run = contest.run(games.0);
            (run.seed, run.threads) = (seed.0, threads);
            contest.play(&run, watcher)
        })?;
        plain_data(py, &played.map_err(run_failed)?.1[0])
    }

    fn __len__(&self) -> usize {
        self.0.patterns().len()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Program of {} patterns>", self.__len__())
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.to_string(),)
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Program>()
}
