//! How one cell changes a frontier. Every rule is here.

use super::outlook::Outlook;
use super::plugs::{Kind, Layout, Plug, WEST_SLOT};
use crate::grid::{Grid, Sides, Site, Tint, View, opposite};

/// A cell, in the order of the sweep.
#[derive(Clone, Copy)]
struct Stop {
    site: Site,
    x: usize,
    /// For each way out that is passable, the colour of the end or checkpoint there.
    east: Option<Tint>,
    south: Option<Tint>,
    /// Whether it may be a `┌`.
    can_open: bool,
}

pub(super) struct Machine<'a, const K: usize> {
    pub(super) grid: &'a Grid,
    pub(super) view: View,
    layout: Layout,
    stops: Vec<Stop>,
    /// By tint, the last stop that has it.
    last_stops: Vec<usize>,
    outlook: Outlook,
}

#[inline(always)]
fn blend(a: Tint, b: Tint) -> Option<Tint> {
    (a == 0 || b == 0 || a == b).then_some(a | b)
}

impl<'a, const K: usize> Machine<'a, K> {
    pub(super) fn new(grid: &'a Grid, view: View, layout: Layout) -> Self {
        let (mut stops, mut last_stops) = (Vec::new(), vec![0; grid.ends.len() + 1]);
        for (x, y) in (0..view.height).flat_map(|y| (0..view.width).map(move |x| (x, y))) {
            let (cell, site) = (view.cell(x, y), grid.sites[view.cell(x, y)]);
            let beyond = |side: Sides| (site.exits & side != 0).then(|| grid.sites[grid.step(cell, side)].tint);
            let (east, south) = (beyond(view.east), beyond(view.south));
            last_stops[usize::from(site.tint)] = stops.len();
            stops.push(Stop { site, x, east, south, can_open: site.degree == 2 && east.and(south).is_some() });
        }
        if grid.rules.no_touch && !grid.rules.allow_empty {
            // The cell inside a bend is an end, or bends too, unless it is walled off.
            let inward = opposite(view.east | view.south);
            for number in (0..stops.len()).rev() {
                if stops[number].can_open {
                    let Stop { site, can_open, .. } = stops[number + view.width + 1];
                    stops[number].can_open = site.is_end() || can_open || site.exits & inward != inward;
                }
            }
        }
        Self { grid, view, layout, stops, last_stops, outlook: Outlook::new(grid, &view) }
    }

    pub(super) fn stops(&self) -> usize {
        self.stops.len()
    }

    pub(super) fn column(&self, stop: usize) -> usize {
        self.stops[stop].x
    }

    /// False if a frontier at the start of a row is seen to lead nowhere.
    #[inline]
    pub(super) fn is_promising(&mut self, stop: usize, frontier: &[u64; K]) -> bool {
        self.outlook.is_promising(stop / self.view.width, self.layout.columns(frontier).map(|(_, plug)| plug))
    }

