//! How long to think.

use bitply_search::Limits;
use std::time::Duration;

/// A usual move takes this share of what is left on the game clock, and none takes more than the second.
const GAME_SHARES: [u32; 2] = [16, 5];

/// Limits for a move that may take `most`, with so much left for the game.
pub(crate) fn limits_within<'a>(most: Duration, left: Option<Duration>) -> Limits<'a> {
    let ([usual, longest], mut limits) =
        (GAME_SHARES.map(|share| left.map_or(Duration::MAX, |left| left / share)), Limits::default());
    (limits.time, limits.target) = (Some(most.min(longest)), Some(usual));
    limits
}

/// What can be used of a clock that another process keeps. The rest is for the pipe and the scheduler.
pub(crate) fn usable(time: Duration) -> Duration {
    time - (time / 3).min(Duration::from_millis(25) + time / 50)
}
