//! A vectorised environment of any game.

use super::{BatchedError, Restart, next_game, observation_size, observe, payoffs, require};
use bitply_arena::playable::Line;
use bitply_arena::{Playable, spread};
use bitply_core::Rng;
use bitply_search::{Turn, Values};
use std::sync::Mutex;

/// Starting a thread costs about as much as stepping this many games.
const GAMES_WORTH_A_THREAD: usize = 1_024;

/// One of the games.
#[derive(Clone)]
pub struct Row<G: Playable> {
    /// The game so far. Chance is never to act.
    pub line: Line<G>,
    /// The random numbers of its chance events.
    pub dice: Rng,
    /// Its number, as in [`Playable::deal`].
    pub number: u64,
}

impl<G: Playable> Row<G> {
    /// The start of a seeded game.
    pub fn deal(game: &G, seed: u64, number: u64) -> Self {
        let (mut line, mut dice) = game.deal(seed, number);
        line.roll(game, &mut dice);
        Self { line, dice, number }
    }

    /// Plays a legal move and the chance events after it, and gives each player's reward.
    #[inline]
    pub fn play(&mut self, game: &G, mv: G::Move) -> G::Values {
        let before = self.line.rewards;
        self.line.play(game, mv);
        self.line.roll(game, &mut self.dice);
        let is_over = self.line.turn(game) == Turn::Over;
        let finals = if is_over { game.final_values(&self.line.position) } else { Values::ZERO };
        let totals = self.line.rewards.plus(finals, 1.0);
        match G::Values::PLAYERS {
            1 => totals.plus(before, -1.0),
            _ if is_over => payoffs(totals),
            _ => Values::ZERO,
        }
    }
}

/// The output buffers of a step, game after game.
pub struct StepOutput<'a> {
    /// For the player to move.
    pub observations: &'a mut [u8],
    /// One for each player.
    pub rewards: &'a mut [f32],
    /// Whether this step ended the game.
    pub ends: &'a mut [bool],
    /// One for each action.
    pub legal: &'a mut [bool],
}

/// Games that move together, each by its own action.
#[derive(Clone)]
pub struct Environments<G: Playable> {
    game: G,
    seed: u64,
    restart: Restart,
    rows: Vec<Row<G>>,
    /// The moves of a step, which are all checked before any is made.
    moves: Vec<Option<G::Move>>,
    cells: usize,
    threads: usize,
}

impl<G: Playable> Environments<G> {
    /// So many games of a seed, numbered from `first`.
    pub fn new(game: G, count: usize, seed: u64, first: u64, restart: Restart) -> Result<Self, BatchedError> {
        let (cells, mut rows) = (observation_size(&game)?, Vec::new());
        let refusal = |_| BatchedError::Memory(format!("the system refused the memory for {count} games"));
        rows.try_reserve_exact(count).map_err(refusal)?;
        rows.extend((0..count as u64).map(|row| Row::deal(&game, seed, first.wrapping_add(row))));
        Ok(Self { game, seed, restart, rows, moves: vec![None; count], cells, threads: 1 })
    }

    /// Uses up to this many threads, and one for each 1,024 games at most. The results are the same.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.min(self.rows.len() / GAMES_WORTH_A_THREAD).max(1), ..self }
    }

    /// Starts the games of a seed, numbered from `first`.
    pub fn deal(&mut self, seed: u64, first: u64) {
        self.seed = seed;
        self.rows
            .iter_mut()
            .zip(0..)
            .for_each(|(row, place)| *row = Row::deal(&self.game, seed, first.wrapping_add(place)));
    }

    /// The seed of its games.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The games.
    pub fn rows(&self) -> &[Row<G>] {
        &self.rows
    }

    /// Replaces a game. If it is over, its next step ignores its action and starts a new one.
    ///
    /// # Panics
    /// If there is no such row.
    pub fn set(&mut self, place: usize, mut row: Row<G>) {
        row.line.roll(&self.game, &mut row.dice);
        self.rows[place] = row;
    }

    /// Gives a row [its next game](next_game).
    ///
    /// # Panics
    /// If there is no such row.
    pub fn restart(&mut self, place: usize) {
        self.rows[place] = Row::deal(&self.game, self.seed, next_game(self.rows[place].number));
    }

    /// Makes each game's move. An illegal action or a wrong length changes nothing.
    pub fn step(&mut self, actions: &[i64], output: StepOutput<'_>) -> Result<(), BatchedError> {
        let StepOutput { observations, rewards, ends, legal } = output;
        let (count, players, width) = (self.rows.len(), G::Values::PLAYERS, self.game.action_count());
        let lengths = [actions.len(), observations.len(), rewards.len(), ends.len(), legal.len()];
        let wanted = [1, self.cells, players, 1, width].map(|each| each * count);
        require(lengths == wanted, "a step needs an action for each game, and room for its results")?;
        for (place, ((row, mv), &action)) in self.rows.iter().zip(&mut self.moves).zip(actions).enumerate() {
            let number = usize::try_from(action).ok().filter(|&number| number < width);
            *mv = number.and_then(|number| self.game.move_of(&row.line.position, number));
            if mv.is_none() && row.line.turn(&self.game) != Turn::Over {
                let why = if number.is_some() { "legal".to_owned() } else { format!("from 0 to {}", width - 1) };
                return Err(BatchedError::Row { row: place, cause: format!("the action {action} is not {why}") });
            }
        }
        let Self { ref game, seed, restart, cells, threads, .. } = *self;
        let share = count.div_ceil(threads).max(1);
        let shown = observations.chunks_mut(share * cells).zip(legal.chunks_mut(share * width));
        let told = rewards.chunks_mut(share * players).zip(ends.chunks_mut(share));
        let parts = Mutex::new(self.rows.chunks_mut(share).zip(self.moves.chunks(share)).zip(shown.zip(told)));
        let work = |_| {
            let ((rows, moves), ((observations, legal), (rewards, ends))) = parts.lock().ok()?.next()?;
            for (place, (row, &mv)) in rows.iter_mut().zip(moves).enumerate() {
                let gains: G::Values = mv.map_or(Values::ZERO, |mv| row.play(game, mv));
                (0..players).for_each(|player| rewards[place * players + player] = gains[player] as f32);
                ends[place] = mv.is_some() && row.line.turn(game) == Turn::Over;
                if mv.is_none() || ends[place] && restart == Restart::SameStep {
                    *row = Row::deal(game, seed, next_game(row.number));
                }
                let (cells, legal) =
                    (&mut observations[place * cells..][..cells], &mut legal[place * width..][..width]);
                observe(game, &row.line.position, None, cells, legal);
            }
            Some(())
        };
        if threads == 1 {
            work(0);
            return Ok(());
        }
        Ok(spread(threads as u64, threads, || Ok(&work), |_| Ok(()))?)
    }
}
