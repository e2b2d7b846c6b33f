//! The flood of a board of corridors, a straight run at a time.
//!
//! Each tile is held by rows and, transposed, by columns, so a run either way lies in one word. The flood changes from one
//! to the other at a turn: a cell with both a horizontal and a vertical link. So it costs the turns, and not the cells.

use crate::BitGrid;
use crate::board::flood::strips::row_of;
use crate::board::words::{Ones, set_window, window};
use crate::simd::transpose;
use alloc::vec;

/// A board with more turns than one in so many cells is left to the vector flood.
const CELLS_A_TURN: usize = 16;
const UNLISTED: usize = usize::MAX;
const END: usize = usize::MAX - 1;

/// A tile's rows, or its columns.
#[derive(Clone)]
struct Lines {
    /// The cells that are joined to the next one along the line.
    links: [u64; 64],
    turns: [u64; 64],
    reached: [u64; 64],
    /// The cells to start a run from, and a bit for each line that has any.
    waiting: [u64; 64],
    busy: u64,
}

#[derive(Clone)]
struct Tile {
    ways: [Lines; 2],
    /// The tiles with waiting cells are a linked list.
    next: usize,
}

impl Tile {
    const EMPTY: Self = {
        const LINES: Lines = Lines { links: [0; 64], turns: [0; 64], reached: [0; 64], waiting: [0; 64], busy: 0 };
        Self { ways: [LINES; 2], next: UNLISTED }
    };
}

/// The turns among the 64 cells from bit `start` on.
#[inline(always)]
fn turns_at<G: BitGrid>([east, south]: &[G; 2], start: usize) -> u64 {
    let touches =
        |links: &G, step| window(links.words(), start as isize) | window(links.words(), start as isize - step);
    touches(east, 1) & touches(south, south.stride() as isize)
}

/// Whether the board has few turns. An open one is known as such from its first rows.
#[inline]
pub(super) fn suits<G: BitGrid>(links: &[G; 2]) -> bool {
    let (most, mut turns) = (links[0].width() * links[0].height() / CELLS_A_TURN, 0);
    (0..links[0].words().len()).all(|word| {
        turns += turns_at(links, 64 * word).count_ones() as usize;
        turns <= most
    })
}

/// Grows `reached` until nothing more can be reached from it, ignoring the seams of a torus.
pub(super) fn flood<G: BitGrid>(links: &[G; 2], reached: &mut G) {
    match reached.width().div_ceil(64) * reached.height().div_ceil(64) {
        1 => flood_in(&mut [Tile::EMPTY], links, reached),
        count => flood_in(&mut vec![Tile::EMPTY; count], links, reached),
    }
}

fn flood_in<G: BitGrid>(tiles: &mut [Tile], links: &[G; 2], reached: &mut G) {
    let (across, height, stride) = (reached.width().div_ceil(64), reached.height(), reached.stride());
    let rows_of =
        |tile: usize| (0..64).zip(64 * (tile / across)..height).map(move |(row, y)| (row, 64 * (tile % across), y));
    for (number, Tile { ways: [rows, columns], .. }) in tiles.iter_mut().enumerate() {
        for (row, left, y) in rows_of(number) {
            rows.links[row] = row_of(&links[0], left, y);
            columns.links[row] = row_of(&links[1], left, y);
            // Bits past the board's edge are never in a run.
            rows.turns[row] = turns_at(links, y * stride + left);
        }
        columns.turns = rows.turns;
        transpose((), &mut columns.links);
        transpose((), &mut columns.turns);
    }
    let mut flood = Flood { tiles, steps: [1, across], first: END };
    for (x, y) in Ones::new(reached.words()).map(|bit| (bit % stride, bit / stride)) {
        flood.add(y / 64 * across + x / 64, 0, y % 64, x % 64);
        flood.add(y / 64 * across + x / 64, 1, x % 64, y % 64);
    }
    flood.run();
    for (number, Tile { ways: [rows, columns], .. }) in tiles.iter_mut().enumerate() {
        transpose((), &mut columns.reached);
        for (row, left, y) in rows_of(number) {
            set_window(reached.words_mut(), y * stride + left, rows.reached[row] | columns.reached[row]);
        }
    }
}

struct Flood<'a> {
    tiles: &'a mut [Tile],
    /// From a tile to the next along its rows, and along its columns.
    steps: [usize; 2],
    first: usize,
}

impl Flood<'_> {
    #[inline(always)]
    fn add(&mut self, number: usize, way: usize, line: usize, place: usize) {
        let tile = &mut self.tiles[number];
        if tile.ways[way].reached[line] >> place & 1 == 0 {
            tile.ways[way].waiting[line] |= 1 << place;
            tile.ways[way].busy |= 1 << line;
            if tile.next == UNLISTED {
                tile.next = core::mem::replace(&mut self.first, number);
            }
        }
    }

    fn run(&mut self) {
        while self.first != END {
            let number = self.first;
            self.first = core::mem::replace(&mut self.tiles[number].next, UNLISTED);
            for way in 0..2 {
                for line in Ones::new(&[core::mem::take(&mut self.tiles[number].ways[way].busy)]) {
                    for place in Ones::new(&[core::mem::take(&mut self.tiles[number].ways[way].waiting[line])]) {
                        self.follow(number, way, line, place);
                    }
                }
            }
        }
    }

    /// Fills the run through a cell, and starts those that cross it or go on in the next tile.
    #[inline(always)]
    fn follow(&mut self, number: usize, way: usize, line: usize, place: usize) {
        let lines = &mut self.tiles[number].ways[way];
        if lines.reached[line] >> place & 1 != 0 {
            return;
        }
        let links = lines.links[line];
        let first = place - (links << 1 << (63 - place)).leading_ones() as usize;
        let end = place + (links >> place).trailing_ones() as usize;
        let run = (u64::MAX << first) & (u64::MAX >> (63 - end.min(63)));
        lines.reached[line] |= run;
        for turn in Ones::new(&[run & lines.turns[line]]) {
            self.add(number, 1 - way, turn, line);
        }
        if end == 64 {
            self.add(number + self.steps[way], way, line, 0);
        }
        // The last tile of a row has no link out of it, so the row before is never entered by mistake.
        let before = number.wrapping_sub(self.steps[way]);
        if first == 0 && self.tiles.get(before).is_some_and(|tile| tile.ways[way].links[line] >> 63 != 0) {
            self.add(before, way, line, 63);
        }
    }
}
