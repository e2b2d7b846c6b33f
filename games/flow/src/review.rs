//! Reads a solution in any of the ways that people write one, for the checker.

use crate::draw::{BLOCKER, EMPTY, PIPES, pitch};
use crate::format::{lines, read_level_paths};
use crate::grid::{EAST, NORTH, SOUTH, WEST, each_side};
use crate::puzzle::At;
use crate::{Flaw, NoAnswer, ParseError, Puzzle, Rules, Solver, Tile, check};
use bitply_core::Cell;
use bitply_core::text::Span;
use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

/// How long to look for a path through one colour's cells in a filled grid.
const TRACING_TIME: Duration = Duration::from_secs(10);

/// Why a written solution was not accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rejection {
    /// It is not a solution in any known form.
    Unreadable(ParseError),
    /// It breaks a rule.
    Wrong(Flaw),
    /// A filled grid does not show its paths, and the search for them reached a limit.
    Undecided(NoAnswer),
}

impl fmt::Display for Rejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(error) => error.fmt(f),
            Self::Wrong(flaw) => flaw.fmt(f),
            Self::Undecided(limit) => write!(f, "no path through a colour's cells was found, but {limit}"),
        }
    }
}

impl std::error::Error for Rejection {}

impl From<ParseError> for Rejection {
    fn from(error: ParseError) -> Self {
        Self::Unreadable(error)
    }
}

fn wrong(cause: String) -> Rejection {
    Rejection::Wrong(Flaw(cause))
}

type Paths = Vec<Vec<Cell>>;

/// Checks a solution written as a [`draw`](crate::draw)ing, CodinGame's runs, a grid filled with marks,
/// or a Flow Free level.
pub fn review(puzzle: &Puzzle, rules: Rules, text: &str) -> Result<(), Rejection> {
    let rows = Vec::from_iter(lines(text));
    let paths = match rows.first() {
        None if puzzle.colours().is_empty() => Vec::new(),
        None => return Err(ParseError::new(1, 1, "there is no solution here").into()),
        Some(&first) => match read_level_paths(first) {
            Some(paths) => in_order(puzzle, paths?),
            None if is_drawing(puzzle, &rows) => from_drawing(puzzle, &rows)?,
            None if first.text().split_whitespace().count() > 2 => from_runs(puzzle, &rows)?,
            None => from_filled_grid(puzzle, &rows[usize::from(first.words::<2>().is_some())..], first)?,
        },
    };
    check(puzzle, rules, &paths).map_err(Rejection::Wrong)
}

/// A drawing has lines, unless all its paths are two marks, one above the other.
fn is_drawing(puzzle: &Puzzle, rows: &[Span]) -> bool {
    let is_drawn =
        |character: char| PIPES.iter().any(|&(_, pipe)| pipe == character) || [EMPTY, BLOCKER].contains(&character);
    let has_marks_alone = 2 * puzzle.colours().len() == puzzle.width() * puzzle.height()
        && rows.len() == puzzle.height()
        && rows.iter().all(|row| row.text().split_whitespace().count() == puzzle.width());
    has_marks_alone || rows.iter().any(|row| row.text().contains(is_drawn))
}

/// A level's paths have no marks, so their ends say whose they are.
fn in_order(puzzle: &Puzzle, mut paths: Paths) -> Paths {
    paths.sort_by_key(|path| puzzle.colour_at(path[0]).or(puzzle.colour_at(path[path.len() - 1])));
    paths
}

/// Steps between neighbours, by their colour where that is written.
#[derive(Default)]
struct Steps(BTreeMap<(Option<usize>, usize, usize), Vec<Cell>>);

impl Steps {
    fn at(&mut self, colour: Option<usize>, cell: Cell) -> &mut Vec<Cell> {
        self.0.entry((colour, cell.y, cell.x)).or_default()
    }

    fn add(&mut self, colour: Option<usize>, a: Cell, b: Cell) {
        self.at(colour, a).push(b);
        self.at(colour, b).push(a);
    }

    /// Follows the steps from each colour's first mark.
    fn into_paths(mut self, puzzle: &Puzzle, key: impl Fn(usize) -> Option<usize>) -> Result<Paths, Rejection> {
        let mut paths = Vec::new();
        for (colour, pair) in puzzle.colours().iter().enumerate() {
            let (mut at, mut path) = (pair.ends[0], vec![pair.ends[0]]);
            loop {
                match *std::mem::take(self.at(key(colour), at)) {
                    [] if at == pair.ends[1] || puzzle.colour_at(at).is_some_and(|owner| owner != colour) => break,
                    [] => {
                        return Err(wrong(format!(
                            "'{}' stops at {}, short of {}",
                            pair.mark,
                            At(at),
                            At(pair.ends[1])
                        )));
                    }
                    [next] => {
                        self.at(key(colour), next).retain(|&back| back != at);
                        at = next;
                        path.push(next);
                    }
                    _ => return Err(wrong(format!("'{}' branches or overlaps itself at {}", pair.mark, At(at)))),
                }
            }
            paths.push(path);
        }
        match self.0.into_iter().find(|(_, steps)| !steps.is_empty()) {
            Some(((_, y, x), _)) => {
                Err(wrong(format!("{} is on a loop or piece that joins no marks", At(Cell::new(x, y)))))
            }
            None => Ok(paths),
        }
    }
}

