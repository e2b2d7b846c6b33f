//! The Rust rungs against the reference, and windows as text.

use crate::common;
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_room::{RUNGS, Window, reference};

fn window(text: &str) -> Window {
    text.replace('/', "\n").parse().unwrap()
}

#[test]
fn the_reference_gives_counts_that_can_be_checked_by_eye() {
    for (text, rooms) in [
        ("......./......./......./...@.../......./......./.......", [47; 4]),
        // North is a dead end, and east leads to pockets of 1 and 2.
        ("#######/#######/###.#.#/###@..#/####.##/####.##/#######", [0, 2, -1, -1]),
        // Kelp keeps the head from going east, though the tile is free.
        ("#######/#######/#######/##.@e.w../#######/#######/#######", [-1, -1, -1, 0]),
        // The window does not wrap.
        ("#######/#######/#######/...@#../#######/#######/#######", [-1, -1, -1, 2]),
    ] {
        assert_eq!(reference::rooms(&window(text)), rooms, "{text}");
    }
}

#[test]
fn every_rung_agrees_at_every_instruction_set() {
    for window in common::windows(40_000) {
        let expected = reference::rooms(&window);
        for (isa, (name, count)) in Isa::available().flat_map(|isa| RUNGS.iter().map(move |rung| (isa, rung))) {
            assert_eq!(count(isa, &window), expected, "{name} on {isa}:\n{window}");
        }
    }
}

#[test]
fn a_drawing_reads_back_however_it_was_saved() {
    for window in common::windows(300) {
        let drawing = window.to_string();
        let edited: String = drawing.lines().map(|line| format!("  {}\r\n\r\n", line.trim_end())).collect();
        assert_eq!((drawing.parse(), format!("\u{feff}{edited}").parse()), (Ok(window), Ok(window)));
    }
}

#[test]
fn both_forms_of_text_mean_the_same() {
    let drawing =
        window(".n . . . . . #/. . . . . . ./. . . .s . . ./. . . Hne .w . ./......./......./.......").to_string();
    let lines: Vec<&str> = drawing.lines().collect();
    assert_eq!(
        [lines[0], lines[1], lines[6], lines[7]],
        ["+-+ + + + + + +", " . . . . . . # ", "+ + + +-+ + + +", " . . . @|. . . "]
    );
}

#[test]
fn bad_windows_name_the_place() {
    let rows = |row: &str| format!(".......\n\n{row}\n.......\n...@...\n.......\n.......\n.......");
    let drawn = |from: &str, to: &str| window(&rows(".......")).to_string().replacen(from, to, 1);
    for (text, message) in [
        (rows("......"), "line 3, column 7: the row has 6 tiles instead of 7"),
        (rows("........"), "line 3, column 8: the row has more than 7 tiles"),
        (rows(""), "line 8: the window ends after 6 rows"),
        (rows("..?...."), "line 3, column 3: '?' is not a tile"),
        (rows("@......"), "line 3, column 1: the head must be in the centre"),
        (rows("..e....."), "row 2, column 2: its east side is closed, but the neighbour there has it open"),
        (drawn(" . ", " .-"), "line 2, column 3: this edge must be '|' or a space"),
        (drawn("+\n", "+ +\n"), "line 1, column 17: this lies outside the drawing"),
        (drawn(" +\n", "\n"), "line 1, column 15: a corner must be '+'"),
    ] {
        let error = text.parse::<Window>().unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn no_damage_to_a_window_panics() {
    let rng = &mut Rng::new(1);
    let mut refused = 0;
    for clean in [Window::random(20, 20, rng).to_string(), ".......\n".repeat(7)] {
        for _ in 0..5_000 {
            let mut marks: Vec<char> = clean.chars().collect();
            for _ in 0..2 {
                marks[rng.below(clean.len() as u32) as usize] =
                    ['+', '\n', 'n', 'é', ' ', '|', '@', '#'][rng.below(8) as usize];
            }
            refused += usize::from(String::from_iter(marks).parse::<Window>().is_err());
        }
    }
    assert!((5_000..10_000).contains(&refused));
}

#[test]
fn the_last_passes_of_the_floods_are_the_references_counts() {
    for window in common::windows(2_000) {
        let rooms = bitply_room::floods(&window).map(|floods| {
            let sizes = floods.regions.iter().map(|passes| passes.last().unwrap().count_ones() as i32);
            sizes.max().unwrap_or(-i32::from(floods.step == 0))
        });
        assert_eq!(rooms, reference::rooms(&window), "{window}");
    }
}
