//! The search below the root. Depths are fractions of plies, and scores count plies from the root.

use super::duel::{PROVEN, WIN};
use super::limits::Stopper;
use super::ordering::{gather, select};
use super::table::{AT_LEAST, AT_MOST, Entry, NO_MOVE, SharedTable};
use super::worker::{MAX_PLY, Worker};
use super::{Duel, PRIOR_UNIT, Score, Standing};
use crate::t;

/// What is expected of a node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Its score matters.
    Principal,
    /// Some move reaches beta.
    Cut,
    /// No move beats alpha.
    All,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub alpha: i32,
    pub beta: i32,
    pub depth: f32,
    pub ply: usize,
    pub kind: Kind,
}

/// How much depth the moves of one node cost.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// What every move costs.
    pub step: f32,
    /// The weight of all reductions.
    scale: f32,
    /// What every move but the first costs besides.
    extra: f32,
}

impl Pace {
    /// The further depth that a move loses, if it is `gap` behind the highest prior and so many were tried.
    #[inline]
    pub fn reduction(self, node: Node, gap: i32, tried: usize) -> f32 {
        let by_order = t!(count_r) * log2(tried as f32);
        (self.scale * (self.per_gap(node) * gap as f32 + by_order + self.extra)).max(0.0)
    }

    #[inline]
    fn per_gap(self, node: Node) -> f32 {
        (t!(gap_r) + t!(depth_r) * node.depth.max(0.0)) / PRIOR_UNIT as f32
    }

    /// The widest gap that loses no more than this depth.
    #[inline]
    fn widest_gap(self, node: Node, reduction: f32) -> i32 {
        ((reduction / self.scale - self.extra) / self.per_gap(node)).clamp(0.0, 65_536.0) as i32
    }
}

/// Exact at powers of two and straight between them, which is what a float's bits are. It is the same on every machine.
#[inline]
fn log2(number: f32) -> f32 {
    number.to_bits() as f32 / (1 << 23) as f32 - 127.0
}

/// The table counts a win's plies from its own position.
#[inline]
fn further_by(score: i32, plies: i32) -> i32 {
    score - if score.abs() >= PROVEN { score.signum() * plies } else { 0 }
}

#[inline]
fn table_depth(depth: f32) -> u8 {
    (depth * 4.0 + 16.0) as u8
}

impl<D: Duel> Worker<D> {
    pub(super) fn root_pace(&mut self) -> Pace {
        let standing = self.board.standing();
        self.pace(standing, Kind::Principal, 0)
    }

    /// `shortfall` is how far the evaluation is below alpha.
    #[inline]
    fn pace(&self, standing: Standing, kind: Kind, shortfall: i32) -> Pace {
        let (step, scale) = match standing {
            Standing::Forced => (0.0, 0.0),
            _ if !self.is_selective => (1.0, 0.0),
            Standing::Pressed => (t!(press_step), t!(press_r)),
            _ => (t!(free_step), 1.0),
        };
        let by_kind = match kind {
            Kind::Principal => -t!(pv_r),
            Kind::Cut => t!(cut_r),
            Kind::All => 0.0,
        };
        Pace { step, scale, extra: by_kind + t!(eval_r) * shortfall.clamp(-200, 600) as f32 / 200.0 }
    }

    /// The score of a move: reduced and in an empty window at first, and in full only if that beats alpha.
    #[inline]
    #[allow(clippy::too_many_arguments)]
    pub(super) fn try_move(
        &mut self,
        mv: D::Move,
        Node { alpha, beta, ply, kind, .. }: Node,
        depth: f32,
        reduction: f32,
        is_first: bool,
        table: &SharedTable,
        stopper: &mut Stopper,
    ) -> i32 {
        self.board.play(mv);
        let mut score = alpha + 1;
        if !is_first || kind != Kind::Principal {
            let kind = if is_first && kind == Kind::Cut { Kind::All } else { Kind::Cut };
            let probe = Node { alpha: -alpha - 1, beta: -alpha, depth, ply: ply + 1, kind };
            score = -self.search(Node { depth: depth - reduction, ..probe }, table, stopper);
            if score > alpha && score < PROVEN && reduction > 0.0 && depth > t!(press_floor) {
                score = -self.search(Node { kind: Kind::All, ..probe }, table, stopper);
            }
        }
        if kind == Kind::Principal && score > alpha && (is_first || score < beta) {
            score = -self.search(Node { alpha: -beta, beta: -alpha, depth, ply: ply + 1, kind }, table, stopper);
        }
        self.board.undo();
        score
    }

