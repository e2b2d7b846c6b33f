//! One thread's search at the root: iterative deepening, with aspiration windows.

use super::AlphaBetaConfig;
use super::node::{Node, THREAT_FLOOR};
use super::ordering::MoveOrdering;
use super::reductions::Reductions;
use super::stopper::Stopper;
use super::table::SharedTable;
use crate::analysis::MoveValues;
use crate::config::reserve;
use crate::score::{PROVEN, WIN};
use crate::{Analysis, Candidate, ConfigError, Duel, Score};

/// No line is longer.
pub(super) const MAX_PLY: usize = 128;
const MAX_DEPTH: u32 = 60;
/// Depths that are searched after a result is proven, for a quicker win or a slower loss.
const DEPTHS_AFTER_PROOF: u32 = 3;

struct RootMove<M> {
    mv: M,
    score: Score,
    /// The principal variation, starting with the move.
    line: Vec<M>,
    prior: i16,
    /// An upper bound from a search that was reduced to a leaf. It holds for as long as the move is reduced that far.
    leaf_bound: i32,
}

// Workers lie in one array, and two threads must not write to one cache line.
#[repr(align(128))]
pub(super) struct Worker<D: Duel> {
    pub board: D,
    pub config: AlphaBetaConfig,
    pub ordering: MoveOrdering,
    /// The moves of all nodes on the way from the root, one list after another.
    pub candidates: Vec<Candidate<D::Move>>,
    /// The best line from each ply.
    pub lines: Vec<Vec<D::Move>>,
    /// The evaluation at each ply on the way from the root.
    pub estimates: [Option<i32>; MAX_PLY],
    pub nodes: u64,
    root: Vec<RootMove<D::Move>>,
    /// Room for the root's lines, between searches.
    spare_lines: Vec<Vec<D::Move>>,
    /// How many of the root's moves have a score.
    scored: usize,
    depth: u32,
    /// A fraction of a ply that is added to every depth, so that threads do not search the same tree in step.
    skew: f32,
}

impl<D: Duel> Worker<D> {
    pub fn new(board: D, config: AlphaBetaConfig, thread: usize) -> Result<Self, ConfigError> {
        let lines = |count: usize| (0..count).map(|_| reserve(MAX_PLY + 1)).collect::<Result<Vec<_>, _>>();
        Ok(Self {
            board,
            config,
            ordering: MoveOrdering::new(D::MOVE_NUMBERS, MAX_PLY, &config)?,
            candidates: reserve((MAX_PLY + 1) * D::MAX_MOVES)?,
            lines: lines(MAX_PLY + 1)?,
            estimates: [None; MAX_PLY],
            nodes: 0,
            root: reserve(D::MAX_MOVES)?,
            spare_lines: lines(D::MAX_MOVES)?,
            scored: 0,
            depth: 0,
            skew: thread as f32 / config.threads as f32,
        })
    }

    /// Its best move with the score, and its depth, once it has finished one.
    pub fn result(&self) -> Option<(D::Move, i32, i32)> {
        self.root.first().filter(|_| self.depth > 0).map(|best| (best.mv, best.score.0, self.depth as i32))
    }

