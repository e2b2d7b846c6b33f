//! Victory by continuous fours (VCF) and by continuous threats (VCT), the latter by df-pn.

mod schedule;
mod strategy;
pub(crate) mod vcf;
mod vct;
mod zone;

pub use strategy::Strategy;

use crate::engine::duel::{Root, SearchBoard};
use crate::{Point, Position, Weights};
use bitply_core::simd::Isa;
use std::time::{Duration, Instant};
use vcf::VcfSolver;
use vct::Prover;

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
    /// Look only for a VCF.
    pub fours_only: bool,
    /// Go on to prove that no win is shorter.
    pub shortest: bool,
    /// The instruction set.
    pub isa: Isa,
}

/// Whether the side to move has a forced win.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It wins against every defence. The line is one of the longest in the proof, and ends with the five.
    Win(Vec<Point>),
    /// It has no VCT, or with `fours_only` no VCF. A quiet move may still win.
    None,
    /// The time or the nodes ran out, or the proof outgrew its memory.
    Limit,
}

/// The wins among which none is shorter than the one that was found. A win's length is that against the longest defence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortest {
    /// Every VCF.
    ByFours,
    /// Every VCT.
    ByThreats,
    /// All, whatever their moves.
    OfAll,
}

/// What a [`Solver`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// The answer.
    pub verdict: Verdict,
    /// With [`Solver::shortest`], how far a win was proven the shortest before a limit came.
    pub shortest: Option<Shortest>,
    /// The winner's answer to every defence.
    pub strategy: Strategy,
    /// The work done. A four that is tried counts 1, and a position that needs the NNUE about 20.
    pub nodes: u64,
}

impl Default for Solver {
    fn default() -> Self {
        Self { time: None, nodes: None, fours_only: false, shortest: false, isa: Isa::best() }
    }
}

impl Solver {
    /// Looks for a win for the side to move.
    pub fn solve(&self, position: &Position) -> Solution {
        self.solve_until(position, || false)
    }

    /// The same, but it ends as at a limit once `should_stop` says so.
    pub fn solve_until(&self, position: &Position, should_stop: impl Fn() -> bool + Send + Sync + 'static) -> Solution {
        let deadline = self.time.and_then(|time| Instant::now().checked_add(time));
        let state = SearchBoard::new(&Root::new(position, &Weights::shipped()), self.isa);
        let mut prover = Prover::new(state, VcfSolver::new(deadline, self.nodes.unwrap_or(u64::MAX)));
        prover.vcf.should_stop = Box::new(should_stop);
        let (mut verdict, mut shortest) = (Verdict::None, None);
        if position.outcome().is_none() {
            let is_won = if self.fours_only { prover.find_vcf() } else { prover.find_win(position) };
            if is_won == Some(true) {
                prover.shorten(self.fours_only);
                shortest = self.shortest.then(|| prover.prove_shortest(self.fours_only)).flatten();
            }
            verdict =
                is_won.map_or(
                    Verdict::Limit,
                    |is_won| if is_won { Verdict::Win(prover.line(position)) } else { Verdict::None },
                );
        }
        Solution { verdict, shortest, nodes: prover.vcf.nodes, strategy: prover.into_strategy() }
    }
}
