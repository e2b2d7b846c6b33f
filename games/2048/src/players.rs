//! 2048 as a [`Playable`] game, with its own players.

use crate::ntuple::{Network, NetworkEvaluator};
use crate::{Action, Board, BoardError, Game2048, Heuristic, Move, Moves, Position, reference, tables};
use bitply_arena::playable::{self, AnySearch, Grid, Line, Mark};
use bitply_arena::{Keys, Playable, PlayerError, PlayerSpec};
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_core::text::ParseError;
use bitply_search::{
    Analysis, Backup, Budget, ConfigError, Evaluator, Expectimax, ExpectimaxConfig, Game, Leaf, Mcts, MctsConfig,
    MonteCarlo, MonteCarloConfig, MoveValue, Observer, Search,
};

/// After a board's text, it marks an afterstate: the new tile is still to come.
const AWAITS_TILE: &str = " +";
/// The smallest tile that is downgraded, and the largest exponent that is then left.
const DOWNGRADES: [(&str, u8); 6] =
    [("4096", 11), ("8192", 12), ("16384", 13), ("32768", 14), ("65536", 15), ("off", 17)];

/// Chooses moves. It is made from a string such as `expectimax:depth=3`.
///
/// ```
/// use bitply_2048::{Action, Board, Game2048, Move, Player};
/// use bitply_core::Rng;
///
/// let mut player = Player::new(&Game2048::default(), &"expectimax:depth=2".parse()?)?;
/// let board: Board = "
///      2,  4, 8, 16/
///      4,  8, 16, 32/
///      8, 16, 32, 64/
///      0,  0, 0, 0".parse()?;
/// assert_eq!(player.best_move(&board.into(), &mut Rng::new(1), &()), Some(Action::Slide(Move::Down)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub type Player = playable::Player<Game2048>;

/// Each slide's value on the player's own scale, in the order of [`Move::ALL`]. `None` for one that is illegal or was
/// not valued.
pub fn slide_values(analysis: &Analysis<Action>) -> [Option<f64>; 4] {
    Move::ALL.map(|mv| analysis.moves.iter().find(|entry| entry.mv == Action::Slide(mv))?.value)
}

impl Playable for Game2048 {
    const NAME: &str = "2048";
    const PLAY_VERSION: u32 = 2;
    const OWN_PLAYERS: &[&str] = &["greedy", "montecarlo", "mcts", "expectimax", "ntuple", "tables"];
    /// It is limited by depth, so its move repeats.
    const DEFAULT_PLAYER: &str = "expectimax:depth=6";

    fn new(_: &mut Keys, isa: Isa) -> Self {
        Self::new(isa)
    }

    /// The second version changed only the heuristic.
    fn play_version(&self, player: &PlayerSpec) -> u32 {
        if ["mcts", "expectimax", "tables"].contains(&player.name()) { <Self as Playable>::PLAY_VERSION } else { 1 }
    }

    fn start(&self, rng: &mut Rng) -> Position {
        Board::new_game(rng).into()
    }

    /// A new tile is written as in `b1=2`, with `a1` at the top left.
    fn write_move(&self, action: Action) -> String {
        match action {
            Action::Slide(mv) => mv.to_string(),
            Action::Spawn(spawn) => {
                format!("{}{}={}", ["a", "b", "c", "d"][spawn.cell().x], spawn.cell().y + 1, spawn.tile())
            }
        }
    }

    fn write_position(&self, position: &Position) -> Option<String> {
        Some(format!("{}{}", position.board(), if position.awaits_tile() { AWAITS_TILE } else { "" }))
    }

    fn read_position(&self, text: &str) -> Option<Result<Position, ParseError>> {
        let afterstate = text.strip_suffix(AWAITS_TILE);
        let board =
            afterstate.unwrap_or(text).parse().map_err(|cause: BoardError| ParseError::new(1, 1, cause.to_string()));
        Some(board.map(|board: Board| Position::new(board, afterstate.is_some() && board.empty_count() > 0)))
    }

    fn evaluate(&self, position: &Position) -> [f64; 1] {
        [Heuristic::new().value(position.board()).into()]
    }

    fn grid(&self, position: &Position) -> Option<Grid> {
        let tiles = position.board().tiles();
        Some(Grid::new(4, 4, |cell| match tiles[cell.y][cell.x] {
            0 => Mark::Empty,
            tile => Mark::Text(tile.to_string()),
        }))
    }

    fn deal(&self, seed: u64, number: u64) -> (Line<Self>, Rng) {
        let (board, tiles) = Board::deal(seed, number);
        (Line::from_position(self, board.into()), tiles)
    }

    fn observation_shape(&self) -> Vec<usize> {
        vec![4, 4]
    }

    #[inline]
    fn observe(&self, position: &Position, _: usize, cells: &mut [u8]) {
        cells.copy_from_slice(&position.board().exponents());
    }

    #[inline]
    fn actions(&self, position: &Position, mut visit: impl FnMut(usize, Action)) {
        if !position.awaits_tile() {
            self.moves(position, |action| action.slide().into_iter().for_each(|mv| visit(mv as usize, action)));
        }
    }

