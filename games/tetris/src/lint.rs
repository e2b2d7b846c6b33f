//! Finds the patterns that can never match, or never win.
//!
//! Wherever a pattern matches, some cells are known. If an earlier pattern matches on those alone, at every
//! place where this one can, it always wins. Earlier patterns that do so only between them are not seen.

use crate::lanes::*;
use crate::matcher::anywhere::{Boards, Probes};
use crate::{HEIGHT, Pattern, Piece, Program, WIDTH};
use bitply_core::dispatch;
use bitply_core::simd::{Isa, Vector};

/// Why a pattern has no effect.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Defect {
    /// It has a `#` above an `o`.
    Covered,
    /// It needs a full row, or an empty one under full cells.
    ImpossibleRow,
    /// Wherever it matches, so does one of the earlier patterns with these numbers.
    Beaten(Vec<usize>),
}

/// What follows the pattern's name in a sentence. The names of the patterns that beat it are left to follow.
impl std::fmt::Display for Defect {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Covered => "can never match: it has a # above an o",
            Self::ImpossibleRow => "can never match: it needs a full row, or an empty one under full cells",
            Self::Beaten(_) => "can never win: wherever it matches, so does",
        })
    }
}

/// The patterns with no effect, by their numbers, in order.
pub fn lint(program: &Program, isa: Isa) -> Vec<(usize, Defect)> {
    lint_until(program, isa, &|| false).unwrap_or_default()
}

/// The same, or `None` once `should_stop` says so.
pub fn lint_until(program: &Program, isa: Isa, should_stop: &dyn Fn() -> bool) -> Option<Vec<(usize, Defect)>> {
    let mut defects =
        Vec::from_iter(Piece::ALL.into_iter().flat_map(|piece| lint_piece(isa, program, piece, should_stop)));
    defects.sort_by_key(|defect| defect.0);
    (!should_stop()).then_some(defects)
}

dispatch! { fn lint_piece(program: &Program, piece: Piece, should_stop: &dyn Fn() -> bool) -> Vec<(usize, Defect)> = kernel::<_> }

#[inline(always)]
fn kernel<V: Vector>(
    cpu: V::Cpu,
    program: &Program,
    piece: Piece,
    should_stop: &dyn Fn() -> bool,
) -> Vec<(usize, Defect)> {
    let (simd, mut boards) = (V::token(cpu), Boards::new());
    let (mut defects, mut live) = (Vec::new(), Vec::<(usize, Probes)>::new());
    'patterns: for (number, pattern) in program.of(piece).take_while(|_| !should_stop()) {
        let shape = pattern.shape;
        let is_over_piece =
            |x: i32, y: i32| (0..shape.width() as i32).contains(&x) && y > shape.bottom(x as usize) as i32;
        if pattern.tests.iter().any(|test| test.is_full && is_over_piece(test.x, test.y)) {
            defects.push((number, Defect::Covered));
            continue;
        }
        // Places in `live`. One that has won before is likely to win again.
        let mut winners: Vec<usize> = Vec::new();
        // From the middle, where the walls, the floor and the top tell least.
        for place in (0..WIDTH * HEIGHT).map(|place| (place + WIDTH * HEIGHT / 2 + 4) % (WIDTH * HEIGHT)) {
            let Some([full, empty]) = known_cells(pattern, (place % WIDTH) as i32, (place / WIDTH) as i32) else {
                continue;
            };
            boards.show_known(load(simd, &full), load(simd, &empty));
            let mut winner = None;
            for earlier in winners.iter().copied().chain(0..live.len()) {
                if live[earlier].1.lowest(simd, &boards) != 0 {
                    winner = Some(earlier);
                    break;
                }
            }
            let Some(winner) = winner else {
                live.push((number, Probes::new(pattern)));
                continue 'patterns;
            };
            winners.extend((!winners.contains(&winner)).then_some(winner));
        }
        winners.sort_unstable();
        let winners = Vec::from_iter(winners.into_iter().map(|winner| live[winner].0));
        defects.push((number, if winners.is_empty() { Defect::ImpossibleRow } else { Defect::Beaten(winners) }));
    }
    defects
}

/// The full and the empty cells of each column, with the floor in bit 0, if the pattern can match with its piece
/// in this column and so many rows up.
fn known_cells(pattern: &Pattern, column: i32, row: i32) -> Option<[Lanes; 2]> {
    const TOP: u32 = 1 << HEIGHT;
    let shape = pattern.shape;
    (column as usize + shape.width() <= WIDTH && row as usize + shape.height() <= HEIGHT).then_some(())?;
    // A game is over before its top row has a cell.
    let (mut full, mut empty) = ([1; LANES], [TOP; LANES]);
    for test in &pattern.tests {
        let (x, bit) = (column + test.x, u32::try_from(row + test.y + 1).ok().filter(|&bit| bit <= HEIGHT as u32)?);
        match usize::try_from(x) {
            Ok(x @ ..WIDTH) => *if test.is_full { &mut full[x] } else { &mut empty[x] } |= 1 << bit,
            _ => (test.is_full && (-1..=WIDTH as i32).contains(&x)).then_some(())?,
        }
    }
    for x in 0..shape.width() {
        empty[column as usize + x] |= 2 * TOP - (2 << (row as usize + shape.bottom(x)));
    }
    let in_all = |cells: &Lanes| cells[..WIDTH].iter().fold(!1, |all, column| all & column);
    let lowest_empty_row = in_all(&empty) & in_all(&empty).wrapping_neg();
    let is_possible = in_all(&full) == 0 && (0..WIDTH).all(|x| full[x] & empty[x] == 0 && full[x] < lowest_empty_row);
    is_possible.then_some([full, empty])
}
