//! Bridges, warps and hexes: their text form, drawings, written solutions and hints.

use crate::{ALLOW_EMPTY, outcomes, puzzle};
use bitply_core::{Cell, Rng};
use bitply_flow::{Format, Generator, Picture, Puzzle, Rules, Solution, Solver, Tile, Topology, check, draw};
use bitply_flow::{WrittenSolution, read, read_solutions, review};

const BRIDGE: &str = "bitply-flow 1 3x3\n# a #\nb + b\n# a #\n";
const WARPS: &str = "bitply-flow 1 4x3 warps\n. a b b\nc c d d\n. e e a\nwarp row 2\nwarp column 0\n";
const HEXES: &str = "bitply-flow 1 3x2 hexes\na b b\n. a #\nwall (0, 0) (1, 1)\n";

/// A small board of any kind with walls and holes, and a few colours.
fn random_board(rng: &mut Rng) -> Puzzle {
    let topology = [Topology::Squares, Topology::Warps, Topology::Hexes][rng.below(3) as usize];
    let least = if topology == Topology::Hexes { 1 } else { 3 };
    let [width, height] = [(); 2].map(|()| least + rng.below(6 - least as u32) as usize);
    let mut board = Puzzle::with_topology(width, height, topology).unwrap();
    let cell = |rng: &mut Rng| Cell::new(rng.below(width as u32) as usize, rng.below(height as u32) as usize);
    // What does not fit where it falls is left out.
    for tile in [Tile::Bridge, Tile::Bridge, Tile::Bridge, Tile::Blocker] {
        _ = board.set_tile(cell(rng), tile);
    }
    for _ in 0..1 + rng.below(3) {
        let mark = ["a", "b", "7", "0", "12", "-", "1,2"][rng.below(7) as usize];
        _ = board.add_colour(mark, [cell(rng), cell(rng)]);
    }
    for _ in 0..[0, 10, 300][rng.below(3) as usize] {
        _ = board.add_wall(cell(rng), cell(rng));
    }
    board
}

/// Whether they differ at most in the order and the marks of their colours.
pub fn is_same_board(a: &Puzzle, b: &Puzzle) -> bool {
    let has_pair = |[from, to]: [Cell; 2]| b.colour_at(from).is_some() && b.colour_at(from) == b.colour_at(to);
    (a.width(), a.height(), a.topology()) == (b.width(), b.height(), b.topology())
        && a.cells().all(|cell| a.tile(cell) == b.tile(cell))
        && a.walls().eq(b.walls())
        && a.colours().iter().all(|colour| has_pair(colour.ends))
}

/// The grid of marks, with `+` on each bridge.
pub fn filled(board: &Puzzle, solution: &Solution) -> String {
    let mut cells = Vec::from_iter(board.cells().map(|cell| if board.tile(cell) == Tile::Blocker { "#" } else { "." }));
    for (colour, path) in board.colours().iter().zip(solution.paths()) {
        for &cell in path {
            cells[cell.y * board.width() + cell.x] = if board.tile(cell) == Tile::Bridge { "+" } else { &colour.mark };
        }
    }
    cells.chunks(board.width()).map(|row| row.join(" ") + "\n").collect()
}

#[test]
fn a_board_reads_the_same_however_it_is_typed_or_saved() {
    for clean in [BRIDGE, WARPS, HEXES] {
        assert_eq!(Format::Bitply.write(&puzzle(clean), None).unwrap(), clean);
        let (header, body) = clean.split_once('\n').unwrap();
        let compact =
            |line: &str| if line.starts_with('w') { line.replace(['(', ',', ')'], "") } else { line.replace(' ', "") };
        for text in [
            format!("\u{feff}{}", clean.replace('\n', " \r\n")),
            clean.replace('\n', "\n\n").replace(' ', "\t"),
            format!("# by me\n{header}\n# by me\n# not by you\n{body}\n# the end"),
            format!("{header}\n{}", Vec::from_iter(body.lines().map(compact)).join("\n")),
        ] {
            assert_eq!(outcomes(&text), [Ok(puzzle(clean))], "{text}");
        }
    }
    assert_eq!(puzzle("bitply-flow 1 3\n#a#\nb.b\n#a#\nbridge (1, 1)"), puzzle(BRIDGE));
    assert_eq!(puzzle(WARPS).walls().count(), 5);
    assert_eq!(puzzle("a+\na+").colours()[1].mark, "+");
}

