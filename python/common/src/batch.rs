//! `BatchEnv`: many games that move together, for reinforcement learning.

use crate::arguments::{Whole, choice, seed_or_random};
use crate::arrays::{Actions, Array, BorrowedActions, Output, chosen_rows, refuse_overlaps, stacked};
pub use crate::binding::read_all;
use crate::binding::{Binding, Lines, Rules, rules_keywords, rules_text};
use crate::game::Game;
use crate::results::{batch_failed, invalid};
use bitply_arena::Playable;
use bitply_core::Rng;
use bitply_learn::batched::{self, Environments, Restart, Row, StepOutput};
use bitply_search::{Game as _, Turn, Values};
use numpy::PyArray1;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyType};
use std::any::Any;

const MOST_GAMES: usize = 100_000_000;
/// The games of a batch, less their moves, may take this much.
const MOST_BYTES: usize = 8_000_000_000;
/// A step of fewer takes less time than getting the GIL back would.
const GAMES_WORTH_DETACHING: usize = 2048;
const RESTARTS: [(&str, Restart); 2] = [("same_step", Restart::SameStep), ("next_step", Restart::NextStep)];
const STATE_VERSION: u32 = 1;

#[derive(Clone, Copy)]
pub struct BatchSettings {
    pub count: usize,
    pub seed: u64,
    /// The number of the first row's game.
    pub first: u64,
    pub threads: usize,
    pub restart: Restart,
}

/// The sizes of one game's arrays.
#[derive(Clone)]
pub(crate) struct Layout {
    pub observation: Vec<usize>,
    pub actions: usize,
    pub players: usize,
}

impl Layout {
    pub fn of<G: Playable>(game: &G) -> PyResult<Self> {
        batched::observation_size(game).map_err(batch_failed)?;
        Ok(Self { observation: game.observation_shape(), actions: game.action_count(), players: G::Values::PLAYERS })
    }
}

/// A batch of any game. Every row that it is given exists.
pub trait AnyBatch: Send + Sync {
    fn is_of(&self, game: &str) -> bool;
    fn deal(&mut self, seed: u64, first: u64);
    fn restart(&mut self, row: usize);
    fn observe(&self, player: Option<usize>, observations: &mut [u8], legal: &mut [bool]);
    fn step(&mut self, actions: Actions<'_>, output: StepOutput<'_>) -> PyResult<()>;
    /// `None` for a finished game.
    fn mover(&self, row: usize) -> Option<usize>;
    fn position<'py>(&self, py: Python<'py>, row: usize) -> PyResult<Bound<'py, PyAny>>;
    /// The random numbers of a game's chance events, and its number.
    fn dice(&self, row: usize) -> (Rng, u64);
    /// Gives each of these rows a position and dice. After an error nothing has changed.
    fn set(&mut self, positions: &Bound<'_, PyAny>, rows: Vec<(usize, (Rng, u64))>) -> PyResult<()>;
    fn boxed_clone(&self) -> Box<dyn AnyBatch>;
    fn as_any(&self) -> &dyn Any;
}

/// The lines for [`AnyBatch::set`].
pub fn lines_for<B: Binding>(rules: &Rules<B::Game>, positions: &Bound<'_, PyAny>, rows: usize) -> PyResult<Lines<B>> {
    let (_, lines) = read_all::<B>(Some(rules), positions)?;
    if lines.len() == rows {
        Ok(lines)
    } else {
        Err(invalid(format!("{rows} rows need as many positions, not {}", lines.len())))
    }
}

pub(crate) struct Batch<B: Binding> {
    rules: Rules<B::Game>,
    environments: Environments<B::Game>,
}

impl<B: Binding> Batch<B> {
    pub fn new(rules: Rules<B::Game>, settings: BatchSettings) -> PyResult<Self> {
        let BatchSettings { count, seed, first, threads, restart } = settings;
        Whole(count as u64).within("n", 1..=MOST_BYTES / size_of::<Row<B::Game>>())?;
        let environments = Environments::new(rules.game.clone(), count, seed, first, restart).map_err(batch_failed)?;
        Ok(Self { rules, environments: environments.with_threads(threads) })
    }

    pub fn lines(&self) -> (Rules<B::Game>, Lines<B>) {
        (self.rules.clone(), self.environments.rows().iter().map(|row| row.line.clone()).collect())
    }
}

impl<B: Binding> AnyBatch for Batch<B> {
    fn is_of(&self, game: &str) -> bool {
        game == <B::Game>::NAME
    }

    fn deal(&mut self, seed: u64, first: u64) {
        self.environments.deal(seed, first);
    }

    fn restart(&mut self, row: usize) {
        self.environments.restart(row);
    }

    fn observe(&self, player: Option<usize>, observations: &mut [u8], legal: &mut [bool]) {
        let positions = self.environments.rows().iter().map(|row| &row.line.position);
        batched::observe_all(&self.rules.game, positions, player, observations, legal);
    }

    fn step(&mut self, actions: Actions<'_>, output: StepOutput<'_>) -> PyResult<()> {
        match actions {
            Actions::Wide(actions) => self.environments.step(actions, output),
            Actions::Bytes(bytes) => self.environments.step(&Vec::from_iter(bytes.iter().map(|&it| it.into())), output),
        }
        .map_err(batch_failed)
    }

