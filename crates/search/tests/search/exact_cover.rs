//! Exact cover, against trying every choice of options.

use allocation_counter::measure;
use bitply_core::Rng;
use bitply_search::{CoverStep, ExactCover};

#[test]
fn finds_each_cover_once() {
    let (rng, mut total) = (&mut Rng::new(1), 0);
    for _ in 0..500 {
        // Six items, spread over several words.
        let (spacing, optional) = (1 + rng.below(40) as usize, rng.below(64) & rng.below(64));
        let options = Vec::from_iter((0..rng.below(12)).map(|_| rng.below(64) & rng.below(64)));
        let items = |set: u32| (0..6).filter(move |item| set >> item & 1 == 1).map(|item| item * spacing);
        let mut problem = ExactCover::new(6 * spacing);
        (0..6 * spacing)
            .filter(|item| item % spacing != 0)
            .chain(items(optional))
            .for_each(|item| problem.set_optional(item));
        options.iter().for_each(|&option| _ = problem.add_option(items(option)));

        let is_cover = |&choice: &u32| {
            let mut chosen = options.iter().enumerate().filter(|(number, _)| choice >> number & 1 == 1);
            let add = |covered: u32, (_, &option): (usize, &u32)| {
                (covered & option == 0 && option & !optional != 0).then_some(covered | option)
            };
            chosen.try_fold(0, add).is_some_and(|covered| covered | optional == 63)
        };
        let mut found =
            Vec::from_iter(problem.covers().map(|cover| cover.iter().map(|number| 1 << number).sum::<u32>()));
        found.sort_unstable();
        assert_eq!(found, Vec::from_iter((0..1 << options.len()).filter(is_cover)));
        total += found.len();
    }
    assert!(total > 100, "{total}");
}

#[test]
fn counts_the_eight_queens_in_small_steps_without_allocating() {
    let mut queens = ExactCover::new(46);
    (16..46).for_each(|diagonal| queens.set_optional(diagonal));
    (0..64)
        .map(|cell| (cell % 8, cell / 8))
        .for_each(|(x, y)| _ = queens.add_option([x, 8 + y, 16 + x + y, 38 + x - y]));
    let (mut covers, mut found, mut pauses) = (queens.covers(), 0, 0);
    let counted = measure(|| {
        loop {
            match covers.advance(&mut 100) {
                CoverStep::Found(options) => found += usize::from(options.len() == 8),
                CoverStep::Paused => pauses += 1,
                CoverStep::Done => break,
            }
        }
    });
    assert_eq!((found, pauses > 100, counted.count_total), (92, true, 0));
}
