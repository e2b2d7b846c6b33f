//! Boards to and from nested lists: of exponents for a state, and of `Tile`s for `Board.grid`.

use super::tile::Tile;
use bitply_2048::{Board, BoardError, Move};
use bitply_python::results::invalid;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyList;

/// Rows of exponents, with `None` for no tile.
pub type State = [[Option<u32>; 4]; 4];

pub fn state_of(board: Board) -> State {
    let exponents = board.exponents().map(|exponent| (exponent != 0).then_some(exponent.into()));
    std::array::from_fn(|y| exponents.as_chunks().0[y])
}

#[inline]
fn as_list<'py>(items: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyList>> {
    match items.cast_into::<PyList>() {
        Ok(list) => Ok(list),
        Err(error) => {
            let items = error.into_inner();
            // Five are enough to refuse, and an iterator may have no end.
            PyList::new(items.py(), items.try_iter()?.take(5).collect::<PyResult<Vec<_>>>()?)
        }
    }
}

/// Four rows of four cells, each `None` or what `exponent_of` reads.
#[inline]
fn read(rows: &Bound<'_, PyAny>, exponent_of: impl Fn(&Bound<'_, PyAny>) -> PyResult<i64>) -> PyResult<Board> {
    let rows = as_list(rows.clone())?;
    if rows.len() != 4 {
        return Err(invalid(format!("a board has 4 rows, but this has {}", rows.len())));
    }
    let mut exponents = [0; 16];
    for y in 0..4 {
        let row = as_list(rows.get_item(y)?)?;
        if row.len() != 4 {
            return Err(invalid(BoardError::RowLength { row: y + 1, found: row.len() }));
        }
        for x in 0..4 {
            let cell = row.get_item(x)?;
            if !cell.is_none() {
                exponents[4 * y + x] = checked(exponent_of(&cell)?, y + 1, x + 1)?;
            }
        }
    }
    Board::try_from_exponents(exponents).ok_or_else(|| invalid("the tiles must sum to less than 2**31"))
}

#[inline]
fn checked(exponent: i64, row: usize, column: usize) -> PyResult<u8> {
    match exponent {
        1..=30 => Ok(exponent as u8),
        _ => Err(invalid(format!(
            "row {row}, column {column}: a cell is an exponent from 1 to 30, or None if it is empty, not {exponent}"
        ))),
    }
}

pub fn read_state(state: &Bound<'_, PyAny>) -> PyResult<Board> {
    read(state, |cell| cell.extract())
}

pub fn read_grid(grid: &Bound<'_, PyAny>) -> PyResult<Board> {
    read(grid, |cell| match cell.cast::<Tile>() {
        Ok(tile) => Ok(tile.try_borrow()?.0),
        Err(_) => Err(PyTypeError::new_err(format!("a cell of grid is a Tile or None, not {cell:?}"))),
    })
}

pub fn new_grid(py: Python<'_>, board: Board) -> PyResult<Bound<'_, PyAny>> {
    state_of(board).map(|row| row.map(|cell| cell.map(|exponent| Tile(exponent.into())))).into_pyobject(py)
}

/// Makes a grid that holds `board` hold its slide. The rows stay the same lists, and the tiles that move the same
/// objects, so that a program can follow them. Of two tiles that merge, the trailing one grows.
pub fn slide(grid: &Bound<'_, PyAny>, board: Board, mv: Move) -> PyResult<()> {
    let journeys = board.journeys(mv);
    let tile_at = |x: usize, y: usize| Ok(grid.get_item(y)?.get_item(x)?.cast_into::<Tile>()?);
    let tiles = journeys.iter().map(|[from, _]| tile_at(from.x, from.y)).collect::<PyResult<Vec<_>>>()?;
    let mut cells: [[Option<Bound<'_, Tile>>; 4]; 4] = Default::default();
    for ([_, to], tile) in journeys.iter().zip(&tiles) {
        let cell = &mut cells[to.y][to.x];
        let mut arrival = tile.clone();
        if cell.is_some() {
            // One object may fill several cells, as in `[Tile(1)] * 4`, and the others must not grow with it.
            if tiles.iter().filter(|other| other.is(tile)).count() > 1 {
                arrival = Bound::new(grid.py(), Tile(tile.try_borrow()?.0))?;
            }
            arrival.try_borrow_mut()?.inc_value();
        }
        *cell = Some(arrival);
    }
    for (y, cells) in cells.into_iter().enumerate() {
        let row = grid.get_item(y)?;
        cells.into_iter().enumerate().try_for_each(|(x, cell)| row.set_item(x, cell))?;
    }
    Ok(())
}

/// Makes a grid that holds `before` hold `after`, which has only gained tiles.
pub fn add(grid: &Bound<'_, PyAny>, before: Board, after: Board) -> PyResult<()> {
    for (cell, (old, new)) in before.exponents().into_iter().zip(after.exponents()).enumerate() {
        if old != new {
            grid.get_item(cell / 4)?.set_item(cell % 4, Tile(new.into()))?;
        }
    }
    Ok(())
}
