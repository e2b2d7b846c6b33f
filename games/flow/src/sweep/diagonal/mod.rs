//! The sweep for paths without tight turns: depth-first search with constraint propagation, an anti-diagonal at a time.

mod allowance;
mod backjump;
mod dead_ends;
mod line;
mod shape;
mod strands;

use crate::grid::{Grid, Links, View};
use crate::search::{Memory, Search, Step, Ticks};
use allowance::Allowance;
use bitply_core::cpu::Avx2;
use bitply_core::{BitGrid, Symmetry};
use dead_ends::{DeadEnds, Fingerprint};
use line::{Line, LineExt};
use shape::{Choices, Diagonal, Entry, Ways};
use std::cmp::Reverse;
use strands::{CHUNK, CLOSE, OPEN, Strand, Strands, rooted};

/// For each word of a line.
const TICKS_PER_DIAGONAL: Ticks = 60;

/// The paths that a sweep looks among.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Family {
    /// Those that fill the board. With no touching and no empty cells, these are all the solutions.
    Filling,
    /// Those that may leave cells empty, but whose bends cannot sink into one.
    ///
    /// Any solution becomes one of these by cutting off its tight turns and sinking its bends, and
    /// both need or leave an empty cell. So if none of these leaves one, they are all the solutions
    /// under any rules.
    Taut,
    /// The taut ones, under a rising allowance of empty cells (iterative deepening). It proves nothing.
    Sparse,
}

/// The board from one of the four corners. Rank 0 has the most marks near it, and is usually the quickest.
pub(crate) fn view_from(grid: &Grid, rank: usize) -> View {
    let (width, height) = (grid.width, grid.height);
    let mut corners = [0, 1, 2, 3].map(|corner| {
        let ends = grid.ends.iter().flatten().map(|&end| Symmetry::ALL[corner].cell(grid.cell(end), width, height));
        (Reverse(ends.map(|end| ((width + height - end.x - end.y) as u64).pow(2)).sum::<u64>()), corner)
    });
    corners.sort_unstable();
    grid.view(Symmetry { transpose: height > width, ..Symmetry::ALL[corners[rank].1] })
}

/// A sweep from the corner of this rank.
pub(crate) fn sweep<'a>(grid: &'a Grid, family: Family, rank: usize, memory: &'a Memory) -> Box<dyn Search + 'a> {
    let view = view_from(grid, rank);
    match view.height {
        ..=64 => Box::new(Sweep::<64, 1>::new(grid, view, family, memory)),
        65..=128 => Box::new(Sweep::<128, 2>::new(grid, view, family, memory)),
        129..=256 => Box::new(Sweep::<256, 4>::new(grid, view, family, memory)),
        _ => Box::new(Sweep::<1024, 16>::new(grid, view, family, memory)),
    }
}

/// A diagonal on the search stack.
#[derive(Clone, Copy, Default)]
struct Level<const W: usize, const N: usize> {
    entry: Entry<W, N>,
    choices: Choices<W, N>,
    /// How many strands leave it.
    strands: usize,
    dead_end: Option<usize>,
    /// How many more cells may stay empty after it, on even diagonals and on odd ones.
    spare: [usize; 2],
}

#[derive(Clone, Copy)]
enum Task<const W: usize, const N: usize> {
    /// Choose which of the cells that nothing enters are `┌`, and which stay empty. The undecided ones are tried first
    /// as they are in `opens`.
    Open { opens: Line<W, N>, undecided: Line<W, N> },
    /// Choose east or south for the others.
    Leave(Ways<W, N>),
}

struct Sweep<'a, const W: usize, const N: usize> {
    grid: &'a Grid,
    view: View,
    family: Family,
    diagonals: Vec<Diagonal<W, N>>,
    levels: Vec<Level<W, N>>,
    /// The strands that leave each diagonal, `room` apart, after an empty list.
    lists: Vec<Strand>,
    room: usize,
    /// The choices still to try, with their diagonals.
    tasks: Vec<(usize, Task<W, N>)>,
    dead_ends: DeadEnds<'a>,
    misses_nothing: bool,
    /// Only for [`Family::Sparse`].
    allowance: Allowance,
}

