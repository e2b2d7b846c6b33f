use crate::*;
use bitply_gomoku::{Collection, ReadOptions, Record, RecordFormat};

const BLACK: Option<Option<Colour>> = Some(Some(Colour::Black));
const WHITE: Option<Option<Colour>> = Some(Some(Colour::White));
/// Black's last move makes six in a row.
const OVERLINE: &str = "a1a9b1c9c1e9e1g9f1i9d1";

fn read_all(bytes: impl AsRef<[u8]>) -> Vec<Result<Record, String>> {
    match Collection::read(bytes.as_ref(), "") {
        Ok(games) => games.games(&ReadOptions::default()).map(|game| game.map_err(|error| error.to_string())).collect(),
        Err(error) => vec![Err(error.to_string())],
    }
}

fn read(bytes: impl AsRef<[u8]>) -> Record {
    let [game] = read_all(bytes).try_into().unwrap();
    game.unwrap()
}

fn moves(record: &Record) -> String {
    record.moves.iter().map(|mv| mv.0.to_string()).collect()
}

/// The first moves have these times, and the others 100 ms.
fn psq(moves: &str, times: &[u64], result: &str) -> String {
    let times = times.iter().chain(std::iter::repeat(&100));
    let line = |(point, time): (Point, &u64)| format!("{},{},{time}\n", point.x() + 1, point.y() + 1);
    let lines = String::from_iter(Point::list(moves).unwrap().into_iter().zip(times).map(line));
    format!("Piskvorky 15x15, 11:11, 0\n{lines}A.zip\nB.zip\n-1\n{result}\n")
}

#[test]
fn every_format_gives_the_same_moves_as_people_save_it() {
    let texts = [
        "(;GM[4]FF[4]SZ[15]\n;B[hh]\n;W[ii]\n;B[jh])",
        "A title (1999)\n\n(\n;GaMe[1]SZ[15]C[a \\] (;B[aa\\]) ] ;b[hh] (;W[ii]LB[aa:x] (;B[jh];) (;B[aa])) (;W[bb]))\nthe end",
        "<?xml version=\"1.0\"?>\n<database><games><game id=\"1\"><move>h8 i9\nj8</move><info>a & b</info></game></games></database>",
        "One\nTwo\n7,7,5\n8,8\n9,7,5\n0",
        "Piskvorky 15x15, 11:11, 0\n8,8,0\n9,9,0\n10,8,0",
        "1. h8 i9\n2. j8 *",
        "1.H8 2.I9 3.J8.",
        "1) h8, 2) i9; 3) j8 # so far",
        "1. h8 1... i9 2. j8",
        "1 h8 i9\n2 j8",
    ];
    for text in texts {
        let windows = format!("\u{feff}\r\n{}\r\n", text.replace('\n', " \t\r\n\r\n"));
        let utf16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
        for bytes in [text.as_bytes(), windows.as_bytes(), &utf16, text.replace('\n', "\r").as_bytes()] {
            assert_eq!(moves(&read(bytes)), "h8i9j8", "{text}");
        }
    }
}

#[test]
fn gomocups_result_counts_from_the_end_of_the_opening() {
    let cases = [
        // The board decides.
        ("a1h8o1i8a15j8o15k8c1l8", &[0, 0, 0][..], "1,Freestyle15", WHITE),
        ("a1h8o1i8a15j8o15k8c1l8", &[0, 0, 0, 0], "1,Freestyle15", WHITE),
        // Forfeits.
        ("a1h8o1i8a15j8", &[0, 0, 0], "1,Renju", WHITE),
        ("a1h8o1i8a15", &[0, 0, 0], "2,Standard1", BLACK),
        ("a1h8o1i8a15", &[0, 0, 0, 0], "1,Freestyle1", BLACK),
        ("a1h8o1", &[0, 0, 0], "2,Fastgame", BLACK),
        // After three opening stones, White answers at once, and later wins on time.
        ("a1h8o1i8a15j8", &[0, 0, 0, 0, 50, 0], "1,Freestyle1", WHITE),
        // Black loses by a move to a taken point.
        ("a1h8o1i8h8", &[0, 0, 0], "1,Freestyle1", WHITE),
        ("a1h8o1i8", &[0, 0, 0], "0,Caro", Some(None)),
    ];
    for (moves, times, result, winner) in cases {
        assert_eq!(read(psq(moves, times, result)).result, winner, "{moves} {result}");
    }
    let rules = ["1,Renju", "1,Standard2", "1,Caro", "1,Fastgame"].map(|end| read(psq("h8", &[], end)).rule.unwrap());
    assert_eq!(rules, [Rule::Renju, Rule::Standard, Rule::Caro, Rule::Freestyle]);
}

