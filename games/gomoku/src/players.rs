//! The players, made from strings such as `alphabeta:ms=200`.

use crate::clock::limits_within;
use crate::{Engine, Gomoku, Point, Position, Weights};
use bitply_arena::matches::Clock;
use bitply_arena::{Keys, PlayerError, PlayerSpec, Watcher};
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_search::{AlphaBetaConfig, Budget, Leaf, Limits, Mcts, MctsConfig, NoEvaluator};
use serde::{Serialize, Serializer};
use serde_json::json;
use std::io::Read;
use std::time::Duration;

const NAMES: [&str; 3] = ["alphabeta", "mcts", "random"];
const DEFAULT_NODES: u64 = 500_000;
const DEFAULT_SIMULATIONS: u64 = 100_000;
const MOST_COUNT: u64 = 1_000_000_000_000;

/// Chooses moves.
///
/// ```
/// use bitply_core::{Rng, simd::Isa};
/// use bitply_gomoku::{Player, Position, Rule};
///
/// let position = Position::from_pos("h8h9i8i9j8j9k8g8", Rule::Standard.usual_size(), Rule::Standard)?;
/// let mut player = Player::new(&"alphabeta:nodes=1000".parse()?, Isa::best())?;
/// assert_eq!(player.advise(&position, 1, &mut Rng::new(1)).unwrap().best, "l8".parse()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Player {
    kind: Kind,
    /// The limits in its string. With none it follows a match's clock, or else its default.
    time: Option<Duration>,
    count: Option<u64>,
    depth: Option<u32>,
}

enum Kind {
    AlphaBeta(Box<Engine>),
    Mcts(Mcts<Gomoku, NoEvaluator>),
    Random,
}

/// A player's choice, and its reasons.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// The move to play.
    pub best: Point,
    /// The best moves, that one first.
    pub lines: Vec<Line>,
    /// The positions that alpha-beta visited, or the simulations of MCTS.
    pub nodes: u64,
    /// The last depth that alpha-beta finished, or the longest line in the tree of MCTS.
    pub depth: u32,
}

/// A move, and what comes of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line {
    /// The move, then the play that is expected.
    pub moves: Vec<Point>,
    /// The share of the point that its player can expect, from 0 to 1.
    pub value: f64,
    /// The plies to the end, if the search sees a win or a loss.
    pub plies_to_end: Option<u32>,
}

/// To the keys of a line of `gomoku analyze --json`.
impl Serialize for Line {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let line = Vec::from_iter(self.moves.iter().map(Point::to_string));
        json!({ "move": line.first(), "value": self.value, "plies_to_end": self.plies_to_end, "line": line })
            .serialize(serializer)
    }
}

fn read_weights(path: &str) -> Result<Weights, String> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(Weights::MOST_BYTES).read_to_end(&mut bytes));
    read.map_err(|cause| format!("cannot read {path}: {cause}"))?;
    Weights::from_bytes(&bytes).map_err(|cause| format!("{path}: {cause}"))
}

impl Player {
    /// Makes the player, with all the memory that it will use.
    pub fn new(spec: &PlayerSpec, isa: Isa) -> Result<Self, PlayerError> {
        let (mut keys, mut player) =
            (Keys::new(spec), Self { kind: Kind::Random, time: None, count: None, depth: None });
        match spec.name() {
            "alphabeta" => {
                (player.time, player.count) = (keys.time("ms"), keys.count("nodes", 1..=MOST_COUNT));
                player.depth = keys.count("depth", 1..=60);
                let (config, weights) = (keys.alpha_beta(AlphaBetaConfig::default()), keys.text("weights"));
                keys.finish()?;
                let mut engine = Engine::new(config, isa).map_err(|cause| spec.error(cause))?;
                if let Some(path) = weights {
                    engine.set_weights(read_weights(&path).map_err(|cause| spec.error(cause))?);
                }
                player.kind = Kind::AlphaBeta(Box::new(engine));
            }
            "mcts" => {
                (player.time, player.count) = (keys.time("ms"), keys.count("sims", 1..=MOST_COUNT));
                let config = keys.mcts(Leaf::Random, mcts_defaults);
                keys.finish()?;
                if config.leaf != Leaf::Random {
                    return Err(spec.error("Gomoku's mcts has only leaf=random"));
                }
                player.kind =
                    Kind::Mcts(Mcts::new(Gomoku::new(isa), NoEvaluator, config).map_err(|cause| spec.error(cause))?);
            }
            "random" => keys.finish()?,
            _ => return Err(spec.unknown_name(&NAMES)),
        }
        Ok(player)
    }

