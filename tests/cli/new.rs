//! `bitply new`. Its template is compiled here as it stands, which lints it and runs its test.

#[path = "../../src/program/new/template/src/bin/bot.rs"]
#[expect(dead_code)]
mod bot;
#[path = "../../src/program/new/template/src/main.rs"]
#[expect(dead_code)]
mod program;
#[path = "../../src/program/new/template/src/lib.rs"]
pub mod template;

use crate::{finish, folder, start, values};
use serde_json::json;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

/// Runs a program with some input, and gives its stdout.
fn succeed(command: &mut Command, input: &str) -> String {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let (code, stdout, stderr) = finish(child);
    assert_eq!(code, 0, "{command:?}: {stdout}{stderr}");
    stdout
}

/// `RUSTC` may be the contest's older compiler, which is for bundles only.
fn cargo(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(folder).args(arguments.split(' ')).env_remove("RUSTC");
    command
}

#[test]
fn a_new_crate_stands_alone_under_its_name() {
    let outer = folder(&[("Cargo.toml", "[workspace]")]);
    let (code, stdout, stderr) = finish(start(outer.path(), "new games/Dots-and_boxes/ --json"));
    assert_eq!((code, values(&stdout, "name")), (0, json!(["Dots-and_boxes"])), "{stderr}");
    insta::assert_snapshot!("keys", bitply_testing::json_keys([stdout.parse().unwrap()]));

    let made = outer.path().join("games/Dots-and_boxes");
    let read = |file| fs::read_to_string(made.join(file)).unwrap();
    assert!(
        read("src/main.rs").contains("<dots_and_boxes::") && read("src/playable.rs").contains("\"dots-and-boxes\"")
    );
    let metadata = succeed(&mut cargo(&made, "metadata --no-deps --format-version=1"), "");
    let package = &values(&metadata, "packages")[0][0];
    let own_source = Path::new(env!("CARGO_MANIFEST_DIR")).canonicalize().unwrap();
    assert_eq!(package["dependencies"][0]["path"], json!(own_source.join("crates/arena")));
    assert_eq!(values(&metadata, "workspace_root"), json!([made.canonicalize().unwrap()]));
}

#[test]
fn only_an_empty_folder_is_filled() {
    let outer = folder(&[("notes", "mine")]);
    let empty = outer.path().join("hex");
    fs::create_dir(&empty).unwrap();
    assert_eq!(values(&finish(start(&empty, "new . --json")).1, "name"), json!(["hex"]));
    fs::write(empty.join("src/rules.rs"), "mine").unwrap();
    for (name, cause) in
        [("hex", "not empty"), (".", "not empty"), ("notes", "as a folder"), ("notes/go", "cannot make")]
    {
        let (code, _, stderr) = finish(start(outer.path(), &format!("new {name}")));
        assert!(code == 2 && stderr.contains(cause), "{name}: {stderr}");
    }
    assert_eq!(fs::read(empty.join("src/rules.rs")).unwrap(), b"mine");
}

#[test]
fn a_bad_name_or_source_makes_nothing() {
    let outer = folder(&[]);
    for (arguments, cause) in [
        ("2048", "start with a letter"),
        ("a/match", "keyword"),
        ("Self", "keyword"),
        ("bot", "uses that name"),
        ("bitply-core", "uses that name"),
        ("go.v2", "only the letters"),
        ("gö", "only the letters"),
        ("a/..", "does not end in a name"),
        (&"a".repeat(65), "more than 64"),
        ("go --bitply .", "top folder of bitply's source"),
    ] {
        let (code, _, stderr) = finish(start(outer.path(), &format!("new {arguments}")));
        assert!(code == 2 && stderr.contains(cause), "{arguments}: {stderr}");
    }
    assert_eq!(fs::read_dir(outer.path()).unwrap().count(), 0);
}

