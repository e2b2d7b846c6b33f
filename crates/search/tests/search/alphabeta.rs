//! Alpha-beta against plain minimax, on random game trees with transpositions.

use bitply_core::hash::{combine, mix};
use bitply_search::{AlphaBeta, AlphaBetaConfig, Candidate, Duel, Limits, Score, Standing};
use std::time::Duration;

/// The players take numbers from 0 to 8 in turn. What each holds decides, by a hash, the value and the end.
#[derive(Default)]
struct Picks {
    seed: u64,
    held: [u64; 2],
    line: Vec<u16>,
}

impl Duel for Picks {
    type Position = u64;
    type Move = u16;
    const MOVE_NUMBERS: usize = 9;
    const MAX_MOVES: usize = 9;

    fn reset(&mut self, &seed: &u64) {
        (self.seed, self.held) = (seed, [0; 2]);
        self.line.clear();
    }

    fn play(&mut self, mv: u16) {
        self.held[self.line.len() % 2] ^= 1 << mv;
        self.line.push(mv);
    }

    fn undo(&mut self) {
        let mv = self.line.pop().unwrap();
        self.held[self.line.len() % 2] ^= 1 << mv;
    }

    fn key(&self) -> u64 {
        mix(self.seed << 18 | self.held[0] << 9 | self.held[1])
    }

    fn number(mv: u16) -> u16 {
        mv
    }

    fn numbered(&mut self, number: u16) -> Option<u16> {
        (number < 9 && !self.line.contains(&number)).then_some(number)
    }

    fn standing(&mut self) -> Standing {
        match mix(self.key()) % 4 {
            0 if self.line.len() > 2 => Standing::Decided(Score::loss_in(0)),
            _ if self.line.len() == 9 => Standing::Decided(Score::DRAW),
            _ => Standing::Free,
        }
    }

    fn moves(&mut self, list: &mut Vec<Candidate<u16>>) {
        let prior = |mv: u16| (combine(self.key(), mv.into()) % 3_000) as i16;
        list.extend((0..9).filter(|mv| !self.line.contains(mv)).map(|mv| Candidate { mv, prior: prior(mv) }));
    }

    fn likely_moves(&mut self, list: &mut Vec<Candidate<u16>>, gap: i32) -> bool {
        let start = list.len();
        self.moves(list);
        let (highest, all) = (list[start..].iter().map(|candidate| candidate.prior).max().unwrap(), list.len());
        for index in (start..all).rev() {
            if i32::from(highest - list[index].prior) > gap {
                list.remove(index);
            }
        }
        list.len() < all
    }

    fn evaluate(&mut self) -> Score {
        Score::estimate((self.key() % 1_001) as i32 - 500)
    }
}

fn minimax(board: &mut Picks, depth: u32) -> i32 {
    match board.standing() {
        Standing::Decided(Score::DRAW) => 0,
        Standing::Decided(_) => Score::loss_in(board.line.len() as u32).points(),
        _ if depth == 0 => board.evaluate().points(),
        _ => (0..9).filter_map(|mv| board.numbered(mv).map(|mv| after(board, mv, depth))).max().unwrap(),
    }
}

fn after(board: &mut Picks, mv: u16, depth: u32) -> i32 {
    board.play(mv);
    let score = -minimax(board, depth - 1);
    board.undo();
    score
}

fn searcher(selective: bool, memory: usize, threads: usize) -> AlphaBeta<Picks> {
    let mut config = AlphaBetaConfig::default();
    (config.selective, config.memory, config.threads) = (selective, memory, threads);
    AlphaBeta::new(|| Picks { line: Vec::with_capacity(9), ..Picks::default() }, config).unwrap()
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
        let (analysis, board) =
            (search.search(&seed, &limits, |_| ()).unwrap(), &mut Picks { seed, ..Picks::default() });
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
            let truth = after(&mut Picks { seed, ..Picks::default() }, analysis.best, plies);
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
