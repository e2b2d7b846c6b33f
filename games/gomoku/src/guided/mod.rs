//! The AlphaZero-style engine: the shared PUCT search with a convolutional network, on a board that tracks threats.

#[cfg(feature = "arena")]
pub(crate) mod bench;
mod board;
pub(crate) mod network;

use crate::{Network, Point, Position, Rule, Size, WeightsError};
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_nn::Incremental;
use bitply_search::{Analysis, Budget, ConfigError, Observer, Puct, PuctConfig, Search};
use board::NetworkBoard;

/// The alpha-beta search that a [`NetworkEngine`] runs at each leaf. It sees the tactics that the network misses.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LeafSearch {
    /// Its nodes. With 0 there is none, and the network alone values the leaves.
    pub nodes: u64,
    /// Its share of a leaf's value, from 0 to 1. The rest is the network's.
    pub share: f32,
}

impl Default for LeafSearch {
    fn default() -> Self {
        Self { nodes: 2_000, share: 0.9 }
    }
}

/// The player `puct`.
///
/// ```
/// use bitply_core::simd::Isa;
/// use bitply_gomoku::{Network, NetworkEngine, Position, Rule};
/// use bitply_search::{Budget, PuctConfig};
///
/// let position = Position::from_pos("h8h9 i8i9", Rule::Freestyle.usual_size(), Rule::Freestyle)?;
/// let mut engine = NetworkEngine::new(Network::shipped(), PuctConfig::default(), Isa::best())?;
/// assert_eq!(engine.search(&position, Budget::count(20))?.unwrap().nodes, 20);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct NetworkEngine {
    search: Puct<NetworkBoard>,
    network: Network,
    takes_any_rule: bool,
    isa: Isa,
    /// Each thread's.
    cache_bytes: usize,
    /// The board that the caches are made for.
    size: Option<Size>,
    evaluations: u64,
}

impl NetworkEngine {
    /// Half of the memory is for the tree, a sixteenth for the leaf searches, and the rest for the caches of activations.
    pub fn new(network: Network, mut config: PuctConfig, isa: Isa) -> Result<Self, ConfigError> {
        let (position, bytes) = (Position::new(network.rule().usual_size(), network.rule()), config.memory);
        config.memory = bytes / 2;
        let table_bytes = bytes / 16 / config.threads.max(1);
        let boards = (0..config.threads).map(|_| NetworkBoard::new(&position, table_bytes, isa));
        let mut boards = boards.collect::<Result<Vec<_>, _>>()?;
        let search = Puct::new(|| boards.pop().expect("there is one for each thread"), config)?;
        let cache_bytes = (bytes - config.memory) / config.threads - table_bytes;
        Ok(Self { search, network, takes_any_rule: false, isa, cache_bytes, size: None, evaluations: 0 })
    }

    /// Values the leaves in this way from now on.
    pub fn set_leaf_search(&mut self, settings: LeafSearch) {
        self.search.boards().for_each(|board| board.leaf_search = settings);
        self.search.clear();
    }

    /// Also plays the rules that the network was not trained for. Its moves and its tactics still follow the rule.
    pub fn take_any_rule(&mut self) {
        self.takes_any_rule = true;
    }

    /// Checks the rule, and takes the memory for a board of this size. Otherwise the first search on it does.
    pub fn prepare(&mut self, size: Size, rule: Rule) -> Result<(), WeightsError> {
        if !self.takes_any_rule {
            let advised = |cause| WeightsError(format!("{cause}; give the player other weights, or any_rule=on"));
            self.network.check(rule).map_err(advised)?;
        }
        self.search.boards().for_each(|board| board.engine.prepare(rule));
        if self.size.take() != Some(size) {
            for board in self.search.boards() {
                // The old cache is freed before the new one is allocated, so that the peak stays within the memory.
                board.evaluator = None;
                let weights = self.network.weights.clone();
                board.evaluator =
                    Some(Incremental::new(weights, size.width(), size.height(), self.cache_bytes, self.isa)?);
            }
        }
        self.size = Some(size);
        Ok(())
    }

    fn evaluators(&mut self) -> impl Iterator<Item = &mut Incremental> {
        self.search.boards().flat_map(|board| &mut board.evaluator)
    }

    /// Forgets all earlier searches.
    pub fn clear(&mut self) {
        self.search.clear();
        self.evaluators().for_each(Incremental::clear);
        self.search.boards().for_each(|board| board.engine.clear());
    }

    fn all_evaluations(&mut self) -> u64 {
        self.evaluators().map(|evaluator| evaluator.evaluations()).sum()
    }

    /// How often the network ran in the last search. A position whose activations were still kept does not count.
    pub fn evaluations(&mut self) -> u64 {
        self.all_evaluations().saturating_sub(self.evaluations)
    }

    /// The visits of the moves that the last search tried, as in [`Puct::visits`].
    pub fn visits(&mut self) -> impl Iterator<Item = (Point, u32)> {
        self.search.visits()
    }

    /// Searches with no observer. It fails as [`prepare`](Self::prepare) does, and gives `None` if the game is over.
    pub fn search(&mut self, position: &Position, budget: Budget) -> Result<Option<Analysis<'_, Point>>, WeightsError> {
        self.prepare(position.size(), position.rule())?;
        Ok(self.analyze(position, budget, &mut Rng::new(0), Observer::default()))
    }
}

impl Search for NetworkEngine {
    type Position = Position;
    type Move = Point;

    /// # Panics
    /// If [`prepare`](Self::prepare) would fail for this position.
    fn analyze(
        &mut self,
        position: &Position,
        budget: Budget,
        rng: &mut Rng,
        observer: Observer<'_, Point>,
    ) -> Option<Analysis<'_, Point>> {
        self.prepare(position.size(), position.rule()).expect("the network can play this game");
        self.evaluations = self.all_evaluations();
        position.outcome().is_none().then(|| self.search.analyze(position, budget, rng, observer))?
    }

    fn clear(&mut self) {
        Self::clear(self);
    }
}
