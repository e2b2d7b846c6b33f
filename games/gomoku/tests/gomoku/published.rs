//! Verdicts, puzzles and files that others made, from `../shared/data/gomoku`.

use crate::prover::check_win;
use crate::*;
use bitply_gomoku::reference::Grid;
use bitply_gomoku::{Record, Solver, Verdict, read_openings};
use serde_json::Value;

fn shared(name: &str) -> Option<String> {
    bitply_testing::shared_data(&format!("gomoku/{name}")).map(|path| std::fs::read_to_string(path).unwrap())
}

fn cases(text: &str) -> impl Iterator<Item = (Position, Value)> {
    text.lines().map(|line| {
        let case: Value = serde_json::from_str(line).unwrap();
        let stones =
            |key: &str| String::from_iter(case[key].as_array().unwrap().iter().map(|point| point.as_str().unwrap()));
        let to_move = if case["attacker"] == "white" { Colour::White } else { Colour::Black };
        (set_up(&stones("black"), &stones("white"), Rule::Renju, to_move), case)
    })
}

#[test]
fn forbidden_points_agree_with_every_verdict() {
    let Some((a, b)) = shared("renju_forbidden_a.jsonl").zip(shared("renju_forbidden_b.jsonl")) else { return };
    assert_eq!(cases(&a).chain(cases(&b)).count(), 81);
    for (position, case) in cases(&a).chain(cases(&b)) {
        let point = case["point"].as_str().unwrap().parse().unwrap();
        assert_eq!(position.foul(point).is_some(), case["forbidden"], "{case}");
        assert_eq!(position.foul(point), Grid::from(&position).foul(point));
    }
}

#[test]
fn every_forced_win_is_found() {
    let Some(text) = shared("renju_forced_wins.jsonl") else { return };
    assert_eq!(cases(&text).count(), 11);
    cases(&text).for_each(|(position, _)| check_win(&position, &Solver::default().solve(&position)));
}

/// Solves every so many of the puzzles, and proves each win. Gives how many of each kind were won, and how many tried.
fn solve_puzzles(text: &str, step: usize, nodes: u64) -> [[usize; 2]; 2] {
    let (mut solver, mut counts) = (Solver::default(), [[0; 2]; 2]);
    solver.nodes = Some(nodes);
    for line in text.lines().step_by(step) {
        let case: Value = serde_json::from_str(line).unwrap();
        let to_move = if case["to_move"] == "white" { Colour::White } else { Colour::Black };
        let position = set_up(case["black"].as_str().unwrap(), case["white"].as_str().unwrap(), Rule::Renju, to_move);
        let (solution, count) = (solver.solve(&position), &mut counts[usize::from(case["kind"] == "threats")]);
        if solution.verdict != Verdict::Limit {
            check_win(&position, &solution);
            count[0] += 1;
        }
        count[1] += 1;
    }
    counts
}

#[test]
fn puzzles_are_won_and_the_wins_are_proven() {
    let Some(text) = shared("renju_puzzles.jsonl") else { return };
    let [three_move, threats] = solve_puzzles(&text, 8, 500_000);
    assert!(three_move[0] == three_move[1] && 3 * threats[0] > 2 * threats[1], "{three_move:?} {threats:?}");
}

#[test]
#[ignore = "it takes a few minutes"]
fn all_puzzles_are_won_and_the_wins_are_proven() {
    let Some(text) = shared("renju_puzzles.jsonl") else { return };
    let [three_move, threats] = solve_puzzles(&text, 1, 4_000_000);
    assert!(three_move == [120; 2] && 10 * threats[0] >= 9 * threats[1], "{three_move:?} {threats:?}");
}

#[test]
#[cfg(feature = "arena")]
fn a_review_finds_where_a_tournament_game_was_lost() {
    let Some(game) = shared("game.psq") else { return };
    let review = crate::review::review(&Record::from_psq(&game, Rule::Freestyle).unwrap(), "alphabeta");
    assert_eq!(review.losing_move, Some(7), "{review:#?}");
}

#[test]
fn gomocups_files_are_read() {
    let Some((game, openings)) = shared("game.psq").zip(shared("openings_20.txt")) else { return };
    let record = Record::from_psq(&game, Rule::Freestyle).unwrap();
    assert_eq!((record.moves.len(), record.moves[1]), (16, ("k12".parse().unwrap(), 4500)));
    assert_eq!(record.names.unwrap(), ["pisq7.exe", "renjusolver.ZIP"]);
    let openings = read_openings(&openings, size(20), Rule::Freestyle).unwrap();
    assert_eq!((openings.len(), &openings[4]), (12, &Point::list("c20d18f16").unwrap()));
}
