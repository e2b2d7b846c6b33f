//! Time management.

use bitply_search::Budget;
use std::time::Duration;

/// The divisors of the remaining game time that give a move's soft and hard limits.
const TIME_DIVISORS: [u32; 2] = [16, 5];
/// The part of a game's clock that is never spent on thinking. A share of what is left would shrink with it, while each of
/// the hundred moves that may remain still costs its overhead.
pub(crate) const GAME_RESERVE: Duration = Duration::from_millis(100);

/// The budget of a move that may take `most`, with so much left for the game.
pub(crate) fn budget_within(most: Duration, left: Option<Duration>) -> Budget {
    let [usual, longest] = TIME_DIVISORS.map(|share| left.map_or(Duration::MAX, |left| left / share));
    let mut budget = Budget::time(most.min(longest));
    budget.target = Some(usual);
    budget
}

/// The usable part of a clock that another process keeps. The rest is move overhead, for the pipe and the scheduler.
pub(crate) fn usable(time: Duration) -> Duration {
    time - (time / 3).min(Duration::from_millis(25) + time / 50)
}
