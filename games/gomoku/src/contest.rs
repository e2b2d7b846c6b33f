//! Gomoku for the shared match runner.

use crate::protocol::manager;
use crate::{Colour, Gomoku, Point, Record, Rule, Size};
use bitply_arena::Playable;
use bitply_arena::matches::{Clock, Fault, Link, MatchGame, Transcript};
use bitply_arena::playable::Line;
use bitply_core::hash::combine;
use bitply_core::simd::Isa;
use bitply_core::{Rng, Symmetry};

/// How far a five reaches from one of its stones.
const REACH: usize = 4;
/// Gomocup's limit for Renju, where Black could otherwise be left with only forbidden points.
const RENJU_STONES: usize = 200;

/// The conditions of a match.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Contest {
    /// The board.
    pub size: Size,
    /// The rule.
    pub rule: Rule,
    /// Openings to take in turn, turned or mirrored each time round. With none, balanced ones are made from the seed.
    pub openings: Vec<Vec<Point>>,
    /// The instruction set of our own players.
    pub isa: Isa,
}

impl Contest {
    /// A match on balanced openings.
    pub fn new(size: Size, rule: Rule) -> Self {
        Self { size, rule, openings: Vec::new(), isa: Isa::best() }
    }

    /// Of the stones in any order. Along an axis on which no five through them could reach an edge, their place does
    /// not count either, since an engine then begins the same game wherever they are.
    fn shape_hash(&self, opening: &[Point], symmetry: Symmetry) -> u64 {
        let sides = [self.size.width(), self.size.height()];
        let on_board = opening.iter().filter(|&&point| self.size.contains(point));
        let cells = on_board.map(|point| symmetry.cell(point.cell(), sides[0], sides[1]));
        let mut stones = Vec::from_iter(cells.zip(0..).map(|(cell, ply)| [cell.x, cell.y, ply % 2]));
        for (axis, side) in sides.into_iter().enumerate() {
            let first = stones.iter().map(|stone| stone[axis]).min().unwrap_or(0);
            if stones.iter().all(|stone| stone[axis] >= REACH && stone[axis] + REACH < side) {
                stones.iter_mut().for_each(|stone| stone[axis] -= first - REACH);
            }
        }
        stones.sort_unstable();
        stones.iter().flatten().fold(0, |hash, &number| combine(hash, number as u64))
    }

    /// The moves of the opening with this number.
    pub fn opening_moves(&self, seed: u64, number: u64) -> Vec<Point> {
        if self.openings.is_empty() {
            let game = self.game();
            return game.opening(&game.empty(), &mut Rng::stream(seed, number)).unwrap_or_default();
        }
        let (round, place) = (number as usize / self.openings.len(), number as usize % self.openings.len());
        let (width, height) = (self.size.width(), self.size.height());
        let symmetries = self.symmetries();
        let turned =
            |point: Point| Point::of_cell(symmetries[round % symmetries.len()].cell(point.cell(), width, height));
        self.openings[place]
            .iter()
            .map(|&point| if self.size.contains(point) { turned(point) } else { point })
            .collect()
    }

    fn symmetries(&self) -> &'static [Symmetry] {
        &Symmetry::ALL[..if self.size.width() == self.size.height() { 8 } else { 4 }]
    }
}

impl MatchGame for Contest {
    type Game = Gomoku;
    const RECORD_EXTENSION: &str = "psq";

    fn game(&self) -> Gomoku {
        Gomoku::on(self.size, self.rule, self.isa)
    }

    fn conditions(&self) -> String {
        let hash_of = |opening: &Vec<Point>| opening.iter().fold(0, |hash, point| combine(hash, point.number() as u64));
        let openings = match self.openings.len() {
            0 => "balanced openings".to_owned(),
            count => {
                format!("opening list of {count} ({:08x})", self.openings.iter().map(hash_of).fold(0, combine) as u32)
            }
        };
        format!("{}, {}, {openings}", self.rule, self.size)
    }

    fn opening(&self, seed: u64, number: u64) -> Result<Line<Gomoku>, String> {
        let game = self.game();
        let mut line = Line::new(&game, 0);
        for point in self.opening_moves(seed, number) {
            line.position.play(point).map_err(|cause| cause.to_string())?;
            line.play(&game, point);
        }
        Ok(line)
    }

    fn opening_count(&self) -> Option<u64> {
        (!self.openings.is_empty()).then(|| (self.openings.len() * self.symmetries().len()) as u64)
    }

    fn opening_hash(&self, number: u64, _: &Line<Gomoku>) -> Option<u64> {
        let opening = &self.openings[(number as usize).checked_rem(self.openings.len())?];
        self.symmetries().iter().map(|&symmetry| self.shape_hash(opening, symmetry)).min()
    }

    fn ending(&self, line: &Line<Gomoku>) -> String {
        line.position.outcome().map(|outcome| outcome.to_string()).unwrap_or_default()
    }

    fn adjudicated_draw(&self, line: &Line<Gomoku>) -> Option<String> {
        let is_drawn = self.rule == Rule::Renju && line.moves.len() >= RENJU_STONES;
        is_drawn.then(|| format!("a draw at {RENJU_STONES} stones"))
    }

    fn greet(&self, link: &mut Link, _seat: usize, clock: Clock) -> Result<(), Fault> {
        manager::greet(link, self.size, self.rule, clock)
    }

    fn ask(&self, link: &mut Link, game: &Transcript<Gomoku>, is_first: bool, clock: Clock) -> Result<Point, Fault> {
        let point = manager::ask(link, self.size, &game.line.moves, is_first, clock)?;
        // A forbidden point can be played, and loses.
        game.line.position.play(point).map(|_| point).map_err(|cause| Fault::Illegal(cause.to_string()))
    }

    fn dismiss(&self, link: &mut Link) {
        link.send("END\r\n");
    }

    fn record(&self, game: &Transcript<Gomoku>) -> String {
        let mut record = Record::new(self.size);
        record.rule = Some(self.rule);
        record.moves =
            game.line.moves.iter().zip(&game.times).map(|(&point, time)| (point, time.as_millis() as u64)).collect();
        record.names = game.names.clone().try_into().ok();
        record.result = Some(game.winner.map(|seat| Colour::BOTH[seat]));
        record.to_string()
    }
}
