//! What happens between a learner's rounds: progress is shown, the curve grows, and checkpoints are saved.

use crate::{Column, Curve, Error, Stopper, chart};
use bitply_arena::{Output, Watcher};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// By default, learning goes on this many times as long as the last save took, if that is more than its interval.
const LEARNING_FOR_EACH_SAVE: u32 = 50;

/// A learner's state between two rounds.
pub trait Snapshot {
    /// The columns of its curve, after `seconds`.
    const COLUMNS: &[Column];
    /// The usual time between saves. With zero, every round is saved.
    const SAVE_INTERVAL: Duration;

    /// The time of all its learning up to its [`row`](Self::row), if its files keep that. Else the curve does.
    fn seconds(&self) -> Option<f64> {
        None
    }

    /// A value for each column.
    fn row(&self) -> Vec<Option<f64>>;

    /// One line about how it is doing.
    fn summary(&self) -> String;

    /// Whether its weights are no longer fit to be saved.
    fn has_diverged(&self) -> bool {
        false
    }

    /// Writes [its files](Files::outputs).
    fn save(&self, outputs: &[Output]) -> Result<(), bitply_arena::Error>;
}

/// How a front end follows learning. `()` does not.
pub trait Reporter: Watcher {
    /// The latest summary, in place of the one before.
    fn status(&self, _summary: String) {}

    /// Something went wrong, and learning goes on.
    fn warn(&self, _warning: String) {}
}

impl Reporter for () {}

/// Where a run is kept. All are claimed before it starts.
pub struct Files {
    /// The weights, and any other files of the learner's own.
    pub outputs: Vec<Output>,
    /// The curve so far.
    pub curve: Curve,
    /// Where it goes as CSV.
    pub csv: Option<Output>,
    /// Where it is drawn.
    pub svg: Option<Output>,
}

struct State {
    files: Files,
    saved: Instant,
    save_time: Duration,
}

/// Follows one run of any learner. Give it to the learner as its [`Watcher`], call [`round`](Self::round) between the
/// rounds, and [`finish`](Self::finish) at the end.
///
/// The curve is saved with the weights, so that after a kill both end at the same place.
pub struct Driver<'a> {
    reporter: &'a dyn Reporter,
    clock: Stopper<'a>,
    save_interval: Option<Duration>,
    earlier_seconds: f64,
    has_diverged: AtomicBool,
    state: Mutex<State>,
}

impl<'a> Driver<'a> {
    /// For a run of about this `time`. Without a `save_interval` it takes the learner's.
    pub fn new(
        files: Files,
        time: Option<Duration>,
        save_interval: Option<Duration>,
        reporter: &'a dyn Reporter,
    ) -> Self {
        Self {
            reporter,
            clock: Stopper::start(time, &|| false),
            save_interval,
            earlier_seconds: files.curve.seconds(),
            has_diverged: AtomicBool::new(false),
            state: Mutex::new(State { files, saved: Instant::now(), save_time: Duration::ZERO }),
        }
    }

    fn seconds(&self, snapshot: &impl Snapshot) -> f64 {
        snapshot.seconds().unwrap_or(self.earlier_seconds + self.clock.elapsed().as_secs_f64())
    }

    fn save(&self, files: &Files, snapshot: &impl Snapshot) -> Result<(), Error> {
        if self.has_diverged.load(Relaxed) || snapshot.has_diverged() {
            self.has_diverged.store(true, Relaxed);
            return Err(Error::Diverged);
        }
        snapshot.save(&files.outputs)?;
        files.csv.iter().try_for_each(|csv| csv.write(|out| files.curve.write(out)))?;
        Ok(files.svg.iter().try_for_each(|svg| svg.write(|out| chart::draw(&files.curve, out)))?)
    }

    /// Shows the state, adds a row to the curve at most once a second, and saves if that is due. If the weights have
    /// diverged, the driver says stop from now on.
    pub fn round<S: Snapshot>(&self, snapshot: &S) {
        let (state, seconds) = (&mut *self.state.lock().expect("a round panicked"), self.seconds(snapshot));
        self.reporter.status(snapshot.summary());
        if seconds.floor() > state.files.curve.seconds() {
            state.files.curve.add(seconds, snapshot.row());
        }
        let interval = self.save_interval.unwrap_or(match S::SAVE_INTERVAL {
            Duration::ZERO => Duration::ZERO,
            usual => usual.max(LEARNING_FOR_EACH_SAVE * state.save_time),
        });
        // The last save is worth waiting for when it is near.
        if state.saved.elapsed() >= interval && self.clock.left() >= interval / 10 {
            let began = Instant::now();
            // The disk may have room again by the next save, and stopping now would lose the learning.
            if let Err(Error::Arena(error)) = self.save(&state.files, snapshot) {
                self.reporter.warn(format!("{error}; the next save will try again"));
            }
            state.saved = Instant::now();
            state.save_time = began.elapsed();
        }
    }

    /// Shows how work is doing that has no state worth saving yet.
    pub fn status(&self, summary: String) {
        self.reporter.status(summary);
    }

    /// Adds the last row, and saves.
    pub fn finish(self, snapshot: &impl Snapshot) -> Result<(), Error> {
        let (files, seconds) = (&mut self.state.lock().expect("a round panicked").files, self.seconds(snapshot));
        if seconds > files.curve.seconds() {
            files.curve.add(seconds, snapshot.row());
        }
        self.save(files, snapshot)
    }
}

impl Watcher for Driver<'_> {
    fn should_stop(&self) -> bool {
        self.has_diverged.load(Relaxed) || self.reporter.should_stop()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use bitply_arena::Replace;

    /// Its seconds, and its one weight.
    struct Weight(f64, f64);

    impl Snapshot for Weight {
        const COLUMNS: &[Column] = &[Column::drawn("weight", 1)];
        const SAVE_INTERVAL: Duration = Duration::ZERO;

        fn seconds(&self) -> Option<f64> {
            Some(self.0)
        }
        fn row(&self) -> Vec<Option<f64>> {
            vec![Some(self.1)]
        }
        fn summary(&self) -> String {
            String::new()
        }
        fn has_diverged(&self) -> bool {
            self.1.is_nan()
        }
        fn save(&self, outputs: &[Output]) -> Result<(), bitply_arena::Error> {
            outputs[0].write(|out| write!(out, "{}", self.1))
        }
    }

    #[test]
    fn divergence_stops_the_run_and_leaves_the_last_good_files() {
        let folder = tempfile::tempdir().unwrap();
        let claim = |name: &str| Output::claim(&folder.path().join(name), Replace::Nothing).unwrap();
        let files =
            Files { outputs: vec![claim("w")], curve: Curve::new(Weight::COLUMNS), csv: Some(claim("c")), svg: None };
        let driver = Driver::new(files, None, None, &());
        [Weight(1.2, 5.0), Weight(1.7, 6.0), Weight(2.1, 7.0)].iter().for_each(|weight| driver.round(weight));
        assert!(!driver.should_stop());
        driver.round(&Weight(3.0, f64::NAN));
        assert!(driver.should_stop() && matches!(driver.finish(&Weight(4.0, 8.0)), Err(Error::Diverged)));
        let saved = ["w", "c"].map(|name| std::fs::read_to_string(folder.path().join(name)).unwrap());
        assert_eq!(saved, ["7", "seconds,weight\n1.200,5.0\n2.100,7.0\n"]);
    }
}
