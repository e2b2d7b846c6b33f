//! Any game's players, made from strings such as `alphabeta:ms=50`.

use super::{AnySearch, Line, Playable, Traits};
use crate::matches::Clock;
use crate::{Keys, PlayerError, PlayerSpec, Watcher};
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_nn::nnue::{Nnue, NnueEvaluator};
use bitply_search::{
    AlphaBetaConfig, Analysis, Beam, Budget, ConfigError, Evaluator, Expectimax, GameAlphaBeta, GamePuct, Leaf, Mcts,
    MctsConfig, MctsSolver, MonteCarlo, MoveValue, Observer, RandomMover, Turn, Values, masked,
};
use std::path::Path;
use std::time::Duration;

const FOR_ANY_GAME: [&str; 4] = ["random", "montecarlo", "mcts", "expectimax"];
const FOR_DUELS: [&str; 3] = ["alphabeta", "puct", "solver"];
/// Those that would let a player see a simultaneous move.
const FOR_TURNS: [&str; 4] = ["expectimax", "alphabeta", "puct", "solver"];
/// Only the general MCTS has these keys.
const GENERAL_MCTS_KEYS: [&str; 9] =
    ["leaf", "playouts", "horizon", "epsilon", "backup", "scale", "lazy", "transpositions", "threads"];
const MOST_WIDTH: u64 = 100_000_000;
const MOST_COUNT: u64 = 1_000_000_000_000;

/// A search with its limits. The search gets [`masked`] positions, so it cannot see a pending move.
pub struct Player<G: Playable> {
    game: G,
    search: AnySearch<G>,
    /// Its string, for errors.
    text: String,
    /// The limits in its string.
    own: Option<Budget>,
    /// For when it has neither those nor a clock.
    default: Budget,
}

#[derive(Clone)]
pub(super) struct Evaluation;

impl<G: Playable> Evaluator<G> for Evaluation {
    #[inline]
    fn evaluate(&mut self, game: &G, position: &G::Position) -> G::Values {
        game.evaluate(position)
    }
}

fn boxed<G: Playable>(
    search: Result<impl bitply_search::Search<Position = G::Position, Move = G::Move> + Send + 'static, ConfigError>,
) -> Result<AnySearch<G>, ConfigError> {
    Ok(Box::new(search?))
}

/// Reads a game's weights from `learn`, for one instruction set or with `None` the fastest. An error names the file.
pub fn network<G: Playable>(game: &G, path: &Path, isa: Option<Isa>) -> Result<NnueEvaluator<G>, String> {
    let network = Nnue::read(path, G::NAME).map_err(|cause| cause.to_string())?;
    let evaluator = NnueEvaluator::new(game, &game.start(&mut Rng::new(0)), network, isa);
    evaluator.map_err(|cause| format!("{}: {cause}", path.display()))
}

/// The network that the key `weights` names.
fn named_network<G: Playable>(game: &G, spec: &PlayerSpec, keys: &mut Keys) -> Result<NnueEvaluator<G>, PlayerError> {
    let path = keys.text("weights").ok_or_else(|| spec.error("weights must name a file from `learn`"))?;
    let isa = keys.parsed::<Isa>("simd", "an instruction set that this CPU has");
    network(game, path.as_ref(), isa).map_err(|cause| spec.error(cause))
}

impl<G: Playable> Player<G> {
    /// The player that front ends use unless they are given another.
    pub const DEFAULT: &str = G::DEFAULT_PLAYER;

