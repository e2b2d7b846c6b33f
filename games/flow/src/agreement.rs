//! Every method against the backtracker, on small random boards under every rule.

use crate::board::Board;
use crate::cdcl::{self, Scope};
use crate::obstacles::Parity;
use crate::portfolio::{Entry, Event, Kind, Portfolio, Start};
use crate::search::Memory;
use crate::sweep::diagonal::Family;
use crate::sweep::graph;
use crate::sweep::rows::Order;
use crate::{Generator, Method, NoAnswer, Puzzle, Rules, Solver, Tile, Topology, check, reference};
use bitply_core::{Cell, Rng};
use std::collections::HashSet;

const NO_TOUCH: Rules = Rules::DEFAULT.with_no_touch(true);
const EVERY_RULE: [Rules; 4] =
    [Rules::DEFAULT, NO_TOUCH, Rules::DEFAULT.with_allow_empty(true), NO_TOUCH.with_allow_empty(true)];

fn solver(rules: Rules, method: Method) -> Solver {
    Solver { method, ..Solver::new(rules) }
}

fn pick<T: Copy>(items: &[T], rng: &mut Rng) -> T {
    items[rng.below(items.len() as u32) as usize]
}

/// Marks thrown at random, which seldom have a solution, or made from one. Then tiles, walls and checkpoints.
fn random_puzzle(rng: &mut Rng) -> Puzzle {
    let (width, height) =
        pick(&[(1, 6), (2, 1), (2, 7), (3, 3), (3, 4), (4, 4), (5, 4), (3, 7), (5, 5), (6, 4), (9, 2)], rng);
    let (width, height) = pick(&[(width, height), (height, width)], rng);
    let colours = (1 + rng.below(4) as usize).min(width * height / 2);
    let mut puzzle = Puzzle::new(width, height).unwrap();
    let cells = Vec::from_iter(puzzle.cells());
    match rng.below(3) {
        0 => (0..colours)
            .for_each(|mark| _ = puzzle.add_colour(&mark.to_string(), [pick(&cells, rng), pick(&cells, rng)])),
        1 => {
            puzzle = Generator::new(width, height, Rules::DEFAULT)
                .unwrap()
                .with_colours(colours)
                .unwrap()
                .generate(rng)
                .unwrap()
                .0
        }
        _ => puzzle = Generator::new(width, height, NO_TOUCH).unwrap().generate(rng).unwrap().0,
    }
    for _ in 0..pick(&[0, 1, 2, 4], rng) {
        let cell = pick(&cells, rng);
        _ = match rng.below(6) {
            0 | 1 => puzzle.set_tile(cell, pick(&[Tile::Blocker, Tile::Horizontal, Tile::Vertical], rng)),
            2 | 3 => puzzle.add_checkpoint(cell, rng.below(colours as u32) as usize),
            4 => puzzle.add_wall(cell, Cell::new(cell.x + 1, cell.y)),
            _ => puzzle.add_wall(cell, Cell::new(cell.x, cell.y + 1)),
        };
    }
    puzzle
}

fn cases(seed: u64, boards: u64) -> impl Iterator<Item = (Puzzle, Rules, u64)> {
    (0..boards).flat_map(move |board| {
        let puzzle = random_puzzle(&mut Rng::stream(seed, board));
        EVERY_RULE.map(|rules| (puzzle.clone(), rules, reference::count(&puzzle, rules, u64::MAX)))
    })
}

pub(crate) fn exact_methods_agree_on_solvability_and_count() {
    let mut tally = [0; 3];
    for (puzzle, rules, count) in cases(1, 1_500) {
        tally[count.min(2) as usize] += 1;
        for method in [Method::Auto, Method::Cover, Method::Sweep] {
            let (solver, context) = (solver(rules, method), (method, rules, &puzzle));
            assert_eq!(solver.solve(&puzzle).map(|found| found.is_some()), Ok(count > 0), "{context:?}");
            assert_eq!(solver.count(&puzzle, None), Ok(count.into()), "{context:?}");
            for most in [2, 50] {
                assert_eq!(solver.count(&puzzle, Some(most)), Ok(count.min(most).into()), "{context:?}");
            }
        }
    }
    assert!(tally.iter().all(|&boards| boards > 500), "none, one and many solutions: {tally:?}");
}

