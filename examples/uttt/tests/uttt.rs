//! The program and the bot, as a user runs them. These also test the verbs that every game gets.

#![cfg(feature = "cli")]

use serde_json::{Value, json};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

const PROGRAM: &str = env!("CARGO_BIN_EXE_uttt");

fn run(program: &str, folder: &Path, arguments: &str, input: &str) -> (i32, String, String) {
    let mut command = Command::new(program);
    command
        .current_dir(folder)
        .args(arguments.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn objects(folder: &Path, arguments: &str) -> Vec<Value> {
    let (_, stdout, stderr) = run(PROGRAM, folder, &format!("{arguments} --json"), "");
    assert!(!stdout.is_empty(), "{arguments}: {stderr}");
    stdout.lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn the_rules_pass_the_checks_and_give_the_known_counts() {
    assert!(objects(".".as_ref(), "check").iter().all(|finding| finding["failure"].is_null()));
    let counts = Value::from_iter(objects(".".as_ref(), "perft 6").iter().map(|line| line["nodes"].clone()));
    assert_eq!(counts, json!([81, 720, 6_336, 55_080, 473_256, 4_020_960]));
}

/// A change of speed keeps these. A change of strength alters them, and is judged by a match.
#[test]
fn every_search_repeats_its_fingerprint() {
    let players = [
        "montecarlo:playouts=20",
        "mcts:sims=900",
        "mcts:sims=900,solver=off",
        "expectimax",
        "alphabeta:depth=6",
        "puct:sims=900",
    ];
    let found = players.map(|player| {
        let found = &objects(".".as_ref(), &format!("best 44 33 --player {player}"))[0];
        format!("{} {} {:.4}", found["move"].as_str().unwrap(), found["nodes"], found["value"].as_f64().unwrap())
    });
    assert_eq!(
        found,
        ["12 180 0.6500", "11 900 0.5915", "02 900 0.5873", "01 855 0.5215", "01 6394 0.5212", "10 900 0.5486"]
    );
}

#[test]
fn bad_input_is_named() {
    for (arguments, cause) in [
        ("best 44 00", "column 4: '00' is no move here; the legal ones are 33 34 35 43 45"),
        ("best missing.txt", "names no file"),
        ("best --player minimax", "the known ones are random, montecarlo, mcts, expectimax, alphabeta, puct, solver"),
        ("best --rules size=9", "--rules size=9: unknown key"),
        ("run --player random", "compare players by `match`"),
        ("match random random random", "uttt is for 2 sides, not 3"),
        ("play", "needs a terminal"),
    ] {
        let (code, _, stderr) = run(PROGRAM, ".".as_ref(), arguments, "");
        assert!(code == 2 && stderr.contains(cause), "{arguments}: {stderr}");
    }
}

#[test]
fn another_build_plays_as_the_same_player_would_and_its_records_open() {
    let folder = tempfile::tempdir().unwrap();
    let play = |side: &str| objects(folder.path(), &format!("match {side} alphabeta:depth=1 --games 12")).remove(0);
    let engine = format!("engine:path={PROGRAM},pause=0,args=engine\t-palphabeta:depth=4 --margin 60000 --out m");
    let (outside, inside) = (play(&engine), play("alphabeta:depth=4"));
    assert_eq!(
        json!([outside["pentanomial"], outside["faults"], outside["repeats"]]),
        json!([inside["pentanomial"], [], 0])
    );
    let ending = &objects(folder.path(), "best m.records/game-000000.txt")[0];
    assert!(ending["move"].is_null() && ending["totals"].is_array(), "{ending}");

    std::fs::write(folder.path().join("book"), "44\n44 33\n44\n").unwrap();
    let listed = &objects(folder.path(), "match alphabeta:depth=2 alphabeta:depth=1 --openings book")[0];
    assert_eq!(json!([listed["games"], listed["repeats"]]), json!([6, 2]));
    std::fs::write(folder.path().join("book"), "44\r33\r").unwrap();
    let (code, _, stderr) = run(PROGRAM, folder.path(), "match random random --openings book", "");
    assert!(code == 2 && stderr.contains("CR alone"), "{stderr}");
}

#[test]
fn the_engine_answers_every_request_and_survives_bad_ones() {
    let requests = "new chess\r\nnew uttt\n\ngo 5\ngo 5 - 44 00\nhello\ngo 5 900 44\nquit\nnew uttt\n";
    let (code, stdout, _) = run(PROGRAM, ".".as_ref(), "engine --player random", requests);
    let answers = Vec::from_iter(stdout.lines().filter_map(|line| line.split(' ').next()));
    assert_eq!((code, answers), (0, vec!["error", "ready", "error", "error", "error", "move"]));
}

#[test]
fn the_bot_answers_the_contests_turns() {
    let bot = |input: &str| run(env!("CARGO_BIN_EXE_uttt-bot"), ".".as_ref(), "1", input);
    let (code, stdout, _) = bot("4 4\n2\n3 3\n3 4\n");
    assert!(code == 0 && stdout.split_whitespace().all(|digit| ["3", "4", "5"].contains(&digit)) && stdout.len() == 4);
    assert_eq!((bot("-1 -1\n0\n").0, bot("9 9\n0\n").0), (0, 1));
}

#[test]
fn the_referee_plays_a_game_out_and_marks_a_bot_that_fails() {
    let bot = format!("{}\t1", env!("CARGO_BIN_EXE_uttt-bot"));
    let play = |second: &str| {
        run(env!("CARGO_BIN_EXE_uttt-referee"), ".".as_ref(), &format!("-p1 {bot} -p2 {second} -d seed=7"), "")
    };
    let (_, scores, moves) = play("echo\t{seed}");
    assert!(scores.ends_with("-1\n") && moves.contains("player 2") || moves.contains("in time"), "{scores} {moves}");
    // A busy machine can make a bot late.
    let (code, scores, moves) = play(&bot);
    assert!(code == 0 && (["2\n0\n", "1\n1\n", "0\n2\n"].contains(&&*scores) || moves.contains("in time")), "{moves}");
}

const LEARN: &str = "learn --width 64 --nodes 8";
const SHIPPED: &[u8] = include_bytes!("../weights.nnue");

#[test]
fn learning_repeats_on_any_threads_and_instruction_set() {
    let folder = tempfile::tempdir().unwrap();
    let learn = |name: &str, flags: &str| {
        objects(folder.path(), &format!("{LEARN} --games 12 --out {name} {flags}"));
        let checkpoint = std::fs::read(folder.path().join(format!("{name}.checkpoint"))).unwrap();
        // The header holds the seconds.
        checkpoint[8 + u64::from_le_bytes(checkpoint[..8].try_into().unwrap()) as usize..].to_vec()
    };
    let first = learn("a", "--threads 1 --simd scalar");
    assert!(first == learn("b", "--threads 3") && first != learn("c", "--seed 1"));
}

#[test]
fn learning_gains_resumes_and_keeps_its_curve() {
    let folder = tempfile::tempdir().unwrap();
    let learn = |flags: &str| objects(folder.path(), &format!("{LEARN} --out w --csv c --svg s {flags}")).remove(0);
    let (first, second) = (learn("--games 10"), learn("--games 900 --resume"));
    assert_eq!(json!([first["games"], second["games"]]), json!([10, 910]));
    assert!(second["elo"].as_f64().unwrap() > first["elo"].as_f64().unwrap() + 50.0, "{first} {second}");
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    let games = Vec::from_iter(read("c").lines().map(|row| row.split(',').nth(1).unwrap().to_owned()));
    assert!(games[..2] == ["games", "10"] && games[games.len() - 1] == "910", "{games:?}");
    assert_eq!(read("s").matches("<polyline").count(), 3);

    let weights = std::fs::read(folder.path().join("w")).unwrap();
    std::fs::remove_file(folder.path().join("w")).unwrap();
    assert_eq!(learn("--games 1 --resume")["elo"], second["elo"]);
    assert!(std::fs::read(folder.path().join("w")).unwrap() == weights);

    let refusal = |flags: &str| run(PROGRAM, folder.path(), &format!("learn --games 1 --out w{flags}"), "").2;
    assert!(refusal("").contains("--resume") && refusal(" --resume --width 128").contains("has the width 64"));
    std::fs::write(folder.path().join("w"), SHIPPED).unwrap();
    assert!(refusal(" --resume").contains("checkpoint of other weights"));
}

#[test]
fn weights_that_are_restored_after_force_are_not_replaced_by_its_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let restore = || std::fs::write(folder.path().join("w"), SHIPPED).unwrap();
    restore();
    objects(folder.path(), &format!("{LEARN} --games 10 --out w --force"));
    restore();
    let (code, _, stderr) = run(PROGRAM, folder.path(), "learn --games 1 --out w --resume", "");
    assert!(code == 2 && stderr.contains("checkpoint of other weights"), "{stderr}");
    assert!(std::fs::read(folder.path().join("w")).unwrap() == SHIPPED);
}

#[test]
fn ruined_weaker_or_untrained_weights_do_not_replace_good_ones() {
    for flags in ["--games 150 --rate 1 --resume", "--games 250 --rate 0.01 --resume", "--seconds 0.000001 --force"] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("w"), SHIPPED).unwrap();
        let (_, stdout, stderr) = run(PROGRAM, folder.path(), &format!("learn --nodes 8 --out w {flags}"), "");
        assert!(stdout.contains(" +0 Elo") && stderr.contains("w is as it was"), "{flags}: {stdout}{stderr}");
        assert!(std::fs::read(folder.path().join("w")).unwrap() == SHIPPED);
    }
}

#[test]
fn the_shipped_network_serves_both_searches_and_other_weights_are_refused() {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    for player in ["alphabeta:nodes=300,memory=0.1", "puct:sims=100,memory=1"] {
        let result = &objects(here, &format!("match {player},weights=weights.nnue {player} --games 20"))[0];
        assert!(result["wins"].as_u64() >= Some(17), "{result}");
    }
    let (folder, body) = (tempfile::tempdir().unwrap(), SHIPPED.iter().position(|&byte| byte == b'\n').unwrap());
    let header = std::str::from_utf8(&SHIPPED[..body]).unwrap();
    let fingerprint = header.split(' ').nth(6).unwrap();
    for (old, new, cause) in [
        ("uttt", "hex", "for the game \"hex\", not \"uttt\""),
        ("nnue 1", "nnue 2", "version is \"2\""),
        (fingerprint, "0", "for uttt with other features"),
    ] {
        std::fs::write(folder.path().join("w"), [header.replace(old, new).as_bytes(), &SHIPPED[body..]].concat())
            .unwrap();
        let (code, _, stderr) = run(PROGRAM, folder.path(), "best --player puct:weights=w", "");
        assert!(code == 2 && stderr.contains(cause), "{stderr}");
    }
}
