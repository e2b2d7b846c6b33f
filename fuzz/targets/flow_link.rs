//! puzz.link addresses.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| bitply_fuzz::exercise_flow(text, Some(bitply_flow::Format::PuzzLink)));
