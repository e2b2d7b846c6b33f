//! What the two engines have in common, for those who use either.

use crate::{Engine, NetworkEngine, Point, Position, Rule, Size, WeightsError};
use bitply_search::{Analysis, Limits};

pub(crate) trait Searcher: Send {
    /// Fails if it cannot play this game. It must succeed before a search.
    fn get_ready(&mut self, size: Size, rule: Rule) -> Result<(), WeightsError>;

    fn forget(&mut self);

    /// `None` if the game is over.
    fn think(
        &mut self,
        position: &Position,
        limits: &Limits,
        on_depth: &mut dyn FnMut(&Analysis<Point>),
    ) -> Option<Analysis<'_, Point>>;

    /// How often a convolutional network ran in the last search.
    #[cfg(feature = "arena")]
    fn network_runs(&mut self) -> u64;

    /// What a policy should learn from the last search, which chose `best`: moves with weights on any scale.
    #[cfg(feature = "arena")]
    fn preferences(&mut self, best: Point) -> Vec<(Point, f32)>;

    /// How far from even a search of so many nodes finds the position, in points.
    fn imbalance(&mut self, position: &Position, nodes: u64) -> i32 {
        let mut limits = Limits::default();
        limits.nodes = Some(nodes);
        self.think(position, &limits, &mut |_| ()).map_or(i32::MAX, |analysis| analysis.score.points().abs())
    }
}

impl Searcher for Engine {
    fn get_ready(&mut self, _: Size, rule: Rule) -> Result<(), WeightsError> {
        self.prepare(rule);
        Ok(())
    }

    fn forget(&mut self) {
        self.clear();
    }

    fn think(
        &mut self,
        position: &Position,
        limits: &Limits,
        on_depth: &mut dyn FnMut(&Analysis<Point>),
    ) -> Option<Analysis<'_, Point>> {
        self.search(position, limits, on_depth)
    }

    #[cfg(feature = "arena")]
    fn network_runs(&mut self) -> u64 {
        0
    }

    /// Alpha-beta ranks only its best move. That gets half, and the priors share the rest.
    #[cfg(feature = "arena")]
    fn preferences(&mut self, best: Point) -> Vec<(Point, f32)> {
        self.priors().into_iter().map(|(point, prior)| (point, prior + f32::from(point == best))).collect()
    }
}

impl Searcher for NetworkEngine {
    fn get_ready(&mut self, size: Size, rule: Rule) -> Result<(), WeightsError> {
        self.prepare(size, rule)
    }

    fn forget(&mut self) {
        self.clear();
    }

    fn think(
        &mut self,
        position: &Position,
        limits: &Limits,
        on_depth: &mut dyn FnMut(&Analysis<Point>),
    ) -> Option<Analysis<'_, Point>> {
        self.search_showing(position, limits, on_depth).expect("it was made ready for this game")
    }

    #[cfg(feature = "arena")]
    fn network_runs(&mut self) -> u64 {
        self.evaluations()
    }

    /// A move that is chosen for a proof may have few visits, or none.
    #[cfg(feature = "arena")]
    fn preferences(&mut self, best: Point) -> Vec<(Point, f32)> {
        let visits = Vec::from_iter(self.visits().map(|(point, visits)| (point, visits as f32)));
        let most = visits.iter().map(|entry| entry.1).fold(0.0, f32::max);
        if visits.contains(&(best, most)) { visits } else { vec![(best, 1.0)] }
    }
}
