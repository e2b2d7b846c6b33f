use crate::*;
use bitply_core::simd::Isa;
use bitply_gomoku::{Gomoku, Player, Record, Review, Setup};

pub fn review(record: &Record, player: &str) -> Review {
    let mut player = Player::new(&Gomoku::new(Isa::best()), &player.parse().unwrap()).unwrap();
    Review::of(record, &mut player, 0, &()).unwrap()
}

fn record(moves: &str) -> Record {
    let mut record = Record::new(size(15));
    record.moves = Point::list(moves).unwrap().into_iter().map(|point| (point, 0)).collect();
    record
}

#[test]
fn a_missed_block_loses_the_game_and_a_missed_five_is_a_loss_too() {
    // White lets a four stand at move 8, Black does not take it, and then misses White's.
    let review = review(&record("c3c4d3d4e3b3f3e4o15f4a15g4"), "alphabeta:nodes=3000");
    let of = |number: usize| review.moves[number - 1];
    assert!((1..=12).all(|number| of(number).number == number && of(number).loss >= 0.0));
    assert_eq!((of(8).value, of(8).plies_to_end), (1.0, Some(1)));
    assert_eq!([of(8).best, of(9).best, of(10).best, of(11).best], ["g3".parse().unwrap(); 4]);
    assert_eq!((of(11).loss, of(12).value, of(12).plies_to_end, of(12).loss), (1.0, 0.0, Some(0), 0.0));
    assert_eq!(review.losing_move, Some(11));
}

#[test]
fn a_value_does_not_pass_through_a_setup() {
    let (mut record, mut setup) = (record("h8h9a5"), Setup::default());
    setup.after = 2;
    setup.stones = Point::list("a1a2a3a4").unwrap().into_iter().map(|point| (point, Some(Colour::Black))).collect();
    record.setups.push(setup);
    let review = review(&record, "alphabeta:nodes=1000");
    assert_eq!(Vec::from_iter(review.moves.iter().map(|reviewed| reviewed.plies_to_end)), [None, None, Some(0)]);
}

#[test]
fn an_open_game_has_no_losing_move_and_a_resigned_one_has() {
    let losing_move = |moves| review(&record(moves), "alphabeta:nodes=3000").losing_move;
    assert_eq!([losing_move("c2e3d4f4f5"), losing_move("a1h8a2i9a3i8a4j8")], [None, Some(8)]);
}
