//! Files that releases wrote, which every later version must open whole. They are never written again.

use crate::{finish, start, values};
use bitply::arena::{Keys, Playable};
use bitply::core::{Rng, simd::Isa};
use bitply::learn::selfplay::Learner;
use bitply::nn::nnue::NnueEvaluator;
use bitply::search::{Evaluator, Features, Game, Turn};
use bitply::{gomoku, knights, tetris};
use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

/// No two releases have a file of one name, as a later one's results may name an earlier one's weights.
const RELEASES: [&str; 2] = ["0.1", "0.2"];

fn folder_of(release: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(release)
}

fn copy_files(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().flatten() {
        let target = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_files(&entry.path(), &target);
        } else {
            fs::copy(entry.path(), target).unwrap();
        }
    }
}

/// The files of 0.1.
pub fn copy() -> TempDir {
    copy_releases(&RELEASES[..1])
}

fn copy_releases(releases: &[&str]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    releases.iter().for_each(|release| copy_files(&folder_of(release), folder.path()));
    folder
}

/// A command's JSON lines, and its stderr.
#[track_caller]
fn succeed(folder: &TempDir, arguments: &str) -> (String, String) {
    let (code, stdout, stderr) = finish(start(folder.path(), &format!("{arguments} --json")));
    assert_eq!(code, 0, "{arguments}: {stderr}");
    (stdout, stderr)
}

#[track_caller]
fn open(folder: &TempDir, arguments: &str) -> Value {
    let (stdout, stderr) = succeed(folder, arguments);
    let answer: Value = serde_json::from_str(stdout.lines().next().unwrap()).unwrap();
    let warnings = answer["warnings"].as_array().into_iter().flatten();
    assert_eq!(stderr, String::from_iter(warnings.map(|warning| format!("warning: {}\n", warning.as_str().unwrap()))));
    answer
}

fn stored(name: &str) -> Vec<u8> {
    RELEASES.iter().find_map(|release| fs::read(folder_of(release).join(name)).ok()).unwrap()
}

fn stored_text(name: &str) -> String {
    String::from_utf8(stored(name)).unwrap()
}

fn is_near(found: &Value, expected: f64) -> bool {
    (found.as_f64().unwrap() / expected - 1.0).abs() < 1e-3
}

#[test]
fn result_files_are_resumed_with_no_game_played_again() {
    let folder = copy();
    for (command, file, key, value) in [
        ("2048 run --player greedy random --games 3", "2048.jsonl", "mean_score", json!(5248.0 / 3.0)),
        ("tetris run program.txt --games 3", "tetris.jsonl", "pieces", json!(262)),
        ("match gomoku alphabeta:nodes=50 random --size 9 --games 2", "gomoku.jsonl", "wins", json!(2)),
        ("match knights mobility random random --games 3", "knights.jsonl", "wins", json!(1)),
    ] {
        let answer = open(&folder, &format!("{command} --out {file}"));
        assert!(answer[key] == value && answer["warnings"].to_string().contains("could not be checked"), "{answer}");
        assert_eq!(fs::read(folder.path().join(file)).unwrap(), stored(file));

        // If these differ, a player has changed: raise its game's `PLAY_VERSION`, and give it a new fixture.
        let again = open(&folder, command);
        assert!(again[key] == value && !again["warnings"].to_string().contains("checked"), "{again}");
    }
}

#[test]
fn a_match_goes_on_only_if_its_players_play_as_they_did() {
    let folder = copy();
    let command = "match knights mobility random random --games 6";
    let (resumed, fresh) = (open(&folder, &format!("{command} --out knights.jsonl")), open(&folder, command));
    assert_eq!([&resumed["games"], &resumed["mean_score"]], [&json!(6), &fresh["mean_score"]]);

    fs::write(folder.path().join("mcts.jsonl"), stored_text("knights.jsonl").replace("mobility", "mcts")).unwrap();
    let (code, _, stderr) = finish(start(folder.path(), "match knights mcts random random --games 6 --out mcts.jsonl"));
    assert!(code == 2 && stderr.contains("version 1, and these as in version 2"), "{stderr}");
}

