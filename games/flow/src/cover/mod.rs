//! Path enumeration and exact cover: lists each colour's paths as bitboards, then covers the cells by one path of each.

mod paths;
mod space;

use crate::grid::{Grid, Links};
use crate::search::{Claim, Full, Memory, Search, Step, Ticks};
use bitply_core::{BitGrid, Bitboard, DynBitboard, bitboard};
use bitply_search::{CoverStep, Covers, ExactCover};
use paths::Paths;
#[cfg(feature = "arena")]
pub(crate) use paths::WordHasher;
use space::Space;
use std::hash::Hash;

/// One colour's time slice. Colours with few paths finish first, and so constrain the others.
const TURN: Ticks = 5_000;

/// The pruning rules. They are all on, except for counting and for the benchmark.
#[derive(Clone, Copy)]
pub(crate) struct Pruning {
    /// Skip a path whose body and head were seen. It merges routes, so it cannot count them.
    pub(crate) seen: bool,
    /// Drop one that leaves a cell without enough neighbours.
    pub(crate) isolated: bool,
    /// Drop one that parts a colour's ends, or closes off a region that has none.
    pub(crate) parted: bool,
    /// Treat the cells that only one colour can take as its checkpoints.
    pub(crate) forced: bool,
}

impl Pruning {
    pub(crate) const ALL: Self = Self { seen: true, isolated: true, parted: true, forced: true };
}

pub(crate) fn cover<'a>(grid: &'a Grid, pruning: Pruning, memory: &'a Memory) -> Box<dyn Search + 'a> {
    match grid.width.max(grid.height) {
        ..=8 => Box::new(Cover::new(grid, pruning, Bitboard::<8, 8>::EMPTY, memory)),
        9..=16 => Box::new(Cover::new(grid, pruning, <bitboard!(16, 16)>::EMPTY, memory)),
        _ => {
            let empty =
                DynBitboard::new(grid.width, grid.height).expect("a puzzle is smaller than the largest bitboard");
            Box::new(Cover::new(grid, pruning, empty, memory))
        }
    }
}

struct Cover<'a, G> {
    space: Space<'a, G>,
    colours: Vec<Paths<G>>,
    /// The colours whose paths are not all listed yet. The last has the turn.
    unfinished: Vec<usize>,
    covers: Option<Covers>,
    claim: Claim<'a>,
}

impl<'a, G: BitGrid + Hash> Cover<'a, G> {
    fn new(grid: &'a Grid, pruning: Pruning, empty: G, memory: &'a Memory) -> Self {
        let (space, colours) = (Space::new(grid, pruning, empty), Vec::new());
        Self { space, colours, unfinished: (0..grid.ends.len()).collect(), covers: None, claim: memory.claim() }
    }

    fn work(&mut self, fuel: &mut Ticks) -> Result<Step, Full> {
        while self.colours.len() < self.space.grid.ends.len() {
            self.claim.take(5 * self.space.board_bytes())?;
            self.colours.push(Paths::new(&self.space, self.colours.len()));
            *fuel -= 5 * self.space.grid.sites.len() as Ticks;
            if self.colours.len() == self.space.grid.ends.len() {
                self.force(fuel);
            } else if *fuel < 0 {
                return Ok(Step::Paused);
            }
        }
        while let Some(&colour) = self.unfinished.last() {
            if *fuel < 0 {
                return Ok(Step::Paused);
            }
            let mut turn = TURN;
            let is_finished = self.colours[colour].extend(&self.space, &mut turn, &mut self.claim)?;
            *fuel -= TURN - turn;
            if !is_finished {
                self.unfinished.rotate_right(1);
            } else if self.colours[colour].len() == 0 {
                return Ok(Step::Exhausted);
            } else {
                self.unfinished.pop();
                self.narrow_down(colour, fuel);
            }
        }
        let covers = match &mut self.covers {
            Some(covers) => covers,
            None => {
                let covers = self.problem(fuel)?.covers();
                self.covers.insert(covers)
            }
        };
        let mut work = (*fuel).max(0) as u64 + 1;
        let step = covers.advance(&mut work);
        *fuel = work as Ticks - 1;
        Ok(match step {
            CoverStep::Found(options) => Step::Found(links(self.space.grid, &self.colours, options)),
            CoverStep::Paused => Step::Paused,
            CoverStep::Done => Step::Exhausted,
        })
    }

    /// A finished colour takes no cell that none of its paths has, and the others none that all of them have.
    fn narrow_down(&mut self, colour: usize, fuel: &mut Ticks) {
        if self.space.pruning.forced {
            let taken = self.colours[colour].settle();
            self.unfinished.iter().for_each(|&other| self.colours[other].allowed -= &taken);
            self.force(fuel);
        }
    }

    fn force(&mut self, fuel: &mut Ticks) {
        if !self.space.pruning.forced || self.space.grid.rules.allow_empty {
            return;
        }
        let (mut once, mut twice) = (self.space.empty.clone(), self.space.empty.clone());
        for paths in &self.colours {
            let mut again = once.clone();
            again &= &paths.allowed;
            twice |= &again;
            once |= &paths.allowed;
        }
        for paths in &mut self.colours {
            let mut only = paths.allowed.clone();
            only -= &twice;
            paths.required |= &only;
        }
        *fuel -= (self.colours.len() * self.space.board_bytes()) as Ticks;
    }

    /// The items are the cells. Each colour's ends force one of its paths to be chosen.
    fn problem(&mut self, fuel: &mut Ticks) -> Result<ExactCover, Full> {
        let (grid, options) = (self.space.grid, self.colours.iter().map(Paths::len).sum::<usize>());
        // The list of options doubles as it grows.
        self.claim.take(options * (grid.sites.len() / 4 + 24))?;
        *fuel -= 100 * options as Ticks;
        let mut problem = ExactCover::new(grid.sites.len());
        for (cell, site) in grid.sites.iter().enumerate() {
            if site.degree == 0 || (grid.rules.allow_empty && site.colour_id == 0) {
                problem.set_optional(cell);
            }
        }
        for paths in &self.colours {
            (0..paths.len()).for_each(|number| _ = problem.add_option(paths.cells(number)));
        }
        Ok(problem)
    }
}

fn links<G: BitGrid + Hash>(grid: &Grid, colours: &[Paths<G>], options: &[usize]) -> Links {
    let mut options = options.to_vec();
    options.sort_unstable();
    let mut first = 0;
    let paths = Vec::from_iter(colours.iter().zip(options).map(|(paths, option)| {
        first += paths.len();
        Vec::from_iter(paths.cells(option + paths.len() - first))
    }));
    grid.links_of(paths.iter().map(Vec::as_slice))
}

impl<G: BitGrid + Hash + Send> Search for Cover<'_, G> {
    fn advance(&mut self, fuel: &mut Ticks) -> Step {
        self.work(fuel).unwrap_or(Step::OutOfMemory)
    }
}
