//! Gumbel search (Danihelka and others, 2022): sequential halving at the root, and below it visits that follow the improved
//! policy. Each node's values are scaled to run from 0 to 1.

use super::BatchedConfig;
use super::logits::GONE;
use super::tree::{Edge, ROOT, Tree};
use bitply_arena::Playable;

/// The paper's `c_visit`.
const VISIT_OFFSET: f32 = 50.0;
const LEAST_SPREAD: f32 = 1e-8;

/// The paper's σ of one node's completed values.
struct Sigma {
    /// The value of an untried action: a mix of the network's and the tried ones'.
    mixed: f32,
    lowest: f32,
    scale: f32,
    untried_priors: f32,
    visits: f32,
}

impl Sigma {
    #[inline]
    fn new<G: Playable>(tree: &Tree<G>, node: usize, config: &BatchedConfig) -> Self {
        let (mut priors, mut weighted, mut most_visits) = (0.0, 0.0, 0);
        let (mut lowest, mut highest) = (f32::MAX, f32::MIN);
        for edge in tree.edges(node).iter().filter(|edge| edge.visits > 0) {
            let prior = edge.prior.max(f32::MIN_POSITIVE);
            priors += prior;
            weighted += prior * edge.value;
            most_visits = most_visits.max(edge.visits);
            lowest = lowest.min(edge.value);
            highest = highest.max(edge.value);
        }
        let visits = (tree.nodes[node].visits - 1) as f32;
        let tried = if visits > 0.0 { visits * (weighted / priors) } else { 0.0 };
        let mixed = (tree.nodes[node].estimate + tried) / (1.0 + visits);
        let (lowest, highest) = (lowest.min(mixed), highest.max(mixed));
        let scale = config.value_scale * (VISIT_OFFSET + most_visits as f32) / (highest - lowest).max(LEAST_SPREAD);
        Self { mixed, lowest, scale, untried_priors: 1.0 - priors, visits }
    }

    #[inline]
    fn of_untried(&self) -> f32 {
        self.scale * (self.mixed - self.lowest)
    }

    /// An edge's logit in the improved policy.
    #[inline]
    fn logit(&self, edge: &Edge) -> f32 {
        edge.log_prior + if edge.visits > 0 { self.scale * (edge.value - self.lowest) } else { self.of_untried() }
    }
}

/// Below the root, the edge whose visits are furthest behind the improved policy. `scratch` has a place for each action.
#[inline]
pub(super) fn select<G: Playable>(
    tree: &mut Tree<G>,
    node: usize,
    config: &BatchedConfig,
    scratch: &mut [f32],
) -> usize {
    let untried = tree.untried(node);
    if let (Some((action, _)), []) = (untried, tree.edges(node)) {
        return tree.add_edge(node, action);
    }
    let (sigma, edges) = (Sigma::new(tree, node, config), tree.edges(node));
    let rest = untried.map_or(0.0, |(_, prior)| sigma.untried_priors.max(prior));
    let rest_logit = rest.ln() + sigma.of_untried();
    let most = edges.iter().fold(rest_logit, |most, edge| most.max(sigma.logit(edge)));
    let rest_odds = (rest_logit - most).exp();
    let mut total = rest_odds;
    for (odds, edge) in scratch.iter_mut().zip(edges) {
        *odds = (sigma.logit(edge) - most).exp();
        total += *odds;
    }
    let (mut best, each_visit) = ((0, f32::NEG_INFINITY), total / (1.0 + sigma.visits));
    for (place, (odds, edge)) in scratch.iter().zip(edges).enumerate() {
        let shortfall = odds - each_visit * edge.visits as f32;
        if shortfall > best.1 {
            best = (place, shortfall);
        }
    }
    match untried {
        Some((action, prior)) if rest_odds * (prior / rest) > best.1 => tree.add_edge(node, action),
        _ => best.0,
    }
}

/// Sequential halving. The root's first edges are those still in the running, and each gets one visit a round.
pub(super) struct Halving {
    /// For each action.
    noise: Vec<f32>,
    phases: usize,
    running: usize,
    rounds_left: usize,
    next: usize,
}

impl Halving {
    pub fn new(actions: usize) -> Self {
        Self { noise: vec![0.0; actions], phases: 1, running: 0, rounds_left: 0, next: 0 }
    }

    /// Draws the actions to consider, by the Gumbel-top-k trick.
    pub fn start<G: Playable>(&mut self, tree: &mut Tree<G>, config: &BatchedConfig, order: &mut Vec<(f32, u32)>) {
        tree.untried(ROOT);
        order.clear();
        for (action, noise) in self.noise.iter_mut().enumerate() {
            let logit = tree.logits(ROOT)[action];
            if logit > GONE {
                let mut draw = || -(-(tree.rng.unit() as f32).clamp(1e-9, 1.0 - 1e-7).ln()).ln();
                *noise = if config.noise > 0.0 { config.noise * draw() } else { 0.0 };
                order.push((logit + *noise, action as u32));
            }
        }
        let considered = config.considered.min(order.len());
        let rank = |a: &(f32, u32), b: &(f32, u32)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        order.select_nth_unstable_by(considered - 1, rank);
        order[..considered].sort_unstable_by(rank);
        order.iter().take(considered.min(config.simulations)).for_each(|&(_, action)| _ = tree.add_edge(ROOT, action));
        self.phases = considered.next_power_of_two().ilog2().max(1) as usize;
        self.begin_phase(considered, config);
        self.next = 0;
    }

    fn begin_phase(&mut self, running: usize, config: &BatchedConfig) {
        self.running = running;
        self.rounds_left = (config.simulations / (self.phases * running)).max(1);
    }

    fn score(&self, sigma: &Sigma, edge: &Edge) -> f32 {
        self.noise[edge.action as usize] + sigma.logit(edge)
    }

    /// The place of the root's edge for the next simulation.
    #[inline]
    pub fn select<G: Playable>(&mut self, tree: &mut Tree<G>, config: &BatchedConfig) -> usize {
        if self.next == self.running {
            // The best come first in a round too, since the simulations may run out within it.
            let sigma = Sigma::new(tree, ROOT, config);
            let rank = |a: &Edge, b: &Edge| self.score(&sigma, b).total_cmp(&self.score(&sigma, a));
            tree.edges_mut(ROOT)[..self.running].sort_unstable_by(|a, b| rank(a, b).then(a.action.cmp(&b.action)));
            self.next = 0;
            self.rounds_left -= 1;
            if self.rounds_left == 0 {
                self.begin_phase((self.running / 2).max(self.running.min(2)), config);
            }
        }
        self.next += 1;
        self.next - 1
    }

    /// Writes the odds of the improved policy, and returns the best of the most visited actions.
    pub fn finish<G: Playable>(&self, tree: &mut Tree<G>, config: &BatchedConfig, policy: &mut [f32]) -> u32 {
        let sigma = Sigma::new(tree, ROOT, config);
        for (action, share) in policy.iter_mut().enumerate() {
            let logit = tree.logits(ROOT)[action];
            *share = tree.log_prior(ROOT, logit) + sigma.of_untried();
        }
        let edges = tree.edges(ROOT);
        edges.iter().for_each(|edge| policy[edge.action as usize] = sigma.logit(edge));
        let most = policy.iter().copied().fold(GONE, f32::max);
        policy.iter_mut().for_each(|share| *share = (*share - most).exp());
        let rank = |edge: &Edge| (edge.visits, self.score(&sigma, edge));
        edges
            .iter()
            .reduce(|best, next| if rank(next) > rank(best) { next } else { best })
            .map_or(0, |edge| edge.action)
    }
}
