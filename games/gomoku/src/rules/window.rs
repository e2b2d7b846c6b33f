//! Line windows, and the pattern that a stone in the middle of one would make.

use crate::{Colour, Rule};

/// What a stone makes in one line, counting only fives that include it. Each pattern from
/// [`Four`](Self::Four) down is one stone short of the one two places above it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Pattern {
    /// There is no room for a five.
    Dead,
    One,
    OpenOne,
    Two,
    OpenTwo,
    Three,
    OpenThree,
    /// One more stone wins.
    Four,
    /// One more stone wins, and no reply stops it.
    OpenFour,
    Five,
    /// A foul of Black's within one line, such as `x.xXx.x`.
    DoubleFour,
    /// The other such foul.
    Overline,
}

impl Pattern {
    pub const COUNT: usize = Self::Overline as usize + 1;
}

/// The points to one side, up to the first that is an opposing stone or off the board.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Side {
    pub length: u8,
    /// Own stones, the nearest in bit 0.
    pub stones: u8,
    /// An opposing stone ends it, under a rule where that matters.
    pub is_closed: bool,
}

impl Side {
    /// Every [`code`](Self::code) is below this.
    pub const CODES: usize = 128;

    /// The stones under a 1 that marks the length, and bit 6 if it is closed.
    pub fn code(self) -> usize {
        usize::from(self.is_closed) << 6 | 1 << self.length | usize::from(self.stones)
    }

    pub fn all(radius: u8, rule: Rule) -> impl Iterator<Item = Self> + Clone {
        let open = (0..=radius)
            .flat_map(|length| (0..1 << length).map(move |stones| Self { length, stones, is_closed: false }));
        let closable = open.clone().filter(move |side| rule.closed_five_fails() && side.length < radius);
        open.chain(closable.map(|side| Self { is_closed: true, ..side }))
    }

    /// No more than so many points of it.
    pub fn cut(self, length: u8, is_closed: bool) -> Self {
        let length = length.min(self.length);
        Self { length, stones: self.stones & ((1 << length) - 1), is_closed }
    }
}

/// Both sides. Points are named by their steps from the middle, negative on the first side.
#[derive(Clone, Copy)]
pub(crate) struct Window(pub [Side; 2]);

impl Window {
    pub const CODES: usize = Side::CODES * Side::CODES;

    pub fn code(self) -> usize {
        self.0[0].code() * Side::CODES + self.0[1].code()
    }

    fn empty_points(self) -> impl Iterator<Item = i16> {
        let of_side = |side: Side, sign: i16| {
            (0..side.length).filter(move |bit| side.stones >> bit & 1 == 0).map(move |bit| sign * (i16::from(bit) + 1))
        };
        of_side(self.0[0], -1).chain(of_side(self.0[1], 1))
    }

    /// The empty points of every five, through the middle or next to it, that has room and at least so many own stones.
    /// A stone in the middle changes no other point's pattern, if that pattern takes so many stones.
    pub fn points_of_fives(self, stones: usize, has_middle: bool) -> Steps {
        let is_own = |step: i16| match step {
            0 => has_middle,
            _ => self.0[usize::from(step > 0)].stones >> (step.abs() - 1) & 1 == 1,
        };
        let fives = (-i16::from(self.0[0].length)..=i16::from(self.0[1].length) - 4).map(|first| first..first + 5);
        let steps = fives.filter(|five| five.clone().filter(|&step| is_own(step)).count() >= stones).flatten();
        Steps(steps.filter(|&step| step != 0 && !is_own(step)).fold(0, |bits, step| bits | 1 << (step + 5)))
    }

    fn with_own(mut self, step: i16) -> Self {
        self.0[usize::from(step > 0)].stones |= 1 << (step.abs() - 1);
        self
    }

    fn with_opposing(mut self, step: i16, rule: Rule) -> Self {
        let side = &mut self.0[usize::from(step > 0)];
        *side = side.cut(step.unsigned_abs() as u8 - 1, rule.closed_five_fails());
        self
    }
}

/// Some points of a window: the one `step` from the middle is bit `step + 5`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Steps(pub u16);

impl Steps {
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = i16> {
        bitply_core::ones(self.0.into()).map(|bit| bit as i16 - 5)
    }
}

/// Classifies windows from the patterns' definitions, for one side under one rule.
pub(crate) struct Classifier {
    rule: Rule,
    colour: Colour,
    known: Vec<Option<Pattern>>,
}

impl Classifier {
    pub fn new(rule: Rule, colour: Colour) -> Self {
        Self { rule, colour, known: vec![None; Window::CODES] }
    }

    pub fn pattern(&mut self, window: Window) -> Pattern {
        let pattern = self.known[window.code()].unwrap_or_else(|| self.work_out(window));
        *self.known[window.code()].insert(pattern)
    }

    /// Where an opposing stone would make the pattern a lesser one.
    pub fn spoilers(&mut self, window: Window) -> Steps {
        let (pattern, rule) = (self.pattern(window), self.rule);
        self.steps(window, |judge, step| judge.pattern(window.with_opposing(step, rule)) < pattern)
    }

    /// Where another own stone would make this pattern.
    pub fn makers(&mut self, window: Window, pattern: Pattern) -> Steps {
        self.steps(window, |judge, step| judge.pattern(window.with_own(step)) == pattern)
    }

    fn steps(&mut self, window: Window, mut test: impl FnMut(&mut Self, i16) -> bool) -> Steps {
        Steps(window.empty_points().filter(|&step| test(self, step)).map(|step| 1 << (step + 5)).sum())
    }

    fn work_out(&mut self, window: Window) -> Pattern {
        let (rule, has_fouls) = (self.rule, self.rule.has_fouls(self.colour));
        let runs = window.0.map(|side| side.stones.trailing_ones() as u8);
        let is_closed = (0..2).all(|side| window.0[side].is_closed && window.0[side].length == runs[side]);
        match runs[0] + runs[1] + 1 {
            5 if !is_closed => return Pattern::Five,
            6.. if rule.overline_wins(self.colour) => return Pattern::Five,
            6.. if has_fouls => return Pattern::Overline,
            5.. => return Pattern::Dead,
            _ => {}
        }
        let next = window.empty_points().map(|step| self.pattern(window.with_own(step)));
        match next.filter(|&next| next <= Pattern::Five).max() {
            Some(Pattern::Five) => {
                let is_stopped_by = |step| self.pattern(window.with_opposing(step, rule)) < Pattern::Four;
                match window.empty_points().any(is_stopped_by) {
                    true => Pattern::Four,
                    false if has_fouls && runs[0] + runs[1] + 1 < 4 => Pattern::DoubleFour,
                    false => Pattern::OpenFour,
                }
            }
            Some(Pattern::OpenFour) => Pattern::OpenThree,
            Some(Pattern::Four) => Pattern::Three,
            Some(Pattern::OpenThree) => Pattern::OpenTwo,
            Some(Pattern::Three) => Pattern::Two,
            Some(Pattern::OpenTwo) => Pattern::OpenOne,
            Some(Pattern::Two) => Pattern::One,
            _ => Pattern::Dead,
        }
    }
}