#[test]
fn the_player_who_began_a_piskvork_game_is_black() {
    assert_eq!(read("Piskvorky 20x20, 7:7, 1\n10,10,5\nfirst\nsecond\n0\n").names.unwrap(), ["second", "first"]);
}

#[test]
fn a_record_without_its_rule_gets_the_one_that_its_moves_and_result_show() {
    let closed_five = "b1a1c1g1d1a9e1c9f1";
    let cases = [
        (OVERLINE.to_owned(), "1,bitply", Rule::Freestyle, BLACK),
        (OVERLINE.to_owned(), "2,bitply", Rule::Renju, WHITE),
        (format!("{OVERLINE}b9o1d9"), "2,bitply", Rule::Standard, WHITE),
        (format!("{closed_five}b9o1d9o3e9"), "2,bitply", Rule::Caro, WHITE),
        ("a1h8o1i8".to_owned(), "1,bitply", Rule::Freestyle, BLACK),
    ];
    for (moves, result, rule, winner) in cases {
        let record = read(psq(&moves, &[0, 0, 0], result));
        assert_eq!((record.rule, record.result), (Some(rule), winner), "{moves}");
    }
    assert!(read_all(format!("{OVERLINE}b9"))[0].as_ref().unwrap_err().contains("after the end"));
}

#[test]
fn written_records_reopen_as_they_were() {
    let mut rng = Rng::new(1);
    for game in 0..100 {
        let mut record = Record::new(any_size(&mut rng));
        record.rule = Some(Rule::ALL[game % Rule::ALL.len()]);
        record.names = Some(["é];B[aa] \\", "name:key=1,2"].map(str::to_owned));
        let mut position = record.last_position().unwrap();
        while position.outcome().is_none() && rng.below(200) > 0 {
            let free = Vec::from_iter(record.size.points().filter(|&point| position.at(point).is_none()));
            let point = free[rng.below(free.len() as u32) as usize];
            position = position.play(point).unwrap();
            record.moves.push((point, rng.below(3).into()));
        }
        record.result = position.outcome().map(|outcome| outcome.winner()).or([None, BLACK, WHITE][game % 3]);
        for format in [RecordFormat::Sgf, RecordFormat::Psq] {
            assert_eq!(read(record.write(format).unwrap()), record);
        }
    }
}

#[test]
fn sgf_has_setups_passes_and_rules() {
    let cases = [
        ("AB[aa:ca]AW[hh][ii]", "a1b1c1", "h8i9", Colour::White),
        ("AB[aa][ba]AW[hh]PL[B]", "a1b1", "h8", Colour::Black),
        ("AB[aa]AW[hh];W[ii];B[ba]", "a1b1", "h8i9", Colour::White),
        (";B[aa];W[];B[ba];W[tt]", "a1b1", "", Colour::Black),
        (";B[aa];B[ba];AE[aa]AW[hh];W[ii]", "b1", "h8i9", Colour::Black),
    ];
    for (nodes, black, white, to_move) in cases {
        let record = read(format!("(;GM[4]RU[Renju]{nodes})"));
        let expected = set_up(black, white, Rule::Renju, to_move);
        assert_eq!(record.last_position().unwrap(), expected, "{nodes}");
        assert_eq!(read(record.write(RecordFormat::Sgf).unwrap()).last_position().unwrap(), expected, "{nodes}");
        assert!(record.write(RecordFormat::Psq).is_err());
    }
    let rules = ["4", "1", "Soosyrv-8", "Gomoku - Swap 2", "Japanese"].map(|name| read(format!("(;RU[{name}])")).rule);
    assert_eq!(rules, [Rule::Renju, Rule::Standard, Rule::Renju, Rule::Standard, Rule::Freestyle].map(Some));
    let rules = ["(;RU[有禁手])", "(;RU[Renju];RU[Japanese])"].map(|text| read(text).rule);
    assert_eq!(rules, [Some(Rule::Renju); 2]);
    assert_eq!(read("(;SZ[20:10]RE[W+R];B[ta])").result, WHITE);
}

