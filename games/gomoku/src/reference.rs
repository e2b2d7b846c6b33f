//! The rules on a plain array, by loops. Tests and benchmarks hold the fast code to it.

use crate::{Colour, Foul, Outcome, Point, Position, Rule, Size};
use bitply_core::Rng;

const DIRECTIONS: [Offset; 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

type Offset = (isize, isize);

/// A board with an array element for each point.
#[derive(Clone, Debug)]
pub struct Grid {
    size: Size,
    rule: Rule,
    stones: Vec<Option<Colour>>,
}

impl From<&Position> for Grid {
    fn from(position: &Position) -> Self {
        let size = position.size();
        Self { size, rule: position.rule(), stones: size.points().map(|point| position.at(point)).collect() }
    }
}

impl Grid {
    /// The stone on a point of the board.
    pub fn at(&self, point: Point) -> Option<Colour> {
        self.stones[point.y() * self.size.width() + point.x()]
    }

    /// Puts a stone down, or takes it away.
    pub fn put(&mut self, point: Point, stone: Option<Colour>) {
        self.stones[point.y() * self.size.width() + point.x()] = stone;
    }

    fn step(&self, point: Point, (dx, dy): Offset, steps: isize) -> Option<Point> {
        self.size.offset(point, dx * steps, dy * steps)
    }

    /// The steps to the first point before and after the run of stones that this one is in.
    fn ends(&self, point: Point, direction: Offset) -> [isize; 2] {
        [-1, 1].map(|sign| {
            let mut steps = sign;
            while self.step(point, direction, steps).is_some_and(|next| self.at(next) == self.at(point)) {
                steps += sign;
            }
            steps
        })
    }

    fn run(&self, point: Point, direction: Offset) -> isize {
        let [before, after] = self.ends(point, direction);
        after - before - 1
    }

    fn wins_along(&self, point: Point, colour: Colour, direction: Offset) -> bool {
        let ends = self.ends(point, direction);
        let is_opposing =
            |&steps: &isize| self.step(point, direction, steps).and_then(|end| self.at(end)) == Some(!colour);
        match ends[1] - ends[0] - 1 {
            ..5 => false,
            5 => !(self.rule.closed_five_fails() && ends.iter().all(is_opposing)),
            _ => self.rule.overline_wins(colour),
        }
    }

    /// Whether the stone on a point, which has this colour, is part of a winning line.
    pub fn wins(&self, point: Point, colour: Colour) -> bool {
        DIRECTIONS.iter().any(|&direction| self.wins_along(point, colour, direction))
    }

    /// Whether a side has a winning line anywhere.
    pub fn has_five(&self, colour: Colour) -> bool {
        self.size.points().any(|point| self.at(point) == Some(colour) && self.wins(point, colour))
    }

    /// What `look` sees while a black stone is on an empty point.
    fn with_black<T>(&mut self, point: Point, look: impl FnOnce(&mut Self) -> T) -> T {
        self.put(point, Some(Colour::Black));
        let seen = look(self);
        self.put(point, None);
        seen
    }

    /// The empty points at the two ends of a run.
    fn free_ends(&self, point: Point, direction: Offset) -> impl Iterator<Item = Point> + use<> {
        let ends = self.ends(point, direction).map(|steps| self.step(point, direction, steps));
        ends.map(|end| end.filter(|&end| self.at(end).is_none())).into_iter().flatten()
    }

    /// The points that would make the black stone on `point` one of exactly five.
    fn five_points(&mut self, point: Point, direction: Offset) -> usize {
        self.free_ends(point, direction)
            .filter(|&end| self.with_black(end, |grid| grid.run(point, direction) == 5))
            .count()
    }

    fn is_open_four(&mut self, point: Point, direction: Offset) -> bool {
        self.run(point, direction) == 4 && self.five_points(point, direction) == 2
    }

    fn is_open_three(&mut self, point: Point, direction: Offset) -> bool {
        self.free_ends(point, direction).any(|end| {
            self.with_black(end, |grid| grid.is_open_four(point, direction) && !grid.wins(end, Colour::Black))
                && self.foul(end).is_none()
        })
    }

    /// Why Black may not play a point in Renju.
    pub fn foul(&mut self, point: Point) -> Option<Foul> {
        if self.rule != Rule::Renju || !self.size.contains(point) || self.at(point).is_some() {
            return None;
        }
        self.with_black(point, |grid| {
            let mut fours = |line| if grid.is_open_four(point, line) { 1 } else { grid.five_points(point, line) };
            let fours: usize = DIRECTIONS.into_iter().map(&mut fours).sum();
            if grid.wins(point, Colour::Black) {
                None
            } else if DIRECTIONS.iter().any(|&line| grid.run(point, line) > 5) {
                Some(Foul::Overline)
            } else if fours > 1 {
                Some(Foul::DoubleFour)
            } else {
                let threes = DIRECTIONS.into_iter().filter(|&line| grid.is_open_three(point, line));
                (threes.count() > 1).then_some(Foul::DoubleThree)
            }
        })
    }

    /// Plays uniformly random moves to the end, and counts them.
    pub fn playout(&mut self, mut colour: Colour, rng: &mut Rng) -> (Outcome, u32) {
        let mut empty = Vec::from_iter(self.size.points().filter(|&point| self.at(point).is_none()));
        let mut moves = 0;
        while !empty.is_empty() {
            let (mut allowed, mut index) = (empty.len(), rng.below(empty.len() as u32) as usize);
            moves += 1;
            // A forbidden point goes to the back, and the draw is repeated without it.
            while let Some(foul) = (colour == Colour::Black).then(|| self.foul(empty[index])).flatten() {
                allowed -= 1;
                if allowed == 0 {
                    return (Outcome::Foul(foul), moves);
                }
                empty.swap(index, allowed);
                index = rng.below(allowed as u32) as usize;
            }
            let point = empty.swap_remove(index);
            self.put(point, Some(colour));
            if self.wins(point, colour) {
                return (Outcome::Five(colour), moves);
            }
            colour = !colour;
        }
        (Outcome::Full, moves)
    }
}
