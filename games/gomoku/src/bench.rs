//! The benchmark ladders.

use crate::players::mcts_defaults;
use crate::reference::Grid;
use crate::rules::fives::has_five;
use crate::{Colour, Engine, Gomoku, Position, Rule, Size};
use bitply_arena::bench::{Ladder, Rung, time};
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_search::{Budget, Game, Leaf, Mcts, NoEvaluator};
use std::hint::black_box;

const RULE: Rule = Rule::Freestyle;
const SMALL: Size = Size::square(15);
/// The positions whose search gives the fingerprint, and its depth.
const SEARCHES: [(&str, Rule); 4] =
    [("j10k11m9k9", RULE), ("c19d17f15", RULE), ("h8i9g10j7e5", Rule::Renju), ("d4e6g5f3", Rule::Caro)];
const DEPTH: u32 = 16;

/// Times every ladder on one thread, at each instruction set up to `top`.
pub fn ladders(top: Isa, seed: u64) -> Vec<Ladder> {
    let isas = Vec::from_iter(Isa::available().filter(|&isa| isa <= top));
    let own = [
        win_tests(&isas, seed),
        playouts(RULE, &isas, seed),
        playouts(Rule::Renju, &isas, seed),
        simulations(top, seed),
        searches(&isas),
    ];
    own.into_iter().chain(crate::guided::bench::ladders(&isas, top, seed)).collect()
}

fn win_tests(isas: &[Isa], seed: u64) -> Ladder {
    let (game, mut rng) = (Gomoku::new(Isa::SCALAR), Rng::new(seed));
    let mut positions = vec![Position::new(RULE.usual_size(), RULE)];
    while positions.len() < 4_000 {
        let last = positions[positions.len() - 1];
        positions.push(game.random_move(&last, &mut rng).map_or(positions[0], |point| game.play(&last, point)));
    }
    let grids = Vec::from_iter(positions.iter().map(|position| (Grid::from(position), !position.to_move())));
    let (expected, seconds) =
        time(|| Vec::from_iter(black_box(&grids).iter().map(|(grid, mover)| grid.has_five(*mover))));
    let rung = |name: String, seconds: f64| Rung::new(name, &[("tests_per_second", positions.len() as f64 / seconds)]);
    let by_shifts = isas.iter().map(|&isa| {
        let test = |position: &Position| has_five(isa, &position.stones, !position.to_move(), position.rule());
        let (found, seconds) = time(|| Vec::from_iter(black_box(&positions).iter().map(test)));
        rung(format!("shifts, {isa}"), seconds).checked(found == expected, "it finds other fives")
    });
    Ladder::race("win test, 20x20", [rung("loops".to_owned(), seconds)].into_iter().chain(by_shifts).collect())
}

fn playouts(rule: Rule, isas: &[Isa], seed: u64) -> Ladder {
    const GAMES: u64 = 10_000;
    let (start, rngs) = (Position::new(SMALL, rule), || (0..GAMES).map(|game| Rng::stream(seed, game)));
    let grid = Grid::from(&start);
    let (expected, seconds) =
        time(|| Vec::from_iter(rngs().map(|mut rng| grid.clone().playout(Colour::Black, &mut rng))));
    let rung = |name: String, seconds: f64| Rung::new(name, &[("playouts_per_second", GAMES as f64 / seconds)]);
    let by_lines = isas.iter().map(|&isa| {
        let game = Gomoku::on(SMALL, rule, isa);
        let (found, seconds) = time(|| Vec::from_iter(rngs().map(|mut rng| game.playout(&start, &mut rng))));
        rung(format!("bitboards, {isa}"), seconds).checked(found == expected, "its games differ")
    });
    let name = if rule == RULE { "playouts, 15x15" } else { "playouts of Renju, 15x15" };
    Ladder::race(name, [rung("array".to_owned(), seconds)].into_iter().chain(by_lines).collect())
}

fn simulations(isa: Isa, seed: u64) -> Ladder {
    let mut mcts = Mcts::new(Gomoku::on(SMALL, RULE, isa), NoEvaluator, mcts_defaults(Leaf::Random))
        .expect("the defaults are valid");
    let rungs = [10_000, 100_000].map(|count| {
        let (done, seconds) = time(|| {
            mcts.clear();
            mcts.search(&Position::new(SMALL, RULE), Budget::count(count), &mut Rng::new(seed))
                .map_or(0, |report| report.nodes)
        });
        Rung::new(format!("mcts:sims={count}"), &[("simulations_per_second", done as f64 / seconds)])
    });
    Ladder::list("MCTS, empty 15x15", rungs.into())
}

/// The nodes of a fixed search. A change of speed keeps them, and a change of strength does not.
pub(crate) fn fingerprint(engine: &mut Engine) -> u64 {
    let mut budget = Budget::default();
    budget.depth = Some(DEPTH);
    engine.clear();
    let nodes = SEARCHES.iter().filter_map(|&(moves, rule)| {
        let position = Position::from_pos(moves, rule.usual_size(), rule).ok()?;
        engine.search(&position, budget).map(|analysis| analysis.nodes)
    });
    nodes.sum()
}

fn searches(isas: &[Isa]) -> Ladder {
    let mut first = None;
    let rungs = isas.iter().map(|&isa| {
        let mut engine = Engine::new(Engine::default_config(), isa).expect("the defaults are valid");
        let (nodes, seconds) = time(|| fingerprint(&mut engine));
        let figures = [("nodes_per_second", nodes as f64 / seconds), ("fingerprint", nodes as f64)];
        Rung::new(format!("alphabeta, {isa}"), &figures)
            .checked(*first.get_or_insert(nodes) == nodes, "its search differs")
    });
    Ladder::race(format!("search to depth {DEPTH}"), rungs.collect())
}
