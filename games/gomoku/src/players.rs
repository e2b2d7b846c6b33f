//! Gomoku as a [`Playable`] game, with its own players.

use crate::arrays::{PLANES, action_of};
use crate::clock::budget_within;
use crate::either::EitherEngine;
use crate::level::Handicapped;
use crate::protocol::{Given, serve_with};
use crate::{Engine, Gomoku, LeafSearch, Network, NetworkEngine, Point, Position, Rule, Size, Weights};
use bitply_arena::matches::Clock;
use bitply_arena::playable::{self, Grid, Mark};
use bitply_arena::{Keys, Playable, PlayerError, PlayerSpec};
use bitply_core::simd::Isa;
use bitply_core::{Cell, Rng};
use bitply_search::{Analysis, Budget, Leaf, Mcts, MctsConfig, MoveValue, NoEvaluator, PuctConfig, Search};
use serde_json::{Value, json};
use std::io::{self, Read, Write};

const DEFAULT_NODES: u64 = 500_000;
const DEFAULT_SIMULATIONS: u64 = 100_000;
const DEFAULT_GUIDED_SIMULATIONS: u64 = 1_500;
const MOST_COUNT: u64 = 1_000_000_000_000;
/// The clock is read only between two leaf searches, so one must fit in its reserve.
const MOST_LEAF_NODES: u64 = 10_000;

/// Chooses moves. It is made from a string such as `alphabeta:ms=200`.
///
/// ```
/// use bitply_core::{Rng, simd::Isa};
/// use bitply_gomoku::{Gomoku, Player, Position, Rule};
///
/// let position = Position::from_pos("h8h9i8i9j8j9k8g8", Rule::Standard.usual_size(), Rule::Standard)?;
/// let game = Gomoku::on(position.size(), position.rule(), Isa::best());
/// let mut player = Player::new(&game, &"alphabeta:nodes=1000".parse()?)?;
/// assert_eq!(player.best_move(&position, &mut Rng::new(1), &()), Some("l8".parse()?));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub type Player = playable::Player<Gomoku>;

impl Playable for Gomoku {
    const NAME: &str = "gomoku";
    const PLAY_VERSION: u32 = 2;
    const OWN_PLAYERS: &[&str] = &["alphabeta", "puct", "mcts"];
    const DEFAULT_PLAYER: &str = crate::DEFAULT_PLAYER;

    fn new(rules: &mut Keys, isa: Isa) -> Self {
        let names = Vec::from_iter(Rule::ALL.iter().map(|&rule| (rule.name(), rule)));
        let rule = rules.choice("rule", &names).unwrap_or_default();
        let expected = format!("a side from {} to {}, or two as in 15x20", Size::LEAST_SIDE, Size::MOST_SIDE);
        Self::on(rules.parsed("size", &expected).unwrap_or(rule.usual_size()), rule, isa)
    }

    fn start(&self, _: &mut Rng) -> Position {
        self.empty()
    }

    fn write_move(&self, point: Point) -> String {
        point.to_string()
    }

    fn grid(&self, position: &Position) -> Option<Grid> {
        let mark = |cell| position.at(Point::of_cell(cell)).map_or(Mark::Empty, |colour| Mark::Stone(colour as usize));
        Some(Grid::new(position.size().width(), position.size().height(), mark))
    }

    fn cell_of(&self, _: &Position, point: Point) -> Option<Cell> {
        Some(point.cell())
    }

    fn observation_shape(&self) -> Vec<usize> {
        let size = self.empty().size();
        vec![PLANES, size.height(), size.width()]
    }

    fn observe(&self, position: &Position, player: usize, cells: &mut [u8]) {
        position.write_planes(player, cells);
    }

    fn action_count(&self) -> usize {
        self.empty().size().area()
    }

    fn actions(&self, position: &Position, mut visit: impl FnMut(usize, Point)) {
        position.moves().for_each(|point| visit(action_of(position.size(), point), point));
    }

    fn mask(&self, position: &Position, legal: &mut [bool]) {
        position.write_mask(legal);
    }

    #[inline]
    fn move_of(&self, position: &Position, action: usize) -> Option<Point> {
        let size = position.size();
        size.point(action % size.width(), action / size.width()).filter(|&point| position.allows(point))
    }

    fn opening(&self, start: &Position, rng: &mut Rng) -> Option<Vec<Point>> {
        let mut config = Engine::default_config();
        config.memory = 1 << 20;
        let mut engine = Engine::new(config, self.isa).expect("one thread and a small table are always accepted");
        Some(engine.balanced_opening(start.size(), start.rule(), rng))
    }

    fn budget(&self, _: &Position, clock: Clock) -> Budget {
        budget_within(clock.turn, clock.left)
    }

