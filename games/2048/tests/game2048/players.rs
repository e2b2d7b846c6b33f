//! The players, and the heuristic behind two of them.

use crate::common::random_board;
use bitply_2048::reference::Grid;
use bitply_2048::{Action, Board, Game2048, Heuristic, Move, Player, slide_values};
use bitply_arena::playable::check;
use bitply_arena::{Run, SoloGame};
use bitply_core::simd::Isa;
use bitply_core::{Rng, Symmetry};
use bitply_search::Evaluator;

const EVERY_KIND: [&str; 8] = [
    "random",
    "greedy",
    "montecarlo:playouts=16,horizon=20",
    "mcts:sims=100",
    "mcts:sims=8,leaf=random,playouts=70,horizon=8",
    "mcts:sims=10,leaf=guided",
    "mcts:sims=40,threads=2,memory=0.2",
    "expectimax:depth=2",
];

fn player(spec: &str) -> Player {
    Player::new(&Game2048::default(), &spec.parse().unwrap()).unwrap()
}

pub fn values(player: &mut Player, board: Board) -> [Option<f64>; 4] {
    player.analyze_seeded(&board.into(), 1, 0, &()).as_ref().map_or([None; 4], slide_values)
}

#[test]
fn the_game_passes_the_shared_checks() {
    let findings = check(&Game2048::default(), 10, 0);
    assert!(findings.iter().all(|finding| finding.failure.is_none()), "{findings:?}");
}

/// Expectimax by the book, on the reference's rules.
fn plain_value(heuristic: Heuristic, grid: Grid, mv: Move, depth: u32) -> Option<f64> {
    let worth =
        |grid: Grid| { heuristic }.evaluate(&Game2048::default(), &Board::from_tiles(grid.0).unwrap().into())[0];
    let (after, score, _) = Some(grid.slide(mv)).filter(|slide| slide.0 != grid)?;
    if depth == 1 {
        return Some(f64::from(score) + worth(after));
    }
    let empty: Vec<usize> = (0..16).filter(|cell| after.0[cell / 4][cell % 4] == 0).collect();
    let mut mean = f64::from(score);
    for (cell, (tile, share)) in empty.iter().flat_map(|cell| [(cell, (2, 0.9)), (cell, (4, 0.1))]) {
        let mut next = after;
        next.0[cell / 4][cell % 4] = tile;
        let best =
            Move::ALL.into_iter().filter_map(|reply| plain_value(heuristic, next, reply, depth - 1)).reduce(f64::max);
        mean += best.unwrap_or_else(|| worth(next) - Heuristic::LOSS) * share / empty.len() as f64;
    }
    Some(mean)
}

#[test]
fn expectimax_agrees_with_the_plain_version() {
    let rng = &mut Rng::new(1);
    for (depth, boards) in [(1, 300), (2, 300), (3, 30)] {
        let mut search = player(&format!("expectimax:depth={depth},cutoff=0"));
        // Three merges in a row must still leave a tile that `from_tiles` takes.
        let small_enough = |board: &Board| board.largest_tile() <= 131_072 >> depth;
        for board in std::iter::repeat_with(|| random_board(rng)).filter(small_enough).take(boards).collect::<Vec<_>>()
        {
            let (values, mut heuristic) = (values(&mut search, board), Heuristic::new());
            heuristic.reset(&Game2048::default(), &board.into());
            for (mv, value) in Move::ALL.into_iter().zip(values) {
                let plain = plain_value(heuristic, Grid(board.tiles()), mv, depth);
                assert_eq!(value.is_some(), plain.is_some(), "{board} {mv}");
                assert!(
                    value.zip(plain).is_none_or(|(a, b)| (a - b).abs() < 1e-3),
                    "{board} {mv}: {value:?} {plain:?}"
                );
            }
        }
    }
}

#[test]
fn the_heuristic_is_symmetric() {
    let (heuristic, rng) = (Heuristic::new(), &mut Rng::new(2));
    for board in (0..2_000).map(|_| random_board(rng)) {
        assert!(Symmetry::ALL.iter().all(|&turn| heuristic.value(board.transformed(turn)) == heuristic.value(board)));
    }
}

