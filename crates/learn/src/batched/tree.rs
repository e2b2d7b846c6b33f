//! One position's tree. An action gets an edge only when it is first tried, so a node of hundreds of actions costs little
//! more than the copy of its logits.

use super::logits::{self, GONE, LANES};
use super::payoffs;
use bitply_arena::Playable;
use bitply_core::Rng;
use bitply_core::cpu::prefetch;
use bitply_core::simd::Isa;
use bitply_search::{Turn, Values};
use std::collections::TryReserveError;

pub(super) const ROOT: usize = 0;
const NONE: u32 = u32::MAX;
/// A node's edges lie side by side, and move to twice the room when they fill theirs. All its rooms add up to less.
const ROOM_FOR_AN_EDGE: usize = 4;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub action: u32,
    pub prior: f32,
    pub log_prior: f32,
    pub visits: u32,
    /// The mean value to the player who makes the move.
    pub value: f32,
    /// The first of the nodes that it has led to.
    child: u32,
    has_chance: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Node<V> {
    /// Since the start of the game.
    rewards: V,
    /// `None` once the game is over.
    pub mover: Option<u8>,
    /// The network's value for the mover, and the mean of that and all later simulations.
    pub estimate: f32,
    pub mean: f32,
    pub visits: u32,
    first_edge: u32,
    edge_count: u32,
    /// Another outcome of the same edge.
    sibling: u32,
    /// The highest logit and the logarithm of the softmax's denominator, once a simulation has come through.
    softmax: Option<[f32; 2]>,
    /// The likeliest action without an edge and its prior, if that is worked out. The prior is negative if there is none.
    untried: Option<(u32, f32)>,
}

pub(super) struct Tree<G: Playable> {
    pub nodes: Vec<Node<G::Values>>,
    positions: Vec<G::Position>,
    edges: Vec<Edge>,
    logits: Vec<f32>,
    /// The logits of one node.
    width: usize,
    /// The nodes and edges of the simulation under way.
    path: Vec<(u32, u32)>,
    pub rng: Rng,
    isa: Isa,
}

const CACHE_LINE: usize = 64;

#[inline(always)]
fn prefetch_all<T>(entries: &[T], first: usize, count: usize) {
    let step = (CACHE_LINE / size_of::<T>().max(1)).max(1);
    (first..first + count).step_by(step).for_each(|entry| prefetch(entries, entry));
    prefetch(entries, first + count);
}

impl<G: Playable> Tree<G> {
    pub fn bytes(simulations: usize, actions: usize) -> usize {
        let node = size_of::<Node<G::Values>>() + size_of::<G::Position>() + size_of::<(u32, u32)>();
        (simulations + 1) * (node + ROOM_FOR_AN_EDGE * size_of::<Edge>() + 4 * actions.next_multiple_of(LANES))
    }

    pub fn new(simulations: usize, actions: usize, isa: Isa) -> Result<Self, TryReserveError> {
        fn room<T>(count: usize) -> Result<Vec<T>, TryReserveError> {
            let mut list = Vec::new();
            list.try_reserve_exact(count).map(|()| list)
        }
        let (count, width) = (simulations + 1, actions.next_multiple_of(LANES));
        Ok(Self {
            nodes: room(count)?,
            positions: room(count)?,
            edges: room(ROOM_FOR_AN_EDGE * count)?,
            logits: room(count * width)?,
            width,
            path: room(count)?,
            rng: Rng::new(0),
            isa,
        })
    }

    pub fn reset(&mut self, game: &G, position: G::Position, rewards: G::Values, rng: Rng) {
        self.nodes.clear();
        self.positions.clear();
        self.edges.clear();
        self.logits.clear();
        self.path.clear();
        self.rng = rng;
        self.add(game, position, rewards, NONE);
    }

    fn add(&mut self, game: &G, position: G::Position, rewards: G::Values, sibling: u32) {
        let mover = if let Turn::Player(mover) = game.turn(&position) { Some(mover as u8) } else { None };
        self.nodes.push(Node {
            rewards,
            mover,
            estimate: 0.0,
            mean: 0.0,
            visits: 0,
            first_edge: 0,
            edge_count: 0,
            sibling,
            softmax: None,
            untried: None,
        });
        self.positions.push(position);
    }

    /// The position of the newest node.
    pub fn leaf(&self) -> &G::Position {
        &self.positions[self.nodes.len() - 1]
    }

    /// Makes room for the logits of the newest node.
    pub fn leaf_logits(&mut self) -> &mut [f32] {
        self.logits.resize(self.nodes.len() * self.width, GONE);
        self.logits(self.nodes.len() - 1)
    }

    /// Of what the end of the simulation under way will change.
    #[inline]
    pub fn prefetch_path(&self) {
        prefetch_all(&self.logits, (self.nodes.len() - 1) * self.width, self.width);
        prefetch_all(&self.nodes, self.nodes.len() - 1, 2);
        prefetch_all(&self.positions, self.nodes.len(), 1);
        prefetch(&self.edges, self.edges.len());
        for &(node, edge) in &self.path {
            prefetch_all(&self.nodes, node as usize, 1);
            prefetch(&self.edges, edge as usize);
        }
    }

    /// Of what choosing a node's edge will read.
    #[inline]
    pub fn prefetch_choice(&self, node: usize) {
        let Node { first_edge, edge_count, untried, .. } = self.nodes[node];
        prefetch_all(&self.edges, first_edge as usize, edge_count as usize);
        prefetch_all(&self.positions, node, 1);
        if untried.is_none() {
            prefetch_all(&self.logits, node * self.width, self.width);
        }
    }

