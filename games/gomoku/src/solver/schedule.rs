//! Which searches the solver runs, and for how long. No one of them suits every position, so they take turns.

use super::Shortest;
use super::vcf::{ANY_PLIES, Fours};
use super::vct::{ANY, Allowance, Attempt, Progress, Prover, Scope, ZUGZWANG_POINTS};
use crate::{Engine, Point, Position, Rule};
use bitply_core::Rng;
use bitply_search::{Analysis, Budget, Observer, Score, Search};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The nodes of the first turn. Each round is half as long again as the one before.
const FIRST_TURN: u64 = 4_000;
/// The nodes of the VCF search that comes before all else.
const ROOT_VCF_NODES: u64 = 20_000;
/// Once there is no VCT, a win by a quiet move is looked for for so many more nodes.
const NODES_AFTER_DISPROOF: u64 = 1_000_000;
/// With fewer empty points than this, the quiet search has left alpha-beta nothing to add.
const CROWDED: usize = 20;
/// A shorter win is looked for as long as the first took to find, but for at least so many nodes.
const LEAST_SHORTENING: u64 = 100_000;
/// What a node of alpha-beta counts for.
const ENGINE_NODE: u64 = 4;
const ENGINE_MEMORY: usize = 4 << 20;

/// Threats that are easily seen.
const LIKELY_THREATS: Scope = Scope {
    is_complete: false,
    vcf_budget: 40,
    allowance: Allowance { free: ANY, quiet: 0 },
    plies: ANY_PLIES,
    first: None,
};
const ALL_THREATS: Scope = Scope { is_complete: true, vcf_budget: 1_000, ..LIKELY_THREATS };
/// The "three-move" wins of puzzle books: two moves, of which one may be quiet, and then a VCF.
const THREE_MOVES: Scope = Scope { allowance: Allowance { free: 2, quiet: 1 }, ..LIKELY_THREATS };
/// The most free moves that such a search grows to.
const MOST_FREE: u8 = 4;
const ALL_MOVES: Scope = Scope { allowance: Allowance { free: ANY, quiet: ANY }, ..ALL_THREATS };

impl Prover {
    /// Whether there is a VCF. `None` if a limit comes first.
    pub fn find_vcf(&mut self) -> Option<bool> {
        self.vcf_within(ANY_PLIES, u64::MAX)
    }

    fn vcf_within(&mut self, plies: u32, nodes: u64) -> Option<bool> {
        self.vcf.was_cut_short = false;
        let is_won = self.vcf.win(&mut self.state.board, Fours::All, plies, nodes).is_some();
        (is_won || !self.vcf.was_cut_short).then_some(is_won)
    }

    /// Whether a win is found, or else there is no VCT. `None` if a limit comes first.
    pub fn find_win(&mut self, position: &Position) -> Option<bool> {
        if self.vcf_within(ANY_PLIES, ROOT_VCF_NODES) == Some(true) {
            return Some(true);
        }
        let (mut threats, mut quiet) = (Some(Attempt::new(LIKELY_THREATS)), Some(Attempt::new(THREE_MOVES)));
        let (mut engine, mut hinted) = (None, None::<Attempt>);
        let (mut turn, mut disproven_at) = (FIRST_TURN, None);
        let is_over = |prover: &Self, disproven_at: Option<u64>| {
            prover.vcf.is_past_limit
                || disproven_at.is_some_and(|nodes| prover.vcf.nodes > nodes + NODES_AFTER_DISPROOF)
        };
        while !is_over(self, disproven_at) && (threats.is_some() || disproven_at.is_some()) {
            if let Some(attempt) = &mut threats {
                match self.resume(attempt, 3 * turn) {
                    Progress::Won => return Some(true),
                    Progress::Failed if !attempt.scope.is_complete => *attempt = Attempt::new(ALL_THREATS),
                    Progress::Failed => (threats, disproven_at) = (None, Some(self.vcf.nodes)),
                    Progress::OutOfMemory => threats = None,
                    Progress::Open => {}
                }
            }
            if let Some(attempt) = &mut quiet {
                let mut scope = attempt.scope;
                match self.resume(
                    attempt,
                    if scope.allowance.free == THREE_MOVES.allowance.free { 2 * turn } else { turn / 2 },
                ) {
                    Progress::Won => return Some(true),
                    Progress::Open => {}
                    Progress::Failed | Progress::OutOfMemory => {
                        scope.allowance.free += 1;
                        quiet = (scope.allowance.free <= MOST_FREE).then(|| Attempt::new(scope));
                    }
                }
            }
            if hinted.is_none() && turn > 4 * FIRST_TURN {
                let first = self.engines_win(&mut engine, position, turn / ENGINE_NODE);
                let allowance = Allowance { free: ANY, quiet: 2 };
                hinted = first.map(|_| Attempt::new(Scope { allowance, first, ..LIKELY_THREATS }));
            }
            if let Some(attempt) = &mut hinted {
                match self.resume(attempt, 3 * turn) {
                    Progress::Won => return Some(true),
                    Progress::Open => {}
                    Progress::Failed | Progress::OutOfMemory => hinted = None,
                }
            }
            if quiet.is_none() && disproven_at.is_some() && self.state.board.empty_count < CROWDED {
                break;
            }
            turn = turn.saturating_add(turn / 2).min(1 << 22);
        }
        disproven_at.map(|_| false)
    }

