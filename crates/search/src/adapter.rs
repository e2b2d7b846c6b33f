//! Alpha-beta and PUCT for any two-player [`Game`], by copy-make behind the [`Duel`] interface.

use crate::analysis::MoveValues;
use crate::config::require_two_players;
use crate::{
    AlphaBeta, AlphaBetaConfig, Analysis, Budget, Candidate, ConfigError, Duel, Evaluator, Game, MoveValue, Observer,
    Puct, PuctConfig, Score, Search, Standing, Turn,
};
use bitply_core::{Rng, hash};

/// Room for the longest line of either search. PUCT may go further, and then the line grows.
const USUAL_PLIES: usize = 512;

/// A game's move with its number, or the pass of a player whose opponent moves again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Numbered<M> {
    mv: Option<M>,
    number: u16,
}

/// A [`Game`] and an [`Evaluator`] as a [`Duel`]. The game has two players, and neither chance nor rewards. Whoever has
/// the greater final value wins, and the evaluator gives the [`score`](Evaluator::score)s and [`prior`](Evaluator::prior)s.
///
/// A player may move several times in a row. The other then passes, which costs no depth.
pub struct GameDuel<G: Game, E> {
    game: G,
    evaluator: E,
    position: G::Position,
    /// The side to move, which changes with every move or pass.
    side: usize,
    line: Vec<(G::Position, Option<G::Move>)>,
}

impl<G: Game, E: Evaluator<G>> GameDuel<G, E> {
    /// `position` may be any: a search sets the board up.
    pub fn new(game: G, evaluator: E, position: G::Position) -> Self {
        Self { game, evaluator, position, side: 0, line: Vec::with_capacity(USUAL_PLIES) }
    }

    fn visit_moves(&self, mut visit: impl FnMut(Numbered<G::Move>)) {
        match self.game.turn(&self.position) {
            Turn::Player(player) if player == self.side => {
                let mut place = 0;
                self.game.moves(&self.position, |mv| {
                    let number = if G::MOVE_NUMBERS > 0 { self.game.move_number(mv) } else { place };
                    visit(Numbered { mv: Some(mv), number: number as u16 });
                    place += 1;
                });
            }
            Turn::Player(_) => visit(Numbered { mv: None, number: 0 }),
            Turn::Chance | Turn::Over => {}
        }
    }
}

impl<G: Game + Send, E: Evaluator<G> + Send> Duel for GameDuel<G, E> {
    type Position = G::Position;
    type Move = Numbered<G::Move>;
    const MOVE_NUMBERS: usize = if G::MOVE_NUMBERS > 0 { G::MOVE_NUMBERS } else { G::MAX_MOVES };
    const MAX_MOVES: usize = G::MAX_MOVES;

    fn reset(&mut self, position: &G::Position) {
        self.position = *position;
        self.side = usize::from(self.game.turn(position) == Turn::Player(1));
        self.line.clear();
        self.evaluator.reset(&self.game, position);
    }

    #[inline]
    fn play(&mut self, Numbered { mv, .. }: Self::Move) {
        self.line.push((self.position, mv));
        self.side ^= 1;
        if let Some(mv) = mv {
            self.evaluator.played(&self.game, &self.position, mv);
            self.position = self.game.play(&self.position, mv);
        }
    }

    #[inline]
    fn undo(&mut self) {
        let (position, mv) = self.line.pop().expect("a search takes back only what it played");
        self.position = position;
        self.side ^= 1;
        if let Some(mv) = mv {
            self.evaluator.undone(&self.game, &self.position, mv);
        }
    }

    #[inline]
    fn key(&self) -> u64 {
        self.game.key(&self.position) ^ (hash::GOLDEN * self.side as u64)
    }

    #[inline]
    fn number(mv: Self::Move) -> u16 {
        mv.number
    }

    #[inline]
    fn numbered(&mut self, number: u16) -> Option<Self::Move> {
        let mut found = None;
        self.visit_moves(|mv| found = found.or((mv.number == number).then_some(mv)));
        found
    }

