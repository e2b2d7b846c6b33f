//! A time-sliced algorithm portfolio. Slices are counted in work and their results are taken in order, so a run repeats
//! exactly, on any number of threads.

use crate::board::Board;
use crate::cover::{Pruning, cover};
use crate::grid::Links;
use crate::obstacles::Obstacles;
use crate::route::Route;
use crate::search::{Memory, Search, Step, Ticks};
use crate::sweep::diagonal::{self, Family};
use crate::sweep::rows::{self, Order};
use crate::{Count, NoAnswer};

/// The bounds on a time slice for each unit of share. Slices lengthen as the run goes on.
const TURN: (Ticks, Ticks) = (2_000, 50_000);
/// Between those, a slice is the work so far over this.
const SLICE_DIVISOR: Ticks = 256;
/// The least work that the incomplete searches get, once the complete ones are out of memory.
const GRACE: Ticks = 500_000_000;

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Obstacles,
    Diagonal(Family, usize),
    Rows(Order, usize),
    Cover(Pruning),
    Route(u64),
    /// A search of the board's graph. It is named by a function, so that a bundle that plans none leaves them out.
    Graph {
        start: Start,
        is_complete: bool,
    },
}

pub(crate) type Start = for<'a> fn(&'a Board<'a>, &'a Memory) -> Box<dyn Search + 'a>;

/// A search, its share of the work, and how much the others do before it joins them.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) kind: Kind,
    pub(crate) share: Ticks,
    pub(crate) start: Ticks,
}

struct Runner<'a> {
    entry: Entry,
    search: Option<Box<dyn Search + 'a>>,
    fuel: Ticks,
    found: u64,
    /// The result of its next turn, if another thread has taken that already.
    ready: Option<(Step, Ticks)>,
}

impl<'a> Runner<'a> {
    /// Returns the work done too.
    fn take_turn(&mut self, board: &'a Board, memory: &'a Memory, slice: Ticks) -> (Step, Ticks) {
        if self.fuel < 0 {
            self.fuel += self.entry.share * slice;
        }
        let (kind, before) = (self.entry.kind, self.fuel);
        let step = self.search.get_or_insert_with(|| kind.start(board, memory)).advance(&mut self.fuel);
        (step, before - self.fuel)
    }
}

pub(crate) enum Event {
    /// A solution, and how many different ones its finder has now.
    Found(Links, u64),
    Total(Count),
}

pub(crate) struct Portfolio<'a> {
    board: &'a Board<'a>,
    memory: &'a Memory,
    runners: Vec<Runner<'a>>,
    turn: usize,
    pub(crate) spent: Ticks,
    /// When the last search ran out of memory.
    full_at: Option<Ticks>,
    threads: usize,
}

impl<'a> Portfolio<'a> {
    pub(crate) fn new(board: &'a Board, memory: &'a Memory, entries: Vec<Entry>, threads: usize) -> Self {
        let runners =
            entries.into_iter().map(|entry| Runner { entry, search: None, fuel: -1, found: 0, ready: None }).collect();
        Self { board, memory, runners, turn: 0, spent: 0, full_at: None, threads }
    }

    /// Gives one search its turn.
    pub(crate) fn step(&mut self) -> Result<Option<Event>, NoAnswer> {
        if self.turn >= self.runners.len() {
            self.next_round()?;
        }
        let (board, memory, runner) = (self.board, self.memory, &mut self.runners[self.turn]);
        if runner.entry.start > self.spent {
            self.turn += 1;
            return Ok(None);
        }
        let (kind, slice) = (runner.entry.kind, (self.spent / SLICE_DIVISOR).clamp(TURN.0, TURN.1));
        let (step, work) = runner.ready.take().unwrap_or_else(|| runner.take_turn(board, memory, slice));
        self.spent += work;
        match step {
            Step::Paused => self.turn += 1,
            Step::Found(links) => {
                let may_repeat = matches!(kind, Kind::Route(_) | Kind::Diagonal(Family::Sparse, _));
                runner.found = if may_repeat { 1 } else { runner.found + 1 };
                self.turn += usize::from(runner.fuel < 0);
                return Ok(Some(Event::Found(links, runner.found)));
            }
            Step::Exhausted => return Ok(Some(Event::Total(runner.found.into()))),
            Step::Counted(count) => return Ok(Some(Event::Total(count))),
            Step::GaveUp | Step::OutOfMemory => {
                self.runners.remove(self.turn);
                if let Step::OutOfMemory = step {
                    self.full_at = Some(self.spent);
                } else if let Kind::Diagonal(family, _) = kind {
                    // From another corner, it would come to the same.
                    self.runners.retain(|other| !matches!(other.entry.kind, Kind::Diagonal(same, _) if same == family));
                }
            }
        }
        Ok(None)
    }

