//! The rules. A pawn steps one row forward, straight or diagonally, and captures only diagonally. A player wins by
//! reaching the far row, or by capturing every pawn.

use bitply_core::hash::combine;
use bitply_core::{BitGrid, Cell, Symmetry, bitboard};
use bitply_search::{Features, Game, Turn};
use std::fmt;

pub const WIDTH: usize = 6;
pub const HEIGHT: usize = 6;
/// The rows that each player fills at the start.
const ROWS: usize = 2;
const CELLS: usize = WIDTH * HEIGHT;
/// Each player's step in `y`. Row 0 is at the top, and the first player starts at the bottom.
pub const FORWARD: [isize; 2] = [-1, 1];
/// The symmetries that show each player's home row at the bottom.
const VIEWS: [Symmetry; 2] = [Symmetry::IDENTITY, Symmetry { flip: true, ..Symmetry::IDENTITY }];
/// Those under which the game goes the same way.
const MIRRORS: [Symmetry; 2] = [Symmetry::IDENTITY, Symmetry { mirror: true, ..Symmetry::IDENTITY }];

/// A set of cells.
pub type Pawns = bitboard!(WIDTH, HEIGHT);

/// The cells so many steps ahead of a player's home row.
#[inline]
pub fn row(player: usize, steps: usize) -> Pawns {
    let y = if player == 0 { HEIGHT - 1 - steps } else { steps };
    Pawns::FULL.translate(0, 1 - HEIGHT as isize).translate(0, y as isize)
}

/// The cells that pawns can enter by a step in one direction. One shift steps them all.
#[inline]
fn targets(own: Pawns, theirs: Pawns, dx: isize, dy: isize) -> Pawns {
    let allowed = if dx == 0 { !(own | theirs) } else { !own };
    own.translate(dx, dy) & allowed
}

#[inline]
fn reflected(pawns: Pawns, symmetry: Symmetry) -> Pawns {
    pawns.transformed(symmetry).expect("a reflection keeps the board's shape")
}

/// All that changes in a game. Searches copy it at every move, so keep it small.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub pawns: [Pawns; 2],
    /// The player to move, 0 or 1.
    pub mover: usize,
}

impl Position {
    pub fn start() -> Self {
        let home = |player| (0..ROWS).fold(Pawns::EMPTY, |pawns, steps| pawns | row(player, steps));
        Self { pawns: [home(0), home(1)], mover: 0 }
    }

    /// Only the player who has just moved can have won.
    #[inline]
    fn winner(&self) -> Option<usize> {
        let last = 1 - self.mover;
        let own = self.pawns[self.mover];
        let theirs = self.pawns[last];
        let has_lost = theirs.intersects(&row(last, HEIGHT - 1)) || own.is_empty();
        has_lost.then_some(last)
    }
}

/// A step between two cells, which are numbered in reading order. It prints as `a2b3`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Move {
    from: u8,
    to: u8,
}

impl Move {
    /// The cell that it leaves, and the one that it enters.
    #[inline]
    pub fn cells(self) -> [Cell; 2] {
        [self.from, self.to].map(|number| Cell::new(usize::from(number) % WIDTH, usize::from(number) / WIDTH))
    }

    #[inline]
    fn reflected(self, symmetry: Symmetry) -> Self {
        let cells = self.cells().map(|cell| symmetry.cell(cell, WIDTH, HEIGHT));
        let [from, to] = cells.map(|cell| (cell.y * WIDTH + cell.x) as u8);
        Self { from, to }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cells().iter().try_for_each(|cell| write!(f, "{}{}", char::from(b'a' + cell.x as u8), HEIGHT - cell.y))
    }
}

/// What never changes in a game. These rules have no settings.
#[derive(Clone)]
pub struct MyGame;

// Searches are compiled in the programs, which are other crates, so what they call often is `#[inline]`.
impl Game for MyGame {
    type Position = Position;
    type Move = Move;
    /// Each player's share of the point.
    type Values = [f64; 2];
    const MAX_MOVES: usize = 3 * ROWS * WIDTH;
    const MOVE_NUMBERS: usize = 3 * CELLS;
    const FEATURES: usize = 2 * CELLS;
    const SYMMETRIES: usize = MIRRORS.len();

    /// A player who is to move must have a move.
    #[inline]
    fn turn(&self, position: &Position) -> Turn {
        position.winner().map_or(Turn::Player(position.mover), |_| Turn::Over)
    }

    #[inline]
    fn moves(&self, position: &Position, mut visit: impl FnMut(Move)) {
        let own = position.pawns[position.mover];
        let theirs = position.pawns[1 - position.mover];
        let dy = FORWARD[position.mover];
        for dx in [-1, 1, 0] {
            for cell in targets(own, theirs, dx, dy).cells() {
                let to = (cell.y * WIDTH + cell.x) as isize;
                visit(Move { from: (to - dy * WIDTH as isize - dx) as u8, to: to as u8 });
            }
        }
    }

    #[inline]
    fn play(&self, position: &Position, mv: Move) -> Position {
        let [from, to] = mv.cells();
        let mut pawns = position.pawns;
        pawns[position.mover].remove(from);
        pawns[position.mover].insert(to);
        pawns[1 - position.mover].remove(to);
        Position { pawns, mover: 1 - position.mover }
    }

    #[inline]
    fn final_values(&self, position: &Position) -> [f64; 2] {
        match position.winner() {
            Some(0) => [1.0, 0.0],
            Some(_) => [0.0, 1.0],
            None => [0.5, 0.5],
        }
    }

    /// Every field of the position goes into its hash.
    #[inline]
    fn key(&self, position: &Position) -> u64 {
        position.pawns.iter().map(BitGrid::key).fold(position.mover as u64, combine)
    }

    // The rest is optional. `learn` needs the first two, with `MOVE_NUMBERS` and `FEATURES`.

    /// Alpha-beta's killer moves and history go by it too.
    #[inline]
    fn move_number(&self, mv: Move) -> usize {
        let [from, to] = mv.cells();
        3 * usize::from(mv.from) + to.x + 1 - from.x
    }

    /// A network's inputs: a player's pawns and then the other's, as that player sees the board.
    #[inline]
    fn features(&self, position: &Position, player: usize, active: &mut Features) {
        active.insert_cells(0, &reflected(position.pawns[player], VIEWS[player]));
        active.insert_cells(CELLS, &reflected(position.pawns[1 - player], VIEWS[player]));
    }

    /// The moves are seen in the same way as the pawns.
    #[inline]
    fn policy_index(&self, mv: Move, player: usize) -> usize {
        self.move_number(mv.reflected(VIEWS[player]))
    }

    #[inline]
    fn symmetric_position(&self, position: &Position, symmetry: usize) -> Position {
        Position { pawns: position.pawns.map(|pawns| reflected(pawns, MIRRORS[symmetry])), ..*position }
    }

    #[inline]
    fn symmetric_move(&self, mv: Move, symmetry: usize) -> Move {
        mv.reflected(MIRRORS[symmetry])
    }
}
