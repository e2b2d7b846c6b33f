//! Questions about one board.

use super::arguments::{board_of, name_of};
use bitply_2048::{Game2048, Move, Playouts, slide_values};
use bitply_core::simd::Isa;
use bitply_python::arguments::{Whole, seed_or_random};
use bitply_python::player::SharedPlayer;
use bitply_python::results::{invalid, zeros};
use bitply_python::waiting::{wait_for, wait_if};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyString};
use std::sync::Mutex;

const MOST_ROLLOUTS: usize = 100_000_000;
/// These take a tenth of a second at most.
const FEW_ROLLOUTS: usize = 200_000;

type Counts<'py> = Bound<'py, PyArray1<i32>>;

/// Plays n uniformly random games from a board, and returns two arrays: the points gained, and the moves made.
///
/// `moves` stops each game after that many.
#[pyfunction]
#[pyo3(signature = (board, n, *, moves=None, seed=None))]
pub fn rollout<'py>(
    board: &Bound<'py, PyAny>,
    n: Whole,
    moves: Option<Whole>,
    seed: Option<Whole>,
) -> PyResult<(Counts<'py>, Counts<'py>)> {
    let (py, board, n) = (board.py(), board_of(board)?, n.within("n", 0..=MOST_ROLLOUTS)?);
    let limit = moves.map_or(Ok(usize::MAX), |moves| moves.within("moves", 0..=8191))?;
    let playouts = Playouts::new(Isa::best()).limit(limit.try_into().unwrap_or(u32::MAX));
    let seed = seed_or_random(py, seed)?;
    let (scores, lengths): (Counts, Counts) = (zeros(py, &[n])?, zeros(py, &[n])?);
    {
        let (mut scores, mut lengths) = (scores.readwrite(), lengths.readwrite());
        let (scores, lengths) = (scores.as_slice_mut()?, lengths.as_slice_mut()?);
        wait_if(py, n > FEW_ROLLOUTS, |watcher| {
            playouts.seeded(Some(board), n as u64, seed, watcher, |game| {
                (scores[game.index as usize], lengths[game.index as usize]) = (game.score as i32, game.moves as i32);
            });
        })?;
    }
    Ok((scores, lengths))
}

/// The move of a player such as "mcts:ms=5", as `bitply 2048 best` gives it. None if the game is over.
///
/// Each call without a seed draws its own, so that a player's random choices differ from move to move.
#[pyfunction]
#[pyo3(signature = (board, player="expectimax:depth=6", *, seed=None))]
pub fn best_move<'py>(
    board: &Bound<'py, PyAny>,
    player: &str,
    seed: Option<Whole>,
) -> PyResult<Option<Bound<'py, PyString>>> {
    // Players share the weights of a file while any of them lives, so keeping the last saves reading it each move.
    static LAST: Mutex<Option<bitply_2048::Player>> = Mutex::new(None);
    let (py, board) = (board.py(), board_of(board)?);
    let seed = seed_or_random(py, seed)?;
    let best = wait_for(py, |watcher| {
        let mut player = bitply_2048::Player::new(&Game2048::default(), &player.parse()?)?;
        let best = player.analyze_seeded(&board.into(), 1, seed, watcher).and_then(|analysis| analysis.best.slide());
        *LAST.lock().expect("another thread panicked") = Some(player);
        Ok::<_, bitply_arena::PlayerError>(best)
    })?;
    Ok(best.map_err(invalid)?.map(|best| name_of(py, best).clone()))
}

/// A player from a string such as "expectimax:depth=3". It remembers its searches until `new_game`.
#[pyclass(frozen, module = "bitply.game2048")]
pub struct Player(SharedPlayer<Game2048>);

#[pymethods]
impl Player {
    #[new]
    #[pyo3(signature = (player="expectimax:depth=6", *, seed=None))]
    fn new(py: Python<'_>, player: &str, seed: Option<Whole>) -> PyResult<Self> {
        SharedPlayer::new(py, &Game2048::default(), player, seed).map(Self)
    }

    /// Its move, or None if the game is over.
    fn best_move<'py>(&self, board: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyString>>> {
        let best = self.0.analyze(board.py(), &board_of(board)?.into(), 1, |analysis| analysis.best.slide())?;
        Ok(best.flatten().map(|best| name_of(board.py(), best).clone()))
    }

    /// Each direction's value on its own scale, as in `bitply 2048 best --json`. None for one that it cannot value.
    fn values<'py>(&self, board: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyDict>> {
        let values = self.0.analyze(board.py(), &board_of(board)?.into(), 1, slide_values)?.unwrap_or_default();
        Move::ALL.map(Move::name).into_iter().zip(values).into_py_dict(board.py())
    }

    fn new_game(&self, py: Python<'_>) {
        self.0.new_game(py);
    }
}
