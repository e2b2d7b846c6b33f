//! A folder of endgame tables, and its player.

use crate::common::random_board;
use bitply_2048::tables::{Build, Size, Tables};
use bitply_2048::{Board, Game2048, Player};
use bitply_core::{Rng, Symmetry};
use std::fs;
use std::path::Path;

const CORNER: &str = "131072,65536,1024,2/512,256,128,4/2,32,16,2/4,8,4,0";

fn player(folder: &Path) -> Player {
    Player::new(&Game2048::default(), &format!("tables:path={},depth=2", folder.display()).parse().unwrap()).unwrap()
}

/// One build serves all three checks.
#[test]
fn tiny_tables() {
    let folder = tempfile::tempdir().unwrap();
    let build = Build::new(folder.path(), Size::Tiny);
    let needs = build.needs().unwrap();
    let built = build.run(&()).unwrap().unwrap();
    assert!((built[0].bytes..2 * built[0].bytes).contains(&needs.disk), "{needs:?} {built:?}");
    assert_eq!(build.needs().unwrap().disk, 0);
    play_reaches_the_goal_as_often_as_they_say(folder.path());
    the_player_moves_legally_without_allocating(folder.path());
    faults_name_the_file_and_the_command(build);
}

fn play_reaches_the_goal_as_often_as_they_say(folder: &Path) {
    let (tables, mut player, rng) = (Tables::open(folder).unwrap(), player(folder), &mut Rng::new(1));
    let start: Board = CORNER.parse().unwrap();
    let chance = tables.probe(start).unwrap().best_chance();
    let mut wins = 0.0;
    for game in 0..4_000 {
        let mut board = start.transformed(Symmetry::ALL[game % 8]);
        while let Some(probe) = tables.probe(board) {
            let mv = player.best_move(&board.into(), rng, &()).unwrap().slide().unwrap();
            assert_eq!(probe.chance(mv), Some(probe.best_chance()));
            board = board.play(mv, rng).board;
        }
        wins += f64::from(board.tiles().as_flattened().iter().filter(|&&tile| tile == 128).count() == 2);
    }
    let deviation = (chance * (1.0 - chance) / 4e3).sqrt();
    assert!((0.1..0.99).contains(&chance) && (wins / 4e3 - chance).abs() < 4.0 * deviation, "{wins} {chance}");
}

fn the_player_moves_legally_without_allocating(folder: &Path) {
    let (mut player, rng) = (player(folder), &mut Rng::new(2));
    let mut boards = Vec::from_iter((0..500).map(|_| random_board(rng)));
    boards
        .extend([CORNER, "4096,2048,1024,2/512,256,64,64/2,4,8,2/0,0,2,4"].map(|text| text.parse::<Board>().unwrap()));
    let counted = allocation_counter::measure(|| {
        for &board in &boards {
            let best = player.best_move(&board.into(), rng, &()).and_then(|best| best.slide());
            assert!(best.map_or(board.is_over(), |best| board.slide(best).moved), "{board}");
        }
    });
    assert_eq!(counted.count_total, 0);
}

fn faults_name_the_file_and_the_command(mut build: Build) {
    let path = build.folder.join("corner6-128.table");
    let whole = fs::read(&path).unwrap();
    let with = |place: usize, byte: u8| [&whole[..place], &[byte], &whole[place + 1..]].concat();
    for (bytes, cause) in [
        (whole[..whole.len() - 1].to_vec(), "is cut short"),
        (whole[..20].to_vec(), "is cut short"),
        (with(0, b'x'), "is not a table"),
        (with(16, 2), "is of version 2"),
        (with(80, !whole[80]), "is damaged"),
        (with(24, 0), "is of another set of tables"),
    ] {
        fs::write(&path, bytes).unwrap();
        for error in [Tables::open(&build.folder).err().unwrap(), build.run(&()).unwrap_err()].map(|it| it.to_string())
        {
            assert!(error.contains(&format!("128.table {cause}")) && error.contains("--size tiny --force`"), "{error}");
        }
    }
    build.force = true;
    let [manifest, stale, own] =
        ["manifest.json", "corner5-512.table.part", "my.table"].map(|name| build.folder.join(name));
    let ours = fs::read_to_string(&manifest).unwrap();
    fs::write(&manifest, r#"{"name": "my app"}"#).unwrap();
    assert!(build.run(&()).unwrap_err().to_string().contains("is not bitply's"));

    fs::write(&manifest, ours.replace(r#""version": 1"#, r#""version": 2"#)).unwrap();
    assert!(Tables::open(&build.folder).err().unwrap().to_string().contains("manifest.json is of version 2"));
    fs::write(&stale, &whole[..100]).unwrap();
    fs::write(&own, "what the user keeps here").unwrap();
    build.run(&()).unwrap();
    assert!(fs::read(&path).unwrap() == whole && !stale.exists() && own.exists());
}
