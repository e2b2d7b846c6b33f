//! A vectorised environment: many games stepped together, each by its own action.

mod afterstates;
mod step;
#[cfg(feature = "unit-tests")]
pub(crate) mod tests;

pub use afterstates::afterstates;
pub use bitply_learn::batched::Restart;

use crate::{Board, Move};
use bitply_arena::spread;
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_learn::batched::next_game;
use std::sync::Mutex;
use step::Restarts;

const GROUP: usize = 64;
/// Starting a thread costs about as much as stepping this many games.
const GAMES_WORTH_A_THREAD: usize = 16_384;

/// Games for reinforcement learning. Each is the game of a [`Run`](bitply_arena::Run) with its seed and number.
///
/// ```
/// use bitply_2048::{Batch, BatchOutput};
/// use bitply_core::simd::Isa;
///
/// let mut batch = Batch::new(2, 1, Isa::best())?;
/// let (mut boards, mut rewards, mut ends, mut legal) = ([[0; 16]; 2], [0.0; 2], [false; 2], [[false; 4]; 2]);
/// let output = BatchOutput { boards: &mut boards, rewards: &mut rewards, ends: &mut ends, legal: &mut legal };
/// batch.step(&[0, 3], output)?;
/// assert!(!ends[0] && legal[0].contains(&true));
/// # Ok::<(), bitply_2048::BatchError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Batch {
    /// The last is filled up with empty boards.
    groups: Vec<Group>,
    numbers: Vec<u64>,
    seed: u64,
    restart: Restart,
    threads: usize,
    isa: Isa,
}

/// The games of the widest vector.
#[derive(Clone, Debug)]
#[repr(align(64))]
struct Group {
    /// Each cell's exponents.
    cells: [[u8; GROUP]; 16],
    /// Word `w` of the [`Rng`] of game `8 * lane + byte` is at `[byte][w][lane]`. So a vector of bytes, seen as one of
    /// words, has each game in the lane of its stream.
    tiles: [[[u64; 8]; 4]; 8],
}

impl Group {
    const EMPTY: Self = Self { cells: [[0; GROUP]; 16], tiles: [[[0; 8]; 4]; 8] };

    fn exponents(&self, game: usize) -> [u8; 16] {
        self.cells.each_ref().map(|cell| cell[game])
    }

    fn get(&self, game: usize) -> (Board, Rng) {
        let tiles = Rng::from_state(self.tiles[game % 8].each_ref().map(|words| words[game / 8]));
        (Board::from_exponents(self.exponents(game)), tiles.expect("a game has a stream"))
    }

    fn set(&mut self, game: usize, (board, tiles): (Board, Rng)) {
        self.cells.iter_mut().zip(board.exponents()).for_each(|(cell, exponent)| cell[game] = exponent);
        self.tiles[game % 8].iter_mut().zip(tiles.state()).for_each(|(words, word)| words[game / 8] = word);
    }
}

/// The output buffers of a step, with an entry for each game.
#[derive(Debug)]
pub struct BatchOutput<'a> {
    /// As [`Board::exponents`].
    pub boards: &'a mut [[u8; 16]],
    /// The points gained, which an `f32` holds exactly.
    pub rewards: &'a mut [f32],
    /// Whether this step ended the game.
    pub ends: &'a mut [bool],
    /// For each of [`Move::ALL`], whether it changes the board that is shown.
    pub legal: &'a mut [[bool; 4]],
}

/// Why a batch or a step was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum BatchError {
    #[error("a step of {games} games needs that many actions, and room for that many results")]
    Length { games: usize },
    #[error("the action of game {game} is {action}; the actions are 0 to 3, for left, right, up and down")]
    Action { game: usize, action: i128 },
    #[error("the system refused the memory for {games} games")]
    NoMemory { games: usize },
    #[error(transparent)]
    Threads(#[from] bitply_arena::Error),
}

fn legal_flags(board: Board) -> [bool; 4] {
    let legal = board.legal_moves();
    Move::ALL.map(|mv| legal.contains(mv))
}

impl Batch {
    /// New games, on one thread, that restart in the step that ends them.
    pub fn new(games: usize, seed: u64, isa: Isa) -> Result<Self, BatchError> {
        let (mut groups, mut numbers) = (Vec::new(), Vec::new());
        let room = groups.try_reserve_exact(games.div_ceil(GROUP)).and_then(|()| numbers.try_reserve_exact(games));
        room.map_err(|_| BatchError::NoMemory { games })?;
        groups.resize(games.div_ceil(GROUP), Group::EMPTY);
        numbers.resize(games, 0);
        let mut batch = Self { groups, numbers, seed, restart: Restart::SameStep, threads: 1, isa };
        batch.deal(seed, 0);
        Ok(batch)
    }

