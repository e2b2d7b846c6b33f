use crate::*;
use serde_json::json;

#[test]
fn analyze_reads_moves_and_records() {
    let found =
        &objects("gomoku analyze h8h7i7g9h6g5g7i6g8f8f6e5f5j10i10i11k9h10j12l10 --size 15 -p alphabeta:nodes=5000", 0)
            [0];
    assert!(found["move"] == "e7" && found["value"].is_f64() && found["nodes"].is_u64());
    let folder = folder(&[(
        "game.psq",
        "Piskvorky 9x9, 11:11, 0\r\n1,1,0\r\n1,2,0\r\n2,1,0\r\n2,2,0\r\n3,1,0\r\n3,2,0\r\n4,1,0\r\n4,2,0\r\n5,1,0\r\n",
    )]);
    let run = |arguments| finish(start(folder.path(), arguments));
    let (code, stdout, _) = run("gomoku analyze game.psq --json");
    assert_eq!((code, values(&stdout, "winner")), (1, json!(["black"])));
    assert_eq!(values(&run("gomoku analyze game.psq --moves 8 --json").1, "move"), json!(["e1"]));
    assert!(run("gomoku analyze game.psq --size 15").2.contains("is a game on 9x9"));
    assert!(run("gomoku analyze other.psq").2.contains("cannot read other.psq"));
    assert!(run("gomoku analyze h8h9h8").2.contains("move 3: h8 is already taken"));
    assert!(run("gomoku analyze h8 -p alphabeta:weights=game.psq").2.contains("not a whole safetensors file"));
}

#[test]
fn each_game_of_a_file_gets_an_answer() {
    let folder = folder(&[("all.sgf", "(;RU[Renju];B[hh])\n(;B[aa];W[aa])\n(;SZ[9]RE[B+R];B[ee];W[ff])")]);
    let run = |arguments| finish(start(folder.path(), arguments));
    let (code, stdout, stderr) = run("gomoku analyze all.sgf -p alphabeta:nodes=50 --json");
    assert_eq!((code, values(&stdout, "game")), (2, json!([1, 3])));
    assert_eq!(values(&stdout, "rule"), json!(["renju", "freestyle"]));
    assert_eq!(values(&stdout, "result"), json!([null, "black"]));
    assert!(stderr.contains("all.sgf, game 2: line 2, column 10: move 2: a1 is already taken"), "{stderr}");
    assert_eq!(values(&run("gomoku convert all.sgf --game 3 --moves 1 --json").1, "moves"), json!([["e5"]]));
    assert!(run("gomoku convert all.sgf --to psq").2.contains("choose one with --game"));
    assert!(run("gomoku solve all.sgf --game 4").2.contains("there is no game 4"));
}

#[test]
fn numbered_moves_become_sgf_that_is_read_from_stdin() {
    let (_, sgf, _) = bitply("gomoku convert 1.h8,i9,2.j8 --rule standard");
    let folder = folder(&[]);
    let mut child = start(folder.path(), "gomoku convert - --json");
    std::io::Write::write_all(&mut child.stdin.take().unwrap(), sgf.as_bytes()).unwrap();
    let stdout = finish(child).1;
    assert_eq!([values(&stdout, "moves"), values(&stdout, "rule")], [json!([["h8", "i9", "j8"]]), json!(["standard"])]);
}

#[test]
fn the_records_of_a_match_reopen_under_its_rule() {
    let folder = folder(&[]);
    let run = |arguments| finish(start(folder.path(), arguments));
    assert_eq!(run("match gomoku random random --games 2 --size 9 --rule caro --records games").0, 0);
    let (code, stdout, _) = run("gomoku analyze games/game-000001.psq --json");
    assert_eq!((code, values(&stdout, "rule")), (1, json!(["caro"])));
}

#[test]
fn solve_has_a_status_for_each_answer() {
    let won = &objects("gomoku solve --black h8i8j9j10 --rule standard", 0)[0];
    assert!(won["status"] == "win" && won["line"].as_array().unwrap().len() >= 5);
    assert_eq!(objects("gomoku solve --black h8i8j9j10 --fours", 1)[0]["status"], "none");
    assert_eq!(objects("gomoku solve h8h9i8i9 --seconds 0.000000001", 3)[0]["status"], "limit");
    let shortest = &objects("gomoku solve --black h8i8j9j10 --rule standard --shortest", 0)[0];
    assert!(shortest["shortest"] == "all" && shortest["line"].as_array().unwrap().len() == 5, "{shortest}");
}