    fn own_player(&self, spec: &PlayerSpec) -> Result<Player, PlayerError> {
        let mut keys = Keys::new(spec);
        let (own, default, search) = match spec.name() {
            "greedy" => (None, 1, boxed(Ok(Greedy(Vec::with_capacity(4))))),
            "montecarlo" => {
                let own = keys.own_budget("playouts", 100_000_000);
                let mut defaults = MonteCarloConfig::default();
                defaults.batch = 512;
                (own, 1024, boxed(MonteCarlo::new(*self, keys.monte_carlo(defaults))))
            }
            "mcts" => {
                let own = keys.own_budget("sims", 1_000_000_000);
                (own, 1000, boxed(Mcts::new(*self, Heuristic::new(), keys.mcts(Leaf::Heuristic, mcts_defaults))))
            }
            "expectimax" => {
                let (own, config) = (keys.own_budget("depth", 255), keys.expectimax(expectimax_defaults()));
                (own, 3, boxed(Expectimax::new(*self, Heuristic::new().with_pruning(config.cutoff > 0.0), config)))
            }
            "tables" => return Ok(tables::player::new(self, spec, true)?.0),
            _ => return ntuple(self, spec),
        };
        keys.finish()?;
        Ok(Player::from_search(self, search.map_err(|cause| spec.error(cause))?, own, Budget::count(default)))
    }

    fn check_position(&self, position: &Position, _: &mut Rng) -> Result<(), String> {
        let board = position.board();
        let differs = |&mv: &Move| {
            let (slide, (grid, score, _)) = (board.slide(mv), reference::Grid(board.tiles()).slide(mv));
            (slide.board.tiles(), slide.score) != (grid.0, score)
        };
        Move::ALL.into_iter().find(differs).map_or(Ok(()), |mv| Err(format!("the reference slides {mv} otherwise")))
    }
}

fn boxed(
    search: Result<impl Search<Position = Position, Move = Action> + Send + 'static, ConfigError>,
) -> Result<AnySearch<Game2048>, ConfigError> {
    Ok(Box::new(search?))
}

pub(crate) fn expectimax_defaults() -> ExpectimaxConfig {
    let mut config = ExpectimaxConfig::default();
    config.cutoff = 1.0 / 16.0;
    config.cutoff_decay = 0.5;
    config
}

/// A network is slow and good, so it gains less from depth than from width.
fn ntuple_defaults() -> ExpectimaxConfig {
    let mut config = ExpectimaxConfig::default();
    config.cutoff = 0.08;
    config.cutoff_decay = 1.0 / 3.0;
    config
}

fn ntuple(game: &Game2048, spec: &PlayerSpec) -> Result<Player, PlayerError> {
    let mut keys = Keys::new(spec);
    let path = keys.text("weights");
    let own = keys.own_budget("depth", 255);
    let largest_exponent = keys.choice("downgrade", &DOWNGRADES).unwrap_or(13);
    let config = keys.expectimax(ntuple_defaults());
    // Before the weights, which take a while to read.
    keys.finish()?;
    let path = path.ok_or_else(|| spec.error("it needs weights=FILE, which `bitply 2048 train` makes"))?;
    let network = Network::load_shared(path.as_ref()).map_err(|cause| spec.error(cause))?;
    let search = Expectimax::new(*game, NetworkEvaluator::new(network, game.isa), config);
    let search = Downgrading {
        search: search.map_err(|cause| spec.error(cause))?,
        downgrade: Board::downgraded,
        largest_exponent,
    };
    Ok(Player::from_search(game, Box::new(search), own, Budget::count(3)))
}

/// Tile downgrading: searches a board of large tiles as the same board with smaller ones, which the evaluator knows better.
pub(crate) struct Downgrading<E> {
    pub search: Expectimax<Game2048, E>,
    pub downgrade: fn(Board, u8) -> Board,
    pub largest_exponent: u8,
}

impl<E: Evaluator<Game2048>> Search for Downgrading<E> {
    type Position = Position;
    type Move = Action;

    fn analyze(
        &mut self,
        position: &Position,
        budget: Budget,
        rng: &mut Rng,
        observer: Observer<'_, Action>,
    ) -> Option<Analysis<'_, Action>> {
        let position = Position::new((self.downgrade)(position.board(), self.largest_exponent), position.awaits_tile());
        self.search.analyze(&position, budget, rng, observer)
    }
}

/// The settings that won at equal time: `docs/performance.md` has the table.
fn mcts_defaults(leaf: Leaf) -> MctsConfig {
    let mut config = MctsConfig::default();
    config.leaf = leaf;
    (config.backup, config.transpositions) = (Backup::Best, true);
    match leaf {
        Leaf::Random => (config.playouts, config.backup) = (512, Backup::Mean),
        Leaf::Guided => config.horizon = Some(4),
        _ => {}
    }
    config
}

/// Takes the most points now, and any of the moves that tie for them.
struct Greedy(Vec<MoveValue<Action>>);

fn slide_scores(board: Board) -> [Option<u32>; 4] {
    Move::ALL.map(|mv| board.slide(mv)).map(|slide| slide.moved.then_some(slide.score))
}

impl Search for Greedy {
    type Position = Position;
    type Move = Action;

    fn analyze(
        &mut self,
        position: &Position,
        budget: Budget,
        rng: &mut Rng,
        observer: Observer<'_, Action>,
    ) -> Option<Analysis<'_, Action>> {
        let best = self.choose(position, budget, rng, observer)?;
        let scores = Move::ALL.into_iter().zip(slide_scores(position.board()));
        self.0.clear();
        self.0.extend(scores.filter_map(|(mv, score)| Some(MoveValue::new(Action::Slide(mv), Some(score?.into())))));
        Some(Analysis::new(best, &self.0, self.0.len() as u64, 1))
    }

    fn choose(&mut self, position: &Position, _: Budget, rng: &mut Rng, _: Observer<'_, Action>) -> Option<Action> {
        let scores = slide_scores(position.board());
        let most = scores.into_iter().flatten().max().filter(|_| !position.awaits_tile())?;
        Moves::new(scores.map(|score| score == Some(most))).choose(rng).map(Action::Slide)
    }
}