pub(crate) fn routing_solves_what_has_a_solution_and_claims_nothing_else() {
    let mut unsolvable = 0;
    for (puzzle, rules, count) in cases(2, 400) {
        unsolvable += usize::from(count == 0);
        if count > 0 || unsolvable < 40 {
            let expected = if count > 0 { Ok(true) } else { Err(NoAnswer::GaveUp) };
            assert_eq!(
                solver(rules, Method::Route).solve(&puzzle).map(|found| found.is_some()),
                expected,
                "{rules:?} {puzzle:?}"
            );
        }
    }
}

/// The total that one search arrives at alone, if any. What it finds on the way must be valid and new.
fn total_alone(puzzle: &Puzzle, rules: Rules, kind: Kind) -> Option<u64> {
    let (board, memory, mut found) = (Board::new(puzzle, rules), Memory::new(1 << 30), HashSet::new());
    let mut portfolio = Portfolio::new(&board, &memory, vec![Entry { kind, share: 1, start: 0 }], 1);
    loop {
        match portfolio.step().ok()? {
            Some(Event::Total(count)) => return count.to_u64(),
            Some(Event::Found(links, _)) => {
                assert_eq!(check(puzzle, rules, board.solution(&links).paths()), Ok(()));
                assert!(found.insert(links));
            }
            None => {}
        }
    }
}

/// In a portfolio, the quickest search would hide the others' mistakes.
pub(crate) fn each_sweep_alone_from_each_side_has_the_count_or_claims_none() {
    let mut proofs = [0; 2];
    for (rank, (puzzle, rules, count)) in cases(3, 1_500).enumerate().map(|(number, case)| (number / 4 % 4, case)) {
        let total = |kind| total_alone(&puzzle, rules, kind);
        for order in [Order::Depth, Order::Breadth] {
            assert_eq!(total(Kind::Rows(order, rank)), Some(count), "{rules:?} {puzzle:?}");
        }
        let filling = total(Kind::Diagonal(Family::Filling, rank));
        assert_eq!(filling, (rules == NO_TOUCH).then_some(count), "{rules:?} {puzzle:?}");
        for (proofs, kind) in proofs.iter_mut().zip([Kind::Diagonal(Family::Taut, rank), Kind::Obstacles]) {
            assert!(total(kind).inspect(|_| *proofs += 1).is_none_or(|total| total == count), "{rules:?} {puzzle:?}");
        }
    }
    assert!(proofs.iter().all(|&proofs| proofs > 1_000), "{proofs:?}");
}

pub(crate) fn the_two_sweeps_agree_on_boards_too_large_for_the_backtracker() {
    let mut settled = 0;
    for seed in 0..100 {
        let (puzzle, _) = Generator::new(9, 8, NO_TOUCH).unwrap().generate(&mut Rng::new(seed)).unwrap();
        let by_rows = |rules| total_alone(&puzzle, rules, Kind::Rows(Order::Breadth, 0));
        assert_eq!(total_alone(&puzzle, NO_TOUCH, Kind::Diagonal(Family::Filling, 0)), by_rows(NO_TOUCH));
        if let Some(total) = total_alone(&puzzle, Rules::DEFAULT, Kind::Diagonal(Family::Taut, 0)) {
            assert_eq!(Some(total), by_rows(Rules::DEFAULT.with_allow_empty(true)));
            settled += 1;
        }
    }
    assert!(settled > 10, "{settled}");
}

