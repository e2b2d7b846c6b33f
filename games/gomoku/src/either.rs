//! Alpha-beta or the network's engine, for the protocol and self-play, which take either.

use crate::{Engine, NetworkEngine, Point, Position};
use bitply_core::Rng;
use bitply_search::{Analysis, Budget, Observer, Search};

pub(crate) type AnySearch = dyn Search<Position = Position, Move = Point>;

// Only players, which need `arena`, make one.
#[cfg_attr(not(feature = "arena"), allow(dead_code))]
pub(crate) enum EitherEngine {
    AlphaBeta(Box<Engine>),
    Network(Box<NetworkEngine>),
    #[cfg(feature = "arena")]
    Handicapped(Box<crate::level::Handicapped>),
}

impl EitherEngine {
    fn search(&mut self) -> &mut AnySearch {
        match self {
            Self::AlphaBeta(engine) => &mut **engine,
            Self::Network(engine) => &mut **engine,
            #[cfg(feature = "arena")]
            Self::Handicapped(engine) => &mut **engine,
        }
    }

    /// The policy target of the last search, which chose `best`: moves with weights on any scale.
    #[cfg(feature = "arena")]
    pub fn policy_target(&mut self, best: Point) -> Vec<(Point, f32)> {
        match self {
            // Alpha-beta ranks only its best move. That gets half, and the priors share the rest.
            Self::AlphaBeta(engine) => {
                engine.priors().into_iter().map(|(point, prior)| (point, prior + f32::from(point == best))).collect()
            }
            Self::Handicapped(_) => vec![(best, 1.0)],
            // A move that is chosen for a proof may have few visits, or none.
            Self::Network(engine) => {
                let visits = Vec::from_iter(engine.visits().map(|(point, visits)| (point, visits as f32)));
                let most = visits.iter().map(|entry| entry.1).fold(0.0, f32::max);
                if visits.contains(&(best, most)) { visits } else { vec![(best, 1.0)] }
            }
        }
    }
}

impl Search for EitherEngine {
    type Position = Position;
    type Move = Point;

    fn analyze(
        &mut self,
        position: &Position,
        budget: Budget,
        rng: &mut Rng,
        observer: Observer<'_, Point>,
    ) -> Option<Analysis<'_, Point>> {
        self.search().analyze(position, budget, rng, observer)
    }

    fn prepare(&mut self, position: &Position) -> Result<(), String> {
        match self {
            Self::AlphaBeta(engine) => engine.prepare(position.rule()),
            #[cfg(feature = "arena")]
            Self::Handicapped(handicapped) => handicapped.engine.prepare(position.rule()),
            Self::Network(engine) => {
                engine.prepare(position.size(), position.rule()).map_err(|cause| cause.to_string())?
            }
        }
        Ok(())
    }

    fn evaluations(&mut self) -> u64 {
        if let Self::Network(engine) = self { engine.evaluations() } else { 0 }
    }

    fn clear(&mut self) {
        self.search().clear();
    }
}

/// How far from even a search of so many nodes finds the position, in points.
pub(crate) fn imbalance(engine: &mut AnySearch, position: &Position, nodes: u64) -> i32 {
    let analysis = engine.analyze(position, Budget::count(nodes), &mut Rng::new(0), Observer::default());
    analysis.map_or(i32::MAX, |analysis| analysis.score().points().abs())
}
