//! What the games' `Player` classes share.

use crate::arguments::{Whole, player_seed};
use crate::results::invalid;
use crate::waiting::wait_for;
use bitply_arena::Playable;
use bitply_arena::playable::Player;
use bitply_core::Rng;
use bitply_search::Analysis;
use pyo3::prelude::*;
use std::sync::Mutex;

/// A player that any thread may ask, and the seed of its next answer.
pub struct SharedPlayer<G: Playable>(Mutex<(Player<G>, u64)>);

impl<G: Playable> SharedPlayer<G> {
    pub fn new(py: Python<'_>, game: &G, player: &str, seed: Option<Whole>) -> PyResult<Self> {
        let spec = player.parse().map_err(invalid)?;
        let player = py.detach(|| Player::new(game, &spec)).map_err(invalid)?;
        Ok(Self(Mutex::new((player, player_seed(py, &spec, seed)?))))
    }

    /// A part of its analysis, or `None` if the game is over. Its first is that of `best` with the same seed. Each later
    /// one has a new seed, or every game from one start would be the same.
    pub fn analyze<T: Send>(
        &self,
        py: Python<'_>,
        position: &G::Position,
        lines: usize,
        part: impl FnOnce(&Analysis<G::Move>) -> T + Send,
    ) -> PyResult<Option<T>> {
        wait_for(py, |watcher| {
            let (player, next_seed) = &mut *self.0.lock().expect("another thread panicked");
            let seed = std::mem::replace(next_seed, Rng::new(*next_seed).next_u64());
            player.prepare(position).map(|()| player.analyze_seeded(position, lines, seed, watcher).as_ref().map(part))
        })?
        .map_err(invalid)
    }

    pub fn new_game(&self, py: Python<'_>) {
        py.detach(|| self.0.lock().expect("another thread panicked").0.new_game());
    }
}
