//! When the search of a duel stops.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The limits of one search, of which the first to be reached ends it. The default has none.
/// With no time and one thread, a search repeats exactly.
#[derive(Clone, Copy, Default)]
#[non_exhaustive]
pub struct Limits<'a> {
    /// The last depth.
    pub depth: Option<u32>,
    /// The nodes of the first thread.
    pub nodes: Option<u64>,
    /// The search is cut off after this long.
    pub time: Option<Duration>,
    /// The time for a usual move, where time that is saved can be spent later. The search stops sooner
    /// while its best move stays the same, and later when that changes. It answers at once if there is only one move;
    /// `Duration::MAX` asks for that alone.
    pub target: Option<Duration>,
    /// Asked every few hundred nodes whether to stop now.
    pub should_stop: Option<&'a (dyn Fn() -> bool + Sync)>,
    /// How many of the best moves get a score of their own. 0 counts as 1.
    pub lines: usize,
}

/// One thread's view of the limits.
pub(super) struct Stopper<'a> {
    pub limits: Limits<'a>,
    started: Instant,
    /// Set when the first thread is done.
    is_over: &'a AtomicBool,
    pub has_stopped: bool,
}

impl<'a> Stopper<'a> {
    pub fn leading(limits: &Limits<'a>, is_over: &'a AtomicBool) -> Self {
        Self { limits: *limits, started: Instant::now(), is_over, has_stopped: false }
    }

    #[cfg(feature = "threads")]
    pub fn following(limits: &Limits, is_over: &'a AtomicBool) -> Self {
        Self::leading(&Limits { lines: limits.lines, ..Limits::default() }, is_over)
    }

    /// Called for each node.
    #[inline]
    pub fn poll(&mut self, nodes: u64) {
        if self.limits.nodes.is_some_and(|most| nodes >= most) || (nodes.is_multiple_of(256) && self.is_told_to_stop())
        {
            self.has_stopped = true;
        }
    }

    #[cold]
    fn is_told_to_stop(&self) -> bool {
        self.is_over.load(Relaxed)
            || self.limits.time.is_some_and(|time| self.started.elapsed() >= time)
            || self.limits.should_stop.is_some_and(|should_stop| should_stop())
    }

    /// Whether another depth is worth starting, when the best move has been the same for so many.
    pub fn has_time_for_more(&self, steady_depths: u32) -> bool {
        // A depth takes about as long as all before it, so the last one starts around half-way.
        let share = 1.0 - 0.1 * f64::from(steady_depths.min(6));
        self.limits.target.is_none_or(|target| self.started.elapsed().as_secs_f64() < share * target.as_secs_f64())
    }
}