fn from_runs(puzzle: &Puzzle, rows: &[Span]) -> Result<Paths, Rejection> {
    let mut steps = Steps::default();
    for row in rows {
        let [x1, y1, x2, y2, mark] = row.words().ok_or_else(|| row.error("a run is written as: x1 y1 x2 y2 colour"))?;
        let cell = |x: Span, y: Span| Ok::<_, ParseError>(Cell::new(x.number("x")?, y.number("y")?));
        let (mut at, to) = (cell(x1, y1)?, cell(x2, y2)?);
        let flawed = |what: &str| wrong(format!("the run on line {} {what}", row.line()));
        let colour =
            puzzle.colour_marked(mark.text()).ok_or_else(|| flawed("has a colour that is not on the board"))?;
        if at.x.max(to.x) >= puzzle.width() || at.y.max(to.y) >= puzzle.height() {
            return Err(flawed("leaves the board"));
        } else if (at.x == to.x) == (at.y == to.y) {
            return Err(flawed("is not one step or more along a row or column"));
        }
        while at != to {
            let towards = |from: usize, to: usize| from.wrapping_add_signed(to.cmp(&from) as isize);
            let next = Cell::new(towards(at.x, to.x), towards(at.y, to.y));
            if steps.at(Some(colour), at).contains(&next) || steps.0.len() > 2 * puzzle.width() * puzzle.height() {
                return Err(flawed("overlaps another"));
            }
            steps.add(Some(colour), at, next);
            at = next;
        }
    }
    steps.into_paths(puzzle, Some)
}

fn check_height(puzzle: &Puzzle, rows: &[Span], first: Span) -> Result<(), ParseError> {
    match rows.len() {
        height if height == puzzle.height() => Ok(()),
        height => Err(first.error(format!("the solution has {height} rows, and the puzzle has {}", puzzle.height()))),
    }
}

fn from_drawing(puzzle: &Puzzle, rows: &[Span]) -> Result<Paths, Rejection> {
    check_height(puzzle, rows, rows[0])?;
    let mut steps = Steps::default();
    for (y, row) in rows.iter().enumerate() {
        let glyphs = Vec::from_iter(row.text().char_indices().step_by(pitch(puzzle)).take(puzzle.width() + 1));
        if glyphs.len() != puzzle.width() {
            return Err(row.error(format!("this row of the drawing is not {} cells wide", puzzle.width())).into());
        }
        for (x, (byte, glyph)) in glyphs.into_iter().enumerate() {
            let cell = Cell::new(x, y);
            let mark = puzzle
                .colour_at(cell)
                .filter(|_| puzzle.tile(cell) == Tile::End)
                .map(|end| &puzzle.colours()[end].mark);
            let sides = match (PIPES.iter().find(|pipe| pipe.1 == glyph), mark) {
                (_, Some(mark)) if row.text()[byte..].starts_with(mark.as_str()) => 0,
                (_, Some(mark)) => return Err(wrong(format!("the mark '{mark}' is missing from {}", At(cell)))),
                (Some(&(sides, _)), None) => sides,
                (None, None) if [EMPTY, BLOCKER, '.'].contains(&glyph) => 0,
                (None, None) => {
                    return Err(wrong(format!("{glyph:?} at {} is neither a line nor the puzzle's mark", At(cell))));
                }
            };
            for side in each_side(sides) {
                let offset = |less, more| isize::from(side == more) - isize::from(side == less);
                let next = x.checked_add_signed(offset(WEST, EAST)).zip(y.checked_add_signed(offset(NORTH, SOUTH)));
                let next = next
                    .map(|(x, y)| Cell::new(x, y))
                    .ok_or_else(|| wrong(format!("the line at {} leaves the board", At(cell))))?;
                if !steps.at(None, cell).contains(&next) {
                    steps.add(None, cell, next);
                }
            }
        }
    }
    for &[a, b] in puzzle.colours().iter().map(|colour| &colour.ends) {
        if a.x.abs_diff(b.x) + a.y.abs_diff(b.y) == 1 && steps.at(None, a).is_empty() {
            steps.add(None, a, b);
        }
    }
    steps.into_paths(puzzle, |_| None)
}

/// Where a path touches itself, its cells do not say how it runs. So each colour is a puzzle of its own.
fn from_filled_grid(puzzle: &Puzzle, rows: &[Span], first: Span) -> Result<Paths, Rejection> {
    check_height(puzzle, rows, first)?;
    if let Some(row) = rows.iter().find(|row| !row.text().is_ascii() || row.text().len() != puzzle.width()) {
        return Err(row.error(format!("a row of the solution must be {} ASCII characters", puzzle.width())).into());
    }
    let mark_at = |cell: Cell| &rows[cell.y].text()[cell.x..=cell.x];
    let is_unfilled = |cell: Cell| {
        matches!(
            (mark_at(cell), puzzle.tile(cell)),
            (".", _) | ("X", Tile::Blocker) | ("H", Tile::Horizontal) | ("V", Tile::Vertical)
        )
    };
    if let Some(cell) = puzzle.cells().find(|&cell| !is_unfilled(cell) && puzzle.colour_marked(mark_at(cell)).is_none())
    {
        return Err(wrong(format!("{:?} at {} is no colour of the puzzle", mark_at(cell), At(cell))));
    }
    let solver = Solver { timeout: Some(TRACING_TIME), ..Solver::default() };
    let trace = |pair: &crate::Colour| {
        if let Some(&end) = pair.ends.iter().find(|&&end| mark_at(end) != pair.mark) {
            return Err(wrong(format!("the mark '{}' is missing from {}", pair.mark, At(end))));
        }
        let alone = puzzle.alone(pair, |cell| mark_at(cell) == pair.mark);
        let solution = solver.solve(&alone).map_err(Rejection::Undecided)?;
        let mut solution = solution
            .ok_or_else(|| wrong(format!("the cells of '{}' do not make one path between its marks", pair.mark)))?;
        Ok(solution.0.remove(0))
    };
    puzzle.colours().iter().map(trace).collect()
}
