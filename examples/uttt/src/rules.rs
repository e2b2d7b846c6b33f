//! The rules. A small board is nine bits in reading order, and so is the board of boards. Cell `c` of board `b` is bit
//! `9 * b + c` of a set of cells.

use crate::features;
use crate::playout::play_out;
use bitply_core::Rng;
use bitply_core::hash::combine;
use bitply_search::{Features, Game, Turn};

const FULL: u16 = 0x1ff;
const ALL_CELLS: u128 = (1 << 81) - 1;
const LINES: [u16; 8] = [0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];

static BOARDS: [u128; 9] = {
    let (mut table, mut board) = ([0; 9], 0);
    while board < 9 {
        table[board] = (FULL as u128) << (9 * board);
        board += 1;
    }
    table
};

static HAS_LINE: [bool; 512] = {
    let (mut table, mut set) = ([false; 512], 0);
    while set < 512 {
        let mut line = 0;
        while line < LINES.len() {
            table[set] |= set as u16 & LINES[line] == LINES[line];
            line += 1;
        }
        set += 1;
    }
    table
};

#[derive(Clone, Copy, Default)]
pub struct Uttt;

/// The bit of its cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move(pub u8);

impl Move {
    pub fn row(self) -> u8 {
        self.0 / 27 * 3 + self.0 % 9 / 3
    }

    pub fn column(self) -> u8 {
        self.0 / 9 % 3 * 3 + self.0 % 3
    }
}

/// Its pairs are the mover's and then the other player's. Nothing in it is indexed by a variable, so a random game
/// keeps it in registers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub stones: [u128; 2],
    pub won: [u16; 2],
    /// The empty cells of the boards that are not won.
    pub free: u128,
    /// Those that the mover may take. There are none once the game is over.
    pub legal: u128,
    pub mover: u8,
}

impl Position {
    pub const START: Self = Self { stones: [0; 2], won: [0; 2], free: ALL_CELLS, legal: ALL_CELLS, mover: 0 };
}

/// The cells of a set that are in one small board.
#[inline]
pub(crate) fn in_board(cells: u128, board: usize) -> u16 {
    (cells >> (9 * board)) as u16 & FULL
}

#[inline]
pub(crate) const fn has_line(set: u16) -> bool {
    HAS_LINE[(set & FULL) as usize]
}

/// The boards that each has won decide: a line of them wins, and without one more do. `won` starts with that player.
#[inline]
fn values(won: [u16; 2], player: u8) -> [f64; 2] {
    let [own, other] = won.map(|won| if has_line(won) { 10 } else { won.count_ones() });
    let share = 0.5 + 0.5 * f64::from(own.cmp(&other) as i8);
    if player == 0 { [share, 1.0 - share] } else { [1.0 - share, share] }
}

impl Game for Uttt {
    type Position = Position;
    type Move = Move;
    type Values = [f64; 2];
    const MAX_MOVES: usize = 81;
    const MOVE_NUMBERS: usize = 81;
    const FEATURES: usize = features::FEATURES;
    const SYMMETRIES: usize = 8;

    #[inline]
    fn turn(&self, position: &Position) -> Turn {
        if position.legal == 0 { Turn::Over } else { Turn::Player(position.mover.into()) }
    }

    #[inline]
    fn moves(&self, position: &Position, mut visit: impl FnMut(Move)) {
        let mut rest = position.legal;
        while rest != 0 {
            visit(Move(rest.trailing_zeros() as u8));
            rest &= rest - 1;
        }
    }

    #[inline]
    fn play(&self, position: &Position, Move(mv): Move) -> Position {
        let Position { stones: [mut own, other], won: [mut own_won, other_won], mut free, mover, .. } = *position;
        let (board, cell) = (usize::from(mv / 9), usize::from(mv % 9));
        own |= 1 << mv;
        free ^= 1 << mv;
        if has_line(in_board(own, board)) {
            own_won |= 1 << board;
            free = if has_line(own_won) { 0 } else { free & !BOARDS[board] };
        }
        let sent = free & BOARDS[cell];
        let legal = if sent == 0 { free } else { sent };
        Position { stones: [other, own], won: [other_won, own_won], free, legal, mover: mover ^ 1 }
    }

    #[inline]
    fn final_values(&self, position: &Position) -> [f64; 2] {
        values(position.won, position.mover)
    }

    fn key(&self, position: &Position) -> u64 {
        let sets = [position.stones[0], position.stones[1], position.legal];
        sets.into_iter().fold(0, |key, set| combine(combine(key, set as u64), (set >> 64) as u64))
    }

    // The rest is optional. It lets the game learn a network, and makes searches faster.

    #[inline(always)]
    fn features(&self, position: &Position, player: usize, active: &mut Features) {
        features::list(position, player, active);
    }

    #[inline]
    fn symmetric_position(&self, position: &Position, symmetry: usize) -> Position {
        features::symmetric_position(position, symmetry)
    }

    #[inline]
    fn symmetric_move(&self, mv: Move, symmetry: usize) -> Move {
        features::symmetric_move(mv, symmetry)
    }

    #[inline]
    fn move_number(&self, mv: Move) -> usize {
        mv.0.into()
    }

    /// The game has no rewards to count up to a horizon, so its games always go on to the end.
    #[inline(always)]
    fn playouts(&self, position: &Position, count: u32, _horizon: Option<u32>, rng: &mut Rng) -> [f64; 2] {
        let mut total = 0.0;
        for _ in 0..count {
            total += values(play_out(position, rng), position.mover)[0];
        }
        [total / f64::from(count), 1.0 - total / f64::from(count)]
    }
}
