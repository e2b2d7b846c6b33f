//! A tree for each of many positions. They advance in step, so that a network values one leaf of each in a single call.

use super::gumbel::{self, Halving};
use super::tree::{ROOT, Tree};
use super::{BatchedError, logits, observation_size, observe, puct, require};
use bitply_arena::Playable;
use bitply_arena::playable::Line;
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_search::{Turn, Values};

const MOST_SIMULATIONS: usize = 1_000_000;
/// Together the trees are far larger than the caches. So many go down side by side, and their cache misses overlap.
const INTERLEAVED: usize = 32;
/// A larger value is taken for a network that has diverged.
const MOST_PAYOFF: f32 = 1e6;
const MOST_SCORE: f32 = 1e30;

/// How a simulation chooses its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// AlphaZero's. Its policy is each move's share of the visits.
    Puct,
    /// Sequential halving, whose policy improves on the network's even with a few simulations.
    Gumbel,
}

/// The settings of a [`BatchedSearch`]. Start from the default and change fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BatchedConfig {
    /// The algorithm.
    pub method: Method,
    /// For each position.
    pub simulations: usize,
    /// From 0 to 1: the share of Dirichlet noise in PUCT's root priors, or the scale of the Gumbel noise.
    pub noise: f32,
    /// The concentration of the Dirichlet noise. With `None`, it is 10 over the number of legal moves.
    pub alpha: Option<f32>,
    /// Above 0, the move is drawn from the policy to the power of one over this.
    pub temperature: f32,
    /// PUCT's constant.
    pub exploration: f32,
    /// The most moves that Gumbel search tries at the root.
    pub considered: usize,
    /// Its `c_scale`: how much values count against logits.
    pub value_scale: f32,
    /// The most bytes for all trees.
    pub memory: usize,
}

impl Default for BatchedConfig {
    fn default() -> Self {
        Self {
            method: Method::Puct,
            simulations: 100,
            noise: 0.0,
            alpha: None,
            temperature: 0.0,
            exploration: 1.25,
            considered: 16,
            value_scale: 0.1,
            memory: 4_000_000_000,
        }
    }
}

impl BatchedConfig {
    /// Fails if a setting is out of its range.
    pub fn check(&self) -> Result<(), BatchedError> {
        require((1..=MOST_SIMULATIONS).contains(&self.simulations), "simulations must be from 1 to 1,000,000")?;
        require((0.0..=1.0).contains(&self.noise), "noise must be from 0 to 1")?;
        require(self.alpha.is_none_or(|alpha| (1e-4..=100.0).contains(&alpha)), "alpha must be from 0.0001 to 100")?;
        require((0.0..=1e4).contains(&self.temperature), "temperature must be from 0 to 10,000")?;
        require((0.0..=1e4).contains(&self.exploration), "exploration must be from 0 to 10,000")?;
        require((0.0..=1e4).contains(&self.value_scale), "value_scale must be from 0 to 10,000")?;
        require(self.considered > 0, "considered must be 1 or more")
    }
}

/// The output buffers of a search, position after position. They hold zeros. Values are for the player to move.
pub struct SearchOutput<'a> {
    /// The move to play, or -1 where the game is over.
    pub actions: &'a mut [i64],
    /// The mean of all simulations.
    pub values: &'a mut [f32],
    /// For each action.
    pub visits: &'a mut [i32],
    /// For each action: the target to train a network on. The temperature does not change it.
    pub policy: &'a mut [f32],
    /// For each action. One without visits has the position's value.
    pub action_values: &'a mut [f32],
}

/// PUCT or Gumbel search of many positions, by a network that the caller runs:
///
/// 1. [`start`](Self::start) sets the positions.
/// 2. While there are [`leaves`](Self::leaves), value them, and hand that to [`advance`](Self::advance).
/// 3. [`finish`](Self::finish) writes the results.
///
/// Chance events are sampled. It allocates only in `start`, and only for more positions than it has had before.
pub struct BatchedSearch<G: Playable> {
    game: G,
    config: BatchedConfig,
    isa: Isa,
    trees: Vec<(Tree<G>, Halving)>,
    /// For each position of this search, whether its newest node awaits a value.
    is_waiting: Vec<bool>,
    /// The trees that are on their way down, and their nodes.
    descents: Vec<(usize, usize)>,
    cells: usize,
    observations: Vec<u8>,
    legal: Vec<bool>,
    scratch: Vec<f32>,
    order: Vec<(f32, u32)>,
}

