//! `Search`: PUCT and Gumbel search of many positions, by a network in Python.

use crate::arguments::{Whole, choice, seed_or_random};
use crate::arrays::{Output, array_of, copied, dense, stacked};
use crate::batch::Layout;
use crate::binding::{Binding, Rules, action_move, read_all};
use crate::game::Game;
use crate::results::{batch_failed, invalid, located};
use bitply_arena::Playable;
use bitply_arena::playable::Line;
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_learn::batched::{BatchedConfig, BatchedError, BatchedSearch, Method, SearchOutput};
use numpy::{PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyType;
use pyo3::{PyTraverseError, PyVisit};
use std::any::Any;

/// A round of fewer takes less time than getting the GIL back would.
const TREES_WORTH_DETACHING: usize = 512;

/// What a search found, with a row for each position. Values are for the player to move.
#[pyclass(frozen, get_all, module = "bitply")]
pub struct SearchResult {
    /// The move to play, or -1 where the game is over.
    pub actions: Py<PyArrayDyn<i64>>,
    /// The mean of all simulations.
    values: Py<PyArrayDyn<f32>>,
    /// For each action.
    visits: Py<PyArrayDyn<i32>>,
    /// For each action: the target to train a network on.
    policy: Py<PyArrayDyn<f32>>,
    /// For each action. One without visits has the position's value.
    action_values: Py<PyArrayDyn<f32>>,
}

/// Searches many positions at once. `evaluate(observations, legal)` gets a leaf of each, and returns (logits, values).
#[pyclass(subclass, module = "bitply._native")]
pub struct Search {
    evaluate: Py<PyAny>,
    config: BatchedConfig,
    rng: Rng,
    game: Py<Game>,
    /// The last trees with their rules, so that the next search can use their memory.
    trees: Option<Box<dyn Any + Send + Sync>>,
}

type Evaluation<'py> = (PyReadonlyArrayDyn<'py, f32>, PyReadonlyArrayDyn<'py, f32>);

fn read_evaluation<'py>(answer: &Bound<'py, PyAny>, count: usize, layout: &Layout) -> PyResult<Evaluation<'py>> {
    let refusal = |_| PyTypeError::new_err(format!("evaluate must return (logits, values), not {}", answer.get_type()));
    let (logits, values) = answer.extract::<(Bound<PyAny>, Bound<PyAny>)>().map_err(refusal)?;
    let (logits, values) = (array_of("logits", &logits, b"fiu")?, array_of("values", &values, b"fiu")?);
    let Layout { actions, players, .. } = *layout;
    if logits.ndim() < 2 || logits.shape()[0] != count || logits.len() != count * actions {
        return Err(invalid(format!("logits must have the shape [{count}, {actions}], not {:?}", logits.shape())));
    }
    let is_short = players <= 2 && (values.shape() == [count] || values.shape() == [count, 1]);
    if !is_short && values.shape() != [count, players] {
        let wanted = if players <= 2 { vec![count] } else { vec![count, players] };
        return Err(invalid(format!("values must have the shape {wanted:?}, not {:?}", values.shape())));
    }
    Ok((dense(&logits)?, dense(&values)?))
}

/// Such as `game 3`, or `games 3 to 9`.
pub(crate) fn name_games(numbers: impl Iterator<Item = u64> + Clone) -> String {
    match (numbers.clone().min().unwrap_or(0), numbers.max().unwrap_or(0)) {
        (first, last) if first == last => format!("game {first}"),
        (first, last) => format!("games {first} to {last}"),
    }
}

impl Search {
    /// Each line comes with the number by which an error names it.
    pub(crate) fn search<G: Playable>(
        &mut self,
        py: Python<'_>,
        rules: &Rules<G>,
        lines: &[(u64, &Line<G>)],
    ) -> PyResult<SearchResult> {
        let failed = |error| match error {
            BatchedError::Row { row, cause } => invalid(format!("game {}: {cause}", lines[row].0)),
            _ => batch_failed(error),
        };
        let kept = self.trees.take().and_then(|trees| trees.downcast::<(String, BatchedSearch<G>)>().ok());
        let mut kept = match kept.filter(|kept| kept.0 == rules.text) {
            Some(kept) => kept,
            None => {
                let trees = BatchedSearch::new(rules.game.clone(), self.config, Isa::best()).map_err(failed)?;
                Box::new((rules.text.clone(), trees))
            }
        };
        let (trees, count, layout) = (&mut kept.1, lines.len(), Layout::of(&rules.game)?);
        let (shape, by_action) = (stacked(count, &layout.observation), [count, layout.actions]);
        trees.start(lines.iter().map(|(_, line)| *line), self.rng.next_u64()).map_err(failed)?;
        while let Some((observations, legal)) = trees.leaves() {
            py.check_signals()?;
            let leaves = (copied(py, observations, &shape)?, copied(py, legal, &by_action)?);
            let answer = self.evaluate.bind(py).call1(leaves)?;
            let locate = |error| located(py, name_games(lines.iter().map(|(number, _)| *number)), error);
            let (logits, values) = read_evaluation(&answer, count, &layout).map_err(locate)?;
            let (logits, values) = (logits.as_slice()?, values.as_slice()?);
            let mut advance = || trees.advance(logits, values);
            if count >= TREES_WORTH_DETACHING { py.detach(advance) } else { advance() }.map_err(failed)?;
        }
        let (mut actions, mut values) = (Output::new(py, &[count])?, Output::new(py, &[count])?);
        let (mut visits, mut policy) = (Output::new(py, &by_action)?, Output::new(py, &by_action)?);
        let mut action_values = Output::new(py, &by_action)?;
        trees.finish(SearchOutput {
            actions: actions.slice()?,
            values: values.slice()?,
            visits: visits.slice()?,
            policy: policy.slice()?,
            action_values: action_values.slice()?,
        });
        self.trees = Some(kept);
        Ok(SearchResult {
            actions: actions.finish()?.unbind(),
            values: values.finish()?.unbind(),
            visits: visits.finish()?.unbind(),
            policy: policy.finish()?.unbind(),
            action_values: action_values.finish()?.unbind(),
        })
    }

