//! Verdicts, puzzles and files that others made, from `../shared/data/gomoku`.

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
    for (position, case) in cases(&text) {
        let Verdict::Win(line) = Solver::default().solve(&position).verdict else { panic!("{case}") };
        assert_eq!(winner_after(position, &line), Some(position.to_move()), "{case}");
    }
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
