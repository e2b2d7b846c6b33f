//! A prover that shares no code with the solver. It takes the solver's moves as advice, and tries every reply to each on the
//! reference board.

use crate::*;
use bitply_gomoku::reference::Grid;
use bitply_gomoku::{Solution, Strategy, Verdict};
use std::collections::HashSet;

struct Prover<'a> {
    root: Position,
    strategy: &'a Strategy,
    grid: Grid,
    moves: Vec<Point>,
    /// For each ply, the last four or five that won there. Trying it first only saves time.
    killers: Vec<Option<Point>>,
    proven: HashSet<Position>,
    refutation: Option<Vec<Point>>,
}

/// Panics unless the solution's line ends in a win, and its strategy wins against every defence.
pub fn check_win(position: &Position, solution: &Solution) {
    let Verdict::Win(line) = &solution.verdict else { panic!("{position:?}{solution:?}") };
    assert_eq!(winner_after(*position, line), Some(position.to_move()), "{position:?}{line:?}");
    assert_eq!(refutation(position, &solution.strategy), None, "{position:?}{line:?}");
}

/// The moves to a position in which the strategy fails.
pub fn refutation(position: &Position, strategy: &Strategy) -> Option<Vec<Point>> {
    let (grid, killers, proven) = (Grid::from(position), vec![None; 500], HashSet::new());
    let mut prover = Prover { root: *position, strategy, grid, moves: Vec::new(), killers, proven, refutation: None };
    assert_eq!(prover.attacker_wins(false), prover.refutation.is_none());
    prover.refutation
}

impl Prover<'_> {
    fn colour_at(&self, ply: usize) -> Colour {
        if ply.is_multiple_of(2) { self.root.to_move() } else { !self.root.to_move() }
    }

    fn is_allowed(&mut self, point: Point) -> bool {
        let is_black = self.colour_at(self.moves.len()) == Colour::Black;
        self.grid.at(point).is_none() && !(is_black && self.grid.foul(point).is_some())
    }

    fn makes_five(&mut self, point: Point, colour: Colour) -> bool {
        self.grid.at(point).is_none() && {
            self.grid.put(point, Some(colour));
            let wins = self.grid.wins(point, colour);
            self.grid.put(point, None);
            wins
        }
    }

    /// The points that make a five through this stone.
    fn fives_near(&mut self, stone: Point) -> Vec<Point> {
        let (colour, size) = (self.grid.at(stone).unwrap(), self.root.size());
        let offsets =
            [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().flat_map(|(dx, dy)| (-4..=4).map(move |n| (dx * n, dy * n)));
        let near = offsets
            .filter_map(|(dx, dy)| size.point(stone.x().checked_add_signed(dx)?, stone.y().checked_add_signed(dy)?));
        near.filter(|&point| self.makes_five(point, colour)).collect()
    }

    fn after(&mut self, point: Point, test: impl FnOnce(&mut Self) -> bool) -> bool {
        self.grid.put(point, Some(self.colour_at(self.moves.len())));
        self.moves.push(point);
        let holds = test(self);
        self.moves.pop();
        self.grid.put(point, None);
        holds
    }

    fn attacker_wins(&mut self, by_killers: bool) -> bool {
        if self.killers[self.moves.len()].is_some_and(|killer| self.wins_by(killer, true)) {
            return true;
        } else if by_killers {
            return false;
        }
        let stones = self.root.stones().chain((0..).zip(&self.moves).map(|(ply, &point)| (point, self.colour_at(ply))));
        let position = Position::set_up(self.root.size(), self.root.rule(), stones, self.root.to_move()).unwrap();
        let wins = self.proven.contains(&position)
            || self.strategy.winning_move(&position).is_some_and(|point| self.wins_by(point, false));
        if wins {
            self.proven.insert(position);
        } else {
            self.refutation.get_or_insert_with(|| self.moves.clone());
        }
        wins
    }

    fn wins_by(&mut self, point: Point, by_killers: bool) -> bool {
        let (attacker, ply, mut is_forcing) = (self.root.to_move(), self.moves.len(), true);
        let wins = self.makes_five(point, attacker)
            || (self.is_allowed(point)
                && self.after(point, |prover| {
                    let fives = prover.fives_near(point);
                    is_forcing = !fives.is_empty();
                    (is_forcing || !by_killers) && prover.every_reply_loses(&fives, by_killers)
                }));
        if wins && is_forcing {
            self.killers[ply] = Some(point);
        }
        wins
    }

    fn every_reply_loses(&mut self, fives: &[Point], by_killers: bool) -> bool {
        let (attacker, size) = (self.root.to_move(), self.root.size());
        // The defender had no five before its last move, or this would have failed a move earlier.
        let defender_can_win = match self.moves.len().checked_sub(2) {
            Some(ply) => !self.fives_near(self.moves[ply]).is_empty(),
            None => size.points().any(|point| self.makes_five(point, !attacker)),
        };
        let is_caro = matches!(self.root.rule(), Rule::Caro | Rule::CaroOverline);
        let replies = match fives {
            [_, _, ..] if !is_caro => return !defender_can_win,
            &[five] if !is_caro => vec![five],
            _ => size.points().filter(|&point| self.grid.at(point).is_none()).collect(),
        };
        let loses = |reply| {
            !self.is_allowed(reply)
                || self.after(reply, |prover| {
                    fives.iter().any(|&five| prover.makes_five(five, attacker)) || prover.attacker_wins(by_killers)
                })
        };
        !defender_can_win && !replies.is_empty() && replies.into_iter().all(loses)
    }
}
