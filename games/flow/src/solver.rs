//! Solving and counting, within limits.

use crate::board::Board;
use crate::grid::Links;
use crate::plan::{FEW, Planner, plan};
use crate::portfolio::{Event, Portfolio};
use crate::search::{Memory, Ticks};
use crate::{Count, Flaw, Puzzle, Rules, Solution};
use std::collections::HashSet;
use std::fmt;
use std::time::{Duration, Instant};

/// How to search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// The others in turn.
    #[default]
    Auto,
    /// List each colour's paths, and find an exact cover. For small or crowded boards that are plain.
    Cover,
    /// The exact frontier searches.
    Sweep,
    /// Route, then fill. For large open boards that are plain. It never shows that there is no solution.
    Route,
    /// Conflict-driven clause learning. For bridges, warps and hexes, large boards without touching, and proving that there is no other solution.
    Cdcl,
}

/// Why a search ended without knowing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoAnswer {
    /// [`Solver::timeout`] passed.
    Time,
    /// [`Solver::memory`] was used up.
    Memory,
    /// [`Method::Route`] found too few solutions, which proves nothing.
    GaveUp,
    /// The method cannot search a board with bridges, warps or hexes.
    Unsuited,
    /// The caller said to stop.
    Stopped,
    /// The checker refused a solution. This is a bug in bitply.
    Refused(Flaw),
}

impl fmt::Display for NoAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Time => f.write_str("the time limit was reached"),
            Self::Memory => f.write_str("the memory limit was reached"),
            Self::GaveUp => f.write_str("routing gave up, which proves nothing"),
            Self::Unsuited => {
                f.write_str("this method cannot search bridges, warps or hexes; auto, cdcl and sweep can")
            }
            Self::Stopped => f.write_str("the search was stopped"),
            Self::Refused(flaw) => write!(f, "a bug: the checker refused the solver's answer, because {flaw}"),
        }
    }
}

impl std::error::Error for NoAnswer {}

/// The rules, the method and the limits. Unless a limit is reached, equal solvers give equal answers.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solver {
    /// The rules.
    pub rules: Rules,
    /// The method.
    pub method: Method,
    /// The time for each puzzle. By default there is no limit.
    pub timeout: Option<Duration>,
    /// The bytes for each puzzle's tables, 2 GB by default.
    pub memory: usize,
    /// Chooses among the solutions that routing can find.
    pub seed: u64,
    /// The threads for each puzzle, 1 by default. They start after about 10 ms, and do not change the answer.
    pub threads: usize,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new(Rules::DEFAULT)
    }
}

impl Solver {
    /// A solver for these rules.
    pub fn new(rules: Rules) -> Self {
        Self { rules, method: Method::Auto, timeout: None, memory: 2_000_000_000, seed: 0, threads: 1 }
    }

    /// A solution that the checker has passed, or `None` if it is certain that there is none.
    pub fn solve(&self, puzzle: &Puzzle) -> Result<Option<Solution>, NoAnswer> {
        self.solve_until(puzzle, || false)
    }

    /// The same, but it asks `should_stop` every few milliseconds.
    pub fn solve_until(
        &self,
        puzzle: &Puzzle,
        mut should_stop: impl FnMut() -> bool,
    ) -> Result<Option<Solution>, NoAnswer> {
        self.solve_by(puzzle, plan, &mut should_stop)
    }

    pub(crate) fn solve_by(
        &self,
        puzzle: &Puzzle,
        planner: Planner,
        should_stop: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Solution>, NoAnswer> {
        let found = if puzzle.allows_empty() && !self.rules.fill {
            self.prefer_full(puzzle, planner, should_stop)?
        } else {
            let board = Board::new(puzzle, self.rules);
            let (_, found) = self.search(&board, planner, 1, &mut |_| should_stop())?;
            found.first().map(|links| board.solution(links))
        };
        let Some(solution) = found else { return Ok(None) };
        crate::check(puzzle, self.rules, solution.paths()).map_err(NoAnswer::Refused)?;
        Ok(Some(solution))
    }

    /// The number of solutions, or `up_to` if there are at least that many.
    pub fn count(&self, puzzle: &Puzzle, up_to: Option<u64>) -> Result<Count, NoAnswer> {
        self.count_until(puzzle, up_to, || false)
    }

    /// The same, but it asks `should_stop` every few milliseconds.
    pub fn count_until(
        &self,
        puzzle: &Puzzle,
        up_to: Option<u64>,
        mut should_stop: impl FnMut() -> bool,
    ) -> Result<Count, NoAnswer> {
        let (count, _) =
            self.search(&Board::new(puzzle, self.rules.on(puzzle)), plan, up_to.unwrap_or(u64::MAX), &mut |_| {
                should_stop()
            })?;
        Ok(up_to.filter(|&most| count.to_u64().is_none_or(|count| count > most)).map_or(count, Count::from))
    }

    pub(crate) fn deadline(&self) -> Option<Instant> {
        self.timeout.and_then(|timeout| Instant::now().checked_add(timeout))
    }

    /// A count that is exact or at least `wanted`, and the solutions themselves if few are wanted.
    /// `should_stop` is told the work so far.
    pub(crate) fn search(
        &self,
        board: &Board,
        planner: Planner,
        wanted: u64,
        should_stop: &mut dyn FnMut(Ticks) -> bool,
    ) -> Result<(Count, Vec<Links>), NoAnswer> {
        let deadline = self.deadline();
        let memory = Memory::new(self.memory);
        let mut portfolio =
            Portfolio::new(board, &memory, planner(board, self.method, wanted, self.seed), self.threads);
        let (mut found, mut known, mut most) = (Vec::new(), HashSet::new(), 0);
        while most < wanted {
            match portfolio.step()? {
                Some(Event::Total(count)) => return Ok((count, found)),
                Some(Event::Found(links, own)) => {
                    if wanted == 1 || (wanted <= FEW && known.insert(links.clone())) {
                        found.push(links);
                    }
                    most = most.max(own).max(found.len() as u64);
                }
                None => {}
            }
            if most < wanted && deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Err(NoAnswer::Time);
            } else if most < wanted && should_stop(portfolio.spent) {
                return Err(NoAnswer::Stopped);
            }
        }
        Ok((most.into(), found))
    }
}
