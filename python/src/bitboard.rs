//! `bitply.Bitboard`.

use bitply_arena::Watcher;
use bitply_arena::playable::{Grid, Mark};
use bitply_core::{BitGrid, Cell, DynBitboard, Terrain};
use bitply_python::arguments::{Offset, Whole, flags};
use bitply_python::picture::Picture;
use bitply_python::results::invalid;
use bitply_python::waiting::wait_if;
use numpy::{IntoPyArray, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList};

/// A flood of more cells than this may take long enough for a person to give up on it.
const MANY_CELLS: usize = 128 * 128;
/// A picture of more would bloat a notebook, which then shows the text.
const MOST_CELLS_DRAWN: usize = 64 * 64;
const MOST_REGION_BYTES: usize = 1_000_000_000;

/// An immutable set of cells (x, y) on a board of up to 1,024 by 1,024. (0, 0) is top left.
#[pyclass(frozen, eq, hash, module = "bitply")]
#[derive(PartialEq, Hash)]
pub struct Bitboard(DynBitboard);

type Walls<'py> = Option<(PyRef<'py, Bitboard>, PyRef<'py, Bitboard>)>;

impl Bitboard {
    fn same_size<'a>(&self, Self(other): &'a Self) -> PyResult<&'a DynBitboard> {
        let [ours, theirs] = [&self.0, other].map(|cells| (cells.width(), cells.height()));
        (ours == theirs).then_some(other).ok_or_else(|| invalid(format!("the sizes differ: {ours:?} and {theirs:?}")))
    }

    fn flood<T: Send>(
        &self,
        py: Python<'_>,
        torus: bool,
        walls: Walls<'_>,
        work: impl FnOnce(&Terrain<DynBitboard>, &dyn Watcher) -> T + Send,
    ) -> PyResult<T> {
        let mut terrain = if torus { Terrain::torus(self.0.clone()) } else { Terrain::new(self.0.clone()) };
        if let Some((east, south)) = walls {
            terrain = terrain.with_walls(self.same_size(&east)?, self.same_size(&south)?);
        }
        wait_if(py, self.0.width() * self.0.height() > MANY_CELLS, |watcher| work(&terrain, watcher))
    }

    fn array<'py, T: numpy::Element>(&self, py: Python<'py>, cells: Vec<T>) -> PyResult<Bound<'py, PyArray2<T>>> {
        cells.into_pyarray(py).reshape([self.0.height(), self.0.width()])
    }
}

#[pymethods]
impl Bitboard {
    #[new]
    #[pyo3(signature = (width, height, cells=None))]
    fn new(width: Whole, height: Whole, cells: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let mut board = DynBitboard::new(width.size(), height.size()).map_err(invalid)?;
        for cell in cells.map(PyAnyMethods::try_iter).transpose()?.into_iter().flatten() {
            let [x, y] = cell?.extract::<[Whole; 2]>()?.map(Whole::size);
            board.try_insert(Cell::new(x, y)).ok_or_else(|| invalid(format!("({x}, {y}) is off the board")))?;
        }
        Ok(Self(board))
    }

    /// From rows of `#` for the cells in the set and `.` for the others.
    #[staticmethod]
    fn parse(text: &str) -> PyResult<Self> {
        text.parse().map(Self).map_err(invalid)
    }

    /// The cells that are not 0 in an array of shape (height, width).
    #[staticmethod]
    fn from_array(array: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (shape, flags) = flags("a board", array)?;
        let [height, width] = shape[..] else {
            return Err(invalid(format!("a board has 2 axes, not {}", shape.len())));
        };
        let mut board = DynBitboard::new(width, height).map_err(invalid)?;
        for index in (0..flags.len()).filter(|&index| flags[index]) {
            board.insert(Cell::new(index % width, index / width));
        }
        Ok(Self(board))
    }

    /// Booleans, of shape (height, width).
    fn to_array<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray2<bool>>> {
        let mut flags = vec![false; self.0.width() * self.0.height()];
        self.0.cells().for_each(|cell| flags[cell.y * self.0.width() + cell.x] = true);
        self.array(py, flags)
    }

    #[getter]
    fn width(&self) -> usize {
        self.0.width()
    }

    #[getter]
    fn height(&self) -> usize {
        self.0.height()
    }

    /// Every cell moved right and down. Those that leave the board are lost.
    fn shift(&self, dx: Offset, dy: Offset) -> Self {
        Self(self.0.translate(dx.0.clamp(-1024, 1024), dy.0.clamp(-1024, 1024)))
    }

