//! Gumbel search (Danihelka and others, 2022): sequential halving at the root, which improves the policy even with a
//! few simulations. Below the root it is PUCT, and proves wins and losses.

use bitply_core::Rng;
use bitply_nn::nnue::NnueEvaluator;
use bitply_search::{Evaluator, Game, PRIOR_UNIT, Turn};
use std::ops::Range;

/// The most moves that the root tries.
const CONSIDERED: usize = 16;
/// The paper's `c_visit` and `c_scale`.
const VISIT_OFFSET: f32 = 50.0;
const VALUE_SCALE: f32 = 0.8;
/// PUCT's constant, and its first-play urgency reduction.
const EXPLORATION: f32 = 0.45;
const FPU_REDUCTION: f32 = 0.05;

/// Values are the first player's share of the point.
struct Node<G: Game> {
    position: G::Position,
    mover: usize,
    /// Empty until the second visit.
    edges: Range<u32>,
    visits: f32,
    mean: f32,
    is_proven: bool,
}

struct Edge<M> {
    mv: M,
    logit: f32,
    prior: f32,
    /// 0, which is the root, if there is none.
    child: u32,
}

#[derive(Clone, Copy)]
pub struct Choice<M> {
    pub mv: M,
    /// Its probability over the likeliest move's.
    pub weight: f32,
    /// To the mover.
    pub value: f32,
}

pub struct Gumbel<G: Game> {
    nodes: Vec<Node<G>>,
    edges: Vec<Edge<G::Move>>,
    /// The root's edges that are still in the running, with their Gumbel noise plus their logits.
    candidates: Vec<(usize, f32)>,
    /// The improved policy of the last search, likeliest first.
    pub policy: Vec<Choice<G::Move>>,
}

/// The first player's share as this player's, or the other way round.
pub fn share_of(player: usize, share: f32) -> f32 {
    if player == 0 { share } else { 1.0 - share }
}

/// The first player's share of a finished game.
pub fn final_share<G: Game>(game: &G, position: &G::Position) -> f32 {
    let values = game.final_values(position);
    0.5 + 0.5 * (f32::from(values[0] > values[1]) - f32::from(values[0] < values[1]))
}

impl<G: Game> Gumbel<G> {
    pub fn new() -> Self {
        Self { nodes: Vec::new(), edges: Vec::new(), candidates: Vec::new(), policy: Vec::new() }
    }

    fn add(&mut self, game: &G, network: &mut NnueEvaluator<G>, position: G::Position) -> f32 {
        let (mover, mean, is_proven) = match game.turn(&position) {
            Turn::Player(mover) => (mover, network.score(game, &position, 0).expectation() as f32, false),
            _ => (0, final_share(game, &position), true),
        };
        self.nodes.push(Node { position, mover, edges: 0..0, visits: 1.0, mean, is_proven });
        mean
    }

    fn edges(&self, node: usize) -> Range<usize> {
        self.nodes[node].edges.start as usize..self.nodes[node].edges.end as usize
    }

    fn child(&self, edge: usize) -> Option<&Node<G>> {
        let child = self.edges[edge].child as usize;
        (child > 0).then(|| &self.nodes[child])
    }

    fn expand(&mut self, game: &G, network: &mut NnueEvaluator<G>, node: usize) {
        let (first, position) = (self.edges.len(), self.nodes[node].position);
        game.moves(&position, |mv| {
            let logit = f32::from(network.prior(game, &position, mv)) / PRIOR_UNIT as f32;
            self.edges.push(Edge { mv, logit, prior: logit.exp(), child: 0 });
        });
        let unit = 1.0 / self.edges[first..].iter().map(|edge| edge.prior).sum::<f32>();
        self.edges[first..].iter_mut().for_each(|edge| edge.prior *= unit);
        self.nodes[node].edges = first as u32..self.edges.len() as u32;
    }

    fn select(&self, node: usize) -> usize {
        let Node { mover, visits, mean, .. } = self.nodes[node];
        let (bonus, untried) = (EXPLORATION * visits.sqrt(), share_of(mover, mean) - FPU_REDUCTION);
        let mut best = (0, f32::MIN);
        for edge in self.edges(node) {
            let priority = match self.child(edge) {
                Some(child) if child.is_proven && share_of(mover, child.mean) == 0.0 => -1.0,
                Some(child) => share_of(mover, child.mean) + bonus * self.edges[edge].prior / (1.0 + child.visits),
                None => untried + bonus * self.edges[edge].prior,
            };
            if priority > best.1 {
                best = (edge, priority);
            }
        }
        best.0
    }

