//! Searches that compare the two rules: every cell is used, or cells may stay empty.

use crate::board::Board;
use crate::plan::{Planner, plan};
use crate::portfolio::{Event, Portfolio};
use crate::search::{Memory, Ticks};
use crate::{Method, NoAnswer, Puzzle, Solution, Solver};
use std::time::Instant;

/// The work that the search for a full solution does alone. Most puzzles need no more.
const HEAD_START: Ticks = 10_000_000;
/// After that, it does this many times the work of the search for any solution.
const FULL_SHARE: Ticks = 4;

/// An amount of work that grows with the board.
struct Allowance {
    base: Ticks,
    per_cell: Ticks,
}

impl Allowance {
    fn on(&self, board: &Board) -> Ticks {
        self.base + self.per_cell * board.cells() as Ticks
    }
}

/// The most work for a full solution, once one with empty cells is known.
const FOR_FULL: Allowance = Allowance { base: 2_000_000_000, per_cell: 500_000 };
/// The most work for [`Solver::solvable_with_empty`].
const FOR_ADVICE: Allowance = Allowance { base: 50_000_000, per_cell: 10_000 };

impl Solver {
    /// For a puzzle that has no solution: whether it has one if cells may stay empty.
    ///
    /// This is advice, so the search is brief: about 50 ms, and 10 µs more for each cell.
    /// `None` if that does not settle it.
    pub fn solvable_with_empty(&self, puzzle: &Puzzle, mut should_stop: impl FnMut() -> bool) -> Option<bool> {
        if self.rules.on(puzzle).allow_empty {
            return Some(false);
        }
        let board = Board::new(puzzle, self.rules.with_allow_empty(true));
        let most = FOR_ADVICE.on(&board);
        let solver = Self { method: Method::Auto, ..self.clone() };
        let (_, found) = solver.search(&board, plan, 1, &mut |spent| spent > most || should_stop()).ok()?;
        Some(!found.is_empty())
    }

    /// A full solution if one is found, and else any. The two searches take turns, because showing that no solution
    /// is full can take far longer than finding one that is not.
    pub(crate) fn prefer_full(
        &self,
        puzzle: &Puzzle,
        planner: Planner,
        should_stop: &mut dyn FnMut() -> bool,
    ) -> Result<Option<Solution>, NoAnswer> {
        let deadline = self.deadline();
        let memory = Memory::new(self.memory);
        let boards = [false, true].map(|allow_empty| Board::new(puzzle, self.rules.with_allow_empty(allow_empty)));
        let [mut full, mut any] = boards
            .each_ref()
            .map(|board| Some(Portfolio::new(board, &memory, planner(board, self.method, 1, self.seed), self.threads)));
        let mut fallback = Err(NoAnswer::Time);
        loop {
            let is_due = |portfolio: &&mut Portfolio| {
                full.as_ref().is_none_or(|full| full.spent > HEAD_START + FULL_SHARE * portfolio.spent)
            };
            if let Some(portfolio) = any.as_mut().filter(is_due) {
                match portfolio.step().transpose() {
                    None => {}
                    Some(Ok(Event::Total(_))) => return Ok(None),
                    Some(Ok(Event::Found(links, _))) => {
                        let solution = boards[1].solution(&links);
                        if solution.empty_cells(puzzle) == 0 {
                            return Ok(Some(solution));
                        }
                        fallback = Ok(Some(solution));
                        any = None;
                    }
                    Some(Err(limit)) => {
                        fallback = Err(limit);
                        any = None;
                    }
                }
            } else if let Some(portfolio) = &mut full {
                match portfolio.step() {
                    Ok(Some(Event::Found(links, _))) => return Ok(Some(boards[0].solution(&links))),
                    Ok(None) if fallback.is_err() || portfolio.spent < FOR_FULL.on(&boards[0]) => {}
                    _ => full = None,
                }
            } else {
                return fallback;
            }
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return fallback.or(Err(NoAnswer::Time));
            } else if should_stop() {
                return Err(NoAnswer::Stopped);
            }
        }
    }
}
