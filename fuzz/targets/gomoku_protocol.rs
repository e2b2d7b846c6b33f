//! Requests to `pbrain-bitply`. After any of them it must still answer.

#![no_main]

use bitply_core::simd::Isa;
use std::io::Cursor;

/// Searches stay short and tables small, unless a request lifts these limits.
const FIRST: &[u8] = b"INFO max_node 20\nINFO max_memory 9500000\nSTART 7\n";
const LEFT_OUT: [&str; 3] = ["max_node", "max_memory", "end"];

libfuzzer_sys::fuzz_target!(|requests: &[u8]| {
    let text = String::from_utf8_lossy(requests).to_ascii_lowercase();
    if LEFT_OUT.iter().any(|word| text.contains(word)) {
        return;
    }
    let (input, mut replies) = ([FIRST, requests, b"\nSTART 5\nPLAY 4,3\n"].concat(), Vec::new());
    bitply_gomoku::serve(Cursor::new(input), &mut replies, Isa::best(), 0).unwrap();
    assert!(replies.ends_with(b"\nOK\n4,3\n"));
});