impl<'a, const W: usize, const N: usize> Sweep<'a, W, N> {
    fn new(grid: &'a Grid, view: View, family: Family, memory: &'a Memory) -> Self {
        let count = view.width + view.height;
        // A diagonal's new strands are added before its finished ones are removed, so a list may hold both sides'
        // links.
        let room = (4 * view.height).next_multiple_of(CHUNK) + CHUNK;
        let diagonals = shape::diagonals(grid, &view, family == Family::Filling);
        let degrees = diagonals.iter().map(|diagonal| 2 * diagonal.plain.count() + diagonal.ends.count());
        let allowance = if family == Family::Sparse { Allowance::new(degrees) } else { Allowance::default() };
        let mut sweep = Self {
            grid,
            view,
            family,
            diagonals,
            levels: vec![Level::default(); count],
            lists: vec![0; count * room],
            room,
            tasks: Vec::with_capacity(2 * count),
            dead_ends: DeadEnds::new(memory.claim()),
            misses_nothing: family == Family::Taut
                || (family == Family::Filling && grid.rules.no_touch && !grid.rules.allow_empty),
            allowance,
        };
        sweep.tasks.push((0, sweep.arrive(0, Entry::default(), Line::EMPTY)));
        sweep
    }

    /// `chained` are the cells that carry on a chain of `┌`.
    #[inline(always)]
    fn arrive(&self, number: usize, entry: Entry<W, N>, chained: Line<W, N>) -> Task<W, N> {
        let here = &self.diagonals[number];
        let unentered = here.plain - entry.any();
        match self.family {
            Family::Filling => Task::Open { opens: unentered, undecided: Line::EMPTY },
            Family::Taut | Family::Sparse => {
                let full = entry.full_blocks(here);
                let undecided = (unentered & here.can_open) - chained - full - full.raised();
                let first = if self.family == Family::Sparse { undecided } else { Line::EMPTY };
                Task::Open { opens: (unentered & chained) | first, undecided }
            }
        }
    }

    /// Charges a diagonal's empty cells to the allowance. Returns whether one more could stay empty, or `None` if they
    /// are too many already.
    #[inline(always)]
    fn charge(&mut self, number: usize, opens: Line<W, N>) -> Option<bool> {
        let mut spare = number.checked_sub(1).map_or(self.allowance.cells, |before| self.levels[before].spare);
        let empties = self.diagonals[number].plain - self.levels[number].entry.any() - opens;
        spare[number % 2] = spare[number % 2].checked_sub(empties.count())?;
        let kept = (spare[0] + spare[1]).checked_sub(self.allowance.held_back[number])?;
        self.levels[number].spare = spare;
        Some(spare[number % 2] > 0 && kept > 0)
    }

    /// Follows first choices, and keeps the others for later. True if that covers the board.
    #[inline(always)]
    fn descend(&mut self, mut number: usize, mut task: Task<W, N>, fuel: &mut Ticks) -> bool {
        loop {
            let mut ways = match task {
                Task::Leave(ways) => ways,
                Task::Open { opens, mut undecided } => {
                    if self.family == Family::Sparse {
                        match self.charge(number, opens) {
                            None => return false,
                            Some(false) => undecided = Line::EMPTY,
                            Some(true) => {}
                        }
                    }
                    while !undecided.is_empty() {
                        let cell = undecided.lowest();
                        undecided ^= cell;
                        self.tasks.push((number, Task::Open { opens: opens ^ cell, undecided }));
                    }
                    *fuel -= TICKS_PER_DIAGONAL * N as Ticks;
                    let Some(ways) = self.enter(number, opens) else { return false };
                    ways
                }
            };
            let Level { entry, choices, .. } = self.levels[number];
            while let Some([straight, bent]) = choices.split(entry, ways) {
                self.tasks.push((number, Task::Leave(bent)));
                ways = straight;
            }
            let chained = entry.full_blocks(&self.diagonals[number]).raised();
            number += 1;
            self.levels[number].entry = choices.exit(ways);
            if number == self.levels.len() - 1 {
                return true;
            }
            task = self.arrive(number, choices.exit(ways), chained);
        }
    }

    #[inline(always)]
    fn enter(&mut self, number: usize, opens: Line<W, N>) -> Option<Ways<W, N>> {
        let Level { entry, spare, .. } = self.levels[number];
        let (choices, ways) = Choices::new(&self.diagonals[number], &self.diagonals[number + 1], entry, opens)?;
        let strands = self.carry_strands(number, entry, opens)?;
        let mut dead_end = None;
        if self.family != Family::Filling || !choices.undecided(ways).is_empty() {
            let print = self.fingerprint(number, opens, strands);
            dead_end = Some(self.dead_ends.add(print, spare[0].min(spare[1]) as u64)?);
        }
        self.levels[number] = Level { entry, choices, strands, dead_end, spare };
        Some(ways)
    }