    /// Forgets the last game.
    pub fn new_game(&mut self) {
        match &mut self.kind {
            Kind::AlphaBeta(engine) => engine.clear(),
            Kind::Mcts(search) => search.clear(),
            Kind::Random => {}
        }
    }

    /// Chooses a move, and values up to so many. `None` if the game is over.
    pub fn advise(&mut self, position: &Position, lines: usize, rng: &mut Rng) -> Option<Advice> {
        self.advise_until(position, lines, rng, &())
    }

    /// The same, but once the watcher says stop, it settles for what it has found so far.
    pub fn advise_until(
        &mut self,
        position: &Position,
        lines: usize,
        rng: &mut Rng,
        watcher: &dyn Watcher,
    ) -> Option<Advice> {
        self.think(position, lines, None, rng, watcher)
    }

    fn limits<'a>(&self, clock: Option<Clock>, default_count: u64) -> Limits<'a> {
        let is_unlimited = self.time.is_none() && self.count.is_none() && self.depth.is_none();
        let mut limits = Limits::default();
        (limits.time, limits.nodes, limits.depth) = (self.time, self.count, self.depth);
        match clock {
            Some(clock) if is_unlimited => limits = limits_within(clock.turn, clock.left),
            // In a game, a forced move is made at once.
            Some(_) => limits.target = Some(Duration::MAX),
            None if is_unlimited => limits.nodes = Some(default_count),
            None => {}
        }
        limits
    }

    pub(crate) fn think(
        &mut self,
        position: &Position,
        lines: usize,
        clock: Option<Clock>,
        rng: &mut Rng,
        watcher: &dyn Watcher,
    ) -> Option<Advice> {
        let default_count = if matches!(self.kind, Kind::Mcts(_)) { DEFAULT_SIMULATIONS } else { DEFAULT_NODES };
        let (should_stop, mut limits) = (|| watcher.should_stop(), self.limits(clock, default_count));
        let lone = |point, value| Line { moves: vec![point], value, plies_to_end: None };
        match &mut self.kind {
            Kind::AlphaBeta(engine) => {
                limits.lines = lines;
                limits.should_stop = Some(&should_stop);
                let analysis = engine.search(position, &limits, |_| ())?;
                let lines = analysis.lines.iter().map(|root| Line {
                    moves: root.line.clone(),
                    value: root.score.expectation(),
                    plies_to_end: root.score.plies_to_end(),
                });
                Some(Advice {
                    best: analysis.best,
                    lines: lines.collect(),
                    nodes: analysis.nodes,
                    depth: analysis.depth,
                })
            }
            Kind::Mcts(search) => {
                let (budget, time) =
                    (Budget::count(limits.nodes.unwrap_or(u64::MAX)), limits.time.min(limits.target.or(limits.time)));
                let budget = time.map_or(budget, |time| budget.and_time(time));
                let report = search.search_until(position, budget, rng, &should_stop)?;
                let mut moves = report.moves.to_vec();
                moves.sort_by_key(|entry| std::cmp::Reverse((entry.mv == report.best, entry.visits)));
                let tried = moves.iter().filter(|entry| entry.value.is_some() || entry.mv == report.best);
                let lines = tried.take(lines.max(1)).map(|entry| lone(entry.mv, entry.value.unwrap_or(0.5)));
                Some(Advice { best: report.best, lines: lines.collect(), nodes: report.nodes, depth: report.depth })
            }
            Kind::Random => {
                let best = position.moves().nth(rng.below(position.moves().count().max(1) as u32) as usize)?;
                Some(Advice { best, lines: vec![lone(best, 0.5)], nodes: 0, depth: 0 })
            }
        }
    }
}

pub(crate) fn mcts_defaults(leaf: Leaf) -> MctsConfig {
    let mut config = MctsConfig::default();
    (config.leaf, config.scale, config.exploration) = (leaf, false, 0.3);
    config
}
