//! A hand-written evaluation function, by row tables. It gathers the large tiles in one corner.

mod lines;
mod weights;

use crate::rows::transposed;
use crate::rules::CELLS;
use crate::{Board, Game2048, Position};
use bitply_search::Evaluator;
use lines::LineTables;
use std::sync::LazyLock;
use weights::{ALONE, Weights, Worths};

/// How a line lies: `2 * side + reversed`, where `side` is its place in [`Weights::lines`].
type Kind = usize;

/// The kinds of the rows and of the columns, in each of the eight orientations.
const ORIENTATIONS: [[Kind; 2]; 8] = [[0, 2], [0, 3], [1, 2], [1, 3], [2, 0], [2, 1], [3, 0], [3, 1]];

struct Shared {
    weights: Weights,
    worths: Worths,
    /// For each kind.
    tables: [LineTables; 4],
}

fn line_worth(weights: &Weights, worths: &Worths, kind: Kind, [a, b, c, d]: [u8; 4]) -> i32 {
    weights.lines[kind / 2].worth(worths, if kind.is_multiple_of(2) { [a, b, c, d] } else { [d, c, b, a] })
}

impl Shared {
    fn new(weights: Weights) -> Self {
        let worths = weights::worths();
        let tables = std::array::from_fn(|kind| LineTables::new(|line| line_worth(&weights, &worths, kind, line)));
        Self { weights, worths, tables }
    }
}

/// Values a board by its rows and columns: large tiles near a corner and equal neighbours count for it, and tiles that
/// rise away from the corner count against it. A search keeps to the corner that suits its root best.
#[derive(Clone, Copy)]
pub struct Heuristic {
    shared: &'static Shared,
    kinds: [Kind; 2],
    rows: &'static LineTables,
    columns: &'static LineTables,
    loss: f64,
    prunes: bool,
    /// Forward pruning ends the lines that fall below this.
    collapse: f64,
}

impl Default for Heuristic {
    fn default() -> Self {
        Self::new()
    }
}

impl Heuristic {
    /// The penalty for a lost game.
    pub const LOSS: f64 = ALONE.loss;

    /// The first one fills the tables that all of them share, which takes some milliseconds.
    pub fn new() -> Self {
        static SHARED: LazyLock<Shared> = LazyLock::new(|| Shared::new(ALONE));
        Self::of(&SHARED)
    }

    /// With the weights that steer into the endgame tables' formations.
    pub fn for_tables() -> Self {
        static SHARED: LazyLock<Shared> = LazyLock::new(|| Shared::new(weights::WITH_TABLES));
        Self::of(&SHARED)
    }

    /// Whether expectimax drops the lines that take the largest tile out of its corner. By default it does.
    #[must_use]
    pub fn with_pruning(self, prunes: bool) -> Self {
        Self { prunes, ..self }
    }

    fn of(shared: &'static Shared) -> Self {
        let (kinds, [rows, _, columns, _]) = (ORIENTATIONS[0], &shared.tables);
        Self { shared, kinds, rows, columns, loss: shared.weights.loss, prunes: true, collapse: f64::MIN }
    }

    /// The estimate, for the corner that suits the board best. Only differences between boards mean anything.
    pub fn value(&self, board: Board) -> i32 {
        self.facing_best(board).value_here(board)
    }

    /// The penalty for a lost game, in the search that is under way.
    pub fn loss(&self) -> f64 {
        self.loss
    }

    fn facing_best(self, board: Board) -> Self {
        let tables = &self.shared.tables;
        let facing = |kinds: [Kind; 2]| Self { kinds, rows: &tables[kinds[0]], columns: &tables[kinds[1]], ..self };
        ORIENTATIONS.into_iter().rev().map(facing).max_by_key(|facing| facing.value_here(board)).unwrap_or(self)
    }

    #[inline(always)]
    fn value_here(&self, board: Board) -> i32 {
        if board.high != 0 {
            return self.value_by_cells(board);
        }
        self.rows.rows_worth(board.low) + self.columns.rows_worth(transposed(board.low))
    }

    #[cold]
    fn value_by_cells(&self, board: Board) -> i32 {
        let (cells, Shared { weights, worths, .. }) = (board.exponents(), self.shared);
        let line = |kind, first: usize, step: usize| {
            line_worth(weights, worths, kind, [0, 1, 2, 3].map(|place| cells[first + step * place]))
        };
        (0..4).flat_map(|at| [line(self.kinds[0], 4 * at, 1), line(self.kinds[1], at, 4)]).fold(0, i32::saturating_add)
    }
}

/// Whether the board has a tile past 32,768, or two 32,768s that might make one.
#[inline(always)]
fn may_overflow(board: Board) -> bool {
    let folded = board.low & board.low >> 2;
    let fifteens = folded & folded >> 1 & CELLS;
    (fifteens & fifteens.wrapping_sub(1)) | u64::from(board.high) != 0
}

impl Evaluator<Game2048> for Heuristic {
    #[inline(always)]
    fn evaluate(&mut self, _: &Game2048, position: &Position) -> [f64; 1] {
        [self.value_here(position.board()).into()]
    }

    #[inline]
    fn evaluate_end(&mut self, _: &Game2048, position: &Position) -> [f64; 1] {
        [f64::from(self.value_here(position.board())) - self.loss]
    }

    #[inline(always)]
    fn evaluate_best_move(&mut self, _: &Game2048, position: &Position) -> Option<([f64; 1], u32)> {
        let board = position.board();
        if may_overflow(board) {
            return None;
        }
        let across = self.rows.best_along_rows(self.columns, board.low);
        let down = self.columns.best_along_rows(self.rows, transposed(board.low));
        Some(([across.0.max(down.0).into()], across.1 + down.1))
    }

    #[inline(always)]
    fn settled(&mut self, game: &Game2048, position: &Position) -> Option<[f64; 1]> {
        Some(self.evaluate(game, position)).filter(|&[value]| value < self.collapse)
    }

    fn reset(&mut self, _: &Game2048, root: &Position) {
        let (board, Shared { weights, worths, .. }) = (root.board(), self.shared);
        *self = self.facing_best(board);
        let largest = worths[usize::from(board.exponents().into_iter().fold(0, u8::max))];
        self.loss = weights.loss + weights.loss_per_largest * largest;
        // A root that is in disorder must be searched through worse to get out of it.
        self.collapse = if self.prunes && self.value_here(board) >= 0 { weights.collapse * largest } else { f64::MIN };
    }
}
