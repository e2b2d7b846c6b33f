//! Alpha-beta: principal variation search with iterative deepening and aspiration windows, late move reductions,
//! reverse futility pruning, razoring, singular extensions, killer, counter-move and history ordering, and Lazy SMP.

mod config;
mod node;
mod ordering;
mod reductions;
mod stopper;
mod table;
mod worker;

pub use config::AlphaBetaConfig;

use crate::analysis::MoveValues;
use crate::config::{require, reserve};
use crate::score::PROVEN;
use crate::{Analysis, Budget, ConfigError, Duel, Observer, Search};
use bitply_core::Rng;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use stopper::Stopper;
use table::SharedTable;
use worker::Worker;

/// Alpha-beta search of a [`Duel`].
pub struct AlphaBeta<D: Duel> {
    table: SharedTable,
    workers: Vec<Worker<D>>,
    moves: MoveValues<D::Move>,
    /// Runs every worker but the first, which the calling thread takes.
    #[cfg(feature = "threads")]
    helpers: Option<rayon::ThreadPool>,
}

impl<D: Duel> AlphaBeta<D> {
    /// Takes the memory and the threads that all later searches use. Each thread gets a board of its own.
    pub fn new(mut make_board: impl FnMut() -> D, config: AlphaBetaConfig) -> Result<Self, ConfigError> {
        config.check()?;
        require(D::MOVE_NUMBERS <= usize::from(table::NO_MOVE), "a game can have at most 65,535 move numbers")?;
        let mut workers = reserve(config.threads)?;
        for thread in 0..config.threads {
            workers.push(Worker::new(make_board(), config, thread)?);
        }
        Ok(Self {
            table: SharedTable::new(config.memory)?,
            workers,
            moves: MoveValues::new(D::MAX_MOVES)?,
            #[cfg(feature = "threads")]
            helpers: crate::config::helpers(config.threads)?,
        })
    }
}

impl<D: Duel> Search for AlphaBeta<D> {
    type Position = D::Position;
    type Move = D::Move;

    fn clear(&mut self) {
        self.table.clear();
    }

    /// Deepens until a limit is reached or the result is proven. The nodes are without those of [`Duel::quick_win`].
    fn analyze(
        &mut self,
        position: &D::Position,
        budget: Budget,
        _: &mut Rng,
        mut observer: Observer<'_, D::Move>,
    ) -> Option<Analysis<'_, D::Move>> {
        self.table.grow_older();
        let (table, is_over) = (&self.table, &AtomicBool::new(false));
        let (leader, followers) = self.workers.split_first_mut()?;
        let mut lead = || {
            let stopper = Stopper::new(budget, observer.should_stop, is_over);
            leader.deepen(position, table, stopper, |worker| observer.show(worker.analysis(&mut self.moves)));
            is_over.store(true, Relaxed);
        };
        #[cfg(feature = "threads")]
        match &self.helpers {
            Some(helpers) => helpers.in_place_scope(|scope| {
                for follower in followers.iter_mut() {
                    let budget = Budget { depth: budget.depth, lines: budget.lines, ..Budget::default() };
                    let stopper = Stopper::new(budget, &|| false, is_over);
                    scope.spawn(move |_| follower.deepen(position, table, stopper, |_| ()));
                }
                lead();
            }),
            None => lead(),
        }
        #[cfg(not(feature = "threads"))]
        lead();

        let nodes = leader.nodes + followers.iter().map(|follower| follower.nodes).sum::<u64>();
        let chosen = if budget.lines > 1 { &self.workers[0] } else { elected(&self.workers) };
        let mut analysis = chosen.analysis(&mut self.moves)?;
        analysis.nodes = nodes;
        Some(analysis)
    }
}

/// Thread voting: each thread votes for its move by its depth and its score. A proven win needs no votes.
fn elected<D: Duel>(workers: &[Worker<D>]) -> &Worker<D> {
    const LEAST_WEIGHT: i32 = 30;
    let results = || workers.iter().filter_map(Worker::result);
    let lowest = results().map(|(_, score, _)| score).min().unwrap_or(0);
    let rank = |worker: &&Worker<D>| {
        let (mv, score, depth) = worker.result()?;
        let votes = results().filter(|other| other.0 == mv).map(|other| (other.1 - lowest + LEAST_WEIGHT) * other.2);
        Some((score.max(PROVEN - 1), votes.sum::<i32>(), depth))
    };
    workers.iter().rev().max_by_key(rank).unwrap_or(&workers[0])
}
