//! Mad Knights as the engine's tree sees it: opponents may have habits, and a game is over as soon as its scores are known.

use crate::habits::{Habits, greedy_moves};
use crate::playouts::{Policy, playouts_by};
use crate::{Position, Square, ending};
use bitply_core::simd::Isa;
use bitply_core::{BitGrid, Rng};
use bitply_search::{Game, Turn};

/// The work that the ending of a new node may take: about that of a few blocks of playouts.
const ENDING_STEPS: u32 = 300;

#[derive(Clone, Copy)]
pub(crate) struct TreeGame {
    pub isa: Isa,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Node {
    pub position: Position,
    pub habits: Habits,
    /// The final scores under best play, if they are known.
    pub ending: Option<[i8; 3]>,
}

/// A knight with a habit is left to chance, which makes its move or has it think for the rest of the game.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Step {
    Jump(Square),
    BreakHabit,
}

impl Game for TreeGame {
    type Position = Node;
    type Move = Step;
    type Values = [f64; 3];
    const MAX_MOVES: usize = 8;

    #[inline]
    fn turn(&self, node: &Node) -> Turn {
        match node.position.to_move().filter(|_| node.ending.is_none()) {
            Some(mover) if node.habits.chance(mover) > 0.0 => Turn::Chance,
            Some(mover) => Turn::Player(mover as usize),
            None => Turn::Over,
        }
    }

    #[inline]
    fn moves(&self, node: &Node, visit: impl FnMut(Step)) {
        node.position.moves().map(Step::Jump).for_each(visit);
    }

    #[inline]
    fn outcomes(&self, Node { position, habits, .. }: &Node, mut visit: impl FnMut(Step, f64)) {
        let (chance, greedy) = (position.to_move().map_or(0.0, |mover| habits.chance(mover)), greedy_moves(position));
        Square::each_of(greedy).for_each(|to| visit(Step::Jump(to), chance / greedy.count() as f64));
        visit(Step::BreakHabit, 1.0 - chance);
    }

    #[inline]
    fn play(&self, node: &Node, step: Step) -> Node {
        match (step, node.position.to_move()) {
            (Step::Jump(to), _) => {
                let (position, habits) = (node.position.after(to), node.habits.after(&node.position, to));
                Node { position, habits, ending: ending::solve(&position, self.isa, ENDING_STEPS) }
            }
            (Step::BreakHabit, Some(mover)) => Node { habits: node.habits.without(mover), ..*node },
            (Step::BreakHabit, None) => *node,
        }
    }

    #[inline]
    fn key(&self, Node { position, .. }: &Node) -> u64 {
        position.key()
    }

    #[inline]
    fn final_values(&self, node: &Node) -> [f64; 3] {
        node.ending.unwrap_or_default().map(f64::from)
    }

    fn playouts(&self, Node { position, .. }: &Node, count: u32, _horizon: Option<u32>, rng: &mut Rng) -> [f64; 3] {
        let tally = playouts_by(Policy::Heavy, position, count, self.isa, rng);
        tally.scores.map(|sum| sum as f64 / f64::from(count))
    }
}