    pub fn logits(&mut self, node: usize) -> &mut [f32] {
        &mut self.logits[node * self.width..][..self.width]
    }

    pub fn edges(&self, node: usize) -> &[Edge] {
        &self.edges[self.nodes[node].first_edge as usize..][..self.nodes[node].edge_count as usize]
    }

    pub fn edges_mut(&mut self, node: usize) -> &mut [Edge] {
        &mut self.edges[self.nodes[node].first_edge as usize..][..self.nodes[node].edge_count as usize]
    }

    /// The likeliest action that has no edge yet, and its prior. Most nodes are never asked, and so need no softmax.
    #[inline]
    pub fn untried(&mut self, node: usize) -> Option<(u32, f32)> {
        if self.nodes[node].untried.is_none() {
            let (isa, stored) = (self.isa, &self.logits[node * self.width..][..self.width]);
            let (action, logit) = logits::highest(isa, stored);
            self.nodes[node].softmax.get_or_insert_with(|| [logit, logits::sum_of_odds(isa, stored, logit).ln()]);
            let prior = if logit == GONE { -1.0 } else { self.log_prior(node, logit).exp() };
            self.nodes[node].untried = Some((action as u32, prior));
        }
        self.nodes[node].untried.filter(|&(_, prior)| prior >= 0.0)
    }

    /// Of a node that [`untried`](Self::untried) was asked about.
    #[inline]
    pub fn log_prior(&self, node: usize, logit: f32) -> f32 {
        self.nodes[node].softmax.map_or(logit, |[most, log_sum]| logit - most - log_sum)
    }

    /// Has the priors of a node without edges worked out again, after a change of its logits.
    pub fn forget_priors(&mut self, node: usize) {
        self.nodes[node].softmax = None;
        self.nodes[node].untried = None;
    }

    /// Gives a legal action its edge, and returns its place among the node's.
    pub fn add_edge(&mut self, node: usize, action: u32) -> usize {
        let logit = std::mem::replace(&mut self.logits(node)[action as usize], GONE);
        let log_prior = self.log_prior(node, logit);
        let edge =
            Edge { action, prior: log_prior.exp(), log_prior, visits: 0, value: 0.0, child: NONE, has_chance: false };
        let node = &mut self.nodes[node];
        let (first, count) = (node.first_edge as usize, node.edge_count as usize);
        if count == 0 || count.is_power_of_two() {
            node.first_edge = self.edges.len() as u32;
            self.edges.extend_from_within(first..first + count);
            self.edges.resize(self.edges.len() + count.max(1), edge);
        }
        self.edges[node.first_edge as usize + count] = edge;
        node.edge_count += 1;
        node.untried = None;
        count
    }

    /// Goes down one of a node's edges, drawing any chance events after it, and returns the node that it comes to.
    #[inline]
    pub fn follow(&mut self, game: &G, node: usize, place: usize) -> usize {
        let number = self.nodes[node].first_edge as usize + place;
        let Edge { action, child: first, has_chance, .. } = self.edges[number];
        self.path.push((node as u32, number as u32));
        if first != NONE && !has_chance {
            prefetch_all(&self.nodes, first as usize, 1);
            return first as usize;
        }
        let (mut position, mut rewards) = (self.positions[node], self.nodes[node].rewards);
        let mut next = game.move_of(&position, action as usize);
        assert!(next.is_some(), "`mask` allows the action {action}, and `move_of` does not");
        while let Some(mv) = next.take() {
            rewards = rewards.plus(game.reward(&position, mv), 1.0);
            position = game.play(&position, mv);
            if game.turn(&position) == Turn::Chance {
                self.edges[number].has_chance = true;
                next = game.random_move(&position, &mut self.rng);
            }
        }
        let mut child = first as usize;
        while let Some(known) = self.nodes.get(child) {
            let has_same_rewards = (0..G::Values::PLAYERS).all(|player| known.rewards[player] == rewards[player]);
            if has_same_rewards && self.positions[child] == position {
                return child;
            }
            child = known.sibling as usize;
        }
        self.edges[number].child = self.nodes.len() as u32;
        self.add(game, position, rewards, first);
        self.nodes.len() - 1
    }

    /// Ends a simulation at a node where the game is over.
    pub fn back_up_ending(&mut self, game: &G, node: usize) {
        self.back_up(payoffs(self.nodes[node].rewards.plus(game.final_values(&self.positions[node]), 1.0)));
    }

    /// Ends a simulation at the newest node. `values` begin with its mover's, which for two players is enough.
    pub fn back_up_estimate(&mut self, values: &[f32]) {
        let (players, leaf) = (G::Values::PLAYERS, self.nodes.len() - 1);
        let node = &mut self.nodes[leaf];
        let mut outcome = if players == 1 { node.rewards } else { Values::ZERO };
        for later in 0..players {
            let value = values.get(later).copied().unwrap_or(-values[0]);
            outcome[(usize::from(node.mover.unwrap_or(0)) + later) % players] += f64::from(value);
        }
        node.estimate = values[0];
        node.mean = values[0];
        node.visits = 1;
        self.back_up(outcome);
    }

    fn back_up(&mut self, outcome: G::Values) {
        for (node, edge) in self.path.drain(..) {
            let (node, edge) = (&mut self.nodes[node as usize], &mut self.edges[edge as usize]);
            let gained = if G::Values::PLAYERS == 1 { node.rewards[0] } else { 0.0 };
            let value = (outcome[node.mover.unwrap_or(0).into()] - gained) as f32;
            node.visits += 1;
            node.mean += (value - node.mean) / node.visits as f32;
            edge.visits += 1;
            edge.value += (value - edge.value) / edge.visits as f32;
        }
    }
}