#[test]
fn weights_give_the_values_that_they_gave() {
    let folder = copy();
    let best =
        open(&folder, "2048 best 2,2,4,8/0,0,0,4/0,0,0,0/0,0,0,0 --player ntuple:weights=ntuple.safetensors,depth=1");
    assert!(is_near(&best["values"]["left"], 3840.06), "{best}");
    let analysis =
        open(&folder, "gomoku analyze e5f6 --size 9 --player alphabeta:weights=patterns.safetensors,depth=1");
    assert!(is_near(&analysis["value"], 0.88745), "{analysis}");
}

#[test]
fn training_and_self_play_go_on() {
    let folder = copy();
    let trained = open(&folder, "2048 train --games 5 --resume --threads 1 --out ntuple.safetensors --csv curve.csv");
    assert_eq!(trained["games"], 25);
    assert!(fs::read(folder.path().join("curve.csv")).unwrap().starts_with(&stored("curve.csv")));
    let selfplay = "gomoku selfplay --games 3 --size 7 --player alphabeta:nodes=50 --resume --out selfplay.npy";
    assert!((0..2).all(|_| open(&folder, selfplay)["warnings"].to_string().contains("could not be checked")));
    let (before, after) = (stored("selfplay.npy"), fs::read(folder.path().join("selfplay.npy")).unwrap());
    let rows = 10 + usize::from(u16::from_le_bytes([before[8], before[9]]));
    assert!(after.len() > before.len() && after[rows..].starts_with(&before[rows..]));
}

#[test]
fn a_tetris_program_plays_its_sequence_as_its_trace_says() {
    let folder = copy();
    assert_eq!(open(&folder, "tetris run program.txt --sequence sequence.txt --trace new")["pieces"], 40);
    open(&folder, "tetris diff trace.txt new");
}

const GOMOKU_MOVES: [&str; 13] = ["b6", "e4", "f4", "a2", "a6", "h5", "e5", "c8", "d6", "a4", "g3", "b1", "h2"];

#[test]
fn records_and_puzzles_are_read() {
    let folder = copy();
    let game = open(&folder, "gomoku convert game.psq");
    assert_eq!((&game["moves"], &game["result"]), (&json!(GOMOKU_MOVES), &json!("black")));
    assert_eq!(game["names"], json!(["alphabeta:nodes=50", "random"]));
    let record: knights::Record = stored_text("knights.txt").parse().unwrap();
    assert_eq!((record.events.len(), record.events[35].1.scores()), (36, [Some(2), Some(1), Some(0)]));
    assert_eq!(open(&folder, "knights perft 1 position.txt")["nodes"], 6);
    for format in ["numberlink", "grid", "codingame1", "codingame2", "puzzlink", "flowfree"] {
        assert_eq!(open(&folder, &format!("flow count {format}.txt"))["count"], "1");
    }
    for solution in ["solution.txt", "solution.jsonl"] {
        assert_eq!(open(&folder, &format!("flow check numberlink.txt {solution}"))["status"], "valid");
    }
}

#[test]
fn an_exported_file_is_known_as_unchanged() {
    let folder = copy();
    fs::create_dir_all(folder.path().join("bots/fast")).unwrap();
    fs::rename(folder.path().join("bot.toml"), folder.path().join("bots/fast/bot.toml")).unwrap();
    open(&folder, "room export bots");
}

