//! Gomoku through its public interface.

#[cfg(feature = "arena")]
mod batched;
mod formats;
#[cfg(feature = "arena")]
mod learning;
#[cfg(feature = "arena")]
mod network;
#[cfg(feature = "arena")]
mod players;
mod protocol;
mod prover;
mod published;
mod records;
#[cfg(feature = "arena")]
mod review;
mod rules;
mod solver;

use bitply_core::Rng;
use bitply_gomoku::{Colour, Point, Position, Rule, Size};

fn size(side: usize) -> Size {
    Size::new(side, side).unwrap()
}

fn pos(moves: &str, rule: Rule) -> Position {
    Position::from_pos(moves, size(15), rule).unwrap()
}

fn set_up(black: &str, white: &str, rule: Rule, to_move: Colour) -> Position {
    let stones = |text, colour| Point::list(text).unwrap().into_iter().map(move |point| (point, colour));
    Position::set_up(size(15), rule, stones(black, Colour::Black).chain(stones(white, Colour::White)), to_move).unwrap()
}

/// Each point is black or white with these chances.
fn sprinkled(size: Size, rule: Rule, [black, white]: [f64; 2], rng: &mut Rng) -> Position {
    let stones = size.points().filter_map(|point| match rng.unit() {
        draw if draw < black => Some((point, Colour::Black)),
        draw => (draw < black + white).then_some((point, Colour::White)),
    });
    Position::set_up(size, rule, Vec::from_iter(stones), [Colour::Black, Colour::White][rng.below(2) as usize]).unwrap()
}

fn any_size(rng: &mut Rng) -> Size {
    Size::new(5 + rng.below(18) as usize, 5 + rng.below(18) as usize).unwrap()
}

fn winner_after(position: Position, line: &[Point]) -> Option<Colour> {
    line.iter().fold(position, |position, &point| position.play(point).unwrap()).outcome()?.winner()
}

#[test]
#[cfg(feature = "arena")]
fn unit_tests() {
    bitply_testing::run_all(bitply_gomoku::UNIT_TESTS);
}
