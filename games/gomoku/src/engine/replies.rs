//! Move generation: replies to a four, replies to a three, and the points near stones.

use super::board::Board;
use super::flags::{FIVE, FOUL, FOUR, MAYBE_FOUL, WIN};
use crate::geometry::{Points, WORDS, members};
use crate::rules::patterns::class;
use crate::{Point, Size};
use bitply_core::BitGrid;

impl Board {
    /// The allowed moves that stop every five of the opponent's, who threatens one.
    #[inline]
    pub fn blocks(&mut self) -> Points {
        let fives = self.with(!self.to_move, FIVE);
        // Only in Caro can a five be stopped from another point than its own: at its far end.
        let blocks = match members(&fives).nth(1) {
            _ if self.rule.closed_five_fails() => self.spoiling_all(&fives, class::FIVE),
            Some(_) => Points::EMPTY,
            None => fives,
        };
        self.allowed(blocks)
    }

    /// The same, quickly, in the usual case that there is one five to block on its own point.
    #[inline(always)]
    pub fn only_block(&mut self) -> Option<Point> {
        self.only_five(!self.to_move).filter(|&point| !self.rule.closed_five_fails() && self.allows(point))
    }

    /// The allowed moves that do not lose at once to an open four or two fours: own fours, and defences.
    #[inline]
    pub fn defences(&mut self) -> Points {
        let mut defences = self.spoiling_all(&self.with(!self.to_move, WIN), class::FOUR);
        if self.has(self.to_move, FOUR) {
            defences |= self.with(self.to_move, FOUR);
        }
        self.allowed(defences)
    }

    /// Whether there are any [`defences`](Self::defences).
    #[inline]
    pub fn has_defence(&mut self) -> bool {
        (self.has(self.to_move, FOUR) && !self.has(self.to_move, MAYBE_FOUL)) || !self.defences().is_empty()
    }

    /// The points that take from each of the opponent's `threats` either the point itself, or a line of this class or above.
    #[inline]
    fn spoiling_all(&self, threats: &Points, least: u16) -> Points {
        let (mut common, opponent) = (self.empty, !self.to_move);
        for threat in members(threats) {
            let mut spoilers = Points::EMPTY.with(threat.cell());
            let classes = self.threats(threat, opponent);
            let lines = (0..4).filter(|&direction| classes[direction] >= least);
            // One stone cannot close two fives.
            if least < class::FIVE || lines.clone().count() == 1 {
                for direction in lines {
                    for step in
                        self.lines.patterns.details(self.lines.view(threat, direction), opponent).spoilers.iter()
                    {
                        spoilers.insert(threat.along(direction, step).cell());
                    }
                }
            }
            common &= spoilers;
        }
        common
    }

    /// Those of the points that the side to move may play.
    #[inline(always)]
    pub fn allowed(&mut self, mut points: Points) -> Points {
        if self.has(self.to_move, FOUL | MAYBE_FOUL) {
            for point in members(&(points & self.with(self.to_move, FOUL | MAYBE_FOUL))) {
                if !self.allows(point) {
                    points.remove(point.cell());
                }
            }
        }
        points
    }

    /// The empty points within two steps of a stone, or three along a line.
    #[inline(always)]
    pub fn near_stones(&self) -> Points {
        const MARGIN: usize = 3;
        // A row is half a word, and has ten spare columns, so shifts by three lose nothing that is needed.
        let (mut stones, on_board) = ([0_u32; 24 + 2 * MARGIN], (1 << self.size.width()) - 1);
        for (index, &empty) in self.empty.words().iter().enumerate() {
            stones[MARGIN + 2 * index] = !empty as u32 & on_board;
            stones[MARGIN + 2 * index + 1] = !(empty >> 32) as u32 & on_board;
        }
        stones[MARGIN + self.size.height()..MARGIN + Size::MOST_SIDE].fill(0);
        let mut near = [0_u32; 24];
        for (y, near) in near.iter_mut().enumerate() {
            let square = stones[y + 1] | stones[y + 2] | stones[y + 3] | stones[y + 4] | stones[y + 5];
            let star = stones[y] | stones[y + 3] | stones[y + 6];
            *near = square | square << 1 | square >> 1 | square << 2 | square >> 2 | star | star << 3 | star >> 3;
        }
        let words = std::array::from_fn::<_, WORDS, _>(|index| {
            u64::from(near[2 * index]) | u64::from(near[2 * index + 1]) << 32
        });
        Points::from_words(words) & self.empty
    }
}

/// Whether two points can be in one five.
#[inline(always)]
pub fn are_in_line(a: Point, b: Point) -> bool {
    let (dx, dy) = (a.x().abs_diff(b.x()), a.y().abs_diff(b.y()));
    (dx.max(dy) < 5) & ((dx == 0) | (dy == 0) | (dx == dy))
}
