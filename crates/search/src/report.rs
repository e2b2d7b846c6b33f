//! What a search found.

/// The result of a search. It borrows from the searcher, so that making it allocates nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report<'a, M> {
    /// The move to play.
    pub best: M,
    /// Every legal move, in the game's order.
    pub moves: &'a [MoveValue<M>],
    /// Positions visited by expectimax, simulations of MCTS, or playouts of flat Monte Carlo.
    pub nodes: u64,
    /// The players' moves along the longest line that was searched.
    pub depth: u32,
}

/// What a search thinks of one move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveValue<M> {
    /// The move.
    pub mv: M,
    /// Its value to the player who makes it. `None` if the budget ran out before it was tried.
    pub value: Option<f64>,
    /// The share of [`Report::nodes`] spent on it, and for MCTS the visits kept from earlier searches.
    pub visits: u64,
}

impl<M> MoveValue<M> {
    /// Takes `visits` more samples, whose mean is `value`, into account.
    pub(crate) fn add_samples(&mut self, value: f64, visits: u64) {
        if visits > 0 {
            self.visits += visits;
            let old = self.value.unwrap_or(0.0);
            self.value = Some(old + (value - old) * (visits as f64 / self.visits as f64));
        }
    }
}

/// Refills `list` with the legal moves, and returns their player. `None` if no player is to move.
pub(crate) fn list_moves<G: crate::Game>(
    game: &G,
    position: &G::Position,
    list: &mut Vec<MoveValue<G::Move>>,
) -> Option<usize> {
    let crate::Turn::Player(player) = game.turn(position) else { return None };
    list.clear();
    game.moves(position, |mv| list.push(MoveValue { mv, value: None, visits: 0 }));
    (!list.is_empty()).then_some(player)
}

/// The first of the moves with the highest `rank`.
pub(crate) fn best_by<M: Copy, R: PartialOrd>(moves: &[MoveValue<M>], rank: impl Fn(&MoveValue<M>) -> R) -> Option<M> {
    moves.iter().reduce(|best, next| if rank(next) > rank(best) { next } else { best }).map(|best| best.mv)
}
