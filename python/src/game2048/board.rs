//! A game in progress, shaped like the class that Python programs usually have for one.

use super::arguments::{board_of, direction, name_of, saved_board};
use super::grid::Grid;
use super::position::{Position, exponents, svg};
use super::py2048;
use bitply_2048 as game;
use bitply_core::Rng;
use bitply_python::arguments::{Whole, seed_or_random};
use bitply_python::results::invalid;
use numpy::PyArray2;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};
use std::collections::HashMap;

/// A game of 2048 with its own random tiles: number `game` of a run with this seed, or from four rows of tile values.
///
/// From another Board it also takes the score and the merge count, and goes on with other random tiles.
#[pyclass(subclass, module = "bitply.game2048")]
#[derive(Clone)]
pub struct Board {
    pub board: game::Board,
    rng: Rng,
    /// The points so far.
    #[pyo3(get)]
    score: u64,
    /// The merges so far.
    #[pyo3(get)]
    merge_count: u64,
}

type Saved = ([[u32; 4]; 4], u64, u64, [u64; 4]);
const SAVED: &str = "_saved";

#[pymethods]
impl Board {
    /// It takes any arguments, since a subclass's `__init__` may have its own.
    #[new]
    #[pyo3(signature = (*_arguments, **keywords))]
    #[pyo3(text_signature = "(state=None, score=None, merge_count=None, *, seed=None, game=0)")]
    fn new(_arguments: &Bound<'_, PyTuple>, keywords: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let Some(saved) = keywords.map_or(Ok(None), |keywords| keywords.get_item(SAVED))? else {
            return Ok(Self { board: game::Board::default(), rng: Rng::new(0), score: 0, merge_count: 0 });
        };
        let (tiles, score, merge_count, rng): Saved = saved.extract()?;
        let rng = Rng::from_state(rng).ok_or_else(|| invalid("the random state is all zeros"))?;
        Ok(Self { board: saved_board(tiles)?, rng, score, merge_count })
    }

    #[pyo3(signature = (state=None, score=None, merge_count=None, *, seed=None, game=Whole(0)))]
    fn __init__(
        this: &Bound<'_, Self>,
        state: Option<&Bound<'_, PyAny>>,
        score: Option<Whole>,
        merge_count: Option<Whole>,
        seed: Option<Whole>,
        game: Whole,
    ) -> PyResult<()> {
        let given = state.map(board_of).transpose()?;
        let (first, rng) = game::Board::deal(seed_or_random(this.py(), seed)?, game.0);
        let board = given.unwrap_or(first);
        let game = state.filter(|state| state.is_instance_of::<Self>() || state.is_instance_of::<py2048::Board>());
        let total = |given: Option<Whole>, name: &Bound<'_, PyString>| match (given, game) {
            (None, Some(game)) => game.getattr(name)?.extract(),
            _ => Ok(given.unwrap_or(Whole(0))),
        };
        let score = total(score, intern!(this.py(), "score"))?.0;
        let merge_count = total(merge_count, intern!(this.py(), "merge_count"))?.0;
        *this.try_borrow_mut()? = Self { board, rng, score, merge_count };
        Ok(())
    }

    /// Slides, adds a tile if anything moved, and says whether it did.
    #[pyo3(signature = (direction, /))]
    fn make_move(&mut self, direction: &Bound<'_, PyAny>) -> PyResult<bool> {
        let turn = self.board.play(self::direction(direction)?, &mut self.rng);
        self.board = turn.board;
        self.score = self.score.wrapping_add(turn.score.into());
        self.merge_count = self.merge_count.wrapping_add(turn.merges.into());
        Ok(turn.moved)
    }

    /// Whether any move is left.
    fn can_move(&self) -> bool {
        !self.board.is_over()
    }

    /// The directions that change the board.
    fn legal_moves<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyString>> {
        self.board.legal_moves().iter().map(|mv| name_of(py, mv).clone()).collect()
    }

    /// The value of the largest tile.
    fn get_max_tile(&self) -> u32 {
        self.board.largest_tile()
    }

    /// Adds n tiles by the rules. If fewer cells are free, it adds none and raises ValueError.
    fn add_random_tiles(&mut self, n: Whole) -> PyResult<()> {
        let free = self.board.empty_count();
        if n.0 > free.into() {
            return Err(invalid(format!("cannot add {} tiles: the number of free cells is {free}", n.0)));
        }
        for _ in 0..n.0 {
            self.board = self.board.random_spawn(&mut self.rng).map_or(self.board, |tile| self.board.with(tile));
        }
        Ok(())
    }

    /// Four rows of tile values, with 0 for no tile.
    fn export_state(&self) -> [[u32; 4]; 4] {
        self.board.tiles()
    }

    /// A 4x4 array with k for the tile 2**k, and 0 for no tile.
    fn exponents<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<u8>>> {
        exponents(py, self.board)
    }

    /// A view of the tiles, to read as `grid[y][x].get_value()`.
    #[getter]
    fn grid(this: Py<Self>) -> Grid {
        Grid(this)
    }

    /// The tiles as they are now, for a search.
    #[getter]
    fn position(&self) -> Position {
        Position(self.board)
    }

    #[setter]
    fn set_score(&mut self, score: Whole) {
        self.score = score.0;
    }

    #[setter]
    fn set_merge_count(&mut self, merge_count: Whole) {
        self.merge_count = merge_count.0;
    }

    /// A Board that will get the same new tiles. It is quicker than the module `copy`.
    fn copy<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        if this.is_exact_instance_of::<Self>() {
            return Ok(Bound::new(this.py(), this.try_borrow()?.clone())?.into_any());
        }
        this.py().import("copy")?.call_method1("copy", (this,))
    }

    fn _repr_svg_(&self) -> Option<String> {
        svg(self.board)
    }

    fn __str__(&self) -> String {
        format!("{:#}", self.board)
    }

    fn __repr__(&self) -> String {
        format!("Board({:?}, score={}, merge_count={})", self.board.tiles(), self.score, self.merge_count)
    }

    /// This leaves a subclass's attributes to `copy` and `pickle`.
    fn __getnewargs_ex__(&self) -> ((), HashMap<&str, Saved>) {
        ((), [(SAVED, (self.board.tiles(), self.score, self.merge_count, self.rng.state()))].into())
    }
}