#[test]
fn it_is_recognised_among_the_other_formats() {
    let narrow = "bitply-flow 1 2x2 hexes\n1 2\n1 2\n";
    let texts = [BRIDGE, "3 1\na.a\n", narrow, "2 1\nbb\n", WARPS, "numlin/2/1/11\n", HEXES, "\n#cc\nd.d\n", BRIDGE];
    assert_eq!(outcomes(&texts.concat()), texts.map(|text| Ok(puzzle(text))));
    let found = outcomes(&format!("{BRIDGE}bitply-flow 1 3x3\na.a\n3 1\na.a\n{HEXES}"));
    assert_eq!(Vec::from_iter(found.iter().map(Result::is_ok)), [true, false, true, true]);
    assert!(read("3 1\na.a", Some(Format::Bitply))[0].parse().unwrap_err().cause.starts_with("the first line must be"));
}

#[test]
fn errors_name_the_place_and_the_cell() {
    for (text, expected) in [
        ("bitply-flow 1 3x3\na + a\n...\n...", "line 2, column 3: (1, 0) is on the board's edge"),
        ("bitply-flow 1 3x3 hexes\na.a\n.+.\n...", "line 3, column 2: (1, 1) is a hexagon"),
        (
            "bitply-flow 1 3\na..\n.a.\n...\nbridge 1 1",
            "line 5, column 8: this bridge is wrong: (1, 1) is taken by a mark",
        ),
        (
            "bitply-flow 1 3x1\na.a\nwall 0,0 2,0",
            "line 3, column 6: this wall is wrong: (0, 0) and (2, 0) are not neigh",
        ),
        ("bitply-flow 1 3x1\na.a\nwall 0,0 1", "line 3, column 6: this is written as: wall (x, y) (x, y)"),
        ("bitply-flow 1 3x1\na.a\nwal 0 0 1 0", "line 3, column 1: the board has its 1 rows, so this line must start"),
        ("bitply-flow 1 3x1\na.a\nwarp row 0", "line 3, column 6: a board has warps only if"),
        ("bitply-flow 1 3 warps\na.a\n...\n...\nwarp row 3", "line 5, column 10: the numbers go from 0 to 2, so 3"),
        ("bitply-flow 1 3x2 warps\na.a\n...", "line 1, column 1: the board is 3x2, but one with warps is at least 3x3"),
        ("bitply-flow 1 3x2\na.a", "line 1, column 1: the board is 2 high, but 1 rows"),
        ("bitply-flow 1 3x2\na.a\n. .", "line 3, column 4: the row is ragged"),
        ("bitply-flow 1 3x1 bridges\na.a", "line 1, column 19: a board has squares, warps or hexes, not 'bridges'"),
        ("bitply-flow 1 3x1\ra.a", "line 1, column 18: the lines end with CR alone"),
        ("bitply-flow 2 3x1\na.a", "line 1, column 13: this is version 2"),
        ("bitply-flow 3x1 hexes\na.a", "line 1, column 1: the first line must be"),
        ("bitply-flow 1 1025x1\na.a", "line 1, column 15: the board is 1025x1"),
        ("3,0,1,1,1;0,3", "line 1, column 9: this bridge is wrong: (1, 0) is on the board's edge"),
        ("3,0,1,1,4;4,3", "line 1, column 11: this path's ends are wrong: (1, 1) is taken by a bridge"),
        ("X_3,0,1,1,,,1|3;0,3", "line 1, column 13: this wall is wrong: (1, 0) and (0, 1) are not neighbours"),
        ("W_5_x,0,1,1;0,1", "line 1, column 3: the level's width must be a whole number"),
        ("Y_5,0,1,1;0,1", "line 1, column 1: a level's kind is W_ or X_, not Y_"),
    ] {
        let found = outcomes(text);
        assert!(matches!(&found[..], [Err(error)] if error.starts_with(expected)), "{text:?} gave {found:?}");
    }
}

