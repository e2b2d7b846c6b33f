//! Conflict-driven clause learning (CDCL) on the board's graph, with restarts. It suits every kind of board.

mod order;
mod paths;
mod sat;
mod schedule;
mod turns;
mod vsids;

use crate::Rules;
use crate::board::Board;
use crate::graph::Graph;
use crate::search::{Claim, Full, Memory, Search, Step, Ticks};
use crate::sweep::diagonal;
use order::Order;
use paths::Paths;
use sat::{Conflict, Literal, Sat};
use schedule::Schedule;
use vsids::Vsids;

const TICKS_PER_LITERAL: Ticks = 50;
const TICKS_PER_WORK: Ticks = 6;
const TICKS_PER_NODE: Ticks = 400;

/// The solutions that a search looks among.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// All that the rules allow.
    All,
    /// Those that fill the board without touching, as most published ones do.
    Strict,
    /// Those without touching that may leave cells empty, and on a plain board, whose bends cannot sink into one. As
    /// for [`Family::Taut`](crate::sweep::diagonal::Family::Taut), if none leaves a cell empty they are all there are.
    Taut,
}

pub(crate) fn search<'a>(board: &'a Board, scope: Scope, memory: &'a Memory) -> Box<dyn Search + 'a> {
    Box::new(Cdcl { board, scope, corner: None, claim: memory.claim(), run: None })
}

/// A search of a plain board in [`Scope::Strict`], which decides the edges in the order of the diagonal sweep from the
/// corner of this rank, and never restarts. It is that sweep with nogood learning and backjumping: each step costs far
/// more, but wrong choices in distant parts of the frontier no longer multiply each other.
pub(crate) fn along_diagonals<'a>(board: &'a Board, rank: usize, memory: &'a Memory) -> Box<dyn Search + 'a> {
    Box::new(Cdcl { board, scope: Scope::Strict, corner: Some(rank), claim: memory.claim(), run: None })
}

fn diagonal_order(board: &Board, rank: usize) -> Order {
    let (view, edges) = (diagonal::view_from(board.plain(), rank), &board.graph().edges);
    let mut places = vec![(0, 0); board.cells()];
    for (x, y) in (0..view.height).flat_map(|y| (0..view.width).map(move |x| (x, y))) {
        places[view.cell(x, y)] = (x + y, y);
    }
    let mut variables = Vec::from_iter(0..edges.len() as u32);
    variables.sort_by_cached_key(|&edge| {
        let [a, b] = edges[edge as usize].nodes.map(|node| places[node as usize]);
        (a.min(b), a.max(b))
    });
    Order::fixed(variables)
}

struct Cdcl<'a> {
    board: &'a Board<'a>,
    scope: Scope,
    /// For [`along_diagonals`].
    corner: Option<usize>,
    claim: Claim<'a>,
    run: Option<Run<'a>>,
}

impl Search for Cdcl<'_> {
    fn advance(&mut self, fuel: &mut Ticks) -> Step {
        let run = match &mut self.run {
            Some(run) => run,
            None => {
                let graph = self.board.graph();
                if self.claim.take(table_bytes(graph)).is_err() {
                    return Step::OutOfMemory;
                }
                *fuel -= TICKS_PER_NODE * graph.nodes.len() as Ticks;
                self.run.insert(Run::new(self.board, self.scope, self.corner))
            }
        };
        run.advance(fuel, &mut self.claim).unwrap_or(Step::OutOfMemory)
    }
}

/// About what the graph and the table of colour variables take.
fn table_bytes(graph: &Graph) -> usize {
    400 * graph.nodes.len()
}

struct Run<'a> {
    board: &'a Board<'a>,
    sat: Sat,
    paths: Paths<'a>,
    /// A conflict that is still to be learned from.
    pending: Result<(), Conflict>,
    schedule: Schedule,
    /// Under a static order, a restart would only repeat the same decisions.
    restarts: bool,
    misses_nothing: bool,
    scope: Scope,
}

