//! Mad Knights as the searches see it: a game that is over as soon as its scores are known.

use crate::playouts::{playouts, playouts_in_turn};
use crate::{Colour, Position, Square, ending};
use bitply_core::hash::combine;
use bitply_core::simd::Isa;
use bitply_core::{BitGrid, Rng};
use bitply_search::{Game, Turn};

/// The work that the ending of a new node may take: about that of a few blocks of playouts.
const ENDING_STEPS: u32 = 300;
/// Fewer playouts than this are quicker one at a time.
const FEWEST_AT_ONCE: u32 = 8;

#[derive(Clone, Copy)]
pub(crate) struct Knights {
    pub isa: Isa,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Node {
    pub position: Position,
    /// The final scores under best play, if they are known.
    pub ending: Option<[i8; 3]>,
}

impl Game for Knights {
    type Position = Node;
    type Move = Square;
    type Values = [f64; 3];
    const MAX_MOVES: usize = 8;

    #[inline]
    fn turn(&self, node: &Node) -> Turn {
        let mover = node.position.to_move().filter(|_| node.ending.is_none());
        mover.map_or(Turn::Over, |colour| Turn::Player(colour as usize))
    }

    #[inline]
    fn moves(&self, node: &Node, visit: impl FnMut(Square)) {
        node.position.moves().for_each(visit);
    }

    #[inline]
    fn play(&self, node: &Node, to: Square) -> Node {
        let position = node.position.after(to);
        Node { position, ending: ending::solve(&position, self.isa, ENDING_STEPS) }
    }

    #[inline]
    fn key(&self, Node { position, .. }: &Node) -> u64 {
        let mover = position.to_move().map_or(3, |colour| colour as usize);
        let knights = Colour::ALL.iter().fold(mover, |word, &colour| 64 * word + position.knight(colour).index());
        combine(position.free().key(), knights as u64)
    }

    #[inline]
    fn final_values(&self, node: &Node) -> [f64; 3] {
        node.ending.unwrap_or_default().map(f64::from)
    }

    fn playouts(&self, Node { position, .. }: &Node, count: u32, _horizon: Option<u32>, rng: &mut Rng) -> [f64; 3] {
        let tally = if count < FEWEST_AT_ONCE {
            playouts_in_turn(position, count, rng)
        } else {
            playouts(position, count, self.isa, rng)
        };
        tally.scores.map(|sum| sum as f64 / f64::from(count))
    }
}
