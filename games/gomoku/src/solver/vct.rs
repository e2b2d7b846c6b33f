//! The AND/OR graph of a VCT, for df-pn. The NNUE gives its initial proof numbers, a VCF decides its leaves, and a null
//! move finds the defender's replies.

use super::vcf::{ANY_PLIES, Fours, VcfSolver, fewer};
use super::zone;
use crate::engine::duel::SearchBoard;
use crate::engine::flags::{FIVE, FOUR, WIN};
use crate::engine::vcf::Win;
use crate::geometry::{MOST_POINTS, Points, members};
use crate::rules::patterns::class;
use crate::{Colour, Point};
use bitply_core::BitGrid;
use bitply_core::hash::mix;
use bitply_search::{
    Budget, Candidate, Dfpn, DfpnTable, Duel, Expansion, KeyMap, PRIOR_UNIT, Proof, ProofGraph, Score,
};

/// A count of moves that is never used up.
pub const ANY: u8 = u8::MAX;
/// Against a quiet move, so many replies are tried before all the others.
const FIRST_REPLIES: usize = 2;
/// A win by a quiet move is no shorter than this, unless the defender is in zugzwang.
const QUIET_PLIES: u32 = 7;
/// That takes a board with no more empty points than this.
pub const ZUGZWANG_POINTS: usize = 16;

/// What a position that needs the NNUE counts for, beside a four.
const NNUE_NODES: u64 = 20;

// The logarithm of a move's initial proof number is a sum of these terms.
/// For each nat by which its prior is below the highest, as an attack and as a defence.
const PER_NAT: [f32; 2] = [0.7, 1.5];
/// For each logit by which the attacker's value is below that of a sure win.
const PER_LOGIT: f32 = 0.8;
const SURE_LOGITS: f32 = 6.0;
/// For each ply from the root, which also keeps the wins short.
const PER_PLY: f32 = 0.2;
/// For a four. Most do nothing, and they can be played in any order.
const FOR_A_FOUR: f32 = 0.5;
/// For any other move, where a killer can be played. A killer keeps only a share of its terms.
const FOR_NO_KILLER: f32 = 1.0;
const KILLERS_SHARE: f32 = 0.3;

/// What one attempt may store: at most 90 MB of each.
const MOST_NODES: u32 = 1_000_000;
const MOST_EDGES: usize = 7_000_000;

/// Which wins a search looks for.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    /// Try every move and every VCF, so that a failure is a proof. Otherwise a move must make an open two or more, and
    /// each four of a VCF must depend on the one before.
    pub is_complete: bool,
    /// The nodes of each VCF search.
    pub vcf_budget: u64,
    pub allowance: Allowance,
    pub plies: u32,
    /// The only move to try at the root.
    pub first: Option<Point>,
}

/// The most moves of the attacker's, along any line.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    /// Those that are neither a four nor a forced block.
    pub free: u8,
    /// Those after which the attacker threatens no VCF.
    pub quiet: u8,
}

#[derive(Clone, Copy)]
struct Move {
    point: Point,
    answers_quiet_move: bool,
}

/// One df-pn search, which can be paused.
pub struct Attempt {
    pub scope: Scope,
    table: DfpnTable<Move>,
    was_cut_short: bool,
}

impl Attempt {
    pub fn new(scope: Scope) -> Self {
        Self { scope, table: DfpnTable::default(), was_cut_short: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Won,
    /// Its scope has no win.
    Failed,
    Open,
    OutOfMemory,
}

/// What all searches of one position share.
pub struct Prover {
    pub state: SearchBoard,
    pub vcf: VcfSolver,
    /// The attacker's moves in the positions that are won, but not by a VCF.
    pub wins: KeyMap<Win>,
    /// For each ply, the last two moves that were proven there. They often win against the next reply too.
    killers: Vec<[Option<Point>; 2]>,
    candidates: Vec<Candidate<Point>>,
}

impl Prover {
    pub fn new(state: SearchBoard, vcf: VcfSolver) -> Self {
        Self { state, vcf, wins: KeyMap::default(), killers: vec![[None; 2]; MOST_POINTS + 3], candidates: Vec::new() }
    }

    /// Goes on with an attempt for about so many nodes.
    pub fn resume(&mut self, attempt: &mut Attempt, nodes: u64) -> Progress {
        let (scope, attacker) = (attempt.scope, self.state.board.to_move);
        let last_node = self.vcf.nodes.saturating_add(nodes);
        let mut dfpn = Dfpn::default();
        dfpn.max_nodes = MOST_NODES;
        dfpn.max_edges = MOST_EDGES;
        self.vcf.was_cut_short = false;
        let graph = &mut Vct { prover: self, scope, attacker, allowances: vec![scope.allowance], last_node };
        let proof = dfpn.resume(&mut attempt.table, graph, Budget::default());
        let is_spent = graph.should_stop();
        attempt.was_cut_short |= self.vcf.was_cut_short;
        match proof {
            Proof::Proven(_) => Progress::Won,
            // A failure proves nothing if a VCF search was cut short, so it starts again with a larger budget.
            Proof::Disproven if scope.is_complete && attempt.was_cut_short => {
                *attempt = Attempt::new(Scope { vcf_budget: scope.vcf_budget.saturating_mul(8), ..scope });
                Progress::Open
            }
            Proof::Disproven => Progress::Failed,
            Proof::Unknown if is_spent => Progress::Open,
            Proof::Unknown => Progress::OutOfMemory,
        }
    }

    /// The shortest win that has been found from the current position.
    pub fn known_win(&mut self) -> Option<Win> {
        let by_threats = self.wins.get(&self.state.board.key).copied();
        self.vcf.known_win(&mut self.state.board).into_iter().chain(by_threats).min_by_key(|win| win.plies)
    }
}

struct Vct<'a> {
    prover: &'a mut Prover,
    scope: Scope,
    attacker: Colour,
    /// What is left at each ply on the way from the root.
    allowances: Vec<Allowance>,
    last_node: u64,
}

fn nats(prior: i16) -> f32 {
    f32::from(prior) / PRIOR_UNIT as f32
}

impl Vct<'_> {
    fn allowance(&self) -> Allowance {
        self.allowances[self.allowances.len() - 1]
    }