/// A small board with bridges, warps or hexes, made as [`random_puzzle`] makes a plain one.
fn random_graph_puzzle(rng: &mut Rng) -> Puzzle {
    let (topology, bridges) =
        pick(&[(Topology::Squares, 1), (Topology::Warps, 0), (Topology::Warps, 1), (Topology::Hexes, 0)], rng);
    let sizes: &[_] =
        if topology == Topology::Squares { &[(3, 3), (4, 4), (5, 4), (3, 6)] } else { &[(3, 3), (3, 4), (4, 3)] };
    let (width, height) = pick(sizes, rng);
    let generator = Generator::new(width, height, pick(&EVERY_RULE, rng)).unwrap().with_topology(topology).unwrap();
    let mut puzzle = Puzzle::with_topology(width, height, topology).unwrap();
    let cells = Vec::from_iter(puzzle.cells());
    // A narrow torus with a bridge has no solution without touching.
    let made = (rng.below(3) != 0).then(|| generator.with_bridges(bridges).unwrap().generate(rng)).flatten();
    if let Some((made, _)) = made {
        puzzle = made;
    } else {
        (0..3 * bridges).for_each(|_| _ = puzzle.set_tile(pick(&cells, rng), Tile::Bridge));
        (0..=rng.below(3))
            .for_each(|mark| _ = puzzle.add_colour(&mark.to_string(), [pick(&cells, rng), pick(&cells, rng)]));
    }
    for _ in 0..pick(&[0, 0, 1, 3], rng) {
        let cell = pick(&cells, rng);
        _ = match rng.below(4) {
            0 => puzzle.set_tile(cell, pick(&[Tile::Blocker, Tile::Horizontal, Tile::Vertical, Tile::Bridge], rng)),
            1 => puzzle.add_checkpoint(cell, 0),
            _ => puzzle.add_wall(cell, pick(&Vec::from_iter(puzzle.neighbours(cell)), rng)),
        };
    }
    puzzle
}

fn on_graph(start: Start) -> Kind {
    Kind::Graph { start, is_complete: true }
}

pub(crate) fn each_graph_search_alone_has_the_count_on_every_kind_of_board() {
    let (mut tally, mut proofs) = ([0; 3], [0; 2]);
    for board in 0..1_000 {
        let puzzle =
            [random_puzzle, random_graph_puzzle, random_graph_puzzle][board % 3](&mut Rng::stream(4, board as u64));
        for rules in EVERY_RULE {
            let (count, context) = (reference::count(&puzzle, rules, 300), (rules, &puzzle));
            let total = |start: Start| total_alone(&puzzle, rules, on_graph(start));
            tally[count.min(2) as usize] += 1;
            let swept = total(|board, memory| graph::sweep(board, true, memory));
            assert_eq!(swept.map(|total| total.min(300)), Some(count), "{context:?}");
            for method in [Method::Auto, Method::Cdcl, Method::Sweep] {
                assert_eq!(
                    solver(rules, method).solve(&puzzle).map(|found| found.is_some()),
                    Ok(count > 0),
                    "{context:?}"
                );
                assert_eq!(solver(rules, method).count(&puzzle, Some(3)), Ok(count.min(3).into()), "{context:?}");
            }
            if count == 300 {
                continue;
            }
            assert_eq!(total(|board, memory| cdcl::search(board, Scope::All, memory)), swept, "{context:?}");
            let strict = total(|board, memory| cdcl::search(board, Scope::Strict, memory));
            assert_eq!(strict, swept.filter(|_| rules == NO_TOUCH), "{context:?}");
            if puzzle.is_plain() {
                let corners: [Start; 2] = [
                    |board, memory| cdcl::along_diagonals(board, 0, memory),
                    |board, memory| cdcl::along_diagonals(board, 3, memory),
                ];
                assert_eq!(total(corners[board % 2]), strict, "{context:?}");
            }
            let partial: [Start; 2] =
                [|board, memory| cdcl::search(board, Scope::Taut, memory), |board, _| Box::new(Parity(board))];
            for (proofs, start) in proofs.iter_mut().zip(partial) {
                assert!(total(start).inspect(|_| *proofs += 1).is_none_or(|total| total == count), "{context:?}");
            }
        }
    }
    assert!(tally.iter().chain(&proofs).all(|&boards| boards > 100), "{tally:?} {proofs:?}");
}

