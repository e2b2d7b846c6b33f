//! Gomoku for the shared MCTS, with its random playouts.

use crate::geometry::MOST_POINTS;
use crate::rules::lines::Lines;
use crate::rules::patterns::Patterns;
use crate::{Colour, Outcome, Point, Position, Rule};
use bitply_core::simd::{Isa, Vector};
use bitply_core::{Rng, dispatch};
use bitply_search::{Game, Turn};

/// The rules as a [`Game`]. Black is player 0. A win is worth 1, and a draw half of that.
#[derive(Clone, Copy, Debug)]
pub struct Gomoku {
    isa: Isa,
}

impl Gomoku {
    /// Makes the tables of every rule, so that no search has to.
    pub fn new(isa: Isa) -> Self {
        Rule::ALL.iter().for_each(|&rule| _ = Patterns::of(rule));
        Self { isa }
    }

    /// Plays uniformly random moves to the end, and counts them.
    pub fn playout(&self, position: &Position, rng: &mut Rng) -> (Outcome, u32) {
        if let Some(outcome) = position.outcome() {
            return (outcome, 0);
        }
        let (outcome, moves) = playout(self.isa, position, u32::MAX, rng);
        (outcome.unwrap_or(Outcome::Full), moves)
    }
}

/// The outcome is `None` if the horizon came first.
#[inline(always)]
fn playout_kernel<V: Vector>(_: V::Cpu, position: &Position, horizon: u32, rng: &mut Rng) -> (Option<Outcome>, u32) {
    let (mut empty, mut count) = ([position.size().centre(); MOST_POINTS], 0);
    position.empty_points().for_each(|point| {
        empty[count] = point;
        count += 1;
    });
    let (mut lines, mut colour, rule) = (position.lines(), position.to_move(), position.rule());
    let most_moves = horizon.min(count as u32);
    for moves in 1..=most_moves {
        let mut index = rng.below(count as u32) as usize;
        if rule.has_fouls(colour) {
            index = match first_allowed(&mut lines, &mut empty[..count], index, rng) {
                Ok(index) => index,
                Err(outcome) => return (Some(outcome), moves),
            };
        }
        count -= 1;
        let point = empty[index];
        empty[index] = empty[count];
        lines.toggle(point, colour);
        if lines.wins(point, colour) {
            return (Some(Outcome::Five(colour)), moves);
        }
        colour = !colour;
    }
    ((count == 0).then_some(Outcome::Full), most_moves)
}

dispatch! {
    fn playout(position: &Position, horizon: u32, rng: &mut Rng) -> (Option<Outcome>, u32) = playout_kernel::<_>
}

/// Draws again while the point is forbidden. Black loses when all are.
fn first_allowed(lines: &mut Lines, empty: &mut [Point], mut index: usize, rng: &mut Rng) -> Result<usize, Outcome> {
    let mut allowed = empty.len();
    while let Some(foul) = lines.foul(empty[index]) {
        allowed -= 1;
        if allowed == 0 {
            return Err(Outcome::Foul(foul));
        }
        empty.swap(index, allowed);
        index = rng.below(allowed as u32) as usize;
    }
    Ok(index)
}

fn values(outcome: Outcome) -> [f64; 2] {
    match outcome.winner() {
        Some(Colour::Black) => [1.0, 0.0],
        Some(Colour::White) => [0.0, 1.0],
        None => [0.5; 2],
    }
}

impl Game for Gomoku {
    type Position = Position;
    type Move = Point;
    type Values = [f64; 2];
    const MAX_MOVES: usize = MOST_POINTS;

    #[inline]
    fn turn(&self, position: &Position) -> Turn {
        if position.outcome().is_some() { Turn::Over } else { Turn::Player(position.to_move() as usize) }
    }

    fn moves(&self, position: &Position, visit: impl FnMut(Point)) {
        position.moves().for_each(visit);
    }

    fn play(&self, position: &Position, point: Point) -> Position {
        position.play_unchecked(point, self.isa)
    }

    fn key(&self, position: &Position) -> u64 {
        position.key()
    }

    fn final_values(&self, position: &Position) -> [f64; 2] {
        position.outcome().map_or([0.5; 2], values)
    }

    /// A playout that reaches the horizon counts as a draw.
    fn playouts(&self, position: &Position, count: u32, horizon: Option<u32>, rng: &mut Rng) -> [f64; 2] {
        let mut play =
            || position.outcome().or_else(|| playout(self.isa, position, horizon.unwrap_or(u32::MAX), rng).0);
        let black = (0..count.max(1)).map(|_| play().map_or(0.5, |outcome| values(outcome)[0])).sum::<f64>();
        let black = black / f64::from(count.max(1));
        [black, 1.0 - black]
    }
}