#[test]
fn a_url_becomes_a_git_dependency() {
    for (url, keys) in [
        ("https://host.invalid/bitply.git", r#"{ git = "https://host.invalid/bitply.git", "#),
        ("git+file:///bitply?branch=next#1a2b", r#"{ git = "file:///bitply", rev = "1a2b", "#),
        ("git@host.invalid:me/bitply", r#"{ git = "ssh://git@host.invalid/me/bitply", "#),
    ] {
        let outer = folder(&[]);
        assert_eq!(finish(start(outer.path(), &format!("new go --bitply {url}"))).0, 0);
        assert_eq!(fs::read_to_string(outer.path().join("go/Cargo.toml")).unwrap().matches(keys).count(), 5, "{url}");
    }
}

#[test]
fn python_is_a_feature_that_is_off_by_default() {
    let outer = folder(&[]);
    assert_eq!(finish(start(outer.path(), "new My-go --python")).0, 0);
    let made = outer.path().join("My-go");
    let metadata = succeed(&mut cargo(&made, "metadata --no-deps --format-version=1"), "");
    let features = &values(&metadata, "packages")[0][0]["features"];
    assert_eq!((&features["default"], &features["python"]), (&json!(["cli"]), &json!(["cli", "dep:bitply-python"])));
    assert!(fs::read_to_string(made.join("src/lib.rs")).unwrap().ends_with("module!(my_go, MyGame);\n"));
}

#[test]
#[ignore = "it builds a crate, which takes a minute or two"]
fn a_new_crate_plays_a_match_learns_and_is_bundled() {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let made = scratch.join("new-game");
    _ = fs::remove_dir_all(&made);
    assert_eq!(finish(start(scratch, "new new-game")).0, 0);

    // With the settings and the target folder of these tests, cargo reuses most of their dependencies.
    let run = |arguments: &str| {
        let mut run = cargo(&made, &format!("run -- {arguments} --json"));
        run.env("CARGO_TARGET_DIR", scratch.parent().unwrap());
        run.envs(["DEBUG", "DEBUG_ASSERTIONS", "INCREMENTAL"].map(|key| (format!("CARGO_PROFILE_DEV_{key}"), "false")));
        succeed(&mut run, "")
    };
    assert_eq!(values(&run("match alphabeta:nodes=2000 random --games 20"), "wins"), json!([20]));
    assert_eq!(values(&run("learn --games 20 --width 64 --out weights.nnue"), "games"), json!([20]));

    let (code, stdout, stderr) = finish(start(&made, "bundle . --json"));
    assert_eq!((code, values(&stdout, "features_off")), (0, json!([["cli"]])), "{stderr}");
    assert!(values(&stdout, "data")[0].as_u64() > Some(7_000), "{stdout}");
    succeed(Command::new("rustc").current_dir(&made).args(["--edition=2021", "bundle.rs"]), "");
    let answer = succeed(&mut Command::new(made.join("bundle")), "a2a3\n");
    assert!(matches!(answer.as_bytes(), [_, b'5', _, b'4', b'\n']), "{answer}");

    // Another fingerprint is what a change of the rules would give.
    let mut weights = fs::read(made.join("weights.nnue")).unwrap();
    let last_digit = weights.iter().position(|&byte| byte == b'\n').unwrap() - 18;
    weights[last_digit] = if weights[last_digit] == b'0' { b'1' } else { b'0' };
    fs::write(made.join("weights.nnue"), weights).unwrap();
    let (code, _, stderr) = finish(start(&made, "bundle ."));
    assert!(code == 2 && stderr.contains("with other features, move numbers or rules\n"), "{stderr}");
}

/// It is a copy because the Python package's source archive leaves the workspace's own out.
#[test]
fn the_templates_lock_file_is_the_workspaces() {
    let is_same = include_str!("../../src/program/new/template/Cargo.lock.in") == include_str!("../../Cargo.lock");
    assert!(is_same, "copy Cargo.lock to src/program/new/template/Cargo.lock.in");
}