#[test]
fn every_player_picks_a_legal_move_on_any_board_without_allocating() {
    let rng = &mut Rng::new(3);
    for spec in EVERY_KIND {
        let mut player = player(spec);
        let counted = allocation_counter::measure(|| {
            for _ in 0..300 {
                let board = random_board(rng);
                let best = player.analyze_seeded(&board.into(), 1, 0, &()).and_then(|analysis| analysis.best.slide());
                assert!(best.map_or(board.is_over(), |best| board.slide(best).moved), "{spec} {board}");
            }
        });
        assert!(counted.count_total == 0 || spec.contains("threads"), "{spec}");
    }
}

#[test]
fn searches_tell_the_largest_tiles_apart() {
    // Were they all taken for 32,768, the top row would seem to merge, and left would be legal.
    let board = "131072,65536,32768,16384/1024,2048,4096,8192/512,256,128,64/8,16,32,0".parse().unwrap();
    for spec in ["expectimax:depth=3", "mcts:sims=300", "montecarlo"] {
        assert_eq!(values(&mut player(spec), board).map(|value| value.is_some()), [false, true, false, true], "{spec}");
    }
}

#[test]
fn greedy_takes_the_most_points() {
    let board = "2,2,0,0/8,0,0,0/8,0,0,0/4,0,0,0".parse().unwrap();
    assert_eq!(values(&mut player("greedy"), board), [Some(4.0), Some(4.0), Some(16.0), Some(16.0)]);
    let best = player("greedy").best_move(&board.into(), &mut Rng::new(5), &());
    assert!(matches!(best, Some(Action::Slide(Move::Up | Move::Down))));
}

#[test]
fn games_are_the_same_at_every_instruction_set_and_thread_count() {
    let play = |isa, threads| {
        let mut run = Run::new(EVERY_KIND.map(|spec| spec.parse().unwrap()).into(), 3);
        run.threads = threads;
        let results = run.play(&Game2048::new(isa), &()).unwrap();
        (0..EVERY_KIND.len()).flat_map(|player| results.of(player).map(|game| *game.1)).collect::<Vec<_>>()
    };
    let portable = play(Isa::SCALAR, 1);
    assert_eq!(portable.len(), 3 * EVERY_KIND.len());
    assert!(Isa::available().all(|isa| play(isa, 3) == portable));
}

#[test]
fn thinking_pays() {
    let game = Game2048::default();
    let mean = |spec: &str, games: u64| {
        let mut player = player(spec);
        (0..games).map(|number| u64::from(game.play(&mut player, 6, number, &()).unwrap().score)).sum::<u64>() / games
    };
    assert!((1_000..1_200).contains(&mean("random", 1_000)));
    assert!(mean("greedy", 200) > 1_500);
    assert!(mean("montecarlo:playouts=32", 4) > 10_000);
    assert!(mean("mcts:sims=200", 4) > 15_000);
    assert!(mean("mcts:sims=12,leaf=random,playouts=64", 4) > 10_000);
    assert!(mean("expectimax:depth=2", 20) > 25_000);
}

#[test]
fn one_seed_for_every_move_does_not_bias_a_player() {
    let mut player = player("greedy");
    let (mut tiles, mut score) = (Rng::new(1), 0);
    for _ in 0..400 {
        let mut board = Board::new_game(&mut tiles);
        while let Some(mv) = player.analyze_seeded(&board.into(), 1, 0, &()).and_then(|analysis| analysis.best.slide())
        {
            let turn = board.play(mv, &mut tiles);
            board = turn.board;
            score += turn.score;
        }
    }
    assert!((1_850..2_200).contains(&(score / 400)), "{}", score / 400);
}

/// A change of speed keeps these. A change of strength alters them, is judged by a run, and raises `PLAY_VERSION`.
#[test]
fn the_fingerprints_of_the_players_hold() {
    for (text, score) in [
        ("random", 672),
        ("greedy", 2_396),
        ("montecarlo:playouts=16", 16_484),
        ("mcts:sims=30", 32_304),
        ("mcts:sims=10,leaf=guided", 12_320),
        ("mcts:sims=5,playouts=8", 7_088),
        ("expectimax:depth=2", 7_312),
    ] {
        let results = Run::new(vec![text.parse().unwrap()], 1).play(&Game2048::default(), &()).unwrap();
        assert_eq!(results.of(0).next().unwrap().1.score, score, "{text}");
    }
}