    fn search(&mut self, mut node: Node, table: &SharedTable, stopper: &mut Stopper) -> i32 {
        let (ply, is_principal) = (node.ply as i32, node.kind == Kind::Principal);
        self.lines[node.ply].clear();
        if stopper.has_stopped {
            return 0;
        }
        self.nodes += 1;
        stopper.poll(self.nodes);
        let standing = self.board.standing();
        let is_leaf = match standing {
            Standing::Decided(score) => return further_by(score.0, ply),
            _ if node.ply + 1 >= MAX_PLY => true,
            Standing::Forced => false,
            Standing::Pressed if self.is_selective => node.depth <= t!(press_floor),
            _ => node.depth <= 0.0,
        };
        if is_leaf {
            let estimate = self.board.evaluate().0;
            if estimate >= node.beta && self.is_selective {
                return estimate;
            }
            return self.quick_win(node.ply).map_or(estimate, |(_, score)| score);
        }
        // No win from here is quicker than one that is already known.
        if node.alpha >= WIN - ply - 1 {
            return node.alpha;
        } else if node.beta <= ply - WIN {
            return node.beta;
        }

        let key = self.board.key();
        let known = table.get(key).map(|entry| (entry, further_by(entry.score.into(), ply)));
        if let Some((entry, score)) = known.filter(|_| !is_principal) {
            let is_enough = entry.depth >= table_depth(node.depth) || score.abs() >= PROVEN;
            if is_enough && entry.bounds & if score >= node.beta { AT_LEAST } else { AT_MOST } != 0 {
                return score;
            }
        }
        let store = |score: i32, mv: u16, depth: f32, bounds: u8| {
            table.insert(key, Entry { mv, score: further_by(score, -ply) as i16, depth: table_depth(depth), bounds });
        };

        let mut shortfall = 0;
        if standing != Standing::Forced && self.is_selective {
            let mut estimate = self.board.evaluate().0;
            if let Some((entry, score)) = known.filter(|(_, score)| score.abs() < PROVEN) {
                if entry.bounds & if score > estimate { AT_LEAST } else { AT_MOST } != 0 {
                    estimate = score;
                }
            }
            let depth = node.depth.max(0.0);
            let is_open = !is_principal && node.beta.abs() < PROVEN;
            if is_open && estimate - (t!(rfp_base) + t!(rfp) * depth) as i32 >= node.beta {
                return estimate;
            }
            if let Some((mv, score)) = self.quick_win(node.ply).filter(|&(_, score)| score > node.alpha) {
                store(score, D::number(mv), node.depth, AT_LEAST);
                return score;
            }
            if is_open && estimate + (t!(razor_base) + t!(razor) * depth) as i32 <= node.alpha {
                return estimate;
            }
            shortfall = node.alpha - estimate;
            if known.is_none_or(|(entry, _)| entry.mv == NO_MOVE) && node.depth > 3.0 && node.kind != Kind::All {
                node.depth -= t!(iir);
            }
        }

        let first = known.filter(|(entry, _)| entry.mv != NO_MOVE).and_then(|(entry, _)| self.board.numbered(entry.mv));
        let start = self.candidates.len();
        let (score, best) = self.search_moves(node, self.pace(standing, node.kind, shortfall), first, table, stopper);
        self.candidates.truncate(start);
        if !stopper.has_stopped {
            let bounds = if score > node.alpha { AT_LEAST } else { 0 } | if score < node.beta { AT_MOST } else { 0 };
            store(score, best.map_or(NO_MOVE, D::number), node.depth, bounds);
        }
        score
    }

