//! The games of the training loop: self-play, here or on other machines.

use super::Position;
use bitply_arena::{Output, Replace};
use bitply_core::simd::Isa;
use bitply_gomoku::{self as gomoku, SelfPlay};
use bitply_python::arguments::{Whole, threads_or_all};
use bitply_python::results::{invalid, run_failed, warn};
use bitply_python::waiting::{Pulse, wait_for};
use numpy::PyArray1;
use pyo3::prelude::*;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

fn self_play(py: Python<'_>, player: &str, board: &Position, seed: Whole) -> PyResult<SelfPlay> {
    py.detach(|| SelfPlay::new(&player.parse()?, board.now.size(), board.now.rule(), seed.0, Isa::best()))
        .map_err(invalid)
}

/// A self-play file that should come to have so many games, on the board and under the rule of a position.
#[pyclass(module = "bitply._native.gomoku")]
pub struct GameFile {
    file: gomoku::GameFile,
    /// Until it has played.
    self_play: Mutex<Option<SelfPlay>>,
    games: u64,
}

#[pymethods]
impl GameFile {
    #[new]
    fn new(py: Python<'_>, path: PathBuf, player: &str, board: &Position, seed: Whole, games: Whole) -> PyResult<Self> {
        let self_play = self_play(py, player, board, seed)?;
        let output = Output::claim(&path, Replace::Anything).map_err(run_failed)?;
        let file = gomoku::GameFile::open(output, &self_play, false).map_err(run_failed)?;
        warn(py, file.warnings())?;
        Ok(Self { file, self_play: Mutex::new(Some(self_play)), games: games.0 })
    }

    /// Plays the missing games on this machine.
    fn fill(&mut self, py: Python<'_>, threads: Option<Whole>) -> PyResult<()> {
        let self_play = self.self_play.get_mut().expect("another thread panicked").take();
        let (self_play, threads) =
            (self_play.ok_or_else(|| invalid("it was filled before"))?, threads_or_all(threads)?);
        wait_for(py, |watcher| self_play.fill(&mut self.file, self.games, threads, watcher))?.map_err(run_failed)
    }

    /// The numbers of the missing games. There is only one player.
    fn missing<'py>(&self, py: Python<'py>, player: usize) -> Bound<'py, PyArray1<u64>> {
        PyArray1::from_iter(py, (self.file.games()..self.games).filter(|_| player == 0))
    }

    /// Takes in what `Team.play` returned.
    fn record(&mut self, records: Vec<(u64, Vec<u8>)>) -> PyResult<()> {
        records.into_iter().try_for_each(|(game, rows)| self.file.add(game, rows)).map_err(run_failed)
    }
}

/// The one player of a worker.
#[pyclass(frozen, module = "bitply._native.gomoku")]
pub struct Team {
    self_play: Mutex<SelfPlay>,
    beats: AtomicU64,
}

#[pymethods]
impl Team {
    #[new]
    fn new(py: Python<'_>, player: &str, board: &Position, seed: Whole) -> PyResult<Self> {
        Ok(Self { self_play: Mutex::new(self_play(py, player, board, seed)?), beats: AtomicU64::new(0) })
    }

    /// Plays some games, for `GameFile.record`.
    fn play(&self, py: Python<'_>, player: usize, games: Vec<u64>) -> PyResult<Vec<(u64, Vec<u8>)>> {
        wait_for(py, |interruption| {
            let mut self_play = self.self_play.lock().expect("another thread panicked");
            let play = |game| Some((game, self_play.play(game, &Pulse(&self.beats, interruption))?));
            games.into_iter().filter(|_| player == 0).map_while(play).collect()
        })
    }

    /// A count that changes as long as a game makes progress.
    #[getter]
    fn beats(&self) -> u64 {
        self.beats.load(Relaxed)
    }
}
