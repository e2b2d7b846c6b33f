use crate::*;
use bitply_core::simd::Isa;
use bitply_gomoku::reference::Grid;
use bitply_gomoku::{Foul, Gomoku, MoveError, Outcome};
use bitply_search::Game;

#[test]
fn runs_win_as_the_reference_says_at_every_edge() {
    let games = Vec::from_iter(Isa::available().map(Gomoku::new));
    let (mut wins, mut others) = (0, 0);
    for size in [(5, 5), (22, 22), (22, 6), (7, 21)].map(|(width, height)| Size::new(width, height).unwrap()) {
        let is_near_edge = |point: &Point| {
            point.x().min(size.width() - 1 - point.x()).min(point.y()).min(size.height() - 1 - point.y()) < 2
        };
        for (start, number) in size.points().filter(is_near_edge).zip(0_usize..) {
            for (dx, dy) in [(1, 0), (0, 1), (1, 1), (1, -1), (-1, 0), (0, -1), (-1, -1), (-1, 1)] {
                // Past the side of the board, the run goes on in the next row, as it would in a careless bitboard.
                let at = |steps: isize| {
                    let index =
                        (start.y() as isize + dy * steps) * size.width() as isize + start.x() as isize + dx * steps;
                    usize::try_from(index).ok().and_then(|index| size.point(index % size.width(), index / size.width()))
                };
                for (length, &rule) in
                    [4, 5, 6].into_iter().flat_map(|length| Rule::ALL.iter().map(move |rule| (length, rule)))
                {
                    let colour = [Colour::Black, Colour::White][number % 2];
                    let run = (1..length).filter_map(at).map(|point| (point, colour));
                    let ends = [-1, length].into_iter().take(number % 3).filter_map(at).map(|point| (point, !colour));
                    let before = Position::set_up(size, rule, run.chain(ends), colour).unwrap();
                    for game in games.iter().filter(|_| before.outcome().is_none()) {
                        let after = game.play(&before, start);
                        let is_win = Grid::from(&after).has_five(colour);
                        assert_eq!(after.outcome() == Some(Outcome::Five(colour)), is_win, "{after:?}");
                        *(if is_win { &mut wins } else { &mut others }) += 1;
                    }
                }
            }
        }
    }
    assert!(wins > 3_000 && others > 3_000);
}

#[test]
fn each_rule_has_its_own_view_of_overlines_and_closed_fives() {
    let cases = [
        ("c3d3e3f3g3", "", [true, true, true, true, true]),
        ("c3d3e3f3g3h3", "", [true, false, false, false, true]),
        ("c3d3e3f3g3", "b3h3", [true, true, true, false, false]),
        ("c3d3e3f3g3h3", "b3i3", [true, false, false, false, true]),
        ("a3b3c3d3e3", "f3", [true, true, true, true, true]),
    ];
    for (black, white, wins) in cases {
        let found = Rule::ALL.iter().map(|&rule| set_up(black, white, rule, Colour::White).outcome().is_some());
        assert_eq!(Vec::from_iter(found), wins, "{black} {white}");
    }
    assert_eq!(set_up("", "c3d3e3f3g3h3", Rule::Renju, Colour::Black).outcome(), Some(Outcome::Five(Colour::White)));
}

#[test]
fn fouls_are_those_of_the_reference() {
    let (rng, mut seen) = (&mut Rng::new(1), Vec::new());
    for _ in 0..400 {
        let position = sprinkled(any_size(rng), Rule::Renju, [0.15 + 0.25 * rng.unit(), 0.1 * rng.unit()], rng);
        let mut grid = Grid::from(&position);
        let expected = Vec::from_iter(position.size().points().filter_map(|point| Some((point, grid.foul(point)?))));
        assert_eq!(Vec::from_iter(position.fouls()), expected, "{position:?}");
        seen.extend(expected.iter().map(|foul| foul.1));
    }
    for foul in [Foul::Overline, Foul::DoubleFour, Foul::DoubleThree] {
        assert!(seen.iter().filter(|&&other| other == foul).count() > 300);
    }
}

#[test]
fn a_foul_loses_and_is_no_move() {
    let (position, h8) = (set_up("g8i8h7h9", "", Rule::Renju, Colour::Black), "h8".parse().unwrap());
    assert_eq!(position.play(h8).unwrap().outcome(), Some(Outcome::Foul(Foul::DoubleThree)));
    assert!(position.moves().count() == 220 && position.moves().all(|point| point != h8));
    assert_eq!(set_up("e10f9h9f8i8g7h7g6g5g4", "", Rule::Renju, Colour::Black).foul(h8), None);
}

#[test]
fn bad_moves_are_refused() {
    let (position, point) = (pos("h8", Rule::Freestyle), |name: &str| name.parse::<Point>().unwrap());
    assert_eq!(position.play(point("h8")), Err(MoveError::Taken(point("h8"))));
    assert_eq!(position.play(point("p1")), Err(MoveError::OffBoard(point("p1"), size(15))));
    let won = pos("a1b1a2b2a3b3a4b4a5", Rule::Freestyle);
    assert!(matches!(won.play(point("h8")), Err(MoveError::Over(..))) && won.moves().next().is_none());
    assert!(["4", "23", "15x", "x", "15x4", "-5"].iter().all(|text| text.parse::<Size>().is_err()));
}

#[test]
fn playouts_are_those_of_the_reference() {
    let (rng, mut draws) = (&mut Rng::new(2), 0);
    for round in 0..600 {
        let size = if round % 3 == 0 { any_size(rng) } else { size(5 + round % 4) };
        let position = sprinkled(size, Rule::ALL[round % 5], [0.1, 0.1], rng);
        if position.outcome().is_none() {
            let mut listed = Vec::new();
            Gomoku::new(Isa::best()).moves(&position, |point| listed.push(point));
            assert_eq!(listed, Vec::from_iter(position.moves()));
            let expected = Grid::from(&position).playout(position.to_move(), &mut Rng::new(round as u64));
            for isa in Isa::available() {
                assert_eq!(Gomoku::new(isa).playout(&position, &mut Rng::new(round as u64)), expected, "{position:?}");
            }
            // One move short of the end, a horizon makes it a draw.
            let [cut, whole] = [expected.1 - 1, expected.1].map(|horizon| {
                Gomoku::new(Isa::best()).playouts(&position, 1, Some(horizon), &mut Rng::new(round as u64))[0]
            });
            assert_eq!(
                (cut, whole),
                (0.5, expected.0.winner().map_or(0.5, |winner| f64::from(winner == Colour::Black)))
            );
            draws += usize::from(expected.0 == Outcome::Full);
        }
    }
    assert!(draws > 20);
}
