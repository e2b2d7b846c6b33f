use crate::*;
use bitply_core::simd::Isa;
use bitply_gomoku::serve;
use std::io::{BufRead, BufReader, Cursor, Write};

/// The replies to requests that are parted by `;`, without the messages.
fn replies(requests: &str) -> Vec<String> {
    let (input, mut output) =
        (format!("INFO max_node 3000;INFO hash_size 64;{requests}").replace(';', "\r\n"), Vec::new());
    serve(Cursor::new(input), &mut output, Isa::best(), 0).unwrap();
    output.lines().map(Result::unwrap).filter(|line| !line.starts_with("MESSAGE depth")).collect()
}

fn kinds(requests: &str) -> String {
    let kind = |reply: &String| {
        if reply.starts_with(char::is_numeric) {
            "move".to_owned()
        } else {
            reply.split(' ').next().unwrap().to_owned()
        }
    };
    Vec::from_iter(replies(requests).iter().map(kind)).join(" ")
}

fn stones(moves: &str) -> String {
    let points = Point::list(moves).unwrap();
    String::from_iter(
        points
            .iter()
            .enumerate()
            .map(|(index, point)| format!("{},{},{};", point.x(), point.y(), 1 + (points.len() - index) % 2)),
    )
}

fn point(reply: &str) -> Point {
    let (x, y) = reply.split_once(',').unwrap();
    Point::new(x.parse().unwrap(), y.parse().unwrap()).unwrap()
}

fn answer(rule: u32, moves: &str) -> String {
    point(&replies(&format!("START 15;INFO rule {rule};BOARD;{}DONE", stones(moves)))[1]).to_string()
}

#[test]
fn gomocups_entry_checks_pass() {
    for rule in [0, 1, 2, 4, 8, 9] {
        assert!(["g8", "l8"].contains(&&*answer(rule, "h8h9i8i9j8j9k8k9")));
    }
    assert!(["f8", "j8"].contains(&&*answer(1, "h8h9i8h10g8h11j13h12g14h14i15")));
    assert!([2, 4].iter().all(|&rule| answer(rule, "h8h9i7i9h10i6i11i12") != "g9"));
    assert!(["f5", "f6", "f10", "f11"].contains(&&*answer(9, "h8f8g8f9i8f7j8l8")));
}

#[test]
fn positions_that_other_engines_got_wrong() {
    assert_eq!(answer(0, "h8h7i7g9h6g5g7i6g8f8f6e5f5j10i10i11k9h10j12l10"), "e7");
    let lost = "h8g6f6g5f7g4h7g3g2a1";
    assert!(pos(lost, Rule::Renju).moves().any(|point| point.to_string() == answer(4, lost)));
    assert_eq!(answer(0, "a1a9b1b9c1c11e1e9f1g13"), "d1");
}

#[test]
fn a_board_is_filled_with_free_points_and_then_refused() {
    let replies = replies(&format!("RECTSTART 5,6;INFO rule 4;{}", "BEGIN;".repeat(31)));
    let points = std::collections::HashSet::<Point>::from_iter(replies[1..31].iter().map(|reply| point(reply)));
    assert_eq!(points, Size::new(5, 6).unwrap().points().collect());
    assert_eq!(replies[31], "ERROR the board is full");
}

#[test]
fn the_order_of_a_boards_stones_does_not_matter() {
    let requests = "start 15;board;7,7,2;8,7,2;9,7,2;10,7,2;6,7,1;0,0,1;0,5,1;done";
    assert_eq!(replies(requests), ["OK", "11,7"]);
}

#[test]
fn bad_requests_leave_the_position_as_it_was() {
    let bad = [
        "TURN 7,7",
        "TURN 15,0",
        "TURN -1,3",
        "TURN 3",
        "TURN",
        "TURN 1,2,3",
        "TAKEBACK 5,5",
        "PLAY 7,7",
        "START 4",
        "START 23",
        "START",
        "RECTSTART 15,99",
        "DONE",
        "BOARD;1,1,1;1,1,2;DONE",
        "BOARD;1,1;2,2,1;DONE",
        "BOARD;1,1,3;DONE",
        "BOARD;20,1,1;DONE",
        "yxboard;what;done",
        "SWAP2BOARD;1,1;DONE",
        "INFO rule 3;TURN 14,14;INFO rule 0",
        "INFO timeout_turn soon;TURN 14,14",
        "INFO max_memory 1000;TURN 14,14;INFO max_memory 0",
    ];
    for requests in bad {
        let found = replies(&format!("START 15;yxboard;{}done;{requests};TURN 14,14", stones("h8g8i8a1j8a3k8")));
        assert!(found.len() == 3 && found[1].starts_with("ERROR ") && found[2] == "11,7", "{requests}: {found:?}");
    }
    assert_eq!(
        kinds("BEGIN;RESTART;BOARD;1,1,1;DONE;hello;INFO colour red;INFO;yxstop;START 20"),
        "ERROR ERROR ERROR UNKNOWN OK"
    );
    assert_eq!(
        kinds(&format!("START 9;BOARD;1,1,1;RESTART;{};BEGIN;END;BEGIN", "x".repeat(200_000))),
        "OK ERROR OK UNKNOWN move"
    );
}

#[test]
fn a_stone_can_be_taken_back() {
    assert_eq!(
        kinds("START 15;BEGIN;TAKEBACK 7,7;TAKEBACK 7,7;TURN 7,7;RESTART;PLAY 7,7;TURN 7,7;yxhashclear"),
        "OK move OK ERROR move OK move ERROR"
    );
    assert!(replies("ABOUT")[0].starts_with("name=\"bitply\", version=\""));
}

