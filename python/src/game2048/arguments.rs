//! Directions and boards, in each form that Python may give them.

use super::board::Board;
use super::grid::Grid;
use super::position::Position;
use super::py2048;
use bitply_2048::{self as game, BoardError, Move};
use bitply_python::arguments::Whole;
use bitply_python::results::invalid;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyInt, PyString};

const FOR_EXPONENTS: &str = "for exponents, use Position.from_exponents";

/// The directions' names. Python keeps one object for each word in a program's source, and these are they.
#[inline]
fn names(py: Python<'_>) -> &[Py<PyString>; 4] {
    static NAMES: PyOnceLock<[Py<PyString>; 4]> = PyOnceLock::new();
    NAMES.get_or_init(py, || Move::ALL.map(|mv| PyString::intern(py, mv.name()).unbind()))
}

pub fn name_of(py: Python<'_>, mv: Move) -> &Bound<'_, PyString> {
    names(py)[mv as usize].bind(py)
}

/// A name in either case, or a number from 0 to 3.
#[inline]
pub fn direction(object: &Bound<'_, PyAny>) -> PyResult<Move> {
    // Without branches, since a search's next direction is hard to predict.
    let matches = (0..4).fold(0_u32, |bits, mv| bits | u32::from(object.is(&names(object.py())[mv])) << mv);
    if matches != 0 {
        return Ok(Move::ALL[matches.trailing_zeros() as usize % 4]);
    }
    if let Ok(name) = object.cast::<PyString>() {
        return name.to_str()?.parse().map_err(invalid);
    }
    let refusal = || format!("a direction is \"left\", \"right\", \"up\", \"down\" or 0 to 3, not {object:?}");
    match object.extract::<usize>() {
        Ok(number @ 0..4) => Ok(Move::ALL[number]),
        Err(error) if error.is_instance_of::<PyTypeError>(object.py()) => Err(PyTypeError::new_err(refusal())),
        _ => Err(invalid(refusal())),
    }
}

/// Either `Board`, a `Position`, the command line's text, or four rows of tile values with 0 or None for no tile.
pub fn board_of(object: &Bound<'_, PyAny>) -> PyResult<game::Board> {
    if let Ok(position) = object.cast::<Position>() {
        return Ok(position.get().0);
    }
    if let Ok(board) = object.cast::<Board>() {
        return Ok(board.try_borrow()?.board);
    }
    if let Ok(grid) = object.cast::<Grid>() {
        return Ok(grid.get().0.try_borrow(object.py())?.board);
    }
    if let Ok(board) = object.cast::<py2048::Board>() {
        return game::Board::from_tiles(board.try_borrow()?.tiles(object.py())?.tiles()).map_err(invalid);
    }
    if let Ok(text) = object.cast::<PyString>() {
        return text.to_str()?.parse().map_err(invalid);
    }
    let length = |object: &Bound<'_, PyAny>| {
        let refusal = |_| PyTypeError::new_err(format!("a board is four rows of four tiles, and {object:?} is no row"));
        object.len().map_err(refusal)
    };
    let (found, mut tiles) = (length(object)?, [[0; 4]; 4]);
    if found != 4 {
        return Err(invalid(BoardError::RowCount { found }));
    }
    for (y, (row, tiles)) in object.try_iter()?.zip(&mut tiles).enumerate() {
        let row = row?;
        if length(&row)? != 4 {
            return Err(invalid(BoardError::RowLength { row: y + 1, found: length(&row)? }));
        }
        for (x, (cell, tile)) in row.try_iter()?.zip(tiles).enumerate() {
            *tile = tile_of(&cell?, y + 1, x + 1)?;
        }
    }
    game::Board::from_tiles(tiles).map_err(|error| match error {
        BoardError::NotAPowerOfTwo { found: ..=17, .. } => invalid(format!("{error}; {FOR_EXPONENTS}")),
        _ => invalid(error),
    })
}

/// The tiles that a copy or a pickle saved. They may be larger than those of a new board, if two 131,072s merged.
pub fn saved_board(tiles: [[u32; 4]; 4]) -> PyResult<game::Board> {
    let exponents = std::array::from_fn(|cell| tiles.as_flattened()[cell].max(1).ilog2() as u8);
    let board = game::Board::try_from_exponents(exponents).filter(|board| board.tiles() == tiles);
    board.ok_or_else(|| invalid(format!("the saved tiles {tiles:?} are no board")))
}

/// Whether it is an element of an array of bytes, which is how the environments give exponents. An exponent of 2, 4, 8
/// or 16 is also a tile's value, so only the type can tell them apart.
fn is_byte(cell: &Bound<'_, PyAny>) -> bool {
    let size = || cell.getattr("itemsize")?.extract::<usize>();
    !cell.is_instance_of::<PyInt>() && !cell.is_none() && size().is_ok_and(|size| size == 1)
}

pub fn tile_of(cell: &Bound<'_, PyAny>, row: usize, column: usize) -> PyResult<u32> {
    if is_byte(cell) {
        let cause = "8-bit integers may be exponents or tile values";
        return Err(invalid(format!("{cause}; {FOR_EXPONENTS}, and for values, a list or a wider type")));
    }
    let found = || format!("{cell:?}");
    let value = cell.extract::<Option<Whole>>().map_err(|error| {
        let cause = format!("row {row}, column {column}: a tile is an integer, 0 or a power of two, not {}", found());
        PyErr::from_type(error.get_type(cell.py()), cause)
    })?;
    let too_large = |_| invalid(BoardError::TooLarge { row, column, found: found() });
    value.map_or(0, |value| value.0).try_into().map_err(too_large)
}