    /// The names of the players that a game has.
    pub fn names(game: &G) -> Vec<&'static str> {
        let shared =
            FOR_ANY_GAME.into_iter().chain(Traits::of(game).is_duel().then_some(FOR_DUELS).into_iter().flatten());
        let shared = shared.filter(|name| !(G::SIMULTANEOUS && FOR_TURNS.contains(name)));
        let shared = shared.chain(Traits::of(game).is_puzzle().then_some("beam"));
        shared.filter(|name| !G::OWN_PLAYERS.contains(name)).chain(G::OWN_PLAYERS.iter().copied()).collect()
    }

    /// Makes the player, with all the memory that it will use.
    pub fn new(game: &G, spec: &PlayerSpec) -> Result<Self, PlayerError> {
        let player =
            if G::OWN_PLAYERS.contains(&spec.name()) { game.own_player(spec) } else { Self::shared(game, spec) };
        Ok(Self { text: spec.to_string(), ..player? })
    }

    fn shared(game: &G, spec: &PlayerSpec) -> Result<Self, PlayerError> {
        let is_duel = || Traits::of(game).is_duel();
        let (mut keys, own_game, start) = (Keys::new(spec), game.clone(), game.start(&mut Rng::new(0)));
        let (own, default, search) = match spec.name() {
            name if G::SIMULTANEOUS && FOR_TURNS.contains(&name) => {
                return Err(spec.error("it would let a player see a move that is made at the same time; try mcts"));
            }
            "random" => (None, 1, boxed::<G>(Ok(RandomMover::new(own_game)))),
            "montecarlo" => {
                let own = keys.own_budget("playouts", MOST_COUNT);
                (own, 1_000, boxed::<G>(MonteCarlo::new(own_game, keys.monte_carlo(Default::default()))))
            }
            "expectimax" => {
                let (own, config) = (keys.own_budget("depth", 255), keys.expectimax(Default::default()));
                (own, 3, boxed::<G>(Expectimax::new(own_game, Evaluation, config)))
            }
            "beam" if const { G::Values::PLAYERS == 1 } && Traits::of(game).is_puzzle() => {
                let (own, config) = (keys.own_budget("width", MOST_WIDTH), keys.beam(Default::default()));
                (own, 100, boxed::<G>(Beam::new(own_game, Evaluation, config)))
            }
            "beam" => return Err(spec.error("it is for one player without chance; try mcts or expectimax")),
            "mcts" => {
                let (own, is_general) =
                    (keys.own_budget("sims", MOST_COUNT), GENERAL_MCTS_KEYS.iter().any(|key| spec.has(key)));
                let wants_solver = keys.switch("solver");
                if const { G::Values::PLAYERS == 2 } && wants_solver != Some(false) && !is_general && is_duel() {
                    (own, 100_000, boxed::<G>(MctsSolver::new(own_game, keys.mcts_solver(Default::default()))))
                } else if wants_solver == Some(true) {
                    let keys = GENERAL_MCTS_KEYS.join(", ");
                    return Err(spec.error(format!(
                        "the solver is for two players without chance, rewards or simultaneous moves, and takes none of {keys}"
                    )));
                } else {
                    let config = keys.mcts(Leaf::Random, |leaf| {
                        let mut config = MctsConfig::default();
                        config.leaf = leaf;
                        config
                    });
                    let config = if G::SIMULTANEOUS { keys.simultaneous_mcts(config) } else { config };
                    (own, 10_000, boxed::<G>(Mcts::new(own_game, Evaluation, config)))
                }
            }
            name if const { G::Values::PLAYERS == 2 } && FOR_DUELS.contains(&name) && is_duel() => match name {
                "alphabeta" if const { G::FEATURES > 0 } && spec.has("weights") => {
                    let (own, config) = (keys.alpha_beta_budget(), keys.alpha_beta(AlphaBetaConfig::default()));
                    let network = named_network(game, spec, &mut keys)?;
                    (own, 500_000, boxed::<G>(GameAlphaBeta::new(own_game, network, start, config)))
                }
                "puct" if const { G::FEATURES > 0 } && spec.has("weights") => {
                    let (own, config) = (keys.own_budget("sims", MOST_COUNT), keys.puct(Default::default()));
                    (
                        own,
                        50_000,
                        boxed::<G>(GamePuct::new(own_game, named_network(game, spec, &mut keys)?, start, config)),
                    )
                }
                "alphabeta" | "puct" if spec.has("weights") => {
                    return Err(spec.error(format!("{} has no features for a network; see Game::features", G::NAME)));
                }
                "alphabeta" => {
                    let (own, config) = (keys.alpha_beta_budget(), keys.alpha_beta(AlphaBetaConfig::full_width()));
                    (own, 500_000, boxed::<G>(GameAlphaBeta::new(own_game, Evaluation, start, config)))
                }
                "puct" => {
                    let (own, config) = (keys.own_budget("sims", MOST_COUNT), keys.puct(Default::default()));
                    (own, 50_000, boxed::<G>(GamePuct::new(own_game, Evaluation, start, config)))
                }
                _ => (keys.own_budget("nodes", MOST_COUNT), 10_000_000, game.solver(keys.solver(Default::default()))),
            },
            name if FOR_DUELS.contains(&name) => {
                return Err(spec.error("it is for two players without chance or rewards; try mcts or expectimax"));
            }
            _ => return Err(spec.unknown_name(&Self::names(game))),
        };
        keys.finish()?;
        Ok(Self::from_search(game, search.map_err(|cause| spec.error(cause))?, own, Budget::count(default)))
    }

    /// A player from any search. `own` are the limits in its string. Without them it follows a match's clock, or else
    /// takes `default`.
    pub fn from_search(game: &G, search: AnySearch<G>, own: Option<Budget>, default: Budget) -> Self {
        Self { game: game.clone(), search, text: String::new(), own, default }
    }

    /// Fails if it cannot play this position. A new player is ready for the positions of its game's own rules.
    pub fn prepare(&mut self, position: &G::Position) -> Result<(), PlayerError> {
        self.search
            .prepare(&masked(&self.game, position))
            .map_err(|cause| PlayerError { player: self.text.clone(), cause })
    }

    /// How often a neural network ran in its last search.
    pub fn evaluations(&mut self) -> u64 {
        self.search.evaluations()
    }

    /// Forgets the last game.
    pub fn new_game(&mut self) {
        self.search.clear();
    }

    /// Searches within its own limits, and values at least so many moves where it can. `None` if no player is to move.
    pub fn analyze(
        &mut self,
        position: &G::Position,
        lines: usize,
        rng: &mut Rng,
        observer: Observer<'_, G::Move>,
    ) -> Option<Analysis<'_, G::Move>> {
        self.search.analyze(
            &masked(&self.game, position),
            self.own.unwrap_or(self.default).with_lines(lines),
            rng,
            observer,
        )
    }

    /// The random numbers for a question about one position. They differ from position to position, so that a script
    /// which asks with one seed at every move does not draw the same ones each time.
    pub fn rng_for(&self, position: &G::Position, seed: u64) -> Rng {
        Rng::stream(seed, self.game.key(&masked(&self.game, position)))
    }

    /// The same within a game. A mixed strategy must be drawn anew when a position comes again.
    pub fn rng_in(&self, line: &Line<G>, seed: u64) -> Rng {
        let rng = self.rng_for(&line.position, seed);
        if G::SIMULTANEOUS { Rng::stream(rng.state()[0], line.moves.len() as u64) } else { rng }
    }

    /// The answer of `best` for a seed: [`analyze`](Self::analyze) with [`rng_for`](Self::rng_for), until the watcher
    /// says stop.
    pub fn analyze_seeded(
        &mut self,
        position: &G::Position,
        lines: usize,
        seed: u64,
        watcher: &dyn Watcher,
    ) -> Option<Analysis<'_, G::Move>> {
        let rng = &mut self.rng_for(position, seed);
        self.analyze(position, lines, rng, Observer::until(&|| watcher.should_stop()))
    }

    /// Its move after a whole search within its own limits, even if the move is forced.
    #[inline]
    pub fn best_move(&mut self, position: &G::Position, rng: &mut Rng, watcher: &dyn Watcher) -> Option<G::Move> {
        self.search.choose(
            &masked(&self.game, position),
            self.own.unwrap_or(self.default),
            rng,
            Observer::until(&|| watcher.should_stop()),
        )
    }

    /// Its move in a game. It follows the clock unless it has limits of its own, and makes a forced move at once.
    pub fn choose(
        &mut self,
        position: &G::Position,
        clock: Option<Clock>,
        rng: &mut Rng,
        watcher: &dyn Watcher,
    ) -> Option<G::Move> {
        let budget = clock.map_or(self.default, |clock| self.game.budget(&masked(&self.game, position), clock));
        self.choose_within(position, budget, rng, watcher)
    }

    /// The same, with a budget in place of the clock.
    pub fn choose_within(
        &mut self,
        position: &G::Position,
        budget: Budget,
        rng: &mut Rng,
        watcher: &dyn Watcher,
    ) -> Option<G::Move> {
        let mut budget = self.own.unwrap_or(budget);
        // Alpha-beta and PUCT then also answer at once where only one move does not lose.
        budget.target.get_or_insert(Duration::MAX);
        let mut count = 0;
        if matches!(self.game.turn(position), Turn::Player(_)) {
            self.game.moves(position, |_| count += 1);
        }
        // The search is started even for a forced move, since it may follow the game from one position to the next.
        self.search.choose(
            &masked(&self.game, position),
            budget,
            rng,
            Observer::until(&|| count == 1 || watcher.should_stop()),
        )
    }

    /// An analysis as the keys of `best --json`, with up to so many of its moves, the best first.
    pub fn describe(game: &G, analysis: &Analysis<G::Move>, lines: usize) -> serde_json::Value {
        let describe = |entry: &MoveValue<G::Move>| {
            let score = entry.score.filter(|_| entry.is_proven);
            let outcome = score.map(|score| ["loss", "draw", "win"][(score.points().signum() + 1) as usize]);
            serde_json::json!({
                "move": game.write_move(entry.mv), "value": entry.value, "visits": entry.visits, "outcome": outcome,
                "plies_to_end": score.and_then(|score| score.plies_to_end()),
                "line": Vec::from_iter(entry.line.iter().map(|&mv| game.write_move(mv))),
            })
        };
        let mut object = describe(analysis.chosen());
        if analysis.chosen().probability.is_some() {
            let played = analysis.moves.iter().filter(|entry| entry.probability > Some(0.0));
            object["strategy"] = played.map(|entry| (game.write_move(entry.mv), entry.probability)).collect();
            object["value"] = analysis.value().into();
        }
        object["nodes"] = analysis.nodes.into();
        object["depth"] = analysis.depth.into();
        object["moves"] = analysis.ranked().into_iter().take(lines).map(describe).collect();
        object
    }
}