#[test]
fn files_for_other_programs_keep_their_columns_and_lines() {
    let folder = copy();
    open(&folder, "2048 run --player greedy random --games 3 --out 2048.jsonl --csv new.csv");
    assert_eq!(fs::read(folder.path().join("new.csv")).unwrap(), stored("2048.csv"));
    open(&folder, "match knights mobility random random --games 1 --records new");
    let words = |bytes: Vec<u8>| {
        let text = String::from_utf8(bytes).unwrap();
        let mut words = Vec::from_iter(
            text.lines().map(|line| (line.split(' ').next().map(str::to_owned), line.split(' ').count())),
        );
        words.dedup();
        words
    };
    assert_eq!(words(fs::read(folder.path().join("new/game-000000.txt")).unwrap()), words(stored("knights.txt")));
}

#[test]
fn hashes_in_result_files_still_match_their_weights() {
    let folder = copy_releases(&RELEASES);
    let run = "2048 run --player greedy ntuple:weights=ntuple.safetensors,depth=1 --games 2";
    let duel = "match gomoku alphabeta:nodes=50,weights=patterns.safetensors random --size 9 --rule renju --games 2";
    let selfplay =
        "gomoku selfplay --size 7 --player alphabeta:nodes=50,weights=patterns.safetensors --games 1 --resume";
    for (command, file, key, expected) in [
        (run, "run.jsonl", "mean_score", json!([1890.0, 2070.0])),
        ("league 2048 --games 6", "league-2048.jsonl", "player", json!(["greedy", "random"])),
        (duel, "duel.jsonl", "pentanomial", json!([[0, 0, 0, 0, 1]])),
        (selfplay, "games.npy", "positions", json!([43])),
    ] {
        let (stdout, stderr) = succeed(&folder, &format!("{command} --out {file}"));
        assert!(values(&stdout, key) == expected && !stderr.contains("checked"), "{stdout}{stderr}");
        assert_eq!(fs::read(folder.path().join(file)).unwrap(), stored(file));
    }
}

#[test]
#[cfg(unix)]
fn matches_leagues_and_tuning_under_a_referee_report_and_go_on() {
    let folder = copy_releases(&RELEASES);
    let read = |name: &str| fs::read(folder.path().join(name)).unwrap();
    // A file that this process has had open for writing may be too busy to run, so another process makes it.
    let mut install = std::process::Command::new("install");
    assert!(install.arg(folder_of("0.2").join("referee.sh")).arg(folder.path()).status().unwrap().success());

    for (verb, arguments, games, file, key, expected) in [
        ("match", "3 1", 6, "referee.jsonl", "pentanomial", json!([0, 0, 2, 1, 0])),
        ("match", "3 1 --seats 1", 3, "alone.jsonl", "mean_score", json!(3.0)),
        ("league", "0 2 4", 12, "league.jsonl", "games", json!(8)),
        ("tune", "{x} --param x=2:0:20:int --match-games 4", 12, "tune.jsonl", "params", json!({"x": 4})),
    ] {
        let command = format!("{verb} referee ./referee.sh {arguments} --out {file} --games");
        let (stdout, stderr) = succeed(&folder, &format!("{command} {games}"));
        assert!(values(&stdout, key).as_array().unwrap().last() == Some(&expected), "{stdout}");
        assert_eq!((stderr.as_str(), read(file)), ("", stored(file)));
        if verb == "league" {
            assert!(is_near(&values(&stdout, "rating")[0], 227.87), "{stdout}");
        } else if verb == "tune" {
            let names = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().file_name());
            assert_eq!(names.filter(|name| name.to_string_lossy().starts_with("tune.jsonl.match-")).count(), 1);
            assert_eq!(read("tune.jsonl.match-79aa591f"), stored("tune.jsonl.match-79aa591f"));
        }

        succeed(&folder, &format!("{command} {}", games + 2));
        assert!(read(file).len() > stored(file).len() && read(file).starts_with(&stored(file)), "{file}");
    }

    // Without its name or its default place, only the label says that the folder is this match's.
    fs::rename(folder.path().join("referee.jsonl.records"), folder.path().join("moved")).unwrap();
    fs::write(folder.path().join("moved/.bitply-match"), stored("referee.jsonl.records/.bitply-match")).unwrap();
    succeed(&folder, "match referee ./referee.sh 3 1 --games 10 --out referee.jsonl --records moved");
    // People replay a game by the command in its record.
    succeed(&folder, "match referee ./referee.sh 3 1 --games 2 --records new");
    assert_eq!(read("new/game-000000.txt"), stored("referee.jsonl.records/game-000000.txt"));
}

