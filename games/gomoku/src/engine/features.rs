//! The NNUE's input features: one for each empty point and direction, which says what both sides have on that line.

use crate::rules::lines::{REACH, View};
use crate::rules::patterns::{Patterns, side_of};
use crate::rules::window::{Pattern, Side};
use crate::{Colour, Rule};
use std::collections::HashMap;
use std::sync::OnceLock;

/// A feature covers this many points to each side.
pub const RADIUS: u32 = 4;
/// One side's arrangements of that many points, up to the first that is blocked.
const HALF_SHAPES: usize = (2 << RADIUS) - 1;
/// Those with no stone, which differ in their length.
const BARE_HALVES: usize = RADIUS as usize + 1;
/// The same for both sides: the nearest stone is one side's or the other's, or there is none.
const HALF_LINES: usize = 2 * HALF_SHAPES - BARE_HALVES;
/// The arrangements of two halves, where one and its mirror image are the same.
pub const SHAPES: usize = pairs(HALF_SHAPES);
pub const LINES: usize = pairs(HALF_LINES);
/// The lines with no stone come first. The last of them is also far from the edge.
#[cfg(feature = "arena")]
pub const BARE_LINES: usize = pairs(BARE_HALVES);
/// No rule has more pairs of halves.
const INDICES: usize = 1 << 13;

const fn pairs(halves: usize) -> usize {
    halves * (halves + 1) / 2
}

fn pair_number([a, b]: [usize; 2]) -> usize {
    pairs(a.max(b)) + a.min(b)
}

/// What one side has on a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// Below [`SHAPES`].
    pub number: usize,
    /// What a stone on the point would make.
    pub pattern: Pattern,
    pub has_fouls: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Feature {
    /// Black's and White's. `None` for a side with no stone there, or with no room for a five.
    pub shapes: [Option<Shape>; 2],
    /// Both colours and the edge together, as Black and as White sees them. Below [`LINES`].
    pub lines: Option<[usize; 2]>,
}

pub struct Features {
    /// For the bits of each half of a view, its share of an index into `numbers`.
    halves: [[u16; 1 << (2 * RADIUS)]; 2],
    numbers: [u16; INDICES],
    /// By number. Feature 0 is a line with neither a stone nor the edge, and adds nothing.
    pub all: Vec<Feature>,
}

impl Features {
    pub fn of(rule: Rule) -> &'static Self {
        static TABLES: [OnceLock<Features>; Rule::ALL.len()] = [const { OnceLock::new() }; _];
        TABLES[rule as usize].get_or_init(|| Self::make(rule))
    }

    /// The place of a line's row, in a list of each feature's straight and diagonal row.
    #[inline(always)]
    pub fn row(&self, view: View, direction: usize) -> usize {
        let [before, after] = view.halves::<RADIUS>();
        let index = usize::from(self.halves[0][before]) + usize::from(self.halves[1][after]);
        usize::from(self.numbers[index % INDICES]) * 2 + direction / 2
    }

    fn make(rule: Rule) -> Self {
        let (patterns, mut halves) = (Patterns::of(rule), [[0; _]; 2]);
        // For each half, what it can hold for the two sides, with some bits that hold it.
        let mut kinds = [Vec::<([Side; 2], usize)>::new(), Vec::new()];
        for (half, kinds) in kinds.iter_mut().enumerate() {
            for (bits, index) in halves[half].iter_mut().enumerate() {
                let sides = Colour::BOTH.map(|colour| side_of(bits, half == 0, RADIUS as u8, colour, rule));
                let known = kinds.iter().position(|kind| kind.0 == sides);
                *index = known.unwrap_or(kinds.len()) as u16;
                kinds.extend(known.is_none().then_some((sides, bits)));
            }
        }
        halves[0].iter_mut().for_each(|index| *index *= kinds[1].len() as u16);
        let (mut all, mut numbers) = (vec![Feature::default()], [0; INDICES]);
        let mut known = HashMap::from([(Feature::default(), 0)]);
        let lines = kinds[0].iter().flat_map(|before| kinds[1].iter().map(move |after| (before, after)));
        for (index, (before, after)) in lines.enumerate().skip(1) {
            // Where a rule looks at a fifth point, it is taken to be empty.
            let view = View::of_halves([before.1 << (2 * (REACH - RADIUS)), after.1]);
            let halves = [before.0, after.0].map(|sides| sides.map(|side| side.cut(side.length, false)));
            let shapes = Colour::BOTH.map(|colour| {
                let sides = halves.map(|sides| sides[colour as usize]);
                let (pattern, has_fouls) = (patterns.details(view, colour).pattern, rule.has_fouls(colour));
                let number = pair_number(sides.map(|side| side.code() - 1));
                let has_stones = sides.iter().any(|side| side.stones != 0);
                (has_stones && pattern != Pattern::Dead).then_some(Shape { number, pattern, has_fouls })
            });
            let lines = [0, 1].map(|own| pair_number(halves.map(|sides| half_line(sides[own], sides[1 - own]))));
            let feature = Feature { shapes, lines: Some(lines) };
            numbers[index] = *known.entry(feature).or_insert_with(|| {
                all.push(feature);
                all.len() as u16 - 1
            });
        }
        Self { halves, numbers, all }
    }
}

/// Below [`HALF_LINES`]. The nearest stone blocks the other side, so only one of the two has any.
fn half_line(own: Side, other: Side) -> usize {
    let among_those_with_stones = |side: Side| side.code() - usize::from(side.length) - 2;
    match (own.stones, other.stones) {
        (0, 0) => own.length.into(),
        (_, 0) => BARE_HALVES + among_those_with_stones(own),
        _ => HALF_SHAPES + among_those_with_stones(other),
    }
}
