//! A position, and the moves that lead from it.

use super::fives::{Stones, has_five};
use super::lines::Lines;
use crate::{Colour, Foul, Outcome, Point, Rule, Size};
use bitply_core::BitGrid;
use bitply_core::hash::combine;
use bitply_core::simd::Isa;
use std::fmt;

/// The stones on a board, the rule, and whose turn it is.
///
/// ```
/// use bitply_gomoku::{Colour, Foul, Position, Rule, Size};
///
/// let position = Position::from_pos("g8a1 i8a2 h7a3 h9o1", Size::new(15, 15)?, Rule::Renju)?;
/// assert_eq!(position.to_move(), Colour::Black);
/// assert_eq!(position.foul(position.size().centre()), Some(Foul::DoubleThree));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    pub(crate) stones: [Stones; 2],
    size: Size,
    rule: Rule,
    to_move: Colour,
    outcome: Option<Outcome>,
}

/// Why a stone cannot be put down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum MoveError {
    #[error("{0} is off the {1} board")]
    OffBoard(Point, Size),
    #[error("{0} is already taken")]
    Taken(Point),
    #[error("{0} comes after the end of the game: {1}")]
    Over(Point, Outcome),
}

impl Position {
    /// An empty board, with Black to move.
    pub fn new(size: Size, rule: Rule) -> Self {
        Self { stones: [Stones::EMPTY; 2], size, rule, to_move: Colour::Black, outcome: None }
    }

    /// A board with any stones on it, whether or not a game could lead there.
    pub fn set_up(
        size: Size,
        rule: Rule,
        stones: impl IntoIterator<Item = (Point, Colour)>,
        to_move: Colour,
    ) -> Result<Self, MoveError> {
        let mut position = Self { to_move, ..Self::new(size, rule) };
        for (point, colour) in stones {
            position.check_free(point)?;
            position.stones[colour as usize].insert(point.cell());
        }
        position.outcome = position.ending(Isa::SCALAR, !to_move).or(position.ending(Isa::SCALAR, to_move));
        Ok(position)
    }

    /// The stones of each row that wins the game, if a five has ended it.
    pub fn winning_rows(&self) -> Vec<Vec<Point>> {
        let Some(Outcome::Five(winner)) = self.outcome else { return Vec::new() };
        let along = |point: Point, (dx, dy): (isize, isize)| {
            let next = self.size.point(point.x().checked_add_signed(dx)?, point.y().checked_add_signed(dy)?)?;
            (self.at(next) == Some(winner)).then_some(next)
        };
        let (own, others): (Vec<_>, Vec<_>) = self.stones().partition(|stone| stone.1 == winner);
        let starts = own.iter().flat_map(|stone| [(1, 0), (0, 1), (1, 1), (1, -1)].map(|way| (stone.0, way)));
        let rows = starts
            .filter(|&(point, (dx, dy))| along(point, (-dx, -dy)).is_none())
            .map(|(point, way)| Vec::from_iter(std::iter::successors(Some(point), |&point| along(point, way))));
        // An overline or a blocked five may not count, so each row is judged alone.
        let wins = |row: &Vec<Point>| {
            let stones = row.iter().map(|&point| (point, winner)).chain(others.iter().copied());
            Self::set_up(self.size, self.rule, stones, !winner).is_ok_and(|alone| alone.outcome == self.outcome)
        };
        rows.filter(|row| row.len() >= 5).filter(wins).collect()
    }

    /// The size of the board.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// The rule.
    #[inline]
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Whose turn it is.
    #[inline]
    pub fn to_move(&self) -> Colour {
        self.to_move
    }

    /// `None` while the game goes on.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The stone on a point.
    pub fn at(&self, point: Point) -> Option<Colour> {
        Colour::BOTH.into_iter().find(|&colour| self.stones[colour as usize].contains(point.cell()))
    }

    /// Every stone: Black's, then White's.
    pub fn stones(&self) -> impl Iterator<Item = (Point, Colour)> {
        let of = |colour: Colour| self.stones[colour as usize].cells().map(move |cell| (Point::of_cell(cell), colour));
        of(Colour::Black).chain(of(Colour::White))
    }

    /// The number of stones.
    pub fn stone_count(&self) -> usize {
        (self.stones[0] | self.stones[1]).count()
    }

    /// The position after a move. Black can play a forbidden point, and loses by it.
    pub fn play(&self, point: Point) -> Result<Self, MoveError> {
        self.check_free(point)?;
        if let Some(outcome) = self.outcome {
            return Err(MoveError::Over(point, outcome));
        }
        Ok(self.play_unchecked(point, Isa::SCALAR))
    }

