//! Python's functions as players.

use crate::arguments::Whole;
use crate::arrays::{array_of, dense};
use crate::binding::{Binding, MoveOf, Rules, action_move, illegal, read_move};
use crate::game::observe_lines;
use crate::results::{invalid, located};
use crate::search::{Search, name_games};
use bitply_arena::playable::Line;
use bitply_arena::{Playable, PlayerSpec};
use numpy::{PyArrayDescrMethods, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};
use pyo3::{PyTraverseError, PyVisit};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

const MOST_BATCH: usize = 1 << 20;
const BATCH_OF_A_SEARCH: usize = 64;
/// More than a result file's first line.
const BYTES_LOOKED_AT: u64 = 1 << 22;

/// A function or a Search as a player, with a name or a batch size.
///
/// With `batch`, the function gets (observations, legal) of up to so many games, and returns an action for each, or a
/// score for each action. A result file is resumed only for a policy with a `name`, which must change when its play does.
#[pyclass(frozen, get_all, module = "bitply")]
pub struct Policy {
    function: Py<PyAny>,
    batch: Option<usize>,
    name: Option<String>,
}

#[pymethods]
impl Policy {
    #[new]
    #[pyo3(signature = (function, *, batch=None, name=None))]
    fn new(function: Py<PyAny>, batch: Option<Whole>, name: Option<String>) -> PyResult<Self> {
        if name.as_ref().is_some_and(|name| name.trim().is_empty() || name.contains([',', '\n', '\r'])) {
            return Err(invalid("a policy's name is one line without commas"));
        }
        let name = name.map(|name| name.trim().to_owned());
        Ok(Self { function, batch: batch.map(|batch| batch.within("batch", 1..=MOST_BATCH)).transpose()?, name })
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.function)
    }
}

/// A player in Python.
pub(crate) struct Guest<'py> {
    /// As it was given.
    object: Bound<'py, PyAny>,
    function: Bound<'py, PyAny>,
    /// `None` for a function of one position.
    pub batch: Option<usize>,
    name: String,
    is_named: bool,
    pub spec: PlayerSpec,
}

/// The players of a run or a match.
pub(crate) struct Lineup<'py> {
    pub specs: Vec<PlayerSpec>,
    /// Each once, however many sides it plays.
    pub guests: Vec<Guest<'py>>,
}

/// One player, or a list of them.
pub(crate) fn listed<'py>(players: &Bound<'py, PyAny>) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let is_one = players.is_instance_of::<PyString>() || players.is_callable();
    players.try_iter().ok().filter(|_| !is_one).map_or_else(|| Ok(vec![players.clone()]), Iterator::collect)
}

impl<'py> Lineup<'py> {
    pub fn read(players: &Bound<'py, PyAny>) -> PyResult<Self> {
        let mut lineup = Self { specs: Vec::new(), guests: Vec::new() };
        for player in listed(players)? {
            let known = lineup.guests.iter().find(|guest| guest.object.is(&player));
            let spec = match (player.cast::<PyString>(), known) {
                (Ok(text), _) => text.to_str()?.parse().map_err(invalid)?,
                (_, Some(guest)) => guest.spec.clone(),
                _ => lineup.add_guest(player)?,
            };
            lineup.specs.push(spec);
        }
        Ok(lineup)
    }

    fn add_guest(&mut self, object: Bound<'py, PyAny>) -> PyResult<PlayerSpec> {
        // Each game's module has a class `Policy` of its own, so one is known by its name.
        let (function, batch, given): (_, Option<usize>, Option<String>) =
            if object.get_type().name()? == "Policy" && !object.is_callable() {
                (object.getattr("function")?, object.getattr("batch")?.extract()?, object.getattr("name")?.extract()?)
            } else {
                (object.clone(), None, None)
            };
        let is_search = function.is_instance_of::<Search>();
        if !is_search && !function.is_callable() {
            let cause =
                format!("a player is a string such as \"random\", a function, a Policy or a Search, not {function:?}");
            return Err(PyTypeError::new_err(cause));
        }
        let own_name = function.getattr("__name__").or_else(|_| function.get_type().getattr("__name__"))?;
        let first = given.clone().unwrap_or_else(|| own_name.to_string().replace([',', '\n', '\r'], " ").trim().into());
        let is_free = |name: &String| self.guests.iter().all(|guest| guest.name != *name);
        if given.as_ref().is_some_and(|name| !is_free(name)) {
            return Err(invalid(format!("two policies have the name {first:?}")));
        }
        let others = (2..).map(|number| format!("{first} {number}"));
        let name = [first.clone()].into_iter().chain(others).find(is_free).unwrap_or_default();
        let spec: PlayerSpec = format!("python:name={name}").parse().map_err(invalid)?;
        let (batch, is_named) = (batch.or(is_search.then_some(BATCH_OF_A_SEARCH)), given.is_some());
        self.guests.push(Guest { object, function, batch, name, is_named, spec: spec.clone() });
        Ok(spec)
    }