    /// Visits each frontier that can follow, with the links that leave the cell. Straight on comes last.
    #[inline(always)]
    pub(super) fn successors(&self, number: usize, mut frontier: [u64; K], mut visit: impl FnMut([u64; K], Sides)) {
        let (stop, layout) = (&self.stops[number], &self.layout);
        let (west, north) = (layout.get(&frontier, WEST_SLOT), layout.get(&frontier, stop.x + 1));
        let Some(tint) = blend(west.brings(), north.brings()).and_then(|tint| blend(tint, stop.site.tint)) else {
            return;
        };
        let touched = self.touched(stop, &frontier, west, north);
        if tint != 0 && touched.contains(&tint) {
            return;
        }
        layout.set(&mut frontier, WEST_SLOT, Plug::NONE);
        layout.set(&mut frontier, stop.x + 1, Plug::NONE);
        let mut leave = |mut frontier: [u64; K], tint: Tint, south: Kind, east: Kind| {
            let fits = |kind, beyond: Option<Tint>| kind == Kind::Gap || beyond.and_then(|b| blend(b, tint)).is_some();
            if fits(south, stop.south) && fits(east, stop.east) {
                let shown = if south != Kind::Gap || self.grid.rules.no_touch { tint } else { 0 };
                layout.set(&mut frontier, stop.x + 1, Plug::new(south, shown));
                layout.set(&mut frontier, WEST_SLOT, Plug::new(east, if east == Kind::Gap { 0 } else { tint }));
                let side_if = |kind, side| if kind == Kind::Gap { 0 } else { side };
                visit(frontier, side_if(south, self.view.south) | side_if(east, self.view.east));
            }
        };
        let slot = stop.x + 1;
        // An end is a cell that is entered from its mark.
        let (first, second) = match (west.kind(), north.kind(), stop.site.is_end()) {
            (only, Kind::Gap, true) | (Kind::Gap, only, true) => (only, Kind::Rooted),
            (_, _, true) => return,
            (west, north, false) => (west, north),
        };
        match (first, second) {
            (Kind::Gap, Kind::Gap) => {
                if stop.can_open && self.grid.rules.no_touch && tint == 0 {
                    // Touching can only be seen between known colours, so guess one.
                    for guess in self.unfinished(number, &frontier).filter(|guess| !touched.contains(guess)) {
                        leave(frontier, guess, Kind::Open, Kind::Close);
                    }
                } else if stop.can_open {
                    leave(frontier, tint, Kind::Open, Kind::Close);
                }
                if stop.site.degree == 0 || (self.grid.rules.allow_empty && tint == 0) {
                    leave(frontier, 0, Kind::Gap, Kind::Gap);
                }
            }
            (only, Kind::Gap) | (Kind::Gap, only) => {
                if only != Kind::Rooted && tint != west.brings() | north.brings() {
                    self.repoint(
                        &mut frontier,
                        slot,
                        only,
                        if only == Kind::Open { Kind::Close } else { Kind::Open },
                        tint,
                    );
                }
                let ways = [(only, Kind::Gap), (Kind::Gap, only)];
                for (south, east) in if first == Kind::Gap { [ways[1], ways[0]] } else { ways } {
                    leave(frontier, tint, south, east);
                }
            }
            (Kind::Open, Kind::Close) => {}
            (Kind::Rooted, Kind::Rooted) => {
                if self.finish(number, &mut frontier, tint) {
                    leave(frontier, 0, Kind::Gap, Kind::Gap);
                }
            }
            (Kind::Rooted, bracket) | (bracket, Kind::Rooted) => {
                self.repoint(&mut frontier, slot, bracket, Kind::Rooted, tint);
                leave(frontier, tint, Kind::Gap, Kind::Gap);
            }
            (first, second) => {
                self.join_brackets(&mut frontier, slot, first, second, tint);
                leave(frontier, tint, Kind::Gap, Kind::Gap);
            }
        }
    }

    /// The colours that this cell may not have, because it lies beside them with no link.
    #[inline(always)]
    fn touched(&self, stop: &Stop, frontier: &[u64; K], west: Plug, north: Plug) -> [Tint; 2] {
        let is_beside = |side, plug: Plug| {
            self.grid.rules.no_touch && stop.site.beside & opposite(side) != 0 && plug.kind() == Kind::Gap
        };
        [
            if is_beside(self.view.east, west) { self.layout.get(frontier, stop.x).tint() } else { 0 },
            if is_beside(self.view.south, north) { north.tint() } else { 0 },
        ]
    }

    /// Rewrites the partner of a bracket that was at `slot`.
    #[inline(always)]
    fn repoint(&self, frontier: &mut [u64; K], slot: usize, bracket: Kind, kind: Kind, tint: Tint) {
        let partner = self.layout.partner(frontier, slot, bracket);
        self.layout.set(frontier, partner, Plug::new(kind, tint));
    }

    /// Two brackets meet at `slot`, and their partners become a pair.
    #[inline(always)]
    fn join_brackets(&self, frontier: &mut [u64; K], slot: usize, first: Kind, second: Kind, tint: Tint) {
        let near = self.layout.partner(frontier, slot, first);
        let far = self.layout.partner(frontier, if first == second { near } else { slot }, second);
        self.layout.set(frontier, near.min(far), Plug::new(Kind::Open, tint));
        self.layout.set(frontier, near.max(far), Plug::new(Kind::Close, tint));
    }

    /// Forgets a colour whose ends have met. False if a piece of it is left out.
    fn finish(&self, number: usize, frontier: &mut [u64; K], tint: Tint) -> bool {
        let before = *frontier;
        for (slot, plug) in self.layout.columns(&before).filter(|(_, plug)| plug.tint() == tint) {
            if plug.kind() != Kind::Gap {
                return false;
            }
            self.layout.set(frontier, slot, Plug::NONE);
        }
        self.last_stops[usize::from(tint)] <= number
    }

    fn unfinished<'s>(&'s self, number: usize, frontier: &'s [u64; K]) -> impl Iterator<Item = Tint> + 's {
        (1..=self.grid.ends.len() as Tint).filter(move |&tint| {
            self.last_stops[usize::from(tint)] > number
                || self.layout.columns(frontier).any(|(_, plug)| plug == Plug::new(Kind::Rooted, tint))
        })
    }
}
