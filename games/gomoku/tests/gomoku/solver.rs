use crate::prover::{check_win, refutation};
use crate::*;
use bitply_gomoku::Outcome;
use bitply_gomoku::{Shortest, Solver, Strategy, Verdict};
use std::collections::HashMap;
use std::time::Duration;

/// The plies in which a side wins with best play, by trying everything.
fn plies_to_win(position: Position, colour: Colour, known: &mut HashMap<Position, Option<usize>>) -> Option<usize> {
    if let Some(outcome) = position.outcome() {
        return (outcome.winner() == Some(colour)).then_some(0);
    } else if let Some(&known) = known.get(&position) {
        return known;
    }
    let next = Vec::from_iter(position.moves().map(|point| position.play(point).unwrap()));
    let five = next.iter().find(|next| next.outcome() == Some(Outcome::Five(position.to_move())));
    let mut plies = five.map_or(&next[..], std::slice::from_ref).iter().map(|&next| plies_to_win(next, colour, known));
    let best = if position.to_move() == colour {
        plies.flatten().min()
    } else {
        plies.try_fold(0, |most, plies| Some(plies?.max(most)))
    };
    *known.entry(position).or_insert(best.map(|plies| plies + 1))
}

fn has_five(position: Position) -> bool {
    position.moves().any(|point| position.play(point).unwrap().outcome() == Some(Outcome::Five(position.to_move())))
}

/// Whether the side to move wins by fours alone, or by moves that each threaten to.
fn wins_by_force(position: Position, fours_only: bool, known: &mut HashMap<(Position, bool), bool>) -> bool {
    let own = position.to_move();
    if position.outcome().is_some() || has_five(position) {
        return position.outcome().is_none_or(|outcome| outcome.winner() == Some(own));
    } else if let Some(&known) = known.get(&(position, fours_only)) {
        return known;
    }
    let wins = position.moves().map(|point| position.play(point).unwrap()).any(|next| {
        let again = Position::set_up(next.size(), next.rule(), next.stones(), own).unwrap();
        next.outcome().is_none()
            && if fours_only { has_five(again) } else { wins_by_force(again, true, known) }
            && next.moves().all(|reply| wins_by_force(next.play(reply).unwrap(), fours_only, known))
    });
    *known.entry((position, fours_only)).or_insert(wins)
}

/// Positions with ten empty points, from random games that keep away from one part of the board.
fn crowded(count: usize, seed: u64) -> impl Iterator<Item = Position> {
    let mut rng = Rng::new(seed);
    let games = (0..).map(move |round| {
        let mut position = Position::new(size(6 + round % 2), Rule::ALL[round % 5]);
        let corner = [rng.below(3) as usize, rng.below(3) as usize];
        let is_kept_free = |point: &Point| {
            (0..4).contains(&point.x().wrapping_sub(corner[0])) && point.y().abs_diff(corner[1] + 1) < 2
        };
        while position.outcome().is_none() && position.size().area() - position.stone_count() > 10 {
            let moves = Vec::from_iter(position.moves());
            let tries = [(); 3].map(|()| moves[rng.below(moves.len() as u32) as usize]);
            position = position.play(tries.into_iter().find(|point| !is_kept_free(point)).unwrap_or(tries[0])).unwrap();
        }
        position
    });
    games.filter(|position| position.outcome().is_none() && !has_five(*position)).take(count)
}

#[test]
fn on_crowded_boards_every_answer_is_that_of_trying_everything() {
    let (mut solver, mut long, mut none) = (Solver::default(), 0, 0);
    solver.shortest = true;
    for position in crowded(2_500, 3) {
        let solution = solver.solve(&position);
        if let Verdict::Win(line) = &solution.verdict {
            check_win(&position, &solution);
            let least = plies_to_win(position, position.to_move(), &mut HashMap::new());
            assert_eq!((Some(line.len()), solution.shortest), (least, Some(Shortest::OfAll)), "{position:?}{line:?}");
            long += usize::from(line.len() > 3);
        } else {
            assert!(
                solution.verdict == Verdict::None && !wins_by_force(position, false, &mut HashMap::new()),
                "{position:?}"
            );
            none += 1;
        }
    }
    assert!(long > 10 && none > 300, "{long} {none}");
}

#[test]
fn a_win_by_zugzwang_has_its_even_length() {
    let (rng, mut solver, mut even) = (&mut Rng::new(1), Solver::default(), 0);
    solver.shortest = true;
    for position in (0..100_000).map(|_| sprinkled(size(7), Rule::Renju, [0.5, 0.42], rng)) {
        if position.stone_count() < 43 || position.to_move() == Colour::Black || position.outcome().is_some() {
            continue;
        }
        if let Verdict::Win(line) = solver.solve(&position).verdict {
            assert_eq!(Some(line.len()), plies_to_win(position, Colour::White, &mut HashMap::new()), "{position:?}");
            even += 1 - line.len() % 2;
        }
    }
    assert!(even > 100, "{even}");
}

#[test]
fn wins_on_open_boards_hold_against_every_reply() {
    let (rng, mut solver, mut by_threats) = (&mut Rng::new(4), Solver::default(), 0);
    solver.nodes = Some(5_000);
    let mut fours_only = solver;
    fours_only.fours_only = true;
    for round in 0..400 {
        let position = sprinkled(size(9), Rule::ALL[round % 5], [0.11, 0.11], rng);
        let solution = solver.solve(&position);
        if matches!(solution.verdict, Verdict::Win(_)) {
            check_win(&position, &solution);
            by_threats += usize::from(fours_only.solve(&position).verdict == Verdict::None);
        }
    }
    assert!(by_threats > 30, "{by_threats}");
}

#[test]
fn the_prover_refuses_a_strategy_that_does_not_win() {
    let position = pos("h8a1i8a3j9a9j10o1", Rule::Standard);
    let solution = Solver::default().solve(&position);
    check_win(&position, &solution);
    assert!(refutation(&position, &Strategy::default()).is_some());
}

#[test]
fn no_win_and_no_time_are_told_apart() {
    let mut solver = Solver::default();
    solver.nodes = Some(100_000);
    assert_eq!(solver.solve(&pos("h8h9i9g7", Rule::Freestyle)).verdict, Verdict::None);
    assert_eq!(solver.solve(&pos("", Rule::Renju)).verdict, Verdict::None);
    for (time, nodes) in [(Some(Duration::ZERO), None), (None, Some(1))] {
        (solver.time, solver.nodes) = (time, nodes);
        assert_eq!(solver.solve(&pos("h8h9i8i9", Rule::Freestyle)).verdict, Verdict::Limit);
    }
}

#[test]
fn white_wins_where_the_block_is_forbidden() {
    let position = set_up("g8i8h7h9c3", "d4e5f6", Rule::Renju, Colour::White);
    let Verdict::Win(line) = Solver::default().solve(&position).verdict else { panic!() };
    assert_eq!((line.len(), line[0].to_string(), line[2].to_string()), (3, "g7".to_owned(), "h8".to_owned()));
}

#[test]
fn a_threat_that_is_made_by_blocking_a_four_can_still_be_answered() {
    // Black blocks at b9, and White then stops the three on the diagonal.
    let stones = |text, colour| Point::list(text).unwrap().into_iter().map(move |point| (point, colour));
    let stones = stones("b3d5e6", Colour::Black).chain(stones("a9c9d9e9", Colour::White));
    let position = Position::set_up(size(9), Rule::Standard, stones, Colour::Black).unwrap();
    let mut solver = Solver::default();
    solver.nodes = Some(100_000);
    assert_eq!(solver.solve(&position).verdict, Verdict::None);
}
