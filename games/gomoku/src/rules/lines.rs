//! Rotated bitboards: a word for each row, column and diagonal, so all that one move can affect is in four words.

use super::patterns::{Patterns, class};
use super::window::Pattern;
use crate::{Colour, Foul, Point, Rule, Size};

/// The points to each side that can matter to a five.
pub(crate) const REACH: u32 = 5;
const DIAGONALS: usize = 2 * Size::MOST_SIDE - 1;
const LOW_BITS: u64 = 0x5555_5555_5555_5555;

/// A line's word, shifted so that one point is in the middle. A point has two bits: 00 is empty, 01 black,
/// 10 white, and 11 off the board.
///
/// ```text
/// bits  21..12   11 10   9..0
///       after    middle  before
/// ```
#[derive(Clone, Copy)]
pub(crate) struct View(u64);

impl View {
    /// The view that has these [`halves`](Self::halves) of [`REACH`] points.
    pub fn of_halves([before, after]: [usize; 2]) -> Self {
        Self((before | after << (2 * REACH + 2)) as u64)
    }

    /// The bits of so many points before and after the middle.
    #[inline(always)]
    pub fn halves<const RADIUS: u32>(self) -> [usize; 2] {
        let mask = (1 << (2 * RADIUS)) - 1;
        [(self.0 >> (2 * (REACH - RADIUS)) & mask) as usize, (self.0 >> (2 * REACH + 2) & mask) as usize]
    }
}

/// A line's word, rotated so that one point is in bits 21 and 20. It holds the view from each point within [`REACH`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Span(u64);

impl Span {
    /// The view from the point whose low bit in [`empty_near`](Self::empty_near) is `bit`.
    #[inline(always)]
    pub fn view(self, bit: u32) -> View {
        View(self.0 >> bit)
    }

    /// With no stone in the middle.
    #[inline(always)]
    pub fn emptied(self) -> Self {
        Self(self.0 & !(3 << (4 * REACH)))
    }

    /// The empty points within `RADIUS` steps: the one `step` from the middle is bit `2 * (step + REACH)`.
    #[inline(always)]
    pub fn empty_near<const RADIUS: u32>(self) -> u64 {
        !(self.0 | self.0 >> 1) >> (2 * REACH) & LOW_BITS >> (62 - 4 * RADIUS) << (2 * (REACH - RADIUS))
    }
}

#[derive(Clone)]
pub(crate) struct Lines {
    /// By direction and line. Each starts and ends with [`REACH`] points that are off the board.
    words: [[u64; DIAGONALS]; 4],
    pub patterns: &'static Patterns,
}

/// A point's line in a direction, and its place in the line.
#[inline(always)]
fn locate(point: Point, direction: usize) -> (usize, u32) {
    let (x, y) = (point.x(), point.y());
    let (line, place) = [(y, x), (x, y), (x + Size::MOST_SIDE - 1 - y, x), (x + y, x)][direction];
    (line, 2 * place as u32)
}

impl Lines {
    /// It has no branch, so that a playout's kernel makes it with vectors.
    #[inline(always)]
    pub fn new(size: Size, rule: Rule) -> Self {
        let (width, height) = (size.width() as i64, size.height() as i64);
        let below = |place: i64| !(u64::MAX << (2 * (place.clamp(0, Size::MOST_SIDE as i64) + i64::from(REACH))));
        let open = |first: i64, end: i64| below(first) | !below(end.min(width));
        let mut words = [[0; DIAGONALS]; 4];
        let [rows, columns, falling, rising] = &mut words;
        for line in 0..DIAGONALS {
            let (number, shift) = (line as i64, (line + 1) as i64 - Size::MOST_SIDE as i64);
            rows[line] = if number < height { open(0, width) } else { u64::MAX };
            columns[line] = if number < width { below(0) | !below(height) } else { u64::MAX };
            falling[line] = open(shift, shift + height);
            rising[line] = open(number + 1 - height, number + 1);
        }
        Self { words, patterns: Patterns::of(rule) }
    }

