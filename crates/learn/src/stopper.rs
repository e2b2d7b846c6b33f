//! When learning ends.

use bitply_arena::Watcher;
use std::time::{Duration, Instant};

/// A learner's clock. As a [`Watcher`] it says stop once the time is up, or when the caller does.
#[derive(Clone, Copy)]
pub struct Stopper<'a> {
    started: Instant,
    time: Option<Duration>,
    is_interrupted: &'a (dyn Fn() -> bool + Sync),
}

impl<'a> Stopper<'a> {
    /// Starts the clock.
    pub fn start(time: Option<Duration>, is_interrupted: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { started: Instant::now(), time, is_interrupted }
    }

    /// The time so far.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// The time that is left, which without a limit is `Duration::MAX`.
    pub fn left(&self) -> Duration {
        self.time.map_or(Duration::MAX, |time| time.saturating_sub(self.elapsed()))
    }

    /// How far the run has come, from 0 to 1, by the clock or by `done` of `most` games: for a learning rate's schedule.
    pub fn progress(&self, done: u64, most: u64) -> f32 {
        let by_time = self.time.map_or(0.0, |time| self.elapsed().div_duration_f32(time));
        by_time.max(done as f32 / most as f32).min(1.0)
    }
}

impl Watcher for Stopper<'_> {
    fn should_stop(&self) -> bool {
        self.left().is_zero() || (self.is_interrupted)()
    }
}
