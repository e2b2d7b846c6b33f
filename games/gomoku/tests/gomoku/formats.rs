use crate::*;
use bitply_gomoku::{Record, Weights, read_openings};

const HEADER: &str = "Piskvorky 20x15, 11:11, 0\n";

fn read(body: &str) -> Result<Record, String> {
    Record::from_psq(&format!("{HEADER}{body}"), Rule::Freestyle).map_err(|error| error.to_string())
}

#[test]
fn pos_notation_is_read_as_people_type_it() {
    for text in ["H8 H9, i10", "\u{feff}h8\r\n\r\nh9 i10 \r\n", "# a game\nh8h9 # so far\ni10"] {
        assert_eq!(pos(text, Rule::Renju), pos("h8h9i10", Rule::Renju));
    }
    let cases = [
        ("h8h9h8", "column 5: move 3: h8 is already taken"),
        ("h8p1", "column 3: move 2: p1 is off the 15x15 board"),
        ("h8h0", "move 2: h0 is off"),
        ("h8z99", "move 2: z99 is off"),
        ("h8 é9", "column 4: move 2: 'é9' is not"),
        ("h8h", "move 2: 'h' is not"),
        ("7,7", "move 1: '7,7' is not"),
        ("a1b1a2b2a3b3a4b4a5b5", "move 10: b5 comes after the end of the game: black made five"),
    ];
    for (text, cause) in cases {
        let error = Position::from_pos(text, size(15), Rule::Freestyle).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_record_is_the_same_with_any_trailer() {
    let trailers = [
        "",
        "0",
        "-1\n",
        "a.exe\nb.exe\n0\n",
        "a\nb",
        "7up.zip\n2nd\n-1\n1,Freestyle1\n",
        "a\nb\n-1\n2,3\n",
        "a, b\nc\n-1",
    ];
    for trailer in trailers {
        let record = read(&format!("10,10,5\r\n\r\n 20 , 15 \r\n{trailer}")).unwrap();
        assert_eq!(record.moves, [("j10".parse().unwrap(), 5), ("t15".parse().unwrap(), 0)], "{trailer}");
    }
}

#[test]
fn a_record_survives_writing_whatever_the_names() {
    let mut record = read("1,1,5\n2,3,70\n").unwrap();
    for (names, winner) in
        [(["1,2,3", "5"], None), (["a\nb", ""], Some(Colour::White)), (["x", "y"], Some(Colour::Black))]
    {
        (record.names, record.result) = (Some(names.map(str::to_owned)), Some(winner));
        let again = Record::from_psq(&record.to_string(), Rule::Freestyle).unwrap();
        assert_eq!((again.size, &again.moves, again.result), (record.size, &record.moves, record.result));
    }
    assert_eq!(
        record.to_string(),
        "Piskvorky 20x15, 11:11, 0\r\n1,1,5\r\n2,3,70\r\nx\r\ny\r\n-1\r\n1,bitply freestyle\r\n"
    );
}

#[test]
fn a_bad_record_names_the_move() {
    let cases = [
        ("1,1,0\n1,1,0\n", "line 3, column 1: move 2: a1 is already taken"),
        ("1,1,0\n0,5,0\n", "move 2: 0,5 is off the 20x15 board"),
        ("1,1,0\n5,16,0\n", "move 2: 5,16 is off"),
        ("1,1,0\n2,x,0\n", "move 2: '2,x,0' is not"),
        ("1,1,0\noops\n3,3,0\n", "move 2: 'oops' is not"),
        ("1,1,0\n2,", "move 2: '2,' is not"),
        ("1,1,0\n1O,12,0\n", "move 2: '1O,12,0' is not"),
        ("1,1,0\n12 10 0\n-1", "move 2: '12 10 0' is not"),
        ("1,1,0\n12;10;0\na\nb\n0", "move 2: '12;10;0' is not"),
    ];
    for (body, cause) in cases {
        assert!(read(body).unwrap_err().contains(cause), "{:?}", read(body));
    }
    for (text, cause) in [
        ("", "empty"),
        ("Piskvorky 9x9, 0:0, 0\r1,1\r", "CR alone"),
        ("10,10,0", "starts like"),
        ("Piskvorky 30x30, 11:11, 0", "from 5 to 22"),
    ] {
        assert!(Record::from_psq(text, Rule::Freestyle).unwrap_err().cause.contains(cause));
    }
}

#[test]
fn moves_that_are_not_asked_for_are_not_checked() {
    let record = Record::from_psq_up_to(&format!("{HEADER}1,1\n2,2\n2,2\n"), Rule::Renju, 2);
    assert_eq!(record.unwrap().moves.len(), 2);
}

#[test]
fn openings_come_in_two_notations() {
    let read = |text| read_openings(text, size(20), Rule::Freestyle).map_err(|error| error.to_string());
    assert_eq!(read("0,0, 1,-2\r\n\r\nk11l9\n"), Ok(vec![Point::list("k11l9").unwrap(); 2]));
    for (text, cause) in [
        ("0,0, 1", "move 2: an offset needs two"),
        ("0,0\n10,0", "line 2, column 1: move 1: 10,0 is off"),
        ("", "no opening"),
    ] {
        assert!(read(text).unwrap_err().contains(cause), "{:?}", read(text));
    }
}

#[test]
fn weights_survive_writing_and_damage_is_named() {
    let bytes = Weights::shipped().to_bytes();
    assert_eq!(Weights::from_bytes(&bytes), Ok(Weights::shipped()));
    let replaced = |old: &str, new: &str| {
        let start = bytes.windows(old.len()).position(|window| window == old.as_bytes()).unwrap();
        [&bytes[..start], new.as_bytes(), &bytes[start + old.len()..]].concat()
    };
    let cases = [
        (bytes[..bytes.len() - 1].to_vec(), "not a whole"),
        (vec![], "not a whole"),
        (replaced("patterns 2", "patterns 3"), "version is \"3\""),
        (replaced("gomoku", "tetris"), "not Gomoku weights"),
        (replaced("\"thresholds", "\"threshhold"), "tensor thresholds"),
        ([&bytes[..bytes.len() - 4], &f32::NAN.to_le_bytes()].concat(), "holds NaN"),
    ];
    for (bytes, cause) in cases {
        assert!(Weights::from_bytes(&bytes).unwrap_err().to_string().contains(cause), "{cause}");
    }
}
