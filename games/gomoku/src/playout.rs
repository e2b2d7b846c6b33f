//! Random playouts. A run of five never disappears, so moves are made in batches, with one win test of the whole board
//! for each. Only the batch in which a run appears is replayed move by move.

use crate::geometry::{MOST_POINTS, STRIDE};
use crate::rules::lines::Lines;
use crate::{Colour, Outcome, Point, Position, Rule, Size};
use bitply_core::simd::Vector;
use bitply_core::{BitGrid, Rng, dispatch};
use fearless_simd::{prelude::*, u32x16, u64x8};

const BATCH: usize = 16;
/// Two vectors of rows, and the four more that a line reaches.
const ROWS: usize = 2 * 16 + 4;
/// A power of two, so that a mask takes the place of a bounds check.
const PLACES: usize = (MOST_POINTS + 8).next_power_of_two();

/// The places of each byte's set bits, lowest first.
static BITS: [[u16; 8]; 256] = {
    let (mut table, mut byte) = ([[0; 8]; 256], 0);
    while byte < 256 {
        let (mut rest, mut count) = (byte, 0);
        while rest != 0 {
            table[byte][count] = rest.trailing_zeros() as u16;
            rest &= rest - 1;
            count += 1;
        }
        byte += 1;
    }
    table
};

/// The stones of the side that moves first and of the other, a word for each row.
struct Rows([[u32; ROWS]; 2]);

impl Rows {
    #[inline(always)]
    fn new(position: &Position) -> Self {
        let mut rows = [[0; ROWS]; 2];
        for (rows, colour) in rows.iter_mut().zip([position.to_move(), !position.to_move()]) {
            let words = position.stones[colour as usize].words();
            for (y, row) in rows[..Size::MOST_SIDE].iter_mut().enumerate() {
                let (word, shift) = (y * Size::MOST_SIDE / 64, y * Size::MOST_SIDE % 64);
                let pair = u128::from(words[word]) | u128::from(*words.get(word + 1).unwrap_or(&0)) << 64;
                *row = (pair >> shift) as u32 & ((1 << Size::MOST_SIDE) - 1);
            }
        }
        Self(rows)
    }

    #[inline(always)]
    fn toggle(&mut self, ply: usize, point: Point) {
        self.0[ply % 2][point.y() % 32] ^= 1 << point.x();
    }

    /// Whether either side has five or more in a line. A lane holds a row, and `below[k]` the row `k` further down.
    #[inline(always)]
    fn has_run<S: Simd>(&self, simd: S, height: usize) -> bool {
        let mut runs = u32x16::splat(simd, 0);
        for top in [0, 16].into_iter().take(height.div_ceil(16)) {
            for rows in &self.0 {
                let mut below = [runs; 5];
                for (k, row) in below.iter_mut().enumerate() {
                    *row = u32x16::from_slice(simd, &rows[top + k..][..16]);
                }
                let [a, b, c, d, e] = below;
                let pairs = a & (a >> 1);
                runs |= (pairs & (pairs >> 2) & (a >> 4)) | (a & b & c & d & e);
                runs |=
                    (a & (b >> 1) & (c >> 2) & (d >> 3) & (e >> 4)) | (a & (b << 1) & (c << 2) & (d << 3) & (e << 4));
            }
        }
        !runs.bitcast::<u64x8<S>>().simd_eq(0).all_true()
    }
}

/// The empty points. Those that have been drawn lie at the end, the first one last.
struct Deck {
    numbers: [u16; PLACES],
    count: usize,
    left: usize,
}

impl Deck {
    const EMPTY: Self = Self { numbers: [0; _], count: 0, left: 0 };

    #[inline(always)]
    fn fill(&mut self, rows: &Rows, size: Size) {
        let mut count = 0;
        for y in 0..size.height() {
            let empty = !(rows.0[0][y] | rows.0[1][y]) & ((1 << size.width()) - 1);
            for x in (0..size.width()).step_by(8) {
                let byte = (empty >> x) as u8;
                self.numbers[count..][..8]
                    .copy_from_slice(&BITS[usize::from(byte)].map(|bit| (y * STRIDE + x) as u16 + bit));
                count += byte.count_ones() as usize;
            }
        }
        self.count = count;
        self.left = count;
    }

    #[inline(always)]
    fn at(&self, index: usize) -> Point {
        Point::numbered(self.numbers[index % PLACES].into())
    }

    #[inline(always)]
    fn drawn(&self, ply: usize) -> Point {
        self.at(self.count - 1 - ply)
    }

    #[inline(always)]
    fn take(&mut self, index: usize) -> Point {
        let point = self.at(index);
        self.left -= 1;
        self.numbers.swap(index % PLACES, self.left % PLACES);
        point
    }

    #[inline(always)]
    fn draw(&mut self, rng: &mut Rng) -> Point {
        self.take(rng.below(self.left as u32) as usize)
    }

