//! `Position`, for any game.

use super::Plain;
use crate::arguments::{Whole, seed_or_random};
use crate::binding::{Rules, read_move, rules_keywords, rules_text};
use crate::picture::Picture;
use crate::results::invalid;
use bitply_arena::Playable;
use bitply_arena::playable::Line;
use bitply_core::Rng;
use bitply_search::Turn;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::any::Any;
use std::sync::OnceLock;

/// From the rules, the text and a seed.
type Read = fn(&str, &str, u64) -> PyResult<Position>;

pub(super) static READ: OnceLock<Read> = OnceLock::new();

pub(super) struct Known<G: Playable> {
    pub rules: Rules<G>,
    pub line: Line<G>,
}

trait AnyPosition: Any + Send + Sync {
    fn rules(&self) -> &str;
    fn text(&self) -> String;
    fn turn(&self) -> Turn;
    fn key(&self) -> u64;
    fn equals(&self, other: &dyn Any) -> bool;
    fn history(&self) -> Vec<String>;
    fn legal(&self) -> Vec<String>;
    fn outcomes(&self) -> Vec<(String, f64)>;
    fn totals(&self) -> Option<Vec<f64>>;
    fn winner(&self) -> Option<usize>;
    fn play(&self, mv: &Bound<'_, PyAny>) -> PyResult<Position>;
    fn roll(&self, seed: u64) -> Position;
    fn picture(&self) -> Option<Picture>;
}

impl<G: Playable> Known<G> {
    pub fn read(rules: &str, text: &str, seed: u64) -> PyResult<Position> {
        let rules = Rules::<G>::parse(rules)?;
        Ok(Position::of(Self { line: Line::read(&rules.game, text, seed).map_err(invalid)?, rules }))
    }

    pub fn of<'a>(object: &'a Bound<'_, PyAny>) -> PyResult<&'a Self> {
        let known = object.cast::<Position>().ok().and_then(|position| (&*position.get().0 as &dyn Any).downcast_ref());
        known.ok_or_else(|| PyTypeError::new_err(format!("{object:?} is no Position of {}", G::NAME)))
    }

    fn changed(&self, change: impl FnOnce(&mut Line<G>)) -> Position {
        let mut line = self.line.clone();
        change(&mut line);
        Position::of(Self { rules: self.rules.clone(), line })
    }

    fn names(&self, moves: &[G::Move]) -> Vec<String> {
        moves.iter().map(|&mv| self.rules.game.write_move(mv)).collect()
    }
}

impl<G: Playable> AnyPosition for Known<G> {
    fn rules(&self) -> &str {
        &self.rules.text
    }

    fn text(&self) -> String {
        self.line.write(&self.rules.game)
    }

    fn turn(&self) -> Turn {
        self.line.turn(&self.rules.game)
    }

    fn key(&self) -> u64 {
        self.rules.game.key(&self.line.position)
    }

    fn equals(&self, other: &dyn Any) -> bool {
        let is_same = |other: &Self| other.line.position == self.line.position && other.rules.text == self.rules.text;
        other.downcast_ref().is_some_and(is_same)
    }

    fn history(&self) -> Vec<String> {
        self.names(&self.line.moves)
    }

    fn legal(&self) -> Vec<String> {
        self.names(&self.line.legal(&self.rules.game))
    }

    fn outcomes(&self) -> Vec<(String, f64)> {
        let (game, mut outcomes) = (&self.rules.game, Vec::new());
        if self.turn() == Turn::Chance {
            game.outcomes(&self.line.position, |outcome, chance| outcomes.push((game.write_move(outcome), chance)));
        }
        outcomes
    }

    fn totals(&self) -> Option<Vec<f64>> {
        self.line.totals(&self.rules.game)
    }

    fn winner(&self) -> Option<usize> {
        self.line.winner(&self.rules.game)
    }

    fn play(&self, mv: &Bound<'_, PyAny>) -> PyResult<Position> {
        let mv = read_move::<Plain<G>>(&self.rules.game, &self.line, mv)?;
        Ok(self.changed(|line| line.play(&self.rules.game, mv)))
    }

    fn roll(&self, seed: u64) -> Position {
        self.changed(|line| line.roll(&self.rules.game, &mut Rng::new(seed)))
    }

    fn picture(&self) -> Option<Picture> {
        self.rules.game.grid(&self.line.position).map(Picture::new)
    }
}

/// An immutable game, from its text as on the command line. The seed chooses its start, if the game has several.
#[pyclass(frozen)]
pub struct Position(Box<dyn AnyPosition>);

impl Position {
    pub(super) fn of<G: Playable>(known: Known<G>) -> Self {
        Self(Box::new(known))
    }
}

#[pymethods]
impl Position {
    #[new]
    #[pyo3(signature = (text="", *, seed=Whole(0), **rules), text_signature = "(text='', *, seed=0, **rules)")]
    fn new(text: &str, seed: Whole, rules: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        READ.wait()(&rules_text(rules)?, text, seed.0)
    }

    /// The position after a move or a chance event, given as text or as an action.
    fn play(&self, r#move: &Bound<'_, PyAny>) -> PyResult<Self> {
        self.0.play(r#move)
    }

    /// The position after chance has acted, until a player is to move or the game is over.
    #[pyo3(signature = (seed=None))]
    fn roll(&self, py: Python<'_>, seed: Option<Whole>) -> PyResult<Self> {
        Ok(self.0.roll(seed_or_random(py, seed)?))
    }

    /// The moves, or on chance's turn its events.
    fn legal_moves(&self) -> Vec<String> {
        self.0.legal()
    }

    /// On chance's turn, each event with its probability.
    fn outcomes(&self) -> Vec<(String, f64)> {
        self.0.outcomes()
    }

    fn is_over(&self) -> bool {
        self.0.turn() == Turn::Over
    }

    /// The player, from 0. None on chance's turn, and once the game is over.
    #[getter]
    fn to_move(&self) -> Option<usize> {
        if let Turn::Player(player) = self.0.turn() { Some(player) } else { None }
    }

    /// None in a draw, and while the game goes on.
    #[getter]
    fn winner(&self) -> Option<usize> {
        self.0.winner()
    }

    /// Each player's rewards and final value, once the game is over.
    #[getter]
    fn totals(&self) -> Option<Vec<f64>> {
        self.0.totals()
    }

    /// The moves so far.
    #[getter]
    fn history(&self) -> Vec<String> {
        self.0.history()
    }

    fn _repr_svg_(&self) -> Option<String> {
        self.0.picture().map(|picture| picture.svg())
    }

    /// Its grid, or without one its text.
    fn __str__(&self) -> String {
        self.0.picture().map_or_else(|| self.0.text(), |picture| picture.grid.to_string())
    }

    fn __repr__(&self) -> String {
        let keys = self.0.rules().split(',').filter_map(|key| key.split_once('='));
        format!(
            "Position({:?}{})",
            self.0.text(),
            String::from_iter(keys.map(|(key, value)| format!(", {key}={value:?}")))
        )
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0.equals(&*other.0)
    }

    fn __hash__(&self) -> u64 {
        self.0.key()
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<((String,), Bound<'py, PyDict>)> {
        Ok(((self.0.text(),), rules_keywords(py, self.0.rules())?))
    }
}
