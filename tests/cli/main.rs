//! The `bitply` program, as a user runs it.

#![cfg(feature = "cli")]

// The template of `bitply new` finds its library under this name, and at this root.
extern crate self as my_game;

mod bundle;
mod fixtures;
mod flow;
mod game2048;
mod gomoku;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod guard;
mod interface;
mod knights;
mod learning;
mod matches;
mod new;
mod numbers;
mod outputs;
mod room;
mod server;
#[cfg(unix)]
mod terminal;
mod tetris;
mod workbench;

use bitply_testing::has_tools;
use new::template::*;
use serde_json::Value;
use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

fn start(folder: &Path, arguments: &str) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bitply"));
    command.current_dir(folder).args(arguments.split(' ')).env("BITPLY_BENCH_ONCE", "1");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn finish(child: Child) -> (i32, String, String) {
    let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
    (status.code().unwrap(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

#[cfg(unix)]
fn send(signal: &str, child: &Child) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap().success());
}

#[cfg(unix)]
fn press_ctrl_c(child: &Child) {
    send("INT", child);
}

fn wait_until(condition: impl Fn() -> bool) {
    for _ in (0..60_000).take_while(|_| !condition()) {
        std::thread::sleep(Duration::from_millis(1));
    }
    assert!(condition());
}

/// Until it catches SIGINT and SIGTERM, and catches or ignores SIGHUP.
#[cfg(target_os = "linux")]
fn wait_until_listening(child: &Child) {
    wait_until(|| {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let mask =
            |key| u64::from_str_radix(status.lines().find_map(|line| line.strip_prefix(key)).unwrap().trim(), 16);
        let (caught, ignored) = (mask("SigCgt:").unwrap(), mask("SigIgn:").unwrap());
        caught & 0x4002 == 0x4002 && (caught | ignored) & 1 == 1
    });
}

/// The exit code, stdout and stderr of a command in an empty folder.
fn bitply(arguments: &str) -> (i32, String, String) {
    let folder = tempfile::tempdir().unwrap();
    finish(start(folder.path(), arguments))
}

fn objects(arguments: &str, expected_code: i32) -> Vec<Value> {
    let (code, stdout, stderr) = bitply(&format!("{arguments} --json"));
    assert_eq!((code, stderr.as_str()), (expected_code, ""));
    stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// One key of each JSON line.
fn values(stdout: &str, key: &str) -> Value {
    stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()[key].clone()).collect()
}

fn wait_for_lines(path: &Path, lines: usize) {
    wait_until(|| std::fs::read_to_string(path).is_ok_and(|text| text.lines().count() >= lines));
}