    /// With rows and columns exchanged.
    fn transposed(&self) -> Self {
        Self(self.0.transposed())
    }

    /// The cells of this set that can be walked to from any of `start`.
    #[pyo3(signature = (start, *, torus=false, walls=None))]
    fn reach(&self, py: Python<'_>, start: &Self, torus: bool, walls: Walls<'_>) -> PyResult<Self> {
        let start = self.same_size(start)?;
        self.flood(py, torus, walls, |terrain, _| Self(terrain.reach(start)))
    }

    /// The connected parts of this set, in the reading order of their first cells.
    #[pyo3(signature = (*, torus=false, walls=None))]
    fn regions(&self, py: Python<'_>, torus: bool, walls: Walls<'_>) -> PyResult<Vec<Self>> {
        let most = MOST_REGION_BYTES / size_of_val(self.0.words());
        let regions = self.flood(py, torus, walls, |terrain, watcher| {
            Vec::from_iter(terrain.regions().take(most + 1).take_while(|_| !watcher.should_stop()).map(Self))
        })?;
        if regions.len() > most {
            return Err(invalid(format!("there are more than {most} regions, which would take over 1 GB")));
        }
        Ok(regions)
    }

    /// The steps from the nearest of `start` to each cell, of shape (height, width). -1 where there is no way.
    #[pyo3(signature = (start, *, torus=false, walls=None))]
    fn distances<'py>(
        &self,
        py: Python<'py>,
        start: &Self,
        torus: bool,
        walls: Walls<'_>,
    ) -> PyResult<Bound<'py, PyArray2<i32>>> {
        let (start, width) = (self.same_size(start)?, self.0.width());
        let distances = self.flood(py, torus, walls, |terrain, watcher| {
            let (mut distances, mut layers) = (vec![-1; width * start.height()], terrain.layers(start));
            while let Some((distance, cells)) = layers.next_layer().filter(|_| !watcher.should_stop()) {
                cells.cells().for_each(|cell| distances[cell.y * width + cell.x] = distance as i32);
            }
            distances
        })?;
        self.array(py, distances)
    }

    /// For each side's starting cells, the cells that it reaches first. A tie belongs to nobody.
    #[pyo3(signature = (starts, *, torus=false, walls=None))]
    fn territory(
        &self,
        py: Python<'_>,
        starts: Vec<PyRef<Self>>,
        torus: bool,
        walls: Walls<'_>,
    ) -> PyResult<Vec<Self>> {
        let starts = starts.iter().map(|start| self.same_size(start)).collect::<PyResult<Vec<_>>>()?;
        self.flood(py, torus, walls, |terrain, _| terrain.territories(&starts).into_iter().map(Self).collect())
    }

    fn __and__(&self, other: &Self) -> PyResult<Self> {
        Ok(Self(&self.0 & self.same_size(other)?))
    }

    fn __or__(&self, other: &Self) -> PyResult<Self> {
        Ok(Self(&self.0 | self.same_size(other)?))
    }

    fn __xor__(&self, other: &Self) -> PyResult<Self> {
        Ok(Self(&self.0 ^ self.same_size(other)?))
    }

    fn __sub__(&self, other: &Self) -> PyResult<Self> {
        Ok(Self(&self.0 - self.same_size(other)?))
    }

    fn __invert__(&self) -> Self {
        Self(!&self.0)
    }

    fn __len__(&self) -> usize {
        self.0.count()
    }

    fn __contains__(&self, cell: [Offset; 2]) -> bool {
        let [x, y] = cell.map(|place| place.0.try_into().unwrap_or(usize::MAX));
        self.0.contains(Cell::new(x, y))
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, Vec::from_iter(self.0.cells().map(|cell| (cell.x, cell.y))))?.try_iter()
    }

    fn _repr_svg_(&self) -> Option<String> {
        let (width, height) = (self.0.width(), self.0.height());
        let mark = |cell| if self.0.contains(cell) { Mark::Stone(0) } else { Mark::Empty };
        (width * height <= MOST_CELLS_DRAWN).then(|| Picture::new(Grid::new(width, height, mark)).svg())
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn __repr__(&self) -> String {
        format!("Bitboard.parse({:?})", self.0.to_string())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((py.get_type::<Self>().getattr("parse")?, (self.0.to_string(),)))
    }
}
