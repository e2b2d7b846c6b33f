//! The ladder of a learned network: one alpha-beta search on each instruction set.

use bitply_arena::Playable;
use bitply_arena::bench::{Ladder, Rung, time};
use bitply_arena::playable::{Traits, network};
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_nn::nnue::NnueEvaluator;
use bitply_search::{AlphaBetaConfig, Budget, Evaluator, Game, GameAlphaBeta, Observer, Score, Search};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const NODES: u64 = 300_000;

/// Counts the values that are asked for, as not every node needs one. It is for one thread.
#[derive(Clone)]
struct Counted<'a, G: Game>(NnueEvaluator<G>, &'a AtomicU64);

impl<G: Game> Evaluator<G> for Counted<'_, G> {
    fn evaluate(&mut self, game: &G, position: &G::Position) -> G::Values {
        self.0.evaluate(game, position)
    }

    #[inline]
    fn score(&mut self, game: &G, position: &G::Position, player: usize) -> Score {
        self.1.store(self.1.load(Relaxed) + 1, Relaxed);
        self.0.score(game, position, player)
    }

    #[inline]
    fn prior(&mut self, game: &G, position: &G::Position, mv: G::Move) -> i16 {
        self.0.prior(game, position, mv)
    }

    #[inline]
    fn reset(&mut self, game: &G, position: &G::Position) {
        self.0.reset(game, position);
    }

    #[inline]
    fn played(&mut self, game: &G, position: &G::Position, mv: G::Move) {
        self.0.played(game, position, mv);
    }

    #[inline]
    fn undone(&mut self, game: &G, position: &G::Position, mv: G::Move) {
        self.0.undone(game, position, mv);
    }
}

/// It searches the position a third of the way into a random game. Without vectors the network is its plain loops.
pub fn ladder<G: Playable>(game: &G, weights: &Path, seed: u64) -> anyhow::Result<Ladder> {
    let plies = Traits::of(game).length / 3.0;
    let position = bitply_learn::selfplay::opening(game, plies as usize, &mut Rng::new(seed));
    let (mut rungs, mut expected, count) = (Vec::new(), None, AtomicU64::new(0));
    for isa in Isa::available() {
        let evaluator = Counted(network(game, weights, Some(isa)).map_err(anyhow::Error::msg)?, &count);
        let mut search = GameAlphaBeta::new(game.clone(), evaluator, position, AlphaBetaConfig::default())?;
        let (found, seconds) = time(|| {
            search.clear();
            count.store(0, Relaxed);
            let analysis = search.analyze(&position, Budget::count(NODES), &mut Rng::new(seed), Observer::default());
            analysis.map(|analysis| (analysis.nodes, analysis.best, analysis.score(), count.load(Relaxed)))
        });
        let [nodes, evaluations] = found.map_or([0; 2], |found| [found.0, found.3]).map(|count| count as f64 / seconds);
        let name = if isa == Isa::SCALAR { "plain loops" } else { isa.name() };
        let rung = Rung::new(name, &[("evaluations_per_second", evaluations), ("nodes_per_second", nodes)]);
        rungs.push(rung.checked(*expected.get_or_insert(found) == found, "its search went another way"));
    }
    Ok(Ladder::race("the network in alpha-beta", rungs))
}
