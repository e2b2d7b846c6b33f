//! The [`Duel`] for alpha-beta: threat-based move generation, the NNUE, and a short VCF search at the leaves.

use super::accumulator::Accumulator;
use super::board::Board;
use super::cache::Cache;
use super::flags::{FIVE, WIN};
use super::network::Network;
use super::vcf::quick_vcf;
use crate::geometry::{MOST_POINTS, NUMBERS, Points, members};
use crate::{Point, Position, Weights};
use bitply_core::BitGrid;
use bitply_core::simd::Isa;
use bitply_search::{Candidate, Duel, Score, Standing};
use std::sync::Arc;

/// The node budget of the VCF search at each position.
const VCF_BUDGET: u32 = 44;
/// No two priors are further apart.
const ANY_GAP: i32 = 1 << 16;

/// What a search starts from. The network is the one for the position's rule.
pub struct Root {
    pub position: Position,
    pub network: Arc<Network>,
}

pub struct SearchBoard {
    pub board: Board,
    pub(super) accumulator: Accumulator,
    cache: Cache,
}

impl Root {
    pub fn new(position: &Position, weights: &Weights) -> Self {
        Self { position: *position, network: weights.network(position.rule()) }
    }
}

impl SearchBoard {
    pub fn new(root: &Root, isa: Isa) -> Self {
        let board = Board::new(&root.position, isa);
        Self { accumulator: Accumulator::new(root.network.clone(), &board), board, cache: Cache::new() }
    }

    /// Lists these empty points with their priors.
    pub fn list(&mut self, points: &Points, list: &mut Vec<Candidate<Point>>) {
        self.accumulator.list(&self.board, points, ANY_GAP, list);
    }
}

impl Board {
    #[inline]
    pub fn standing(&mut self) -> Standing {
        let own = self.to_move;
        if self.has_ended() {
            Standing::Decided(Score::loss_in(0))
        } else if self.has(own, FIVE) {
            Standing::Decided(Score::win_in(1))
        } else if self.has(!own, FIVE) {
            let can_block = self.only_block().is_some() || !self.blocks().is_empty();
            if can_block { Standing::Forced } else { Standing::Decided(Score::loss_in(2)) }
        } else if self.has(own, WIN) {
            Standing::Decided(Score::win_in(3))
        } else if self.has(!own, WIN) {
            if self.has_defence() { Standing::Pressed } else { Standing::Decided(Score::loss_in(4)) }
        } else if self.empty_count == 0 {
            Standing::Decided(Score::DRAW)
        } else {
            Standing::Free
        }
    }

    #[inline]
    pub fn numbered(&mut self, number: u16) -> Option<Point> {
        let point = Point::numbered(number.into());
        (self.empty.contains(point.cell()) && self.allows(point)).then_some(point)
    }

    /// A VCF that is found within this many fours.
    #[inline]
    pub fn quick_win(&mut self, fours: u32) -> Option<(Point, Score)> {
        quick_vcf(self, fours).map(|win| (win.point, Score::win_in(win.plies)))
    }

    /// The only moves that make sense, if either side is about to win.
    #[inline]
    fn urgent_moves(&mut self) -> Option<Points> {
        let own = self.to_move;
        if self.has(own, FIVE) {
            Some(self.with(own, FIVE))
        } else if self.has(!own, FIVE) {
            Some(self.blocks())
        } else if self.has(own, WIN) {
            Some(self.with(own, WIN))
        } else {
            self.has(!own, WIN).then(|| self.defences())
        }
    }

    /// The moves that a search considers. Where none helps, the first of these is still a move to make:
    /// a block of some threat, the middle of an empty board, an allowed point, any point.
    #[inline]
    pub fn candidates(&mut self) -> Points {
        let candidates = self.urgent_moves().unwrap_or_else(|| self.allowed(self.near_stones()));
        if !candidates.is_empty() {
            return candidates;
        }
        let (opponent, centre) = (!self.to_move, Points::EMPTY.with(self.size.centre().cell()) & self.empty);
        let resorts = [self.with(opponent, FIVE), self.with(opponent, WIN), self.near_stones(), centre, self.empty];
        resorts.into_iter().map(|points| self.allowed(points)).find(|points| !points.is_empty()).unwrap_or(self.empty)
    }
}

impl Duel for SearchBoard {
    type Position = Root;
    type Move = Point;
    const MOVE_NUMBERS: usize = NUMBERS;
    const MAX_MOVES: usize = MOST_POINTS;

    fn reset(&mut self, root: &Root) {
        self.board.reset(&root.position);
        if !Arc::ptr_eq(&self.accumulator.network, &root.network) {
            self.accumulator.network = root.network.clone();
            self.cache.clear();
        }
        self.accumulator.reset(&self.board);
    }

    #[inline]
    fn play(&mut self, point: Point) {
        self.cache.prefetch(self.board.key_after(point));
        self.board.play(point);
    }

    #[inline]
    fn undo(&mut self) {
        self.accumulator.before_undo(&self.board);
        self.board.undo();
    }

    #[inline]
    fn key(&self) -> u64 {
        self.board.key
    }

    #[inline]
    fn number(point: Point) -> u16 {
        point.number() as u16
    }

    #[inline]
    fn numbered(&mut self, number: u16) -> Option<Point> {
        self.board.numbered(number)
    }

    #[inline]
    fn standing(&mut self) -> Standing {
        self.board.standing()
    }

    fn moves(&mut self, list: &mut Vec<Candidate<Point>>) {
        let candidates = self.board.candidates();
        self.list(&candidates, list);
    }

    #[inline]
    fn likely_moves(&mut self, list: &mut Vec<Candidate<Point>>, gap: i32) -> bool {
        if self.board.has(!self.board.to_move, FIVE) {
            // A forced reply needs no prior, so the accumulator need not be updated.
            match self.board.only_block() {
                Some(mv) => list.push(Candidate { mv, prior: 0 }),
                None => list.extend(members(&self.board.blocks()).map(|mv| Candidate { mv, prior: 0 })),
            }
            return false;
        }
        let all = self.board.candidates();
        let is_pressed = self.board.has(!self.board.to_move, WIN);
        self.accumulator.list(&self.board, &all, if is_pressed { ANY_GAP } else { gap }, list)
    }

    #[inline]
    fn evaluate(&mut self) -> Score {
        if let Some(points) = self.cache.value(self.board.key) {
            return Score::estimate(points.into());
        }
        let score = Score::estimate(self.accumulator.value(&self.board));
        self.cache.set_value(self.board.key, score.points() as i16);
        score
    }

    #[inline]
    fn quick_win(&mut self) -> Option<(Point, Score)> {
        if self.cache.has_no_vcf(self.board.key) {
            return None;
        }
        let win = self.board.quick_win(VCF_BUDGET);
        if win.is_none() {
            self.cache.set_no_vcf(self.board.key);
        }
        win
    }
}
