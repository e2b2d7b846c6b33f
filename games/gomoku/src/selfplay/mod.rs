//! An engine's games against itself, for a network to learn from.

mod file;
pub(crate) mod game;

pub use file::GameFile;

use crate::either::EitherEngine;
use crate::{Gomoku, Rule, Size};
use bitply_arena::{Error, PlayerError, PlayerSpec, Watcher, spread};
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_search::Budget;

/// One thread's games against itself. A game depends only on the player, the board, the rule, the seed and its number.
pub struct SelfPlay {
    spec: PlayerSpec,
    engine: EitherEngine,
    budget: Budget,
    size: Size,
    rule: Rule,
    seed: u64,
    isa: Isa,
}

impl SelfPlay {
    /// The player is `alphabeta` or `puct`.
    pub fn new(spec: &PlayerSpec, size: Size, rule: Rule, seed: u64, isa: Isa) -> Result<Self, PlayerError> {
        let (given, default) = Gomoku::on(size, rule, isa).engine(spec)?;
        let budget = if given.budget.is_limited() { given.budget } else { default };
        Ok(Self { spec: spec.clone(), engine: given.engine, budget, size, rule, seed, isa })
    }

    /// A game's rows, for [`GameFile::add`]. `None` if the watcher stopped it.
    pub fn play(&mut self, number: u64, watcher: &dyn Watcher) -> Option<Vec<u8>> {
        let (should_stop, budget) = (|| watcher.should_stop(), self.budget);
        let (engine, rng) = (&mut self.engine, &mut Rng::stream(self.seed, number));
        let mut policies = Vec::new();
        let (game, black_result) =
            game::play(engine, self.size, self.rule, budget, &should_stop, self.isa, rng, |engine, best| {
                policies.push(best.map_or(Vec::new(), |best| engine.policy_target(best)));
            });
        (!watcher.should_stop()).then(|| file::rows(number, &game, &policies, black_result))
    }

    /// Plays on so many threads until the file has so many games, or the watcher says stop.
    pub fn fill(self, file: &mut GameFile, games: u64, threads: usize, watcher: &dyn Watcher) -> Result<(), Error> {
        let (Self { spec, size, rule, seed, isa, .. }, first) = (self, file.games());
        let make_worker = || {
            let mut own = Self::new(&spec, size, rule, seed, isa)?;
            Ok(move |job| Some((first + job, own.play(first + job, watcher)?)))
        };
        watcher.progress(first.min(games), games);
        spread(games.saturating_sub(first), threads, make_worker, |played| {
            played.into_iter().try_for_each(|(number, rows)| file.add(number, rows))?;
            watcher.progress(file.games().min(games), games);
            Ok(())
        })
    }
}
