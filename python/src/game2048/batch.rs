//! 2048's `BatchEnv`, which has a kernel of its own, and the functions on arrays of boards.

use super::binding::Tiles;
use super::position::Position;
use bitply_2048::{Batch, BatchError, BatchOutput, Board, Game2048};
use bitply_arena::Playable;
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_learn::batched::StepOutput;
use bitply_python::Rules;
use bitply_python::arrays::{Actions, Array, Output, array_of, dense};
use bitply_python::batch::{AnyBatch, BatchSettings, lines_for};
use bitply_python::results::invalid;
use numpy::{PyArrayDyn, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::exceptions::{PyMemoryError, PyTypeError};
use pyo3::prelude::*;
use std::any::Any;

/// That of the largest tile that a game can reach.
const LARGEST_EXPONENT: u8 = 17;

#[derive(Clone)]
pub struct Boards(pub Rules<Game2048>, pub Batch);

impl Boards {
    pub fn new(rules: Rules<Game2048>, settings: BatchSettings) -> PyResult<Self> {
        let batch = Batch::new(settings.count, settings.seed, Isa::best());
        let mut batch = batch.map_err(|error| PyMemoryError::new_err(error.to_string()))?;
        if settings.first > 0 {
            batch.deal(settings.seed, settings.first);
        }
        Ok(Self(rules, batch.with_restart(settings.restart).with_threads(settings.threads)))
    }
}

impl AnyBatch for Boards {
    fn is_of(&self, game: &str) -> bool {
        game == Game2048::NAME
    }

    fn deal(&mut self, seed: u64, first: u64) {
        self.1.deal(seed, first);
    }

    fn restart(&mut self, row: usize) {
        self.1.restart(row);
    }

    fn observe(&self, _: Option<usize>, observations: &mut [u8], legal: &mut [bool]) {
        let places = observations.as_chunks_mut().0.iter_mut().zip(legal.as_chunks_mut().0);
        for ((cells, moves), seen) in places.zip(self.1.observe()) {
            (*cells, *moves) = seen;
        }
    }

    fn step(&mut self, actions: Actions<'_>, output: StepOutput<'_>) -> PyResult<()> {
        let StepOutput { observations, rewards, ends, legal } = output;
        let output =
            BatchOutput { boards: observations.as_chunks_mut().0, rewards, ends, legal: legal.as_chunks_mut().0 };
        match actions {
            Actions::Bytes(actions) => self.1.step(actions, output),
            Actions::Wide(wide) if wide.iter().fold(0, |bits, action| bits | action) & !3 != 0 => {
                // A search gives -1 for a finished game, whose action is ignored.
                let byte = |(game, &action): (usize, &i64)| match action {
                    0..4 => Ok(action as u8),
                    _ if self.1.row(game).0.is_over() => Ok(0),
                    _ => Err(BatchError::Action { game, action: action.into() }),
                };
                let actions = wide.iter().enumerate().map(byte).collect::<Result<Vec<_>, _>>();
                actions.and_then(|actions| self.1.step(&actions, output))
            }
            Actions::Wide(wide) => self.1.step(&Vec::from_iter(wide.iter().map(|&action| action as u8)), output),
        }
        .map_err(invalid)
    }

    fn mover(&self, row: usize) -> Option<usize> {
        (!self.1.row(row).0.is_over()).then_some(0)
    }

    fn position<'py>(&self, py: Python<'py>, row: usize) -> PyResult<Bound<'py, PyAny>> {
        Ok(Bound::new(py, Position(self.1.row(row).0))?.into_any())
    }

    fn dice(&self, row: usize) -> (Rng, u64) {
        let (_, tiles, number) = self.1.row(row);
        (tiles, number)
    }

    fn set(&mut self, positions: &Bound<'_, PyAny>, rows: Vec<(usize, (Rng, u64))>) -> PyResult<()> {
        for (line, (row, (tiles, number))) in lines_for::<Tiles>(&self.0, positions, rows.len())?.iter().zip(rows) {
            self.1.set_row(row, line.position.board(), tiles, number);
        }
        Ok(())
    }

    fn boxed_clone(&self) -> Box<dyn AnyBatch> {
        Box::new(self.clone())
    }

    fn as_any(&self) -> &dyn Any {
        self
    }
}

