//! Counts that are known from elsewhere.

use crate::{ALLOW_EMPTY, NO_TOUCH, puzzle};
use bitply_core::Cell;
use bitply_flow::{Puzzle, Rules, Solver};

fn corner_to_corner(side: usize, rules: Rules) -> String {
    let mut puzzle = Puzzle::new(side, side).unwrap();
    puzzle.add_colour("1", [Cell::new(0, 0), Cell::new(side - 1, side - 1)]).unwrap();
    Solver::new(rules).count(&puzzle, None).unwrap().to_string()
}

#[test]
fn paths_through_every_cell_are_oeis_a001184() {
    let counts = [3, 4, 5, 7, 9, 11].map(|side| corner_to_corner(side, Rules::DEFAULT));
    assert_eq!(counts, ["2", "0", "104", "111712", "2688307514", "1445778936756068"]);
}

#[test]
fn paths_through_any_cells_are_oeis_a007764_also_past_64_bits() {
    let counts = [2, 3, 4, 5, 6, 7, 8, 11].map(|side| corner_to_corner(side, ALLOW_EMPTY));
    assert_eq!(counts, ["2", "12", "184", "8512", "1262816", "575780564", "789360053252", "1568758030464750013214100"]);
}

#[test]
fn a_ladder_has_a_power_of_two() {
    // Each column but the last may have its rung used, and that settles the path.
    let ladder = puzzle(&format!("a{0}\n{0}a", ".".repeat(127)));
    assert_eq!(Solver::new(ALLOW_EMPTY).count(&ladder, None).unwrap().to_string(), (1_u128 << 127).to_string());
    assert_eq!(Solver::new(ALLOW_EMPTY).count(&ladder, Some(5_000)), Ok(5_000.into()));
}

#[test]
fn a_path_may_pass_itself_behind_a_wall_but_not_beside_a_one_way_tile() {
    let count = |text: &str| Solver::new(NO_TOUCH).count(&puzzle(text), None).unwrap();
    assert_eq!(count("2,0,1,1,,,0|2;0,1,3,2"), 1.into());
    assert_eq!(count("2,0,1,1;0,1,3,2"), 0.into());
    assert_eq!(count("3 3\nX..\naHa\nX..\n0"), 0.into());
}
