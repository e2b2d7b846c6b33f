use crate::{bitply, finish, folder, objects, start, values, wait_for_lines};
use serde_json::{Value, json};
use std::fs;
use std::io::Write;
use std::path::Path;

const BOARD: &str = "2,2,2,2/0,0,0,0/0,0,0,0/0,0,0,0";
const FINISHED: &str = "2,4,2,4/4,2,4,2/2,4,2,4/4,2,4,2";

#[test]
fn move_prints_the_slide_and_says_no_to_an_illegal_one() {
    let slid = json!({ "board": "4,4,0,0/0,0,0,0/0,0,0,0/0,0,0,0", "score": 8, "moved": true, "merges": 2 });
    assert_eq!(objects(&format!("2048 move {BOARD} left"), 0), [slid]);
    let stuck = json!({ "board": BOARD, "score": 0, "moved": false, "merges": 0 });
    assert_eq!(objects(&format!("2048 move {BOARD} up"), 1), [stuck]);
}

#[test]
fn a_board_may_come_from_stdin() {
    let mut child = start(Path::new("."), "2048 move - right");
    child
        .stdin
        .take()
        .unwrap()
        .write_all("\u{feff}2 2 2 2\r\n. . . .\r\n0 0 0 0 \r\n0 0 0 0\r\n\r\n".as_bytes())
        .unwrap();
    assert_eq!(finish(child), bitply(&format!("2048 move {BOARD} right")));
}

#[test]
fn best_gives_the_move_and_the_values() {
    let advice = &objects(&format!("2048 best {BOARD} --player greedy"), 0)[0];
    assert!(advice["move"] == "left" || advice["move"] == "right");
    assert_eq!(advice["values"], json!({ "left": 8.0, "right": 8.0, "up": null, "down": 0.0 }));
    assert_eq!(objects(&format!("2048 best {FINISHED} --player mcts:ms=1"), 1)[0]["move"], Value::Null);
    assert!(bitply(&format!("2048 best {BOARD} --player expectimax:ms=1")).1.contains("illegal"));
}

#[test]
fn playouts_depend_on_the_seed_alone() {
    let means = |flags: &str| {
        let object = objects(&format!("2048 playouts --games 200,000 {flags}"), 0).remove(0);
        assert!(object["games"] == 200_000 && object["moves_per_second"].is_f64());
        ["mean_moves", "mean_score"].map(|key| object[key].as_f64().unwrap())
    };
    let [moves, score] = means("--seed 1 --threads 1 --simd scalar");
    assert!((moves - 118.4).abs() < 0.4 && (score - 1095.0).abs() < 6.0);
    assert_eq!(means("--seed 1 --threads 3"), [moves, score]);
    assert_ne!(means("--seed 2"), [moves, score]);
    assert_eq!(means(&format!("--board {FINISHED}")), [0.0, 0.0]);
    assert_eq!(means(&format!("--board {BOARD} --moves 3"))[0], 3.0);
}

#[test]
fn run_sums_up_exactly_the_games_that_it_exports() {
    let command = "2048 run --player random greedy --player random --games 101 --seed 3";
    let (players, csv) = (objects(command, 0), bitply(&format!("{command} --csv")).1);
    assert_eq!(csv.lines().next(), Some("player,seed,game,score,moves,largest_tile"));
    let column = |player: usize, column: usize| -> Vec<f64> {
        csv.lines()
            .skip(1 + 101 * player)
            .take(101)
            .map(|row| row.split(',').nth(column).unwrap().parse().unwrap())
            .collect()
    };
    let mean = |values: &[f64]| values.iter().sum::<f64>() / 101.0;
    let is_near = |value: &Value, expected: f64| (value.as_f64().unwrap() - expected).abs() < 1e-6;
    for (place, (summary, name)) in players.iter().zip(["random", "greedy", "random"]).enumerate() {
        let mut scores = column(place, 3);
        scores.sort_by(f64::total_cmp);
        let variance = scores.iter().map(|score| (score - mean(&scores)).powi(2)).sum::<f64>() / 100.0;
        assert!(summary["player"] == name && summary["games"] == 101 && summary["median_score"] == scores[50]);
        assert!(is_near(&summary["mean_score"], mean(&scores)) && is_near(&summary["sd_score"], variance.sqrt()));
        for tile in [2, 128, 256, 2048] {
            let hits = column(place, 5).into_iter().filter(|&largest| largest >= tile.into()).count();
            assert!(is_near(&summary["reached"][tile.to_string()], hits as f64 / 101.0));
        }
    }
    assert!(is_near(&players[1]["differences"][0]["mean"], mean(&column(1, 3)) - mean(&column(0, 3))));
    assert_eq!(players[2]["differences"][0]["interval"], json!([0.0, 0.0]), "the same player has the same games");
    let tables = bitply(command).1;
    assert!(tables.lines().any(|line| line.starts_with("greedy - random") && line.ends_with("better")), "{tables}");
}

