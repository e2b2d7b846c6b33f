//! The board that searches play on. Every empty point knows what a stone there would make.

use super::flags::{self, FlagTable};
use crate::geometry::{MOST_POINTS, NUMBERS, Points, WORDS};
use crate::rules::lines::{Lines, REACH};
use crate::rules::patterns::class;
use crate::{Colour, Point, Position, Rule, Size};
use bitply_core::hash::mix;
use bitply_core::simd::{Isa, Vector};
use bitply_core::{BitGrid, dispatch};
use fearless_simd::{prelude::*, u8x64};

/// The most points whose lines one move changes.
pub const MOST_CHANGES: usize = 4 * 2 * REACH as usize;
/// Arrays by point are this long, so that a mask takes the place of a bounds check.
const PLACES: usize = NUMBERS.next_power_of_two();
const TURN_KEY: u64 = mix(u64::MAX);

/// Black's and White's looks from a point, each 16 bits for each of the four directions.
pub type Looks = [u64; 2];

/// A point near a move.
#[derive(Clone, Copy)]
pub struct Change {
    /// As they were before.
    looks: Looks,
    flags: [u8; 2],
    pub point: Point,
    pub direction: u8,
    /// Black's and White's looks in that direction.
    pub after: [u16; 2],
}

impl Change {
    #[inline(always)]
    pub fn before(&self) -> [u16; 2] {
        [(self.looks[0] >> (16 * self.direction)) as u16, (self.looks[1] >> (16 * self.direction)) as u16]
    }
}

/// A move, and what it takes to undo it.
#[derive(Clone, Copy)]
pub struct Step {
    pub point: Point,
    flags: [u8; 2],
    present: [u8; 2],
    count: usize,
    changes: [Change; MOST_CHANGES],
}

impl Step {
    #[inline(always)]
    pub fn changes(&self) -> &[Change] {
        &self.changes[..self.count]
    }
}

#[repr(align(64))]
struct Flags([[u8; PLACES]; 2]);

pub struct Board {
    pub isa: Isa,
    pub size: Size,
    pub rule: Rule,
    pub to_move: Colour,
    pub key: u64,
    pub lines: Lines,
    pub empty: Points,
    pub empty_count: usize,
    /// Those of a point with a stone stay as they were when it was put down.
    looks: Box<[Looks; PLACES]>,
    flags: Box<Flags>,
    flag_tables: [&'static FlagTable; 2],
    /// The flags that each side has anywhere.
    present: [u8; 2],
    steps: Vec<Step>,
    /// The moves made since the board was set up.
    pub depth: usize,
}

#[inline(always)]
fn place(point: Point) -> usize {
    point.number() % PLACES
}

#[inline(always)]
fn key_of(point: Point, colour: Colour) -> u64 {
    mix((2 * point.number() + colour as usize + 1) as u64)
}

impl Board {
    pub fn new(position: &Position, isa: Isa) -> Self {
        let (size, rule, point) = (position.size(), position.rule(), position.size().centre());
        let change = Change { looks: [0; 2], flags: [0; 2], point, direction: 0, after: [0; 2] };
        let step = Step { point, flags: [0; 2], present: [0; 2], count: 0, changes: [change; _] };
        let mut board = Self {
            isa,
            size,
            rule,
            to_move: position.to_move(),
            key: 0,
            lines: Lines::new(size, rule),
            empty: Points::EMPTY,
            empty_count: 0,
            looks: Box::new([[0; 2]; _]),
            flags: Box::new(Flags([[0; _]; 2])),
            flag_tables: [&flags::WITHOUT_FOULS; 2],
            present: [0; 2],
            steps: vec![step; MOST_POINTS],
            depth: 0,
        };
        board.reset(position);
        board
    }

    pub fn reset(&mut self, position: &Position) {
        (self.size, self.rule, self.to_move, self.depth) = (position.size(), position.rule(), position.to_move(), 0);
        self.flag_tables[0] = if self.rule == Rule::Renju { &flags::WITH_FOULS } else { &flags::WITHOUT_FOULS };
        self.key = Position::new(self.size, self.rule).key() ^ (TURN_KEY * self.to_move as u64);
        position.stones().for_each(|(point, colour)| self.key ^= key_of(point, colour));
        (self.lines, self.empty, self.flags.0, self.present) = (position.lines(), Points::EMPTY, [[0; _]; 2], [0; 2]);
        position.empty_points().for_each(|point| {
            let lines = [0, 1, 2, 3].map(|direction| self.lines.patterns.looks(self.lines.view(point, direction)));
            for side in 0..2 {
                let looks = lines.iter().rev().fold(0, |looks, line| looks << 16 | u64::from(line[side]));
                self.looks[place(point)][side] = looks;
                self.flags.0[side][place(point)] = self.flag_tables[side].of(looks);
                self.present[side] |= self.flags.0[side][place(point)];
            }
            self.empty.insert(point.cell());
        });
        self.empty_count = self.empty.count();
    }

    /// The moves since the board was set up.
    #[inline(always)]
    pub fn steps(&self) -> &[Step] {
        &self.steps[..self.depth]
    }

    #[inline(always)]
    pub fn looks(&self, point: Point) -> Looks {
        self.looks[place(point)]
    }

    /// The class of each line through an empty point.
    #[inline(always)]
    pub fn classes(&self, point: Point, colour: Colour) -> [u16; 4] {
        [0, 16, 32, 48].map(|shift| (self.looks(point)[colour as usize] >> shift) as u16 & class::MASK)
    }

