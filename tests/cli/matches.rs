use crate::*;
use serde_json::json;
use std::fs;
use std::time::Duration;

const QUICK: &str = "match gomoku --size 9 --openings openings.txt --json";

fn arena(engine: &str) -> tempfile::TempDir {
    folder(&[("openings.txt", "c3\n0,0, 1,1\nb2e5f7\n"), ("engine.sh", engine)])
}

fn play(folder: &Path, arguments: &str) -> (i32, Value, String) {
    let (code, stdout, stderr) = finish(start(folder, &format!("{QUICK} {arguments}")));
    (code, serde_json::from_str(&stdout).unwrap_or_default(), stderr)
}

fn wait_until(condition: impl Fn() -> bool) {
    assert!((0..3_000).any(|_| {
        std::thread::sleep(Duration::from_millis(10));
        condition()
    }));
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
fn openings_repeat_only_on_request_and_that_is_told() {
    let folder = arena("");
    for (games, expected) in [("--sprt 0,1", [48, 0]), ("--games 50", [50, 2])] {
        let found = play(folder.path(), &format!("random random {games}")).1;
        assert_eq!(json!([found["games"], found["repeats"]]), json!(expected));
    }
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

    /// An engine that starts a child, notes both process ids, and does this when it is asked to move.
    fn engine(on_move: &str) -> String {
        format!(
            "sleep 600 &\necho $$ $! >> ids\nwhile read -r line; do case $line in START*) echo OK;; DONE*|TURN*) {on_move};; esac; done\n"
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
    fn a_faulty_engine_loses_and_leaves_no_process() {
        let cases = [
            ("exit 3", "crash", "exit status: 3"),
            ("kill $!; echo no weights >&2; exit 1", "crash", "no weights"),
            ("echo h8", "illegal", "'h8' is not x,y"),
            ("echo UNKNOWN", "refusal", "UNKNOWN"),
            ("echo thinking; sleep 600", "time", "'thinking'"),
            (
                "yes MESSAGE aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa",
                "flood",
                "flooded",
            ),
            ("cat /dev/zero", "flood", "flooded"),
            ("echo 9,0", "illegal", "9,0 is off the 9x9 board"),
            ("printf '0,0\\r'", "illegal", "a1 is already taken"),
            ("echo ERROR no", "refusal", "ERROR no"),
        ];
        for (on_move, fault, reason) in cases {
            let is_waited_for = ["'thinking'", "'h8' is not x,y", "UNKNOWN"].contains(&reason);
            let (folder, margin) = (arena(&engine(on_move)), if is_waited_for { 500 } else { 60_000 });
            let (code, found, _) = play(
                folder.path(),
                &format!("engine:path=sh,args=engine.sh random --games 2 --ms 1 --margin {margin}"),
            );
            assert_eq!(
                (code, &found["losses"], &found["faults"][1]["fault"]),
                (0, &json!(2), &json!(fault)),
                "{found}"
            );
            assert!(found["faults"][0]["reason"].as_str().unwrap().contains(reason), "{found}");
            wait_until_all_are_gone(folder.path());
        }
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