#[test]
fn a_killed_run_resumes_and_loses_and_doubles_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (plain, path) =
        ("2048 run --player expectimax:depth=2 random --games 100 --json", folder.path().join("run.jsonl"));
    let command = format!("{plain} --out run.jsonl --csv run.csv");
    let mut child = start(folder.path(), &command);
    wait_for_lines(&path, 6);
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(finish(start(folder.path(), &command)), bitply(plain));
    assert_eq!(fs::read_to_string(&path).unwrap().lines().count(), 201);
    assert_eq!(fs::read_to_string(folder.path().join("run.csv")).unwrap().lines().count(), 201);

    let (code, _, stderr) = finish(start(folder.path(), &format!("{command} --seed 1")));
    assert!(code == 2 && stderr.contains("its seed is 0, not 1"), "{stderr}");
}

#[test]
#[cfg(unix)]
fn ctrl_c_reports_the_finished_games() {
    let folder = tempfile::tempdir().unwrap();
    let child = start(folder.path(), "2048 run --player expectimax:depth=2 --games 1000000 --out run.jsonl --json");
    wait_for_lines(&folder.path().join("run.jsonl"), 3);
    crate::press_ctrl_c(&child);
    let (code, stdout, stderr) = finish(child);
    let saved = fs::read_to_string(folder.path().join("run.jsonl")).unwrap().lines().count() - 1;
    assert!(code == 130 && stderr.contains("interrupted"));
    assert_eq!(serde_json::from_str::<Value>(&stdout).unwrap()["games"], saved);
}

#[test]
fn a_closed_pipe_is_no_error() {
    for format in ["--csv", "--json"] {
        let mut child = start(Path::new("."), &format!("2048 run --player random --games 20000 {format}"));
        drop(child.stdout.take());
        assert_eq!(finish(child), (0, String::new(), String::new()));
    }
}

#[test]
fn bad_input_names_its_cause_and_exits_2() {
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    for (arguments, cause) in [
        ("2048 move 2,3,0,0/0,0,0,0/0,0,0,0/0,0,0,0 left", "row 1, column 2: the tile 3 is not a power of two"),
        ("2048 playouts --board 2,0,0,0/0,0,0/0,0,0,0/0,0,0,0", "row 2 has the wrong length"),
        (&format!("2048 move {BOARD} sideways"), "the moves are left, right, up, down"),
        ("2048 run --player clever", "the known ones are random, greedy, montecarlo, mcts, expectimax"),
        ("2048 run --player expectimax:deep=3", "the keys of expectimax are ms, depth, cutoff, memory"),
        ("2048 run --player random:ms=1", "random has no keys"),
        ("2048 run --player mcts:ms=nan", "ms must be a number"),
        ("2048 run --player mcts:leaf=heuristic,playouts=8", "playouts and horizon need leaf=random"),
        ("2048 run --player mcts:memory=0", "memory is too small"),
        ("2048 run --player random --games 0", "zero gives no result"),
        ("2048 playouts --games 0", "zero gives no result"),
        ("2048 playouts --games -5", "must be a whole number"),
        ("2048 playouts --games 1,5", "must be a whole number"),
        ("2048 run --player random --games 999999999999", "games must be from 1 to 100000000"),
        ("2048 run --player random --out missing/run.jsonl", "cannot write missing/run.jsonl"),
        ("2048 run --player random --out .", "cannot write ."),
        ("2048 run --player expectimax:ms=1000 --csv missing/run.csv", "cannot write missing/run.csv"),
        ("2048 run --player random --out run --csv ./run", "would replace ./run"),
        ("2048 playouts --threads 0", "--threads"),
        (&format!("2048 playouts --simd {foreign}"), "this CPU lacks"),
        ("bench chess", "2048"),
        ("bench 2048 --yardstick missing/program", "cannot race missing/program"),
        ("bench 2048 --tdl2048 missing/program", "cannot race missing/program"),
    ] {
        let (code, stdout, stderr) = bitply(arguments);
        assert!(code == 2 && stdout.is_empty() && stderr.contains(cause), "{arguments}: {code} {stderr}");
    }
}

#[test]
fn every_rung_of_the_benchmark_agrees_and_the_fingerprint_holds() {
    let rungs = objects("bench 2048", 0);
    insta::assert_snapshot!("keys_of_bench", bitply_testing::json_keys(rungs.clone()));
    assert!(rungs.iter().all(|rung| rung["disagreement"].is_null()));
    let named = |ladder: &str| rungs.iter().filter(|rung| rung["ladder"] == ladder).collect::<Vec<_>>();
    assert_eq!(named("playouts").len(), 2 + bitply::core::simd::Isa::available().count());
    // A change of speed keeps this number. A change of strength alters it, and is judged by a run.
    assert_eq!(named("fingerprint")[0]["nodes"], 2_172_175);
}

