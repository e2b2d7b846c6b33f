//! `Board.grid` and its cells.

use super::board::Board;
use bitply_python::arguments::Whole;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyTuple};
use pyo3::{PyTraverseError, PyVisit};

/// One cell of `Board.grid`. An empty one has the value 0, and is false.
#[pyclass(frozen, eq, hash, module = "bitply.game2048")]
#[derive(PartialEq, Hash)]
pub struct Tile(u32);

#[pymethods]
impl Tile {
    #[new]
    fn new(value: Whole) -> PyResult<Self> {
        Ok(Self(value.within("a tile", 0..=u32::MAX as usize)? as u32))
    }

    fn get_value(&self) -> u32 {
        self.0
    }

    fn __index__(&self) -> u32 {
        self.0
    }

    fn __getnewargs__(&self) -> (u32,) {
        (self.0,)
    }

    fn __bool__(&self) -> bool {
        self.0 != 0
    }

    fn __repr__(&self) -> String {
        format!("Tile({})", self.0)
    }
}

/// A Board's four rows of Tiles. It follows the game, and cannot change it.
#[pyclass(frozen, sequence, module = "bitply.game2048")]
pub struct Grid(pub Py<Board>);

impl Grid {
    fn tiles(&self, py: Python<'_>) -> PyResult<[[u32; 4]; 4]> {
        Ok(self.0.try_borrow(py)?.board.tiles())
    }

    fn rows<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let rows = self.tiles(py)?.map(|row| <(_, _, _, _)>::from(row.map(Tile)));
        Ok(PyTuple::new(py, rows)?.into_any())
    }
}

#[pymethods]
impl Grid {
    #[new]
    fn new(board: Py<Board>) -> Self {
        Self(board)
    }

    fn __len__(&self) -> usize {
        4
    }

    fn __getitem__<'py>(&self, y: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        self.rows(y.py())?.get_item(y)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.rows(py)?.try_iter()
    }

    fn __eq__(&self, py: Python<'_>, other: &Self) -> PyResult<bool> {
        Ok(self.tiles(py)? == other.tiles(py)?)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        Ok(format!("<Grid {:?}>", self.tiles(py)?))
    }

    fn __getnewargs__(&self, py: Python<'_>) -> (Py<Board>,) {
        (self.0.clone_ref(py),)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.0)
    }
}
