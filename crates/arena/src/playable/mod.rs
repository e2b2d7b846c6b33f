//! What a [`Game`] adds to get players, matches, runs, a command line and a page.

mod arrays;
mod check;
mod contest;
mod engine;
mod grid;
mod line;
mod player;
pub mod record;
mod solo;
mod traits;

pub use check::{Finding, check, check_duel, check_features};
pub use contest::Contest;
pub use engine::Engine;
pub use grid::{Grid, Mark};
pub use line::{HIDDEN_MOVE, Line};
pub use player::{Player, network};
pub use solo::{Solo, SoloOutcome, SoloStanding};
pub use traits::Traits;

use crate::matches::Clock;
use crate::{Keys, PlayerError, PlayerSpec};
use bitply_core::simd::Isa;
use bitply_core::text::ParseError;
use bitply_core::{Cell, Rng};
use bitply_search::{Budget, ConfigError, Game, Search, Solver, SolverConfig};

/// A move takes this share of what is left on the game clock.
const CLOCK_SHARE: u32 = 16;

/// Any search of a game.
pub type AnySearch<G> = Box<dyn Search<Position = <G as Game>::Position, Move = <G as Game>::Move> + Send>;

/// A game with a name, a start and text for its moves. All else is optional.
pub trait Playable: Game + Clone + Send + 'static {
    /// Its name in commands, addresses and result files: lower-case letters, digits and hyphens.
    const NAME: &str;
    /// Raise it when a change makes a player play other moves, so that a result file from before is not resumed.
    const PLAY_VERSION: u32 = 1;
    /// The names of the players that [`own_player`](Self::own_player) makes.
    const OWN_PLAYERS: &[&str] = &[];
    /// The player that front ends use unless they are given another.
    const DEFAULT_PLAYER: &str = "mcts";

    /// Makes the game. `rules` has the keys of `--rules`, such as a board's size.
    fn new(rules: &mut Keys, isa: Isa) -> Self;

    /// The last [`PLAY_VERSION`](Self::PLAY_VERSION) that changed this player's games, so that the result files of others
    /// can still be resumed.
    fn play_version(&self, _player: &PlayerSpec) -> u32 {
        Self::PLAY_VERSION
    }

    /// The first position. The same random numbers must give the same one.
    fn start(&self, rng: &mut Rng) -> Self::Position;

    /// A move or an outcome of chance, as a word without commas, semicolons or `#`. Moves are read by finding the
    /// legal one with that text, in either case, so a position is always the list of its moves.
    fn write_move(&self, mv: Self::Move) -> String;

    /// A position as one line without semicolons, if the game has a text for positions besides their moves.
    fn write_position(&self, _position: &Self::Position) -> Option<String> {
        None
    }

    /// Reads that text. `None` if the game has none.
    fn read_position(&self, _text: &str) -> Option<Result<Self::Position, ParseError>> {
        None
    }

    /// An estimate of what is still to come for each player, on the scale of the final values. Alpha-beta, expectimax
    /// and PUCT play by it. By default it is the mean of a few random games, the same ones every time. No move is pending.
    fn evaluate(&self, position: &Self::Position) -> Self::Values {
        self.playouts(position, 4, None, &mut Rng::new(self.key(position)))
    }

    /// The board, to draw in the terminal and on the page.
    fn grid(&self, _position: &Self::Position) -> Option<Grid> {
        None
    }

    /// The cell of the grid to click for a legal move.
    fn cell_of(&self, _position: &Self::Position, _mv: Self::Move) -> Option<Cell> {
        None
    }

    /// The moves of an opening for a match, from this start. By default a match makes its own.
    fn opening(&self, _start: &Self::Position, _rng: &mut Rng) -> Option<Vec<Self::Move>> {
        None
    }

    /// Time management: the budget of a move, for a player that has no limits of its own.
    fn budget(&self, _position: &Self::Position, clock: Clock) -> Budget {
        Budget::time(clock.left.map_or(clock.turn, |left| clock.turn.min(left / CLOCK_SHARE)))
    }

    /// The exact solver. Override it to give the solver [`Hints`](bitply_search::Hints).
    fn solver(&self, config: SolverConfig) -> Result<AnySearch<Self>, ConfigError> {
        Ok(Box::new(Solver::new(self.clone(), (), config)?))
    }

    /// Makes one of [`OWN_PLAYERS`](Self::OWN_PLAYERS), by [`Player::from_search`]. It may take the name of a shared
    /// player, as `alphabeta` on a [`Duel`](bitply_search::Duel) would.
    fn own_player(&self, spec: &PlayerSpec) -> Result<Player<Self>, PlayerError> {
        Err(spec.unknown_name(Self::OWN_PLAYERS))
    }

    /// The start of the game with this number in a run or a batch, and the random numbers of its chance events.
    fn deal(&self, seed: u64, number: u64) -> (Line<Self>, Rng) {
        let mut dice = streams(seed, number).0;
        (Line::new(self, dice.next_u64()), dice)
    }

    /// The shape of the array that a user's network gets. By default that is each player's [features](Game::features), or
    /// without any, planes of the [`grid`](Self::grid). It is empty for a game with neither.
    fn observation_shape(&self) -> Vec<usize> {
        arrays::observation_shape(self)
    }

    /// Writes that array for a player, over zeros. Whatever comes once for each player begins with this one's.
    fn observe(&self, position: &Self::Position, player: usize, cells: &mut [u8]) {
        arrays::observe(self, position, player, cells);
    }

    /// A bound on the numbers of [`actions`](Self::actions).
    fn action_count(&self) -> usize {
        if Self::MOVE_NUMBERS > 0 { Self::MOVE_NUMBERS } else { Self::MAX_MOVES }
    }

    /// Visits each legal move with its action, the number by which that network knows it. By default that is its
    /// [`policy_index`](Game::policy_index), or for a game without move numbers its place in the list.
    fn actions(&self, position: &Self::Position, visit: impl FnMut(usize, Self::Move)) {
        arrays::actions(self, position, visit);
    }

    /// Sets the flag of each legal action. Override it where there is a faster way than listing them.
    fn mask(&self, position: &Self::Position, legal: &mut [bool]) {
        self.actions(position, |action, _| legal[action] = true);
    }

    /// The move of an action, if it is legal. It too may be overridden for speed.
    fn move_of(&self, position: &Self::Position, action: usize) -> Option<Self::Move> {
        let mut found = None;
        self.actions(position, |number, mv| found = if number == action { Some(mv) } else { found });
        found
    }

    /// The game's own part of [`check`], such as [`check_duel`] or a comparison with a reference.
    fn check_position(&self, _position: &Self::Position, _rng: &mut Rng) -> Result<(), String> {
        Ok(())
    }
}

/// The random numbers of a seeded game: chance's, and the player's, whose thinking thus does not change what chance does.
pub fn streams(seed: u64, number: u64) -> (Rng, Rng) {
    let mut dice = Rng::stream(seed, number);
    let thoughts = dice.split();
    (dice, thoughts)
}

/// Makes a game from the text of its keys, such as `size=9`.
pub fn with_rules<G: Playable>(rules: &str, isa: Isa) -> Result<G, PlayerError> {
    let spec: PlayerSpec = format!("{}:{rules}", G::NAME).parse()?;
    let mut keys = Keys::new(&spec);
    let game = G::new(&mut keys, isa);
    keys.finish().map(|()| game)
}