impl<G: Playable> BatchedSearch<G> {
    /// For a game whose players take turns.
    pub fn new(game: G, config: BatchedConfig, isa: Isa) -> Result<Self, BatchedError> {
        config.check()?;
        require(!G::SIMULTANEOUS, "this search would let a player see a move that is made at the same time")?;
        Ok(Self {
            cells: observation_size(&game)?,
            scratch: vec![0.0; game.action_count()],
            order: Vec::with_capacity(game.action_count()),
            game,
            config,
            isa,
            trees: Vec::new(),
            is_waiting: Vec::new(),
            descents: Vec::with_capacity(INTERLEAVED),
            observations: Vec::new(),
            legal: Vec::new(),
        })
    }

    /// Begins on the positions at the ends of these lines. Each one's random numbers depend on the seed and its place.
    pub fn start<'a>(
        &mut self,
        lines: impl ExactSizeIterator<Item = &'a Line<G>>,
        seed: u64,
    ) -> Result<(), BatchedError> {
        self.is_waiting.clear();
        self.make_room(lines.len())?;
        for (row, line) in lines.enumerate() {
            let turn = line.turn(&self.game);
            if turn == Turn::Chance {
                self.is_waiting.clear();
                return Err(BatchedError::Row { row, cause: "chance is to act, and no player".to_owned() });
            }
            self.trees[row].0.reset(&self.game, line.position, line.rewards, Rng::stream(seed, row as u64));
            self.is_waiting.push(turn != Turn::Over);
            self.show_leaf(row);
        }
        Ok(())
    }

    fn make_room(&mut self, count: usize) -> Result<(), BatchedError> {
        let (BatchedConfig { simulations, memory, .. }, actions) = (self.config, self.scratch.len());
        let needed = count.saturating_mul(Tree::<G>::bytes(simulations, actions) + self.cells + 5 * actions);
        let refusal = |limit: String| {
            let megabytes = needed.div_ceil(1_000_000);
            BatchedError::Memory(format!("{count} trees of {simulations} simulations take {megabytes} MB, {limit}"))
        };
        if needed > memory {
            return Err(refusal(format!("and memory is {} MB", memory / 1_000_000)));
        }
        while self.trees.len() < count {
            let tree =
                Tree::new(simulations, actions, self.isa).map_err(|_| refusal("which the system refused".into()));
            self.trees.push((tree?, Halving::new(actions)));
        }
        self.observations.resize(count * self.cells, 0);
        self.legal.resize(count * actions, false);
        Ok(())
    }

    fn show_leaf(&mut self, row: usize) {
        let cells = &mut self.observations[row * self.cells..][..self.cells];
        let legal = &mut self.legal[row * self.scratch.len()..][..self.scratch.len()];
        observe(&self.game, self.trees[row].0.leaf(), None, cells, legal);
    }

    /// An observation and a mask for each position's leaf, or `None` when all are done. A tree that is done keeps its
    /// last row, so the arrays always have one size.
    pub fn leaves(&self) -> Option<(&[u8], &[bool])> {
        self.is_waiting.contains(&true).then_some((&self.observations, &self.legal))
    }

    /// Takes each leaf's logits, and its values: for each player from the mover on, or with at most two players for the
    /// mover alone. A lone player's is what is still to come, and otherwise they are [payoffs](super::payoffs).
    /// After an error the search must be started anew.
    pub fn advance(&mut self, logits: &[f32], values: &[f32]) -> Result<(), BatchedError> {
        let (count, actions, players) = (self.is_waiting.len(), self.scratch.len(), G::Values::PLAYERS);
        let each = if players == 2 && values.len() == count { 1 } else { players };
        require([logits.len(), values.len()] == [count * actions, count * each], "an array has the wrong length")?;
        for first in (0..count).step_by(INTERLEAVED) {
            let rows = first..count.min(first + INTERLEAVED);
            self.descents.clear();
            self.descents.extend(rows.filter(|&row| self.is_waiting[row]).map(|row| (row, ROOT)));
            self.descents.iter().for_each(|&(row, _)| self.trees[row].0.prefetch_path());
            for place in 0..self.descents.len() {
                let row = self.descents[place].0;
                self.expand(row, &logits[row * actions..][..actions], &values[row * each..][..each])?;
            }
            self.descend();
        }
        Ok(())
    }

    fn expand(&mut self, row: usize, logits: &[f32], values: &[f32]) -> Result<(), BatchedError> {
        let refusal = |what, number: f32| BatchedError::Row { row, cause: format!("a {what} is {number}") };
        let (tree, halving) = &mut self.trees[row];
        if !logits::store(self.isa, logits, &self.legal[row * logits.len()..], tree.leaf_logits()) {
            return Err(refusal("logit", logits.iter().copied().find(|it| it.is_nan()).unwrap_or(f32::INFINITY)));
        }
        let limit = if G::Values::PLAYERS == 1 { MOST_SCORE } else { MOST_PAYOFF };
        if let Some(&value) = values.iter().find(|value| !(-limit..=limit).contains(*value)) {
            return Err(refusal("value", value));
        }
        tree.back_up_estimate(values);
        match self.config.method {
            _ if tree.nodes.len() > 1 => {}
            Method::Gumbel => halving.start(tree, &self.config, &mut self.order),
            Method::Puct if self.config.noise > 0.0 => puct::add_noise(tree, &self.config, &mut self.scratch),
            Method::Puct => {}
        }
        Ok(())
    }

    /// Simulates until each of these trees has a node that needs the network, or is done.
    fn descend(&mut self) {
        let mut descents = std::mem::take(&mut self.descents);
        while !descents.is_empty() {
            descents.iter().for_each(|&(row, node)| self.trees[row].0.prefetch_choice(node));
            descents.retain_mut(|(row, node)| self.step(*row, *node).map(|next| *node = next).is_some());
        }
        self.descents = descents;
    }

    /// Gives the node from which a tree goes on, unless it has come to its leaf or is done.
    #[inline]
    fn step(&mut self, row: usize, node: usize) -> Option<usize> {
        let (config, (tree, halving)) = (&self.config, &mut self.trees[row]);
        if node == ROOT && tree.nodes[ROOT].visits as usize > config.simulations {
            self.is_waiting[row] = false;
            return None;
        } else if tree.nodes[node].mover.is_none() {
            tree.back_up_ending(&self.game, node);
            return Some(ROOT);
        }
        let place = match config.method {
            Method::Puct => puct::select(tree, node, config),
            Method::Gumbel if node == ROOT => halving.select(tree, config),
            Method::Gumbel => gumbel::select(tree, node, config, &mut self.scratch),
        };
        let known = tree.nodes.len();
        let next = tree.follow(&self.game, node, place);
        if next < known || tree.nodes[next].mover.is_none() {
            return Some(next);
        }
        self.show_leaf(row);
        None
    }

    /// Writes the results, once there are no more leaves.
    ///
    /// # Panics
    /// If a buffer is too short.
    pub fn finish(&mut self, output: SearchOutput<'_>) {
        let (config, width) = (&self.config, self.scratch.len());
        for (row, (tree, halving)) in self.trees.iter_mut().enumerate().take(self.is_waiting.len()) {
            let rank = |place: usize| (tree.edges(ROOT)[place].visits, tree.edges(ROOT)[place].value);
            let best =
                (0..tree.edges(ROOT).len()).reduce(|best, next| if rank(next) > rank(best) { next } else { best });
            let Some(best) = best else {
                output.actions[row] = -1;
                continue;
            };
            let (first, policy) = (row * width, &mut output.policy[row * width..][..width]);
            output.values[row] = tree.nodes[ROOT].mean;
            output.action_values[first..][..width].fill(tree.nodes[ROOT].mean);
            for edge in tree.edges(ROOT) {
                output.visits[first + edge.action as usize] = edge.visits as i32;
                output.action_values[first + edge.action as usize] = edge.value;
                policy[edge.action as usize] = edge.visits as f32;
            }
            let best = match config.method {
                Method::Puct => tree.edges(ROOT)[best].action,
                Method::Gumbel => halving.finish(tree, config, policy),
            };
            let total: f32 = policy.iter().sum();
            policy.iter_mut().for_each(|share| *share /= total);
            let drawn = (config.temperature > 0.0).then(|| draw(policy, config.temperature, &mut tree.rng));
            output.actions[row] = drawn.flatten().map_or(best.into(), |action| action as i64);
        }
    }
}

fn draw(policy: &[f32], temperature: f32, rng: &mut Rng) -> Option<usize> {
    let most = policy.iter().copied().fold(0.0, f32::max);
    let possible = policy.iter().enumerate().filter(|&(_, &share)| share > 0.0);
    let weights = possible.map(|(action, share)| (action, f64::from((share / most).powf(temperature.recip()))));
    let mut left = rng.unit() * weights.clone().map(|(_, weight)| weight).sum::<f64>();
    let is_drawn = |&(_, weight): &(usize, f64)| {
        left -= weight;
        left < 0.0
    };
    weights.clone().find(is_drawn).map(|(action, _)| action)
}
