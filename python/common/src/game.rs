//! A game with its type erased, whose methods are its module's functions.

use crate::arguments::Whole;
use crate::arrays::{Array, Output, stacked};
use crate::batch::{AnyBatch, BatchEnv, BatchSettings, Layout};
use crate::binding::{Binding, Rules, read_all, read_move, rules_text};
use crate::matches::{MatchArguments, Matches, play_match};
use crate::policy::Policy;
use crate::runs::{RunArguments, Runs, play_run};
use crate::search::{Search, SearchResult};
use bitply_arena::Playable;
use bitply_arena::playable::Line;
use bitply_learn::batched::observe_all;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyTuple, PyType};
use std::path::PathBuf;
use std::sync::OnceLock;

/// Its name in its module, and in the classes that belong to it.
const ATTRIBUTE: &str = "_game";

type Observation<'py> = (Array<'py, u8>, Array<'py, bool>);
type NewBatch = fn(&str, BatchSettings) -> PyResult<(Box<dyn AnyBatch>, Layout)>;
type NameMove = fn(&Bound<'_, PyAny>, &Bound<'_, PyAny>) -> PyResult<(String, Option<usize>)>;
type Play<Arguments> = for<'py> fn(&Bound<'py, PyAny>, Arguments) -> PyResult<Bound<'py, PyAny>>;

#[pyclass(frozen, module = "bitply._native")]
pub(crate) struct Game {
    name: &'static str,
    module: String,
    pub new_batch: NewBatch,
    pub search: fn(&mut Search, &Bound<'_, PyAny>) -> PyResult<SearchResult>,
    pub best_move: fn(&mut Search, &Bound<'_, PyAny>) -> PyResult<Option<String>>,
    observe: for<'py> fn(&Bound<'py, PyAny>) -> PyResult<Observation<'py>>,
    name_move: NameMove,
    play_match: OnceLock<Play<MatchArguments>>,
    play_run: OnceLock<Play<RunArguments>>,
}

pub(crate) fn observe_lines<'a, 'py, G: Playable>(
    py: Python<'py>,
    game: &G,
    lines: impl ExactSizeIterator<Item = &'a Line<G>>,
) -> PyResult<Observation<'py>> {
    let Layout { observation, actions, .. } = Layout::of(game)?;
    let mut observations = Output::new(py, &stacked(lines.len(), &observation))?;
    let mut legal = Output::new(py, &[lines.len(), actions])?;
    observe_all(game, lines.map(|line| &line.position), None, observations.slice()?, legal.slice()?);
    Ok((observations.finish()?, legal.finish()?))
}

fn observe<'py, B: Binding>(positions: &Bound<'py, PyAny>) -> PyResult<Observation<'py>> {
    let (rules, lines) = read_all::<B>(None, positions)?;
    observe_lines(positions.py(), &rules.game, lines.iter())
}

/// A legal move's text and action.
fn name_move<B: Binding>(position: &Bound<'_, PyAny>, mv: &Bound<'_, PyAny>) -> PyResult<(String, Option<usize>)> {
    let rules = Rules::parse(&B::rules_of(position)?)?;
    let (game, line) = (&rules.game, B::read(&rules, position)?);
    let (mv, mut found) = (read_move::<B>(game, &line, mv)?, None);
    game.actions(&line.position, |action, other| found = if other == mv { Some(action) } else { found });
    Ok((game.write_move(mv), found))
}

impl Game {
    pub fn of_class<'py>(class: &Bound<'py, PyType>) -> PyResult<Bound<'py, Self>> {
        Ok(class.getattr(ATTRIBUTE)?.cast_into()?)
    }

    fn lacks(&self, function: &str) -> PyErr {
        PyTypeError::new_err(format!("{} has no {function}", self.name))
    }
}