    fn own_player(&self, spec: &PlayerSpec) -> Result<Player, PlayerError> {
        if spec.name() != "mcts" {
            let (Given { engine, budget, .. }, default) = self.engine(spec)?;
            return Ok(Player::from_search(self, Box::new(engine), budget.is_limited().then_some(budget), default));
        }
        let mut keys = Keys::new(spec);
        let own = keys.own_budget("sims", MOST_COUNT);
        let config = keys.mcts(Leaf::Random, mcts_defaults);
        keys.finish()?;
        if config.leaf != Leaf::Random {
            return Err(spec.error("Gomoku's mcts has only leaf=random"));
        }
        let search = Mcts::new(*self, NoEvaluator, config).map_err(|cause| spec.error(cause))?;
        Ok(Player::from_search(self, Box::new(search), own, Budget::count(DEFAULT_SIMULATIONS)))
    }
}

impl Gomoku {
    /// `alphabeta` or `puct`, and its budget for when it has neither limits nor a clock.
    pub(crate) fn engine(&self, spec: &PlayerSpec) -> Result<(Given, Budget), PlayerError> {
        let mut keys = Keys::new(spec);
        let (mut given, default) = match spec.name() {
            "alphabeta" => {
                let budget = keys.alpha_beta_budget().unwrap_or_default();
                let config = keys.alpha_beta(Engine::default_config());
                let weights = keys.text("weights");
                let level = keys.count("level", 1..=Handicapped::MOST_LEVEL);
                keys.finish()?;
                let mut engine = Engine::new(config, self.isa).map_err(|cause| spec.error(cause))?;
                if let Some(path) = weights {
                    engine.set_weights(Weights::read(path.as_ref()).map_err(|cause| spec.error(cause))?);
                }
                let engine = match level {
                    Some(level) => EitherEngine::Handicapped(Box::new(Handicapped::new(engine, level))),
                    None => EitherEngine::AlphaBeta(Box::new(engine)),
                };
                (Given { engine, memory: config.memory, threads: config.threads, budget }, DEFAULT_NODES)
            }
            "puct" => {
                let budget = keys.budget("sims", MOST_COUNT, Budget::default());
                let config = keys.puct(puct_defaults());
                let weights = keys.text("weights");
                let takes_any_rule = keys.switch("any_rule") == Some(true);
                let mut leaves = LeafSearch::default();
                leaves.nodes = keys.count("leaf_nodes", 0..=MOST_LEAF_NODES).unwrap_or(leaves.nodes);
                leaves.share = keys.number("leaf_share", 0.0..=1.0).map_or(leaves.share, |share| share as f32);
                keys.finish()?;
                let network = weights.map_or_else(|| Ok(Network::shipped()), |path| Network::read(path.as_ref()));
                let network = network.map_err(|cause| spec.error(cause))?;
                let mut engine = NetworkEngine::new(network, config, self.isa).map_err(|cause| spec.error(cause))?;
                engine.set_leaf_search(leaves);
                if takes_any_rule {
                    engine.take_any_rule();
                }
                let engine = EitherEngine::Network(Box::new(engine));
                (Given { engine, memory: config.memory, threads: config.threads, budget }, DEFAULT_GUIDED_SIMULATIONS)
            }
            _ => return Err(spec.error("only alphabeta and puct can be used here")),
        };
        if self.board.is_some() {
            given.engine.prepare(&self.empty()).map_err(|cause| spec.error(cause))?;
        }
        Ok((given, Budget::count(default)))
    }
}

/// Like [`serve`](crate::serve), but with this `alphabeta` or `puct`. Its own limits hold beside the clocks.
pub fn serve_player(
    spec: &PlayerSpec,
    input: impl Read + Send + 'static,
    output: impl Write,
    isa: Isa,
    seed: u64,
) -> io::Result<()> {
    let (given, _) = Gomoku { isa, board: None }.engine(spec).map_err(io::Error::other)?;
    serve_with(input, output, isa, seed, Some(given))
}

/// Up to so many of the moves that a search valued, the best first. Each has a value, and a line that starts with it.
pub fn best_lines(analysis: &Analysis<Point>, most: usize) -> Vec<MoveValue<Point>> {
    let valued = analysis.ranked().into_iter().filter(|entry| entry.value.is_some() || entry.mv == analysis.best);
    let mut lines = Vec::from_iter(valued.take(most.max(1)).cloned());
    for entry in &mut lines {
        entry.value.get_or_insert(0.5);
        if entry.line.is_empty() {
            entry.line.push(entry.mv);
        }
    }
    lines
}

/// The same, as the `lines` of `gomoku analyze --json`.
pub fn describe_lines(analysis: &Analysis<Point>, most: usize) -> Vec<Value> {
    let describe = |MoveValue { mv, value, score, line, .. }: MoveValue<Point>| {
        let (plies_to_end, line) = (score.and_then(|score| score.plies_to_end()), line.iter().map(Point::to_string));
        json!({ "move": mv.to_string(), "value": value, "plies_to_end": plies_to_end, "line": Vec::from_iter(line) })
    };
    best_lines(analysis, most).into_iter().map(describe).collect()
}

pub(crate) fn puct_defaults() -> PuctConfig {
    let mut config = PuctConfig::default();
    config.memory = 200_000_000;
    config
}

pub(crate) fn mcts_defaults(leaf: Leaf) -> MctsConfig {
    let mut config = MctsConfig::default();
    (config.leaf, config.scale, config.exploration) = (leaf, false, 0.3);
    config
}
