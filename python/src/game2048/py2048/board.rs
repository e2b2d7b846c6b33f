//! A board whose caller adds the new tiles.

use super::grid::{self, State};
use super::{SAVED, is_saved};
use bitply_2048::{self as game, Move};
use bitply_core::Rng;
use bitply_python::arguments::Offset;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyString, PyTuple};
use pyo3::{PyTraverseError, PyVisit};

/// In the order of [`Move::ALL`].
const WORDS: [&str; 4] = ["LEFT", "RIGHT", "UP", "DOWN"];

/// Rows of exponents, with None for no tile. With no state it is empty.
#[pyclass(subclass, dict, weakref, module = "bitply.game2048.py2048")]
#[derive(Default)]
pub struct Board {
    cells: Cells,
    /// The points so far.
    #[pyo3(get, set)]
    score: i64,
    /// The merges so far.
    #[pyo3(get, set)]
    merge_count: i64,
}

enum Cells {
    /// Until a program asks for `grid`. A search never does.
    Packed(game::Board),
    /// From then on, since the program may keep and change the lists and their tiles.
    Grid(Py<PyAny>),
}

impl Default for Cells {
    fn default() -> Self {
        Self::Packed(game::Board::EMPTY)
    }
}

#[inline]
fn move_of(word: &Bound<'_, PyAny>) -> Option<Move> {
    static INTERNED: PyOnceLock<[Py<PyString>; 4]> = PyOnceLock::new();
    let interned = INTERNED.get_or_init(word.py(), || WORDS.map(|known| PyString::intern(word.py(), known).unbind()));
    let place = interned.iter().position(|known| word.is(known)).or_else(|| {
        let text = word.cast::<PyString>().ok()?.to_str().ok()?;
        WORDS.iter().position(|&known| known == text)
    });
    place.map(|place| Move::ALL[place])
}

/// Each call draws from Python's `random`, so that `random.seed` takes effect whenever it is called.
#[inline]
fn new_rng(py: Python<'_>) -> PyResult<Rng> {
    static RANDOM: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    Ok(Rng::new(RANDOM.import(py, "random", "random")?.call0()?.extract::<f64>()?.to_bits()))
}

/// As for a list, a negative index counts from the end.
fn index(Offset(index): Offset) -> PyResult<usize> {
    match index {
        -4..4 => Ok(index.rem_euclid(4) as usize),
        _ => Err(PyIndexError::new_err("a row or column is from 0 to 3")),
    }
}

impl Board {
    #[inline]
    pub fn tiles(&self, py: Python<'_>) -> PyResult<game::Board> {
        match &self.cells {
            Cells::Packed(board) => Ok(*board),
            Cells::Grid(grid) => grid::read_grid(grid.bind(py)),
        }
    }
}

#[pymethods]
impl Board {
    /// It takes any arguments, since a subclass's `__init__` may have its own.
    #[new]
    #[pyo3(signature = (*arguments, **_keywords))]
    #[pyo3(text_signature = "(initial_state=None, initial_score=0, initial_merge_count=0)")]
    fn new(arguments: &Bound<'_, PyTuple>, _keywords: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        if !is_saved(arguments) {
            return Ok(Self::default());
        }
        let (_, state, score, merge_count): (String, Bound<'_, PyAny>, _, _) = arguments.extract()?;
        Ok(Self { cells: Cells::Packed(grid::read_state(&state)?), score, merge_count })
    }

    #[pyo3(signature = (initial_state=None, initial_score=0, initial_merge_count=0))]
    fn __init__(
        this: &Bound<'_, Self>,
        initial_state: Option<&Bound<'_, PyAny>>,
        initial_score: i64,
        initial_merge_count: i64,
    ) -> PyResult<()> {
        let cells = Cells::Packed(initial_state.map_or(Ok(game::Board::EMPTY), grid::read_state)?);
        *this.try_borrow_mut()? = Self { cells, score: initial_score, merge_count: initial_merge_count };
        Ok(())
    }

