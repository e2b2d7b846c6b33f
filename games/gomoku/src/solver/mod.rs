//! Wins by threats: continuous fours, and moves that threaten them, such as threes.

mod proof;
mod threats;

use crate::engine::board::Board;
use crate::engine::fours::AllFours;
use crate::{Point, Position};
use bitply_core::simd::Isa;
use proof::Prover;
use std::time::{Duration, Instant};

/// The fours that are tried at first from the position itself.
const ROOT_BUDGET: u64 = 100_000;
/// Those that are tried at first to see whether a later move is a threat.
const THREAT_BUDGET: u64 = 200;

/// The settings for proving a win.
///
/// ```
/// use bitply_gomoku::{Position, Rule, Solver, Verdict};
///
/// let position = Position::from_pos("h8a1 i8a3 j9a9 j10o1", Rule::Standard.usual_size(), Rule::Standard)?;
/// let Verdict::Win(line) = Solver::default().solve(&position).verdict else { panic!() };
/// let end = line.iter().try_fold(position, |position, &point| position.play(point))?;
/// assert_eq!(end.outcome().unwrap().winner(), Some(position.to_move()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Solver {
    /// The most time. There is none by default.
    pub time: Option<Duration>,
    /// About the most [`Solution::nodes`]. Unlike a time, it gives the same answer on every machine.
    pub nodes: Option<u64>,
    /// Look only for a win by continuous fours.
    pub fours_only: bool,
    /// The instruction set.
    pub isa: Isa,
}

/// Whether the side to move wins by threats.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It wins against every defence. The line is one of the longest in the proof, and ends with the five.
    Win(Vec<Point>),
    /// It does not. A quiet move may still win.
    None,
    /// The time or the nodes ran out, or the proof outgrew about 400 MB.
    Limit,
}

/// What a [`Solver`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The answer.
    pub verdict: Verdict,
    /// The positions and fours that were tried.
    pub nodes: u64,
}

impl Default for Solver {
    fn default() -> Self {
        Self { time: None, nodes: None, fours_only: false, isa: Isa::best() }
    }
}

impl Solver {
    /// Looks for a win for the side to move.
    pub fn solve(&self, position: &Position) -> Solution {
        if position.outcome().is_some() {
            return Solution { verdict: Verdict::None, nodes: 0 };
        }
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        let (mut board, mut fours) =
            (Board::new(position, self.isa), AllFours::new(deadline, self.nodes.unwrap_or(u64::MAX)));
        let mut growth = 1;
        // "None" stands only when no search by fours was cut short, so the budgets grow until that is so.
        let verdict = loop {
            fours.was_cut_short = false;
            let verdict = match fours.win(&mut board, ROOT_BUDGET.saturating_mul(growth)) {
                Some(_) => Verdict::Win(threats::play_out(&mut board, &mut fours, position.to_move(), |_| ())),
                None if self.fours_only => Verdict::None,
                None => Prover::new(&mut board, &mut fours, THREAT_BUDGET.saturating_mul(growth)).prove(),
            };
            match verdict {
                Verdict::None if fours.was_cut_short && fours.is_past_limit() => break Verdict::Limit,
                Verdict::None if fours.was_cut_short => growth = growth.saturating_mul(8),
                verdict => break verdict,
            }
        };
        Solution { verdict, nodes: fours.tried }
    }
}