    /// The move by which alpha-beta sees a win. That is no proof, as it leaves out far replies.
    fn engines_win(&mut self, engine: &mut Option<Engine>, position: &Position, nodes: u64) -> Option<Point> {
        if engine.is_none() {
            let mut config = Engine::default_config();
            config.memory = ENGINE_MEMORY;
            *engine = Engine::new(config, self.state.board.isa).ok();
        }
        let is_win =
            |analysis: &Analysis<Point>| analysis.score().plies_to_end().is_some() && analysis.score() > Score::DRAW;
        let (has_win, vcf) = (AtomicBool::new(false), &self.vcf);
        let show = &mut |analysis: &Analysis<Point>| has_win.store(is_win(analysis), Relaxed);
        let should_stop = || has_win.load(Relaxed) || vcf.is_out_of_time();
        let budget = Budget::count(nodes.min(vcf.nodes_left() / ENGINE_NODE).max(1));
        let analysis = engine.as_mut()?.analyze(
            position,
            budget,
            &mut Rng::new(0),
            Observer::until(&should_stop).showing(show),
        )?;
        self.vcf.count(ENGINE_NODE * analysis.nodes);
        is_win(&analysis).then_some(analysis.best)
    }

    /// The limit of plies for a win that is shorter than the one that is known.
    fn shorter(&mut self) -> u32 {
        self.known_win().map_or(0, |win| win.plies.saturating_sub(2))
    }

    /// Spends a little more on looking for a shorter win. A depth-first search takes many fours that do nothing.
    pub fn shorten(&mut self, fours_only: bool) {
        let last_node = self.vcf.nodes + self.vcf.nodes.max(LEAST_SHORTENING);
        let scopes = if fours_only { &[][..] } else { &[LIKELY_THREATS, THREE_MOVES] };
        loop {
            let (plies, nodes) = (self.shorter(), last_node.saturating_sub(self.vcf.nodes));
            if plies < 3 || nodes == 0 || self.vcf.is_past_limit {
                return;
            }
            let is_shorter = self.vcf_within(plies, nodes / 4 + 1) == Some(true)
                || scopes
                    .iter()
                    .any(|&scope| self.resume(&mut Attempt::new(Scope { plies, ..scope }), nodes / 2) == Progress::Won);
            if !is_shorter {
                return;
            }
        }
    }

    /// Whether the scope has a win. `None` if a limit comes first.
    fn decide(&mut self, scope: Scope) -> Option<bool> {
        let mut attempt = Attempt::new(scope);
        while !self.vcf.is_past_limit {
            match self.resume(&mut attempt, u64::MAX) {
                Progress::Won => return Some(true),
                Progress::Failed => return Some(false),
                Progress::OutOfMemory => break,
                Progress::Open => {}
            }
        }
        None
    }

    /// Shortens the known win until no shorter one exists, among ever more kinds of win.
    pub fn prove_shortest(&mut self, fours_only: bool) -> Option<Shortest> {
        loop {
            let plies = self.shorter();
            let is_shorter = match fours_only {
                _ if plies == 0 => false,
                true => self.vcf_within(plies, u64::MAX)?,
                false => self.decide(Scope { plies, ..ALL_THREATS })?,
            };
            if !is_shorter {
                break;
            }
        }
        if fours_only {
            return Some(Shortest::ByFours);
        }
        // A win by zugzwang ends with Black's forbidden move, and so has an even length.
        let (known, board) = (self.known_win().map_or(0, |win| win.plies), &self.state.board);
        let may_be_even = board.rule == Rule::Renju && board.empty_count <= ZUGZWANG_POINTS + known as usize;
        // Each limit costs a hundred times the one before, and the first that has a win has the shortest.
        for plies in (2..known).filter(|plies| plies % 2 == 1 || may_be_even) {
            match self.decide(Scope { plies, ..ALL_MOVES }) {
                Some(true) => break,
                Some(false) => {}
                None => return Some(Shortest::ByThreats),
            }
        }
        Some(Shortest::OfAll)
    }
}