    /// Lists the strands that leave a diagonal, which are the same whichever way each cell goes.
    #[inline(always)]
    fn carry_strands(&mut self, number: usize, entry: Entry<W, N>, opens: Line<W, N>) -> Option<usize> {
        let len = number.checked_sub(1).map_or(0, |before| self.levels[before].strands);
        let (before, slots) = self.lists[number * self.room..][..2 * self.room].split_at_mut(self.room);
        for start in (0..len).step_by(CHUNK) {
            slots[start..start + CHUNK].copy_from_slice(&before[start..start + CHUNK]);
        }
        let mut strands = Strands { slots, len };
        let ends = self.diagonals[number].ends;
        // From the far end, so that the places of the others stay as they are.
        let mut events = ends | opens | (entry.from_west & entry.from_north);
        while !events.is_empty() {
            let y = events.pop_highest();
            let at = entry.from_west.count_below(y) + entry.from_north.count_below(y);
            if ends.has(y) {
                let colour = rooted(self.grid.sites[self.view.cell(number - y, y)].colour_id);
                if entry.any().has(y) {
                    strands.finish(at, colour).then_some(())?;
                } else {
                    strands.insert(at, [colour]);
                }
            } else if opens.has(y) {
                strands.insert(at, [OPEN, CLOSE]);
            } else {
                strands.join(at).then_some(())?;
            }
        }
        strands.slots[strands.len..][..4].fill(0);
        Some(strands.len)
    }

    #[inline(always)]
    fn fingerprint(&self, number: usize, opens: Line<W, N>, strands: usize) -> Fingerprint {
        let Entry { from_west, from_north } = self.levels[number].entry;
        let lines = from_west.words().iter().chain(from_north.words()).chain(opens.words());
        let print =
            lines.fold(Fingerprint::new(self.allowance.round << 32 | number as u64), |print, &word| print.with(word));
        let (fours, _) = self.lists[(number + 1) * self.room..][..strands + 3].as_chunks::<4>();
        let word = |four: &[Strand; 4]| four.iter().rev().fold(0, |word, &strand| word << 16 | u64::from(strand));
        fours.iter().map(word).fold(print, Fingerprint::with)
    }

    fn links(&self) -> Links {
        let mut links = vec![0; self.grid.sites.len()];
        for (number, level) in self.levels.iter().enumerate() {
            for cell in level.entry.from_west.cells() {
                self.grid.toggle(&mut links, self.view.cell(number - 1 - cell.x, cell.x), self.view.east);
            }
            for cell in level.entry.from_north.cells() {
                self.grid.toggle(&mut links, self.view.cell(number - cell.x, cell.x - 1), self.view.south);
            }
        }
        links
    }

    /// The result to report for a covered board, if any.
    fn judge(&mut self) -> Option<Step> {
        for slot in self.levels.iter().filter_map(|level| level.dead_end) {
            self.dead_ends.revive(slot);
        }
        let (grid, links) = (self.grid, self.links());
        let mut empties = grid.sites.iter().zip(&links).filter(|&(site, &links)| links == 0 && site.degree != 0);
        if self.family != Family::Filling && empties.clone().next().is_some() {
            self.misses_nothing = false;
            if !grid.rules.allow_empty || empties.any(|(site, _)| site.is_checkpoint()) {
                return Some(Step::GaveUp);
            }
        }
        let Some(certain_at) = backjump::certain_at(grid, &self.view, &links) else { return Some(Step::Found(links)) };
        // What is skipped here might have left a cell empty.
        self.misses_nothing &= self.family == Family::Filling;
        self.tasks.retain(|&(number, _)| number <= certain_at);
        None
    }
}

impl<const W: usize, const N: usize> Search for Sweep<'_, W, N> {
    fn advance(&mut self, fuel: &mut Ticks) -> Step {
        // Counting and finding bits is much of the work. The widest lines are too rare to be compiled twice.
        match Avx2::detect() {
            Some(avx2) if N <= 2 => avx2.run(
                #[inline(always)]
                || self.work(fuel),
            ),
            _ => self.work(fuel),
        }
    }
}

impl<const W: usize, const N: usize> Sweep<'_, W, N> {
    #[inline(always)]
    fn work(&mut self, fuel: &mut Ticks) -> Step {
        while *fuel >= 0 {
            let Some((number, task)) = self.tasks.pop() else {
                if self.family == Family::Sparse && self.allowance.widen() {
                    self.tasks.push((0, self.arrive(0, Entry::default(), Line::EMPTY)));
                    continue;
                }
                return if self.misses_nothing { Step::Exhausted } else { Step::GaveUp };
            };
            if self.descend(number, task, fuel) {
                *fuel -= 20 * self.grid.sites.len() as Ticks;
                if let Some(step) = self.judge() {
                    return step;
                }
            }
        }
        Step::Paused
    }
}
