//! Pattern lookup tables for every line window, built once for each rule.

use super::lines::{REACH, View};
use super::window::{Classifier, Pattern, Side, Steps, Window};
use crate::{Colour, Rule};
use std::sync::OnceLock;

/// The patterns that tactics tell apart, in three bits.
pub(crate) mod class {
    pub const OPEN_TWO: u16 = 1;
    pub const THREE: u16 = 2;
    pub const OPEN_THREE: u16 = 3;
    pub const FOUR: u16 = 4;
    pub const OPEN_FOUR: u16 = 5;
    pub const FIVE: u16 = 6;
    pub const FOUL: u16 = 7;
    pub const BITS: u32 = 3;
    pub const MASK: u16 = (1 << BITS) - 1;
}

/// The rarely used data of a window.
#[derive(Clone, Copy)]
pub(crate) struct Details {
    pub pattern: Pattern,
    /// Where an opposing stone makes the pattern a lesser one.
    pub spoilers: Steps,
    /// Where an open three becomes an open four.
    pub makers: Steps,
}

/// Windows are numbered by their code, and those of a side with fouls come after all others.
const NUMBERS: usize = 2 * Window::CODES;

pub(crate) struct Patterns {
    /// Only where a five's ends matter is a fifth point to each side looked at.
    pub is_wide: bool,
    /// For the bits of each half of a view, its share of Black's window number, and above that of White's.
    halves: [[u32; 1 << (2 * REACH)]; 2],
    /// Each window's [`class`].
    classes: [u8; NUMBERS],
    /// The points whose threats may change if the window's side takes the middle, and if the other side does.
    affected: [[Steps; 2]; NUMBERS],
    details: Vec<Details>,
    /// Black's and White's least class that counts as a threat: a four, or with fouls an open three.
    pub least_threat: [u16; 2],
}

impl Patterns {
    pub fn of(rule: Rule) -> &'static Self {
        static TABLES: [OnceLock<Box<Patterns>>; Rule::ALL.len()] = [const { OnceLock::new() }; _];
        TABLES[rule as usize].get_or_init(|| Self::make(rule))
    }

    /// The numbers of Black's and White's windows. `RADIUS` is 5 if [`is_wide`](Self::is_wide), and else 4.
    #[inline(always)]
    fn numbers<const RADIUS: u32>(&self, view: View) -> [usize; 2] {
        let [before, after] = view.halves::<RADIUS>();
        let both = (self.halves[0][before] + self.halves[1][after]) as usize;
        [both % NUMBERS, (both >> 16) % NUMBERS]
    }

    #[inline(always)]
    fn any_numbers(&self, view: View) -> [usize; 2] {
        if self.is_wide { self.numbers::<5>(view) } else { self.numbers::<4>(view) }
    }

    /// Black's and White's classes, for a caller that has branched on [`is_wide`](Self::is_wide).
    #[inline(always)]
    pub fn classes_within<const RADIUS: u32>(&self, view: View) -> [u16; 2] {
        let [black, white] = self.numbers::<RADIUS>(view);
        [self.classes[black].into(), self.classes[white].into()]
    }

    #[inline(always)]
    pub fn classes(&self, view: View) -> [u16; 2] {
        if self.is_wide { self.classes_within::<5>(view) } else { self.classes_within::<4>(view) }
    }

    /// The points of the line at which a stone in the middle may make or change a threat of either side.
    #[inline(always)]
    pub fn affected<const RADIUS: u32>(&self, view: View, mover: Colour) -> Steps {
        let [black, white] = self.numbers::<RADIUS>(view);
        Steps(self.affected[black][mover as usize].0 | self.affected[white][!mover as usize].0)
    }

    #[inline(always)]
    pub fn details(&self, view: View, colour: Colour) -> Details {
        self.details[self.any_numbers(view)[colour as usize]]
    }

    fn make(rule: Rule) -> Box<Self> {
        let radius = if rule == Rule::Freestyle { 4 } else { 5 };
        let mut tables = Box::new(Self {
            is_wide: radius == 5,
            halves: [[0; _]; 2],
            classes: [0; _],
            affected: [[Steps::default(); 2]; _],
            details: vec![
                Details { pattern: Pattern::Dead, spoilers: Steps::default(), makers: Steps::default() };
                NUMBERS
            ],
            least_threat: Colour::BOTH
                .map(|colour| if rule.has_fouls(colour) { class::OPEN_THREE } else { class::FOUR }),
        });
        let first_number = |colour| Window::CODES * usize::from(rule.has_fouls(colour));
        for bits in 0..1 << (2 * radius) {
            for colour in Colour::BOTH {
                let code = |is_before| side_of(bits, is_before, radius, colour, rule).code();
                let place = 16 * colour as usize;
                tables.halves[0][bits] |= ((first_number(colour) + code(true) * Side::CODES) << place) as u32;
                tables.halves[1][bits] |= (code(false) << place) as u32;
            }
        }
        for colour in Colour::BOTH.into_iter().filter(|&colour| colour == Colour::White || rule.has_fouls(colour)) {
            let (mut judge, sides) = (Classifier::new(rule, colour), Side::all(radius, rule));
            for window in sides.clone().flat_map(|before| sides.clone().map(move |after| Window([before, after]))) {
                let (pattern, number) = (judge.pattern(window), first_number(colour) + window.code());
                tables.classes[number] = class_of(pattern) as u8;
                let stones = if rule.has_fouls(colour) { 2 } else { 3 };
                tables.affected[number] = [true, false].map(|is_own| window.points_of_fives(stones, is_own));
                let (spoilers, makers) = (judge.spoilers(window), judge.makers(window, Pattern::OpenFour));
                tables.details[number] = Details { pattern, spoilers, makers };
            }
        }
        tables
    }
}

/// Reads half of a view. In the half before the middle, the nearest point has the highest bits.
pub(crate) fn side_of(bits: usize, is_before: bool, radius: u8, colour: Colour, rule: Rule) -> Side {
    let mut side = Side { length: 0, stones: 0, is_closed: false };
    while side.length < radius {
        let place = if is_before { radius - 1 - side.length } else { side.length };
        match bits >> (2 * place) & 3 {
            0 => {}
            own if own == 1 << colour as usize => side.stones |= 1 << side.length,
            other => return Side { is_closed: other != 3 && rule.closed_five_fails(), ..side },
        }
        side.length += 1;
    }
    side
}

fn class_of(pattern: Pattern) -> u16 {
    (pattern as u16).saturating_sub(Pattern::Two as u16).min(class::FOUL)
}
