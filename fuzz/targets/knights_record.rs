//! The record of a game of Mad Knights.

#![no_main]

use bitply_knights::{Position, Record};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let start = format!("bitply-knights 1\nstart {}\n", Position::seeded_start(0, 0));
    for start in ["", "bitply-knights 1\n", &start] {
        let Ok(record) = format!("{start}{text}").parse::<Record>() else { continue };
        // Each event uses up a square or a knight.
        assert!(record.events.len() < 64);
    }
});
