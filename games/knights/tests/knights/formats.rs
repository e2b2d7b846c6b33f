use crate::game;
use bitply_core::Rng;
use bitply_knights::{Colour, Position};

const LINE: &str = "v1 r......./..#...../......../......../......../......../......../b......g r -,-,-";

#[test]
fn positions_survive_their_text() {
    for position in (0..30).flat_map(game).flat_map(|position| [position, position.forfeit(Colour::Green)]) {
        assert_eq!(position.to_string().parse(), Ok(position));
    }
    let drawn = format!("\u{feff}{} \r\n\r\n", LINE.replace('/', " \t\r\n"));
    assert_eq!(drawn.parse::<Position>().unwrap().to_string(), LINE);
}

#[test]
fn a_mover_with_no_move_leaves() {
    let position: Position = LINE.replacen("/........", "/.#......", 1).parse().unwrap();
    assert_eq!((position.to_move(), position.scores()), (Some(Colour::Green), [Some(0), None, None]));
}

#[test]
fn errors_say_where_and_why() {
    let cases = [
        (LINE, "", 1, "ends before its version"),
        ("v1", "v2", 1, "its version, v1"),
        ("..#", ".#", 13, "rank 7 must have 8 squares, not 7"),
        ("..#", "..é", 15, "not 'é'"),
        ("..#", "..r", 15, "a second red knight"),
        ("b.", "..", 1, "no blue knight"),
        (" r -,-,-", "", 75, "ends before the mover"),
        (" r -", " x -", 76, "the mover must be"),
        (" r -", " - -", 76, "the mover must be"),
        ("-,-,-", "0,-,-", 76, "red is out"),
        ("-,-,-", "-,3,-", 80, "a score must be"),
        ("-,-,-", "-,-", 78, "three scores"),
        ("-,-,-", "-, -, -", 78, "no spaces"),
        ("-,-,-", "-,1,-", 78, "must count from 0"),
        ("-,-,-", "-,0,0", 78, "must count from 0"),
        ("r -,-,-", "- -1,-1,-1", 78, "must count from 0"),
        ("-,-,-", "-,-,- e4", 84, "follows the end"),
    ];
    for (good, bad, column, cause) in cases {
        let error = LINE.replacen(good, bad, 1).parse::<Position>().unwrap_err();
        assert!((error.line, error.column) == (1, column) && error.cause.contains(cause), "{bad}: {error}");
    }
    assert_eq!(LINE.replace('/', "\n").replace('#', "?").parse::<Position>().unwrap_err().line, 2);
}

#[test]
fn damaged_text_is_refused_or_is_a_sound_position() {
    let (mut rng, marks) = (Rng::new(1), Vec::from_iter(".#rgb-,012/ \n\u{feff}é".chars()));
    for position in (0..200).flat_map(game) {
        let mut text = Vec::from_iter(position.to_string().chars());
        let place = rng.below(text.len() as u32) as usize;
        text[place] = marks[rng.below(marks.len() as u32) as usize];
        if let Ok(found) = String::from_iter(text).parse::<Position>() {
            assert_eq!((found.to_string().parse(), found.moves().count() == 0), (Ok(found), found.winner().is_some()));
        }
    }
}
