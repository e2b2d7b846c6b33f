//! The ladder's first rungs: exact cover with no pruning, and three ways to hold a path's body.

use crate::cover::WordHasher;
use crate::grid::{Grid, Links};
use bitply_search::ExactCover;
use std::collections::HashSet;
use std::hash::{BuildHasherDefault, Hash};

/// A set of up to 64 cells.
pub(super) trait Body: Clone + Default + Eq + Hash {
    fn has(&self, cell: usize) -> bool;
    fn with(&self, cell: usize) -> Self;
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct SortedTuple(Vec<u8>);

impl Body for SortedTuple {
    fn has(&self, cell: usize) -> bool {
        self.0.binary_search(&(cell as u8)).is_ok()
    }

    fn with(&self, cell: usize) -> Self {
        let (before, after) = self.0.split_at(self.0.partition_point(|&other| usize::from(other) < cell));
        Self([before, &[cell as u8], after].concat())
    }
}

/// A sum of powers of two.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Arithmetic(u64);

static POWERS: std::sync::LazyLock<[u64; 64]> =
    std::sync::LazyLock::new(|| std::array::from_fn(|cell| 2_u64.pow(cell as u32)));

impl Body for Arithmetic {
    fn has(&self, cell: usize) -> bool {
        self.0 / POWERS[cell] % 2 == 1
    }

    fn with(&self, cell: usize) -> Self {
        Self(self.0 + POWERS[cell])
    }
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Bitwise(u64);

impl Body for Bitwise {
    fn has(&self, cell: usize) -> bool {
        self.0 >> cell & 1 == 1
    }

    fn with(&self, cell: usize) -> Self {
        Self(self.0 | 1 << cell)
    }
}

struct Lister<'a, B> {
    grid: &'a Grid,
    trail: Vec<usize>,
    seen: HashSet<(B, usize), BuildHasherDefault<WordHasher>>,
    paths: Vec<Vec<usize>>,
}

impl<B: Body> Lister<'_, B> {
    fn visit(&mut self, body: &B, head: usize, goal: usize) {
        let (grid, body) = (self.grid, body.with(head));
        if !self.seen.insert((body.clone(), head)) {
            return;
        }
        self.trail.push(head);
        if head == goal {
            self.paths.push(self.trail.clone());
        } else {
            for next in grid.neighbours(head, grid.sites[head].exits) {
                if !body.has(next) && (next == goal || !grid.sites[next].is_end()) {
                    self.visit(&body, next, goal);
                }
            }
        }
        self.trail.pop();
    }
}

/// For boards of up to 64 cells with only marks, under the default rules.
pub(super) fn solve<B: Body>(grid: &Grid) -> Option<Links> {
    let mut lister = Lister::<B> { grid, trail: Vec::new(), seen: HashSet::default(), paths: Vec::new() };
    for &[start, goal] in &grid.ends {
        lister.seen.clear();
        lister.visit(&B::default(), start, goal);
    }
    let mut problem = ExactCover::new(grid.sites.len());
    lister.paths.iter().for_each(|path| _ = problem.add_option(path.iter().copied()));
    let cover = problem.covers().next()?;
    Some(grid.links_of(cover.iter().map(|&option| lister.paths[option].as_slice())))
}
