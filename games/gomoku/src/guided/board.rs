//! The engine's board and its threats, with a network for the priors, and a short alpha-beta search beside it for the
//! value.

use super::LeafSearch;
use super::network::{planes, planes_of};
use crate::engine::board::Board;
use crate::engine::flags::FIVE;
use crate::geometry::{MOST_POINTS, NUMBERS, members};
use crate::{Engine, Point, Position};
use bitply_core::simd::Isa;
use bitply_nn::{Incremental, Output};
use bitply_search::{Budget, Candidate, ConfigError, Duel, PRIOR_UNIT, Score, Standing};

/// An evaluation costs as much as a thousand fours, so the VCF search gets a larger budget than alpha-beta's.
const VCF_BUDGET: u32 = 200;
/// What the best move of the leaf search gains in its prior, in nats.
const BEST_MOVE_BONUS: f32 = 2.0;

pub struct NetworkBoard {
    board: Board,
    /// It is made for the board's size.
    pub evaluator: Option<Incremental>,
    input: Vec<u32>,
    /// The keys of the positions on the way from the root.
    keys: Vec<u64>,
    is_evaluated: bool,
    pub engine: Engine,
    pub leaf_search: LeafSearch,
    /// The root, and the positions on the way from it.
    positions: Vec<Position>,
    /// The leaf search's move and score for the last of those, once it has run.
    searched: Option<(Point, Score)>,
}

impl NetworkBoard {
    pub fn new(position: &Position, table_bytes: usize, isa: Isa) -> Result<Self, ConfigError> {
        let mut config = Engine::default_config();
        config.memory = table_bytes;
        Ok(Self {
            board: Board::new(position, isa),
            evaluator: None,
            input: Vec::with_capacity(MOST_POINTS),
            keys: Vec::with_capacity(MOST_POINTS),
            is_evaluated: false,
            engine: Engine::new(config, isa)?,
            leaf_search: LeafSearch::default(),
            positions: Vec::with_capacity(MOST_POINTS + 1),
            searched: None,
        })
    }

    /// `None` if there is no leaf search, or the reply is forced.
    fn search_leaf(&mut self) -> Option<(Point, Score)> {
        if self.searched.is_none() && self.leaf_search.nodes > 0 && !self.board.has(!self.board.to_move, FIVE) {
            let analysis = self.engine.search(self.positions.last()?, Budget::count(self.leaf_search.nodes))?;
            self.searched = Some((analysis.best, analysis.score()));
        }
        self.searched
    }

    fn forget_position(&mut self) {
        self.is_evaluated = false;
        self.searched = None;
    }

    fn cell(&self, point: Point) -> usize {
        point.y() * self.board.size.width() + point.x()
    }

    fn output(&mut self) -> &Output {
        let evaluator = self.evaluator.as_mut().expect("the engine has prepared it");
        if !std::mem::replace(&mut self.is_evaluated, true) {
            evaluator.evaluate(
                &self.input,
                self.board.to_move as usize,
                self.board.key,
                self.keys.iter().rev().copied(),
            );
        }
        evaluator.output()
    }
}

impl Duel for NetworkBoard {
    type Position = Position;
    type Move = Point;
    const MOVE_NUMBERS: usize = NUMBERS;
    const MAX_MOVES: usize = MOST_POINTS;

    fn reset(&mut self, position: &Position) {
        self.board.reset(position);
        self.input.clear();
        self.input.extend(planes(position));
        self.keys.clear();
        self.positions.clear();
        self.positions.push(*position);
        self.forget_position();
    }

    fn play(&mut self, point: Point) {
        let cell = self.cell(point);
        self.input[cell] = planes_of(Some(self.board.to_move));
        self.forget_position();
        let mut position = self.positions[self.board.depth];
        position.put(point);
        self.positions.push(position);
        self.keys.push(self.board.key);
        self.board.play(point);
    }

    fn undo(&mut self) {
        let cell = self.cell(self.board.steps()[self.board.depth - 1].point);
        self.input[cell] = planes_of(None);
        self.forget_position();
        self.positions.pop();
        self.keys.pop();
        self.board.undo();
    }

    fn key(&self) -> u64 {
        self.board.key
    }

    fn number(point: Point) -> u16 {
        point.number() as u16
    }

    fn numbered(&mut self, number: u16) -> Option<Point> {
        self.board.numbered(number)
    }

    fn standing(&mut self) -> Standing {
        let standing = self.board.standing();
        let is_open =
            matches!(standing, Standing::Free | Standing::Pressed) && self.board.quick_win(VCF_BUDGET).is_none();
        match is_open.then(|| self.search_leaf()).flatten() {
            Some((_, score)) if score.plies_to_end().is_some() && score < Score::DRAW => Standing::Decided(score),
            _ => standing,
        }
    }

    fn moves(&mut self, list: &mut Vec<Candidate<Point>>) {
        let (candidates, width) = (self.board.candidates(), self.board.size.width());
        if self.board.has(!self.board.to_move, FIVE) {
            return list.extend(members(&candidates).map(|mv| Candidate { mv, prior: 0 }));
        }
        let best = self.search_leaf().map(|(best, _)| best);
        let policy = &self.output().policy;
        let bonus = |point: Point| if Some(point) == best { BEST_MOVE_BONUS } else { 0.0 };
        let logit = |point: Point| policy[point.y() * width + point.x()] + bonus(point);
        let highest = members(&candidates).map(logit).fold(f32::MIN, f32::max);
        list.extend(
            members(&candidates).map(|mv| Candidate { mv, prior: ((logit(mv) - highest) * PRIOR_UNIT as f32) as i16 }),
        );
    }

    fn evaluate(&mut self) -> Score {
        let by_network = self.output().value * Score::POINTS_PER_LOGIT;
        let by_search =
            self.search_leaf().map_or(by_network, |(_, score)| Score::estimate(score.points()).points() as f32);
        Score::estimate((by_network + self.leaf_search.share * (by_search - by_network)) as i32)
    }

    fn quick_win(&mut self) -> Option<(Point, Score)> {
        let is_win = |&(_, score): &(Point, Score)| score.plies_to_end().is_some() && score > Score::DRAW;
        self.board.quick_win(VCF_BUDGET).or_else(|| self.search_leaf().filter(is_win))
    }
}
