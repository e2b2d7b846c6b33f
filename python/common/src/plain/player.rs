//! `Player`, for any game.

use super::Plain;
use crate::arguments::Whole;
use crate::binding::{Binding, Rules, rules_text};
use crate::player::SharedPlayer;
use crate::results::plain_data;
use bitply_arena::{Playable, playable};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use serde_json::Value;
use std::sync::OnceLock;

/// From the rules, its string and a seed.
type Make = fn(Python<'_>, &str, Option<&str>, Option<Whole>) -> PyResult<Player>;

pub(super) static MAKE: OnceLock<Make> = OnceLock::new();

trait AnyPlayer: Send + Sync {
    /// The keys of `best --json`, or null if no player is to move.
    fn analyze(&self, position: &Bound<'_, PyAny>, lines: usize) -> PyResult<Value>;
    fn new_game(&self, py: Python<'_>);
}

impl<G: Playable> AnyPlayer for (Rules<G>, SharedPlayer<G>) {
    fn analyze(&self, position: &Bound<'_, PyAny>, lines: usize) -> PyResult<Value> {
        let ((rules, player), line) = (self, Plain::<G>::read(&self.0, position)?);
        let found = player.analyze(position.py(), &line.position, lines, |analysis| {
            playable::Player::describe(&rules.game, analysis, lines)
        });
        Ok(found?.unwrap_or_default())
    }

    fn new_game(&self, py: Python<'_>) {
        self.1.new_game(py);
    }
}

pub(super) fn make<G: Playable>(
    py: Python<'_>,
    rules: &str,
    player: Option<&str>,
    seed: Option<Whole>,
) -> PyResult<Player> {
    let rules = Rules::<G>::parse(rules)?;
    let player = SharedPlayer::new(py, &rules.game, player.unwrap_or(G::DEFAULT_PLAYER), seed)?;
    Ok(Player(Box::new((rules, player))))
}

/// A player from a string such as "mcts:ms=50". It remembers its searches until `new_game`.
#[pyclass(frozen)]
pub struct Player(Box<dyn AnyPlayer>);

#[pymethods]
impl Player {
    #[new]
    #[pyo3(signature = (player=None, *, seed=None, **rules))]
    fn new(
        py: Python<'_>,
        player: Option<&str>,
        seed: Option<Whole>,
        rules: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        MAKE.wait()(py, &rules_text(rules)?, player, seed)
    }

    /// Its move, or None if no player is to move.
    fn best_move(&self, position: &Bound<'_, PyAny>) -> PyResult<Option<String>> {
        Ok(self.0.analyze(position, 1)?["move"].as_str().map(str::to_owned))
    }

    /// Its best moves, as in the `moves` of `best --json`. Empty if no player is to move.
    #[pyo3(signature = (position, lines=Whole(3)), text_signature = "($self, position, lines=3)")]
    fn analyze<'py>(&self, position: &Bound<'py, PyAny>, lines: Whole) -> PyResult<Bound<'py, PyAny>> {
        let analysis = self.0.analyze(position, lines.within("lines", 1..=u16::MAX.into())?)?;
        plain_data(position.py(), &analysis["moves"].as_array().unwrap_or(&Vec::new()))
    }

    fn new_game(&self, py: Python<'_>) {
        self.0.new_game(py);
    }
}
