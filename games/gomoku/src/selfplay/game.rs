//! One self-play game, with policy targets and TD(λ) value targets.

use crate::either::{AnySearch, imbalance};
use crate::engine::board::Board;
use crate::geometry::members;
use crate::openings::random_opening;
use crate::{Colour, Point, Position, Rule, Size};
use bitply_core::simd::Isa;
use bitply_core::{BitGrid, Rng};
use bitply_search::{Budget, Observer, Search, Standing};

/// The λ of the value targets: the share that comes from the next position's target, and not from the search.
const LAMBDA: f32 = 0.7;
/// The share of exploratory moves. A search meets many positions that best play does not reach.
const EXPLORATION_RATE: f64 = 0.06;
/// A game this long is adjudicated a draw.
const MOST_PLIES: usize = 120;
/// The most even of so many openings is played.
const OPENING_TRIES: usize = 4;

/// What a network should give for a position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    /// `None` where every move loses.
    pub best: Option<Point>,
    /// The expected score of the side to move, out of [`WHOLE`](Self::WHOLE).
    pub value: u16,
}

impl Target {
    const WHOLE: f32 = 65_534.0;

    pub fn new(best: Option<Point>, share: f32) -> Self {
        Self { best, value: (share * Self::WHOLE).round() as u16 }
    }

    /// The value, from 0 to 1.
    pub fn share(self) -> f32 {
        f32::from(self.value) / Self::WHOLE
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ply {
    pub point: Point,
    /// For the position before the move. The opening has none, and a position with a forced reply is never evaluated.
    pub target: Option<Target>,
}

/// The moves from the empty board.
#[derive(Clone, Debug, PartialEq)]
pub struct Game {
    pub rule: Rule,
    pub size: Size,
    pub plies: Box<[Ply]>,
}

impl Game {
    /// The plies that have a target.
    pub fn samples(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.plies.len()).filter(|&ply| self.plies[ply].target.is_some())
    }

    /// The position before a ply.
    pub fn position(&self, ply: usize) -> Position {
        let mut position = Position::new(self.size, self.rule);
        self.plies[..ply].iter().for_each(|ply| position.put(ply.point));
        position
    }
}

/// The game, and Black's score. `on_sample` is called as each position with a target is searched, with its best move.
#[allow(clippy::too_many_arguments)]
pub fn play<S: Search<Position = Position, Move = Point> + 'static>(
    engine: &mut S,
    size: Size,
    rule: Rule,
    budget: Budget,
    should_stop: &(dyn Fn() -> bool + Sync),
    isa: Isa,
    rng: &mut Rng,
    mut on_sample: impl FnMut(&mut S, Option<Point>),
) -> (Game, f32) {
    engine.clear();
    let openings = [(); OPENING_TRIES].map(|()| random_opening(size, rule, rng));
    let (opening, mut position) =
        openings.into_iter().min_by_key(|opening| imbalance(engine, &opening.1, 1)).expect("there are some");
    let mut plies = Vec::from_iter(opening.into_iter().map(|point| Ply { point, target: None }));
    let (mut board, mut is_won) = (Board::new(&position, isa), false);
    let last_value = loop {
        let standing = board.standing();
        if let Standing::Decided(score) = standing {
            break Some(score.expectation() as f32);
        } else if board.depth == MOST_PLIES {
            break None;
        }
        let is_forced = standing == Standing::Forced;
        let mut ply = match is_forced.then(|| board.only_block()).flatten() {
            Some(point) => Ply { point, target: None },
            None => {
                let observer = Observer::until(should_stop);
                let Some(analysis) = engine.analyze(&position, budget, rng, observer) else { break None };
                let (point, value) = (analysis.best, analysis.score().expectation() as f32);
                Ply { point, target: (!is_forced).then(|| Target::new((value > 0.0).then_some(point), value)) }
            }
        };
        if let Some(target) = ply.target {
            on_sample(engine, target.best);
            is_won = board.quick_win(50).is_some();
            if !is_won && rng.unit() < EXPLORATION_RATE {
                ply.point = exploratory_move(engine, &position, &mut board, rng).unwrap_or(ply.point);
            }
        }
        plies.push(ply);
        if is_won {
            break None;
        }
        position = position.play_unchecked(ply.point, isa);
        if let Some(outcome) = position.outcome() {
            break Some(outcome.winner().map_or(0.5, |winner| f32::from(winner == position.to_move())));
        }
        board.play(ply.point);
    };
    take_lambda_returns(&mut plies, last_value);
    let result = last_value.unwrap_or(if is_won { 1.0 } else { 0.5 });
    (Game { rule, size, plies: plies.into() }, if position.to_move() == Colour::Black { result } else { 1.0 - result })
}

/// One of the moves that look best at depth 1, or now and then any.
fn exploratory_move(engine: &mut AnySearch, position: &Position, board: &mut Board, rng: &mut Rng) -> Option<Point> {
    if rng.below(4) == 0 {
        let candidates = board.candidates();
        return members(&candidates).nth(rng.below(candidates.count() as u32) as usize);
    }
    let lines = engine.analyze(position, Budget::depth(1).with_lines(6), rng, Observer::default())?.moves;
    Some(lines[rng.below(lines.len() as u32) as usize].mv)
}

/// `next` is the value of the position after the last ply, for the side to move there.
fn take_lambda_returns(plies: &mut [Ply], mut next: Option<f32>) {
    for Ply { point, target } in plies.iter_mut().rev() {
        next = next.map(|value| 1.0 - value);
        if let Some(target) = target {
            // What follows an exploratory move says nothing about this position.
            let (value, is_on_policy) = (target.share(), target.best == Some(*point));
            let later = next.filter(|_| is_on_policy && value < 1.0).unwrap_or(value);
            *target = Target::new(target.best, value + LAMBDA * (later - value));
            next = Some(target.share());
        }
    }
}