    /// Plays Black's draw, or draws again while it is forbidden. Black loses when all points are.
    #[inline(always)]
    fn play_allowed(&mut self, mut index: usize, lines: &mut Lines, rng: &mut Rng) -> Option<Outcome> {
        let mut allowed = self.left;
        while let Some(foul) = lines.foul(self.at(index)) {
            allowed -= 1;
            if allowed == 0 {
                return Some(Outcome::Foul(foul));
            }
            self.numbers.swap(index, allowed);
            index = rng.below(allowed as u32) as usize;
        }
        let point = self.take(index);
        lines.toggle(point, Colour::Black);
        lines.wins(point, Colour::Black).then_some(Outcome::Five(Colour::Black))
    }
}

/// Draws up to `most` moves, and counts those before the first that leaves a run of five or more.
#[inline(always)]
fn quiet_plies<S: Simd>(simd: S, rows: &mut Rows, height: usize, deck: &mut Deck, most: usize, rng: &mut Rng) -> usize {
    let (mut quiet, mut loud) = (0, 0);
    while loud == quiet {
        if quiet == most {
            return most;
        }
        loud = most.min(quiet + BATCH);
        for ply in quiet..loud {
            rows.toggle(ply, deck.draw(rng));
        }
        if !rows.has_run(simd, height) {
            quiet = loud;
        }
    }
    let mut shown = loud;
    while loud - quiet > 1 {
        let middle = quiet.midpoint(loud);
        for ply in middle.min(shown)..middle.max(shown) {
            rows.toggle(ply, deck.drawn(ply));
        }
        shown = middle;
        *(if rows.has_run(simd, height) { &mut loud } else { &mut quiet }) = middle;
    }
    quiet
}

/// A foul can disappear again, so Renju has no batches. One test and one branch clear nearly all of Black's moves instead.
#[inline(always)]
fn renju_playout(position: &Position, deck: &mut Deck, most: usize, rng: &mut Rng) -> (Option<Outcome>, u32) {
    // A copy of the generator stays in registers.
    let (mut lines, mut local) = (position.lines(), rng.clone());
    let (mut ply, mut is_black) = (0, position.to_move() == Colour::Black);
    let outcome = loop {
        if is_black && ply < most {
            ply += 1;
            let index = local.below(deck.left as u32) as usize;
            if lines.cannot_be_five_or_foul(deck.at(index)) {
                lines.toggle(deck.take(index), Colour::Black);
            } else if let Some(outcome) = deck.play_allowed(index, &mut lines, &mut local) {
                break Some(outcome);
            }
        }
        if ply == most {
            break (most == deck.count).then_some(Outcome::Full);
        }
        ply += 1;
        let point = deck.draw(&mut local);
        lines.toggle(point, Colour::White);
        if lines.wins(point, Colour::White) {
            break Some(Outcome::Five(Colour::White));
        }
        is_black = true;
    };
    *rng = local;
    (outcome, ply as u32)
}

/// The outcome and the moves made. The outcome is `None` if the horizon came first.
#[inline(always)]
fn playout_kernel<V: Vector>(cpu: V::Cpu, position: &Position, horizon: u32, rng: &mut Rng) -> (Option<Outcome>, u32) {
    let (mut rows, mut deck, rule) = (Rows::new(position), Deck::EMPTY, position.rule());
    deck.fill(&rows, position.size());
    let (most, height) = (deck.count.min(horizon as usize), position.size().height());
    let mover = |ply: usize| if ply.is_multiple_of(2) { position.to_move() } else { !position.to_move() };
    if rule == Rule::Renju {
        return renju_playout(position, &mut deck, most, rng);
    }
    let quiet = quiet_plies(V::token(cpu), &mut rows, height, &mut deck, most, rng);
    if rule == Rule::Freestyle && quiet < most {
        return (Some(Outcome::Five(mover(quiet))), quiet as u32 + 1);
    }
    let mut lines = position.lines();
    (0..quiet).for_each(|ply| lines.toggle(deck.drawn(ply), mover(ply)));
    for ply in quiet..most {
        let point = if ply < deck.count - deck.left { deck.drawn(ply) } else { deck.draw(rng) };
        lines.toggle(point, mover(ply));
        if lines.wins(point, mover(ply)) {
            return (Some(Outcome::Five(mover(ply))), ply as u32 + 1);
        }
    }
    ((most == deck.count).then_some(Outcome::Full), most as u32)
}

dispatch! {
    pub(crate) fn playout(position: &Position, horizon: u32, rng: &mut Rng) -> (Option<Outcome>, u32) = playout_kernel::<_>
}

/// The empty points, row by row: faster than [`Position::empty_points`] where all are wanted.
pub(crate) fn visit_empty_points(position: &Position, visit: impl FnMut(Point)) {
    let mut deck = Deck::EMPTY;
    deck.fill(&Rows::new(position), position.size());
    (0..deck.count).map(|index| deck.at(index)).for_each(visit);
}
