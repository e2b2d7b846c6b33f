//! The evaluation, which alpha-beta, expectimax and PUCT play by.

use super::rules::{HEIGHT, MyGame, Position, row};
use bitply_core::BitGrid;
use bitply_search::Evaluator;

/// What each step forward adds to a pawn's worth of 1.
const ADVANCE: f64 = 0.1;
/// The lead that is expected to win three games in four.
const CLEAR_LEAD: f64 = 3.0;

/// Counts the pawns, and how far they have come.
#[derive(Clone)]
pub struct Evaluation;

impl Evaluator<MyGame> for Evaluation {
    /// Each player's expected share of the point, which is the scale of the final values.
    #[inline]
    fn evaluate(&mut self, _: &MyGame, position: &Position) -> [f64; 2] {
        let lead = strength(position, 0) - strength(position, 1);
        let share = 0.5 + 0.5 * lead / (lead.abs() + CLEAR_LEAD);
        [share, 1.0 - share]
    }
}

#[inline]
fn strength(position: &Position, player: usize) -> f64 {
    let pawns = position.pawns[player];
    let advance: usize = (1..HEIGHT).map(|steps| steps * (pawns & row(player, steps)).count()).sum();
    pawns.count() as f64 + ADVANCE * advance as f64
}
