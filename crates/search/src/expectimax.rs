//! Expectimax: each player takes their best move, and chance is averaged.

use crate::analysis::{best_by, list_moves};
use crate::budget::Deadline;
use crate::config::{DEFAULT_MEMORY, require, require_turns};
use crate::table::Table;
use crate::{Analysis, Budget, ConfigError, Evaluator, Game, MoveValue, Observer, Search, Turn, Values};
use bitply_core::{Rng, hash};

/// No search goes deeper.
const MAX_DEPTH: u32 = 255;
/// Chance that follows chance uses up no depth, so even with no cut-off such a line ends here.
const NEGLIGIBLE: f64 = 1e-15;
/// Some microseconds of work: long enough to hide the cost of reading the clock.
const NODES_BETWEEN_CLOCK_READS: u64 = 1024;

/// A pass seldom takes less than this many times as long as the one before.
const LEAST_GROWTH: u32 = 2;

/// The settings of an [`Expectimax`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExpectimaxConfig {
    /// A line whose probability is below this is evaluated after its next move. 0 cuts nothing.
    pub cutoff: f64,
    /// Each depth after the first multiplies the cut-off by this. A fixed cut-off, at 1, bounds the
    /// tree, so that past some point more time buys nothing.
    pub cutoff_decay: f64,
    /// The most bytes for the transposition table. 0 turns it off.
    pub memory: usize,
}

impl Default for ExpectimaxConfig {
    fn default() -> Self {
        Self { cutoff: 0.0, cutoff_decay: 1.0, memory: DEFAULT_MEMORY }
    }
}

/// Expectimax with iterative deepening, a transposition table and a probability cut-off.
///
/// Depth counts the players' moves and not chance's: at depth 1 each move is evaluated as soon
/// as it is made. With several players it is max^n, which for two opponents is minimax.
pub struct Expectimax<G: Game, E> {
    game: G,
    state: State<G, E>,
    finished: Vec<MoveValue<G::Move>>,
    under_way: Vec<MoveValue<G::Move>>,
}

impl<G: Game, E: Evaluator<G>> Expectimax<G, E> {
    /// Takes the memory that all later searches use.
    pub fn new(game: G, evaluator: E, config: ExpectimaxConfig) -> Result<Self, ConfigError> {
        require_turns::<G>()?;
        require((0.0..=1.0).contains(&config.cutoff), "cutoff must be from 0 to 1")?;
        require((0.0..=1.0).contains(&config.cutoff_decay), "cutoff_decay must be from 0 to 1")?;
        let lists = 2 * G::MAX_MOVES * size_of::<MoveValue<G::Move>>();
        let state = State {
            evaluator,
            table: Table::new(config.memory.saturating_sub(lists))?,
            config,
            cutoff: config.cutoff,
            nodes: 0,
            next_clock_read: 0,
            stored: 0,
            out_of_time: false,
            met_horizon: false,
        };
        Ok(Self {
            game,
            state,
            finished: Vec::with_capacity(G::MAX_MOVES),
            under_way: Vec::with_capacity(G::MAX_MOVES),
        })
    }

    /// Searches one move deeper at a time, and reports the last depth that was finished. It stops
    /// early when going deeper would change nothing. `None` if no player is to move.
    pub fn search(&mut self, position: &G::Position, budget: Budget) -> Option<Analysis<'_, G::Move>> {
        self.analyze(position, budget, &mut Rng::new(0), Observer::default())
    }
}

impl<G: Game, E: Evaluator<G>> Search for Expectimax<G, E> {
    type Position = G::Position;
    type Move = G::Move;

    fn analyze(
        &mut self,
        position: &G::Position,
        budget: Budget,
        _: &mut Rng,
        Observer { should_stop, .. }: Observer<'_, G::Move>,
    ) -> Option<Analysis<'_, G::Move>> {
        let deadline = budget.start(should_stop);
        let (game, state) = (&self.game, &mut self.state);
        let player = list_moves(game, position, &mut self.under_way)?;
        state.evaluator.reset(game, position);
        (state.nodes, state.next_clock_read, state.stored, state.out_of_time) = (0, 0, 0, false);

        let mut finished_depth = 0;
        for depth in 1..=budget.max_count().min(budget.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH).into()) as u32 {
            let left_before = deadline.time_left();
            state.begin_pass(depth, deadline);
            for entry in &mut self.under_way {
                let before = state.nodes;
                entry.value = Some(state.move_value(&Task { game, deadline }, position, entry.mv, depth, 1.0)[player]);
                entry.visits += state.nodes - before;
            }
            if state.out_of_time {
                break;
            }
            self.finished.clone_from(&self.under_way);
            finished_depth = depth;
            // A pass that is cut short is of no use, and the next will take several times as long as this one.
            let is_late =
                left_before.zip(deadline.time_left()).is_some_and(|(before, now)| now < LEAST_GROWTH * (before - now));
            if !state.met_horizon || is_late || deadline.has_passed() {
                break;
            }
        }
        let best = best_by(&self.finished, |entry| entry.value)?;
        Some(Analysis { best, moves: &self.finished, nodes: state.nodes, depth: finished_depth })
    }
}

/// What stays the same during a search.
struct Task<'a, G> {
    game: &'a G,
    deadline: Deadline<'a>,
}

