//! The program, against published counts and scores.

use serde_json::{Value, json};
use std::io::Write;
use std::process::{Command, Stdio};

fn connect4(arguments: &[&str], input: &str) -> (i32, Vec<Value>) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_connect4"));
    let mut child = command.args(arguments).arg("--json").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let lines = String::from_utf8(output.stdout).unwrap();
    (output.status.code().unwrap(), lines.lines().map(|line| line.parse().unwrap()).collect())
}

#[test]
fn the_rules_pass_the_checks_and_give_the_known_counts() {
    let (code, findings) = connect4(&["check"], "");
    assert!(code == 0 && findings.len() == 13, "{findings:?}");
    let counts = Value::from_iter(connect4(&["perft", "8"], "").1.iter().map(|line| line["nodes"].clone()));
    assert_eq!(counts, json!([7, 49, 343, 2401, 16_807, 117_649, 823_536, 5_673_234]));
}

#[test]
fn it_has_a_league_and_tuning() {
    let (code, table) = connect4(&["league", "random", "mcts:sims=100", "--games", "20"], "");
    assert!(code == 0 && table[0]["player"] == "mcts:sims=100" && table[0]["games"] == 20, "{table:?}");
    let (code, lines) = connect4(&["tune", "mcts:sims={n}", "--param", "n=10:1:100", "--games", "200"], "");
    assert!(code == 0 && lines.last().unwrap()["params"]["n"].as_u64() > Some(20), "{lines:?}");
}

#[test]
fn each_line_gets_its_answer_in_its_place() {
    let (code, found) =
        connect4(&["solve", "-", "--nodes", "50"], "\u{feff}# mine\r\n4455\r\n\r\n4 4 5 5 3\n1212121\n48\n4\n");
    let answers = Value::from_iter(found.iter().map(|line| json!([line["outcome"], line["plies_to_end"]])));
    assert_eq!((code, answers), (2, json!([["win", 3], ["loss", 2], ["loss", 0], [null, null], [null, null]])));
    assert!(found[3]["error"].as_str().unwrap().contains("line 6, column 2") && found[4]["move"].is_null());
    assert_eq!(connect4(&["solve", "4", "--nodes", "50"], "").0, 3);
}

#[test]
fn a_score_in_a_file_is_not_played_as_a_move() {
    let positions = |arguments: &[&str], input: &str| {
        Value::from_iter(connect4(arguments, input).1.iter().map(|line| line["position"].clone()))
    };
    let from_stdin = ["solve", "-", "--nodes", "1"];
    assert_eq!(positions(&from_stdin, "4455 3\n"), json!(["4 4 5 5"]));
    assert_eq!(positions(&from_stdin, "moves score\n4455 3\n44 -1\n"), json!([null, "4 4 5 5", "4 4"]));
    assert_eq!(positions(&from_stdin, "4 4\n4,5,5 3\n"), json!(["4 4", "4 5 5 3"]));
    assert_eq!(positions(&["solve", "4455", "3"], ""), json!(["4 4 5 5 3"]));
}

#[test]
fn a_record_of_another_game_version_or_rules_is_refused() {
    let verbs = ["perft 1 -", "solve -", "match random random --games 2 --openings -"];
    for verb in verbs.map(|verb| Vec::from_iter(verb.split(' '))) {
        for (header, code) in [("1 connect4", 0), ("1 uttt", 2), ("2 connect4", 2), ("1 connect4 width=8", 2)] {
            assert_eq!(connect4(&verb, &format!("# bitply-game {header}\n4 4 5 5\n")).0, code, "{verb:?} {header}");
        }
    }
}

#[test]
fn published_positions_get_their_scores() {
    for (set, count) in [("end-easy", 200), ("middle-easy", 200), ("begin-easy", 200), ("middle-medium", 40)] {
        let Some(path) = bitply_testing::shared_data(&format!("connect4/{set}.txt")) else { return };
        let text = std::fs::read_to_string(path).unwrap();
        let lines = Vec::from_iter(text.lines().take(count));
        let (code, found) = connect4(&["solve", "-"], &lines.join("\n"));
        assert_eq!((code, found.len()), (0, count));
        for (line, answer) in lines.iter().zip(found) {
            let (moves, score) = line.split_once(' ').unwrap();
            let size = answer["plies_to_end"].as_i64().map_or(0, |plies| (44 - moves.len() as i64 - plies) / 2);
            assert_eq!(
                if answer["outcome"] == "loss" { -size } else { size },
                score.trim().parse().unwrap_or(99),
                "{line}"
            );
        }
    }
}