#[pymethods]
impl Game {
    /// Plays a match, as the command line does. A side is a string, a function from a position to a move, a Policy or a Search.
    ///
    /// Two sides give a dict with the keys of `--json`, and more give a list with a dict for each.
    #[pyo3(name = "match")]
    #[pyo3(signature = (
        players, games=None, *, seed=Whole(0), ms=None, sprt=None, threads=None, out=None, records=None, **rules
    ))]
    #[pyo3(text_signature = "($self, players, games=None, *, seed=0, ms=None, sprt=None, threads=None, out=None, \
        records=None, **rules)")]
    #[allow(clippy::too_many_arguments)]
    fn play_match<'py>(
        &self,
        players: &Bound<'py, PyAny>,
        games: Option<Whole>,
        seed: Whole,
        ms: Option<Whole>,
        sprt: Option<(f64, f64)>,
        threads: Option<Whole>,
        out: Option<PathBuf>,
        records: Option<PathBuf>,
        rules: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let arguments =
            MatchArguments { rules: rules_text(rules)?, games, seed: seed.0, ms, sprt, threads, out, records };
        self.play_match.get().ok_or_else(|| self.lacks("match"))?(players, arguments)
    }

    /// Plays the same seeded games with each player, as the command line does. A player is a string, a function from a
    /// position to a move, a Policy or a Search. `out` is a result file, which is resumed.
    ///
    /// Each player gets a dict with the keys of `--json`, and arrays with each game's result.
    #[pyo3(signature = (players, games=Whole(100), *, seed=Whole(0), threads=None, out=None, **rules))]
    #[pyo3(text_signature = "($self, players, games=100, *, seed=0, threads=None, out=None, **rules)")]
    fn run<'py>(
        &self,
        players: &Bound<'py, PyAny>,
        games: Whole,
        seed: Whole,
        threads: Option<Whole>,
        out: Option<PathBuf>,
        rules: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let arguments = RunArguments { rules: rules_text(rules)?, games: games.0, seed: seed.0, threads, out };
        self.play_run.get().ok_or_else(|| self.lacks("run"))?(players, arguments)
    }

    /// Returns (observations, legal) for a list of positions, as a BatchEnv gives them.
    fn observe<'py>(&self, positions: &Bound<'py, PyAny>) -> PyResult<Observation<'py>> {
        (self.observe)(positions)
    }

    /// The text of the move that a legal action stands for.
    fn move_of(&self, position: &Bound<'_, PyAny>, action: &Bound<'_, PyAny>) -> PyResult<String> {
        Ok((self.name_move)(position, action)?.0)
    }

    /// The action of a legal move.
    fn action_of(&self, position: &Bound<'_, PyAny>, r#move: &Bound<'_, PyAny>) -> PyResult<usize> {
        (self.name_move)(position, r#move)?.1.ok_or_else(|| crate::results::invalid("a chance event has no action"))
    }

    /// The game as a PettingZoo environment.
    #[pyo3(signature = (render_mode=None, **rules))]
    fn env<'py>(
        &self,
        py: Python<'py>,
        render_mode: Option<&str>,
        rules: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let batch = py.import(&self.module)?.getattr("BatchEnv")?;
        py.import("bitply._aec")?.getattr("GameEnv")?.call((self.name, batch, render_mode), rules)
    }

    /// By its name, so that its functions can be pickled as any module's can.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((py.import("pkgutil")?.getattr("resolve_name")?, (format!("{}:{ATTRIBUTE}", self.module),)))
    }
}

/// Adds what every game has to its module. `home` is the module that users import its classes from.
pub fn register<B: Binding>(module: &Bound<'_, PyModule>, home: &str) -> PyResult<()> {
    let py = module.py();
    // Loading NumPy later, from inside the bindings, would panic if it failed or Ctrl-C came.
    py.import("numpy")?;
    numpy::dtype::<u8>(py);
    let game = Game {
        name: <B::Game>::NAME,
        module: module.name()?.to_string(),
        new_batch: |rules, settings| {
            let rules = Rules::parse(rules)?;
            let layout = Layout::of(&rules.game)?;
            Ok((B::batch(rules, settings)?, layout))
        },
        search: Search::run_on::<B>,
        best_move: Search::best_move_in::<B>,
        observe: |positions| observe::<B>(positions),
        name_move: name_move::<B>,
        play_match: OnceLock::new(),
        play_run: OnceLock::new(),
    };
    let game = Bound::new(py, game)?.into_any();
    module.setattr(ATTRIBUTE, &game)?;
    for base in [py.get_type::<BatchEnv>(), py.get_type::<Search>()] {
        let members = [(ATTRIBUTE, game.clone()), ("__doc__", base.getattr("__doc__")?)].into_py_dict(py)?;
        members.set_item("__module__", home)?;
        members.set_item("__slots__", PyTuple::empty(py))?;
        module.add(base.name()?, py.get_type::<PyType>().call1((base.name()?, (&base,), members))?)?;
    }
    module.add_class::<Policy>()?;
    add_functions(module, &["observe", "move_of", "action_of"])
}

fn add_functions(module: &Bound<'_, PyModule>, names: &[&str]) -> PyResult<()> {
    names.iter().try_for_each(|&name| module.add(name, module.getattr(ATTRIBUTE)?.getattr(name)?))
}

/// Adds the classes that all games share to a package of several.
pub fn add_shared_classes(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<BatchEnv>()?;
    module.add_class::<Search>()?;
    module.add_class::<SearchResult>()?;
    module.add_class::<Policy>()
}

/// After [`register`], adds `match` and `env`.
pub fn add_match<B: Matches>(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let game = module.getattr(ATTRIBUTE)?.cast_into::<Game>()?;
    game.get().play_match.get_or_init(|| |players, arguments| play_match::<B>(players, arguments));
    add_functions(module, &["match", "env"])
}

/// After [`register`], adds `run`.
pub fn add_run<B: Runs>(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let game = module.getattr(ATTRIBUTE)?.cast_into::<Game>()?;
    game.get().play_run.get_or_init(|| |players, arguments| play_run::<B>(players, arguments));
    add_functions(module, &["run"])
}