    fn plies_left(&self) -> u32 {
        fewer(self.scope.plies, self.prover.state.board.depth as u32)
    }

    fn vcf(&mut self, plies: u32) -> Option<Win> {
        let fours = if self.scope.is_complete { Fours::All } else { Fours::InLine };
        self.prover.vcf.win(&mut self.prover.state.board, fours, plies, self.scope.vcf_budget)
    }

    fn may_be_quiet(&self, plies: u32) -> bool {
        self.allowance().quiet > 0 && (plies >= QUIET_PLIES || self.prover.state.board.empty_count <= ZUGZWANG_POINTS)
    }

    fn attacks(&mut self, plies: u32) -> Points {
        let (is_free, may_be_quiet) = (self.allowance().free > 0, self.may_be_quiet(plies));
        let (board, attacker) = (&mut self.prover.state.board, self.attacker);
        if let Some(first) = self.scope.first.filter(|_| board.depth == 0) {
            return Points::EMPTY.with(first.cell());
        } else if board.has(!attacker, FIVE) {
            return board.blocks();
        } else if !is_free || (plies < 5 && !may_be_quiet) {
            return Points::EMPTY;
        }
        let (is_pressed, is_complete) = (board.has(!attacker, WIN), self.scope.is_complete);
        let mut points = match is_pressed {
            true => board.defences(),
            false => board.allowed(if is_complete { board.empty } else { board.near_stones() }),
        };
        if !is_complete && !is_pressed && !may_be_quiet {
            let is_active =
                |&point: &Point| board.classes(point, attacker).iter().any(|&class| class >= class::OPEN_TWO);
            points = members(&points).filter(is_active).map(Point::cell).collect();
        }
        points
    }

    /// Lists the points in `candidates`, each with how far its prior is below the highest.
    fn list(&mut self, points: &Points) {
        let candidates = &mut self.prover.candidates;
        candidates.clear();
        if points.count() < 2 {
            return candidates.extend(members(points).map(|mv| Candidate { mv, prior: 0 }));
        }
        self.prover.state.list(points, candidates);
        let highest = candidates.iter().map(|candidate| candidate.prior).max().unwrap_or(0);
        candidates.iter_mut().for_each(|candidate| candidate.prior = highest.saturating_sub(candidate.prior));
    }

    fn expand_attack(&mut self, mut visit: impl FnMut(Move, u16)) -> Expansion {
        let plies = self.plies_left();
        let known = self.prover.wins.get(&self.prover.state.board.key).copied().filter(|win| win.plies <= plies);
        if let Some(win) = known.or_else(|| self.vcf(plies)) {
            return Expansion::Proven(win.plies);
        } else if plies < 2 {
            return Expansion::Disproven;
        }
        let points = self.attacks(plies);
        self.list(&points);
        let mut common = PER_PLY * self.prover.state.board.depth as f32;
        if points.count() > 1 {
            self.prover.vcf.count(NNUE_NODES);
            let logit = self.prover.state.evaluate().points() as f32 / Score::POINTS_PER_LOGIT;
            common += PER_LOGIT * (SURE_LOGITS - logit).max(0.0);
        }
        let board = &self.prover.state.board;
        let killers = [self.prover.killers[board.depth], self.prover.killers[board.depth.saturating_sub(2)]];
        let has_killer = killers.as_flattened().iter().flatten().any(|killer| points.contains(killer.cell()));
        for &Candidate { mv: point, prior } in &self.prover.candidates {
            let for_four = if board.has_at(point, self.attacker, FOUR) { FOR_A_FOUR } else { 0.0 };
            let own = match (PER_NAT[0] * nats(prior) + for_four, killers.as_flattened().contains(&Some(point))) {
                (own, true) => KILLERS_SHARE * own,
                (own, false) => own + if has_killer { FOR_NO_KILLER } else { 0.0 },
            };
            visit(Move { point, answers_quiet_move: false }, (common + own).exp() as u16);
        }
        Expansion::Complete
    }

