//! A board as a value.

use super::arguments::{board_of, direction, name_of, saved_board, tile_of};
use bitply_2048::{Board, Game2048};
use bitply_arena::Playable;
use bitply_python::arguments::Whole;
use bitply_python::picture::Picture;
use bitply_python::results::invalid;
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};

/// Immutable and hashable tiles, for a search of your own. It has no score and draws no tiles.
#[pyclass(frozen, module = "bitply.game2048")]
pub struct Position(pub Board);

pub fn exponents(py: Python<'_>, board: Board) -> PyResult<Bound<'_, PyArray2<u8>>> {
    PyArray1::from_slice(py, &board.exponents()).reshape([4, 4])
}

pub fn svg(board: Board) -> Option<String> {
    Some(Picture::new(Game2048::default().grid(&board.into())?).svg())
}

#[pymethods]
impl Position {
    #[new]
    fn new(state: &Bound<'_, PyAny>) -> PyResult<Self> {
        board_of(state).map(Self)
    }

    /// From a 4x4 array with k for the tile 2**k, such as a board of `BatchEnv`.
    #[staticmethod]
    fn from_exponents(exponents: [[Option<Whole>; 4]; 4]) -> PyResult<Self> {
        let mut tiles = [[0; 4]; 4];
        for (tile, exponent) in tiles.as_flattened_mut().iter_mut().zip(exponents.as_flattened()) {
            *tile = 1 << exponent.unwrap_or(Whole(0)).within("an exponent", 0..=17)? & !1;
        }
        Board::from_tiles(tiles).map(Self).map_err(invalid)
    }

    #[staticmethod]
    #[pyo3(name = "_from_saved")]
    fn from_saved(tiles: [[u32; 4]; 4]) -> PyResult<Self> {
        saved_board(tiles).map(Self)
    }

    /// The position after a slide, before its new tile. After an illegal one it equals this one.
    #[pyo3(name = "move", signature = (direction, /))]
    fn slide(&self, direction: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(self.0.slide(self::direction(direction)?).board))
    }

    /// The points that a slide gains.
    #[pyo3(signature = (direction, /))]
    fn points(&self, direction: &Bound<'_, PyAny>) -> PyResult<u32> {
        Ok(self.0.slide(self::direction(direction)?).score)
    }

    /// The directions that change the board.
    fn legal_moves<'py>(&self, py: Python<'py>) -> Vec<Bound<'py, PyString>> {
        self.0.legal_moves().iter().map(|mv| name_of(py, mv).clone()).collect()
    }

    /// Each way that a new tile can fall, as (position, probability).
    fn spawns(&self) -> Vec<(Self, f64)> {
        self.0.spawns().map(|(spawn, chance)| (Self(self.0.with(spawn)), chance)).collect()
    }

    /// The position with one cell changed. 0 empties it.
    fn with_tile(&self, x: Whole, y: Whole, tile: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (x, y, mut tiles) = (x.within("x", 0..=3)?, y.within("y", 0..=3)?, self.0.tiles());
        tiles[y][x] = tile_of(tile, y + 1, x + 1)?;
        Board::from_tiles(tiles).map(Self).map_err(invalid)
    }

    fn is_over(&self) -> bool {
        self.0.is_over()
    }

    fn empty_count(&self) -> u32 {
        self.0.empty_count()
    }

    fn max_tile(&self) -> u32 {
        self.0.largest_tile()
    }

    /// Four rows of tile values, with 0 for no tile.
    fn tiles(&self) -> [[u32; 4]; 4] {
        self.0.tiles()
    }

    /// A 4x4 array with k for the tile 2**k, and 0 for no tile.
    fn exponents<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<u8>>> {
        exponents(py, self.0)
    }

    fn _repr_svg_(&self) -> Option<String> {
        svg(self.0)
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    fn __hash__(&self) -> u64 {
        self.0.key()
    }

    fn __str__(&self) -> String {
        format!("{:#}", self.0)
    }

    fn __repr__(&self) -> String {
        format!("Position(\"{}\")", self.0)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (py.get_type::<Self>().getattr("_from_saved")?, (self.0.tiles(),)).into_pyobject(py)
    }
}