    /// Puts a stone down, or takes it away.
    #[inline(always)]
    pub fn toggle(&mut self, point: Point, colour: Colour) {
        for direction in 0..4 {
            let (line, place) = locate(point, direction);
            self.words[direction][line] ^= 1 << (place + 2 * REACH + colour as u32);
        }
    }

    #[inline(always)]
    pub fn view(&self, point: Point, direction: usize) -> View {
        let (line, place) = locate(point, direction);
        View(self.words[direction][line] >> place)
    }

    #[inline(always)]
    pub fn span(&self, point: Point, direction: usize) -> Span {
        let (line, place) = locate(point, direction);
        Span(self.words[direction][line].rotate_right(place.wrapping_sub(2 * REACH)))
    }

    /// Whether the stone on this point is part of a winning line.
    #[inline(always)]
    pub fn wins(&self, point: Point, colour: Colour) -> bool {
        let mut runs = 0;
        for direction in 0..4 {
            let word = self.words[direction][locate(point, direction).0];
            let own = word >> colour as u32 & !(word >> (1 - colour as u32));
            let pairs = own & own >> 2;
            runs |= pairs & pairs >> 4 & own >> 8;
        }
        // Five or more in a row anywhere in its lines is rare. The rule decides what they count for.
        runs & LOW_BITS != 0 && self.is_five(point, colour)
    }

    #[cold]
    fn is_five(&self, point: Point, colour: Colour) -> bool {
        (0..4).any(|direction| self.patterns.classes(self.view(point, direction))[colour as usize] == class::FIVE)
    }

    /// Whether a black stone on this point is surely neither a five nor a foul. The lines must be Renju's.
    #[inline(always)]
    pub fn cannot_be_five_or_foul(&self, point: Point) -> bool {
        // Open threes add up in bits 0 to 2, fours from bit 3 on, and a five or a foul in one line counts as two fours.
        static WEIGHTS: [u8; 256] = {
            let mut weights = [0; 256];
            weights[class::OPEN_THREE as usize] = 1;
            weights[class::FOUR as usize] = 8;
            weights[class::OPEN_FOUR as usize] = 8;
            weights[class::FIVE as usize] = 16;
            weights[class::FOUL as usize] = 16;
            weights
        };
        let mut sum = 0_u8;
        for direction in 0..4 {
            let class = self.patterns.classes_within::<REACH>(self.view(point, direction))[Colour::Black as usize];
            sum = sum.wrapping_add(WEIGHTS[usize::from(class)]);
        }
        sum & !0b1001 == 0
    }

    /// Why Black may not play this empty point. The lines must be Renju's, and are left as they were.
    pub fn foul(&mut self, point: Point) -> Option<Foul> {
        if self.cannot_be_five_or_foul(point) { None } else { self.judge(point).err() }
    }

    /// Whether a black stone there makes five, if it is allowed at all.
    fn judge(&mut self, point: Point) -> Result<bool, Foul> {
        let details = [0, 1, 2, 3].map(|direction| self.patterns.details(self.view(point, direction), Colour::Black));
        let count = |pattern| details.iter().filter(|line| line.pattern == pattern).count();
        if count(Pattern::Five) > 0 {
            return Ok(true);
        } else if count(Pattern::Overline) > 0 {
            return Err(Foul::Overline);
        } else if count(Pattern::Four) + count(Pattern::OpenFour) + 2 * count(Pattern::DoubleFour) > 1 {
            return Err(Foul::DoubleFour);
        } else if count(Pattern::OpenThree) < 2 {
            return Ok(false);
        }
        // A three counts only if the move that makes it an open four is allowed, and is not a five.
        self.toggle(point, Colour::Black);
        let threes = details.iter().enumerate().filter(|&(direction, line)| {
            line.pattern == Pattern::OpenThree
                && line.makers.iter().any(|step| self.judge(point.along(direction, step)) == Ok(false))
        });
        let is_double = threes.count() > 1;
        self.toggle(point, Colour::Black);
        if is_double { Err(Foul::DoubleThree) } else { Ok(false) }
    }
}
