//! What ties a game to its Python classes.

use crate::batch::{AnyBatch, Batch, BatchEnv, BatchSettings};
use crate::results::{invalid, located};
use bitply_arena::Playable;
use bitply_arena::playable::{Line, with_rules};
use bitply_core::simd::Isa;
use bitply_search::Game;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyList, PyString, PyTuple};

pub(crate) type MoveOf<B> = <<B as Binding>::Game as Game>::Move;
pub(crate) type Lines<B> = Vec<Line<<B as Binding>::Game>>;

/// A game with the keys that it was made with.
#[derive(Clone)]
pub struct Rules<G> {
    pub game: G,
    pub text: String,
}

impl<G: Playable> Rules<G> {
    pub fn parse(text: &str) -> PyResult<Self> {
        let game = with_rules(text, Isa::best()).map_err(|error| invalid(format!("{}: {}", G::NAME, error.cause())))?;
        Ok(Self { game, text: text.to_owned() })
    }
}

/// Keyword arguments as the text of `--rules`. A pair is written as in `15x20`, and `None` leaves a key out.
pub(crate) fn rules_text(keywords: Option<&Bound<'_, PyDict>>) -> PyResult<String> {
    let mut keys = Vec::new();
    for (key, value) in keywords.into_iter().flatten().filter(|(_, value)| !value.is_none()) {
        let text = if value.is_instance_of::<PyBool>() {
            if value.is_truthy()? { "on" } else { "off" }.to_owned()
        } else if value.is_instance_of::<PyTuple>() || value.is_instance_of::<PyList>() {
            value.try_iter()?.map(|part| Ok(part?.to_string())).collect::<PyResult<Vec<_>>>()?.join("x")
        } else {
            value.to_string()
        };
        keys.push(format!("{key}={text}"));
    }
    keys.sort();
    Ok(keys.join(","))
}

/// The other way round.
pub(crate) fn rules_keywords<'py>(py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyDict>> {
    pyo3::types::IntoPyDict::into_py_dict(text.split(',').filter_map(|key| key.split_once('=')), py)
}

/// A game and the class of its positions.
pub trait Binding: Sized + 'static {
    type Game: Playable;

    /// The keys of the game that a position is of.
    fn rules_of(_position: &Bound<'_, PyAny>) -> PyResult<String> {
        Ok(String::new())
    }

    /// Refuses a position under other rules.
    fn read(rules: &Rules<Self::Game>, position: &Bound<'_, PyAny>) -> PyResult<Line<Self::Game>>;

    fn write<'py>(py: Python<'py>, rules: &Rules<Self::Game>, line: &Line<Self::Game>) -> PyResult<Bound<'py, PyAny>>;

    /// A move that is given neither as text nor as an action, as text.
    fn move_text(_object: &Bound<'_, PyAny>) -> Option<String> {
        None
    }

    /// Override it for a batch with a kernel of its own.
    fn batch(rules: Rules<Self::Game>, settings: BatchSettings) -> PyResult<Box<dyn AnyBatch>> {
        Ok(Box::new(Batch::<Self>::new(rules, settings)?))
    }

    /// The positions in a container that only this game has. `None` for any other object.
    fn read_own(_rules: &Rules<Self::Game>, _object: &Bound<'_, PyAny>) -> PyResult<Option<Vec<Line<Self::Game>>>> {
        Ok(None)
    }
}

/// The games of a `BatchEnv`, or any iterable of positions. Without `rules`, those of the first hold.
pub fn read_all<B: Binding>(
    rules: Option<&Rules<B::Game>>,
    object: &Bound<'_, PyAny>,
) -> PyResult<(Rules<B::Game>, Lines<B>)> {
    let py = object.py();
    let or_given = |text: &str| rules.map_or_else(|| Rules::parse(text), |rules| Ok(rules.clone()));
    if let Ok(env) = object.cast::<BatchEnv>() {
        let env = env.try_borrow()?;
        match env.batch().as_any().downcast_ref::<Batch<B>>() {
            Some(batch) if rules.is_none() => return Ok(batch.lines()),
            _ if env.batch().is_of(<B::Game>::NAME) => {}
            _ => return Err(PyTypeError::new_err(format!("the BatchEnv is not one of {}", <B::Game>::NAME))),
        }
    }
    let usual = or_given("")?;
    if let Some(lines) = B::read_own(&usual, object)? {
        return Ok((usual, lines));
    }
    let listed = if object.is_instance_of::<BatchEnv>() { object.call_method0("positions")? } else { object.clone() };
    let items = listed.try_iter().ok().filter(|_| !object.is_instance_of::<PyString>());
    let refusal = || PyTypeError::new_err(format!("positions are a list or a BatchEnv, not {object:?}"));
    let items = items.ok_or_else(refusal)?.collect::<PyResult<Vec<_>>>()?;
    let rules = items.first().map_or(Ok(usual), |first| or_given(&B::rules_of(first)?))?;
    let read = |(place, item)| B::read(&rules, item).map_err(|error| located(py, format!("position {place}"), error));
    let lines = items.iter().enumerate().map(read).collect::<PyResult<_>>()?;
    Ok((rules, lines))
}

/// The legal move that Python names by its text or its action.
pub(crate) fn read_move<B: Binding>(
    game: &B::Game,
    line: &Line<B::Game>,
    mv: &Bound<'_, PyAny>,
) -> PyResult<MoveOf<B>> {
    let text = mv.extract::<String>().ok().or_else(|| B::move_text(mv));
    let found = match (text, mv.extract::<crate::arguments::Offset>()) {
        (Some(text), _) => {
            let fitting =
                line.legal(game).into_iter().filter(|&it| game.write_move(it).eq_ignore_ascii_case(text.trim()));
            fitting.max_by_key(|&it| game.write_move(it) == text)
        }
        (None, Ok(action)) if !mv.is_instance_of::<PyBool>() => action_move(game, line, action.0 as i64),
        _ => return Err(PyTypeError::new_err(format!("a move is its text or the number of its action, not {mv:?}"))),
    };
    found.ok_or_else(|| illegal(game, line, format!("{mv:?}")))
}

pub(crate) fn action_move<G: Playable>(game: &G, line: &Line<G>, action: i64) -> Option<G::Move> {
    let action = usize::try_from(action).ok().filter(|&action| action < game.action_count())?;
    game.move_of(&line.position, action)
}

pub(crate) fn illegal<G: Playable>(game: &G, line: &Line<G>, what: String) -> PyErr {
    let position = game.write_position(&line.position).unwrap_or_else(|| line.write(game));
    invalid(format!("{what} is no legal move in the position {position:?}"))
}