    /// No hash can tell that a function still plays as it did, so only its user's word lets it add to a file's games.
    pub fn check_resumable(&self, out: Option<&Path>) -> PyResult<()> {
        let Some((guest, out)) = self.guests.iter().find(|guest| !guest.is_named).zip(out) else { return Ok(()) };
        let lines = |file: std::fs::File| BufReader::new(file.take(BYTES_LOOKED_AT)).split(b'\n').take(2).count();
        if !out.is_file() || std::fs::File::open(out).map_or(0, lines) < 2 {
            return Ok(());
        }
        let (name, out) = (&guest.name, out.display());
        Err(invalid(format!(
            "{out} is not empty, and bitply cannot tell whether {name} has changed since; if it has not, pass it as \
             Policy(..., name={name:?}), or else use another file"
        )))
    }
}

impl Guest<'_> {
    /// Its legal move in each of these numbered games, of which there are no more than its batch.
    pub fn moves<B: Binding>(
        &self,
        rules: &Rules<B::Game>,
        games: &[(u64, &Line<B::Game>)],
    ) -> PyResult<Vec<MoveOf<B>>> {
        let (py, game) = (self.function.py(), &rules.game);
        let locate = |games: &[(u64, _)], error| {
            located(py, format!("{}, {}", self.name, name_games(games.iter().map(|(number, _)| *number))), error)
        };
        py.check_signals()?;
        if self.batch.is_none() {
            let ask = |&(number, line)| {
                let answer = self.function.call1((B::write(py, rules, line)?,))?;
                read_move::<B>(game, line, &answer).map_err(|error| locate(&[(number, line)], error))
            };
            return games.iter().map(ask).collect();
        }
        let actions = match self.function.cast::<Search>() {
            Ok(search) => search.try_borrow_mut()?.search(py, rules, games)?.actions.bind(py).to_vec()?,
            Err(_) => {
                let answer = self.function.call1(observe_lines(py, game, games.iter().map(|(_, line)| *line))?)?;
                read_actions(game, games, &answer).map_err(|(games, error)| locate(games, error))?
            }
        };
        let checked = |(&(number, line), action)| {
            let refusal = || locate(&[(number, line)], illegal(game, line, format!("the action {action}")));
            action_move(game, line, action).ok_or_else(refusal)
        };
        games.iter().zip(actions).map(checked).collect()
    }
}

type Games<'a, G> = &'a [(u64, &'a Line<G>)];

/// From an action for each game, or a score for each action. An error comes with the games that it is about.
fn read_actions<'a, G: Playable>(
    game: &G,
    games: Games<'a, G>,
    answer: &Bound<'_, PyAny>,
) -> Result<Vec<i64>, (Games<'a, G>, PyErr)> {
    let (count, width, of_all) = (games.len(), game.action_count(), |error: PyErr| (games, error));
    if answer.is_instance_of::<PyTuple>() && answer.get_item(0).is_ok_and(|first| first.len().is_ok()) {
        return Err(of_all(PyTypeError::new_err("its answer must be one array, not a tuple of them")));
    }
    let array = array_of("its answer", answer, b"iuf").map_err(of_all)?;
    let is_float = array.dtype().kind() == b'f';
    if array.shape() == [count] && !is_float {
        return dense::<i64>(&array).and_then(|actions| Ok(actions.to_vec()?)).map_err(of_all);
    } else if array.ndim() < 2 || array.shape()[0] != count || array.len() != count * width {
        let (shape, dtype) = (array.shape(), array.dtype());
        let cause = format!(
            "its answer must be integers of the shape [{count}] or scores of the shape [{count}, {width}], not {dtype} of \
             the shape {shape:?}"
        );
        return Err(of_all(if shape == [count] { PyTypeError::new_err(cause) } else { invalid(cause) }));
    }
    let scores = dense::<f64>(&array).map_err(of_all)?;
    let scores = scores.as_slice().map_err(|error| of_all(error.into()))?;
    let best = |(row, scores): (usize, &[f64])| {
        if let Some(action) = scores.iter().position(|score| score.is_nan()) {
            return Err((&games[row..=row], invalid(format!("the score of action {action} is NaN"))));
        }
        let mut best = None;
        game.actions(&games[row].1.position, |action, _| {
            // A tie goes to the lowest action, as with `argmax`.
            let is_better = |other: usize| (scores[action], other) > (scores[other], action);
            best = if best.is_none_or(is_better) { Some(action) } else { best };
        });
        Ok(best.map_or(-1, |action| action as i64))
    };
    scores.chunks_exact(width).enumerate().map(best).collect()
}
