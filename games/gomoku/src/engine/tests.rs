//! The incremental state against one that is made afresh, and against the rules.

use super::board::Board;
use super::duel::{Root, SearchBoard};
use super::flags::{FIVE, FOUR, TRACKED};
use super::vcf::quick_vcf;
use crate::geometry::members;
use crate::reference::Grid;
use crate::solver::vcf::{ANY_PLIES, Fours, VcfSolver};
use crate::{Colour, Outcome, Point, Position, Rule, Size, Weights};
use bitply_core::simd::Isa;
use bitply_core::{BitGrid, Rng};
use bitply_search::{Candidate, Duel, Score, Standing};

fn random_move(board: &Board, rng: &mut Rng) -> Option<Point> {
    let near = if board.depth == 0 { board.empty } else { board.near_stones() };
    near.nth_cell(rng.below(near.count().max(1) as u32) as usize).map(Point::of_cell)
}

/// The positions of random games on small boards.
fn positions(games: usize, seed: u64) -> Vec<Position> {
    let (rng, mut positions) = (&mut Rng::new(seed), Vec::new());
    for game in 0..games {
        let mut position = Position::new(Size::new(7 + game % 4, 8).unwrap(), Rule::ALL[game % 5]);
        while position.outcome().is_none() {
            positions.push(position);
            position = position
                .play(position.moves().nth(rng.below(position.moves().count() as u32) as usize).unwrap())
                .unwrap();
        }
    }
    positions
}

fn has_five_point(position: &Position) -> bool {
    position.moves().any(|point| position.play(point).unwrap().outcome() == Some(Outcome::Five(position.to_move())))
}

pub(crate) fn moves_and_undos_leave_what_a_fresh_board_has() {
    let rng = &mut Rng::new(1);
    for (round, &rule) in Rule::ALL.iter().cycle().take(15).enumerate() {
        let size = Size::new([22, 5, 13][round % 3], [22, 19][round % 2]).unwrap();
        let mut root = Root::new(&Position::new(size, rule), &Weights::shipped());
        let mut boards = Vec::from_iter(Isa::available().map(|isa| SearchBoard::new(&root, isa)));
        let (mut fresh, mut line) = (SearchBoard::new(&root, Isa::SCALAR), vec![root.position]);
        for _ in 0..400 {
            let step =
                random_move(&boards[0].board, rng).map(|point| (point, line[line.len() - 1].play(point).unwrap()));
            match step.filter(|(_, next)| next.outcome().is_none() && (line.len() == 1 || rng.below(3) > 0)) {
                Some((point, next)) => {
                    boards.iter_mut().for_each(|board| board.play(point));
                    line.push(next);
                }
                None => {
                    boards.iter_mut().for_each(Duel::undo);
                    line.pop();
                }
            }
            root.position = line[line.len() - 1];
            fresh.reset(&root);
            check_flags(&fresh.board);
            // The accumulator is read only now and then, so that its lazy updates are tested.
            let (asked, gap) = (rng.below(4), rng.below(1_500) as i32);
            for board in &mut boards {
                assert_eq!(
                    (board.key(), board.board.empty, board.standing()),
                    (fresh.key(), fresh.board.empty, fresh.standing())
                );
                for (colour, flag) in
                    Colour::BOTH.into_iter().flat_map(|colour| (0..5).map(move |bit| (colour, 1 << bit)))
                {
                    let flagged = members(&fresh.board.empty).filter(|&point| fresh.board.has_at(point, colour, flag));
                    assert!(members(&board.board.with(colour, flag)).eq(flagged));
                    assert_eq!(board.board.has(colour, flag), fresh.board.has(colour, flag));
                }
                if asked < 2 {
                    let value = fresh.accumulator.value(&fresh.board);
                    assert_eq!(board.accumulator.value(&board.board), value, "{:?}", root.position);
                    assert_eq!(board.evaluate(), Score::estimate(value));
                }
                if asked % 3 == 0 && board.standing() == Standing::Free {
                    check_priors(board, &mut fresh, gap);
                }
            }
        }
    }
}

