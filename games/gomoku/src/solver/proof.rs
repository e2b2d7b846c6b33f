//! Depth-first proof-number search on a graph of positions.

use super::{Verdict, threats};
use crate::engine::board::Board;
use crate::engine::flags::FIVE;
use crate::engine::fours::AllFours;
use crate::geometry::members;
use crate::{Colour, Point};
use bitply_core::BitGrid;
use std::collections::HashMap;

const NEVER: u32 = u32::MAX;
const UNSEEN: u32 = u32::MAX;
const MOST_EDGES: usize = 16_000_000;
const MOST_NODES: usize = 2_000_000;

/// About how many more leaves it takes to show that the side to move has its way, or that it has not.
#[derive(Clone, Copy)]
struct Effort {
    to_win: u32,
    to_lose: u32,
}

const WON: Effort = Effort { to_win: 0, to_lose: NEVER };
const LOST: Effort = Effort { to_win: NEVER, to_lose: 0 };

#[derive(Clone, Copy)]
struct Edge {
    point: Point,
    /// The child's `to_lose` until it is seen.
    guess: u16,
    child: u32,
}

struct Node {
    effort: Effort,
    edges: Box<[Edge]>,
    /// The defender's other moves have to be refuted too, once these are.
    is_partial: bool,
    /// Once the attacker has won here: the plies to the five, and the edge on the way.
    plies: u32,
    main_edge: Option<Edge>,
}

pub struct Prover<'a> {
    board: &'a mut Board,
    fours: &'a mut AllFours,
    budget: u64,
    attacker: Colour,
    nodes: Vec<Node>,
    numbers: HashMap<u64, u32>,
    edge_count: usize,
}

fn edges(moves: impl IntoIterator<Item = (Point, u32)>) -> Box<[Edge]> {
    moves.into_iter().map(|(point, guess)| Edge { point, guess: guess as u16, child: UNSEEN }).collect()
}

impl<'a> Prover<'a> {
    /// Each search by fours gets this budget.
    pub fn new(board: &'a mut Board, fours: &'a mut AllFours, budget: u64) -> Self {
        Self {
            attacker: board.to_move,
            board,
            fours,
            budget,
            nodes: Vec::new(),
            numbers: HashMap::new(),
            edge_count: 0,
        }
    }

    pub fn prove(mut self) -> Verdict {
        let root = self.node_here();
        self.work(root, Effort { to_win: NEVER, to_lose: NEVER });

        match self.nodes[root].effort {
            Effort { to_win: 0, .. } => Verdict::Win(self.main_line(root)),
            Effort { to_lose: 0, .. } => Verdict::None,
            _ => Verdict::Limit,
        }
    }

    fn main_line(&mut self, mut node: usize) -> Vec<Point> {
        let mut line = Vec::new();
        while let Some(Edge { point, child, .. }) = self.nodes[node].main_edge {
            self.board.play(point);
            line.push(point);
            node = child as usize;
        }
        line.extend(threats::play_out(self.board, self.fours, self.attacker, |_| ()));
        line
    }