fn after_size(record: &Record) -> String {
    record.write(RecordFormat::Sgf).unwrap().split_once("SZ[15]").unwrap().1.replace('\n', "")
}

#[test]
fn a_records_fields_overrule_the_nodes_that_were_read() {
    let mut record = read("(;RU[Japanese]AB[aa][bb];W[cc]PB[A]RE[B+R]C[kept];AE[aa];B[dd])");
    assert_eq!(after_size(&record), "RU[freestyle (Japanese)]AB[aa][bb];W[cc]PB[A]RE[B+R]C[kept];AE[aa];B[dd])");
    assert_eq!(after_size(&read(record.write(RecordFormat::Sgf).unwrap())), after_size(&record));

    record.names = Some(["B", "C"].map(str::to_owned));
    record.result = None;
    record.setups.pop();
    let expected = "RU[freestyle (Japanese)]AB[aa][bb];W[cc]PB[B]PW[C]C[kept];AE[aa];AB[aa]PL[B];B[dd])";
    assert_eq!(after_size(&record), expected);
}

#[test]
fn any_sgf_nodes_keep_their_positions_through_writing() {
    let mut rng = Rng::new(2);
    let mut games = 0;
    for _ in 0..3_000 {
        let mut text = "(;SZ[5]".to_owned();
        for _ in 0..rng.below(10) {
            let point = String::from_iter([0, 1].map(|_| char::from(b'a' + rng.below(3) as u8)));
            let properties = [";B[?]", ";W[?]", ";AB[?]", "AW[?]", ";AE[?]", ";B[]", "W[]", ";PL[W]", "C[?]", "B[?]"];
            text += &properties[rng.below(properties.len() as u32) as usize].replace('?', &point);
        }
        let Ok(mut record) = read_all(format!("{text})")).remove(0) else { continue };
        games += 1;
        record.truncate(rng.below(5) as usize);
        if rng.below(2) == 0 {
            record.annotations.retain(|_| rng.below(2) == 0);
        }
        let again = read(record.write(RecordFormat::Sgf).unwrap());
        assert_eq!(again.moves, record.moves, "{text}");
        for count in 0..=record.moves.len() {
            assert_eq!(again.position(count, Rule::Freestyle), record.position(count, Rule::Freestyle), "{text}");
        }
    }
    assert!(games > 1_000, "{games}");
}

#[test]
fn a_psq_file_is_refused_a_result_that_its_foul_would_reverse() {
    let moves = ";B[gh];W[aa];B[ih];W[ac];B[hg];W[ae];B[hi];W[ag];B[hh]";
    let as_psq = |result| read(format!("(;RU[renju]RE[{result}]{moves})")).write(RecordFormat::Psq);
    assert_eq!(["B+R", "0"].map(as_psq), [const { Err(bitply_gomoku::WriteError::UnclaimedFoulInPsq) }; 2]);
    assert_eq!(read(as_psq("W+").unwrap()).result, WHITE);
}

#[test]
fn rif_has_names_rules_results_and_unclaimed_fouls() {
    let games = read_all(
        r#"<database><rules><rule id="40" name="Gomoku - New"/></rules>
        <games><game rule="25" black="2" white="1" bresult="0"><move>f8 a1 g8 a3 h6 a5 h7 a7 h8 a9</move></game>
        <game rule="40" bresult="0.5"><move/></game><game rule="11" bresult="1"><move>h8</move></game></games>
        <players><player id="1" name="A" surname="B &amp; C"/><player id="2" surname="D"/></players></database>"#,
    );
    let games = Vec::from_iter(games.into_iter().map(Result::unwrap));
    let found = Vec::from_iter(games.iter().map(|game| (game.rule.unwrap(), game.result, game.moves.len())));
    assert_eq!(found, [(Rule::Renju, WHITE, 10), (Rule::Standard, Some(None), 0), (Rule::Standard, BLACK, 1)]);
    assert_eq!(games[0].names.clone().unwrap(), ["D", "A B & C"]);
    assert_eq!(games[0].last_position().unwrap().outcome(), None);
}

