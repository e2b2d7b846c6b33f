//! The routes that analyse, review and advise. Their answers are those of the commands.

use super::client::{begin, post};
use super::{answer, refusal, start};
use crate::objects;
use serde_json::{Value, json};
use std::io::Read;
use std::time::{Duration, Instant};

#[test]
fn gomoku_is_solved_and_reviewed_as_by_the_commands() {
    let (address, moves) = (start(), "h8a1i8a3j9a9j10o1");
    let solved = answer(address, "gomoku/solve", json!({ "moves": moves, "size": "15" }));
    assert_eq!(solved["status"], "win");
    assert_eq!(solved["line"], objects(&format!("gomoku solve {moves} --size 15"), 0)[0]["line"]);

    let (game, player) = ("h8h9i8a1j8g8k8a3l8", "alphabeta:nodes=2000");
    let reviewed = answer(address, "gomoku/review", json!({ "moves": game, "size": "15", "player": player }));
    let expected = objects(&format!("gomoku review {game} --size 15 --player {player}"), 0);
    for key in ["number", "value", "best", "loss", "lost_here"] {
        let of = |moves: &[Value]| Vec::from_iter(moves.iter().map(|it| it[key].clone()));
        assert_eq!(of(reviewed["moves"].as_array().unwrap()), of(&expected));
    }
    refusal(address, "gomoku/review", json!({ "moves": game, "player": "random" }), "cannot review");
    refusal(address, "gomoku/review", json!({}), "no move to review");
}

#[test]
fn only_a_row_that_wins_under_the_rule_is_a_winning_row() {
    let address = start();
    let rows = |rule: &str, black: &str| {
        let stones = Value::from_iter(black.split(' ').map(|point| (point, "black")));
        let input = json!({ "rule": rule, "setups": [{ "stones": stones, "to_move": "white" }] });
        answer(address, "gomoku/position", input)["winning_rows"].clone()
    };
    let (six, five) = (json!(["a1", "b1", "c1", "d1", "e1", "f1"]), json!(["c9", "d8", "e7", "f6", "g5"]));
    let both = "a1 b1 c1 d1 e1 f1 c9 d8 e7 f6 g5";
    assert_eq!(rows("freestyle", both), json!([six, five]));
    assert_eq!(rows("standard", both), json!([five]));
    assert_eq!(rows("standard", "a1 b1 c1 d1 e1 f1"), json!([]));
}

#[test]
fn variations_are_saved_and_opened() {
    let address = start();
    let line = |moves: &str| {
        let moves = Vec::from_iter(moves.split(' '));
        json!({ "moves": moves, "times": vec![0; moves.len()], "setups": [], "annotations": [] })
    };
    let variations = [line("h8 i9 j8 k7"), line("h8 h9 i8"), line("h8 h9 g8"), line("a1")];
    let input = json!({ "size": "15", "moves": "h8i9j8", "variations": variations, "to": "sgf" });
    let text = answer(address, "gomoku/save", input)["text"].clone();
    let opened = answer(address, "gomoku/open", json!({ "text": text }));
    assert_eq!((&opened["moves"], &opened["variations"]), (&json!(["h8", "i9", "j8"]), &json!(variations)));

    let opened = answer(address, "gomoku/open", json!({ "text": "(;B[hh]PB[a (b) c](;W[ii])(;W[hh])(;W[aa]))" }));
    assert_eq!((&opened["variations"], &opened["variations_left_out"]), (&json!([line("h8 a1")]), &json!(1)));
    refusal(address, "gomoku/save", json!({ "variations": variations }), "only SGF");
    refusal(address, "gomoku/save", json!({ "variations": [line("a1 a1")], "to": "sgf" }), "a1");
}