    fn node_here(&mut self) -> usize {
        if let Some(&number) = self.numbers.get(&self.board.key) {
            return number as usize;
        }
        let node = self.expand();
        self.fours.tried += 1;
        self.edge_count += node.edges.len();
        self.numbers.insert(self.board.key, self.nodes.len() as u32);
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn expand(&mut self) -> Node {
        let mut node = Node { effort: WON, edges: Box::default(), is_partial: false, plies: 2, main_edge: None };
        let is_threatened = self.board.has(!self.board.to_move, FIVE);
        if self.board.to_move == self.attacker {
            match self.fours.win(self.board, self.budget) {
                Some(win) => return Node { plies: win.plies, ..node },
                None => node.edges = edges(threats::attacks(self.board)),
            }
        } else if is_threatened && !self.board.has(self.board.to_move, FIVE) {
            node.edges = edges(members(&self.board.blocks()).map(|point| (point, 1)));
        } else {
            self.board.pass();
            let threat = self.fours.win(self.board, self.budget).map(|_| threats::replies(self.board, self.fours));
            self.board.pass();
            let Some(replies) = threat.filter(|_| self.fours.win(self.board, self.budget).is_none()) else {
                return node;
            };
            node.edges = edges(members(&self.board.allowed(replies.points & self.board.empty)).map(|point| (point, 1)));
            node.is_partial = replies.is_partial || node.edges.is_empty();
        }
        Node { effort: Effort { to_win: 1, to_lose: 1 }, ..node }
    }

    /// Adds the moves that the node lacks.
    fn widen(&mut self, number: usize) {
        let (mut others, node) = (self.board.allowed(self.board.empty), &mut self.nodes[number]);
        node.edges.iter().for_each(|edge| _ = others.remove(edge.point.cell()));
        node.edges = [std::mem::take(&mut node.edges), edges(members(&others).map(|point| (point, 1)))].concat().into();
        node.is_partial = false;
        self.edge_count += others.count();
    }

    fn effort_after(&self, edge: Edge) -> Effort {
        self.nodes
            .get(edge.child as usize)
            .map_or(Effort { to_win: 1, to_lose: edge.guess.into() }, |child| child.effort)
    }

    /// Works below a node until it is settled, or one of its efforts reaches the limit.
    fn work(&mut self, number: usize, limit: Effort) {
        while self.nodes[number].effort.to_win != 0 && self.nodes[number].effort.to_lose != 0 {
            let (mut effort, mut easiest, mut second) = (LOST, 0, NEVER);
            for (place, &edge) in self.nodes[number].edges.iter().enumerate() {
                let after = self.effort_after(edge);
                second = second.min(after.to_lose.max(effort.to_win));
                if after.to_lose < effort.to_win {
                    (effort.to_win, easiest) = (after.to_lose, place);
                }
                effort.to_lose = effort.to_lose.saturating_add(after.to_win).min(NEVER - 1);
            }
            if effort.to_lose == 0 && self.nodes[number].is_partial {
                self.widen(number);
                continue;
            }
            self.nodes[number].effort = if effort.to_win == 0 { WON } else { effort };
            if effort.to_win == 0 || effort.to_lose == 0 {
                return self.choose_main_edge(number);
            } else if effort.to_win >= limit.to_win || effort.to_lose >= limit.to_lose || self.is_spent() {
                return;
            }
            let edge = self.nodes[number].edges[easiest];
            // Staying a quarter longer than is due saves most of the going back and forth.
            let to_lose = limit.to_win.min(second.saturating_add(second / 4 + 1));
            let to_win = (limit.to_lose - effort.to_lose).saturating_add(self.effort_after(edge).to_win);
            self.board.play(edge.point);
            let child = if edge.child == UNSEEN { self.node_here() } else { edge.child as usize };
            self.nodes[number].edges[easiest].child = child as u32;
            self.work(child, Effort { to_win, to_lose });
            self.board.undo();
        }
    }

    fn is_spent(&self) -> bool {
        self.edge_count > MOST_EDGES || self.nodes.len() > MOST_NODES || self.fours.is_past_limit()
    }

    /// The attacker's quickest proven move, or the defender's slowest. A settled node needs no others.
    fn choose_main_edge(&mut self, number: usize) {
        let (edges, is_attacking) =
            (std::mem::take(&mut self.nodes[number].edges), self.board.to_move == self.attacker);
        let lengths = edges.iter().filter(|&&edge| !is_attacking || self.effort_after(edge).to_lose == 0);
        let lengths = lengths.filter_map(|&edge| Some((self.nodes.get(edge.child as usize)?.plies + 1, edge)));
        let main = if is_attacking { lengths.min_by_key(|main| main.0) } else { lengths.max_by_key(|main| main.0) };
        if let Some((plies, edge)) = main {
            (self.nodes[number].plies, self.nodes[number].main_edge) = (plies, Some(edge));
        }
        self.edge_count -= edges.len();
    }
}
