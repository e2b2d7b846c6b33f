//! The search below the root. Depths are fractions of plies, and scores count plies from the root.

use super::ordering::{gather, select};
use super::reductions::Reductions;
use super::stopper::Stopper;
use super::table::{AT_LEAST, AT_MOST, Entry, NO_MOVE, SharedTable};
use super::worker::{MAX_PLY, Worker};
use crate::score::{PROVEN, WIN};
use crate::{Duel, PRIOR_UNIT, Score, Standing};

/// Under a threat, the search goes on to this depth.
pub(super) const THREAT_FLOOR: f32 = -0.3;
/// While every move so far loses, those that are reduced this much further are tried too.
const DESPERATE_DEPTH: f32 = 6.4;
/// The game lists moves that are this much too unlikely, as killers and history may lift them.
const PRIOR_SLACK: i32 = 3 * PRIOR_UNIT / 4;
/// The fail-high reduction grows up to this lead, in logits.
const MOST_LEAD: f32 = 2.0;
/// The least depths of internal iterative reduction, and of the test for a singular move.
const IIR_DEPTH: f32 = 2.5;
const SINGULAR_DEPTH: f32 = 5.0;
/// A move is singular if all others are this many points below it, for each ply of depth.
const SINGULAR_MARGIN: f32 = 12.0;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub alpha: i32,
    pub beta: i32,
    pub depth: f32,
    pub ply: usize,
    /// On the principal variation, where the score matters and not only its side of the window.
    pub is_pv: bool,
    /// It is expected to fail high.
    pub is_cut: bool,
}

/// What a node does with the table's move.
#[derive(Clone, Copy)]
enum TableMove<M> {
    None,
    /// It is searched first, with this extension.
    First(M, f32),
    Excluded(M),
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
    /// The score of a move: reduced and in a null window at first, and re-searched only if that beats alpha.
    #[inline]
    #[allow(clippy::too_many_arguments)]
    pub(super) fn try_move(
        &mut self,
        mv: D::Move,
        Node { alpha, beta, ply, is_pv, is_cut, .. }: Node,
        depth: f32,
        reduction: f32,
        is_first: bool,
        table: &SharedTable,
        stopper: &mut Stopper,
    ) -> i32 {
        self.board.play(mv);
        if depth - reduction > THREAT_FLOOR {
            table.prefetch(self.board.key());
        }
        self.ordering.note_move(D::number(mv), ply);
        let mut score = alpha + 1;
        if !is_first || !is_pv {
            let probe = Node { alpha: -alpha - 1, beta: -alpha, depth, ply: ply + 1, is_pv: false, is_cut: !is_cut };
            score =
                -self.search(Node { depth: depth - reduction, is_cut: !is_cut || !is_first, ..probe }, table, stopper);
            if score > alpha && score < PROVEN && reduction > 0.0 && depth > THREAT_FLOOR {
                score = -self.search(probe, table, stopper);
            }
        }
        if is_pv && score > alpha && (is_first || score < beta) {
            score = -self.search(
                Node { alpha: -beta, beta: -alpha, depth, ply: ply + 1, is_pv, is_cut: false },
                table,
                stopper,
            );
        }
        self.board.undo();
        score
    }