    #[inline]
    fn standing(&mut self) -> Standing {
        match self.game.turn(&self.position) {
            Turn::Player(player) if player == self.side => Standing::Free,
            Turn::Player(_) => Standing::Forced,
            Turn::Over => Standing::Decided(Score::of_final(self.game.final_values(&self.position), self.side)),
            Turn::Chance => panic!("alpha-beta and PUCT are for games without chance; use Expectimax or Mcts"),
        }
    }

    #[inline]
    fn moves(&mut self, list: &mut Vec<Candidate<Self::Move>>) {
        let start = list.len();
        self.visit_moves(|mv| list.push(Candidate { mv, prior: 0 }));
        for Candidate { mv, prior } in &mut list[start..] {
            *prior = mv.mv.map_or(0, |mv| self.evaluator.prior(&self.game, &self.position, mv));
        }
    }

    #[inline]
    fn evaluate(&mut self) -> Score {
        self.evaluator.score(&self.game, &self.position, self.side)
    }
}

/// A search of a [`GameDuel`] that speaks in the game's own moves.
pub struct OfGame<S, M> {
    search: S,
    moves: MoveValues<M>,
}

/// Alpha-beta search of a two-player [`Game`]. See [`GameDuel`] for what it needs.
pub type GameAlphaBeta<G, E> = OfGame<AlphaBeta<GameDuel<G, E>>, <G as Game>::Move>;
/// PUCT search of a two-player [`Game`]. See [`GameDuel`] for what it needs.
pub type GamePuct<G, E> = OfGame<Puct<GameDuel<G, E>>, <G as Game>::Move>;

impl<G: Game + Clone + Send, E: Evaluator<G> + Clone + Send> OfGame<AlphaBeta<GameDuel<G, E>>, G::Move> {
    /// Takes the memory and the threads that all later searches use. `start` is any position of the game.
    pub fn new(game: G, evaluator: E, start: G::Position, config: AlphaBetaConfig) -> Result<Self, ConfigError> {
        require_two_players::<G>()?;
        let search = AlphaBeta::new(|| GameDuel::new(game.clone(), evaluator.clone(), start), config)?;
        Ok(Self { search, moves: MoveValues::new(G::MAX_MOVES)? })
    }
}

impl<G: Game + Clone + Send, E: Evaluator<G> + Clone + Send> OfGame<Puct<GameDuel<G, E>>, G::Move> {
    /// Takes the memory and the threads that all later searches use. `start` is any position of the game.
    pub fn new(game: G, evaluator: E, start: G::Position, config: PuctConfig) -> Result<Self, ConfigError> {
        require_two_players::<G>()?;
        let search = Puct::new(|| GameDuel::new(game.clone(), evaluator.clone(), start), config)?;
        Ok(Self { search, moves: MoveValues::new(G::MAX_MOVES)? })
    }
}

fn without_numbers<'a, M: Copy>(
    found: &Analysis<Numbered<M>>,
    moves: &'a mut MoveValues<M>,
) -> Option<Analysis<'a, M>> {
    moves.clear();
    for MoveValue { line, score, is_proven, visits, .. } in found.moves {
        let passes = line.iter().filter(|step| step.mv.is_none()).count() as u32;
        let score = score.map(|score| score.sooner_by(passes))?;
        moves.push(line.iter().filter_map(|step| step.mv), score, *is_proven, *visits);
    }
    moves.analysis(found.nodes, found.depth)
}

impl<M: Copy, S: Search<Move = Numbered<M>>> Search for OfGame<S, M> {
    type Position = S::Position;
    type Move = M;

    fn analyze(
        &mut self,
        position: &S::Position,
        budget: Budget,
        rng: &mut Rng,
        mut observer: Observer<'_, M>,
    ) -> Option<Analysis<'_, M>> {
        let (inner, is_shown) = (Observer::until(observer.should_stop), observer.show.is_some());
        let show = &mut |found: &Analysis<Numbered<M>>| observer.show(without_numbers(found, &mut self.moves));
        let found = self.search.analyze(position, budget, rng, if is_shown { inner.showing(show) } else { inner })?;
        without_numbers(&found, &mut self.moves)
    }

    fn clear(&mut self) {
        self.search.clear();
    }
}