/// A move updates few points, so every point is looked at afresh.
fn check_flags(board: &Board) {
    for colour in Colour::BOTH {
        for flag in (0..TRACKED.count_ones()).map(|bit| 1 << bit) {
            let flagged =
                Vec::from_iter(members(&board.empty).filter(|&point| board.all_flags(point, colour) & flag != 0));
            assert_eq!(Vec::from_iter(members(&board.with(colour, flag))), flagged);
            assert_eq!(board.has(colour, flag), !flagged.is_empty());
            assert!(flag != FIVE || board.only_five(colour) == flagged.first().copied().filter(|_| flagged.len() == 1));
        }
    }
}

fn check_priors(board: &mut SearchBoard, fresh: &mut SearchBoard, gap: i32) {
    let (mut all, mut likely, mut expected) = (Vec::new(), Vec::new(), Vec::<Candidate<Point>>::new());
    board.moves(&mut all);
    fresh.moves(&mut expected);
    // A fresh board knows no recent moves, and so agrees only far from them.
    let is_far = |candidate: &&Candidate<Point>| {
        let mut recent = board.board.steps().iter().rev().take(2);
        recent.all(|step| step.point.x().abs_diff(candidate.mv.x()).max(step.point.y().abs_diff(candidate.mv.y())) > 5)
    };
    assert!(all.len() == expected.len() && all.iter().filter(is_far).eq(expected.iter().filter(is_far)));
    assert_eq!(board.likely_moves(&mut likely, gap), likely.len() < all.len());
    let least = likely.iter().map(|candidate| candidate.prior).min().unwrap();
    assert!(likely.iter().eq(all.iter().filter(|candidate| candidate.prior >= least)));
}

pub(crate) fn fives_fours_and_blocks_are_what_the_rules_say() {
    let mut forced = 0;
    for position in positions(40, 2) {
        let (mut board, own) = (Board::new(&position, Isa::best()), position.to_move());
        check_flags(&board);
        let (is_won, mut blocks) = (has_five_point(&position), Vec::new());
        for point in position.moves() {
            let next = position.play(point).unwrap();
            assert_eq!(board.has_at(point, own, FIVE), Grid::from(&next).has_five(own));
            if !is_won && next.outcome().is_none() {
                let again = Position::set_up(next.size(), next.rule(), next.stones(), own).unwrap();
                assert_eq!(board.has_at(point, own, FOUR), has_five_point(&again), "{position:?}{point}");
            }
            if board.has(!own, FIVE)
                && !has_five_point(&next)
                && position.foul(point).is_none_or(|_| own == Colour::White)
            {
                blocks.push(point);
            }
        }
        if board.has(!own, FIVE) && !is_won {
            assert_eq!(Vec::from_iter(members(&board.blocks())), blocks, "{position:?}");
            forced += 1;
        }
    }
    assert!(forced > 100);
}

pub(crate) fn moves_that_are_no_defence_lose_and_quick_wins_are_wins() {
    let (mut fours, mut pressed, mut quick) = (VcfSolver::new(None, u64::MAX), 0, 0);
    for position in positions(300, 3) {
        let mut board = Board::new(&position, Isa::best());
        if quick_vcf(&mut board, 100).is_some_and(|win| win.plies > 3) {
            assert!(fours.win(&mut board, Fours::All, ANY_PLIES, 1_000_000).is_some(), "{position:?}");
            quick += 1;
        }
        if board.standing() == Standing::Pressed {
            for point in members(&(board.allowed(board.empty) - board.defences())) {
                board.play(point);
                assert!(fours.win(&mut board, Fours::All, 3, 1_000).is_some(), "{position:?}{point}");
                board.undo();
            }
            pressed += 1;
        }
    }
    assert!(pressed > 300 && quick > 100, "{pressed} {quick}");
}
