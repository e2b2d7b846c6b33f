use crate::{bitply, finish, folder, start, values, wait_for_lines};
use std::fs;

const TRAIN: &str = "2048 train --network 5x4 --out w.safetensors --threads 1 --json";

#[test]
fn trained_weights_play_and_are_replaced_only_on_request() {
    let folder = folder(&[]);
    let run = |arguments: &str| finish(start(folder.path(), arguments));
    assert_eq!(values(&run(&format!("{TRAIN} --games 200")).1, "games")[0], 200);
    let (_, played, _) = run("2048 run --player ntuple:weights=w.safetensors,depth=1 --games 30 --json");
    assert!(values(&played, "mean_score")[0].as_f64() > Some(8_000.0), "{played}");

    let (before, (code, _, stderr)) = (fs::read(folder.path().join("w.safetensors")), run(&format!("{TRAIN} -g 5")));
    assert!(code == 2 && stderr.contains("--resume") && stderr.contains("--force"), "{stderr}");
    assert_eq!(before.unwrap(), fs::read(folder.path().join("w.safetensors")).unwrap());
    assert_eq!(values(&run(&format!("{TRAIN} --games 5 --resume")).1, "games")[0], 205);
    assert_eq!(values(&run(&format!("{TRAIN} --games 5 --force")).1, "games")[0], 5);
}

#[test]
fn killed_training_goes_on_from_its_last_save() {
    let folder = folder(&[]);
    let curve = folder.path().join("curve.csv");
    let mut child = start(folder.path(), &format!("{TRAIN} --seconds 600 --save-every 0.01 --csv curve.csv"));
    wait_for_lines(&curve, 2);
    child.kill().unwrap();
    child.wait().unwrap();
    let (code, stdout, stderr) = finish(start(folder.path(), &format!("{TRAIN} --games 1 --resume --csv curve.csv")));
    assert!(code == 0 && values(&stdout, "games")[0].as_u64() > Some(10), "{stdout} {stderr}");
    let text = fs::read_to_string(curve).unwrap();
    let games = Vec::from_iter(text.lines().skip(1).map(|row| row.split(',').nth(1).unwrap().parse::<u64>().unwrap()));
    assert!(games.len() >= 2 && games.is_sorted() && values(&stdout, "games")[0] == games[games.len() - 1]);
}

#[test]
fn bad_training_is_refused_before_it_begins() {
    for (arguments, cause) in [
        ("--out missing/w", "cannot write missing/w"),
        ("--out w --csv w", "would replace"),
        ("--out w --network 0120", "repeats the cell 0"),
        ("--out w --network 4x7", "leaves the board"),
        ("--out w --network 8x6 --memory 1000", "raise --memory"),
        ("--out w --stages 16384,8192", "must rise"),
        ("--out w --rate nan", "the rate must be"),
    ] {
        let (code, _, stderr) = bitply(&format!("2048 train --seconds 600 {arguments}"));
        assert!(code == 2 && stderr.contains(cause), "{arguments}: {stderr}");
    }
    for (player, cause) in [("ntuple", "needs weights=FILE"), ("ntuple:weights=missing", "cannot read missing")] {
        let (code, _, stderr) = bitply(&format!("2048 run --player {player}"));
        assert!(code == 2 && stderr.contains(cause), "{player}: {stderr}");
    }
}

#[test]
fn resuming_harms_neither_good_weights_nor_a_later_curve() {
    let folder = folder(&[]);
    let (run, weights) =
        (|arguments: &str| finish(start(folder.path(), arguments)), folder.path().join("w.safetensors"));
    run(&format!("{TRAIN} --games 300 --csv curve.csv"));
    let good = fs::read(&weights).unwrap();
    let (code, _, stderr) = run(&format!("{TRAIN} --games 20 --resume --method td --rate 1"));
    assert!(code == 2 && stderr.contains("not saved") && fs::read(&weights).unwrap() == good, "{stderr}");

    run(&format!("{TRAIN} --games 300 --resume --csv curve.csv"));
    fs::write(&weights, good).unwrap();
    let (code, _, stderr) = run(&format!("{TRAIN} --games 1 --resume --csv curve.csv"));
    assert!(code == 2 && stderr.contains("but the weights end at"), "{stderr}");
}

#[test]
#[cfg(unix)]
fn saving_keeps_a_link_and_the_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = folder(&[("elsewhere", "")]);
    let [link, file] = ["w.safetensors", "elsewhere"].map(|name| folder.path().join(name));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&file, &link).unwrap();
    assert_eq!(finish(start(folder.path(), &format!("{TRAIN} --games 1 --force"))).0, 0);
    let saved = fs::metadata(file).unwrap();
    assert!(link.is_symlink() && saved.len() > 0 && saved.permissions().mode() & 0o777 == 0o600);
}