    fn search(&mut self, mut node: Node, table: &SharedTable, stopper: &mut Stopper) -> i32 {
        let (ply, is_pv) = (node.ply as i32, node.is_pv);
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
            Standing::Pressed if self.config.selective => node.depth <= THREAT_FLOOR,
            _ => node.depth <= 0.0,
        };
        if is_leaf {
            let estimate = self.board.evaluate().0;
            if estimate >= node.beta && self.config.selective {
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
        if let Some((entry, score)) = known.filter(|_| !is_pv) {
            let is_enough = entry.depth >= table_depth(node.depth) || score.abs() >= PROVEN;
            if is_enough && entry.bounds & if score >= node.beta { AT_LEAST } else { AT_MOST } != 0 {
                return score;
            }
        }
        let store = |score: i32, mv: u16, depth: f32, bounds: u8| {
            table.insert(key, Entry { mv, score: further_by(score, -ply) as i16, depth: table_depth(depth), bounds });
        };

        // A position that is not evaluated inherits the estimate of the player's last turn.
        let earlier = node.ply.checked_sub(2).and_then(|ply| self.estimates[ply]);
        self.estimates[node.ply] = earlier;
        let asked_depth = node.depth;
        if standing != Standing::Forced && self.config.selective {
            let mut estimate = self.board.evaluate().0;
            if let Some((entry, score)) = known.filter(|(_, score)| score.abs() < PROVEN) {
                if entry.bounds & if score > estimate { AT_LEAST } else { AT_MOST } != 0 {
                    estimate = score;
                }
            }
            let margin =
                (self.config.futility_margin + self.config.futility_margin_per_ply * node.depth.max(0.0)) as i32;
            if !is_pv && node.beta.abs() < PROVEN && estimate - margin >= node.beta {
                return estimate;
            }
            if let Some((mv, score)) = self.quick_win(node.ply).filter(|&(_, score)| score > node.alpha) {
                store(score, D::number(mv), node.depth, AT_LEAST);
                return score;
            }
            self.estimates[node.ply] = Some(estimate);
            if !is_pv && node.beta.abs() < PROVEN {
                let config = &self.config;
                let margin = config.razoring_margin + config.razoring_margin_per_ply * node.depth.max(0.0);
                if estimate + margin as i32 <= node.alpha {
                    return estimate;
                }
                let lead = ((estimate - node.beta) as f32 / Score::POINTS_PER_LOGIT).clamp(0.0, MOST_LEAD);
                node.depth -= config.fail_high_reduction * lead;
            }
        }
        let gain = self.estimates[node.ply].zip(earlier).map_or(0, |(now, earlier)| now - earlier);
        let first = known.filter(|(entry, _)| entry.mv != NO_MOVE).and_then(|(entry, _)| self.board.numbered(entry.mv));
        let may_reduce = standing != Standing::Forced && self.config.selective;
        if may_reduce && first.is_none() && node.depth >= IIR_DEPTH && (is_pv || node.is_cut) {
            node.depth -= self.config.iir;
        }
        let mut first = first.map_or(TableMove::None, |mv| TableMove::First(mv, 0.0));
        if let (TableMove::First(mv, extension), Some((entry, score))) = (&mut first, known) {
            let is_trusted = entry.bounds & AT_LEAST != 0 && entry.depth >= table_depth(node.depth - 3.0);
            let is_tested = may_reduce && self.config.singular_extension > 0.0 && node.depth >= SINGULAR_DEPTH;
            if is_tested && is_trusted && score.abs() < PROVEN {
                let beta = score - (SINGULAR_MARGIN * node.depth) as i32;
                let test = Node { alpha: beta - 1, beta, depth: node.depth / 2.0, is_pv: false, ..node };
                let reductions = Reductions::new(&self.config, standing, test, gain);
                if self.search_moves(test, reductions, TableMove::Excluded(*mv), table, stopper).0 < beta {
                    *extension = self.config.singular_extension * reductions.step;
                } else if beta >= node.beta && !is_pv {
                    // Multi-cut: a second move fails high too.
                    return beta;
                }
            }
        }
        let reductions = Reductions::new(&self.config, standing, node, gain);
        let (score, best) = self.search_moves(node, reductions, first, table, stopper);
        if !stopper.has_stopped {
            let bounds = if score > node.alpha { AT_LEAST } else { 0 } | if score < node.beta { AT_MOST } else { 0 };
            store(score, best.map_or(NO_MOVE, D::number), asked_depth, bounds);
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
        self.ordering.add_bonuses::<D>(&mut self.candidates[next..], ply);
    }

    /// The best score, and its move if that beats alpha. The game's moves are asked for only if `first` does not cut.
    #[inline]
    fn search_moves(
        &mut self,
        mut node: Node,
        reductions: Reductions,
        first: TableMove<D::Move>,
        table: &SharedTable,
        stopper: &mut Stopper,
    ) -> (i32, Option<D::Move>) {
        let (mut depth, start) = (node.depth - reductions.step, self.candidates.len());
        let (mut best_score, mut best, mut tried) = (node.ply as i32 + 2 - WIN, None, 0);
        let (mut next, mut likely_end, mut highest, mut has_more) = (start, None, 0, false);
        loop {
            let (mv, extension, reduction) = match first {
                TableMove::First(mv, extension) if tried == 0 => (mv, extension, 0.0),
                _ => {
                    let most_reduction = depth.max(0.0) + self.config.pruning_depth;
                    let end = *likely_end.get_or_insert_with(|| {
                        let widest = reductions.widest_gap(most_reduction);
                        has_more = self.board.likely_moves(&mut self.candidates, widest + PRIOR_SLACK);
                        let moves = &mut self.candidates[start..];
                        highest = self.ordering.add_bonuses::<D>(moves, node.ply);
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
                    if matches!(first, TableMove::First(mv, _) | TableMove::Excluded(mv) if mv == candidate.mv) {
                        continue;
                    }
                    let reduction = reductions.reduction(highest - i32::from(candidate.prior), tried);
                    if reduction > most_reduction && !is_desperate {
                        break;
                    } else if reduction > most_reduction + DESPERATE_DEPTH
                        && node.alpha > -Score::MOST_POINTS
                        && !node.is_pv
                    {
                        // Every likely move loses. That is no proof, but it is as bad as an estimate can be.
                        best_score = -Score::MOST_POINTS;
                        break;
                    }
                    (candidate.mv, 0.0, reduction)
                }
            };
            let score = self.try_move(mv, node, depth + extension, reduction, tried == 0, table, stopper);
            if stopper.has_stopped {
                break;
            }
            tried += 1;
            best_score = best_score.max(score);
            if score > node.alpha {
                (node.alpha, best) = (score, Some(mv));
                if node.is_pv {
                    let (line, below) = self.lines[node.ply..].split_at_mut(1);
                    line[0].clear();
                    line[0].push(mv);
                    line[0].extend_from_slice(&below[0]);
                }
                if score >= node.beta {
                    if reductions.reduces {
                        let others = self.candidates[start..next].iter().filter(|other| other.mv != mv);
                        self.ordering.note_cutoff(
                            D::number(mv),
                            others.map(|other| D::number(other.mv)),
                            node.ply,
                            node.depth,
                        );
                    }
                    break;
                } else if reductions.reduces && depth > 2.0 {
                    depth -= self.config.reduction_after_alpha;
                }
            }
        }
        self.candidates.truncate(start);
        (best_score, best)
    }
}