    pub fn analysis<'a>(&self, moves: &'a mut MoveValues<D::Move>) -> Option<Analysis<'a, D::Move>> {
        moves.clear();
        for root in self.root.iter().take(self.scored.max(1)) {
            moves.push(root.line.iter().copied(), root.score, root.score.plies_to_end().is_some(), 0);
        }
        moves.analysis(self.nodes, self.depth)
    }

    pub fn deepen(
        &mut self,
        position: &D::Position,
        table: &SharedTable,
        mut stopper: Stopper,
        mut on_depth: impl FnMut(&Self),
    ) {
        self.set_root(position);
        let budget = stopper.budget;
        let (mut steady_depths, mut proven_depths) = (0, 0);
        for depth in 1..=budget.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) {
            let Some(before) = self.root.first().map(|best| best.mv) else { return };
            for place in 0..budget.lines.clamp(1, self.root.len()) {
                self.find_best_from(place, depth, table, &mut stopper);
                if stopper.has_stopped {
                    return self.settle_cut_at(place);
                }
                self.scored = self.scored.max(place + 1);
            }
            self.sort_scored();
            self.depth = depth;
            on_depth(self);
            steady_depths = if self.root[0].mv == before { steady_depths + 1 } else { 0 };
            let is_proven = self.root[..self.scored].iter().all(|root| root.score.plies_to_end().is_some());
            proven_depths = if is_proven { proven_depths + 1 } else { 0 };
            let is_only_move = self.root.len() == 1 && budget.target.is_some();
            if is_only_move || proven_depths > DEPTHS_AFTER_PROOF || !stopper.has_time_for_more(steady_depths) {
                break;
            }
        }
    }

    fn set_root(&mut self, position: &D::Position) {
        self.nodes = 0;
        self.scored = 0;
        self.depth = 0;
        self.ordering.clear();
        self.board.reset(position);
        self.spare_lines.extend(self.root.drain(..).map(|root| root.line));
        self.board.moves(&mut self.candidates);
        self.candidates.sort_unstable_by_key(|candidate| (!candidate.prior, D::number(candidate.mv)));
        let score = if self.candidates.is_empty() { Score::DRAW } else { self.board.evaluate() };
        for Candidate { mv, prior } in self.candidates.drain(..) {
            let mut line = self.spare_lines.pop().unwrap_or_default();
            line.clear();
            line.push(mv);
            self.root.push(RootMove { mv, score, line, prior, leaf_bound: WIN });
        }
        // A win that is in plain sight is never reduced out of it.
        if let Some((mv, score)) = self.board.quick_win() {
            if let Some(place) = self.root.iter().position(|root| root.mv == mv) {
                self.root[..=place].rotate_right(1);
                self.root[0].score = score;
            }
        }
    }

    /// The moves from `place` on have scores of the depth before. None is better than one that has since beaten it.
    fn settle_cut_at(&mut self, place: usize) {
        let (ceiling, stale) = (self.root[place.saturating_sub(1)].score, place.max(1)..self.scored.max(1));
        if place > 0 || ceiling.0 > -PROVEN {
            for root in self.root[stale].iter_mut().filter(|root| root.score.0 < PROVEN) {
                root.score = root.score.min(ceiling);
            }
        }
        self.sort_scored();
    }

    fn sort_scored(&mut self) {
        for end in 1..self.scored {
            let place = self.root[..end].partition_point(|root| root.score >= self.root[end].score);
            self.root[place..=end].rotate_right(1);
        }
    }

    /// Brings the best of the moves from `place` on to that place, widening the window until its score is inside.
    fn find_best_from(&mut self, place: usize, depth: u32, table: &SharedTable, stopper: &mut Stopper) {
        let (last, mut reach) = (self.root[place].score.0, self.config.aspiration_window as i32);
        let skew = if self.config.selective { self.skew } else { 0.0 };
        let is_narrow = self.config.selective && depth > 3 && last.abs() < PROVEN;
        let (mut alpha, mut beta) = if is_narrow { (last - reach, last + reach) } else { (-WIN, WIN) };
        loop {
            let score = self.search_root(place, alpha, beta, depth as f32 + skew, table, stopper);
            reach *= 2;
            if stopper.has_stopped {
                return;
            } else if score <= alpha && alpha > -WIN {
                alpha = if score <= -PROVEN { -WIN } else { (score - reach).max(-WIN) };
            } else if score >= beta && beta < WIN {
                beta = if score >= PROVEN { WIN } else { (score + reach).min(WIN) };
            } else {
                return;
            }
        }
    }

    /// Moves that beat `alpha` go to the front at once, so that a search that is cut off keeps them.
    fn search_root(
        &mut self,
        place: usize,
        alpha: i32,
        beta: i32,
        depth: f32,
        table: &SharedTable,
        stopper: &mut Stopper,
    ) -> i32 {
        let mut node = Node { alpha, beta, depth, ply: 0, is_pv: true, is_cut: false };
        let highest = self.root[place..].iter().map(|root| i32::from(root.prior)).max().unwrap_or(0);
        let (reductions, mut best) = (Reductions::new(&self.config, self.board.standing(), node, 0), -WIN);
        for index in place..self.root.len() {
            let RootMove { mv, prior, leaf_bound, .. } = self.root[index];
            let (tried, gap) = (index - place, highest - i32::from(prior));
            let reduction = reductions.reduction(gap, tried);
            let depth = depth - reductions.step;
            let is_leaf = tried > 0 && depth - reduction <= THREAT_FLOOR;
            let score = match is_leaf && leaf_bound <= node.alpha {
                true => leaf_bound,
                false => self.try_move(mv, node, depth, reduction, tried == 0, table, stopper),
            };
            if stopper.has_stopped {
                break;
            }
            self.root[index].leaf_bound = if is_leaf && score <= node.alpha { score } else { WIN };
            best = best.max(score);
            if score > node.alpha {
                let root = &mut self.root[index];
                root.score = Score(score);
                root.line.truncate(1);
                root.line.extend_from_slice(&self.lines[1]);
                self.root[place..=index].rotate_right(1);
                node.alpha = score;
                if score >= beta {
                    break;
                }
            }
        }
        best
    }
}