#[test]
fn forbidden_points_are_shown_when_black_is_to_move() {
    let show = |rule, moves| {
        replies(&format!("START 15;INFO rule {rule};yxboard;{}done;yxshowforbid", stones(moves))).remove(1)
    };
    assert_eq!(show(2, "c8a1e8a3d7o1d9o3"), "FORBID 0307.");
    assert_eq!([show(2, "c8a1e8a3d7o1d9"), show(0, "c8a1e8a3d7o1d9o3")], ["FORBID ."; 2]);
}

#[test]
fn swap2_opens_and_takes_the_better_colour() {
    let reply = |stones: &str| replies(&format!("START 15;INFO rule 1;SWAP2BOARD;{stones}DONE")).remove(1);
    let opening = String::from_iter(reply("").split(' ').map(|reply| point(reply).to_string()));
    assert_eq!(pos(&opening, Rule::Standard).stone_count(), 3);
    assert_eq!(reply("7,7;0,0;8,7;"), "SWAP");
    assert!(size(15).contains(point(&reply("0,0;7,7;14,0;8,7;0,14;"))));
}

#[test]
fn yixin_board_gives_the_width_first_and_then_rows_first() {
    let four = "board;5,15,2;5,14,1;5,16,2;0,0,1;5,17,2;9,0,1;5,18,2;done";
    assert_eq!(replies(&format!("start 20 10;{four}")), ["OK", "5,19"]);
    assert_eq!(kinds("start 20 10;turn 15,5;RESTART;turn 9,19;RECTSTART 20,10;TURN 15,5"), "OK ERROR OK move OK move");
}

#[test]
fn yixin_board_plays_swap2_in_three_steps() {
    let step =
        |moves, step| replies(&format!("start 15 15;yxboard;{}done;yxswap2step{step}", stones(moves))).split_off(1);
    let opening = step("h8", 1);
    assert_eq!(opening.len(), 3);
    let stone = |(number, line): (u32, &String)| {
        point(&line.strip_prefix(&format!("MESSAGE SWAP2 MOVE{number} ")).unwrap().replace(' ', ",")).to_string()
    };
    assert_eq!(pos(&String::from_iter((1..).zip(&opening).map(stone)), Rule::Freestyle).stone_count(), 3);
    assert_eq!(step("h8a1i8", 2), ["MESSAGE SWAP2 SWAP1 YES"]);
    assert_eq!(step("a1h8o1", 2), ["MESSAGE SWAP2 SWAP1 NO"]);
    assert_eq!(step("h8a1i8o1h9", 3), ["MESSAGE SWAP2 SWAP2 YES"]);
    assert_eq!(step("a1h8o1i8a15", 3), ["MESSAGE SWAP2 SWAP2 NO"]);
    assert!(step("h8", 2)[0].starts_with("ERROR"));
}

#[test]
fn a_block_of_yixins_that_is_not_offered_gets_at_most_one_reply() {
    assert_eq!(
        kinds("start 15 15;yxquerydatabaseall;7,7;8,8;done;yxblock;1,1;done;yxbalanceone 2;begin"),
        "OK UNKNOWN UNKNOWN move"
    );
}

#[test]
fn yxstop_ends_the_search_before_it_and_no_other() {
    let ((input, mut requests), (replies, output)) = (std::io::pipe().unwrap(), std::io::pipe().unwrap());
    let engine = std::thread::spawn(move || serve(input, output, Isa::best(), 0));
    let mut replies = BufReader::new(replies).lines().map(Result::unwrap);
    requests.write_all(b"INFO timeout_turn 100000000\nINFO hash_size 999\nSTART 20\nTURN 2,2\n").unwrap();
    assert_eq!(replies.next().unwrap(), "OK");
    requests.write_all(b"ABOUT\nyxstop\nINFO max_node 5000\nTURN 19,19\n").unwrap();
    assert!(replies.find(|line| !line.starts_with("MESSAGE")).unwrap().contains(','));
    assert!(replies.next().unwrap().starts_with("name="));
    assert!(replies.by_ref().take_while(|line| line.starts_with("MESSAGE")).last().unwrap().contains("nodes 5000;"));
    requests.write_all(b"INFO max_node 0\nTURN 19,0\n").unwrap();
    drop(requests);
    engine.join().unwrap().unwrap();
}

#[test]
fn yxnbest_reports_so_many_moves_and_plays_the_first() {
    let found = replies(&format!("START 15;yxboard;{}DONE;yxnbest 3;yxnbest 0", stones("h8i9g10")));
    let first_moves = Vec::from_iter((1..=3).map(|rank| {
        assert!(found[rank].starts_with(&format!("MESSAGE ({rank}) depth")), "{found:?}");
        found[rank].split("line ").nth(1).unwrap().split(' ').next().unwrap()
    }));
    assert!(first_moves[0] == point(&found[4]).to_string() && first_moves[1] != first_moves[2], "{found:?}");
    assert!(found[5].starts_with("ERROR yxnbest takes a number"));
}

#[test]
fn pondering_gives_way_to_the_next_request() {
    let ((input, mut requests), (replies, output)) = (std::io::pipe().unwrap(), std::io::pipe().unwrap());
    let engine = std::thread::spawn(move || serve(input, output, Isa::best(), 0));
    let mut moves =
        BufReader::new(replies).lines().map(Result::unwrap).filter(|line| line.starts_with(char::is_numeric));
    // A search without limits runs between these, so a request that did not stop it would never be answered.
    for request in
        ["START 15\nINFO pondering 1\nINFO max_node 500\nBEGIN", "TURN 6,6", "INFO time_left 99999\nTURN 0,0"]
    {
        writeln!(requests, "{request}").unwrap();
        point(&moves.next().unwrap());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    drop(requests);
    engine.join().unwrap().unwrap();
}