    fn next_round(&mut self) -> Result<(), NoAnswer> {
        let rules = self.board.rules;
        let is_incomplete = |kind| match kind {
            Kind::Diagonal(family, _) => family != Family::Filling || !rules.no_touch || rules.allow_empty,
            Kind::Graph { is_complete, .. } => !is_complete,
            _ => false,
        };
        let is_tabled = |runner: &Runner| {
            matches!(runner.entry.kind, Kind::Rows(..) | Kind::Cover(_) | Kind::Graph { is_complete: true, .. })
        };
        if self.full_at.is_some_and(|full_at| self.spent > 3 * full_at + GRACE) && !self.runners.iter().any(is_tabled) {
            self.runners.retain(|runner| !is_incomplete(runner.entry.kind));
        }
        let Some(first_start) = self.runners.iter().map(|runner| runner.entry.start).min() else {
            return Err(match self.full_at {
                Some(_) => NoAnswer::Memory,
                None if self.board.grid.is_none() => NoAnswer::Unsuited,
                None => NoAnswer::GaveUp,
            });
        };
        self.turn = 0;
        self.spent = self.spent.max(first_start);
        // Once slices have their full length, no turn depends on those before it.
        if self.threads > 1 && self.spent / SLICE_DIVISOR >= TURN.1 {
            #[cfg(feature = "threads")]
            self.take_turns_at_once();
        }
        Ok(())
    }

    /// Takes the turns of a round on several threads, the longest first.
    #[cfg(feature = "threads")]
    fn take_turns_at_once(&mut self) {
        let Self { board, memory, spent, threads, .. } = *self;
        // A runner that was passed over in the last round still has that turn's result.
        let is_due = |runner: &&mut Runner| runner.entry.start <= spent && runner.ready.is_none();
        let mut due = Vec::from_iter(self.runners.iter_mut().filter(is_due));
        due.sort_by_key(|runner| runner.entry.share);
        let (helpers, due) = (threads.min(due.len()), std::sync::Mutex::new(due));
        let next = || due.lock().ok()?.pop();
        let work = || std::iter::from_fn(next).for_each(|it| it.ready = Some(it.take_turn(board, memory, TURN.1)));
        std::thread::scope(|scope| {
            // If no thread can be started, this one does it all.
            (1..helpers).for_each(|_| _ = std::thread::Builder::new().spawn_scoped(scope, work));
            work();
        });
    }
}

impl Kind {
    fn start<'a>(self, board: &'a Board, memory: &'a Memory) -> Box<dyn Search + 'a> {
        match self {
            Self::Graph { start, .. } => start(board, memory),
            Self::Obstacles => Box::new(Obstacles(board.plain())),
            Self::Diagonal(family, rank) => diagonal::sweep(board.plain(), family, rank, memory),
            Self::Rows(order, rank) => rows::sweep(board.plain(), order, rank, memory),
            Self::Cover(pruning) => cover(board.plain(), pruning, memory),
            Self::Route(seed) => Box::new(Route::new(board.plain(), seed)),
        }
    }
}

/// A search that gives up takes its family along, and the runners that then move up are passed over once.
#[cfg(feature = "unit-tests")]
pub(crate) fn a_turn_that_was_taken_early_is_never_lost() {
    let puzzle: crate::Puzzle = "a...\n....\n....\n..a.".parse().unwrap();
    let (board, memory) = (Board::new(&puzzle, crate::Rules::DEFAULT), Memory::new(1 << 30));
    let kinds = [Kind::Diagonal(Family::Filling, 0), Kind::Diagonal(Family::Filling, 1), Kind::Rows(Order::Depth, 0)];
    let [alone, together] = [1, 2].map(|threads| {
        let entries = kinds.map(|kind| Entry { kind, share: 1, start: SLICE_DIVISOR * TURN.1 });
        let mut portfolio = Portfolio::new(&board, &memory, entries.to_vec(), threads);
        portfolio.next_round().unwrap();
        portfolio.turn = 1;
        std::iter::repeat_with(|| portfolio.step().unwrap()).find_map(|event| match event? {
            Event::Total(count) => Some(count),
            Event::Found(..) => None,
        })
    });
    let count = crate::reference::count(&puzzle, crate::Rules::DEFAULT, u64::MAX);
    assert!(count > 0 && alone == Some(count.into()) && together == alone, "{count} {alone:?} {together:?}");
}
