use bitply_knights::Position;
use bitply_knights::codingame::{FIRST_TURN, LATER_TURN, play};
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};

const TURN: &str = "r 0 a8\ng 1 null\nb 1 a1\n\
    r.......\n..#.....\n.#......\n........\n........\n.#......\n........\nb......g\n2\nf2\ng3\n";

/// The exit code, the answers and the errors of a bot that takes its first move.
fn run(input: impl AsRef<[u8]>) -> (u8, String, String) {
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let code = play(|position, _| position.moves().next(), input.as_ref(), &mut output, &mut errors);
    (code, String::from_utf8(output).unwrap(), String::from_utf8(errors).unwrap())
}

#[test]
fn each_turn_is_read_and_given_its_time() {
    let (input, mut seen) = (format!("\u{feff}g\n\n{TURN}{TURN}").replace('\n', " \r\n"), Vec::new());
    let choose = |position: &Position, time| {
        seen.push((position.to_string(), time));
        position.moves().last()
    };
    let mut output = Vec::new();
    assert_eq!((play(choose, input.as_bytes(), &mut output, io::sink()), &output[..]), (0, &b"f2\nf2\n"[..]));
    assert_eq!(seen[0].0, "v1 r......./..#...../.#....../......../......../.#....../......../b......g g 0,-,-");
    assert!(seen[0].1 < FIRST_TURN && seen[1].1 < LATER_TURN);
}

#[test]
fn input_may_close_at_any_line() {
    let input = format!("g\n{TURN}");
    for (end, _) in input.trim_end().match_indices('\n') {
        assert_eq!(run(&input[..end]), (0, String::new(), String::new()));
    }
}

#[test]
fn a_malformed_turn_is_refused_with_its_place() {
    let long = "g".repeat(2000);
    let cases = [
        ("g\n", "y\n", "line 1, column 1: the colour must be"),
        ("g\n", "r\n", "line 2, column 1: it cannot be red's turn"),
        ("g\n", &long, "line 1, column 1: the line has over 1000 bytes"),
        ("g 1 null", "b 1 null", "line 3, column 1: expected 'g STATUS LAST_MOVE'"),
        ("g 1 null", "g 1", "line 3, column 1: expected"),
        ("g 1 null", "g 7 null", "line 3, column 3: the status must be"),
        ("g 1 null", "g 1 i9", "line 3, column 5: 'i9' is not a square"),
        ("b 1 a1", "b 0 a1", "line 2, column 1: it cannot be green's turn"),
        ("..#.....", "..#....", "line 6, column 1: rank 7 must have 8 squares"),
        ("..#.....", "..x.....", "line 6, column 3: a square must be"),
        ("b......g", ".......g", "line 2, column 1: the board has no blue knight"),
        ("\n2\n", "\n-2\n", "line 13, column 1: the number of moves must be"),
        ("\n2\n", "\n3\n", "line 13, column 1: the board has 2 legal moves, not 3"),
        ("g3", "e4", "line 15, column 1: e4 is not a knight's jump from h1"),
        ("g3", "f2", "line 15, column 1: f2 is listed twice"),
    ];
    for (good, bad, message) in cases {
        let (code, output, errors) = run(format!("g\n{TURN}").replacen(good, bad, 1));
        assert!(code == 2 && output.is_empty() && errors.contains(message), "{message}: {errors}");
    }
    assert_eq!(run(b"\xff\xfe\n").0, 2);
}

#[test]
fn the_bot_answers_while_its_input_is_open() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bot"));
    let mut bot = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut input, mut answers) = (bot.stdin.take().unwrap(), BufReader::new(bot.stdout.take().unwrap()).lines());
    for lead in ["g\n", ""] {
        write!(input, "{lead}{TURN}").unwrap();
        assert!(["f2", "g3"].contains(&answers.next().unwrap().unwrap().as_str()));
    }
    writeln!(input, "nonsense").unwrap();
    let end = bot.wait_with_output().unwrap();
    assert!(end.status.code() == Some(2) && end.stderr.starts_with(b"error: line 30, column 1"));
}
