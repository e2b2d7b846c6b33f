//! The portfolio: which searches run on a puzzle, and their shares of the work.

use crate::Method;
use crate::board::Board;
use crate::cdcl::{self, Scope};
use crate::cover::Pruning;
use crate::obstacles::Parity;
use crate::portfolio::{Entry, Kind, Start};
use crate::search::Ticks;
use crate::sweep::diagonal::Family;
use crate::sweep::graph;
use crate::sweep::rows::Order;

/// Up to this many solutions are worth finding one by one, by any means.
pub(crate) const FEW: u64 = 1_000;
const MICROSECOND: Ticks = 1_000;

/// Clause learning joins the sweeps on plain boards of up to this many cells.
const MOST_CELLS_TO_LEARN_ON: usize = 10_000;
/// The same in the order of the diagonal sweep.
const MOST_CELLS_FOR_DIAGONALS: usize = 100_000;

/// Past this many cells, a rising allowance of empty cells seldom pays.
const MOST_CELLS_FOR_SPARSE: usize = 1_000;
const TAUT_LEARNING: Start = |board, memory| cdcl::search(board, Scope::Taut, memory);

const LEARNING_ALONG_DIAGONALS: [Start; 2] =
    [|board, memory| cdcl::along_diagonals(board, 0, memory), |board, memory| cdcl::along_diagonals(board, 1, memory)];

/// Makes the portfolio for a number of solutions, from a method and a seed.
pub(crate) type Planner = fn(&Board, Method, u64, u64) -> Vec<Entry>;

/// The whole portfolio.
pub(crate) fn plan(board: &Board, method: Method, wanted: u64, seed: u64) -> Vec<Entry> {
    let mut entries = if method == Method::Cdcl { Vec::new() } else { plan_on_grid(board, method, wanted, seed) };
    let (rules, is_plain, wants_few) = (board.rules, board.grid.is_some(), wanted <= FEW);
    let is_beside_sweeps = is_plain && method == Method::Auto;
    let mut enter = |is_wanted: bool, is_complete, share, microseconds: Ticks, start: Start| {
        let kind = Kind::Graph { start, is_complete };
        entries.extend(is_wanted.then_some(Entry { kind, share, start: microseconds * MICROSECOND }));
    };
    let learns = match method {
        Method::Auto => !is_plain || (wants_few && board.cells() <= MOST_CELLS_TO_LEARN_ON),
        _ => method == Method::Cdcl,
    };
    let is_strict = rules.no_touch && !rules.allow_empty;
    // Under the strictest rules, the diagonal sweep and its order are many times quicker.
    enter(learns && (is_strict || wants_few) && !is_beside_sweeps, is_strict, 16, 0, |board, memory| {
        cdcl::search(board, Scope::Strict, memory)
    });
    // The strict searches find most solutions, and so get a head start, but they cannot show that there is no other.
    let start = if is_beside_sweeps || wanted == 1 { 2_000 + 10 * board.cells() as Ticks } else { 0 };
    enter(learns && !is_strict, false, 4, start, TAUT_LEARNING);
    enter(learns && !is_strict, true, 4, start, |board, memory| cdcl::search(board, Scope::All, memory));

    // Most puzzles are solved before this starts. The second corner is for the few that go badly from the first.
    let suits_diagonals =
        is_plain && matches!(method, Method::Auto | Method::Cdcl) && board.cells() <= MOST_CELLS_FOR_DIAGONALS;
    let share = if is_strict { 128 } else { 64 };
    for (start, per_cell) in LEARNING_ALONG_DIAGONALS.into_iter().zip([1, 50]) {
        let microseconds = 2_000 + per_cell * board.cells() as Ticks;
        enter(suits_diagonals && wants_few, is_strict, share, microseconds, start);
    }

    let sweeps = !is_plain && matches!(method, Method::Auto | Method::Sweep);
    enter((sweeps || learns) && !is_beside_sweeps, false, 1, 500, |board, _| Box::new(Parity(board)));
    let start = if method == Method::Auto { 20_000 } else { 0 };
    enter(sweeps && wanted == 1, true, 2, start, |board, memory| graph::sweep(board, true, memory));
    enter(sweeps && wanted > 1, true, if wants_few { 2 } else { 32 }, start, |board, memory| {
        graph::sweep(board, false, memory)
    });
    entries
}