#[test]
fn review_gives_each_move_and_the_one_that_lost() {
    let review = "gomoku review a1h8a2i9a3i8a4j8a5 --size 15 -p alphabeta:nodes=2000";
    let moves = objects(review, 0);
    assert!(moves.len() == 9 && moves[7]["move"] == "j8" && moves[7]["best"] == "a5" && moves[7]["value"] == 1.0);
    assert!(bitply(review).1.contains("lost at move 8, where white played j8 and a5 was better"));
    assert!(bitply("gomoku review h8 -p alphabeta:level=1").2.contains("cannot review"));
}

#[test]
fn forbidden_gives_the_reasons() {
    let found = objects("gomoku forbidden --black g8i8h7h9,a1b1c1e1f1", 0);
    let expected = json!([{ "point": "d1", "reason": "overline" }, { "point": "h8", "reason": "double three" }]);
    assert_eq!(found[0]["forbidden"], expected);
}

#[test]
fn learned_weights_play_and_are_not_replaced_by_mistake() {
    let folder = folder(&[]);
    let run = |arguments| finish(start(folder.path(), arguments));
    let learn = "gomoku learn --games 2 --nodes 50 --from shipped --out mine.safetensors";
    assert_eq!(
        [run(learn).0, run(learn).0, run("gomoku analyze h8 -p alphabeta:weights=mine.safetensors,depth=2").0],
        [0, 2, 0]
    );
}

#[test]
fn learning_goes_on_with_its_games_and_their_rules() {
    let folder = folder(&[]);
    let run = |more| finish(start(folder.path(), &format!("gomoku learn --out w --json {more}")));
    assert!(run("--epochs 1 --resume").2.contains("no games to train on"));
    assert_eq!(values(&run("--games 2 --nodes 30 --rule renju,renju,caro --size 7").1, "games"), json!([2]));
    assert_eq!(values(&run("--games 3 --nodes 30 --resume").1, "games"), json!([5]));
    assert_eq!(values(&run("--epochs 2 --resume").1, "games"), json!([5]));
    assert_eq!(values(&run("--games 1 --nodes 30 --from w --force").1, "games"), json!([6]));
    let replay = bitply::gomoku::Replay::read(&folder.path().join("w.replay")).unwrap();
    let boards = Vec::from_iter(replay.latest_boards().iter().map(|(rule, size)| format!("{rule} {size}")));
    assert_eq!(boards, ["renju 7x7", "renju 7x7", "caro 7x7"]);
}

#[test]
fn puct_counts_its_evaluations_and_names_what_it_cannot_play() {
    let found = &objects("gomoku analyze e5f6 --size 9 -p puct:sims=20", 0)[0];
    assert!(found["nodes"] == 20 && (1..=20).contains(&found["evaluations"].as_u64().unwrap()));
    for arguments in ["gomoku analyze h8 -p puct", "match gomoku random puct", "gomoku selfplay -g 1 -o x -p puct"] {
        let (code, _, stderr) = bitply(&format!("{arguments} --rule renju"));
        assert!(code == 2 && stderr.contains("trained for freestyle, not for renju"), "{stderr}");
    }
}

#[test]
fn no_output_replaces_the_weights_of_a_player() {
    let folder = folder(&[]);
    for arguments in ["gomoku selfplay -g 1 -p puct:weights=w -o w --force", "2048 run -p ntuple:weights=w --csv w"] {
        std::fs::write(folder.path().join("w"), "mine").unwrap();
        let (code, _, stderr) = finish(start(folder.path(), arguments));
        assert!(code == 2 && stderr.contains("the output would replace w"), "{stderr}");
    }
}

#[test]
fn selfplay_resumes_and_replaces_only_when_told_to() {
    let folder = folder(&[]);
    let run = |more| {
        finish(start(folder.path(), &format!("gomoku selfplay -p alphabeta:nodes=50 -s 9 -o g.npy --json {more}")))
    };
    assert_eq!(values(&run("-g 2").1, "games"), json!([2]));
    assert!(run("-g 3").2.contains("exists"));
    assert_eq!(values(&run("-g 3 --resume").1, "games"), json!([3]));
    assert_eq!(values(&run("-g 1 --force").1, "games"), json!([1]));
}
