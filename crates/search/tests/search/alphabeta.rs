//! Alpha-beta against plain minimax.

use crate::picks::{Picks, after};
use bitply_search::{AlphaBeta, AlphaBetaConfig, Limits};
use std::time::Duration;

fn searcher(selective: bool, memory: usize, threads: usize) -> AlphaBeta<Picks> {
    let mut config = AlphaBetaConfig::default();
    (config.selective, config.memory, config.threads) = (selective, memory, threads);
    AlphaBeta::new(|| Picks::new(0), config).unwrap()
}

fn to_depth(depth: u32) -> Limits<'static> {
    let mut limits = Limits::default();
    limits.depth = Some(depth);
    limits
}

#[test]
fn without_selection_the_best_lines_are_those_of_minimax() {
    for seed in 0..120 {
        let (mut search, mut limits) =
            (searcher(false, [0, 100_000][seed as usize % 2], 1), to_depth(1 + seed as u32 % 5));
        limits.lines = 3;
        let (analysis, board) = (search.search(&seed, &limits, |_| ()).unwrap(), &mut Picks::new(seed));
        let mut expected = Vec::from_iter((0..9).map(|mv| after(board, mv, analysis.depth)));
        assert!(
            analysis
                .lines
                .iter()
                .all(|root| root.score.points() == expected[usize::from(root.mv)] && root.line[0] == root.mv),
            "{seed}"
        );
        expected.sort_by_key(|score| -score);
        assert_eq!(Vec::from_iter(analysis.lines.iter().map(|root| root.score.points())), expected[..3], "{seed}");
    }
}

#[test]
fn what_a_selective_search_proves_is_true() {
    let (mut search, mut proven) = (searcher(true, 100_000, if cfg!(feature = "threads") { 2 } else { 1 }), 0);
    for seed in 0..60 {
        let analysis = search.search(&seed, &to_depth(12), |_| ()).unwrap();
        if let Some(plies) = analysis.score.plies_to_end().filter(|&plies| plies > 1) {
            let truth = after(&mut Picks::new(seed), analysis.best, plies);
            assert!(
                truth.abs() >= analysis.score.points().abs() && truth.signum() == analysis.score.points().signum(),
                "{seed}: {truth} {analysis:?}"
            );
            proven += 1;
        }
    }
    assert!(proven > 10, "{proven}");
}

#[test]
fn a_counted_search_repeats_and_allocates_nothing() {
    let (mut search, mut limits, mut results) = (searcher(true, 10_000, 1), Limits::default(), [None; 2]);
    limits.nodes = Some(150);
    let seed = (0..).find(|seed| search.search(seed, &limits, |_| ()).unwrap().nodes == 150).unwrap();
    let allocations = allocation_counter::measure(|| {
        for result in &mut results {
            search.clear();
            *result =
                search.search(&seed, &limits, |_| ()).map(|found| (found.best, found.score, found.depth, found.nodes));
        }
    });
    assert_eq!((allocations.count_total, results[0]), (0, results[1]));
}

#[test]
fn lines_are_in_order_wherever_the_search_is_cut() {
    let (mut search, mut limits) = (searcher(true, 10_000, 1), Limits::default());
    for seed in 0..2_000 {
        (limits.lines, limits.nodes) = (4, Some(seed % 400));
        let analysis = search.search(&seed, &limits, |_| ()).unwrap();
        assert!(analysis.lines.is_sorted_by(|a, b| a.score >= b.score), "{analysis:?}");
    }
}

#[test]
fn the_tightest_limits_still_give_a_move() {
    let mut all = [Limits::default(); 3];
    (all[0].nodes, all[1].time) = (Some(0), Some(Duration::ZERO));
    all[2].should_stop = Some(&|| true);
    for (seed, limits) in (0..30).zip(all.iter().cycle()) {
        let mut search = searcher(false, 0, 1);
        let analysis = search.search(&seed, limits, |_| ()).unwrap();
        assert!(analysis.best < 9 && analysis.nodes <= 256);
    }
}
