//! The make-and-undo board of the searches, with incrementally updated threat flags for every empty point. Threats are
//! rare, so a move updates only the few points that share a five with it and with three stones of one side.

use super::flags::{self, Counts, FIVE, FlagTable, TRACKED};
use crate::geometry::{MOST_POINTS, NUMBERS, Points, STEPS, WORDS};
use crate::rules::lines::{Lines, REACH, Span};
use crate::rules::patterns::class;
use crate::{Colour, Point, Position, Rule, Size};
use bitply_core::hash::mix;
use bitply_core::simd::{Isa, Vector};
use bitply_core::{BitGrid, dispatch};
use fearless_simd::{prelude::*, u8x64};

/// The most points whose lines one move changes.
pub const MOST_CHANGES: usize = 4 * 2 * REACH as usize;
/// Arrays by point are this long, so that a mask takes the place of a bounds check.
pub const PLACES: usize = NUMBERS.next_power_of_two();
const TURN_KEY: u64 = mix(u64::MAX);

/// What a point had before a move changed it.
#[derive(Clone, Copy)]
struct Change {
    point: Point,
    threats: [u16; 2],
    flags: [u8; 2],
}

/// Each side's flags over the whole board.
#[derive(Clone, Copy, Default)]
struct Summary {
    counts: [Counts; 2],
    /// The XOR of the numbers of the points that make five. If there is one such point, this is it.
    fives: [u16; 2],
}

impl Summary {
    #[inline(always)]
    fn replace(&mut self, point: Point, old: [u8; 2], new: [u8; 2]) {
        for side in 0..2 {
            self.counts[side].replace(old[side], new[side]);
            self.fives[side] ^= point.number() as u16 * u16::from((old[side] ^ new[side]) & FIVE);
        }
    }
}

/// A move, and what it takes to undo it.
#[derive(Clone, Copy)]
pub struct Step {
    pub point: Point,
    mover: Colour,
    /// Its four lines, with the stone.
    pub spans: [Span; 4],
    flags: [u8; 2],
    summary: Summary,
    change_count: usize,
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
    /// Each side's class in each direction, in three bits, or 0 if it is no threat. Those of a point with a stone stay
    /// as they were when it was put down.
    threats: Box<[[u16; 2]; PLACES]>,
    flags: Box<Flags>,
    flag_tables: [&'static FlagTable; 2],
    summary: Summary,
    changes: Vec<Change>,
    steps: Vec<Step>,
    /// The moves made since the board was set up.
    pub depth: usize,
}

#[inline(always)]
pub fn place(point: Point) -> usize {
    point.number() % PLACES
}

#[inline(always)]
fn key_of(point: Point, colour: Colour) -> u64 {
    mix((2 * point.number() + colour as usize + 1) as u64)
}

impl Board {
    pub fn new(position: &Position, isa: Isa) -> Self {
        let (size, rule, point) = (position.size(), position.rule(), position.size().centre());
        let step = Step {
            point,
            mover: Colour::Black,
            spans: [Span::default(); 4],
            flags: [0; 2],
            summary: Summary::default(),
            change_count: 0,
        };
        let mut board = Self {
            isa,
            size,
            rule,
            to_move: position.to_move(),
            key: 0,
            lines: Lines::new(size, rule),
            empty: Points::EMPTY,
            empty_count: 0,
            threats: Box::new([[0; 2]; _]),
            flags: Box::new(Flags([[0; _]; 2])),
            flag_tables: [&flags::WITHOUT_FOULS; 2],
            summary: Summary::default(),
            changes: Vec::with_capacity(MOST_POINTS * MOST_CHANGES),
            steps: vec![step; MOST_POINTS],
            depth: 0,
        };
        board.reset(position);
        board
    }

    pub fn reset(&mut self, position: &Position) {
        self.size = position.size();
        self.rule = position.rule();
        self.to_move = Colour::Black;
        self.flag_tables[0] = if self.rule == Rule::Renju { &flags::WITH_FOULS } else { &flags::WITHOUT_FOULS };
        self.key = Position::new(self.size, self.rule).key();
        self.lines = Lines::new(self.size, self.rule);
        self.empty = self.size.all();
        self.empty_count = self.size.area();
        self.threats.fill([0; 2]);
        self.flags.0 = [[0; _]; 2];
        self.summary = Summary::default();
        for (point, colour) in position.stones() {
            self.give_turn_to(colour);
            self.depth = 0;
            self.play(point);
        }
        self.give_turn_to(position.to_move());
        self.depth = 0;
        self.changes.clear();
    }

    fn give_turn_to(&mut self, colour: Colour) {
        if self.to_move != colour {
            self.pass();
        }
    }

    /// The moves since the board was set up.
    #[inline(always)]
    pub fn steps(&self) -> &[Step] {
        &self.steps[..self.depth]
    }

    /// The last move, and the one before.
    #[inline(always)]
    pub fn recent(&self) -> [Option<Point>; 2] {
        [1, 2].map(|age| self.depth.checked_sub(age).map(|index| self.steps[index].point))
    }

    /// The key after a move.
    #[inline(always)]
    pub fn key_after(&self, point: Point) -> u64 {
        self.key ^ key_of(point, self.to_move) ^ TURN_KEY
    }

    /// The class of each line through an empty point.
    #[inline(always)]
    pub fn classes(&self, point: Point, colour: Colour) -> [u16; 4] {
        let class = |direction| self.lines.patterns.classes(self.lines.view(point, direction))[colour as usize];
        [class(0), class(1), class(2), class(3)]
    }

    /// The same, but 0 where the class is no threat. These are already known.
    #[inline(always)]
    pub fn threats(&self, point: Point, colour: Colour) -> [u16; 4] {
        let all = self.threats[place(point)][colour as usize];
        [0, 1, 2, 3].map(|direction| all >> (class::BITS * direction) & class::MASK)
    }