    #[inline]
    fn quick_win(&mut self, ply: usize) -> Option<(D::Move, i32)> {
        let (mv, score) = self.board.quick_win()?;
        self.lines[ply].push(mv);
        Some((mv, further_by(score.0, ply as i32)))
    }

    /// Makes the list that starts at `start` whole, where those before `next` have been tried.
    #[cold]
    fn add_other_moves(&mut self, start: usize, next: usize, ply: usize) {
        self.candidates.truncate(next);
        self.board.moves(&mut self.candidates);
        for tried in start..next {
            let mv = self.candidates[tried].mv;
            if let Some(place) = self.candidates[next..].iter().position(|other| other.mv == mv) {
                self.candidates.swap_remove(next + place);
            }
        }
        self.memory.correct::<D>(&mut self.candidates[next..], ply);
    }

    /// The best score, and its move if that beats alpha. The game's moves are asked for only if `first` does not cut.
    #[inline]
    fn search_moves(
        &mut self,
        mut node: Node,
        pace: Pace,
        first: Option<D::Move>,
        table: &SharedTable,
        stopper: &mut Stopper,
    ) -> (i32, Option<D::Move>) {
        let (depth, start) = (node.depth - pace.step, self.candidates.len());
        let (mut best_score, mut best, mut tried) = (node.ply as i32 + 2 - WIN, None, 0);
        let (mut next, mut likely_end, mut highest, mut has_more) = (start, None, 0, false);
        loop {
            let (mv, reduction) = match first.filter(|_| tried == 0) {
                Some(mv) => (mv, 0.0),
                None => {
                    // A move is left out if it would fall this far below the leaves.
                    let most_reduction = depth.max(0.0) + t!(prune);
                    let end = *likely_end.get_or_insert_with(|| {
                        let widest = if pace.scale > 0.0 { pace.widest_gap(node, most_reduction) } else { 1 << 16 };
                        has_more = self
                            .board
                            .likely_moves(&mut self.candidates, widest + (t!(slack) * PRIOR_UNIT as f32) as i32);
                        let moves = &mut self.candidates[start..];
                        highest = self.memory.correct::<D>(moves, node.ply);
                        start + gather(moves, highest - widest)
                    });
                    let is_desperate = best_score <= -PROVEN;
                    if is_desperate && next >= end && std::mem::take(&mut has_more) {
                        self.add_other_moves(start, next, node.ply);
                    }
                    if next == self.candidates.len() || (next >= end && !is_desperate) {
                        break;
                    }
                    let end = if next < end { end } else { self.candidates.len() };
                    select(&mut self.candidates[next..end]);
                    let candidate = self.candidates[next];
                    next += 1;
                    if Some(candidate.mv) == first {
                        continue;
                    }
                    let gap = highest - i32::from(candidate.prior);
                    let reduction = if tried == 0 { 0.0 } else { pace.reduction(node, gap, tried) };
                    if reduction > most_reduction && !is_desperate {
                        break;
                    } else if reduction > most_reduction + t!(desperate)
                        && node.alpha > -Score::MOST_POINTS
                        && node.kind != Kind::Principal
                    {
                        // Every likely move loses. That is no proof, but it is as bad as an estimate can be.
                        best_score = -Score::MOST_POINTS;
                        break;
                    }
                    (candidate.mv, reduction)
                }
            };
            let score = self.try_move(mv, node, depth, reduction, tried == 0, table, stopper);
            if stopper.has_stopped {
                break;
            }
            tried += 1;
            best_score = best_score.max(score);
            if score > node.alpha {
                (node.alpha, best) = (score, Some(mv));
                if node.kind == Kind::Principal {
                    let (line, below) = self.lines[node.ply..].split_at_mut(1);
                    line[0].clear();
                    line[0].push(mv);
                    line[0].extend_from_slice(&below[0]);
                }
                if score >= node.beta {
                    if pace.scale > 0.0 {
                        let others = self.candidates[start..next].iter().filter(|other| other.mv != mv);
                        self.memory.learn(D::number(mv), others.map(|other| D::number(other.mv)), node.ply, node.depth);
                    }
                    break;
                }
            }
        }
        (best_score, best)
    }
}
