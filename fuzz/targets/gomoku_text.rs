//! Records, pos notation and openings. A record that is read must survive being written.

#![no_main]

use bitply_gomoku::{Point, Position, Record, Rule, read_openings};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let rule = Rule::ALL[text.len() % Rule::ALL.len()];
    _ = Point::list(text);
    _ = read_openings(text, rule.usual_size(), rule);
    _ = Position::from_pos(text, rule.usual_size(), rule).map(|position| position.to_string());
    for text in [text, &format!("Piskvorky 9x7, 11:11, 0\n{text}")] {
        let Ok(record) = Record::from_psq(text, rule) else { continue };
        assert_eq!(record.position(usize::MAX, rule).unwrap().stone_count(), record.moves.len());
        let again = Record::from_psq(&record.to_string(), rule).unwrap();
        assert_eq!((again.size, again.moves, again.result), (record.size, record.moves, record.result));
    }
});