    /// Slides "UP", "DOWN", "LEFT" or "RIGHT", and says whether anything moved. It adds no tile.
    fn make_move(&mut self, r#move: &Bound<'_, PyAny>) -> PyResult<bool> {
        let py = r#move.py();
        let Some(mv) = move_of(r#move) else { return Ok(false) };
        let before = self.tiles(py)?;
        let slide = before.slide(mv);
        match &mut self.cells {
            Cells::Packed(board) => *board = slide.board,
            Cells::Grid(grid) if slide.moved => grid::slide(grid.bind(py), before, mv)?,
            Cells::Grid(_) => {}
        }
        self.score = self.score.saturating_add(slide.score.into());
        self.merge_count = self.merge_count.saturating_add(slide.merges.into());
        Ok(slide.moved)
    }

    /// Adds as many of n random tiles as fit, and says whether all did.
    fn add_random_tiles(&mut self, py: Python<'_>, n: Offset) -> PyResult<bool> {
        let before = self.tiles(py)?;
        let free = before.empty_count() as isize;
        let mut rng = new_rng(py)?;
        let spawn = |board: game::Board, _| board.random_spawn(&mut rng).map_or(board, |tile| board.with(tile));
        let after = (0..n.0.min(free)).fold(before, spawn);
        match &mut self.cells {
            Cells::Packed(board) => *board = after,
            Cells::Grid(grid) => grid::add(grid.bind(py), before, after)?,
        }
        Ok(n.0 <= free)
    }

    /// Four lists of a Tile or None. They follow the game, and assigning to them changes it.
    #[getter]
    fn grid(&mut self, py: Python<'_>) -> PyResult<Py<PyAny>> {
        let grid = match &self.cells {
            Cells::Packed(board) => grid::new_grid(py, *board)?.unbind(),
            Cells::Grid(grid) => return Ok(grid.clone_ref(py)),
        };
        self.cells = Cells::Grid(grid.clone_ref(py));
        Ok(grid)
    }

    #[setter]
    fn set_grid(&mut self, grid: Py<PyAny>) {
        self.cells = Cells::Grid(grid);
    }

    /// Four lists of exponents, with None for no tile.
    fn export_state(&self, py: Python<'_>) -> PyResult<State> {
        self.tiles(py).map(grid::state_of)
    }

    /// The value, row and column of the first largest tile, or (0, None, None).
    fn get_max_tile(&self, py: Python<'_>) -> PyResult<(u32, Option<usize>, Option<usize>)> {
        let board = self.tiles(py)?;
        let largest = board.largest_tile();
        let cell = board.tiles().as_flattened().iter().position(|&tile| tile == largest && tile != 0);
        Ok((largest, cell.map(|cell| cell / 4), cell.map(|cell| cell % 4)))
    }

    /// Each as (x, y), in reading order.
    fn get_empty_cells(&self, py: Python<'_>) -> PyResult<Vec<(usize, usize)>> {
        let exponents = self.tiles(py)?.exponents();
        Ok((0..16).filter(|&cell| exponents[cell] == 0).map(|cell| (cell % 4, cell / 4)).collect())
    }

    fn is_empty(&self, py: Python<'_>, x: Offset, y: Offset) -> PyResult<bool> {
        Ok(self.tiles(py)?.exponents()[4 * index(y)? + index(x)?] == 0)
    }

    fn is_board_full(&self, py: Python<'_>) -> PyResult<bool> {
        Ok(self.tiles(py)?.empty_count() == 0)
    }

    /// Whether any move changes the board.
    fn can_move(&self, py: Python<'_>) -> PyResult<bool> {
        Ok(!self.tiles(py)?.is_over())
    }

    /// Returns a table of the tiles.
    fn print_board(&self, py: Python<'_>) -> PyResult<String> {
        let rule = "-".repeat(37);
        let cell = |tile: u32| if tile == 0 { " ".repeat(8) } else { format!("{tile:^8}") };
        let rows = self.tiles(py)?.tiles().map(|row| format!("{rule}\n|{}|\n", row.map(cell).join("|")));
        Ok(rows.concat() + &rule)
    }

    /// Returns a line with the totals and the largest tile, whose row and column count from 1.
    fn print_metrics(&self, py: Python<'_>) -> PyResult<String> {
        let (tile, row, column) = self.get_max_tile(py)?;
        let place = [row, column].map(|index| index.map_or("None".into(), |index| (index + 1).to_string())).join(",");
        Ok(format!(
            "Score:{}, Merge count:{}, Max tile:{tile}, Max tile coords:({place})",
            self.score, self.merge_count
        ))
    }

    fn __str__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("{}\n{}", self.print_metrics(py)?, self.print_board(py)?))
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let state = self.export_state(py)?.into_pyobject(py)?;
        Ok(format!("state={state}, score={}, merge_count={}", self.score, self.merge_count))
    }

    /// This leaves a subclass's attributes to `copy` and `pickle`.
    fn __getnewargs__(&self, py: Python<'_>) -> PyResult<(&'static str, State, i64, i64)> {
        Ok((SAVED, self.export_state(py)?, self.score, self.merge_count))
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        match &self.cells {
            Cells::Packed(_) => Ok(()),
            Cells::Grid(grid) => visit.call(grid),
        }
    }

    fn __clear__(&mut self) {
        self.cells = Cells::default();
    }
}