/// An array of exponents whose last two axes are boards, and the axes before those.
pub fn exponent_array<'py>(boards: &Bound<'py, PyAny>) -> PyResult<(PyReadonlyArrayDyn<'py, u8>, Vec<usize>)> {
    let array = array_of("boards", boards, b"iu")?;
    let refusal = || invalid(format!("boards must have the shape [n, 4, 4], not {:?}", array.shape()));
    let axes = array.shape().strip_suffix(&[4, 4]).ok_or_else(refusal)?.to_vec();
    if !array.is_instance_of::<PyArrayDyn<u8>>() {
        // Other integers are tile values everywhere else.
        let cause = format!("boards must be uint8 exponents, as the environments give them, not {}", array.dtype());
        return Err(PyTypeError::new_err(cause));
    }
    let bytes = dense::<u8>(&array)?;
    let cells = bytes.as_slice()?;
    let most = cells.iter().fold(0, |most, &exponent| most.max(exponent));
    if most > LARGEST_EXPONENT {
        let game = cells.iter().position(|&exponent| exponent == most).unwrap_or(0) / 16;
        let cause = format!("game {game}: an array of boards holds exponents from 0 to {LARGEST_EXPONENT}, not {most}");
        return Err(invalid(cause));
    }
    Ok((bytes, axes))
}

pub fn boards_of(array: &Bound<'_, PyAny>) -> PyResult<Vec<Board>> {
    let (cells, _) = exponent_array(array)?;
    Ok(cells.as_slice()?.as_chunks().0.iter().filter_map(|&cells| Board::try_from_exponents(cells)).collect())
}

/// For boards of exponents, returns (after, points, legal), each with an axis for the four directions.
///
/// `after` has the boards before their new tiles. An illegal move leaves its board as it is.
#[pyfunction]
pub fn afterstates<'py>(boards: &Bound<'py, PyAny>) -> PyResult<(Array<'py, u8>, Array<'py, f32>, Array<'py, bool>)> {
    let (py, (cells, axes)) = (boards.py(), exponent_array(boards)?);
    let shape = |last: &[usize]| [&axes, last].concat();
    let mut after = Output::new(py, &shape(&[4, 4, 4]))?;
    let (mut points, mut legal) = (Output::new(py, &shape(&[4]))?, Output::new(py, &shape(&[4]))?);
    bitply_2048::afterstates(
        Isa::best(),
        cells.as_slice()?.as_chunks().0,
        after.slice()?.as_chunks_mut().0.as_chunks_mut().0,
        points.slice()?.as_chunks_mut().0,
        legal.slice()?.as_chunks_mut().0,
    );
    Ok((after.finish()?, points.finish()?, legal.finish()?))
}

/// For boards of exponents, 18 planes each: plane k has a 1 where the exponent is k.
#[pyfunction]
pub fn one_hot<'py>(boards: &Bound<'py, PyAny>) -> PyResult<Array<'py, u8>> {
    const PLANES: usize = LARGEST_EXPONENT as usize + 1;
    let (cells, axes) = exponent_array(boards)?;
    let mut planes = Output::new(boards.py(), &[&axes[..], &[PLANES, 4, 4]].concat())?;
    for (planes, board) in planes.slice()?.chunks_exact_mut(16 * PLANES).zip(cells.as_slice()?.chunks_exact(16)) {
        board.iter().enumerate().for_each(|(cell, &exponent)| planes[16 * usize::from(exponent) + cell] = 1);
    }
    planes.finish()
}