    fn mover(&self, row: usize) -> Option<usize> {
        let turn = self.rules.game.turn(&self.environments.rows()[row].line.position);
        if let Turn::Player(mover) = turn { Some(mover) } else { None }
    }

    fn position<'py>(&self, py: Python<'py>, row: usize) -> PyResult<Bound<'py, PyAny>> {
        B::write(py, &self.rules, &self.environments.rows()[row].line)
    }

    fn dice(&self, row: usize) -> (Rng, u64) {
        let row = &self.environments.rows()[row];
        (row.dice.clone(), row.number)
    }

    fn set(&mut self, positions: &Bound<'_, PyAny>, rows: Vec<(usize, (Rng, u64))>) -> PyResult<()> {
        for (line, (place, (dice, number))) in lines_for::<B>(&self.rules, positions, rows.len())?.into_iter().zip(rows)
        {
            self.environments.set(place, Row { line, dice, number });
        }
        Ok(())
    }

    fn boxed_clone(&self) -> Box<dyn AnyBatch> {
        Box::new(Self { rules: self.rules.clone(), environments: self.environments.clone() })
    }

    fn as_any(&self) -> &dyn Any {
        self
    }
}

/// n games that move together. Row i begins with game number `game + i` of the seed.
#[pyclass(subclass, module = "bitply._native")]
pub struct BatchEnv {
    batch: Box<dyn AnyBatch>,
    layout: Layout,
    settings: BatchSettings,
    rules: String,
    /// Nothing has been done with its games, so a `reset` need not skip them.
    is_fresh: bool,
}

type Observation<'py> = (Array<'py, u8>, Array<'py, bool>);
type Step<'py> = (Array<'py, u8>, Array<'py, f32>, Array<'py, bool>, Array<'py, bool>);
type State<'py> = (u32, bool, Bound<'py, PyAny>, Vec<([u64; 4], u64)>);

impl BatchEnv {
    pub fn batch(&self) -> &dyn AnyBatch {
        &*self.batch
    }

    fn keywords<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let keywords = rules_keywords(py, &self.rules)?;
        keywords.set_item("seed", self.settings.seed)?;
        keywords.set_item("threads", self.settings.threads)?;
        keywords.set_item("restart", RESTARTS.iter().find(|it| it.1 == self.settings.restart).map(|it| it.0))?;
        Ok(keywords)
    }

    fn restore(mut self, (version, is_fresh, positions, dice): State<'_>) -> PyResult<Self> {
        let rows =
            dice.into_iter().map(|(dice, game)| Some((Rng::from_state(dice)?, game))).collect::<Option<Vec<_>>>();
        let rows = rows.filter(|rows| version == STATE_VERSION && rows.len() == self.settings.count);
        let rows = rows.ok_or_else(|| invalid("the saved BatchEnv is damaged, or from a later bitply"))?;
        self.batch.set(&positions, rows.into_iter().enumerate().collect())?;
        Ok(Self { is_fresh, ..self })
    }
}