#[test]
fn every_board_is_written_whole_or_refused() {
    let rng = &mut Rng::new(1);
    for _ in 0..2000 {
        let board = random_board(rng);
        let text = Format::Bitply.write(&board, None).unwrap();
        let copies = outcomes(&text.repeat(2));
        assert!(matches!(&copies[..], [Ok(copy), Ok(_)] if is_same_board(&board, copy)), "{text}{copies:?}");
    }
    let contest = puzzle("2 3\n+H+\nXV.\n1\n2 1 +");
    assert_eq!(puzzle(&Format::Bitply.write(&contest, None).unwrap()), puzzle("2 3\naHa\nXV.\n1\n2 1 a"));
    for (text, kind) in [(BRIDGE, "bridges"), (WARPS, "warps"), (HEXES, "hexes")] {
        for format in [Format::Numberlink, Format::Grid, Format::CodinGame1, Format::CodinGame2, Format::PuzzLink] {
            let refusal = format.write(&puzzle(text), None).unwrap_err().to_string();
            assert!(refusal.starts_with(&format!("the puzzle has {kind},")), "{refusal}");
        }
    }
}

#[test]
fn each_kind_is_drawn_as_what_it_is() {
    let frame = "╭┈│┈━━━━━━╮\n┃ └─a b─b ┃\n┃ c─c d─d ┃\n──┐ e─e a──\n╰┈│┈━━━━━━╯\n";
    let honeycomb =
        [r"     ___", r" ___/ b \___", r"/ a \___  b \", r"\   / a \___/", r"/ ●  ___/███\", r"\___/   \___/", ""];
    for (text, drawing, part) in [
        (BRIDGE, "█ a █\nb─┼─b\n█ a █\n", r#"points="32,48 64,48""#),
        (WARPS, frame, r#"points="48,16 16,16 16,-12""#),
        (HEXES, &honeycomb.join("\n"), r#"points="18,32 18,64 45,48""#),
    ] {
        let board = puzzle(text);
        let solution = Solver::default().solve(&board).unwrap().unwrap();
        assert_eq!(draw(&board, &solution, false), drawing);
        let mut picture = Picture::default();
        picture.add(&board, Some(&solution));
        assert!(picture.to_string().contains(part), "{picture}");
    }
}

#[test]
fn every_way_to_write_a_solution_is_read_back() {
    let (rng, mut solved) = (&mut Rng::new(2), 0);
    for _ in 0..1500 {
        let board = random_board(rng);
        let full = Solver::default().solve(&board).unwrap().map(|solution| (Rules::DEFAULT, solution));
        let any = || Solver::new(ALLOW_EMPTY).solve(&board).unwrap().map(|solution| (ALLOW_EMPTY, solution));
        let Some((rules, solution)) = full.or_else(any).filter(|_| !board.colours().is_empty()) else { continue };
        let drawing = draw(&board, &solution, false);
        for written in read_solutions(&format!("{drawing}\n{}", drawing.replace('\n', "\r\n  "))) {
            assert_eq!(written.review(&board, rules).as_ref(), Ok(&solution), "{drawing}");
        }
        let level = Format::FlowFree.write(&board, Some(&solution)).unwrap();
        assert_eq!(WrittenSolution::new(&level).review(&board, rules).as_ref(), Ok(&solution), "{level}");
        // Longer marks, and those that are signs for an empty cell, can make a grid read as something else.
        if board.colours().iter().all(|colour| "ab7".contains(&colour.mark)) {
            let grid = filled(&board, &solution);
            assert_eq!(review(&board, rules, &grid), Ok(()), "{level}{grid}");
        }
        solved += 1;
    }
    assert!(solved > 500, "{solved}");
}

#[test]
fn wrong_solutions_are_told_why() {
    let open = "bitply-flow 1 3x3\n. a .\nb + b\n. a .";
    for (board, text, expected) in [
        ("bitply-flow 1 3x3\n.a.\na+.\n...", "· a ·\na─┘ ·\n· · ·", "'a' turns on the bridge (1, 1)"),
        (open, "· a ·\nb─│ b\n· a ·", "'b' stops at (0, 1), short of (2, 1)"),
        (open, ".a.\nb.b\n.a.", "the cells of 'a' do not make one path between its marks"),
        (BRIDGE, "█ a █\nb─┼─b\n█ b █", "the mark 'a' is missing from (1, 2)"),
        ("bitply-flow 1 3x3\n. a .\n. + a\n. . .", "· a ·\n┌─┼─a\n└─┘ ·", "'a' crosses itself on the bridge (1, 1)"),
        ("bitply-flow 1 3x3 warps\n.a.\n..a\n...\nwarp row 1", "──a ┌\n· · a\n· · ·", "'a' goes through the wall"),
        ("bitply-flow 1 1x2 hexes\na\na", " ___\n/ a \\\n\\___/\n/ a \\\n\\___/", "'a' stops at (0, 0), short of"),
    ] {
        let verdict = review(&puzzle(board), ALLOW_EMPTY, text).unwrap_err().to_string();
        assert!(verdict.starts_with(expected), "{text}\n{verdict}");
    }
    for bridge in ["+", "a", "b"] {
        assert_eq!(review(&puzzle(BRIDGE), Rules::DEFAULT, &format!("#a#\nb{bridge}b\n#a#")), Ok(()));
    }
}

#[test]
fn hints_keep_a_finished_path_and_lead_to_the_end() {
    let (solver, rng) = (Solver::new(ALLOW_EMPTY), &mut Rng::new(4));
    for _ in 0..400 {
        let board = random_board(rng);
        let Some(own) = solver.solve(&board).unwrap().filter(|own| own.paths().len() > 1) else { continue };
        let mut drawn = vec![Vec::new(); own.paths().len()];
        drawn[1] = own.paths()[1].iter().rev().copied().collect();
        while let Some(hint) = solver.hint(&board, &drawn, || false).unwrap() {
            assert!(!hint.is_correction && drawn[hint.colour].is_empty(), "{board:?}");
            drawn[hint.colour] = hint.path;
        }
        assert_eq!(check(&board, ALLOW_EMPTY, &drawn), Ok(()));
    }
}

#[test]
fn small_unique_puzzles_of_each_kind_are_generated() {
    for (topology, bridges) in [(Topology::Squares, 1), (Topology::Warps, 0), (Topology::Hexes, 0)] {
        for (width, height) in [(5, 5), (6, 5)] {
            let generator = Generator::new(width, height, Rules::DEFAULT).unwrap().with_topology(topology).unwrap();
            let made = generator.with_bridges(bridges).unwrap().unique().generate(&mut Rng::new(0));
            let (board, _) = made.unwrap_or_else(|| panic!("it gave up on {width}x{height} {topology}"));
            assert_eq!(Solver::default().count(&board, None), Ok(1.into()), "{board:?}");
        }
    }
}

#[test]
fn a_filled_grid_is_not_traced_over_a_bridge_that_would_make_it_touch() {
    let (board, rules) = (puzzle("bitply-flow 1 3x3 warps\n.a+\n...\na.."), ALLOW_EMPTY.with_no_touch(true));
    assert_eq!(review(&board, rules, ".a+\n.aa\na.a"), Ok(()));
    let verdict = review(&board, rules, ".aa\n.aa\na.a").unwrap_err().to_string();
    assert!(verdict.starts_with("'a' touches itself"), "{verdict}");
}

#[test]
fn the_letters_of_colours_get_those_colours() {
    let puzzle = bitply_flow::read("aYBGR\naYBGR", None)[0].parse().unwrap();
    let mut picture = bitply_flow::Picture::default();
    picture.add(&puzzle, None);
    let text = picture.to_string();
    for (mark, colour) in [("R", "#ff0000"), ("G", "#00af00"), ("B", "#0087ff"), ("Y", "#d7af00"), ("a", "#ff8700")] {
        let line = text.lines().find(|line| line.ends_with(&format!(">{mark}</text>"))).unwrap();
        assert!(line.contains(colour), "{line}");
    }
}