impl<'a> Run<'a> {
    fn new(board: &'a Board, scope: Scope, corner: Option<usize>) -> Self {
        let (graph, given) = (board.graph(), board.rules);
        let (rules, misses_nothing) = match scope {
            Scope::All => (given, true),
            Scope::Strict => (Rules::DEFAULT.with_no_touch(true), given.no_touch && !given.allow_empty),
            // A checkpoint, a lane or a one-way tile may keep a path from being pulled tight.
            Scope::Taut => (
                Rules::DEFAULT.with_no_touch(true).with_allow_empty(true),
                graph
                    .nodes
                    .iter()
                    .all(|node| node.apart(true).next().is_none() && (node.colour.is_none() || node.degree == 1)),
            ),
        };
        let order = corner.map_or(Order::Activity(Vsids::new()), |rank| diagonal_order(board, rank));
        let mut sat = Sat::new(order);
        let mut paths = Paths::new(graph, rules, &mut sat);
        let sinks = scope == Scope::Taut && misses_nothing && board.grid.is_some();
        let mut state_rules = || {
            paths.start(&mut sat)?;
            if rules.no_touch {
                turns::forbid_tight_turns(graph, &mut sat)?;
            }
            if sinks {
                turns::forbid_sinking(graph, &paths, &mut sat)?;
            }
            if rules.no_touch && !rules.allow_empty {
                turns::chain_bends(graph, &mut sat)?;
            }
            Ok(())
        };
        let pending = state_rules();
        Self {
            board,
            sat,
            paths,
            pending,
            schedule: Schedule::default(),
            restarts: corner.is_none(),
            misses_nothing,
            scope,
        }
    }

    fn advance(&mut self, fuel: &mut Ticks, claim: &mut Claim) -> Result<Step, Full> {
        claim.resize(self.sat.bytes() + table_bytes(self.board.graph()))?;
        while *fuel >= 0 {
            *fuel -= TICKS_PER_WORK * std::mem::take(&mut self.sat.work);
            if std::mem::replace(&mut self.pending, Ok(())).and_then(|()| self.propagate(fuel)).is_err() {
                let Some(glue) = self.sat.learn() else {
                    return Ok(if self.misses_nothing { Step::Exhausted } else { Step::GaveUp });
                };
                self.paths.backtrack(self.sat.head);
                self.schedule.note_conflict(glue);
            } else if self.schedule.reduces() {
                self.restart();
                self.pending = self.sat.reduce();
            } else if self.restarts && self.schedule.restarts() {
                self.restart();
            } else if !self.sat.decide() {
                return Ok(self.report());
            }
        }
        Ok(Step::Paused)
    }

    fn propagate(&mut self, fuel: &mut Ticks) -> Result<(), Conflict> {
        while let Some(&literal) = self.sat.trail.get(self.sat.head) {
            *fuel -= TICKS_PER_LITERAL;
            self.sat.head += 1;
            self.paths.propagate(self.sat.head - 1, &mut self.sat)?;
            self.sat.propagate(literal)?;
        }
        Ok(())
    }

    fn restart(&mut self) {
        self.sat.backtrack(0);
        self.paths.backtrack(self.sat.head);
    }

    /// Reports the solution on the trail, and blocks it.
    fn report(&mut self) -> Step {
        let graph = self.board.graph();
        let edges = Vec::from_iter((0..graph.edges.len() as u32).filter(|&edge| self.sat.is_true(Literal::of(edge))));
        let is_empty = |node: u32| self.paths.used(node).is_some_and(|used| self.sat.is_true(!used));
        if self.scope == Scope::Taut && (0..graph.nodes.len() as u32).any(is_empty) {
            self.misses_nothing = false;
            if !self.board.rules.allow_empty {
                return Step::GaveUp;
            }
        }
        self.restart();
        self.pending = self.sat.add_clause(edges.iter().map(|&edge| !Literal::of(edge)));
        Step::Found(graph.links(edges))
    }
}