    /// Whether a side has any of these flags on a point.
    #[inline(always)]
    pub fn has_at(&self, point: Point, colour: Colour, flags: u8) -> bool {
        self.flags.0[colour as usize][place(point)] & flags != 0
    }

    /// Whether a side has any of these flags anywhere.
    #[inline(always)]
    pub fn has(&self, colour: Colour, flags: u8) -> bool {
        self.present[colour as usize] & flags != 0
    }

    /// The points where a side has any of these flags.
    #[inline(always)]
    pub fn with(&self, colour: Colour, flags: u8) -> Points {
        flagged(self.isa, &self.flags.0[colour as usize], flags)
    }

    /// Whether the side to move may play an empty point.
    #[inline(always)]
    pub fn allows(&mut self, point: Point) -> bool {
        !self.has_at(point, self.to_move, flags::FOUL | flags::MAYBE_FOUL) || self.lines.foul(point).is_none()
    }

    /// Whether the last move made five.
    #[inline(always)]
    pub fn has_ended(&self) -> bool {
        self.steps().last().is_some_and(|step| step.flags[!self.to_move as usize] & flags::FIVE != 0)
    }

    /// Gives the turn to the other side. Doing it again takes that back.
    #[inline(always)]
    pub fn pass(&mut self) {
        (self.to_move, self.key) = (!self.to_move, self.key ^ TURN_KEY);
    }

    #[inline(always)]
    pub fn play(&mut self, point: Point) {
        play(self.isa, self, point);
    }

    #[inline]
    pub fn undo(&mut self) {
        self.pass();
        (self.depth, self.empty_count) = (self.depth - 1, self.empty_count + 1);
        let (step, looks, [black, white]) = (&self.steps[self.depth], &mut *self.looks, &mut self.flags.0);
        for change in step.changes() {
            let place = place(change.point);
            looks[place] = change.looks;
            [black[place], white[place]] = change.flags;
        }
        [black[place(step.point)], white[place(step.point)]] = step.flags;
        (self.present, self.key) = (step.present, self.key ^ key_of(step.point, self.to_move));
        self.empty.insert(step.point.cell());
        self.lines.toggle(step.point, self.to_move);
    }

    /// Brings the points near a new stone up to date in one direction.
    #[inline(always)]
    fn look_again<const RADIUS: u32, const DIRECTION: usize>(&mut self, stone: Point, mut count: usize) -> usize {
        let (changes, patterns, tables) = (&mut self.steps[self.depth].changes, self.lines.patterns, self.flag_tables);
        let (all_looks, [black, white]) = (&mut *self.looks, &mut self.flags.0);
        for (steps, view) in self.lines.empty_near::<RADIUS>(stone, DIRECTION) {
            let (point, after) = (stone.along(DIRECTION, steps), patterns.looks_within::<RADIUS>(view));
            let (place, shift) = (place(point), 16 * DIRECTION);
            let (looks, flags) = (all_looks[place], [black[place], white[place]]);
            changes[count] = Change { looks, flags, point, direction: DIRECTION as u8, after };
            count += 1;
            let renewed = |side: usize| looks[side] & !(0xffff << shift) | u64::from(after[side]) << shift;
            all_looks[place] = [renewed(0), renewed(1)];
            (black[place], white[place]) = (tables[0].of(renewed(0)), tables[1].of(renewed(1)));
        }
        count
    }

    #[inline(always)]
    fn look_all_round<const RADIUS: u32>(&mut self, stone: Point) -> usize {
        let count = self.look_again::<RADIUS, 0>(stone, 0);
        let count = self.look_again::<RADIUS, 1>(stone, count);
        let count = self.look_again::<RADIUS, 2>(stone, count);
        self.look_again::<RADIUS, 3>(stone, count)
    }
}

#[inline(always)]
fn play_kernel<V: Vector>(cpu: V::Cpu, board: &mut Board, point: Point) {
    let flags = [0, 1].map(|side| std::mem::take(&mut board.flags.0[side][place(point)]));
    board.lines.toggle(point, board.to_move);
    board.empty.remove(point.cell());
    board.key ^= key_of(point, board.to_move);
    let count =
        if board.lines.patterns.is_wide { board.look_all_round::<5>(point) } else { board.look_all_round::<4>(point) };
    let step = &mut board.steps[board.depth];
    (step.point, step.flags, step.present, step.count) = (point, flags, board.present, count);
    (board.depth, board.empty_count) = (board.depth + 1, board.empty_count - 1);
    board.pass();

    let simd = V::token(cpu);
    for side in 0..2 {
        let mut any = u8x64::splat(simd, 0);
        for word in 0..WORDS {
            any |= u8x64::from_slice(simd, &board.flags.0[side][64 * word..][..64]);
        }
        let (low, high) = any.split();
        let (low, high) = (low | high).split();
        let [low, high] = (low | high).bitcast::<fearless_simd::u64x2<_>>().to_array();
        let any = low | high;
        let any = any | any >> 32;
        let any = any | any >> 16;
        board.present[side] = (any | any >> 8) as u8;
    }
}

#[inline(always)]
fn flagged_kernel<V: Vector>(cpu: V::Cpu, flags: &[u8; PLACES], wanted: u8) -> Points {
    let (simd, mut words) = (V::token(cpu), [0; WORDS]);
    for (index, word) in words.iter_mut().enumerate() {
        *word = !(u8x64::from_slice(simd, &flags[64 * index..][..64]) & wanted).simd_eq(0).to_bitmask();
    }
    Points::from_words(words)
}

dispatch! { fn play(board: &mut Board, point: Point) = play_kernel::<_> }
dispatch! { fn flagged(flags: &[u8; PLACES], wanted: u8) -> Points = flagged_kernel::<_> }
