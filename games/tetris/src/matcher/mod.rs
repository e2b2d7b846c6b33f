//! The fast matcher: tables for the floored patterns, and a search of every offset for the rest.

pub(crate) mod anywhere;
pub(crate) mod index;
mod registers;
pub(crate) mod tables;

use crate::lanes::Simd;
use crate::{Field, Piece, Placement, Program, Shape};
use anywhere::{Boards, Probes};
use bitply_core::simd::Isa;
use registers::{Registers, index_bits};
use tables::{Tables, anchor_of};

/// A pattern, and which of its piece's columns is the one that matches are given by.
#[derive(Clone, Copy)]
struct Entry {
    number: u32,
    shape: Shape,
    anchor: u8,
    /// How far above the piece's lowest row that column starts.
    bottom: u8,
}

/// The floored patterns of one piece.
#[allow(clippy::large_enum_variant)]
enum Floored {
    Few(Registers),
    Many(Tables),
}

struct PieceMatcher {
    floored: Floored,
    tabled: Vec<Entry>,
    others: Vec<(Entry, Probes)>,
    /// The default drop, numbered after the last pattern.
    none: Entry,
}

/// A program, made ready to play.
pub(crate) struct Matcher {
    pieces: [PieceMatcher; 7],
    isa: Isa,
}

impl Matcher {
    pub(crate) fn new(program: &Program, isa: Isa) -> Self {
        let floored = |piece| program.of(piece).filter(|(_, pattern)| anchor_of(pattern).is_some()).count();
        // The same for every piece, so that the choice of kernel is predicted.
        let room = Piece::ALL.map(floored).into_iter().max().unwrap_or(0).min(Tables::MOST_PATTERNS);
        let pieces = Piece::ALL.map(|piece| {
            let (mut tabled, mut anchored, mut others) = (Vec::new(), Vec::new(), Vec::new());
            for (number, pattern) in program.of(piece) {
                let entry = |anchor: usize| Entry {
                    number: number as u32,
                    shape: pattern.shape,
                    anchor: anchor as u8,
                    bottom: pattern.shape.bottom(anchor) as u8,
                };
                match anchor_of(pattern).filter(|_| tabled.len() < room) {
                    Some(anchor) => {
                        tabled.push(entry(anchor));
                        anchored.push((pattern, anchor));
                    }
                    None => others.push((entry(0), Probes::new(pattern))),
                }
            }
            let none =
                Entry { number: program.patterns.len() as u32, shape: piece.default_shape(), anchor: 0, bottom: 0 };
            let floored = match index_bits(isa).filter(|_| room <= Registers::MOST_PATTERNS) {
                Some(bits) => Floored::Few(Registers::new(&anchored, bits)),
                None => Floored::Many(Tables::new(&anchored, room)),
            };
            PieceMatcher { floored, tabled, others, none }
        });
        Self { pieces, isa }
    }

    /// The number of the pattern that wins, or else of patterns, where the piece goes, and the rows under it there.
    /// `boards` is scratch space, and `tie` is as in the [reference](crate::reference::Cells::choose).
    #[inline(always)]
    pub(crate) fn choose<S: Simd>(
        &self,
        simd: S,
        boards: &mut Boards,
        field: &Field,
        piece: Piece,
        tie: Option<impl FnOnce(u32) -> u32>,
    ) -> (usize, Placement, u32) {
        let matcher = &self.pieces[piece as usize];
        let first = match &matcher.floored {
            Floored::Few(registers) => registers.first_match(simd, field, tie.is_some()),
            Floored::Many(tables) => tables.first_match(self.isa, field),
        };
        // A floored pattern tells where the piece rests, which saves looking at the columns.
        let (mut entry, mut columns, mut row) = match matcher.tabled.get(first.bit as usize) {
            Some(&entry) => (entry, first.anchors, Some(first.height - u32::from(entry.bottom))),
            None => (matcher.none, 1, None),
        };
        if matcher.others.first().is_some_and(|first| first.0.number < entry.number) {
            boards.show(simd, field);
            for (other, probes) in &matcher.others {
                if other.number > entry.number {
                    break;
                } else if let found @ 1.. = probes.lowest(simd, boards) {
                    entry = *other;
                    columns = found;
                    row = None;
                    break;
                }
            }
        }
        if let Some(tie) = tie.filter(|_| !columns.is_power_of_two()) {
            (0..tie(columns.count_ones())).for_each(|_| columns &= columns - 1);
        }
        let placement = Placement { shape: entry.shape, column: columns.trailing_zeros() as u8 - entry.anchor };
        (
            entry.number as usize,
            placement,
            row.unwrap_or_else(
                #[inline(always)]
                || field.resting_row(placement),
            ),
        )
    }
}
