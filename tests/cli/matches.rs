use crate::*;
use serde_json::json;
use std::fs;

const QUICK: &str = "match gomoku --size 9 --openings openings.txt --json";

/// An engine that does this when its first game starts, and plays later ones.
pub fn failing_once(failure: &str) -> String {
    let engine = env!("CARGO_BIN_EXE_pbrain-bitply");
    format!("read -r line || exit\n[ -e ran ] || {{ touch ran; {failure}; }}\n{{ echo \"$line\"; cat; }} | {engine}")
}

fn arena(engine: &str) -> tempfile::TempDir {
    folder(&[("openings.txt", "c3\n0,0, 1,1\nb2e5f7\n"), ("engine.sh", engine)])
}

fn play(folder: &Path, arguments: &str) -> (i32, Value, String) {
    let (code, stdout, stderr) = finish(start(folder, &format!("{QUICK} {arguments}")));
    (code, serde_json::from_str(&stdout).unwrap_or_default(), stderr)
}

#[test]
fn a_killed_match_resumes_to_the_same_games() {
    let (folder, sides) = (arena(""), "alphabeta:nodes=600 alphabeta:nodes=200 --games 60");
    let (read, path) = (|name: &str| fs::read_to_string(folder.path().join(name)).unwrap_or_default(), folder.path());
    let mut child = start(path, &format!("{QUICK} {sides} --threads 2 --out cut.jsonl"));
    wait_until(|| read("cut.jsonl").lines().count() > 3);
    child.kill().and_then(|()| child.wait()).unwrap();
    fs::write(path.join("cut.jsonl"), read("cut.jsonl") + "{\"game\":5").unwrap();
    let (resumed, whole) =
        (play(path, &format!("{sides} --out cut.jsonl")).1, play(path, &format!("{sides} --threads 1")).1);
    assert!(
        ["wins", "draws", "losses", "elo", "pentanomial"]
            .iter()
            .all(|&key| resumed[key] == whole[key] && !whole[key].is_null())
    );
    assert_eq!(read("cut.jsonl").lines().count(), 61);
    assert!((0..60).all(|game| {
        finish(start(path, &format!("gomoku solve cut.jsonl.records/game-{game:06}.psq"))).1.contains("over")
    }));
    assert!(play(path, &format!("{sides} --out cut.jsonl --rule renju")).2.contains("its conditions are"));
    assert!(play(path, "random random --records cut.jsonl.records").2.contains("records of another match"));
    fs::write(path.join("cut.jsonl.records/.bitply-match"), r#"{"version":2}"#).unwrap();
    let longer = sides.replace("--games 60", "--games 62 --out cut.jsonl");
    assert!(play(path, &longer).2.contains("has the version 2"));
}

#[test]
fn the_sequential_test_stops_the_match() {
    let folder = arena("");
    let (code, found, _) = play(folder.path(), "alphabeta:nodes=100 random --sprt 0,100");
    assert_eq!((code, &found["sprt"]["accepted"], &found["wins"]), (0, &json!("H1"), &json!(24)));
    assert_eq!(play(folder.path(), "random alphabeta:nodes=100 --sprt -50,50").1["sprt"]["accepted"], "H0");
    assert_eq!(play(folder.path(), "random random --sprt 0,5 --games 4").0, 3);
}

#[test]
fn sides_that_draw_no_random_numbers_get_one_sample_for_each_different_opening() {
    // The same opening as it is, mirrored, turned, in another order and shifted, and then one other.
    let book = "g7h8h7\ng7h8h7\ni7h8h7\ng7h8g8\nh7h8g7\nh8i9i8\nb2c3d2\n";
    let folder = folder(&[("book", book), ("one", "g7h8h7\n")]);
    let run = |arguments: &str| {
        let (code, stdout, stderr) =
            finish(start(folder.path(), &format!("match gomoku --size 15 --json {arguments}")));
        (code, serde_json::from_str::<Value>(&stdout).unwrap(), stderr)
    };
    let (_, found, stderr) = run("alphabeta:nodes=60 alphabeta:nodes=1 --openings book --games 28");
    assert_eq!((&found["repeats"], &found["elo_interval"]), (&json!(24), &Value::Null));
    assert!(stderr.contains("24 of the 28 games repeat") && stderr.contains("too few"), "{stderr}");
    let (code, found, _) = run("alphabeta:nodes=60 alphabeta:nodes=1 --openings one --sprt 0,500");
    assert_eq!(json!([code, found["games"], found["independent"], found["sprt"]["llr"]]), json!([3, 16, 1.0, null]));
    assert_eq!(run("random random --openings one --games 40").1["independent"], 20.0);
}

#[test]
fn five_openings_do_not_show_the_stronger_side_to_be_weaker() {
    let Some(book) = bitply_testing::shared_data("../cases/five_openings.txt") else { return };
    let arguments =
        format!("match gomoku alphabeta:nodes=400 alphabeta:nodes=300 --size 15 --openings {}", book.display());
    let found: Value = serde_json::from_str(&bitply(&format!("{arguments} --json")).1).unwrap();
    assert!(found["independent"] == 5.0 && found["elo_interval"][1].as_f64() > Some(70.0), "{found}");
}

#[test]
fn a_resumed_match_keeps_out_of_the_records_of_another() {
    let folder = arena("");
    let run = |arguments: &str| play(folder.path(), &format!("random random {arguments}"));
    for arguments in ["-g 6 -o long", "-g 2 -o short", "-g 2 --seed 1 -o other", "-g 2 -o own --records kept"] {
        assert_eq!(run(arguments).0, 0);
    }
    for arguments in ["-o short --records long.records", "-o short --records other.records"] {
        assert!(run(&format!("-g 4 {arguments}")).2.contains("records of another match"), "{arguments}");
    }
    assert_eq!([run("-g 4 -o own --records kept").0, run("-g 4 -o short --records new").0], [0, 0]);
}

#[test]
fn our_engine_plays_as_an_outside_one() {
    let (folder, engine) = (arena(""), env!("CARGO_BIN_EXE_pbrain-bitply"));
    let (_, found, _) = play(
        folder.path(),
        &format!("engine:path={engine} random --games 4 --ms 20 --game-ms 9000 --margin 20000 --rule renju"),
    );
    assert_eq!((&found["wins"], &found["faults"]), (&json!(4), &json!([])));
    let (code, _, stderr) = play(folder.path(), "engine:path=./missing random --out never.jsonl");
    assert!(code == 2 && stderr.contains("cannot start") && !folder.path().join("never.jsonl").exists());
}

#[cfg(target_os = "linux")]
mod faults {
    use super::*;

    /// An engine that starts children, notes all process ids, and does this when it is asked to move.
    fn engine(on_move: &str) -> String {
        format!(
            "(setsid sleep 600 & echo $! >> ids)\ntimeout 600 sh -c 'echo $$ >> ids; exec env -i sleep 600' &\n\
             echo $$ $! >> ids\nsleep 600 &\necho $! >> ids\nwhile read -r line; do case $line in START*) echo OK;; DONE*|TURN*) {on_move};; esac; done\n"
        )
    }

    fn ids(folder: &Path) -> String {
        fs::read_to_string(folder.join("ids")).unwrap_or_default()
    }

    fn wait_until_all_are_gone(folder: &Path) {
        let is_gone =
            |id: &str| fs::read_to_string(format!("/proc/{id}/stat")).map_or(true, |stat| stat.contains(") Z "));
        assert!(!ids(folder).is_empty());
        wait_until(|| ids(folder).split_whitespace().all(is_gone));
    }

    #[test]
    fn an_engine_that_always_fails_is_an_error_and_leaves_no_process() {
        let cases = [
            ("exit 3", "crashed", "exit status: 3"),
            ("kill $!; echo no weights >&2; exit 1", "crashed", "no weights"),
            ("echo h8", "illegal", "'h8' is not x,y"),
            ("echo UNKNOWN", "refused", "UNKNOWN"),
            ("echo thinking; sleep 600", "out of time", "'thinking'"),
            (
                "yes MESSAGE aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
                "flood",
                "flooded",
            ),
            ("cat /dev/zero", "flood", "flooded"),
            ("echo 9,0", "illegal", "9,0 is off the 9x9 board"),
            ("printf '0,0\\r'", "illegal", "a1 is already taken"),
            ("echo ERROR no", "refused", "ERROR no"),
        ];
        for (on_move, fault, reason) in cases {
            let is_waited_for = ["'thinking'", "'h8' is not x,y", "UNKNOWN"].contains(&reason);
            let (folder, margin) = (arena(&engine(on_move)), if is_waited_for { 500 } else { 60_000 });
            let (code, _, stderr) = play(
                folder.path(),
                &format!("engine:path=sh,args=engine.sh random --games 2 --ms 1 --margin {margin}"),
            );
            assert!(code == 2 && stderr.contains(fault) && stderr.contains(reason), "{stderr}");
            wait_until_all_are_gone(folder.path());
        }
    }

    #[test]
    fn an_engine_runs_in_its_own_folder_and_its_stderr_is_kept_with_its_game() {
        let folder = arena("");
        let path = |name: &str| folder.path().join(name);
        let panic = "thread 'main' panicked at src/main.rs:2:5:\nno weights\nstack backtrace:\n 0: a\n 1: b\n 2: c\n";
        let script = "echo hello >&2\ncat \"$1\" beside >/dev/null || exit\n".to_owned()
            + &failing_once("cat beside >&2; exit 101");
        fs::create_dir(path("bot")).and_then(|()| fs::write(path("bot/run.sh"), &script)).unwrap();
        let arguments =
            "engine:path=sh,args=bot/run.sh\topenings.txt random --ms 10 --margin 60000 --threads 1 -o m -g";

        // A match that failed leaves nothing that would stop the mended engine.
        let (code, _, stderr) = play(folder.path(), &format!("{arguments} 100"));
        assert!(code == 2 && stderr.contains("each of its first 4 games") && stderr.contains("beside"), "{stderr}");
        fs::write(path("bot/beside"), panic)
            .and_then(|()| fs::write(path("bot/run.sh"), format!("{script}\n")))
            .unwrap();
        let (code, found, _) = play(folder.path(), &format!("{arguments} 2"));
        assert_eq!(
            (code, &found["games"], &found["faults"][0]["stderr"]),
            (0, &json!(2), &json!(format!("hello\n{panic}")))
        );
        assert!(found["faults"][0]["reason"].as_str().unwrap().contains("no weights"), "{found}");
        assert_eq!(fs::read_to_string(path("m.records/game-000001.a.stderr")).unwrap(), "hello\n");

        fs::write(path("bot/run.sh"), &script).unwrap();
        let (code, _, stderr) = play(folder.path(), &format!("{arguments} 4"));
        assert!(code == 2 && stderr.contains("bot/run.sh has changed"), "{stderr}");
    }

    #[test]
    fn an_engine_that_is_rebuilt_during_a_match_ends_it() {
        let folder = arena(&engine("echo >> engine.sh; exit"));
        let (code, _, stderr) = play(folder.path(), "engine:path=sh,args=engine.sh random --threads 1");
        assert!(code == 2 && stderr.contains("changed during the match"), "{stderr}");
    }

    #[test]
    fn killing_the_match_kills_its_engines() {
        let folder = arena(&engine("touch asked; sleep 600"));
        let mut child = start(folder.path(), &format!("{QUICK} engine:path=sh,args=engine.sh random --ms 600000"));
        wait_until(|| folder.path().join("asked").exists());
        child.kill().and_then(|()| child.wait()).unwrap();
        wait_until_all_are_gone(folder.path());
    }
}
