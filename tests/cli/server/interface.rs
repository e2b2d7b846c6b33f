//! Every route's keys, as released. The snapshot may gain lines, and may never lose one.

use super::{answer, start};
use serde_json::{Value, json};

const RUN: &str = include_str!("../../fixtures/0.1/2048.jsonl");
const DUEL: &str = include_str!("../../fixtures/0.1/gomoku.jsonl");
const PLACES: &str = include_str!("../../fixtures/0.1/knights.jsonl");

#[test]
fn keys() {
    let puzzle = json!({ "width": 2, "height": 1, "colours": [{ "mark": "a", "ends": [[0, 0], [1, 0]] }] });
    let patterns = ["oooo", "oooo", "o"];
    let requests = [
        ("2048/about gomoku/about tetris/about flow/about knights/about room/count", json!({})),
        (
            "2048/board 2048/move 2048/play 2048/record",
            json!({ "seed": 1, "turn": 0, "move": "up", "player": "greedy", "moves": 1 }),
        ),
        (
            "gomoku/position gomoku/think gomoku/policy gomoku/save",
            json!({ "size": "5", "moves": "c3", "player": "random" }),
        ),
        ("gomoku/open gomoku/count", json!({ "rule": "renju", "text": "Piskvorky 15x15, 11:11, 0" })),
        ("tetris/open", json!({ "name": "starter" })),
        ("tetris/save tetris/check tetris/play", json!({ "patterns": patterns })),
        ("tetris/measure tetris/challenge", json!({ "patterns": patterns, "pieces": 9, "challenge": "squares" })),
        ("tetris/spot", json!({ "field": "", "piece": "T" })),
        ("tetris/learn", json!({ "seconds": 0.001 })),
        ("flow/read flow/generate", json!({ "text": "aa", "width": 2, "height": 2 })),
        ("flow/write flow/check flow/solve flow/hint flow/count", json!({ "puzzle": puzzle, "to": "svg" })),
        ("flow/read_solution", json!({ "puzzle": puzzle, "text": "aa" })),
        ("gomoku/solve gomoku/review", json!({ "size": "9", "moves": "e5a1e6a3e7a9", "player": "alphabeta:nodes=99" })),
        ("gomoku/replay flow/puzzles", json!({ "text": "a1" })),
        ("tetris/advise", json!({ "kinds": "O" })),
        ("knights/position knights/think", json!({ "player": "mobility" })),
    ];
    let (address, mut lines) = (start(), String::new());
    let mut add =
        |route: &str, answers: Vec<Value>| lines += &format!("{route}\n{}", bitply_testing::json_keys(answers));
    for (routes, body) in requests {
        routes.split(' ').for_each(|route| add(route, vec![answer(address, route, &body)]));
    }
    add("home/results", [RUN, DUEL, PLACES].map(|file| answer(address, "home/results", file)).into());
    insta::assert_snapshot!(lines);
}
