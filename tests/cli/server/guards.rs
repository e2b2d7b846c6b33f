//! What the server refuses.

use super::client::{begin, get, post, receive, send};
use super::{answer, refusal, start};
use bitply::program::CATALOG;
use bitply::web::{Server, Settings};
use serde_json::json;
use std::io::Read;
use std::time::{Duration, Instant};

#[test]
fn only_requests_from_its_own_address_are_answered() {
    let address = start();
    assert!(address.ip().is_loopback());
    for (headers, status) in [
        ("Host: 127.0.0.1:80", 200),
        ("Host: localhost:9\r\nOrigin: http://localhost:9", 200),
        ("Host: localhost:9\r\nOrigin: http://localhost:8", 403),
        ("Host: localhost\r\nOrigin: null", 403),
        ("Host: localhost.example\r\nOrigin: http://localhost.example", 403),
        ("Host: localhost:80@example", 403),
        ("Accept: */*", 403),
    ] {
        for request in ["GET /", "POST /api/2048/about"] {
            assert_eq!(receive(send(address, request, headers, "")).0, status, "{request} {headers}");
        }
    }
    assert_eq!(
        ["/2048/", "/shared/../Cargo.toml", "/api/2048/about"].map(|path| get(address, path).0),
        [200, 404, 405]
    );
}

#[test]
fn a_player_names_no_file_or_program_and_keeps_to_the_limits() {
    let address = start();
    for (player, words) in [
        ("engine:path=sh", "no outside programs"),
        ("ntuple: WEIGHTS = Cargo.toml", "cannot name a file"),
        ("alphabeta:weights=Cargo.toml", "cannot name a file"),
        ("mcts:ms=6.1e4", "limit for ms is 60000"),
        ("mcts:memory=1e999", "limit for memory is 256"),
        ("mcts:memory=1GB", "limit for memory is 256"),
        ("mcts:memory=1_000", "limit for memory is 256"),
        ("mcts:threads=2", "limit for threads is 1"),
        ("mcts:playouts=1025", "limit for playouts is 1024"),
    ] {
        for route in ["2048/play", "gomoku/think"] {
            refusal(address, route, json!({ "player": player }), words);
        }
    }
    refusal(address, "2048/play", json!({ "player": "tables:path=." }), "cannot name a file");
    refusal(address, "home/bench", json!({ "game": "--help" }), "the games are");
    let long = send(address, "POST /api/2048/move", "Host: localhost\r\nContent-Length: 2000001", "");
    assert_eq!(receive(long).0, 413);
}

#[test]
fn searches_are_limited_block_nothing_else_and_stop_with_their_clients() {
    let (address, slow) = (start(), json!({ "moves": "h8i9", "player": "alphabeta:ms=60000,memory=1" }).to_string());
    let mut clients = Vec::from_iter((0..6).map(|_| begin(address, "gomoku/think", &slow)));
    // A first line of progress shows that the search has its place.
    clients.iter_mut().for_each(|client| client.read_exact(&mut [0]).unwrap());
    let quick = || post(address, "2048/play", json!({ "player": "greedy" })).0;
    assert_eq!((quick(), get(address, "/gomoku").0), (503, 200));
    answer(address, "2048/board", "");

    drop(clients);
    let dropped = Instant::now();
    while quick() == 503 {
        assert!(dropped.elapsed() < Duration::from_secs(30));
    }
}

#[test]
fn a_port_in_use_and_bad_weights_are_named() {
    let failure = |change: &dyn Fn(&mut Settings)| {
        let mut settings = Settings::new(CATALOG.pages());
        change(&mut settings);
        Server::bind(settings).err().unwrap().to_string()
    };
    assert!(failure(&|settings| settings.port = start().port()).contains("is in use"));
    for (player, words) in [("greedy", "ntuple, tables, alphabeta, puct"), ("ntuple", "missing"), ("puct", "missing")] {
        assert!(failure(&|settings| _ = settings.weights.insert(player.into(), "missing".into())).contains(words));
    }
}

#[test]
fn no_odd_value_of_any_key_is_a_crash() {
    let (address, puzzle) =
        (start(), json!({ "width": 2, "height": 1, "colours": [{ "mark": "a", "ends": [[0, 0], [1, 0]] }] }));
    let tall = "#########.\n".repeat(20);
    let odd = [
        json!(0),
        json!(u32::MAX),
        json!(u64::MAX),
        json!(1e300),
        json!("é"),
        json!(tall),
        json!([""]),
        json!([[[255, 255]]]),
    ];
    for (routes, usual) in [
        ("2048/move 2048/play", json!({ "board": null, "turn": 0, "move": "up", "player": "greedy", "moves": 2 })),
        (
            "gomoku/position gomoku/think gomoku/open gomoku/save gomoku/solve",
            json!({ "size": "5", "moves": "", "lines": 1, "player": "random", "text": "" }),
        ),
        (
            "tetris/play tetris/spot",
            json!({ "patterns": [], "field": "#.........", "colours": "", "kinds": "", "dealt": 0, "steps": 1, "piece": "T" }),
        ),
        ("tetris/measure tetris/learn", json!({ "patterns": [], "pieces": 9, "seconds": 0.001, "most_patterns": 0 })),
        (
            "flow/check flow/hint flow/write flow/count",
            json!({ "puzzle": puzzle, "paths": [], "to": "svg", "up_to": 1 }),
        ),
        ("flow/generate flow/read", json!({ "width": 2, "height": 2, "colours": 1, "text": "aa", "number": 1 })),
        ("gomoku/replay knights/replay", json!({ "text": "a1", "shown": 0 })),
        ("room/count", json!({ "window": null, "bodies": 0, "kelp": 0 })),
    ] {
        for (key, value) in usual.as_object().unwrap().keys().flat_map(|key| odd.iter().map(move |value| (key, value)))
        {
            let mut body = usual.clone();
            body[key] = value.clone();
            for route in routes.split(' ') {
                assert!([200, 400].contains(&post(address, route, &body).0), "{route} {body}");
            }
        }
    }
}