/// These take enough conflicts for restarts, and the last for deleting clauses.
pub(crate) fn clause_learning_agrees_with_the_sweeps_on_larger_boards() {
    let learned = |puzzle: &Puzzle, rules| {
        total_alone(puzzle, rules, on_graph(|board, memory| cdcl::search(board, Scope::All, memory)))
    };
    for seed in 0..20 {
        let (puzzle, _) = Generator::new(16, 14, NO_TOUCH).unwrap().generate(&mut Rng::new(seed)).unwrap();
        let swept = total_alone(&puzzle, NO_TOUCH, Kind::Diagonal(Family::Filling, 0));
        assert_eq!(learned(&puzzle, NO_TOUCH), swept);
        let along_diagonals = on_graph(|board, memory| cdcl::along_diagonals(board, 1, memory));
        assert_eq!(total_alone(&puzzle, NO_TOUCH, along_diagonals), swept);
    }
    let corners: Puzzle = "a....\n.....\n.....\n.....\n....a".parse().unwrap();
    assert_eq!(learned(&corners, Rules::DEFAULT.with_allow_empty(true)), Some(8_512));
}

pub(crate) fn the_rising_allowance_finds_a_solution_if_there_is_one() {
    let rules = Rules::DEFAULT.with_allow_empty(true);
    let mut found = 0;
    for number in 0..1_000 {
        let puzzle = random_puzzle(&mut Rng::stream(5, number));
        let (board, memory) = (Board::new(&puzzle, rules), Memory::new(1 << 30));
        let kind = Kind::Diagonal(Family::Sparse, number as usize % 4);
        let mut portfolio = Portfolio::new(&board, &memory, vec![Entry { kind, share: 1, start: 0 }], 1);
        match std::iter::repeat_with(|| portfolio.step()).find_map(Result::transpose) {
            Some(Ok(Event::Found(links, _))) => {
                assert_eq!(check(&puzzle, rules, board.solution(&links).paths()), Ok(()));
                found += 1;
            }
            Some(Ok(Event::Total(_))) => panic!("it claims a count for {puzzle:?}"),
            _ => {
                assert!(puzzle.checkpoints().next().is_some() || reference::count(&puzzle, rules, 1) == 0, "{puzzle:?}")
            }
        }
    }
    assert!(found > 500, "{found}");
}

pub(crate) fn threads_change_neither_the_solutions_nor_the_work() {
    let (puzzle, _) =
        Generator::new(9, 9, Rules::DEFAULT).unwrap().with_colours(3).unwrap().generate(&mut Rng::new(1)).unwrap();
    let (hard, _) = Generator::new(44, 44, NO_TOUCH).unwrap().generate(&mut Rng::new(1)).unwrap();
    let mut most_work = 0;
    for (puzzle, rules, wanted) in [(&puzzle, Rules::DEFAULT, 1_000), (&hard, NO_TOUCH, 2), (&hard, Rules::DEFAULT, 1)]
    {
        let [alone, together] = [1, 3].map(|threads| {
            let (solver, mut polls) = (Solver { threads, ..Solver::new(rules) }, Vec::new());
            let outcome = solver.search(&Board::new(puzzle, rules), crate::plan::plan, wanted, &mut |spent| {
                polls.push(spent);
                false
            });
            (outcome.unwrap(), polls)
        });
        assert!(alone == together, "{rules:?}");
        most_work = most_work.max(alone.1[alone.1.len() - 1]);
    }
    assert!(most_work > 30_000_000, "the threads never started: {most_work}");
}
