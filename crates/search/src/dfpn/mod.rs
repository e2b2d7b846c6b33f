//! Depth-first proof-number search (df-pn) with transpositions, initial proof numbers (df-pn+), the 1 + ε trick and
//! dynamic widening.

mod game;

pub use game::GameProof;

use crate::Budget;
use crate::budget::Deadline;
use crate::key_map::KeyMap;

const INFINITE: u32 = u32::MAX;
const UNEXPANDED: u32 = u32::MAX;

/// An AND/OR graph, walked by make and undo, in which the attacker tries to reach a goal. It must have no cycles.
///
/// [`GameProof`] is one for any two-player [`Game`](crate::Game). Implement it to search only forcing moves.
pub trait ProofGraph {
    /// A move of either side.
    type Move: Copy;

    /// A hash of the current position.
    fn key(&self) -> u64;

    /// Whether the current position is an OR node. A side may move several times in a row.
    fn is_attackers_turn(&self) -> bool;

    /// Decides the current position, or visits its moves. With each goes an estimate of the leaves that it takes to
    /// show that the move succeeds for its player: 1 if nothing is known. A side with no move fails.
    fn expand(&mut self, visit: impl FnMut(Self::Move, u16)) -> Expansion;

    /// Visits the moves that a [partial](Expansion::Partial) expansion left out, once all of `tried` have failed.
    fn widen(&mut self, _tried: impl Iterator<Item = Self::Move>, _visit: impl FnMut(Self::Move, u16)) {}

    /// Is told that the current position is proven by its moves, with the first of the principal variation and the
    /// plies to the goal. A graph can keep the attacker's strategy this way, or try such moves first elsewhere.
    fn note_proof(&mut self, _mv: Self::Move, _plies: u32) {}

    /// Makes a move.
    fn play(&mut self, mv: Self::Move);

    /// Takes back the last move.
    fn undo(&mut self);

    /// Whether a limit of the graph's own has been reached.
    fn should_stop(&self) -> bool {
        false
    }
}

/// The result of [`ProofGraph::expand`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expansion {
    /// The attacker reaches the goal within this many plies.
    Proven(u32),
    /// The attacker does not reach it.
    Disproven,
    /// The position is beyond a depth limit. The attacker fails here, but the root can no longer be disproven.
    Horizon,
    /// All moves that matter were visited.
    Complete,
    /// Only the likeliest moves were visited, and [`ProofGraph::widen`] has the rest.
    Partial,
}

/// The result of [`Dfpn::prove`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proof<M> {
    /// The attacker reaches the goal against every defence. This is the principal variation of the proof that was
    /// found, which need not be the shortest.
    Proven(Vec<M>),
    /// The attacker does not.
    Disproven,
    /// A limit was reached first.
    Unknown,
}

/// Depth-first proof-number search: whether one side can force a goal. It suits narrow, uneven trees. Unlike the other
/// searches, it allocates as its graph grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dfpn {
    /// The most positions to store, of about 80 bytes each.
    pub max_nodes: u32,
    /// The most moves of unsolved positions to store, of 8 bytes each if a move has two.
    pub max_edges: usize,
}

impl Default for Dfpn {
    fn default() -> Self {
        Self { max_nodes: 2_000_000, max_edges: 16_000_000 }
    }
}

impl Dfpn {
    /// Solves the graph's current position, and leaves the graph there. The budget's count is of expanded positions.
    pub fn prove<P: ProofGraph>(&self, graph: &mut P, budget: Budget) -> Proof<P::Move> {
        self.resume(&mut DfpnTable::default(), graph, budget)
    }

    /// The same, going on from what earlier calls with this table found. They must have had the same graph and position.
    pub fn resume<P: ProofGraph>(
        &self,
        table: &mut DfpnTable<P::Move>,
        graph: &mut P,
        budget: Budget,
    ) -> Proof<P::Move> {
        let mut prover = Prover {
            graph,
            deadline: budget.start(&|| false),
            max_nodes: budget.max_count().saturating_add(table.nodes.len() as u64).min(self.max_nodes.into()) as usize,
            max_edges: self.max_edges,
            table,
            new_edges: Vec::new(),
        };
        let root = prover.find_or_expand();
        prover.search(root, Numbers { proof: INFINITE, disproof: INFINITE });

        match prover.table.nodes[root].numbers {
            Numbers { proof: 0, .. } => Proof::Proven(prover.principal_variation(root)),
            Numbers { disproof: 0, .. } if !prover.table.met_horizon => Proof::Disproven,
            _ => Proof::Unknown,
        }
    }
}