    pub(crate) fn run_on<B: Binding>(&mut self, positions: &Bound<'_, PyAny>) -> PyResult<SearchResult> {
        let (rules, lines) = read_all::<B>(None, positions)?;
        self.search(positions.py(), &rules, &Vec::from_iter((0..).zip(&lines)))
    }

    pub(crate) fn best_move_in<B: Binding>(&mut self, position: &Bound<'_, PyAny>) -> PyResult<Option<String>> {
        let (py, rules) = (position.py(), Rules::parse(&B::rules_of(position)?)?);
        let line = B::read(&rules, position)?;
        let action = self.search(py, &rules, &[(0, &line)])?.actions.bind(py).to_vec()?[0];
        Ok(action_move(&rules.game, &line, action).map(|mv| rules.game.write_move(mv)))
    }
}

#[pymethods]
impl Search {
    #[new]
    #[classmethod]
    #[pyo3(signature = (
        evaluate, simulations=Whole(100), *, method="puct", noise=0.0, temperature=0.0, seed=None,
        alpha=None, exploration=None, considered=None, value_scale=None, memory=None,
    ))]
    #[pyo3(text_signature = "(evaluate, simulations=100, *, method='puct', noise=0.0, temperature=0.0, seed=None, \
        alpha=None, exploration=None, considered=None, value_scale=None, memory=None)")]
    #[allow(clippy::too_many_arguments)]
    fn new(
        class: &Bound<'_, PyType>,
        evaluate: Bound<'_, PyAny>,
        simulations: Whole,
        method: &str,
        noise: f32,
        temperature: f32,
        seed: Option<Whole>,
        alpha: Option<f32>,
        exploration: Option<f32>,
        considered: Option<Whole>,
        value_scale: Option<f32>,
        memory: Option<Whole>,
    ) -> PyResult<Self> {
        if !evaluate.is_callable() {
            return Err(PyTypeError::new_err(format!("evaluate must be a function, not {}", evaluate.get_type())));
        }
        let mut config = BatchedConfig::default();
        config.method = choice("method", method, &[("puct", Method::Puct), ("gumbel", Method::Gumbel)])?;
        let (other, has_others_settings) = match config.method {
            Method::Puct => {
                ("considered and value_scale are for gumbel", considered.is_some() || value_scale.is_some())
            }
            _ => ("alpha and exploration are for puct", alpha.is_some() || exploration.is_some()),
        };
        if has_others_settings {
            return Err(invalid(format!("{other}, and the method is {method}")));
        }
        config.simulations = simulations.size();
        config.noise = noise;
        config.temperature = temperature;
        config.alpha = alpha;
        config.exploration = exploration.unwrap_or(config.exploration);
        config.considered = considered.map_or(config.considered, Whole::size);
        config.value_scale = value_scale.unwrap_or(config.value_scale);
        config.memory = memory.map_or(config.memory, |megabytes| megabytes.size().saturating_mul(1_000_000));
        config.check().map_err(batch_failed)?;
        let (rng, game) = (Rng::new(seed_or_random(class.py(), seed)?), Game::of_class(class)?.unbind());
        Ok(Self { evaluate: evaluate.unbind(), config, rng, game, trees: None })
    }

    /// Searches the games of a BatchEnv, or a list of positions.
    fn run(&mut self, positions: &Bound<'_, PyAny>) -> PyResult<SearchResult> {
        (self.game.get().search)(self, positions)
    }

    /// Its move in one position, or None if the game is over.
    fn best_move(&mut self, position: &Bound<'_, PyAny>) -> PyResult<Option<String>> {
        (self.game.get().best_move)(self, position)
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.evaluate)
    }
}
