//! Alpha-beta search: iterative deepening of a principal variation, on threads that share one table.

mod duel;
mod limits;
mod node;
mod ordering;
mod pace;
mod table;
mod worker;

pub use duel::{Candidate, Duel, PRIOR_UNIT, Score, Standing};
pub use limits::Limits;
pub use worker::{Analysis, RootMove};

use crate::ConfigError;
use crate::config::{require, reserve};
use limits::Stopper;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use table::SharedTable;
use worker::Worker;

/// The settings of an [`AlphaBeta`]. Start from the default and change fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AlphaBetaConfig {
    /// The bytes of the transposition table.
    pub memory: usize,
    /// Threads that search the same root and share the table. With more than one, a search does not repeat exactly.
    pub threads: usize,
    /// Reduce and prune unpromising moves. Without it the search is exact to its depth, and far shallower.
    pub selective: bool,
}

impl Default for AlphaBetaConfig {
    fn default() -> Self {
        Self { memory: 16_000_000, threads: 1, selective: true }
    }
}

/// Alpha-beta search of a [`Duel`].
pub struct AlphaBeta<D: Duel> {
    table: SharedTable,
    workers: Vec<Worker<D>>,
    /// Runs every worker but the first, which the calling thread takes.
    #[cfg(feature = "threads")]
    helpers: Option<rayon::ThreadPool>,
}

impl<D: Duel> AlphaBeta<D> {
    /// Takes the memory and the threads that all later searches use. Each thread gets a board of its own.
    pub fn new(mut make_board: impl FnMut() -> D, config: AlphaBetaConfig) -> Result<Self, ConfigError> {
        crate::config::check_threads(config.threads)?;
        require(D::MOVE_NUMBERS <= usize::from(table::NO_MOVE), "a game can have at most 65,535 move numbers")?;
        let mut workers = reserve(config.threads)?;
        for _ in 0..config.threads {
            workers.push(Worker::new(make_board(), config.selective)?);
        }
        Ok(Self {
            table: SharedTable::new(config.memory)?,
            workers,
            #[cfg(feature = "threads")]
            helpers: crate::config::helpers(config.threads)?,
        })
    }

    /// Forgets all earlier searches. Call it between games, so that one does not affect the next.
    pub fn clear(&mut self) {
        self.table.clear();
    }

    /// Deepens until a limit is reached or the result is proven, and shows `on_depth` each depth that it finishes.
    /// However tight the limits, it yields a move. `None` if the board offers none.
    pub fn search(
        &mut self,
        position: &D::Position,
        limits: &Limits,
        on_depth: impl FnMut(&Analysis<D::Move>),
    ) -> Option<Analysis<'_, D::Move>> {
        self.table.grow_older();
        let (table, is_over) = (&self.table, &AtomicBool::new(false));
        let (leader, followers) = self.workers.split_first_mut()?;
        let lead = || {
            leader.deepen(position, table, Stopper::leading(limits, is_over), on_depth);
            is_over.store(true, Relaxed);
        };
        #[cfg(feature = "threads")]
        match &self.helpers {
            Some(helpers) => helpers.in_place_scope(|scope| {
                for follower in followers.iter_mut() {
                    scope.spawn(|_| follower.deepen(position, table, Stopper::following(limits, is_over), |_| ()));
                }
                lead();
            }),
            None => lead(),
        }
        #[cfg(not(feature = "threads"))]
        lead();

        let mut analysis = leader.analysis()?;
        analysis.nodes += followers.iter().map(|follower| follower.nodes).sum::<u64>();
        Some(analysis)
    }
}