    /// Changes when games restart.
    #[must_use]
    pub fn with_restart(self, restart: Restart) -> Self {
        Self { restart, ..self }
    }

    /// Uses up to this many threads, and one for each 16,384 games at most. The results are the same.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.min(self.games() / GAMES_WORTH_A_THREAD).max(1), ..self }
    }

    /// The number of games.
    pub fn games(&self) -> usize {
        self.numbers.len()
    }

    /// The seed of its games.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Starts the games of a seed, numbered from `first`.
    pub fn deal(&mut self, seed: u64, first: u64) {
        self.seed = seed;
        (0..self.games()).for_each(|row| self.start(row, first.wrapping_add(row as u64)));
    }

    /// Gives every row its next game. With a seed, they are those of a new batch.
    pub fn reset(&mut self, seed: Option<u64>) {
        match seed {
            Some(seed) => self.deal(seed, 0),
            None => (0..self.games()).for_each(|row| self.restart(row)),
        }
    }

    /// Gives a row [its next game](next_game).
    ///
    /// # Panics
    /// This and the next two, if there is no such row.
    pub fn restart(&mut self, row: usize) {
        self.start(row, next_game(self.numbers[row]));
    }

    /// A game's board, the random numbers of its tiles to come, and its number.
    pub fn row(&self, row: usize) -> (Board, Rng, u64) {
        let (number, (board, tiles)) = (self.numbers[row], self.groups[row / GROUP].get(row % GROUP));
        (board, tiles, number)
    }

    /// Replaces them. If the board has no move, its next step ignores its action and starts a new game.
    pub fn set_row(&mut self, row: usize, board: Board, tiles: Rng, number: u64) {
        self.numbers[row] = number;
        self.groups[row / GROUP].set(row % GROUP, (board, tiles));
    }

    fn start(&mut self, row: usize, number: u64) {
        let (board, tiles) = Board::deal(self.seed, number);
        self.set_row(row, board, tiles, number);
    }

    /// Each game's board and legal moves, as a step gives them.
    pub fn observe(&self) -> impl Iterator<Item = ([u8; 16], [bool; 4])> {
        let boards = (0..self.games()).map(|row| self.groups[row / GROUP].exponents(row % GROUP));
        boards.map(|cells| (cells, legal_flags(Board::from_exponents(cells))))
    }

    /// Makes each game's move, which is its place in [`Move::ALL`]. An illegal one leaves its board alone.
    /// A bad action or length changes nothing.
    pub fn step(&mut self, actions: &[u8], output: BatchOutput<'_>) -> Result<(), BatchError> {
        let (games, BatchOutput { boards, rewards, ends, legal }) = (self.games(), output);
        if [actions.len(), boards.len(), rewards.len(), ends.len(), legal.len()] != [games; 5] {
            return Err(BatchError::Length { games });
        }
        if actions.iter().fold(0, |bits, action| bits | action) > 3 {
            let game = actions.iter().position(|&action| action > 3).unwrap_or(0);
            return Err(BatchError::Action { game, action: actions[game].into() });
        }
        let share = games.div_ceil(self.threads).max(1).next_multiple_of(GROUP);
        let outputs = boards.chunks_mut(share).zip(rewards.chunks_mut(share)).zip(ends.chunks_mut(share));
        let outputs = outputs.zip(legal.chunks_mut(share));
        let outputs = outputs.map(|(((boards, rewards), ends), legal)| BatchOutput { boards, rewards, ends, legal });
        let parts = self.groups.chunks_mut(share / GROUP).zip(self.numbers.chunks_mut(share));
        let parts = Mutex::new(parts.zip(actions.chunks(share)).zip(outputs));
        let work = |_| {
            let (((groups, numbers), actions), output) = parts.lock().expect("another thread panicked").next()?;
            step::step(self.isa, groups, actions, Restarts { numbers, seed: self.seed, mode: self.restart }, output);
            Some(())
        };
        if self.threads == 1 {
            work(0);
            return Ok(());
        }
        Ok(spread(self.threads as u64, self.threads, || Ok(&work), |_| Ok(()))?)
    }
}
