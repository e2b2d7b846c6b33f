//! `bitply tetris`.

use crate::{finish, folder, start, values};
use serde_json::{Value, json};
use std::fs;
use tempfile::TempDir;

const SQUARES: &str = "bitply tetris 1\n\noo\noo\n##\n";

fn tetris(folder: &TempDir, arguments: &str) -> (i32, String, String) {
    finish(start(folder.path(), &format!("tetris {arguments}")))
}

fn object(folder: &TempDir, arguments: &str) -> Value {
    serde_json::from_str(&tetris(folder, &format!("{arguments} --json")).1).unwrap()
}

#[test]
fn unfinished_and_capped_games_count_in_lines_but_not_in_games() {
    let folder = folder(&[("squares", SQUARES), ("none", "bitply tetris 1"), ("os", &"O".repeat(25))]);
    let keys = |run: Value| {
        ["games", "capped", "lines", "pieces", "mean_lines", "fired", "unmatched"]
            .map(|key| run[key].to_string())
            .join(" ")
    };
    assert_eq!(keys(object(&folder, "run squares --sequence os")), "0 0 10 25 null [25] 0");
    assert_eq!(keys(object(&folder, "run squares --sequence os --max-pieces 12")), "0 2 8 25 null [25] 0");
    assert_eq!(keys(object(&folder, "run none --sequence os")), "2 0 0 25 0.0 [] 25");
    assert!(tetris(&folder, "run best --games 2 --max-pieces 99").1.contains("Capped games were stopped at 99 pieces"));
}

#[test]
fn a_seed_gives_the_same_pieces_dealt_or_from_its_sequence_file() {
    let folder = folder(&[]);
    assert_eq!(tetris(&folder, "sequence --pieces 9001 --seed 5 --out pieces").0, 0);
    let run = |how: &str| tetris(&folder, &format!("run starter --seed 5 --ties random --json {how}"));
    assert_eq!(run("--pieces 9001"), run("--sequence pieces --simd scalar --trace t"));
    assert_ne!(run("--pieces 9001"), tetris(&folder, "run starter --seed 5 --json --pieces 9001"));
}

#[test]
fn games_are_the_same_on_any_threads_traced_or_resumed() {
    let folder = folder(&[("squares", SQUARES)]);
    let run = |how: &str| tetris(&folder, &format!("run starter small --player bcts --max-pieces 3000 --json {how}"));
    let whole = run("--games 20 --threads 1");
    assert_eq!((run("--games 7 --out results").0, run("--games 20 --threads 3 --out results")), (0, whole.clone()));
    assert_eq!(values(&whole.1, "differences")[1][0]["against"], "starter");
    assert_eq!(object(&folder, "run starter --games 20 --trace t"), object(&folder, "run starter --games 20"));
    let (code, _, stderr) = tetris(&folder, "run squares small --player bcts --max-pieces 3000 --out results");
    assert!(code == 2 && stderr.contains("other settings"), "{stderr}");
}

#[test]
fn diff_draws_the_field_where_two_runs_part() {
    let folder = folder(&[("squares", SQUARES), ("none", "bitply tetris 1"), ("pieces", "IOO")]);
    for (program, trace) in [("squares", "a"), ("none", "b")] {
        assert_eq!(tetris(&folder, &format!("run {program} --sequence pieces --trace {trace}")).0, 0);
    }
    assert!(fs::read_to_string(folder.path().join("a")).unwrap().ends_with("I 0 0 - 0\nO 0 4 1 0\nO 0 6 1 0\n"));
    assert_eq!(tetris(&folder, "diff a a").0, 0);
    let (code, stdout, _) = tetris(&folder, "diff a b");
    assert!(
        code == 1 && stdout.contains("at piece 2, in game 1") && stdout.ends_with("####oo....    ####......\n"),
        "{stdout}"
    );
    fs::write(folder.path().join("c"), fs::read_to_string(folder.path().join("a")).unwrap().replace("- 0", "- 1"))
        .unwrap();
    assert_eq!([tetris(&folder, "diff a c").0, tetris(&folder, "diff a squares").0], [1, 2]);
}

#[test]
fn check_explain_and_challenge_report_on_a_program() {
    let folder = folder(&[
        ("twice", &format!("{SQUARES}\noo\noo\n##\n")),
        ("field", "##........\n"),
        ("bad", "bitply tetris 1\nooo\n"),
    ]);
    let (code, stdout, _) = tetris(&folder, "check twice");
    assert!(code == 0 && stdout.starts_with("warning: twice: line 7: pattern 2 can never win"), "{stdout}");
    let (code, _, stderr) = tetris(&folder, "check bad");
    assert!(code == 2 && stderr.starts_with("error: bad: line 2, column 1"), "{stderr}");
    let explained = object(&folder, "explain twice --field field --piece O");
    assert_eq!((&explained["pattern"], &explained["column"]), (&json!(1), &json!(2)));
    assert_eq!(
        ["squares", "bars", "nothing"].map(|name| tetris(&folder, &format!("challenge {name} twice")).0),
        [0, 1, 2]
    );
}

#[test]
fn learn_writes_an_ordinary_program() {
    let folder = folder(&[("learned", SQUARES)]);
    assert_eq!(tetris(&folder, "learn --seconds 0.3 --patterns 9 --from starter --out learned").0, 0);
    assert!(object(&folder, "check learned")["patterns"].as_u64().unwrap() <= 9);
    assert_eq!(fs::read_to_string(folder.path().join("learned.bak")).unwrap(), SQUARES);
    assert_eq!(tetris(&folder, "learn --seconds 600 --out missing/learned").0, 2);
}