    fn expand_defence(&mut self, mut visit: impl FnMut(Move, u16)) -> Expansion {
        let (plies, attacker, board) = (self.plies_left(), self.attacker, &mut self.prover.state.board);
        if board.empty_count == 0 || board.has(!attacker, FIVE) {
            return Expansion::Disproven;
        } else if board.empty_count <= ZUGZWANG_POINTS && board.allowed(board.empty).is_empty() {
            return Expansion::Proven(1);
        } else if plies < 2 {
            return Expansion::Disproven;
        } else if board.has(attacker, FIVE) {
            let blocks = board.blocks();
            members(&blocks).for_each(|point| visit(Move { point, answers_quiet_move: false }, 1));
            return if blocks.is_empty() { Expansion::Proven(2) } else { Expansion::Complete };
        }
        board.pass();
        let threat =
            self.vcf(fewer(plies, 1)).map(|_| zone::replies(&mut self.prover.state.board, &mut self.prover.vcf));
        self.prover.state.board.pass();
        if (threat.is_none() && !self.may_be_quiet(plies + 1)) || self.vcf(ANY_PLIES).is_some() {
            return Expansion::Disproven;
        }
        let (board, answers_quiet_move) = (&mut self.prover.state.board, threat.is_none());
        if board.allowed(board.empty).is_empty() {
            return Expansion::Proven(1);
        }
        let (points, is_partial) = match threat {
            Some(replies) => (board.allowed(replies.points & board.empty), replies.is_partial),
            None => (board.allowed(board.near_stones()), true),
        };
        self.list(&points);
        self.prover.vcf.count(NNUE_NODES);
        let candidates = &mut self.prover.candidates;
        if answers_quiet_move {
            candidates.sort_unstable_by_key(|candidate| (candidate.prior, candidate.mv));
            candidates.truncate(FIRST_REPLIES);
        }
        for &Candidate { mv: point, prior } in &*candidates {
            visit(Move { point, answers_quiet_move }, (PER_NAT[1] * nats(prior)).exp() as u16);
        }
        if is_partial || points.is_empty() { Expansion::Partial } else { Expansion::Complete }
    }
}

impl ProofGraph for Vct<'_> {
    type Move = Move;

    fn key(&self) -> u64 {
        let Allowance { free, quiet } = self.allowance();
        self.prover.state.board.key ^ mix(u64::from(free) << 40 | u64::from(quiet) << 32)
    }

    fn is_attackers_turn(&self) -> bool {
        self.prover.state.board.to_move == self.attacker
    }

    fn expand(&mut self, visit: impl FnMut(Move, u16)) -> Expansion {
        self.prover.vcf.count(2);
        if self.is_attackers_turn() { self.expand_attack(visit) } else { self.expand_defence(visit) }
    }

    fn widen(&mut self, tried: impl Iterator<Item = Move>, mut visit: impl FnMut(Move, u16)) {
        let board = &mut self.prover.state.board;
        let (mut others, mut answers_quiet_move) = (board.allowed(board.empty), false);
        for mv in tried {
            others.remove(mv.point.cell());
            answers_quiet_move = mv.answers_quiet_move;
        }
        self.list(&others);
        for &Candidate { mv: point, prior } in &self.prover.candidates {
            visit(Move { point, answers_quiet_move }, 1 + nats(prior) as u16);
        }
    }

    fn note_proof(&mut self, Move { point, .. }: Move, plies: u32) {
        if self.is_attackers_turn() {
            let (board, win) = (&self.prover.state.board, Win { point, plies });
            let known = self.prover.wins.entry(board.key).or_insert(win);
            *known = if plies < known.plies { win } else { *known };
            let killers = &mut self.prover.killers[board.depth];
            if killers[0] != Some(point) && !board.has(!self.attacker, FIVE) {
                *killers = [Some(point), killers[0]];
            }
        }
    }

    fn play(&mut self, Move { point, answers_quiet_move }: Move) {
        let (Allowance { free, quiet }, board) = (self.allowance(), &self.prover.state.board);
        let is_free =
            self.is_attackers_turn() && !board.has_at(point, self.attacker, FOUR) && !board.has(!self.attacker, FIVE);
        let spend = |left: u8, is_spent: bool| if left == ANY { ANY } else { left.saturating_sub(is_spent.into()) };
        self.allowances.push(Allowance { free: spend(free, is_free), quiet: spend(quiet, answers_quiet_move) });
        self.prover.state.play(point);
    }

    fn undo(&mut self) {
        self.allowances.pop();
        self.prover.state.undo();
    }

    fn should_stop(&self) -> bool {
        self.prover.vcf.is_past_limit || self.prover.vcf.nodes >= self.last_node
    }
}