    /// All of a side's flags on an empty point, also those that are not tracked.
    #[inline(always)]
    pub fn all_flags(&self, point: Point, colour: Colour) -> u8 {
        let [a, b, c, d] = self.classes(point, colour);
        self.flag_tables[colour as usize].of(a | b << class::BITS | c << (2 * class::BITS) | d << (3 * class::BITS))
    }

    /// Whether a side has any of these tracked flags on a point.
    #[inline(always)]
    pub fn has_at(&self, point: Point, colour: Colour, flags: u8) -> bool {
        self.flags.0[colour as usize][place(point)] & flags != 0
    }

    /// Whether a side has any of these tracked flags anywhere.
    #[inline(always)]
    pub fn has(&self, colour: Colour, flags: u8) -> bool {
        self.summary.counts[colour as usize].has(flags)
    }

    /// The points where a side has any of these tracked flags.
    #[inline(always)]
    pub fn with(&self, colour: Colour, flags: u8) -> Points {
        flagged(self.isa, &self.flags.0[colour as usize], flags)
    }

    /// The point where a side makes five, if it has exactly one.
    #[inline(always)]
    pub fn only_five(&self, colour: Colour) -> Option<Point> {
        let Summary { counts, fives } = &self.summary;
        (counts[colour as usize].fives() == 1).then(|| Point::numbered(fives[colour as usize].into()))
    }

    /// Whether the side to move may play an empty point.
    #[inline(always)]
    pub fn allows(&mut self, point: Point) -> bool {
        !self.has_at(point, self.to_move, flags::FOUL | flags::MAYBE_FOUL) || self.lines.foul(point).is_none()
    }

    /// Whether the last move made five.
    #[inline(always)]
    pub fn has_ended(&self) -> bool {
        self.steps().last().is_some_and(|step| step.flags[step.mover as usize] & FIVE != 0)
    }

    /// A null move. A second one takes it back.
    #[inline(always)]
    pub fn pass(&mut self) {
        self.to_move = !self.to_move;
        self.key ^= TURN_KEY;
    }

    #[inline(always)]
    pub fn play(&mut self, point: Point) {
        play(self.isa, self, point);
    }

    #[inline(always)]
    pub fn undo(&mut self) {
        undo(self.isa, self);
    }

    #[inline(always)]
    fn play_within<const RADIUS: u32>(&mut self, stone: Point) {
        let (mover, patterns, [black, white]) = (self.to_move, self.lines.patterns, &mut self.flags.0);
        self.lines.toggle(stone, mover);
        let (mut spans, mut affected) = ([Span::default(); 4], 0);
        for (direction, span) in spans.iter_mut().enumerate() {
            *span = self.lines.span(stone, direction);
            affected |= u64::from(patterns.affected::<RADIUS>(span.view(2 * REACH), mover).0) << (16 * direction);
        }
        let flags = [std::mem::take(&mut black[place(stone)]), std::mem::take(&mut white[place(stone)])];
        let mut summary = self.summary;
        let step = &mut self.steps[self.depth];
        *step = Step { point: stone, mover, spans, flags, summary, change_count: self.changes.len() };
        summary.replace(stone, flags, [0; 2]);
        while affected != 0 {
            let (direction, index) = (affected.trailing_zeros() / 16 % 4, affected.trailing_zeros() % 16);
            affected &= affected - 1;
            let offset = STEPS[direction as usize] * (index as i16 - REACH as i16);
            let point = Point::numbered(stone.number().wrapping_add_signed(offset.into()));
            let classes = patterns.classes_within::<RADIUS>(step.spans[direction as usize].view(2 * index));
            let (threats, old) = (&mut self.threats[place(point)], [black[place(point)], white[place(point)]]);
            self.changes.push(Change { point, threats: *threats, flags: old });
            let (mut new, shift) = ([0; 2], class::BITS * direction);
            for side in 0..2 {
                let threat = if classes[side] >= patterns.least_threat[side] { classes[side] } else { 0 };
                threats[side] = threats[side] & !(class::MASK << shift) | threat << shift;
                new[side] = self.flag_tables[side].of(threats[side]) & TRACKED;
            }
            [black[place(point)], white[place(point)]] = new;
            summary.replace(point, old, new);
        }
        self.summary = summary;
        self.empty.remove(stone.cell());
        self.key ^= key_of(stone, mover);
        self.depth += 1;
        self.empty_count -= 1;
        self.pass();
    }
}

#[inline(always)]
fn play_kernel<V: Vector>(_: V::Cpu, board: &mut Board, point: Point) {
    if board.lines.patterns.is_wide { board.play_within::<5>(point) } else { board.play_within::<4>(point) }
}

#[inline(always)]
fn undo_kernel<V: Vector>(_: V::Cpu, board: &mut Board) {
    board.pass();
    board.depth -= 1;
    board.empty_count += 1;
    let (step, [black, white]) = (&board.steps[board.depth], &mut board.flags.0);
    for change in board.changes.drain(step.change_count..) {
        board.threats[place(change.point)] = change.threats;
        [black[place(change.point)], white[place(change.point)]] = change.flags;
    }
    [black[place(step.point)], white[place(step.point)]] = step.flags;
    board.summary = step.summary;
    board.key ^= key_of(step.point, board.to_move);
    board.empty.insert(step.point.cell());
    board.lines.toggle(step.point, board.to_move);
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
dispatch! { fn undo(board: &mut Board) = undo_kernel::<_> }
dispatch! { fn flagged(flags: &[u8; PLACES], wanted: u8) -> Points = flagged_kernel::<_> }
