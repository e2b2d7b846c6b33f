//! What the command line and the page need besides the rules.

use super::rules::{HEIGHT, WIDTH};
use super::{Evaluation, Move, MyGame, Position};
use bitply_arena::Keys;
use bitply_arena::playable::{Grid, Mark, Playable};
use bitply_core::simd::Isa;
use bitply_core::{BitGrid, Cell, Rng};
use bitply_search::Evaluator;

impl Playable for MyGame {
    const NAME: &str = "my-game";

    fn new(_: &mut Keys, _: Isa) -> Self {
        Self
    }

    fn start(&self, _: &mut Rng) -> Position {
        Position::start()
    }

    fn write_move(&self, mv: Move) -> String {
        mv.to_string()
    }

    // The rest is optional.

    #[inline]
    fn evaluate(&self, position: &Position) -> [f64; 2] {
        Evaluation.evaluate(self, position)
    }

    fn grid(&self, position: &Position) -> Option<Grid> {
        let owner = |cell| position.pawns.iter().position(|pawns| pawns.contains(cell));
        Some(Grid::new(WIDTH, HEIGHT, |cell| owner(cell).map_or(Mark::Empty, Mark::Stone)))
    }

    fn cell_of(&self, _: &Position, mv: Move) -> Option<Cell> {
        Some(mv.cells()[1])
    }
}

#[cfg(test)]
mod tests {
    use super::{MyGame, Position};
    use bitply_arena::playable::check;
    use bitply_nn::nnue::NnueEvaluator;

    #[test]
    fn the_rules_are_what_the_searches_assume() {
        for finding in check(&MyGame, 10, 0) {
            assert_eq!(finding.failure, None, "{}", finding.name);
        }
    }

    /// After a change of the rules or the features, the bot would refuse its weights. Learn them again.
    #[test]
    fn any_weights_are_for_these_rules() {
        let weights: &[u8] = include_bytes!("../weights.nnue");
        let refusal = NnueEvaluator::from_bytes(&MyGame, &Position::start(), weights).err();
        assert_eq!(refusal.filter(|_| !weights.is_empty()), None);
    }
}