#[test]
fn seeded_games_come_in_order_each_with_its_bound() {
    let games = objects("2048 seeded 4424780 290797 --player beam:width=2,depth=3 --moves", 0);
    assert_eq!(Vec::from_iter(games.iter().map(|game| &game["bound"])), [2_818_868, 1_747_288]);
    assert!(
        games.iter().all(|game| game["line"].as_str().unwrap().len() as u64 == game["moves"] && game["score"] != 0)
    );
    for (arguments, cause) in
        [("2147483648", "2147483647"), ("1 --games 2", "cannot be used"), ("-p beam:wide=1", "width")]
    {
        let (code, _, stderr) = bitply(&format!("2048 seeded {arguments}"));
        assert!(code == 2 && stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn small_boards_are_solved() {
    let found = &objects("2048 solve --size 2x2", 0)[0];
    assert!(found["states"] == 662 && found["states_up_to_symmetry"] == 110);
    assert!((found["optimal_score"].as_f64().unwrap() - 66.964149).abs() < 1e-6);
    // No game reaches this board.
    let found = &objects("2048 solve --board 32,32/8,4", 0)[0];
    assert!(found["values"]["left"].as_f64().unwrap() >= 64.0 && found["values"]["up"].is_null());
    assert!(objects("2048 solve --size 2x2 --board 2,4/4,2", 1)[0]["move"].is_null());
    for (arguments, cause) in [("--size 4x4", "that can be solved"), ("--size 3x3 --board 2,2/0,0", "is 2x2, not 3x3")]
    {
        let (code, _, stderr) = bitply(&format!("2048 solve {arguments}"));
        assert!(code == 2 && stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn tables_are_built_once_and_then_advise_and_grade() {
    const CORNER: &str = "4096,2048,1024,2/512,256,128,4/2,4,8,2/0,0,2,4";
    let folder =
        folder(&[("game.txt", &format!("\u{feff}{CORNER};\r\ndown\r\n")), ("bad.txt", &format!("{CORNER};\n\nup"))]);
    let run = |arguments: &str| finish(start(folder.path(), &format!("2048 {arguments}")));
    let missing = run("run --player tables:path=t");
    assert!(missing.0 == 2 && missing.2.contains("is missing; `bitply 2048 tables --out t` makes it"), "{missing:?}");
    assert!(values(&run("tables --out t --size tiny --json").1, "states_valued")[0].as_u64() > Some(1_000_000));
    let again: Value = run("tables --out t --size tiny --json").1.parse().unwrap();
    assert!(
        again["states_valued"] == 0 && ["table", "states", "bytes", "seconds"].iter().all(|&key| !again[key].is_null())
    );
    assert!(run("tables --out t").2.contains("t has the tiny tables"));

    let best: Value = run(&format!("best {CORNER} --player tables:path=t --json")).1.parse().unwrap();
    assert!(
        best["table"] == "corner6-128" && best["values"]["down"] == 0.0 && best["value"].as_f64() > Some(0.5),
        "{best}"
    );
    let graded: Value = run("review game.txt --player tables:path=t --json").1.parse().unwrap();
    let expected = [json!("down"), best["move"].clone(), json!(0.0), json!("blunder")];
    assert_eq!(["played", "best", "ratio", "grade"].map(|key| graded[key].clone()), expected);
    assert!(run("review game.txt").1.contains("search"));
    let bad = run("review bad.txt");
    assert!(bad.0 == 2 && bad.2.contains("bad.txt: line 3"), "{bad:?}");

    assert_eq!(run("run --player tables:path=t,depth=1 --games 1 --out run.jsonl").0, 0);
    assert!(fs::read_to_string(folder.path().join("run.jsonl")).unwrap().contains("manifest.json"));
}

#[test]
fn a_run_of_the_first_heuristic_is_reported_but_not_extended() {
    let file = |player: &str| {
        let header = json!({ "format": "bitply-run", "version": 1, "game": "2048", "seed": 0, "players": [player] });
        format!("{header}\n{}\n", json!({ "player": 0, "game": 0, "score": 1424, "moves": 147, "largest_tile": 128 }))
    };
    for (player, code) in [("expectimax:depth=1", 2), ("greedy", 0)] {
        let folder = folder(&[("old.jsonl", &file(player))]);
        let run = |games| {
            finish(start(folder.path(), &format!("2048 run -p {player} --games {games} --out old.jsonl --json")))
        };
        assert_eq!(values(&run(1).1, "mean_score"), json!([1424.0]));
        let (found, _, stderr) = run(2);
        assert!(found == code && stderr.contains("as in version 1") == (code == 2), "{stderr}");
    }
}