#[test]
fn comments_marks_and_the_setups_of_variations_are_saved_and_opened() {
    let address = start();
    let saved = |text: &str| {
        let mut input = answer(address, "gomoku/open", json!({ "text": text }));
        assert!(input["properties"].to_string().len() < 2 * text.len());
        let keys = ["size", "rule", "moves", "times", "setups", "annotations", "properties", "variations"];
        input
            .as_object_mut()
            .unwrap()
            .retain(|key, _| keys.contains(&key.as_str()) || key == "names" || key == "result");
        input["moves"] = String::from_iter(input["moves"].as_array().unwrap().iter().flat_map(|mv| mv.as_str())).into();
        input["to"] = "sgf".into();
        let text = answer(address, "gomoku/save", input)["text"].as_str().unwrap().to_owned();
        text.split_once("SZ[15]").unwrap().1.replace("\n;", ";").trim_end().to_owned()
    };
    for tree in [
        "C[two\nlines, 黑 (x) \\] \\\\]DT[2026];B[hh]C[9ms]LB[aa:1][bb:2](;W[ii]C[best];C[so])(;C[or];W[aa]BM[1]))",
        "(;AB[aa]PL[B]C[one];C[more];B[bb])(;AB[cc]PL[W];W[dd]C[two]))",
        "C[problem]AB[aa][ab]AW[ac](;B[bb]C[right])(;W[dd]C[if White starts]))",
        "RE[B+Resign];B[hh];C[shared](;W[ii]C[\\[注\\] A\\[1\\]])(;AB[cc]PL[W];W[dd]))",
        ";B[hh](;W[ii]PB[A]PW[B]RE[B+];B[jj])(;W[aa]RU[Gomoku]PB[C]PW[D]RE[W+Time]))",
        "PB[A]RE[0];B[hh](;W[ii]PB[B]RE[W+])(;W[aa]))",
        "AB[aa][bb];AE[aa]C[one];AW[aa]C[two];AE[aa](;W[cc];B[];W[]C[passes];B[dd];B[ee])(;AE[bb];B[bb]))",
        &format!("C[{}];B[hh]{})", "long ".repeat(3_000), String::from_iter(('a'..'g').map(|x| format!("(;W[{x}a])")))),
    ] {
        assert_eq!(saved(&format!("(;GM[4]RU[freestyle]{tree}")), format!("RU[freestyle]{tree}"));
    }
    let unclaimed_foul = "RU[Renju]RE[B+R];B[gh];W[aa];B[ih];W[ac];B[hg];W[ae];B[hi];W[ag];B[hh])";
    assert_eq!(saved(&format!("(;{unclaimed_foul}")), unclaimed_foul.replace("Renju", "renju"));
    // What is known of the main line alone must not go above another game.
    let four = ";B[aa];W[ba];B[ab];W[bb];B[ac];W[bc];B[ad];W[bd]";
    for names in ["", "PB[A]"] {
        let expected = format!("{four}(;B[ae]RU[freestyle]RE[B+]{names})(;B[hh]PB[C]))");
        assert_eq!(saved(&format!("(;{four}(;B[ae]{names})(;B[hh]PB[C]))")), expected);
    }
    assert_eq!(saved("(;RU[freestyle];B[aa]C[5ms]C[one]C[two])"), "RU[freestyle];B[aa]C[5ms];C[one\ntwo])");
    refusal(address, "gomoku/save", json!({ "properties": [{ "B": ["aa"] }], "to": "sgf" }), "property \"B\"");
    let annotations = json!([{ "after": 1, "kind": "move", "properties": 0 }]);
    refusal(address, "gomoku/save", json!({ "annotations": annotations, "properties": [{}] }), "after move 1 of 0");
}

#[test]
fn open_ended_work_counts_as_a_search_and_stops_with_its_client() {
    let address = start();
    let mut clients = Vec::from_iter((0..6).map(|_| begin(address, "gomoku/analyze", r#"{"moves": "h8i9"}"#)));
    clients.iter_mut().for_each(|client| client.read_exact(&mut [0]).unwrap());
    for route in ["gomoku/analyze", "gomoku/solve", "gomoku/review", "2048/review", "2048/probe", "tetris/advise"] {
        assert_eq!(post(address, route, "").0, 503, "{route}");
    }
    drop(clients);
    let dropped = Instant::now();
    while post(address, "2048/play", json!({ "player": "greedy" })).0 == 503 {
        assert!(dropped.elapsed() < Duration::from_secs(30));
    }
}

#[test]
fn a_game_of_2048_is_graded_as_by_the_command() {
    let (address, player) = (start(), "expectimax:depth=2");
    let text = answer(address, "2048/record", json!({ "seed": 3, "line": "LURDLURDLURD" }))["record"].clone();
    let folder = crate::folder(&[("game.txt", text.as_str().unwrap())]);
    let expected = objects(&format!("2048 review {} --player {player}", folder.path().join("game.txt").display()), 0);
    let reviewed = answer(address, "2048/review", json!({ "text": text, "player": player }));
    let moves = reviewed["moves"].as_array().unwrap();
    assert!(moves.len() == expected.len() && moves.len() > 2);
    for (ours, expected) in moves.iter().zip(&expected) {
        assert!(ours.as_object().unwrap().iter().all(|(key, value)| expected[key] == *value), "{ours} {expected}");
    }
    refusal(address, "2048/probe", "", "--weights tables=FOLDER");
}

#[test]
fn a_losing_move_that_matches_is_a_mistake() {
    let input = json!({ "patterns": ["oooo\n####"], "kinds": "I", "skip": true, "mistakes": true });
    let played = answer(start(), "tetris/play", input);
    let step = &played["steps"][0];
    assert_eq!((&step["pattern"], &step["mistake"]), (&json!(0), &json!({ "kind": "towers", "count": 10 })));
    assert_eq!(step["colours"], "IIIIIIII..\n".repeat(10));
}

#[test]
fn following_the_advice_passes_the_first_challenges() {
    let address = start();
    // The second is the program that a person's first try at `bars` leaves.
    for mut patterns in [vec![], vec![json!("oo\noo\n##"), json!("oooo\n####")]] {
        let mut seeds = 0..30;
        for challenge in &answer(address, "tetris/about", "")["challenges"].as_array().unwrap()[..4] {
            let attempt = |patterns: &[Value]| json!({ "patterns": patterns, "challenge": challenge["challenge"] });
            while answer(address, "tetris/challenge", attempt(&patterns))["passed"] == false {
                let input =
                    json!({ "patterns": patterns, "kinds": challenge["pieces"], "seed": seeds.next().unwrap() });
                if let Value::Object(advice) = &answer(address, "tetris/advise", input)["advice"] {
                    patterns.insert(advice["place"].as_u64().unwrap() as usize, advice["pattern"].clone());
                }
            }
        }
    }
}
