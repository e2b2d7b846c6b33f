//! When a search stops.

use std::time::{Duration, Instant};

/// The limit on one search: a time, a count, or whichever of the two runs out first.
///
/// The count is the depth for [`Expectimax`](crate::Expectimax), simulations for
/// [`Mcts`](crate::Mcts), and playouts of each move for [`MonteCarlo`](crate::MonteCarlo).
/// With a count alone, a search repeats exactly. However small the budget, it yields a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    time: Option<Duration>,
    count: u64,
}

impl Budget {
    /// Stops after this long.
    pub fn time(time: Duration) -> Self {
        Self::count(u64::MAX).and_time(time)
    }

    /// Stops at this count.
    pub fn count(count: u64) -> Self {
        Self { time: None, count: count.max(1) }
    }

    /// Also stops after this long.
    #[must_use]
    pub fn and_time(self, time: Duration) -> Self {
        Self { time: Some(time), ..self }
    }

    pub(crate) fn max_count(self) -> u64 {
        self.count
    }

    pub(crate) fn is_timed(self) -> bool {
        self.time.is_some()
    }

    pub(crate) fn start(self, should_stop: &(dyn Fn() -> bool + Sync)) -> Deadline<'_> {
        Deadline { end: self.time.and_then(|time| Instant::now().checked_add(time)), should_stop }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Deadline<'a> {
    end: Option<Instant>,
    should_stop: &'a (dyn Fn() -> bool + Sync),
}

impl Deadline<'_> {
    #[inline]
    pub(crate) fn has_passed(self) -> bool {
        self.end.is_some_and(|end| Instant::now() >= end) || (self.should_stop)()
    }
}
