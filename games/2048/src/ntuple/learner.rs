//! Afterstate TD(λ) learning on all cores, with lock-free shared weights (Hogwild).

use super::interleaved::InterleavedGames;
use super::memory::{Number, Table};
use super::record::RECENT_GAMES;
use super::trace::Parameters;
use super::{Method, Network, NetworkError, Plan, Record};
use bitply_arena::{Watcher, spread};
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_learn::Stopper;
use serde_json::{Map, Value, json};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// A few milliseconds of work, between checks of the clock.
const TURNS_A_JOB: u32 = 2048;
/// For each thread. Between rounds all threads pause, while the learner collects results, opens a stage or saves.
const JOBS_A_ROUND: u64 = 128;

/// The limits and resources of [`Learner::train`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Training {
    /// It ends after this many more games.
    pub games: u64,
    /// Or after this long.
    pub time: Option<Duration>,
    /// On one thread and with no time, one seed gives the same weights on any machine.
    pub seed: u64,
    /// They all change the same weights.
    pub threads: usize,
    /// The instruction set.
    pub isa: Isa,
}

impl Training {
    /// This many games on one thread, with seed 0.
    pub fn games(games: u64) -> Self {
        Self { games, time: None, seed: 0, threads: 1, isa: Isa::best() }
    }
}

/// A network with the state that its training needs to resume.
pub struct Learner {
    pub(super) network: Network,
    /// See [`Parameters::errors`].
    errors: Table,
    pub(super) method: Method,
    pub(super) record: Record,
}

impl Learner {
    /// An untrained network. One that is too large is refused before any memory is taken.
    pub fn new(plan: &Plan, method: Method) -> Result<Self, NetworkError> {
        plan.check(&method)?;
        let network = Network::new(plan.tuples.clone(), plan.stages.clone())?;
        if plan.optimism > 0.0 {
            let each = plan.optimism / (4 * network.quads.len()) as f32;
            network.weights()[..network.stage_size].iter().for_each(|weight| weight.set(each));
        }
        let errors = Table::new(if method.coherence { network.weights().len() } else { 0 })?;
        Ok(Self { network, errors, method, record: Record::default() })
    }

    /// The weights as they are now.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// Ends the training, and frees the learning rates.
    pub fn into_network(self) -> Network {
        self.network
    }

    /// The settings of learning.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The statistics of training so far.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// The keys of `2048 train --json`, for a run that began with the record `before`.
    pub fn describe(&self, file: &str, before: &Record) -> Value {
        let record = &self.record;
        json!({
            "file": file,
            "tuples": self.network.tuples().to_string(),
            "seconds": record.seconds,
            "games": record.games,
            "moves": record.moves,
            "moves_per_second": self.speed_since(before),
            "mean_score": record.mean_score(),
            "reached": Map::from_iter(Record::TILES.map(|tile| (tile.to_string(), json!(record.reached(tile))))),
        })
    }

    /// Moves a second.
    pub fn speed_since(&self, before: &Record) -> f64 {
        (self.record.moves - before.moves) as f64 / (self.record.seconds - before.seconds)
    }

    pub(super) fn errors(&self) -> &[Number] {
        self.errors.numbers()
    }

    pub(super) fn parameters(&self) -> Parameters<'_> {
        Parameters { network: &self.network, errors: self.errors(), method: self.method }
    }

    /// Learns until the games or the time run out, or the watcher says stop. `between` is called several times a second
    /// while all threads are paused, and not after the last round: it may show the record, or save.
    pub fn train(
        &mut self,
        training: &Training,
        watcher: &dyn Watcher,
        mut between: impl FnMut(&Self) -> Result<(), NetworkError>,
    ) -> Result<(), NetworkError> {
        bitply_arena::Error::check_count("threads", training.threads as u64, 1024)?;
        let is_interrupted = || watcher.should_stop();
        let (stopper, seconds_before) = (Stopper::start(training.time, &is_interrupted), self.record.seconds);
        // The stream depends on the moves so far, so that resumed training does not repeat the same tiles.
        let rng = &mut Rng::stream(training.seed, self.record.moves);
        let mut per_thread =
            Vec::from_iter((0..training.threads).map(|_| InterleavedGames::new(&self.network, &self.method, rng)));
        let games_left = AtomicU64::new(training.games);
        loop {
            self.round(&mut per_thread, training.isa, &games_left, &stopper)?;
            self.record.seconds = seconds_before + stopper.elapsed().as_secs_f64();
            self.count(&mut per_thread)?;
            if stopper.should_stop()
                || games_left.load(Relaxed) == 0 && !per_thread.iter().any(InterleavedGames::is_playing)
            {
                return Ok(());
            }
            if self.network.next_start().is_some_and(|start| 4 * self.record.recent_reaching(start) >= RECENT_GAMES) {
                self.network.open_stage();
            }
            between(self)?;
        }
    }

    fn round(
        &self,
        per_thread: &mut [InterleavedGames],
        isa: Isa,
        games_left: &AtomicU64,
        stopper: &Stopper,
    ) -> Result<(), bitply_arena::Error> {
        let (threads, parameters, per_thread) =
            (per_thread.len(), &self.parameters(), Mutex::new(per_thread.iter_mut()));
        let make_worker = || {
            let interleaved =
                per_thread.lock().expect("another thread panicked").next().expect("each thread has its games");
            Ok(move |_| {
                let has_work = interleaved.is_playing() || games_left.load(Relaxed) > 0;
                (has_work && !stopper.should_stop()).then(|| interleaved.step(isa, parameters, games_left, TURNS_A_JOB))
            })
        };
        spread(JOBS_A_ROUND * threads as u64, threads, make_worker, |_| Ok(()))
    }

    fn count(&mut self, per_thread: &mut [InterleavedGames]) -> Result<(), NetworkError> {
        for tally in per_thread.iter_mut().map(|interleaved| std::mem::take(&mut interleaved.tally)) {
            if tally.has_diverged {
                return Err(NetworkError::Diverged);
            }
            self.record.moves = self.record.moves.saturating_add(tally.moves);
            tally.games.into_iter().for_each(|game| self.record.add(game));
        }
        Ok(())
    }
}
