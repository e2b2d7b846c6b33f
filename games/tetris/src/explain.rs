//! Why a program puts a piece where it does.

use crate::reference::Cells;
use crate::{Field, HEIGHT, Pattern, Piece, Placement, Program, WIDTH};
use bitply_core::Cell;

/// What a program does with one piece. Rows are counted from the top, and both from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explanation {
    /// The pattern that matches, and the cells of its `o`s there.
    pub winner: Option<(usize, Vec<Cell>)>,
    /// Where the piece is dropped.
    pub placement: Placement,
    /// The piece's earlier patterns.
    pub misses: Vec<Miss>,
}

/// Where a pattern comes nearest to matching.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Miss {
    /// The pattern's number.
    pub pattern: usize,
    /// The cells of its `o`s there.
    pub cells: Vec<Cell>,
    /// Each cell that fails, in words.
    pub reasons: Vec<String>,
}

/// Explains by the [reference](crate::reference), with ties to the left.
pub fn explain(program: &Program, field: &Field, piece: Piece) -> Explanation {
    let cells = Cells::from(field);
    let (winner, placement) = cells.choose(program, piece, |_| 0);
    let earlier = program.of(piece).take_while(|&(number, _)| Some(number) != winner);
    let misses = earlier.map(|(number, pattern)| nearest_miss(&cells, number, pattern)).collect();
    let winner = winner.and_then(|number| {
        let (row, columns) = cells.lowest_matches(&program.patterns[number])?;
        Some((number, piece_cells(&program.patterns[number], columns[0] as i32, row)))
    });
    Explanation { winner, placement, misses }
}

fn piece_cells(pattern: &Pattern, column: i32, row: i32) -> Vec<Cell> {
    let mut cells =
        Vec::from_iter(pattern.shape.cells().map(|(x, y)| Cell::new((column + x) as usize, (row - y) as usize)));
    cells.sort_by_key(|cell| (cell.y, cell.x));
    cells
}

fn nearest_miss(cells: &Cells, number: usize, pattern: &Pattern) -> Miss {
    let failures = |column: i32, row: i32| {
        let tests =
            pattern.tests.iter().map(move |test| (if test.is_full { '#' } else { '.' }, column + test.x, row - test.y));
        let all = tests.chain(pattern.shape.cells().map(move |(x, y)| ('o', column + x, row - y)));
        all.filter(
            |&(sign, x, y)| {
                if sign == 'o' { !cells.is_under_sky(x, y) } else { cells.is_full(x, y) != Some(sign == '#') }
            },
        )
    };
    let rows = (pattern.shape.height() as i32 - 1..HEIGHT as i32).rev();
    let places = rows.flat_map(|row| (0..=(WIDTH - pattern.shape.width()) as i32).map(move |column| (column, row)));
    let (column, row) = places.min_by_key(|&(column, row)| failures(column, row).count()).unwrap_or_default();
    let reason = |(sign, x, y): (char, i32, i32)| {
        let is = match cells.is_full(x, y) {
            None => "off the field",
            Some(true) => "full",
            Some(false) if sign == 'o' => "covered",
            Some(false) => "empty",
        };
        format!("its {sign} at ({x}, {y}) is {is}")
    };
    Miss {
        pattern: number,
        cells: piece_cells(pattern, column, row),
        reasons: failures(column, row).map(reason).collect(),
    }
}
