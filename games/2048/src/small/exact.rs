//! Optimal play on small boards.

use super::{SmallBoard, SmallSize};
use crate::Move;
use crate::layered::{Process, Solved};
use bitply_arena::Watcher;

impl Process for SmallSize {
    fn layer(&self, cells: u64) -> usize {
        SmallBoard { size: *self, cells }.embedded().tiles().as_flattened().iter().sum::<u32>() as usize / 2
    }

    #[inline]
    fn key(&self, cells: u64) -> u64 {
        SmallBoard { size: *self, cells }.key()
    }

    #[inline]
    fn slide(&self, cells: u64, mv: Move) -> Option<(u64, u32)> {
        SmallBoard { size: *self, cells }.slide(mv).map(|(after, points)| (after.cells, points))
    }

    #[inline]
    fn spawn_cells(&self, cells: u64) -> u64 {
        SmallBoard { size: *self, cells }.empty_cells()
    }
}

/// The mean score still to come under optimal play, for every board that can be reached.
///
/// ```
/// use bitply_2048::ExactPlay;
///
/// let exact = ExactPlay::solve("2x2".parse()?, &()).unwrap();
/// assert_eq!((exact.states(), format!("{:.3}", exact.optimal_score())), (662, "66.964".to_owned()));
/// assert_eq!(exact.move_values("2,4/0,0".parse()?).unwrap().map(|value| value.is_some()), [false, false, false, true]);
/// # Ok::<(), bitply_2048::SmallError>(())
/// ```
#[derive(Clone, Debug)]
pub struct ExactPlay {
    solved: Solved<SmallSize>,
    optimal_score: f64,
}

impl ExactPlay {
    /// Solves the game from its two random tiles. `None` if the watcher stops it.
    pub fn solve(size: SmallSize, watcher: &dyn Watcher) -> Option<Self> {
        let with_second =
            |(board, first): (SmallBoard, f64)| board.spawns().map(move |(board, second)| (board, first * second));
        Self::solve_starts(size, &Vec::from_iter(SmallBoard::empty(size).spawns().flat_map(with_second)), watcher)
    }

    /// Solves the game from one board, which need not be one that play reaches.
    pub fn solve_from(board: SmallBoard, watcher: &dyn Watcher) -> Option<Self> {
        Self::solve_starts(board.size, &[(board, 1.0)], watcher)
    }

    /// The mean score from the start.
    pub fn optimal_score(&self) -> f64 {
        self.optimal_score
    }

    /// The boards that can be reached with the player to move, in any turn or mirror image, lost ones too.
    pub fn states(&self) -> u64 {
        let images = |cells| SmallBoard { size: self.solved.process, cells }.images();
        self.solved.keys().map(|key| 8 / images(key).iter().filter(|&&image| image == key).count() as u64).sum()
    }

    /// The same, with a board and its images counted once.
    pub fn states_up_to_symmetry(&self) -> u64 {
        self.solved.keys().count() as u64
    }

    /// Each legal move's points and the mean score after it, in the order of [`Move::ALL`].
    /// `None` for a board that cannot be reached, or is of another size.
    pub fn move_values(&self, board: SmallBoard) -> Option<[Option<f64>; 4]> {
        self.solved.move_values(board.cells).filter(|_| board.size == self.solved.process)
    }

    fn solve_starts(size: SmallSize, starts: &[(SmallBoard, f64)], watcher: &dyn Watcher) -> Option<Self> {
        // Tiles that a game cannot reach may add a few layers to these.
        let solved =
            Solved::new(size, starts.iter().map(|(board, _)| board.cells), size.largest_tile().into(), watcher)?;
        let optimal_score =
            starts.iter().filter_map(|&(board, chance)| Some(chance * solved.value(board.cells)?)).sum();
        Some(Self { solved, optimal_score })
    }
}
