//! Every limit that is the same for all games. `docs/pages.md` states them.

use std::time::Duration;

/// In bytes.
pub const MEGABYTE: usize = 1_000_000;
pub const BODY_BYTES: usize = 2 * MEGABYTE;
pub const RESULT_FILE_BYTES: usize = 64 * MEGABYTE;
/// Of the text of a game on the page that any game gets.
pub const LINE_BYTES: usize = 200_000;
/// Of all the requests under way.
pub const ALL_BODY_BYTES: usize = 128 * MEGABYTE;
/// For a body to arrive.
pub const UPLOAD_TIME: Duration = Duration::from_secs(10);
/// For one search's tables.
pub const SEARCH_BYTES: usize = 256 * MEGABYTE;
/// For the review of a whole game.
pub const REVIEW_TIME: Duration = Duration::from_secs(600);

/// Kinds of work, each with threads of its own, so that none waits behind a slower one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    /// Work that is bounded by the size of its request.
    Quick,
    /// Searches and solvers.
    Search,
    /// Learning and benchmarks.
    Long,
}

impl Lane {
    pub(crate) const ALL: [Self; 3] = [Self::Quick, Self::Search, Self::Long];

    /// The most concurrent requests.
    pub(crate) fn width(self) -> usize {
        [4, 6, 1][self as usize]
    }

    /// The longest wait in the queue. A search that was just cancelled needs a moment to stop.
    pub(crate) fn queue_timeout(self) -> Duration {
        Duration::from_millis([2_000, 50, 250][self as usize])
    }

    /// After this, the work is told to stop.
    pub const fn time(self) -> Duration {
        Duration::from_secs([60, 60, 600][self as usize])
    }

    pub(crate) fn when_full(self) -> String {
        match self {
            Self::Quick => "the server has too many requests; try again".to_owned(),
            Self::Search => format!("the server is at its limit of {} searches at once; try again", self.width()),
            Self::Long => "the server is already learning or running a benchmark; try again later".to_owned(),
        }
    }
}
