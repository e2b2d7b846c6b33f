//! Looking real boards up: finding their walls, and turning them into a formation's corner.

use super::TablesError;
use super::file::Table;
use super::formation::{Formation, WALL, layer_of};
use super::manifest::{Manifest, table_path, unusable};
use crate::{Board, Move};
use bitply_core::Symmetry;
use std::cmp::Reverse;
use std::path::Path;

/// A folder of tables. They are mapped into memory, so opening reads next to nothing, and all threads and processes
/// share one copy.
pub struct Tables {
    /// Those with the fewest walls first, and of those the largest goal.
    tables: Vec<Table>,
}

/// What a table says of a board with the player to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    formation: Formation,
    chances: [Option<f64>; 4],
    /// Whether each move stays within the formation's limits.
    is_within: [bool; 4],
    is_exact: bool,
}

impl Probe {
    /// Such as `corner6-512`: the number of walls, and the goal.
    pub fn table(&self) -> String {
        self.formation.name()
    }

    /// The tile to make.
    pub fn goal(&self) -> u32 {
        1 << self.formation.goal
    }

    /// Whether no wall is smaller than the goal. Otherwise the probabilities are those of the same board with larger
    /// walls. Its moves are still good ones, as the way to the goal passes through every smaller tile.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// The probability of reaching the goal after a move, under the best play within the formation. It is 0 for a move
    /// that shifts a wall. `None` if the move is illegal, or the table does not have it.
    pub fn chance(&self, mv: Move) -> Option<f64> {
        self.chances[mv as usize]
    }

    /// The same, but for a move that was left out as too poor, the most that it can have. `None` is then for one that is
    /// illegal or passes the table's limits, and may be good or bad.
    pub fn most_chance(&self, mv: Move) -> Option<f64> {
        self.chance(mv).or(self.is_within[mv as usize].then_some(f64::from(self.formation.floor_percent) / 100.0))
    }

    /// The highest probability of any move.
    pub fn best_chance(&self) -> f64 {
        self.chances.into_iter().flatten().fold(0.0, f64::max)
    }
}

/// A table, and how to turn a board into its corner.
#[derive(Clone, Copy)]
struct View<'a> {
    table: &'a Table,
    symmetry: Symmetry,
    /// All four bits of the walls, on the board as it is.
    walls: u64,
    is_exact: bool,
}

impl View<'_> {
    /// The board, which must have its walls in place, as the table has it.
    #[inline]
    fn masked(&self, board: Board) -> u64 {
        Board { low: board.low | self.walls, high: 0 }.transformed(self.symmetry).low
    }
}

impl Tables {
    /// Opens all the tables that [`Build`](super::Build) has put there.
    pub fn open(folder: &Path) -> Result<Self, TablesError> {
        let Manifest { size, tables, .. } = Manifest::read(folder)?;
        let open = |formation: &Formation| {
            let path = table_path(folder, formation);
            let table = match path.exists() {
                true => Table::open_as(&path, formation),
                false if path.with_added_extension("part").exists() => Err("is unfinished".to_owned()),
                false => Err("is missing".to_owned()),
            };
            table.map_err(|cause| unusable(folder, Some(size), path, cause))
        };
        let mut tables = tables.iter().map(open).collect::<Result<Vec<_>, _>>()?;
        tables.sort_by_key(|table| (table.formation.wall_count(), Reverse(table.formation.goal)));
        Ok(Self { tables })
    }

    /// The tables whose walls are the board's largest tiles, and for each corner the largest goal that the smallest wall
    /// allows, or else the least.
    #[inline]
    fn views(&self, board: Board) -> impl Iterator<Item = View<'_>> {
        let exponents = board.exponents();
        let mut sorted = exponents;
        sorted.sort_unstable_by_key(|&exponent| Reverse(exponent));
        let same_walls = |a: &Table, b: &Table| a.formation.walls() == b.formation.walls();
        self.tables.chunk_by(same_walls).filter_map(move |tables| {
            let formation = &tables[0].formation;
            let &[smallest, largest_free] = sorted.get(formation.wall_count().checked_sub(1)?..)?.first_chunk()?;
            (largest_free < smallest.min(WALL)).then_some(())?;
            // Equal walls should be merged, not kept apart.
            sorted[..formation.wall_count()].windows(2).all(|pair| pair[0] != pair[1]).then_some(())?;
            let walls = (0..16).filter(|&cell| exponents[cell] >= smallest).map(|cell| 15 << (4 * cell)).sum();
            let fits =
                |&symmetry: &Symmetry| Board { low: walls, high: 0 }.transformed(symmetry).low == formation.walls();
            let exact = tables.iter().find(|table| table.formation.goal <= smallest);
            let (table, symmetry) = (exact.or(tables.last())?, Symmetry::ALL.into_iter().find(fits)?);
            Some(View { table, symmetry, walls, is_exact: exact.is_some() })
        })
    }

    /// Each move's probability, from the first table that has a move for the board.
    pub fn probe(&self, board: Board) -> Option<Probe> {
        self.views(board).find_map(|view| {
            let formation = view.table.formation;
            let walls_of = |board: Board| (board.low & view.walls, board.high);
            let chance = |mv: Move| {
                let after = Some(board.slide(mv)).filter(|slide| slide.moved)?.board;
                if walls_of(after) != walls_of(board) {
                    return Some(0.0);
                }
                let masked = view.masked(after);
                if formation.has_goal(masked) { Some(1.0) } else { Some(1.0 - f64::from(view.table.risk(masked)?)) }
            };
            let chances = (!formation.has_goal(view.masked(board))).then(|| Move::ALL.map(chance))?;
            let is_within = Move::ALL.map(|mv| {
                let slide = board.slide(mv);
                slide.moved && (chances[mv as usize].is_some() || formation.holds(view.masked(slide.board)))
            });
            let probe = Probe { formation, chances, is_within, is_exact: view.is_exact };
            (probe.best_chance() > 0.0).then_some(probe)
        })
    }

    /// An afterstate's probability, as a share of the best that its sum allows.
    #[inline]
    pub(super) fn share(&self, afterstate: Board) -> Option<f64> {
        self.views(afterstate).find_map(|view| {
            let masked = view.masked(afterstate);
            Some(f64::from((1.0 - view.table.risk(masked)?) / (1.0 - view.table.least_risk(layer_of(masked)))))
        })
    }
}
