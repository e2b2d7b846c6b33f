//! Alpha-beta against plain minimax.

use crate::picks::{Picks, after};
use bitply_core::Rng;
use bitply_search::{AlphaBeta, AlphaBetaConfig, Budget, Observer, Search};
use std::time::Duration;

fn searcher(selective: bool, memory: usize, threads: usize) -> AlphaBeta<Picks> {
    let mut config = AlphaBetaConfig::default();
    (config.selective, config.memory, config.threads) = (selective, memory, threads);
    config.razoring_margin = 400.0;
    config.fail_high_reduction = 0.3;
    config.iir = 0.5;
    config.singular_extension = 0.6;
    config.reduction_after_alpha = 1.0;
    config.lmr_more_on_cut = 1.0;
    AlphaBeta::new(|| Picks::new(0), config).unwrap()
}

#[test]
fn without_selection_the_best_lines_are_those_of_minimax() {
    for seed in 0..120 {
        let (mut search, mut budget) =
            (searcher(false, [0, 100_000][seed as usize % 2], 1), Budget::depth(1 + seed as u32 % 5));
        budget.lines = 3;
        let (analysis, board) =
            (search.analyze(&seed, budget, &mut Rng::new(0), Observer::default()).unwrap(), &mut Picks::new(seed));
        let mut expected = Vec::from_iter((0..9).map(|mv| after(board, mv, analysis.depth)));
        assert!(
            analysis
                .moves
                .iter()
                .all(|root| root.score.unwrap().points() == expected[usize::from(root.mv)] && root.line[0] == root.mv),
            "{seed}"
        );
        expected.sort_by_key(|score| -score);
        assert_eq!(
            Vec::from_iter(analysis.moves.iter().map(|root| root.score.unwrap().points())),
            expected[..3],
            "{seed}"
        );
    }
}

#[test]
fn what_a_selective_search_proves_is_true() {
    let (mut search, mut proven) = (searcher(true, 100_000, if cfg!(feature = "threads") { 2 } else { 1 }), 0);
    for seed in 0..60 {
        let analysis = search.analyze(&seed, Budget::depth(12), &mut Rng::new(0), Observer::default()).unwrap();
        if let Some(plies) = analysis.score().plies_to_end().filter(|&plies| plies > 1) {
            let truth = after(&mut Picks::new(seed), analysis.best, plies);
            assert!(
                truth.abs() >= analysis.score().points().abs() && truth.signum() == analysis.score().points().signum(),
                "{seed}: {truth} {analysis:?}"
            );
            proven += 1;
        }
    }
    assert!(proven > 10, "{proven}");
}

#[test]
fn a_counted_search_repeats_and_allocates_nothing() {
    let (mut search, mut budget, mut results) = (searcher(true, 10_000, 1), Budget::default(), [None; 2]);
    budget.count = Some(150);
    let seed = (0..)
        .find(|seed| search.analyze(seed, budget, &mut Rng::new(0), Observer::default()).unwrap().nodes == 150)
        .unwrap();
    let allocations = allocation_counter::measure(|| {
        for result in &mut results {
            search.clear();
            *result = search
                .analyze(&seed, budget, &mut Rng::new(0), Observer::default())
                .map(|found| (found.best, found.score(), found.depth, found.nodes));
        }
    });
    assert_eq!((allocations.count_total, results[0]), (0, results[1]));
}

#[test]
fn lines_are_in_order_wherever_the_search_is_cut() {
    let (mut search, mut budget) = (searcher(true, 10_000, 1), Budget::default());
    for seed in 0..2_000 {
        (budget.lines, budget.count) = (4, Some(seed % 400));
        let analysis = search.analyze(&seed, budget, &mut Rng::new(0), Observer::default()).unwrap();
        assert!(analysis.moves.is_sorted_by(|a, b| a.score >= b.score), "{analysis:?}");
    }
}

#[test]
fn the_tightest_limits_still_give_a_move() {
    let all = [(Budget::count(0), false), (Budget::time(Duration::ZERO), false), (Budget::default(), true)];
    for (seed, &(budget, is_stopped)) in (0..30).zip(all.iter().cycle()) {
        let (mut search, should_stop) = (searcher(false, 0, 1), move || is_stopped);
        let analysis = search.analyze(&seed, budget, &mut Rng::new(0), Observer::until(&should_stop)).unwrap();
        assert!(analysis.best < 9 && analysis.nodes <= 256);
    }
}
