//! Every command's flags and JSON keys, as released. A snapshot may gain lines, and may never lose one.

use crate::{bitply, finish, fixtures, start};
use bitply_testing::json_keys;

/// A run of each command that prints JSON, and of each kind of answer, in a copy of the fixtures.
const RUNS: &[&str] = &[
    "2048 run --player greedy random --games 2",
    "2048 playouts --games 10",
    "2048 move 2,2,0,0/0,0,0,0/0,0,0,0/0,0,0,0 left",
    "2048 best 2,2,0,0/0,0,0,0/0,0,0,0/0,0,0,0 --player greedy",
    "2048 train --games 5 --network 01 --out new",
    "2048 solve --size 2x2",
    "2048 solve --size 2x2 --board 2,0/0,2",
    "2048 seeded 290797 --player random --moves",
    "room count window.txt",
    "room export exported",
    "flow solve numberlink.txt",
    "flow solve window.txt",
    "flow count numberlink.txt",
    "flow count numberlink.txt --method route --up-to 1000000",
    "flow check numberlink.txt solution.txt",
    "flow generate --size 3x3",
    "flow convert numberlink.txt --to grid",
    "tetris run starter program.txt --games 2",
    "tetris diff trace.txt trace.txt",
    "tetris diff trace.txt other-trace.txt",
    "tetris check beaten.txt",
    "tetris explain starter --field field.txt --piece I",
    "tetris challenge squares starter",
    "tetris learn --seconds 0.01 --out learned",
    "tetris show starter",
    "gomoku analyze h8 --player alphabeta:nodes=10",
    "gomoku analyze a1b1a2b2a3b3a4b4a5",
    "gomoku solve h8 --nodes 20000",
    "gomoku review game.psq --player alphabeta:nodes=10",
    "gomoku forbidden f8a1g8a3h6a5h7a7",
    "gomoku convert game.psq",
    "gomoku learn --games 1 --nodes 10 --size 7 --out patterns",
    "gomoku selfplay --games 1 --size 7 --player alphabeta:nodes=10 --out new.npy",
    "gomoku openings --count 1",
    "knights perft 1",
    "knights best --player mcts:sims=5",
    "knights best end.txt",
    "match gomoku random random --games 2 --size 7 --sprt 0,5",
    "match knights random random random --games 3",
    "match gomoku random engine:path=sh,args=once.sh --games 2 --size 7 --ms 10 --margin 60000 --threads 1",
    "match knights random random engine:path=sh,args=green.sh --games 3 --margin 60000",
    "match referee ./referee.sh a b --games 4 --sprt 0,5 --threads 1",
    "match referee ./referee.sh a b c --games 3",
    "match referee ./referee.sh a b --seats 1 --games 2",
    "league referee ./referee.sh a b --games 4",
    "tune referee ./referee.sh {x} --param x=1:0:2 --games 2 --match-games 2",
    "2048 perft 2",
    "2048 check --games 1",
    "gomoku perft 2 --rules size=5",
    "gomoku match random random --games 2 --rules size=7",
    "gomoku check --games 1 --rules size=5",
    "knights match random random random --games 3",
    "knights check --games 1",
    "2048 review record.txt",
];

/// These print no JSON, or take long or need a tool, and have their keys checked in their own tests.
const ELSEWHERE: &str = "2048 play, 2048 tables, gomoku play, tetris watch, tetris sequence, flow codingame, knights codingame, \
    completions, serve, bench, guard, bundle, new, room judge, room trial, gomoku engine, knights engine, knights play, \
    league 2048, league gomoku, league knights, league tetris, tune 2048, tune gomoku, tune knights";

/// Each command, with its help.
fn commands(path: &str) -> Vec<(String, String)> {
    let help = bitply(format!("{path} -h").trim()).1;
    let Some((_, list)) = help.split_once("Commands:\n") else { return vec![(path.trim().to_owned(), help)] };
    let names = list.lines().take_while(|line| !line.is_empty()).filter_map(|line| line[2..].split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).flat_map(|name| commands(&format!("{path} {name}"))).collect()
}