#[pymethods]
impl BatchEnv {
    #[new]
    #[classmethod]
    #[pyo3(signature = (n, seed=None, threads=Whole(1), *, game=Whole(0), restart="same_step", _saved=None, **rules))]
    #[pyo3(text_signature = "(n, seed=None, threads=1, *, game=0, restart='same_step', **rules)")]
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        class: &Bound<'_, PyType>,
        n: Whole,
        seed: Option<Whole>,
        threads: Whole,
        game: Whole,
        restart: &str,
        _saved: Option<State<'_>>,
        rules: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let settings = BatchSettings {
            count: n.within("n", 1..=MOST_GAMES)?,
            threads: threads.within("threads", 1..=1024)?,
            restart: choice("restart", restart, &RESTARTS)?,
            seed: seed_or_random(class.py(), seed)?,
            first: game.0,
        };
        let (rules, new_batch) = (rules_text(rules)?, Game::of_class(class)?.get().new_batch);
        let (batch, layout) = class.py().detach(|| new_batch(&rules, settings))?;
        let env = Self { batch, layout, settings, rules, is_fresh: true };
        if let Some(saved) = _saved { env.restore(saved) } else { Ok(env) }
    }

    /// Starts games anew, and returns (observations, legal).
    ///
    /// With a seed or a game, they are those of a new BatchEnv. Otherwise each row, or each of `rows`, gets its next game.
    #[pyo3(signature = (seed=None, *, game=None, rows=None))]
    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        seed: Option<Whole>,
        game: Option<Whole>,
        rows: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Observation<'py>> {
        let is_dealt = seed.is_some() || game.is_some();
        if is_dealt && rows.is_some() {
            return Err(invalid("rows go on to their next games, and take no seed or game"));
        } else if is_dealt {
            self.settings.seed = seed.map_or(self.settings.seed, |seed| seed.0);
            py.detach(|| self.batch.deal(self.settings.seed, game.map_or(0, |game| game.0)));
        } else if rows.is_some() || !self.is_fresh {
            chosen_rows(rows, self.settings.count)?.into_iter().for_each(|row| self.batch.restart(row));
        }
        self.is_fresh = false;
        self.observe(py, None)
    }

    /// Returns (observations, legal) as they are now. The observations are the mover's, or those of one player.
    #[pyo3(signature = (player=None))]
    fn observe<'py>(&self, py: Python<'py>, player: Option<Whole>) -> PyResult<Observation<'py>> {
        let (Layout { observation, actions, players }, count) = (&self.layout, self.settings.count);
        let player = player.map(|player| player.within("player", 0..=players - 1)).transpose()?;
        let mut observations = Output::new(py, &stacked(count, observation))?;
        let mut legal = Output::new(py, &[count, *actions])?;
        self.batch.observe(player, observations.slice()?, legal.slice()?);
        Ok((observations.finish()?, legal.finish()?))
    }

    /// Makes one move in each game, and returns (observations, rewards, ends, legal): new arrays, or those of `out`.
    #[pyo3(signature = (actions, out=None))]
    fn step<'py>(&mut self, actions: &Bound<'py, PyAny>, out: Option<[Bound<'py, PyAny>; 4]>) -> PyResult<Step<'py>> {
        let (py, n, given) = (actions.py(), self.settings.count, |place: usize| out.as_ref().map(|out| &out[place]));
        let (actions, players) = (BorrowedActions::new(actions, n)?, self.layout.players);
        let mut boards = Output::or_new(py, "boards", given(0), &stacked(n, &self.layout.observation))?;
        let mut rewards = Output::or_new(py, "rewards", given(1), &[n, players][..players.min(2)])?;
        let mut ends = Output::or_new(py, "ends", given(2), &[n])?;
        let mut legal = Output::or_new(py, "legal", given(3), &[n, self.layout.actions])?;
        let (actions, span) = actions.get()?;
        refuse_overlaps([span, boards.span(), rewards.span(), ends.span(), legal.span()])?;
        let output = StepOutput {
            observations: boards.slice()?,
            rewards: rewards.slice()?,
            ends: ends.slice()?,
            legal: legal.slice()?,
        };
        let step = || self.batch.step(actions, output);
        if n >= GAMES_WORTH_DETACHING { py.detach(step) } else { step() }?;
        self.is_fresh = false;
        Ok((boards.finish()?, rewards.finish()?, ends.finish()?, legal.finish()?))
    }

    /// Each game's position.
    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let position = |row| py.check_signals().and_then(|()| self.batch.position(py, row));
        PyList::new(py, (0..self.settings.count).map(position).collect::<PyResult<Vec<_>>>()?)
    }

    /// Puts a position in each row, or in each of `rows`, and returns (observations, legal).
    #[pyo3(signature = (positions, rows=None))]
    fn set<'py>(
        &mut self,
        positions: &Bound<'py, PyAny>,
        rows: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Observation<'py>> {
        let rows = chosen_rows(rows, self.settings.count)?.into_iter().map(|row| (row, self.batch.dice(row))).collect();
        self.batch.set(positions, rows)?;
        self.is_fresh = false;
        self.observe(positions.py(), None)
    }

    /// Each game's player to move, from 0, or -1 if it is over.
    #[getter]
    fn to_move<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        PyArray1::from_iter(py, (0..self.settings.count).map(|row| self.batch.mover(row).map_or(-1, |it| it as i64)))
    }

    /// Each game's number.
    #[getter]
    fn games<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u64>> {
        PyArray1::from_iter(py, (0..self.settings.count).map(|row| self.batch.dice(row).1))
    }

    #[getter]
    fn seed(&self) -> u64 {
        self.settings.seed
    }

    #[getter]
    fn players(&self) -> usize {
        self.layout.players
    }

    /// A BatchEnv that will play the same games. It is quicker than the module `copy`.
    fn copy<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        let (py, class) = (this.py(), this.get_type());
        // A game's own class derives from this one directly. Any other is a user's, and may have attributes.
        if !class.getattr("__base__")?.is(py.get_type::<Self>()) {
            return py.import("copy")?.call_method1("copy", (this,));
        }
        let original = this.try_borrow()?;
        let copy = class.call((1,), Some(&original.keywords(py)?))?.cast_into::<Self>()?;
        let (batch, layout, rules) = (original.batch.boxed_clone(), original.layout.clone(), original.rules.clone());
        *copy.try_borrow_mut()? = Self { batch, layout, rules, ..*original };
        Ok(copy.into_any())
    }

    /// This leaves a subclass's attributes to `copy` and `pickle`.
    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<((usize,), Bound<'py, PyDict>)> {
        let dice = (0..self.settings.count).map(|row| self.batch.dice(row)).map(|(dice, game)| (dice.state(), game));
        let saved: State<'py> = (STATE_VERSION, self.is_fresh, self.positions(py)?.into_any(), dice.collect());
        let keywords = self.keywords(py)?;
        keywords.set_item("_saved", saved)?;
        Ok(((self.settings.count,), keywords))
    }

    fn __len__(&self) -> usize {
        self.settings.count
    }
}
