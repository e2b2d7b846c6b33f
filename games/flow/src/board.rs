//! A puzzle under some rules, in the forms that the methods need. Each form is made on first use.

use crate::graph::Graph;
use crate::grid::{Grid, Sides};
use crate::topology::OPPOSITE;
use crate::{Colour, Puzzle, Rules, Solution};
use std::sync::OnceLock;

pub(crate) struct Board<'a> {
    pub(crate) puzzle: &'a Puzzle,
    pub(crate) rules: Rules,
    /// Only a plain board has one.
    pub(crate) grid: Option<Grid>,
    graph: OnceLock<Graph>,
}

impl<'a> Board<'a> {
    pub(crate) fn new(puzzle: &'a Puzzle, rules: Rules) -> Self {
        Self { puzzle, rules, grid: puzzle.is_plain().then(|| Grid::new(puzzle, rules)), graph: OnceLock::new() }
    }

    pub(crate) fn graph(&self) -> &Graph {
        self.graph.get_or_init(|| Graph::new(self.puzzle))
    }

    /// For a search that is planned only for plain boards.
    pub(crate) fn plain(&self) -> &Grid {
        self.grid.as_ref().expect("the board is plain")
    }

    pub(crate) fn cells(&self) -> usize {
        self.puzzle.squares().len()
    }

    pub(crate) fn solution(&self, links: &[Sides]) -> Solution {
        if let Some(grid) = &self.grid {
            return grid.solution(links);
        }
        let path = |colour: &Colour| {
            let (mut path, mut entered) = (vec![colour.ends[0]], None::<usize>);
            loop {
                let cell = path[path.len() - 1];
                let onward =
                    links[cell.y * self.puzzle.width() + cell.x] & !entered.map_or(0, |side| 1 << OPPOSITE[side]);
                // Only a bridge leaves a choice, and there the path goes straight on.
                let side = entered.filter(|side| onward >> side & 1 != 0).unwrap_or(onward.trailing_zeros() as usize);
                if onward == 0 {
                    return path;
                }
                path.extend(self.puzzle.across(cell, side));
                entered = Some(side);
            }
        };
        Solution(self.puzzle.colours().iter().map(path).collect())
    }
}
