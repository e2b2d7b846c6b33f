//! Records in every format and character set. A game that is read must survive being written as SGF.

#![no_main]

use bitply_gomoku::{Collection, ReadOptions, RecordFormat, Rule};

/// The start and end of a file, so that the bytes between them reach each reader.
const FRAMES: [(&str, &str); 6] = [
    ("", ""),
    ("(;SZ[7]", ")"),
    ("<games><game><move>", "</move></game></games>"),
    ("Piskvorky 9x7, 11:11, 0\n", "\na\nb\n-1\n1,Renju"),
    ("a\nb\n1,1\n", ""),
    ("1. ", ""),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut options = ReadOptions::default();
    options.default_rule = Rule::ALL[bytes.len() % Rule::ALL.len()];
    for (start, end) in FRAMES {
        let Ok(games) = Collection::read(&[start.as_bytes(), bytes, end.as_bytes()].concat(), "") else { continue };
        if let Ok(record) = games.game(1, &options) {
            Collection::parse(&record.write_tree(&games.variations(1, &options, 8).0)).unwrap();
        }
        for record in games.games(&options).flatten() {
            let text = record.write(RecordFormat::Sgf).unwrap();
            let again = Collection::parse(&text).unwrap().only(&ReadOptions::default()).unwrap();
            assert_eq!(again.last_position().unwrap(), record.last_position().unwrap());
            assert_eq!((again.moves, again.result), (record.moves, record.result));
        }
    }
});