/// The positions that a [`Dfpn`] has expanded.
pub struct DfpnTable<M> {
    nodes: Vec<Node<M>>,
    indices: KeyMap<u32>,
    edge_count: usize,
    met_horizon: bool,
}

impl<M> Default for DfpnTable<M> {
    fn default() -> Self {
        Self { nodes: Vec::new(), indices: KeyMap::default(), edge_count: 0, met_horizon: false }
    }
}

/// Proof and disproof numbers: estimates of the leaves still to solve to show that a side succeeds, or that it fails.
#[derive(Clone, Copy)]
struct Numbers {
    proof: u32,
    disproof: u32,
}

impl Numbers {
    const PROVEN: Self = Self { proof: 0, disproof: INFINITE };
    const DISPROVEN: Self = Self { proof: INFINITE, disproof: 0 };

    fn is_solved(self) -> bool {
        self.proof == 0 || self.disproof == 0
    }

    /// Converts between the attacker's view and a side's own, in which the numbers are known as φ and δ.
    fn for_side(self, is_attacker: bool) -> Self {
        if is_attacker { self } else { Self { proof: self.disproof, disproof: self.proof } }
    }
}

#[derive(Clone, Copy)]
struct Edge<M> {
    mv: M,
    /// The mover's proof number until the child is expanded.
    estimate: u16,
    child: u32,
}

impl<M> Edge<M> {
    fn new(mv: M, estimate: u16) -> Self {
        Self { mv, estimate: estimate.max(1), child: UNEXPANDED }
    }
}

struct Node<M> {
    /// In the attacker's view.
    numbers: Numbers,
    edges: Box<[Edge<M>]>,
    is_partial: bool,
    /// Once proven: the plies to the goal, and the first edge on the way.
    plies: u32,
    principal_edge: Option<Edge<M>>,
}

struct Prover<'a, P: ProofGraph> {
    graph: &'a mut P,
    deadline: Deadline<'a>,
    max_nodes: usize,
    max_edges: usize,
    table: &'a mut DfpnTable<P::Move>,
    new_edges: Vec<Edge<P::Move>>,
}