    /// Why Black may not play a point in Renju, whoever is to move.
    pub fn foul(&self, point: Point) -> Option<Foul> {
        (self.rule == Rule::Renju && self.check_free(point).is_ok()).then(|| self.lines().foul(point))?
    }

    /// Black's forbidden points, row by row.
    pub fn fouls(&self) -> impl Iterator<Item = (Point, Foul)> {
        let mut lines = (self.rule == Rule::Renju).then(|| self.lines());
        self.empty_points().filter_map(move |point| Some((point, lines.as_mut()?.foul(point)?)))
    }

    /// The empty points, row by row. Black's forbidden ones are left out, unless there are no others.
    /// A game that is over has none.
    pub fn moves(&self) -> impl Iterator<Item = Point> + use<> {
        let mut barred = self.stones[0] | self.stones[1];
        if self.outcome.is_some() {
            barred = Stones::FULL;
        } else if self.rule.has_fouls(self.to_move) {
            let with_fouls = barred | self.fouls().map(|(point, _)| point.cell()).collect::<Stones>();
            barred = if with_fouls.count() < self.size.area() { with_fouls } else { barred };
        }
        self.size.points().filter(move |point| !barred.contains(point.cell()))
    }

    /// A hash of the position, the same on every machine.
    pub fn key(&self) -> u64 {
        let setting =
            self.size.width() << 24 | self.size.height() << 16 | (self.rule as usize) << 8 | self.to_move as usize;
        combine(combine(self.stones[0].key(), self.stones[1].key()), setting as u64)
    }

    pub(crate) fn empty_points(&self) -> impl Iterator<Item = Point> + use<> {
        let taken = self.stones[0] | self.stones[1];
        self.size.points().filter(move |point| !taken.contains(point.cell()))
    }

    #[inline(always)]
    pub(crate) fn lines(&self) -> Lines {
        let mut lines = Lines::new(self.size, self.rule);
        self.stones().for_each(|(point, colour)| lines.toggle(point, colour));
        lines
    }

    /// The point is free, and the game is not over.
    pub(crate) fn play_unchecked(&self, point: Point, isa: Isa) -> Self {
        let foul = self.rule.has_fouls(self.to_move).then(|| self.lines().foul(point)).flatten();
        let mut next = Self { to_move: !self.to_move, ..*self };
        next.stones[self.to_move as usize].insert(point.cell());
        next.outcome = foul.map(Outcome::Foul).or_else(|| next.ending(isa, self.to_move));
        next
    }

    /// Makes a move without looking whether it ends the game.
    pub(crate) fn put(&mut self, point: Point) {
        self.stones[self.to_move as usize].insert(point.cell());
        self.to_move = !self.to_move;
    }

    /// The same stones in a game that goes on, unless the board is full.
    pub(crate) fn resumed(self) -> Self {
        Self { outcome: (self.stone_count() == self.size.area()).then_some(Outcome::Full), ..self }
    }

    fn ending(&self, isa: Isa, colour: Colour) -> Option<Outcome> {
        if has_five(isa, &self.stones, colour, self.rule) {
            return Some(Outcome::Five(colour));
        }
        let is_drawn = self.stone_count() == self.size.area() && !has_five(isa, &self.stones, !colour, self.rule);
        is_drawn.then_some(Outcome::Full)
    }

    fn check_free(&self, point: Point) -> Result<(), MoveError> {
        match self.at(point) {
            _ if !self.size.contains(point) => Err(MoveError::OffBoard(point, self.size)),
            Some(_) => Err(MoveError::Taken(point)),
            None => Ok(()),
        }
    }
}

/// A diagram with row 1 at the bottom: `x` is black, `o` is white, and `#` is forbidden to Black.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for y in (0..self.size.height()).rev() {
            write!(f, "{:2}", y + 1)?;
            for point in (0..self.size.width()).filter_map(|x| self.size.point(x, y)) {
                f.write_str(match self.at(point) {
                    Some(Colour::Black) => " x",
                    Some(Colour::White) => " o",
                    None if self.foul(point).is_some() => " #",
                    None => " .",
                })?;
            }
            f.write_str("\n")?;
        }
        f.write_str("  ")?;
        (b'a'..).take(self.size.width()).try_for_each(|letter| write!(f, " {}", char::from(letter)))
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} to move\n{self}\n", self.rule, self.to_move)
    }
}