/// The searches of a plain board's grid, which are all that the contest needs.
pub(crate) fn plan_on_grid(board: &Board, method: Method, wanted: u64, seed: u64) -> Vec<Entry> {
    let Some(grid) = &board.grid else { return Vec::new() };
    let cover = Kind::Cover(Pruning { seen: wanted == 1, ..Pruning::ALL });
    let alone = |kind| vec![Entry { kind, share: 16, start: 0 }];
    match method {
        Method::Cover => return alone(cover),
        Method::Route => return alone(Kind::Route(seed)),
        Method::Auto | Method::Sweep | Method::Cdcl => {}
    }
    let mut entries = Vec::with_capacity(12);
    let mut enter = |is_wanted: bool, kind, share, microseconds: Ticks| {
        entries.extend(is_wanted.then_some(Entry { kind, share, start: microseconds * MICROSECOND }));
    };
    let (is_strict, wants_few) = (grid.rules.no_touch && !grid.rules.allow_empty, wanted <= FEW);
    // A solution under the strictest rules is one under any, and most published puzzles have one.
    enter(is_strict || wants_few, Kind::Diagonal(Family::Filling, 0), 16, 0);
    enter(is_strict || wants_few, Kind::Diagonal(Family::Filling, 1), 12, 1_000);
    enter(is_strict, Kind::Diagonal(Family::Filling, 2), 6, 5_000);
    enter(is_strict, Kind::Diagonal(Family::Filling, 3), 4, 5_000);
    enter(true, Kind::Obstacles, 1, 500);
    enter(!is_strict, Kind::Diagonal(Family::Taut, 0), 4, 500);
    enter(!is_strict, Kind::Diagonal(Family::Taut, 1), 4, 2_000);
    let share = if board.cells() <= MOST_CELLS_FOR_SPARSE { 32 } else { 2 };
    for (rank, start) in [200, 500, 1_000, 1_000].into_iter().enumerate() {
        enter(grid.rules.allow_empty && wants_few, Kind::Diagonal(Family::Sparse, rank), share, start);
    }

    let (share, start) = match grid.width.min(grid.height) {
        _ if is_strict => (1, 20_000),
        ..=8 => (16, 50),
        9..=14 => (8, 200),
        _ => (2, 1_000),
    };
    enter(wants_few, Kind::Rows(Order::Depth, 0), share, start);
    enter(wants_few && !is_strict, Kind::Rows(Order::Depth, 1), share / 2, 4 * start);
    enter(
        !wants_few,
        Kind::Rows(Order::Breadth, 0),
        if is_strict { 16 } else { 64 },
        if is_strict { 5_000 } else { 0 },
    );
    enter(!wants_few && wanted < u64::MAX, Kind::Rows(Order::Depth, 0), 16, start);
    if method != Method::Sweep && wants_few && !is_strict {
        enter(true, Kind::Route(seed), 16, 100);
        enter(grid.width.max(grid.height) <= 16, cover, 1, 1_000);
    }
    entries
}

/// The portfolio for showing that a new puzzle has one solution, even if cells may stay empty.
pub(crate) fn plan_proof(board: &Board, method: Method, wanted: u64, seed: u64) -> Vec<Entry> {
    if board.grid.is_none() || !board.rules.allow_empty {
        return plan(board, method, wanted, seed);
    }
    let shares = [
        (Kind::Diagonal(Family::Filling, 0), 2),
        (Kind::Diagonal(Family::Sparse, 0), 4),
        (Kind::Diagonal(Family::Taut, 0), 8),
        (Kind::Graph { start: TAUT_LEARNING, is_complete: false }, 32),
    ];
    shares.map(|(kind, share)| Entry { kind, share, start: 0 }).to_vec()
}