impl<P: ProofGraph> Prover<'_, P> {
    fn find_or_expand(&mut self) -> usize {
        let key = self.graph.key();
        if let Some(&index) = self.table.indices.get(&key) {
            return index as usize;
        }
        self.new_edges.clear();
        let expansion = self.graph.expand(|mv, estimate| self.new_edges.push(Edge::new(mv, estimate)));
        let (numbers, plies) = match expansion {
            Expansion::Proven(plies) => (Numbers::PROVEN, plies),
            Expansion::Disproven | Expansion::Horizon => (Numbers::DISPROVEN, 0),
            Expansion::Complete | Expansion::Partial => (Numbers { proof: 1, disproof: 1 }, 0),
        };
        self.table.met_horizon |= expansion == Expansion::Horizon;
        self.table.edge_count += self.new_edges.len();
        self.table.indices.insert(key, self.table.nodes.len() as u32);
        self.table.nodes.push(Node {
            numbers,
            edges: self.new_edges.as_slice().into(),
            is_partial: expansion == Expansion::Partial,
            plies,
            principal_edge: None,
        });
        self.table.nodes.len() - 1
    }

    fn widen(&mut self, index: usize) {
        let node = &mut self.table.nodes[index];
        self.new_edges.clear();
        let tried = node.edges.iter().map(|edge| edge.mv);
        self.graph.widen(tried, |mv, estimate| self.new_edges.push(Edge::new(mv, estimate)));
        node.edges = [&node.edges[..], &self.new_edges].concat().into();
        node.is_partial = false;
        self.table.edge_count += self.new_edges.len();
    }

    /// The child's numbers, in the view of the side that moves along the edge.
    fn numbers_after(&self, edge: Edge<P::Move>, is_attacker: bool) -> Numbers {
        let unexpanded = Numbers { proof: edge.estimate.into(), disproof: 1 };
        self.table.nodes.get(edge.child as usize).map_or(unexpanded, |child| child.numbers.for_side(is_attacker))
    }

    /// Searches below a node until it is solved, or a number reaches its threshold. Those are in the attacker's view.
    fn search(&mut self, index: usize, thresholds: Numbers) {
        if self.table.nodes[index].numbers.is_solved() {
            return;
        }
        let is_attacker = self.graph.is_attackers_turn();
        let thresholds = thresholds.for_side(is_attacker);
        loop {
            // For the mover, the proof number is the children's minimum and the disproof number is their sum.
            let mut numbers = Numbers::DISPROVEN;
            let mut most_proving = 0;
            let mut second_proof = INFINITE;
            for (place, &edge) in self.table.nodes[index].edges.iter().enumerate() {
                let child = self.numbers_after(edge, is_attacker);
                second_proof = second_proof.min(child.proof.max(numbers.proof));
                if child.proof < numbers.proof {
                    numbers.proof = child.proof;
                    most_proving = place;
                }
                numbers.disproof = numbers.disproof.saturating_add(child.disproof).min(INFINITE - 1);
            }
            if numbers.proof == 0 {
                numbers = Numbers::PROVEN;
            } else if numbers.disproof == 0 && self.table.nodes[index].is_partial {
                self.widen(index);
                continue;
            }
            self.table.nodes[index].numbers = numbers.for_side(is_attacker);
            if numbers.is_solved() {
                return self.keep_principal_edge(index, is_attacker);
            }
            if numbers.proof >= thresholds.proof || numbers.disproof >= thresholds.disproof || self.should_stop() {
                return;
            }

            let edge = self.table.nodes[index].edges[most_proving];
            let child_disproof = self.numbers_after(edge, is_attacker).disproof;
            let child_thresholds = Numbers {
                // The 1 + ε trick, with ε = 1/4, saves most of the switching between siblings.
                proof: thresholds.proof.min(second_proof.saturating_add(second_proof / 4 + 1)),
                disproof: (thresholds.disproof - numbers.disproof).saturating_add(child_disproof),
            };
            self.graph.play(edge.mv);
            let child = if edge.child == UNEXPANDED { self.find_or_expand() } else { edge.child as usize };
            self.table.nodes[index].edges[most_proving].child = child as u32;
            self.search(child, child_thresholds.for_side(is_attacker));
            self.graph.undo();
        }
    }

    fn should_stop(&self) -> bool {
        self.table.edge_count > self.max_edges
            || self.table.nodes.len() >= self.max_nodes
            || self.graph.should_stop()
            || self.deadline.has_passed()
    }

    /// Frees a solved node's edges, except the attacker's quickest proven move or the defender's slowest.
    fn keep_principal_edge(&mut self, index: usize, is_attacker: bool) {
        let edges = std::mem::take(&mut self.table.nodes[index].edges);
        self.table.edge_count -= edges.len();
        let proven = edges.iter().filter_map(|&edge| {
            let child = self.table.nodes.get(edge.child as usize)?;
            (child.numbers.proof == 0).then_some((child.plies + 1, edge))
        });
        let principal = if is_attacker { proven.min_by_key(|pair| pair.0) } else { proven.max_by_key(|pair| pair.0) };
        if let Some((plies, edge)) = principal {
            self.table.nodes[index].plies = plies;
            self.table.nodes[index].principal_edge = Some(edge);
            if self.table.nodes[index].numbers.proof == 0 {
                self.graph.note_proof(edge.mv, plies);
            }
        }
    }

    fn principal_variation(&self, root: usize) -> Vec<P::Move> {
        let next = |edge: &Edge<P::Move>| self.table.nodes[edge.child as usize].principal_edge;
        std::iter::successors(self.table.nodes[root].principal_edge, next).map(|edge| edge.mv).collect()
    }
}
