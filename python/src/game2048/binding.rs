//! 2048 for the classes and functions that every game has.

use super::arguments::board_of;
use super::batch::{Boards, boards_of};
use super::position::Position;
use bitply_2048::{Board, Game2048, Outcome, Standing};
use bitply_arena::Results;
use bitply_arena::playable::Line;
use bitply_python::batch::{AnyBatch, BatchEnv, BatchSettings};
use bitply_python::results::plain_data;
use bitply_python::{Binding, Rules, Runs};
use numpy::{PyArray1, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;

pub struct Tiles;

fn line_of(rules: &Rules<Game2048>, board: Board) -> Line<Game2048> {
    Line::from_position(&rules.game, board.into())
}

impl Binding for Tiles {
    type Game = Game2048;

    fn read(rules: &Rules<Game2048>, position: &Bound<'_, PyAny>) -> PyResult<Line<Game2048>> {
        Ok(line_of(rules, board_of(position)?))
    }

    fn write<'py>(py: Python<'py>, _: &Rules<Game2048>, line: &Line<Game2048>) -> PyResult<Bound<'py, PyAny>> {
        Ok(Bound::new(py, Position(line.position.board()))?.into_any())
    }

    fn batch(rules: Rules<Game2048>, settings: BatchSettings) -> PyResult<Box<dyn AnyBatch>> {
        Ok(Box::new(Boards::new(rules, settings)?))
    }

    /// A `BatchEnv`, or an array of bytes as it gives them.
    fn read_own(rules: &Rules<Game2048>, object: &Bound<'_, PyAny>) -> PyResult<Option<Vec<Line<Game2048>>>> {
        let boards = if let Ok(env) = object.cast::<BatchEnv>() {
            let rows = |Boards(_, batch): &Boards| Vec::from_iter((0..batch.games()).map(|row| batch.row(row).0));
            env.try_borrow()?.batch().as_any().downcast_ref().map(rows)
        } else {
            let is_bytes = |array: &Bound<PyUntypedArray>| numpy::PyArrayDescrMethods::itemsize(&array.dtype()) == 1;
            object.cast().is_ok_and(is_bytes).then(|| boards_of(object)).transpose()?
        };
        Ok(boards.map(|boards| boards.into_iter().map(|board| line_of(rules, board)).collect()))
    }
}

impl Runs for Tiles {
    type Solo = Game2048;

    fn solo(rules: &Rules<Game2048>) -> Game2048 {
        rules.game
    }

    fn outcome(_: &Game2048, line: &Line<Game2048>, moves: u64) -> Outcome {
        Outcome::new(line.position.board(), line.rewards[0] as u32, moves as u32)
    }

    fn standings<'py>(py: Python<'py>, results: &Results<Outcome>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let standing = |(player, standing): (usize, Standing)| {
            let object = plain_data(py, &standing)?;
            let column =
                |of: fn(&Outcome) -> u32| PyArray1::from_iter(py, results.of(player).map(|game| i64::from(of(game.1))));
            object.set_item("scores", column(|game| game.score))?;
            object.set_item("moves", column(|game| game.moves))?;
            object.set_item("largest_tiles", column(|game| game.largest_tile))?;
            Ok(object)
        };
        let of = |player| Some((player, Standing::of(results, player)?));
        py.detach(|| Vec::from_iter((0..results.players().len()).filter_map(of))).into_iter().map(standing).collect()
    }
}
