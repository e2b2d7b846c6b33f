use crate::{bitply, finish, has_tools, objects, start};
use bitply_testing::json_keys;
use std::fs;
use std::process::Command;

#[test]
fn count_reads_both_windows_of_the_manual() {
    let folder = tempfile::tempdir().unwrap();
    let manual = include_str!("../../docs/room.md");
    let windows: Vec<&str> = manual.split("```text").skip(1).map(|block| block.split("```").next().unwrap()).collect();
    assert_eq!(windows.len(), 2);
    for window in windows {
        fs::write(folder.path().join("window"), window).unwrap();
        assert_eq!(finish(start(folder.path(), "room count window --json")).1, "{\"rooms\":[-1,-1,-1,28]}\n");
    }
    fs::write(folder.path().join("window"), ".......\n".repeat(6) + "...").unwrap();
    let (code, _, stderr) = finish(start(folder.path(), "room count window"));
    assert!(code == 2 && stderr.contains("window: line 7, column 4: the row has 3 tiles"), "{stderr}");
    assert!(bitply("room count nowhere").2.contains("cannot read nowhere"));
}

#[test]
fn export_creates_its_folder_and_keeps_changed_files_unless_forced() {
    let folder = tempfile::tempdir().unwrap();
    let (export, header) = (|flags: &str| finish(start(folder.path(), flags)), folder.path().join("a/b/bitply_room.h"));
    assert_eq!((export("room export a/b").0, export("room export a/b").0), (0, 0));
    fs::write(&header, "mine").unwrap();
    let (code, _, stderr) = export("room export a/b");
    assert!(code == 2 && stderr.contains("bitply_room.h") && stderr.contains("--force"), "{stderr}");
    assert_eq!(fs::read_to_string(&header).unwrap(), "mine");
    assert_eq!(export("room export a/b --force").0, 0);
    assert!(fs::read_to_string(&header).unwrap().contains("bitply_rooms"));
    assert!(export("room export a/b/bitply_room.h").2.contains("cannot write"));
}

#[test]
fn without_the_toolkit_judge_says_how_to_get_it() {
    let output =
        Command::new(env!("CARGO_BIN_EXE_bitply")).args(["room", "judge"]).env("PATH", "nowhere").output().unwrap();
    assert!(output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("pip install unswbc"));
}

#[test]
#[ignore = "the judge takes over a minute"]
fn in_the_real_judge_the_rungs_agree_and_the_bots_play() {
    if !has_tools(&["unswbc"]) {
        return;
    }
    // Points are counted, not timed, so this does not depend on the machine.
    let rungs = objects("room judge --map arena stripes --seed 1", 0);
    let medians: Vec<u64> = rungs.iter().map(|rung| rung["median_points"].as_u64().unwrap()).collect();
    assert!(rungs.len() == bitply::room::RUNGS.len() && rungs.iter().all(|rung| rung["wrong"] == 0));
    assert_eq!(medians.iter().min(), medians.last());
    insta::assert_snapshot!("keys_of_judge", json_keys(rungs));

    let trial = &objects("room trial --map default_small --seed 1", 0)[0];
    assert!(trial["fast_is_plain"] == true && trial["deep_scores"] == serde_json::json!([1.0, 1.0]), "{trial}");
    assert!((3_000_000..100_000_000).contains(&trial["deep_most_points"].as_u64().unwrap()));
    insta::assert_snapshot!("keys_of_trial", json_keys([trial.clone()]));
    assert!(bitply("room judge --map moon").2.contains("the bundled ones are arena"));
}

#[test]
fn every_rung_of_the_benchmark_agrees() {
    let rungs = objects("bench room", 0);
    assert!(rungs.len() > bitply::room::RUNGS.len() && rungs.iter().all(|rung| rung["disagreement"].is_null()));
    insta::assert_snapshot!("keys_of_bench", json_keys(rungs));
}
