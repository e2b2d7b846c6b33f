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
fn a_path_that_leads_to_no_solution_is_corrected() {
    let puzzle: Puzzle = "a.a\n...\nb.b".parse().unwrap();
    let path = |cells: &[(usize, usize)]| Vec::from_iter(cells.iter().map(|&(x, y)| Cell::new(x, y)));
    // The other colour can still take (2, 1).
    let winding = path(&[(0, 0), (0, 1), (1, 1), (1, 0), (2, 0)]);
    let hint = |drawn: &[Vec<Cell>]| Solver::default().hint(&puzzle, drawn, || false).unwrap().unwrap();
    assert!(!hint(std::slice::from_ref(&winding)).is_correction);
    let straight = [path(&[(0, 0), (1, 0), (2, 0)]), path(&[(0, 2), (1, 2), (2, 2)])];
    assert!(hint(&straight).is_correction);
    assert!(!hint(&[path(&[(0, 0), (9, 9), (2, 0)])]).is_correction);
}
