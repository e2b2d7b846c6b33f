//! Estimates of a position's value.

use crate::{Game, Score, Values};

/// Estimates what is still to come from a position.
///
/// It may keep state of its own, such as counts that it updates move by move. A search calls
/// [`reset`](Self::reset) at its root and then reports every step down and back up, outcomes of
/// chance included, so the state always describes the position that is being evaluated.
pub trait Evaluator<G: Game> {
    /// The estimate for a position where the game goes on.
    fn evaluate(&mut self, game: &G, position: &G::Position) -> G::Values;

    /// The same as alpha-beta and PUCT take it, for one of two players. By default it grows with that player's lead.
    #[inline]
    fn score(&mut self, game: &G, position: &G::Position, player: usize) -> Score {
        let values = self.evaluate(game, position);
        Score::of_lead(values[player] - values[1 - player])
    }

    /// How promising a legal move looks to those searches, as a [`Candidate::prior`](crate::Candidate::prior).
    #[inline]
    fn prior(&mut self, _game: &G, _position: &G::Position, _mv: G::Move) -> i16 {
        0
    }

    /// The value of a finished game. Override it if the estimates are on another scale.
    #[inline]
    fn evaluate_end(&mut self, game: &G, position: &G::Position) -> G::Values {
        game.final_values(position)
    }

    /// A short cut for the last move of a line, where expectimax spends nearly all its time: the
    /// reward plus the estimate of the mover's best move, and the number of legal moves. Offer it
    /// if valuing all moves together is faster. With `None` the search plays them one by one.
    #[inline]
    fn evaluate_best_move(&mut self, _game: &G, _position: &G::Position) -> Option<(G::Values, u32)> {
        None
    }

    /// The value of a position that expectimax need not search below: one that an endgame table has, or one so bad that
    /// forward pruning is safe. It is asked after each player's move but the last of a line.
    #[inline]
    fn settled(&mut self, _game: &G, _position: &G::Position) -> Option<G::Values> {
        None
    }

    /// A search starts at `root`.
    #[inline]
    fn reset(&mut self, _game: &G, _root: &G::Position) {}

    /// `mv` is played from the position `from`.
    #[inline]
    fn played(&mut self, _game: &G, _from: &G::Position, _mv: G::Move) {}

    /// `mv` is taken back, and the search is at `from` again.
    #[inline]
    fn undone(&mut self, _game: &G, _from: &G::Position, _mv: G::Move) {}
}

/// Expects nothing more from any position: for searches that go by rewards and endings alone.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoEvaluator;

impl<G: Game> Evaluator<G> for NoEvaluator {
    #[inline]
    fn evaluate(&mut self, _: &G, _: &G::Position) -> G::Values {
        Values::ZERO
    }
}
