//! Leagues, tuning, learning curves and the games of a match, as the first page gets them.

use super::{answer, refusal, start};
use crate::{folder, objects};
use serde_json::json;
use std::fs::read_to_string;

#[test]
fn a_league_and_a_tuning_have_the_figures_of_their_commands() {
    let (address, folder) = (start(), folder(&[]));
    for (name, players) in [("knights", "random mobility mcts:sims=5"), ("2048", "random greedy")] {
        let path = folder.path().join(name);
        let mut table = objects(&format!("league {name} {players} --games 60 --out {}", path.display()), 0);
        table.iter_mut().for_each(|rating| _ = rating.as_object_mut().unwrap().shift_remove("warnings"));
        let text = read_to_string(path).unwrap();
        assert_eq!(answer(address, "home/results", &text)["ratings"], json!(table));
        assert_eq!(answer(address, "home/results", text.lines().next().unwrap())["ratings"], json!([]));
    }

    let path = folder.path().join("tuning");
    let command = "tune knights mcts:sims=5,c={c} --param c=1:0:3 --games 60 --match-games 6";
    let lines = objects(&format!("{command} --out {}", path.display()), 0);
    let tuning = &answer(address, "home/results", read_to_string(path).unwrap())["tuning"];
    assert_eq!(tuning["player"], lines.last().unwrap()["player"]);
    let points = &tuning["params"][0]["points"].as_array().unwrap()[1..];
    assert_eq!(points.len(), lines.len() - 1);
    for (point, line) in points.iter().zip(&lines) {
        assert_eq!((&point[0], point[1].as_f64()), (&line["games"], line["params"]["c"].as_f64()));
    }
}

#[test]
fn a_long_curve_is_thinned_and_keeps_its_end() {
    let (address, rows) =
        (start(), String::from_iter((1..=5000).map(|second| format!("{second},{},\r\n", 2 * second))));
    let curves = &answer(address, "home/results", format!("\u{feff}\"seconds\",elo,loss\r\n{rows}"))["curves"];
    let points = curves[0]["points"].as_array().unwrap();
    assert!((300..=600).contains(&points.len()));
    assert_eq!((points.last(), &curves[1]["points"]), (Some(&json!([5000.0, 10000.0])), &json!([])));
    refusal(address, "home/results", "seconds,elo\n1,many", "line 2");
}

#[test]
fn tetris_programs_have_their_names() {
    let (address, folder) = (start(), folder(&[("mine.txt", "bitply tetris 1\noooo\n")]));
    let [program, path] = ["mine.txt", "run"].map(|name| folder.path().join(name).display().to_string());
    objects(&format!("tetris run starter {program} --games 5 --out {path}"), 0);
    let text = read_to_string(path).unwrap();
    let standings = &answer(address, "home/results", &text)["standings"];
    assert_eq!([&standings[0]["name"], &standings[1]["name"]], [&json!("starter"), &json!(program)]);
    let unnamed = &answer(address, "home/results", text.replace("\"names\"", "\"other\""))["standings"];
    assert_eq!([&unnamed[0]["name"], &unnamed[1]["name"]], [&json!("starter"), &unnamed[1]["player"]]);
}

#[test]
fn the_records_of_a_match_are_replayed() {
    let (address, folder) = (start(), folder(&[]));
    for (game, sides, ending) in
        [("gomoku", "random random --size 9", "psq"), ("knights", "random random random", "txt")]
    {
        let (path, route) = (folder.path().join(game).display().to_string(), format!("{game}/replay"));
        objects(&format!("match {game} {sides} --games 6 --out {path}"), 0);
        let played = &answer(address, "home/results", read_to_string(&path).unwrap())["games"][4];
        let text = read_to_string(format!("{path}.records/game-000004.{ending}")).unwrap();
        let frame = answer(address, &route, json!({ "text": text, "shown": 2 }));
        assert_eq!(frame["moves"].as_array().unwrap().len(), played["moves"]);
        let [x, y] = [0, 1].map(|axis| frame["last"][axis].as_u64().unwrap() as usize);
        let side = frame["grid"]["width"].as_u64().unwrap() as usize;
        assert_eq!(frame["moves"][1], format!("{}{}", char::from(b'a' + x as u8), side - y));
        assert_eq!(frame["grid"]["marks"][y * side + x], 1);
    }
    let start =
        "bitply-knights 1\nstart v1 r......./......../......../......../......../......../......../b......g r -,-,-";
    let forfeited = answer(address, "knights/replay", json!({ "text": format!("{start}\nforfeit red\nmove g3 0") }));
    assert_eq!(forfeited["moves"], json!(["red forfeits", "g3"]));
    for (rest, words) in [("move a1 0", "line 3"), ("forfeit red\nforfeit red", "still in"), ("end v1", "do not lead")]
    {
        refusal(address, "knights/replay", json!({ "text": format!("{start}\n{rest}") }), words);
    }
}
