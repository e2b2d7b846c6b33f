//! Hints.

use bitply_core::{Cell, Rng};
use bitply_flow::{Generator, Puzzle, Rules, Solver, check};

#[test]
fn hints_keep_the_paths_of_any_solution_and_lead_to_the_end() {
    let (solver, rng) = (Solver::default(), &mut Rng::new(3));
    for _ in 0..20 {
        let (puzzle, own) = Generator::new(6, 6, Rules::DEFAULT).unwrap().generate(rng).unwrap();
        let mut drawn = vec![Vec::new(); own.paths().len()];
        drawn[1] = own.paths()[1].iter().rev().copied().collect();
        while let Some(hint) = solver.hint(&puzzle, &drawn, || false).unwrap() {
            assert!(!hint.is_correction && drawn[hint.colour].is_empty());
            drawn[hint.colour] = hint.path;
        }
        assert_eq!(check(&puzzle, Rules::DEFAULT, &drawn), Ok(()));
    }
}

#[test]
fn only_a_path_that_leads_to_no_solution_is_corrected() {
    let path = |cells: &[(usize, usize)]| Vec::from_iter(cells.iter().map(|&(x, y)| Cell::new(x, y)));
    let corrects = |rows: &str, drawn: &[Vec<Cell>]| {
        let puzzle: Puzzle = rows.replace('/', "\n").parse().unwrap();
        Solver::default().hint(&puzzle, drawn, || false).unwrap().map(|hint| hint.is_correction)
    };
    let (rows, row) = ("a..a/..../b..b", |y| path(&[(0, y), (1, y), (2, y), (3, y)]));
    assert_eq!(corrects(rows, &[path(&[(0, 0), (0, 1), (1, 1), (1, 0), (2, 0), (3, 0)])]), Some(false));
    assert_eq!(corrects(rows, &[row(0), row(2)]), Some(true));
    assert_eq!(corrects(rows, &[path(&[(0, 0), (9, 9), (3, 0)])]), Some(false));
    assert_eq!(corrects("a.a/.../b.b", &[]), None);
}
