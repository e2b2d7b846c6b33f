//! The solver's VCF search, with a transposition table and a limit of plies.

use crate::Point;
use crate::engine::are_in_line;
use crate::engine::board::Board;
use crate::engine::flags::{FIVE, FOUR_PLUS, FOUR_THREE};
use crate::engine::vcf::{Win, try_four, win_or_fours};
use crate::geometry::members;
use bitply_core::hash::mix;
use bitply_search::KeyMap;
use std::time::Instant;

/// The table of failures starts small, so that an easy position costs little, and grows with the nodes.
const TABLE_ENTRIES: (usize, usize) = (1 << 12, 1 << 22);
/// A limit of plies that no game reaches. An entry's low bits hold the limit.
pub const ANY_PLIES: u32 = 511;

/// Which fours a search tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fours {
    /// Each depends on the one before, by being in line with it.
    InLine,
    All,
}

pub struct VcfSolver {
    pub wins: KeyMap<Win>,
    /// A position's key, with the plies within which it has no win in the low bits.
    failures: Vec<u64>,
    /// The fours of all positions on the way from the root, each after its rank.
    fours: Vec<(u8, Point)>,
    deadline: Option<Instant>,
    pub should_stop: Box<dyn Fn() -> bool + Send + Sync>,
    max_nodes: u64,
    /// The fours that this search may still try. A failure proves nothing once it is 0.
    budget: u64,
    next_poll: u64,
    pub is_past_limit: bool,
    pub nodes: u64,
    /// Set when a search fails because its budget or the time ran out.
    pub was_cut_short: bool,
}

impl VcfSolver {
    pub fn new(deadline: Option<Instant>, max_nodes: u64) -> Self {
        Self {
            wins: KeyMap::default(),
            failures: vec![0; TABLE_ENTRIES.0],
            fours: Vec::new(),
            deadline,
            should_stop: Box::new(|| false),
            max_nodes,
            budget: 0,
            next_poll: 0,
            is_past_limit: false,
            nodes: 0,
            was_cut_short: false,
        }
    }

    /// Adds to the nodes, and now and then looks at the limits.
    #[inline]
    pub fn count(&mut self, nodes: u64) {
        self.nodes += nodes;
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    pub fn is_out_of_time(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline) || (self.should_stop)()
    }

    pub fn nodes_left(&self) -> u64 {
        self.max_nodes.saturating_sub(self.nodes)
    }

    #[cold]
    fn poll(&mut self) {
        const MOST_WINS: usize = 3_000_000;
        self.next_poll = (self.nodes + 256).min(self.max_nodes);
        self.is_past_limit = self.nodes >= self.max_nodes || self.wins.len() > MOST_WINS || self.is_out_of_time();
        if self.nodes > 16 * self.failures.len() as u64 && self.failures.len() < TABLE_ENTRIES.1 {
            self.failures = vec![0; 4 * self.failures.len()];
        }
    }

    /// A win within so many plies, if one is found among `budget` fours.
    pub fn win(&mut self, board: &mut Board, fours: Fours, plies: u32, budget: u64) -> Option<Win> {
        self.budget = budget;
        let win = self.search(board, None, fours, plies);
        self.was_cut_short |= win.is_none() && self.budget == 0;
        win
    }

    /// The next move of a win that has been found.
    pub fn known_win(&self, board: &mut Board) -> Option<Win> {
        win_or_fours(board).unwrap_or_else(|_| self.wins.get(&board.key).copied())
    }

    fn search(&mut self, board: &mut Board, last: Option<Point>, kind: Fours, plies: u32) -> Option<Win> {
        let fours = match win_or_fours(board) {
            Ok(win) => return win.filter(|win| win.plies <= plies),
            Err(_) if plies < 3 => return None,
            Err(fours) => fours,
        };
        let (attacker, start, is_forced) = (board.to_move, self.fours.len(), board.has(!board.to_move, FIVE));
        let is_near = |point: Point| is_forced || last.is_none_or(|last| are_in_line(point, last));
        for point in members(&fours).filter(|&point| kind == Fours::All || is_near(point)) {
            let flags = board.all_flags(point, attacker);
            let lacks = |flag: u8| u8::from(flags & flag == 0);
            self.fours.push((4 * lacks(FOUR_THREE) + 2 * u8::from(!is_near(point)) + lacks(FOUR_PLUS), point));
        }
        if self.fours.len() == start {
            return None;
        }
        let key = match kind {
            Fours::All => board.key,
            Fours::InLine => board.key ^ mix(!last.map_or(0, |last| 1 + last.number() as u64) << 1),
        };
        let slot = |failures: &[u64]| (key >> 32) as usize & (failures.len() - 1);
        let entry = self.failures[slot(&self.failures)];
        let has_failed = (entry ^ key) <= ANY_PLIES.into() && entry as u32 & ANY_PLIES >= plies;
        let mut win = self.wins.get(&board.key).copied().filter(|win| win.plies <= plies);
        if win.is_none() && !has_failed {
            self.fours[start..].sort_unstable();
            win = (start..self.fours.len()).find_map(|index| {
                self.budget = self.budget.checked_sub(1).filter(|_| !self.is_past_limit).unwrap_or(0);
                if self.budget == 0 {
                    return None;
                }
                self.count(1);
                let point = self.fours[index].1;
                try_four(board, point, |board| self.search(board, Some(point), kind, fewer(plies, 2)))
            });
            match win {
                Some(win) => _ = self.wins.insert(board.key, win),
                None if self.budget > 0 => {
                    let slot = slot(&self.failures);
                    self.failures[slot] = key & !u64::from(ANY_PLIES) | u64::from(plies);
                }
                None => {}
            }
        }
        self.fours.truncate(start);
        win
    }
}

/// What is left of a limit after so many plies.
pub fn fewer(limit: u32, plies: u32) -> u32 {
    if limit == ANY_PLIES { limit } else { limit.saturating_sub(plies) }
}
