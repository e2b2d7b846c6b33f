//! The benchmark ladders, on boards made from a seed.

mod bodies;

use crate::cover::{Pruning, cover};
use crate::grid::{Grid, Links};
use crate::search::{Memory, Step, Ticks};
use crate::{Generator, Method, Puzzle, Rules, Solution, Solver, check, reference};
use bitply_arena::bench::{Ladder, Rung, time};
use bitply_core::{Cell, Rng};

const NO_TOUCH: Rules = Rules::DEFAULT.with_no_touch(true);
/// Ways from corner to corner through every cell of an 11x11 board: OEIS A001184.
const CORNER_TO_CORNER: u64 = 1_445_778_936_756_068;

/// Times every rung on one thread. Each board has a solution, which each rung must find and the checker pass.
pub fn ladders(seed: u64) -> Vec<Ladder> {
    let small = Boards::new(6, 4, Rules::DEFAULT, 40, seed);
    let backtracked = time(|| small.puzzles.iter().all(|puzzle| reference::count(puzzle, small.rules, 1) == 1));
    let seen = Pruning { seen: true, isolated: false, parted: false, forced: false };
    let mut rungs = vec![
        small.by_grid("sorted tuples", bodies::solve::<bodies::SortedTuple>),
        small.by_grid("arithmetic bitmaps", bodies::solve::<bodies::Arithmetic>),
        small.by_grid("bitwise bitmaps", bodies::solve::<bodies::Bitwise>),
        small.by_grid("+ no isolated cell", |grid| pruned(grid, Pruning { isolated: true, ..seen })),
        small.by_grid("+ no parted colour", |grid| pruned(grid, Pruning { forced: false, ..Pruning::ALL })),
        small.by_grid("+ forced cells", |grid| pruned(grid, Pruning::ALL)),
        small.rung("plain backtracker", backtracked.0, backtracked.1),
    ];
    rungs.extend(small.by_methods(&[Method::Cover, Method::Sweep, Method::Route, Method::Auto]));
    let open = Boards::new(10, 6, Rules::DEFAULT, 40, seed).by_methods(&[Method::Sweep, Method::Route, Method::Auto]);
    let large = Boards::new(20, 9, Rules::DEFAULT, 100, seed).by_methods(&[Method::Route, Method::Auto]);
    let strict = Boards::new(30, 30, NO_TOUCH, 40, seed).by_methods(&[Method::Sweep, Method::Auto]);
    vec![
        Ladder::race("6x6", rungs),
        Ladder::race("10x10", open),
        Ladder::race("20x20", large),
        Ladder::race("30x30 without touching", strict),
        Ladder::list("count", vec![corner_to_corner()]),
    ]
}

struct Boards {
    puzzles: Vec<Puzzle>,
    rules: Rules,
}

impl Boards {
    fn new(side: usize, colours: usize, rules: Rules, count: u64, seed: u64) -> Self {
        let generator = Generator::new(side, side, rules).and_then(|generator| generator.with_colours(colours));
        let generator = generator.expect("the sizes are valid");
        let made = (0..count).filter_map(|board| generator.generate(&mut Rng::stream(seed, board)));
        Self { puzzles: made.map(|(puzzle, _)| puzzle).collect(), rules }
    }

    fn rung(&self, name: &str, agrees: bool, seconds: f64) -> Rung {
        let speed = self.puzzles.len() as f64 / seconds;
        Rung::new(name, &[("puzzles_per_second", speed)]).checked(agrees, "it did not solve every board")
    }

    fn timed(&self, name: &str, solve: impl Fn(&Puzzle) -> Option<Solution>) -> Rung {
        let (solutions, seconds) = time(|| Vec::from_iter(self.puzzles.iter().map(&solve)));
        let is_valid = |(puzzle, solution): (&Puzzle, Option<Solution>)| {
            solution.is_some_and(|solution| check(puzzle, self.rules, solution.paths()).is_ok())
        };
        self.rung(name, self.puzzles.iter().zip(solutions).all(is_valid), seconds)
    }

    fn by_grid(&self, name: &str, solve: impl Fn(&Grid) -> Option<Links>) -> Rung {
        self.timed(name, |puzzle| {
            let grid = Grid::new(puzzle, self.rules);
            solve(&grid).map(|links| grid.solution(&links))
        })
    }

    fn by_methods(&self, methods: &[Method]) -> Vec<Rung> {
        let rung = |&method: &Method| {
            let solver = Solver { method, ..Solver::new(self.rules) };
            self.timed(&format!("{method:?}").to_lowercase(), |puzzle| solver.solve(puzzle).ok()?)
        };
        methods.iter().map(rung).collect()
    }
}

fn pruned(grid: &Grid, pruning: Pruning) -> Option<Links> {
    let memory = Memory::new(Solver::default().memory);
    let step = cover(grid, pruning, &memory).advance(&mut { Ticks::MAX });
    if let Step::Found(links) = step { Some(links) } else { None }
}

fn corner_to_corner() -> Rung {
    let mut puzzle = Puzzle::new(11, 11).expect("the size is valid");
    puzzle.add_colour("1", [Cell::new(0, 0), Cell::new(10, 10)]).expect("the corners are free");
    let (count, seconds) = time(|| Solver::default().count(&puzzle, None));
    Rung::new("11x11 corner to corner", &[("milliseconds", 1e3 * seconds)])
        .checked(count == Ok(CORNER_TO_CORNER.into()), "it is not the published count")
}
