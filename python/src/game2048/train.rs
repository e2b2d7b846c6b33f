//! Training an n-tuple network.

use bitply_2048::ntuple::{Changes, Learner, NetworkError, Training};
use bitply_arena::{Output, Replace, Watcher};
use bitply_learn::{Curve, Driver, Files, Reporter, Snapshot};
use bitply_python::arguments::{Whole, choice, duration, threads_or_all};
use bitply_python::results::{invalid, plain_data, run_failed, warn};
use bitply_python::waiting::wait_for;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use serde_json::Value;
use std::path::PathBuf;
use std::sync::Mutex;

struct Warnings<'a>(&'a dyn Watcher, &'a Mutex<Vec<String>>);

impl Watcher for Warnings<'_> {
    fn should_stop(&self) -> bool {
        self.0.should_stop()
    }
}

impl Reporter for Warnings<'_> {
    fn warn(&self, warning: String) {
        self.1.lock().expect("another thread panicked").push(warning);
    }
}

fn failed(error: NetworkError) -> PyErr {
    match error {
        NetworkError::TooLarge { .. } | NetworkError::NoMemory { .. } => PyMemoryError::new_err(error.to_string()),
        NetworkError::Arena(error) => run_failed(error),
        _ => invalid(error),
    }
}

fn learn(
    output: Output,
    changes: &Changes,
    resume: bool,
    training: &Training,
    reporter: &dyn Reporter,
) -> PyResult<Value> {
    let path = output.path().to_owned();
    let mut learner = changes.learner((resume && output.has_contents()).then_some(&path)).map_err(failed)?;
    let files = Files { outputs: vec![output], curve: Curve::new(Learner::COLUMNS), csv: None, svg: None };
    let (before, driver) = (learner.record().clone(), Driver::new(files, training.time, None, reporter));
    let between = |learner: &Learner| {
        driver.round(learner);
        Ok(())
    };
    learner.train(training, &driver, between).map_err(failed)?;
    driver.finish(&learner).map_err(|error| match error {
        bitply_learn::Error::Arena(error) => run_failed(error),
        _ => invalid(error),
    })?;
    Ok(learner.describe(&path.display().to_string(), &before))
}

/// Trains an n-tuple network into the file `out`, as `bitply 2048 train` does, and gives the keys of its `--json`.
///
/// It ends after so many games or seconds. Ctrl-C saves what was learned.
#[pyfunction]
#[pyo3(signature = (
    out, *, games=None, seconds=None, network=None, stages=None, optimistic=None, method=None, rate=None, lambda_=None,
    restart=None, memory=None, resume=false, force=false, seed=Whole(0), threads=None,
))]
#[pyo3(text_signature = "(out, *, games=None, seconds=None, network=None, stages=None, optimistic=None, method=None, \
    rate=None, lambda_=None, restart=None, memory=None, resume=False, force=False, seed=0, threads=None)")]
#[allow(clippy::too_many_arguments)]
pub fn train<'py>(
    py: Python<'py>,
    out: PathBuf,
    games: Option<Whole>,
    seconds: Option<f64>,
    network: Option<&str>,
    stages: Option<&str>,
    optimistic: Option<f32>,
    method: Option<&str>,
    rate: Option<f32>,
    lambda_: Option<f32>,
    restart: Option<f32>,
    memory: Option<Whole>,
    resume: bool,
    force: bool,
    seed: Whole,
    threads: Option<Whole>,
) -> PyResult<Bound<'py, PyAny>> {
    if games.is_none() && seconds.is_none() || resume && force {
        return Err(invalid("train needs games or seconds, and takes only one of resume and force"));
    }
    let mut changes = Changes::default();
    changes.tuples = network.map(str::parse).transpose().map_err(invalid)?;
    changes.stages = stages.map(str::parse).transpose().map_err(invalid)?;
    changes.optimism = optimistic;
    changes.memory = memory.map(|megabytes| megabytes.0.saturating_mul(1_000_000));
    changes.coherence = method.map(|method| choice("method", method, &[("td", false), ("tc", true)])).transpose()?;
    changes.rate = rate;
    changes.lambda = lambda_;
    changes.restart = restart;
    let games = games.map(|games| games.within("games", 1..=usize::MAX)).transpose()?;
    let mut training = Training::games(games.map_or(u64::MAX, |games| games as u64));
    training.time = seconds.map(|seconds| duration("seconds", seconds)).transpose()?;
    training.seed = seed.0;
    training.threads = threads_or_all(threads)?;
    let output = Output::claim(&out, Replace::Nothing.unless_forced(resume || force)).map_err(|error| match error {
        bitply_arena::Error::Exists { .. } if !resume && !force => invalid(format!("{error}; pass resume or force")),
        _ => run_failed(error),
    })?;
    let warnings = Mutex::default();
    let report = wait_for(py, |watcher| learn(output, &changes, resume, &training, &Warnings(watcher, &warnings)))??;
    warn(py, warnings.into_inner().expect("another thread panicked"))?;
    plain_data(py, &report)
}