#[test]
fn no_game_of_a_file_is_lost_to_a_bad_one() {
    let texts = [
        "(;B[hh])\n(;B[aa];W[aa])\n(;B[ii])".to_owned(),
        "<a><game><move>h8</move></game>\n<game><move>a1 a1</move></game><game><move>i9</move></game></a>".to_owned(),
        "1. h8\n1. a1 a1 1-0\ni9".to_owned(),
        ["h8", "a1a1", "i9"].map(|moves| psq(moves, &[], "")).concat(),
    ];
    for text in texts {
        let [first, bad, last] = read_all(&text).try_into().unwrap();
        assert_eq!([first, last].map(|game| moves(&game.unwrap())), ["h8", "i9"]);
        assert!(bad.unwrap_err().contains("move 2: a1 is already taken"));
        let error = Collection::parse(&text).unwrap().only(&ReadOptions::default()).unwrap_err();
        assert!(error.cause.contains("3 games"));
    }
}

#[test]
fn names_and_comments_may_be_in_old_character_sets() {
    // In Shift_JIS, the second bytes of these two characters are `\` and `]`.
    let cases: [(&[u8], &str); 4] = [
        (b"(;CA[Shift_JIS]PB[\x95\x5c];B[hh]C[\x83\x5d];W[ii])", "表"),
        (b"(;PB[Ren\xe9];B[hh];W[ii])", "René"),
        ("(;CA[gb2312]PB[五];B[hh];W[ii])".as_bytes(), "五"),
        (b"Ren\xe9\nb\n7,7\n8,8\n", "René"),
    ];
    for (bytes, name) in cases {
        let record = read(bytes);
        assert_eq!((moves(&record).as_str(), record.names.unwrap()[0].as_str()), ("h8i9", name));
    }
    assert!(read_all(b"(;B[hh]C[\x95\x5c];W[ii])")[0].as_ref().unwrap_err().contains("character set"));
}

#[test]
fn damage_is_named_with_its_place() {
    let endless = format!("({})", ";".repeat(1_000_000));
    let cases = [
        ("(;SZ[15]\n;B[hh];W[pa])", "line 2, column 9: move 2: [pa] is off the 15x15 board"),
        ("(;B[hh];W[h])", "column 8: move 2: 'h' is not a point"),
        ("(;B[hh];W[ii]", "no closing"),
        ("(;B[hh]);W[ii])", "column 11: '[ii]' is outside any game"),
        ("(;B[hh];Wii;B[jj])", "'Wii' has no value"),
        ("(;B[hh][ii])", "B cannot have the value"),
        ("(;GM[2])", "another game"),
        ("(;SZ[30])", "from 5 to 22"),
        ("(;SZ[9]AB[kk])", "k11 is off"),
        (&endless, "the limit is 2000 nodes"),
        ("<database><game><move>h8", "ends inside"),
        ("<a>\n<game><move>h8 é</move></game></a>", "line 2, column 16: move 2: 'é' is not"),
        ("<html></html>", "no game"),
        ("1. h8 i9 3. j8 k8 4. a1", "column 19: move 5: the number 4 does not follow"),
        ("5. h8 i9", "the number 5 does not follow"),
        ("a\nb\n7,7\n20,0\n", "line 4, column 1: move 2: 20,0 is off the 20x20 board"),
    ];
    for (text, cause) in cases {
        let error = read_all(text).remove(0).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
    assert!(Collection::read(b"", "empty.SGF").is_err());
}

#[test]
fn the_first_moves_of_a_game_keep_its_rule_but_not_its_result() {
    let mut options = ReadOptions::default();
    options.moves = Some(3);
    let record = Collection::parse(&psq(OVERLINE, &[], "2,bitply")).unwrap().only(&options).unwrap();
    assert_eq!((moves(&record).as_str(), record.rule, record.result), ("a1a9b1", Some(Rule::Renju), None));
}
