//! What the network sees of a position, and the board's eight symmetries.

use crate::rules::{Move, Position, has_line, in_board};
use bitply_core::{Cell, Symmetry};
use bitply_search::Features;

/// The first feature of each kind. Those of a player come twice: the viewer's, and then the other's.
const STONES: usize = 0;
const WON: usize = STONES + 2 * 81;
/// The boards that are full, and won by nobody.
const DRAWN: usize = WON + 2 * 9;
/// The board that the mover is sent to, or 9 for any.
const SENT: usize = DRAWN + 9;
/// The open boards that a player can win with one stone.
const WINNABLE: usize = SENT + 2 * 10;
/// The empty cells that would win a board.
const THREATS: usize = WINNABLE + 2 * 9;
pub const FEATURES: usize = THREATS + 2 * 81;

/// For each set of stones in a board, the cells that would complete a line.
static COMPLETING: [u16; 512] = {
    let (mut table, mut place) = ([0; 512], 0);
    while place < 512 * 9 {
        let (set, cell) = (place / 9, 1 << (place % 9));
        table[set] |= if has_line(set as u16 | cell) { cell } else { 0 };
        place += 1;
    }
    table
};

/// Stones in a board that is closed no longer matter, so they are left out.
#[inline(always)]
pub fn list(position: &Position, player: usize, active: &mut Features) {
    let own = player ^ usize::from(position.mover);
    let (mut open_cells, mut open, mut threats, mut winnable) = (0, 0, [0; 2], [0_u16; 2]);
    for board in 0..9 {
        let free = in_board(position.free, board);
        open |= u16::from(free != 0) << board;
        open_cells |= u128::from(if free == 0 { 0 } else { 0x1ff_u16 }) << (9 * board);
        for side in 0..2 {
            let cells = COMPLETING[usize::from(in_board(position.stones[side], board))] & free;
            threats[side] |= u128::from(cells) << (9 * board);
            winnable[side] |= u16::from(cells != 0) << board;
        }
    }
    for side in 0..2 {
        active.insert_bits(STONES + 81 * side, position.stones[side ^ own] & open_cells);
        active.insert_bits(WON + 9 * side, position.won[side ^ own]);
        active.insert_bits(WINNABLE + 9 * side, winnable[side ^ own]);
        active.insert_bits(THREATS + 81 * side, threats[side ^ own]);
    }
    active.insert_bits(DRAWN, !(open | position.won[0] | position.won[1]) & 0x1ff);
    let board = if position.legal == position.free { 9 } else { position.legal.trailing_zeros() as usize / 9 };
    active.insert(SENT + 10 * own + board);
}

/// Where each cell of a small board goes, and so each board of the large one.
const fn turned(place: usize, symmetry: usize) -> usize {
    let cell = Symmetry::ALL[symmetry].cell(Cell::new(place % 3, place / 3), 3, 3);
    3 * cell.y + cell.x
}

static TURNED_SETS: [[u16; 512]; 8] = {
    let (mut table, mut place) = ([[0; 512]; 8], 0);
    while place < 8 * 512 {
        let (symmetry, set) = (place / 512, place % 512);
        if set > 0 {
            table[symmetry][set] =
                table[symmetry][set & (set - 1)] | 1 << turned(set.trailing_zeros() as usize, symmetry);
        }
        place += 1;
    }
    table
};

#[inline]
pub fn symmetric_position(position: &Position, symmetry: usize) -> Position {
    let set = |set: u16| TURNED_SETS[symmetry][usize::from(set)];
    let cells = |cells: u128| {
        (0..9).map(|board| u128::from(set(in_board(cells, board))) << (9 * set(1 << board).trailing_zeros())).sum()
    };
    let Position { stones, won, free, legal, mover } = *position;
    Position { stones: stones.map(cells), won: won.map(set), free: cells(free), legal: cells(legal), mover }
}

#[inline]
pub fn symmetric_move(Move(mv): Move, symmetry: usize) -> Move {
    let [board, cell] = [mv / 9, mv % 9].map(|place| TURNED_SETS[symmetry][1 << place].trailing_zeros() as u8);
    Move(9 * board + cell)
}
