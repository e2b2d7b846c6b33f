use crate::games::{Dice, Shadow, Throw, TicTacToe, Walk, exact, marks};
use bitply_core::Cell;
use bitply_search::{Budget, Expectimax, ExpectimaxConfig, Game, Turn};
use std::time::Duration;

fn searcher<G: Game>(game: G, cutoff: f64, memory: usize) -> Expectimax<G, Shadow<G::Position>> {
    let mut config = ExpectimaxConfig::default();
    (config.cutoff, config.memory) = (cutoff, memory);
    Expectimax::new(game, Shadow::new(), config).unwrap()
}

const TO_THE_END: u64 = 100;

#[test]
fn finds_the_known_values_of_rolling_again() {
    for (rerolls, value, least_kept) in [(1, 3.5, 4), (2, 4.25, 5), (3, 14.0 / 3.0, 5)] {
        let game = Dice::<1> { rerolls };
        let mut search = searcher(game, 0.0, 1 << 20);
        for face in 1..=6 {
            let report = search.search(&game.after_rolling(face), Budget::count(TO_THE_END)).unwrap();
            assert_eq!(report.best == Throw::Keep, face >= least_kept);
            assert_eq!(report.moves[0].value, Some(face.into()));
            assert!((report.moves[1].value.unwrap() - value).abs() < 1e-12);
            assert_eq!(report.depth, u32::from(rerolls) + 1, "it stops when the game is solved");
        }
    }
}

#[test]
fn solves_tic_tac_toe() {
    let mut search = searcher(TicTacToe, 0.0, 1 << 20);
    let opening = search.search(&marks(&[]), Budget::count(TO_THE_END)).unwrap();
    assert!(opening.moves.iter().map(|entry| entry.value).eq([Some(0.5); 9]));
    let reply = search.search(&marks(&[(0, 0)]), Budget::count(TO_THE_END)).unwrap();
    assert_eq!(reply.best, Cell::new(1, 1));
    assert_eq!(reply.moves.iter().filter(|entry| entry.value == Some(0.0)).count(), 7);
    assert!(search.search(&marks(&[(0, 0), (0, 1), (1, 0), (1, 1), (2, 0)]), Budget::count(1)).is_none());
}

fn agrees_with_plain_recursion<G: Game + Copy>(game: G, position: G::Position) {
    let Turn::Player(player) = game.turn(&position) else { panic!("nobody is to move") };
    // No table, one that overflows, and an ample one.
    for memory in [0, 2_000, 1 << 20] {
        let mut search = searcher(game, 0.0, memory);
        for depth in 1..=7 {
            for entry in search.search(&position, Budget::count(depth.into())).unwrap().moves {
                assert!((entry.value.unwrap() - exact(&game, &position, entry.mv, depth)[player]).abs() < 1e-12);
            }
        }
    }
}

#[test]
fn every_depth_and_table_size_agrees_with_plain_recursion() {
    agrees_with_plain_recursion(TicTacToe, marks(&[(1, 0)]));
    agrees_with_plain_recursion(Dice::<1> { rerolls: 4 }, Dice { rerolls: 4 }.after_rolling(3));
    agrees_with_plain_recursion(Dice::<2> { rerolls: 2 }, Dice { rerolls: 2 }.after_rolling(4));
    agrees_with_plain_recursion(Dice::<3> { rerolls: 1 }, Dice { rerolls: 1 }.after_rolling(5));
}

#[test]
fn the_table_and_the_cutoff_each_save_nodes() {
    let game = Dice::<2> { rerolls: 2 };
    let nodes = |cutoff, memory| {
        searcher(game, cutoff, memory).search(&game.after_rolling(1), Budget::count(TO_THE_END)).unwrap().nodes
    };
    assert!(10 * nodes(0.0, 1 << 20) < nodes(0.0, 0));
    assert!(10 * nodes(0.05, 0) < nodes(0.0, 0));
    assert_eq!(nodes(1e-9, 0), nodes(0.0, 0), "no line is that unlikely");
}

#[test]
fn a_shrinking_cutoff_ends_in_the_exact_value() {
    let game = Dice::<1> { rerolls: 3 };
    let value = |cutoff_decay| {
        let mut config = ExpectimaxConfig::default();
        (config.cutoff, config.cutoff_decay) = (0.5, cutoff_decay);
        let mut search = Expectimax::new(game, Shadow::new(), config).unwrap();
        search.search(&game.after_rolling(1), Budget::count(TO_THE_END)).unwrap().moves[1].value.unwrap()
    };
    assert!((value(1.0) - 3.5).abs() < 1e-12 && (value(0.5) - 14.0 / 3.0).abs() < 1e-12);
}

#[test]
fn running_out_of_time_reports_only_a_finished_depth() {
    let game = Dice::<3> { rerolls: 3 };
    let (position, mut search) = (game.after_rolling(2), searcher(game, 0.0, 0));
    for micros in [0, 30, 300, 3_000] {
        let budget = Budget::time(Duration::from_micros(micros));
        let report = search.search(&position, budget).unwrap();
        assert!(report.depth >= 1 && (micros > 0 || report.depth == 1));
        assert!(
            (report.moves[1].value.unwrap() - exact(&game, &position, Throw::Again, report.depth)[0]).abs() < 1e-12
        );
    }
}

#[test]
fn an_endless_game_stops_at_the_greatest_depth() {
    let mut search = searcher(Walk, 0.0, 1 << 20);
    let report = search.search(&1, Budget::count(u64::MAX)).unwrap();
    assert_eq!((report.best, report.depth), (1, 255));
    assert!(report.moves.iter().map(|entry| entry.value).eq([Some(-6.0), Some(-4.0)]));
}
