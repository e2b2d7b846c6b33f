//! The engine: the shared alpha-beta search, on a board that tracks threats, with an NNUE evaluation.

mod accumulator;
pub(crate) mod board;
mod cache;
pub(crate) mod duel;
pub(crate) mod features;
pub(crate) mod flags;
pub(crate) mod network;
mod replies;
#[cfg(all(feature = "unit-tests", feature = "arena"))]
pub(crate) mod tests;
pub(crate) mod vcf;

pub(crate) use replies::are_in_line;

use crate::{Point, Position, Rule, Weights};
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_search::{AlphaBeta, AlphaBetaConfig, Analysis, Budget, ConfigError, Observer, Search};
use duel::{Root, SearchBoard};

/// The alpha-beta player, for every rule and size.
///
/// ```
/// use bitply_core::simd::Isa;
/// use bitply_gomoku::{Engine, Position, Rule};
/// use bitply_search::Budget;
///
/// let position = Position::from_pos("h8h9 i8i9 j8a1", Rule::Standard.usual_size(), Rule::Standard)?;
/// let mut engine = Engine::new(Engine::default_config(), Isa::best())?;
/// let analysis = engine.search(&position, Budget::count(10_000)).unwrap();
/// assert_eq!(analysis.score().plies_to_end(), Some(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    search: AlphaBeta<SearchBoard>,
    weights: Weights,
    #[cfg(feature = "arena")]
    isa: Isa,
    root: Root,
}

impl Engine {
    /// The settings of the player `alphabeta`. Its margins were tuned by SPSA, on freestyle, standard and Renju together.
    pub fn default_config() -> AlphaBetaConfig {
        let mut config = AlphaBetaConfig::default();
        config.futility_margin = 144.0;
        config.futility_margin_per_ply = 168.0;
        config.razoring_margin = 429.0;
        config.razoring_margin_per_ply = 279.0;
        config.fail_high_reduction = 0.34;
        config.iir = 0.44;
        config.singular_extension = 0.63;
        config.reduction_after_alpha = 0.97;
        config.lmr_per_nat = 0.64;
        config.lmr_per_nat_and_ply = 0.013;
        config.lmr_per_doubling = 1.33;
        config.lmr_less_on_pv = 0.59;
        config.lmr_more_on_cut = 1.07;
        config.lmr_more_under_threat = 0.63;
        config.lmr_less_if_improving = 0.46;
        config.pruning_depth = 2.42;
        config.threat_cost = 0.5;
        config.killer_bonus = 1.0;
        config.counter_move_bonus = 1.5;
        config.history_bonus = 1.5;
        config
    }

    /// An engine with the shipped weights. It takes its memory and its threads now.
    pub fn new(config: AlphaBetaConfig, isa: Isa) -> Result<Self, ConfigError> {
        let (rule, weights) = (Rule::default(), Weights::shipped());
        let root = Root::new(&Position::new(rule.usual_size(), rule), &weights);
        Ok(Self {
            search: AlphaBeta::new(|| SearchBoard::new(&root, isa), config)?,
            weights,
            #[cfg(feature = "arena")]
            isa,
            root,
        })
    }

    /// Plays by other weights from now on, under every rule.
    pub fn set_weights(&mut self, weights: Weights) {
        self.root.network = weights.network(self.root.network.rule);
        self.weights = weights;
        self.clear();
    }

    /// Makes the tables for a rule, which takes a few milliseconds. Otherwise the first search under it does.
    pub fn prepare(&mut self, rule: Rule) {
        if self.root.network.rule != rule {
            self.root.network = self.weights.network(rule);
        }
    }

    /// Forgets all earlier searches.
    pub fn clear(&mut self) {
        self.search.clear();
    }

    /// The moves of the position that was last searched, with priors that add up to 1.
    #[cfg(feature = "arena")]
    pub(crate) fn priors(&self) -> Vec<(Point, f32)> {
        use bitply_search::{Duel, PRIOR_UNIT};
        let mut moves = Vec::new();
        SearchBoard::new(&self.root, self.isa).moves(&mut moves);
        let highest = f32::from(moves.iter().map(|entry| entry.prior).max().unwrap_or(0));
        let odds = |prior: i16| ((f32::from(prior) - highest) / PRIOR_UNIT as f32).exp();
        let total: f32 = moves.iter().map(|entry| odds(entry.prior)).sum();
        moves.iter().map(|entry| (entry.mv, odds(entry.prior) / total)).collect()
    }

    /// Searches with no observer. `None` if the game is over.
    pub fn search(&mut self, position: &Position, budget: Budget) -> Option<Analysis<'_, Point>> {
        self.analyze(position, budget, &mut Rng::new(0), Observer::default())
    }
}

impl Search for Engine {
    type Position = Position;
    type Move = Point;

    fn analyze(
        &mut self,
        position: &Position,
        budget: Budget,
        rng: &mut Rng,
        observer: Observer<'_, Point>,
    ) -> Option<Analysis<'_, Point>> {
        self.prepare(position.rule());
        self.root.position = *position;
        position.outcome().is_none().then(|| self.search.analyze(&self.root, budget, rng, observer))?
    }

    fn clear(&mut self) {
        Self::clear(self);
    }
}