    /// One simulation from a node through one of its edges. Gives the value that it ended with.
    fn simulate(&mut self, game: &G, network: &mut NnueEvaluator<G>, node: usize, edge: usize) -> f32 {
        let (position, Edge { mv, child, .. }) = (self.nodes[node].position, &self.edges[edge]);
        let (mv, mut child) = (*mv, *child as usize);
        network.played(game, &position, mv);
        let value = if child == 0 {
            child = self.nodes.len();
            self.edges[edge].child = child as u32;
            self.add(game, network, game.play(&position, mv))
        } else if self.nodes[child].is_proven {
            self.nodes[child].visits += 1.0;
            self.nodes[child].mean
        } else {
            if self.nodes[child].edges.is_empty() {
                self.expand(game, network, child);
            }
            self.simulate(game, network, child, self.select(child))
        };
        network.undone(game, &position, mv);
        let proof = if self.nodes[child].is_proven { self.proof(node) } else { None };
        let node = &mut self.nodes[node];
        node.visits += 1.0;
        node.mean = proof.unwrap_or(node.mean + (value - node.mean) / node.visits);
        node.is_proven = proof.is_some();
        proof.unwrap_or(value)
    }

    /// A node is proven by one move that wins, or once all its moves are.
    fn proof(&self, node: usize) -> Option<f32> {
        let mover = self.nodes[node].mover;
        let proven = self.edges(node).filter_map(|edge| self.child(edge).filter(|child| child.is_proven));
        let (count, best) = proven.fold((0, 0.0), |(count, best), it| (count + 1, share_of(mover, it.mean).max(best)));
        (best == 1.0 || count == self.edges(node).len()).then_some(share_of(mover, best))
    }

    /// Sets [`policy`](Self::policy), and gives the place there of the move to play, which is drawn from it.
    pub fn search(
        &mut self,
        game: &G,
        network: &mut NnueEvaluator<G>,
        position: &G::Position,
        simulations: usize,
        rng: &mut Rng,
    ) -> usize {
        self.nodes.clear();
        self.edges.clear();
        network.reset(game, position);
        self.add(game, network, *position);
        self.expand(game, network, 0);
        let (mover, mut candidates) = (self.nodes[0].mover, std::mem::take(&mut self.candidates));
        let mut noise = || -(-(rng.unit() as f32).clamp(1e-9, 1.0 - 1e-7).ln()).ln();
        candidates.clear();
        candidates.extend(self.edges.iter().enumerate().map(|(edge, entry)| (edge, entry.logit + noise())));
        candidates.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        candidates.truncate(CONSIDERED.min(simulations / 4).max(2));
        let (phases, mut scale) = (candidates.len().next_power_of_two().ilog2().max(1) as usize, 0.0);
        let value = |child: &Node<G>| share_of(mover, child.mean);
        for _ in 0..phases {
            for &(edge, _) in &candidates {
                for _ in 0..(simulations / phases / candidates.len()).max(1) {
                    if !self.nodes[0].is_proven {
                        self.simulate(game, network, 0, edge);
                    }
                }
            }
            let most_visits = self.child(candidates[0].0).map_or(0.0, |child| child.visits);
            scale = VALUE_SCALE * (VISIT_OFFSET + most_visits);
            let rank = |&(edge, noisy): &(usize, f32)| noisy + scale * self.child(edge).map_or(-1.0, value);
            candidates.sort_unstable_by(|a, b| rank(b).total_cmp(&rank(a)));
            candidates.truncate(candidates.len().div_ceil(2));
        }
        // Moves that were not tried count as the mean of all that were.
        let untried = if self.nodes[0].is_proven { 0.0 } else { value(&self.nodes[0]) };
        self.policy.clear();
        for edge in self.edges(0) {
            let value = self.child(edge).map_or(untried, value);
            self.policy.push(Choice { mv: self.edges[edge].mv, weight: self.edges[edge].logit + scale * value, value });
        }
        self.policy.sort_unstable_by(|a, b| b.weight.total_cmp(&a.weight));
        let highest = self.policy[0].weight;
        self.policy.iter_mut().for_each(|entry| entry.weight = (entry.weight - highest).exp());
        let chosen = self.edges[candidates[0].0].mv;
        self.candidates = candidates;
        self.policy.iter().position(|entry| entry.mv == chosen).unwrap_or(0)
    }
}