/// All that changes during a search, apart from the game so that both can be borrowed at once.
struct State<G: Game, E> {
    evaluator: E,
    table: Table<G::Values>,
    config: ExpectimaxConfig,
    /// The cut-off of this pass.
    cutoff: f64,
    nodes: u64,
    next_clock_read: u64,
    /// Values offered to the table in this pass, from which the next pass sizes it.
    stored: usize,
    out_of_time: bool,
    met_horizon: bool,
}

impl<G: Game, E: Evaluator<G>> State<G, E> {
    fn begin_pass(&mut self, depth: u32, deadline: Deadline) {
        self.cutoff = if depth == 1 { self.config.cutoff } else { self.cutoff * self.config.cutoff_decay };
        // Passes grow up to tenfold, and a sparse table loses fewer entries.
        self.table.restart(self.stored.saturating_mul(16).max(256), Values::ZERO, deadline);
        (self.stored, self.met_horizon) = (0, false);
    }

    #[inline(always)]
    fn is_last_move(&self, depth: u32, probability: f64) -> bool {
        depth == 1 || probability < self.cutoff
    }

    /// A line ends in an estimate. Unless a fixed cut-off ended it, a deeper pass would take it further.
    #[inline(always)]
    fn note_estimate(&mut self, probability: f64) {
        self.met_horizon |= probability >= self.cutoff || self.config.cutoff_decay < 1.0;
    }

    /// The value of a player's move, which uses up one of `depth`.
    #[inline(always)]
    fn move_value(
        &mut self,
        task: &Task<G>,
        from: &G::Position,
        mv: G::Move,
        depth: u32,
        probability: f64,
    ) -> G::Values {
        let (next, reward) = (task.game.play(from, mv), task.game.reward(from, mv));
        self.nodes += 1;
        self.evaluator.played(task.game, from, mv);
        let value = if task.game.turn(&next) == Turn::Over {
            self.evaluator.evaluate_end(task.game, &next)
        } else if self.is_last_move(depth, probability) {
            self.note_estimate(probability);
            self.evaluator.evaluate(task.game, &next)
        } else if let Some(value) = self.evaluator.settled(task.game, &next) {
            value
        } else {
            self.remembered_value(task, &next, depth - 1, probability)
        };
        self.evaluator.undone(task.game, from, mv);
        value.plus(reward, 1.0)
    }

    /// Lines meet again after the players' moves, so the table is asked only there. The first pass
    /// never gets here, so it always finishes and there is a move to report.
    #[inline(never)]
    fn remembered_value(&mut self, task: &Task<G>, position: &G::Position, depth: u32, probability: f64) -> G::Values {
        if self.nodes >= self.next_clock_read {
            self.next_clock_read = self.nodes + NODES_BETWEEN_CLOCK_READS;
            self.out_of_time = task.deadline.has_passed();
        }
        if self.out_of_time {
            return Values::ZERO;
        }
        // Values of different depths hold different numbers of rewards, and so do not mix.
        let key = task.game.key(position) ^ hash::mix(depth.into());
        if let Some(value) = self.table.get(key) {
            return value;
        }
        let value = self.value(task, position, depth, probability);
        self.table.insert(key, value);
        self.stored += 1;
        value
    }

    #[inline(always)]
    fn value(&mut self, task: &Task<G>, position: &G::Position, depth: u32, probability: f64) -> G::Values {
        let turn = task.game.turn(position);
        if matches!(turn, Turn::Player(_)) && self.is_last_move(depth, probability) {
            if let Some((value, moves)) = self.evaluator.evaluate_best_move(task.game, position) {
                self.nodes += u64::from(moves);
                self.note_estimate(probability);
                return value;
            }
        }
        match turn {
            Turn::Player(player) => self.best_value(task, position, player, depth, probability),
            Turn::Chance if probability < self.cutoff || probability < NEGLIGIBLE => {
                self.note_estimate(probability);
                self.evaluator.evaluate(task.game, position)
            }
            Turn::Chance => self.mean_value(task, position, depth, probability),
            Turn::Over => self.evaluator.evaluate_end(task.game, position),
        }
    }

    #[inline(never)]
    fn best_value(
        &mut self,
        task: &Task<G>,
        position: &G::Position,
        player: usize,
        depth: u32,
        probability: f64,
    ) -> G::Values {
        let mut best = G::Values::ZERO;
        best[player] = f64::NEG_INFINITY;
        task.game.moves(
            position,
            #[inline(always)]
            |mv| {
                let value = self.move_value(task, position, mv, depth, probability);
                if value[player] > best[player] {
                    best = value;
                }
            },
        );
        best
    }

    #[inline(never)]
    fn mean_value(&mut self, task: &Task<G>, position: &G::Position, depth: u32, probability: f64) -> G::Values {
        let mut mean = G::Values::ZERO;
        task.game.outcomes(
            position,
            #[inline(always)]
            |outcome, chance| {
                let next = task.game.play(position, outcome);
                self.nodes += 1;
                self.evaluator.played(task.game, position, outcome);
                let value = self.value(task, &next, depth, probability * chance);
                self.evaluator.undone(task.game, position, outcome);
                mean = mean.plus(value.plus(task.game.reward(position, outcome), 1.0), chance);
            },
        );
        mean
    }
}
