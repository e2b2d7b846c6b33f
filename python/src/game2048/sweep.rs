//! The games of a sweep, which other machines play.

use super::binding::Tiles;
use bitply_2048::{Game2048, Outcome, Player};
use bitply_arena::{self as arena, Record, Run, SoloGame};
use bitply_python::arguments::Whole;
use bitply_python::results::{invalid, run_failed, warn};
use bitply_python::waiting::{Pulse, wait_for};
use bitply_python::{Runs, specs};
use numpy::PyArray1;
use pyo3::prelude::*;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The results of a run whose games are played elsewhere.
#[pyclass(module = "bitply._native.game2048")]
pub struct Ledger(arena::Ledger<Outcome>);

#[pymethods]
impl Ledger {
    #[new]
    fn new(players: &Bound<'_, PyAny>, games: Whole, seed: Whole, out: Option<PathBuf>) -> PyResult<Self> {
        let (mut run, game) = (Run::new(specs(players)?, games.0), Game2048::default());
        run.seed = seed.0;
        run.out = out;
        let open = || {
            // A bad player must not leave a new file behind.
            run.players.iter().try_for_each(|spec| game.player(spec).map(drop))?;
            run.open(&game)
        };
        players.py().detach(open).map(Self).map_err(run_failed)
    }

    /// The numbers of a player's games that have no result yet.
    fn missing<'py>(&self, py: Python<'py>, player: usize) -> Bound<'py, PyArray1<u64>> {
        PyArray1::from_iter(py, self.0.missing().filter(|job| job.0 == player).map(|job| job.1))
    }

    /// Takes in what `Team.play` returned.
    fn record(&mut self, records: &str) -> PyResult<()> {
        self.0.record(&Game2048::default(), serde_json::from_str(records).map_err(invalid)?).map_err(run_failed)
    }

    fn standings<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        warn(py, self.0.results().warnings())?;
        Tiles::standings(py, self.0.results())
    }
}

/// The players of one worker.
#[pyclass(frozen, module = "bitply._native.game2048")]
pub struct Team {
    players: Mutex<Vec<Player>>,
    seed: u64,
    beats: AtomicU64,
}

#[pymethods]
impl Team {
    #[new]
    fn new(players: &Bound<'_, PyAny>, seed: Whole) -> PyResult<Self> {
        let (specs, game) = (specs(players)?, Game2048::default());
        let players = players.py().detach(|| specs.iter().map(|spec| game.player(spec)).collect::<Result<_, _>>());
        Ok(Self { players: Mutex::new(players.map_err(invalid)?), seed: seed.0, beats: AtomicU64::new(0) })
    }

    /// Plays some of one player's games, for `Ledger.record`.
    fn play(&self, py: Python<'_>, player: usize, games: Vec<u64>) -> PyResult<String> {
        let records = wait_for(py, |interruption| {
            let (mut players, pulse) =
                (self.players.lock().expect("another thread panicked"), Pulse(&self.beats, interruption));
            let (rules, ours) = (Game2048::default(), players.get_mut(player)?);
            let play = |&game: &u64| Some(Record::new(player, game, rules.play(ours, self.seed, game, &pulse)?));
            games.iter().map(play).collect::<Option<Vec<_>>>()
        })?;
        serde_json::to_string(&records.ok_or_else(|| invalid("there is no such player"))?).map_err(invalid)
    }

    /// A count that changes as long as a game makes progress.
    #[getter]
    fn beats(&self) -> u64 {
        self.beats.load(Relaxed)
    }
}