#[test]
fn gomoku_weights_of_version_2_play_and_go_on_with_their_games() {
    let folder = copy_releases(&RELEASES);
    for (position, value) in [("d4e5c3 --rule freestyle", 0.54116), ("d4e5c3d5c4 --rule renju", 0.55601)] {
        let player = "alphabeta:weights=nnue.safetensors,depth=1";
        let analysis = open(&folder, &format!("gomoku analyze {position} --size 7 --player {player}"));
        assert!(is_near(&analysis["value"], value), "{analysis}");
    }

    let replay = gomoku::Replay::from_bytes(&stored("nnue.safetensors.replay")).unwrap();
    let rules = Vec::from_iter(replay.latest_boards().iter().map(|board| board.0));
    assert_eq!((replay.games(), replay.positions()), (40, 1211));
    assert_eq!(rules, [gomoku::Rule::Freestyle, gomoku::Rule::Renju]);
    let learned = open(&folder, "gomoku learn --resume --games 1 --nodes 50 --out nnue.safetensors --csv nnue.csv");
    assert_eq!(learned["games"], 41);
    assert!(fs::read(folder.path().join("nnue.csv")).unwrap().starts_with(&stored("nnue.csv")));
}

/// Take one or two of ten stones; whoever takes the last wins. The stored network knows these rules and features by
/// their fingerprint, so they must not change.
#[derive(Clone)]
struct Nim;

impl Game for Nim {
    /// The stones left, and the mover.
    type Position = (usize, usize);
    type Move = usize;
    type Values = [f64; 2];
    const MAX_MOVES: usize = 2;
    const MOVE_NUMBERS: usize = 2;
    const FEATURES: usize = 11;

    fn turn(&self, &(stones, mover): &(usize, usize)) -> Turn {
        if stones == 0 { Turn::Over } else { Turn::Player(mover) }
    }
    fn moves(&self, &(stones, _): &(usize, usize), visit: impl FnMut(usize)) {
        (1..=stones.min(2)).for_each(visit);
    }
    fn play(&self, &(stones, mover): &(usize, usize), taken: usize) -> (usize, usize) {
        (stones - taken, 1 - mover)
    }
    fn final_values(&self, &(_, loser): &(usize, usize)) -> [f64; 2] {
        [loser as f64, 1.0 - loser as f64]
    }
    fn key(&self, &(stones, mover): &(usize, usize)) -> u64 {
        Rng::stream(stones as u64, mover as u64).next_u64()
    }
    fn move_number(&self, taken: usize) -> usize {
        taken - 1
    }
    fn features(&self, &(stones, _): &(usize, usize), _player: usize, active: &mut Features) {
        active.insert(stones);
    }
}

impl Playable for Nim {
    const NAME: &str = "nim";

    fn new(_: &mut Keys, _: Isa) -> Self {
        Self
    }
    fn start(&self, _: &mut Rng) -> (usize, usize) {
        (10, 0)
    }
    fn write_move(&self, taken: usize) -> String {
        taken.to_string()
    }
}

#[test]
fn any_games_network_knows_what_it_learned_and_has_its_checkpoint() {
    let mut network = NnueEvaluator::from_bytes(&Nim, &(10, 0), &stored("nim.nnue")).unwrap();
    let is_lost = |stones: &usize| {
        network.reset(&Nim, &(*stones, 0));
        network.evaluate(&Nim, &(*stones, 0))[0] < 0.1
    };
    assert_eq!(Vec::from_iter((1..=10).filter(is_lost)), [3, 6, 9]);

    let learner = Learner::resume(&Nim, &folder_of("0.2").join("nim.nnue")).unwrap();
    assert_eq!((learner.record().games, learner.record().positions), (2000, 12332));
}

