//! The rules, on two words. A column is seven bits from the bottom up, of which the last stays empty, so that no line
//! runs from one column into the next:
//!
//! ```text
//! 6 13 20 27 34 41 48
//! 5 12 19 26 33 40 47
//! ...
//! 0  7 14 21 28 35 42
//! ```

use bitply_core::hash::mix;
use bitply_search::{Features, Game, Turn};

pub const BOTTOM: u64 = 0x0408_1020_4081;
pub const BOARD: u64 = BOTTOM * 0b11_1111;

#[derive(Clone, Copy, Default)]
pub struct Connect4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Position {
    /// The stones of the player to move.
    pub own: u64,
    pub all: u64,
    /// The empty cells that would make a four: for the player to move, and for the other.
    pub threats: [u64; 2],
    pub stones: u8,
    pub is_won: bool,
}

#[inline]
pub fn column(x: u8) -> u64 {
    0b11_1111 << (7 * x)
}

/// The cells that would give these stones a four: three below, or along a row or a diagonal.
#[inline]
fn threats(stones: u64) -> u64 {
    let along = |step: u32| {
        let (before, after) = (stones << step & stones << (2 * step), stones >> step & stones >> (2 * step));
        before & (stones << (3 * step) | stones >> step) | after & (stones >> (3 * step) | stones << step)
    };
    (stones << 1 & stones << 2 & stones << 3 | along(7) | along(6) | along(8)) & BOARD
}

impl Position {
    pub fn stones_of(&self, player: usize) -> u64 {
        if usize::from(self.stones % 2) == player { self.own } else { self.own ^ self.all }
    }

    /// The lowest empty cell of each column. Adding carries through its stones.
    #[inline]
    pub fn playable(&self) -> u64 {
        (self.all + BOTTOM) & BOARD
    }
}

impl Game for Connect4 {
    type Position = Position;
    type Move = u8;
    type Values = [f64; 2];
    const MAX_MOVES: usize = 7;
    const MOVE_NUMBERS: usize = 7;
    const FEATURES: usize = 5 * 48;
    const SYMMETRIES: usize = 2;

    #[inline]
    fn turn(&self, position: &Position) -> Turn {
        let is_over = position.stones == 42 || position.is_won;
        if is_over { Turn::Over } else { Turn::Player(usize::from(position.stones % 2)) }
    }

    #[inline]
    fn moves(&self, position: &Position, visit: impl FnMut(u8)) {
        [3, 2, 4, 1, 5, 0, 6].into_iter().filter(|&x| position.playable() & column(x) != 0).for_each(visit);
    }

    #[inline]
    fn play(&self, position: &Position, x: u8) -> Position {
        let (cell, [ours, theirs]) = (position.playable() & column(x), position.threats);
        let (all, is_won) = (position.all | cell, ours & cell != 0);
        let threats = [theirs & !all, threats(position.own | cell) & !all];
        Position { own: position.own ^ position.all, all, threats, stones: position.stones + 1, is_won }
    }

    fn final_values(&self, position: &Position) -> [f64; 2] {
        let last = if position.is_won { 1.0 } else { 0.5 };
        if position.stones % 2 == 1 { [last, 1.0 - last] } else { [1.0 - last, last] }
    }

    /// The sum is different for every position, as each column's is.
    #[inline]
    fn key(&self, position: &Position) -> u64 {
        mix(position.own + position.all)
    }

    #[inline]
    fn move_number(&self, x: u8) -> usize {
        x.into()
    }

    /// Each player's stones and threats, and the cells that can be played.
    #[inline]
    fn features(&self, position: &Position, player: usize, active: &mut Features) {
        let own = player ^ usize::from(position.stones % 2);
        let stones = [position.stones_of(player), position.stones_of(1 - player)];
        let planes = [stones[0], stones[1], position.threats[own], position.threats[1 - own], position.playable()];
        for (plane, cells) in planes.into_iter().enumerate() {
            active.insert_bits(48 * plane, cells);
        }
    }

    fn symmetric_position(&self, position: &Position, symmetry: usize) -> Position {
        let moved = |cells: u64, x: u8| (cells & column(x)) >> (7 * x) << (7 * self.symmetric_move(x, symmetry));
        let turn = |cells: u64| (0..7).map(|x| moved(cells, x)).sum();
        Position { own: turn(position.own), all: turn(position.all), threats: position.threats.map(turn), ..*position }
    }

    fn symmetric_move(&self, x: u8, symmetry: usize) -> u8 {
        if symmetry == 0 { x } else { 6 - x }
    }
}