#[test]
fn flags() {
    let mut lines = Vec::new();
    for (command, help) in commands("") {
        let is_argument = |line: &&str| ["  -", "      --", "  <", "  ["].iter().any(|start| line.starts_with(start));
        let arguments = help.lines().filter(is_argument).filter_map(|line| line.trim().split("  ").next());
        let (common, own): (Vec<_>, Vec<_>) = arguments.partition(|argument| {
            ["--seed <N>", "--threads <N>", "--simd <SET>", "--json", "-h, --help"].contains(argument)
        });
        assert_eq!(common.len(), 5, "{command}");
        lines.extend(own.iter().map(|argument| format!("{command}: {argument}")));

        let is_run = RUNS.iter().any(|run| run.starts_with(&format!("{command} ")));
        assert!(is_run || ELSEWHERE.split(", ").any(|other| other == command), "{command} has no snapshot of keys");
    }
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn keys() {
    let folder = fixtures::copy();
    for (name, text) in [
        ("window.txt", &*".......\n".repeat(7).replacen('.', "x", 1)),
        ("end.txt", "v1 rgb#####/########/########/########/########/########/########/######## - 0,1,2"),
        ("once.sh", &crate::matches::failing_once("exit")),
        ("green.sh", &crate::knights::script("[ $own = g ] && exit; echo $move")),
        ("record.txt", "2,2,0,0/0,0,0,0/0,0,0,0/0,0,0,0; left"),
        ("field.txt", "#.#.#.#.#.\n"),
        ("beaten.txt", "bitply tetris 1\n\noooo\n\noooo\n"),
        ("other-trace.txt", "bitply tetris-trace 1\nheight 20\nI 1 9 - 0\n"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    #[cfg(unix)]
    {
        // It fails in its first game, and the first seat fails in its second.
        let script = "#!/bin/sh\nmkdir first 2>&- && exit\nmkdir second 2>&- && echo -1\nprintf '1\\n2\\n3\\n'";
        let path = folder.path().join("referee.txt");
        std::fs::write(&path, script).unwrap();
        // A file that this process has had open for writing may be too busy to run, so another process makes it.
        let mut install = std::process::Command::new("install");
        assert!(install.arg(path).arg(folder.path().join("referee.sh")).status().unwrap().success());
    }
    let lines = RUNS.iter().map(|run| {
        let (_, stdout, stderr) = finish(start(folder.path(), &format!("{run} --json")));
        assert!(!stdout.is_empty(), "{run}: {stderr}");
        format!("{run}\n{}", json_keys(stdout.lines().map(|line| serde_json::from_str(line).unwrap())))
    });
    insta::assert_snapshot!(Vec::from_iter(lines).join("\n"));
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_gives_the_best_move_so_far_under_the_same_keys_in_every_game() {
    for question in ["2048 best 2,2,0,0/0,0,0,0/0,0,0,0/0,0,0,0", "gomoku best h8", "knights best"] {
        let child = start(".".as_ref(), &format!("{question} --player mcts:ms=3600000,memory=0.01GB --json"));
        crate::wait_until_listening(&child);
        crate::press_ctrl_c(&child);
        let (code, stdout, stderr) = finish(child);
        assert!(code == 130 && stderr.contains("so far"), "{question}: {stderr}");
        let answer: serde_json::Value = serde_json::from_str(&stdout).unwrap();
        let has_all = ["value", "player", "nodes", "depth", "seconds"].iter().all(|key| answer.get(key).is_some());
        assert!(answer["move"].is_string() && has_all, "{answer}");
    }
}

#[test]
fn the_verbs_of_one_game_are_understood_in_the_others() {
    for (games, names) in [
        (["2048", "gomoku", "knights"], &["best", "analyze", "analyse"][..]),
        (["2048", "gomoku", "tetris"], &["learn", "train"]),
    ] {
        for game in games {
            let helps = Vec::from_iter(names.iter().map(|name| bitply(&format!("{game} {name} -h"))));
            assert!(helps.iter().all(|help| help.0 == 0 && help.1 == helps[0].1), "{game}: {helps:?}");
        }
    }
}

#[test]
#[ignore = "the benchmarks take a minute or two"]
fn keys_of_the_slow_benchmarks() {
    let benches = ["flow", "tetris", "gomoku", "knights"];
    let benches = benches.map(|game| std::thread::spawn(move || crate::objects(&format!("bench {game}"), 0)));
    let rungs = benches.map(|bench| bench.join().unwrap());
    insta::assert_snapshot!(json_keys(rungs.concat()));
}

#[test]
fn completions_name_the_commands_in_every_shell() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let (code, script, _) = bitply(&format!("completions {shell}"));
        assert!(code == 0 && script.contains("knights") && script.contains("no-touch"), "{shell}");
    }
}
