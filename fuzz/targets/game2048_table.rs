//! The files of endgame tables.

#![no_main]

use bitply_2048::tables::look_up_in;

libfuzzer_sys::fuzz_target!(|input: (u64, &[u8])| {
    let (board, bytes) = input;
    // A header and a directory, with the input as the arrays of the first of seventeen layers.
    let mut words = vec![1, 0xfff, 5, 1, 0, 0, 0, 0];
    let start = 16 + 8 * (words.len() as u64 + 5 * 17);
    let (groups, codes) = (bytes.len() as u64 / 48, bytes.len() as u64 / 8);
    words.extend([start + 12 * 16, 2, groups, codes, 0]);
    words.extend((0..16).rev().flat_map(|layer| [start + 12 * layer, 1, 0, 0, 0]));
    let mut file =
        Vec::from_iter(b"bitply-2048-tabl".iter().copied().chain(words.into_iter().flat_map(u64::to_le_bytes)));
    file.extend([0; 12 * 16].iter().chain(bytes));
    file.resize((start + 12 * (18 + groups) + 2 * codes) as usize, 0);
    for (bytes, board) in [(bytes, board), (&file, board), (&file, 0xfff)] {
        assert!(look_up_in(bytes, board).is_none_or(|risk| (0.0..=1.0).contains(&risk)));
    }
});