/// The table has ten walls, as that of `--size tiny` takes 35 MB.
#[test]
fn an_endgame_table_gives_the_probabilities_that_it_gave() {
    let board = "32768,16384,8192,4096/2048,1024,512,256/128,64,16,2/2,4,8,0";
    let best = open(&copy_releases(&RELEASES), &format!("2048 best {board} --player tables:path=tables"));
    assert!(best["table"] == "corner10-64" && is_near(&best["values"]["right"], 0.31476), "{best}");
}

#[test]
fn records_keep_their_moves_names_and_rules() {
    let folder = copy_releases(&RELEASES);
    let (reviewed, _) = succeed(&folder, "2048 review 2048.txt --player expectimax:depth=1");
    assert_eq!(values(&reviewed, "played"), json!(["left", "right", "up", "left", "left", "down"]));
    assert_eq!(values(&reviewed, "board")[5], "2,4,2,0/0,0,0,0/0,2,0,0/4,0,0,0");

    for record in ["game.sgf", "renju.psq"] {
        let game = open(&folder, &format!("gomoku convert {record}"));
        assert_eq!(game["moves"], json!(GOMOKU_MOVES));
        assert_eq!([&game["size"], &game["rule"], &game["result"]], ["9x9", "renju", "black"]);
        assert_eq!(game["names"], json!(["alphabeta:nodes=50,weights=patterns.safetensors", "random"]));
    }

    let counted = open(&folder, "gomoku perft 1 own-game.txt --rules size=5");
    assert_eq!(counted["position"], "e2 b3 b4 c4 c3 d3 b2 e3 b5 a2 a1 e5 d4 c5 d2 c2 d5 e1 a5 d1 a4 c1 a3 b1 e4");
}

#[test]
fn an_sgf_file_keeps_its_variations_with_all_their_nodes() {
    let (text, options) = (stored_text("variations.sgf"), gomoku::ReadOptions::default());
    let games = gomoku::Collection::parse(&text).unwrap();
    let (record, (variations, _)) = (games.only(&options).unwrap(), games.variations(1, &options, 9));
    let results = Vec::from_iter([&record].into_iter().chain(&variations).map(|line| line.result.flatten()));
    assert_eq!(results, [Some(gomoku::Colour::Black), Some(gomoku::Colour::White)]);
    assert!(record.write_tree(&variations).ends_with(text.split_once("SZ[9]").unwrap().1));
}

#[test]
fn flow_puzzles_keep_their_warps_bridges_hexes_and_walls() {
    let folder = copy_releases(&RELEASES);
    let as_text = |file: &str| {
        let puzzles = values(&succeed(&folder, &format!("flow convert {file} --to bitply")).0, "puzzle");
        Vec::from_iter(puzzles.as_array().unwrap().iter().map(|puzzle| puzzle.as_str().unwrap().trim().to_owned()))
    };
    let puzzles = as_text("puzzles.txt");
    assert_eq!(puzzles.join("\n\n"), stored_text("puzzles.txt").trim());
    assert_eq!(as_text("levels.txt"), puzzles[..2]);
    assert_eq!(values(&succeed(&folder, "flow count puzzles.txt").0, "count"), json!(["1", "1", "1"]));
}

#[test]
fn an_unfinished_tetris_picture_comes_back() {
    let document: tetris::Document = stored_text("unfinished.txt").parse().unwrap();
    let pictures =
        Vec::from_iter(document.entries.iter().map(|entry| (entry.comment.as_str(), entry.picture.as_str())));
    assert_eq!(pictures, [("; flat", "oo\noo\n##"), ("; a well", "#o#\n#o#")]);
    assert_eq!(document.entries[1].piece, tetris::Piece::from_letter('I'));
}
