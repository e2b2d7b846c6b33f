//! From the tree to the best moves and their lines.

use super::tree::{Node, Tree, one_ply_before};
use super::worker::Shared;
use crate::config::reserve;
use crate::{Analysis, ConfigError, RootMove, Score};
use std::cmp::Reverse;

const LONGEST_LINE: usize = 128;

pub(super) struct Lines<M> {
    best: Vec<RootMove<M>>,
    /// Room for the lines, between searches.
    spare: Vec<Vec<M>>,
    order: Vec<usize>,
}

fn estimate(expectation: f64) -> Score {
    Score::estimate(((expectation / (1.0 - expectation)).ln() * f64::from(Score::POINTS_PER_LOGIT)).round() as i32)
}

fn score<M: Copy>(tree: &Tree<M>, node: &Node, edge: usize) -> Score {
    match (node.proof, tree.child(edge)) {
        (Some((score, place)), _) if edge == node.edges().start + usize::from(place) => score,
        (_, Some(child)) => child.proof.map_or(estimate(1.0 - child.mean()), |(score, _)| one_ply_before(score)),
        (_, None) => estimate(node.mean()),
    }
}

/// The move that proves the node comes first, and those that lose come last. The rest go by visits, then by prior.
fn rank<M: Copy>(tree: &Tree<M>, node: &Node, edge: usize) -> impl Ord {
    let is_proof = node.proof.is_some_and(|(_, place)| edge == node.edges().start + usize::from(place));
    let score = score(tree, node, edge);
    let certain = if score.plies_to_end().is_some() { score } else { Score::DRAW };
    (is_proof, certain, tree.child(edge).map_or(0, |child| child.visits), Reverse(edge))
}

impl<M: Copy> Lines<M> {
    pub fn new(most_moves: usize) -> Result<Self, ConfigError> {
        let spare = (0..most_moves).map(|_| reserve(LONGEST_LINE)).collect::<Result<_, _>>()?;
        Ok(Self { best: reserve(most_moves)?, spare, order: reserve(most_moves)? })
    }

    /// Up to so many of the root's moves, of which only the first may be untried.
    pub fn analysis(&mut self, shared: &Shared<M>, count: usize) -> Option<Analysis<'_, M>> {
        let lines = self.of(&shared.tree, count);
        let best = lines.first()?;
        Some(Analysis { best: best.mv, score: best.score, lines, nodes: shared.simulations, depth: shared.depth })
    }

    fn of(&mut self, tree: &Tree<M>, count: usize) -> &[RootMove<M>] {
        let root = &tree.nodes[0];
        self.spare.extend(self.best.drain(..).map(|root| root.line));
        self.order.clear();
        self.order.extend(root.edges());
        self.order.sort_unstable_by_key(|&edge| Reverse(rank(tree, root, edge)));
        let shown = self.order.iter().enumerate().filter(|&(place, &edge)| place == 0 || tree.child(edge).is_some());
        for (_, &first) in shown.take(count.max(1)) {
            let next = |&edge: &usize| {
                let node = tree.child(edge)?;
                let best = node.edges().max_by_key(|&edge| rank(tree, node, edge))?;
                (node.proof.is_some() || tree.child(best).is_some()).then_some(best)
            };
            let mut line = self.spare.pop().unwrap_or_default();
            line.clear();
            line.extend(std::iter::successors(Some(first), next).take(LONGEST_LINE).map(|edge| tree.edges[edge].mv));
            self.best.push(RootMove { mv: line[0], score: score(tree, root, first), line, prior: 0 });
        }
        &self.best
    }
}
