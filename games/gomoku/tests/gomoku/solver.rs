use crate::*;
use bitply_gomoku::{Solver, Verdict};
use std::collections::HashMap;
use std::time::Duration;

/// Whether a side wins with best play, by trying everything.
fn wins(position: Position, colour: Colour, known: &mut HashMap<Position, bool>) -> bool {
    if let Some(outcome) = position.outcome() {
        return outcome.winner() == Some(colour);
    } else if let Some(&known) = known.get(&position) {
        return known;
    }
    let mut next = Vec::from_iter(position.moves().map(|point| position.play(point).unwrap()));
    next.sort_by_key(|next| next.outcome().is_none());
    let is_own = position.to_move() == colour;
    let result = next.into_iter().any(|next| wins(next, colour, known) == is_own) == is_own;
    *known.entry(position).or_insert(result)
}

#[test]
fn a_win_holds_against_every_defence_on_crowded_boards() {
    let (rng, mut proven) = (&mut Rng::new(3), 0);
    for round in 0..12_000 {
        let position = sprinkled(size(6 + round % 2), Rule::ALL[round % 5], [0.39, 0.39], rng);
        if position.outcome().is_some() || position.size().area() - position.stone_count() > 11 {
            continue;
        }
        if let Verdict::Win(line) = Solver::default().solve(&position).verdict {
            assert_eq!(winner_after(position, &line), Some(position.to_move()), "{position:?}");
            assert!(wins(position, position.to_move(), &mut HashMap::new()), "{position:?}");
            proven += usize::from(line.len() > 1);
        }
    }
    assert!(proven > 100, "{proven}");
}

#[test]
fn after_a_winning_three_every_reply_loses() {
    let (rng, mut fours_only, mut checked) = (&mut Rng::new(4), Solver::default(), 0);
    fours_only.fours_only = true;
    let mut brief = Solver::default();
    let mut patient = brief;
    (brief.nodes, patient.nodes) = (Some(1_000), Some(2_000_000));
    for round in 0..700 {
        let position = sprinkled(size(9), Rule::ALL[round % 5], [0.11, 0.11], rng);
        let Verdict::Win(line) = brief.solve(&position).verdict else { continue };
        assert_eq!(winner_after(position, &line), Some(position.to_move()), "{position:?}");
        if line.len() < 10 && fours_only.solve(&position).verdict == Verdict::None {
            let next = position.play(line[0]).unwrap();
            for reply in next.moves().map(|point| next.play(point).unwrap()) {
                assert!(matches!(patient.solve(&reply).verdict, Verdict::Win(_)), "{position:?}{line:?}{reply:?}");
            }
            checked += 1;
        }
    }
    assert!(checked > 20, "{checked}");
}

#[test]
fn no_win_and_no_time_are_told_apart() {
    let mut solver = Solver::default();
    assert_eq!(solver.solve(&pos("h8h9i8i9", Rule::Freestyle)).verdict, Verdict::None);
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
