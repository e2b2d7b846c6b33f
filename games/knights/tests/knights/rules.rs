use crate::game;
use bitply_core::simd::Isa;
use bitply_core::{BitGrid, Rng};
use bitply_knights::reference::Board;
use bitply_knights::{Colour, IllegalMove, Position, Square, Squares, perft, playouts};
use std::collections::BTreeSet;

#[test]
fn random_games_follow_the_reference() {
    for seed in 0..300 {
        let positions = game(seed);
        let mut board = Board::from(&positions[0]);
        for pair in positions.windows(2) {
            let legal = board.moves();
            assert_eq!(Vec::from_iter(pair[0].moves()), legal);
            let squares = Squares::FULL.cells().filter_map(Square::at);
            assert!(squares.filter(|&to| pair[0].play(to).is_ok()).eq(legal));
            board.play(pair[1].knight(pair[0].to_move().unwrap()));
            assert_eq!(Board::from(&pair[1]), board, "{}", pair[0]);
        }
        let end = positions.last().unwrap();
        assert_eq!(BTreeSet::from(end.scores()), BTreeSet::from([Some(0), Some(1), Some(2)]));
        assert_eq!((end.scores()[end.winner().unwrap() as usize], positions[0].winner()), (Some(2), None));
    }
}

#[test]
fn perft_follows_the_reference() {
    for position in (0..6).flat_map(game) {
        assert!((0..=5).all(|depth| perft(&position, depth) == Board::from(&position).perft(depth)), "{position}");
    }
}

#[test]
fn starts_cover_the_inner_squares_and_no_others() {
    let starts = Vec::from_iter((0..1000).map(|seed| Position::start(&mut Rng::new(seed))));
    assert!(starts.iter().all(|start| start.free().count() == 61 && start.to_move() == Some(Colour::Red)));
    let inner = BTreeSet::from_iter(('b'..='g').flat_map(|file| (2..=7).map(move |rank| format!("{file}{rank}"))));
    for colour in Colour::ALL {
        assert_eq!(BTreeSet::from_iter(starts.iter().map(|start| start.knight(colour).to_string())), inner);
    }
}

#[test]
fn a_refusal_says_why() {
    let position: Position =
        "v1 r......./..#...../......../......../......../......../......../b......g r -,-,-".parse().unwrap();
    let refusal = |to: &str| position.play(to.parse().unwrap()).unwrap_err().to_string();
    assert_eq!(
        [refusal("c7"), refusal("h7")],
        ["a knight has already stood on c7", "h7 is not a knight's jump from a8"]
    );
    assert_eq!(game(0).last().unwrap().play("a1".parse().unwrap()), Err(IllegalMove::Over));
}

#[test]
fn after_a_forfeit_the_others_play_for_nought_and_one() {
    let start = game(1)[0];
    let next = start.forfeit(Colour::Red);
    assert_eq!((next.to_move(), next.scores()), (Some(Colour::Green), [Some(-1), None, None]));
    assert_eq!((start.forfeit(Colour::Blue).to_move(), next.forfeit(Colour::Red)), (Some(Colour::Red), next));
    let end = next.forfeit(Colour::Blue);
    assert_eq!((end.winner(), end.scores()), (Some(Colour::Green), [Some(-1), Some(0), Some(-1)]));
    let tally = playouts(&next, 100, Isa::best(), &mut Rng::new(1));
    assert_eq!(tally.scores, [-100, tally.wins[1] as i64, 100 - tally.wins[1] as i64]);
}

#[test]
fn playouts_are_as_random_as_the_references() {
    const GAMES: u32 = 20_000;
    for position in [game(2)[0], game(3)[12], game(4)[20]] {
        let (mut rng, mut moves, mut scores) = (Rng::new(5), 0, [0; 3]);
        for _ in 0..GAMES {
            let mut board = Board::from(&position);
            moves += board.play_out(|count| rng.below(count as u32) as usize);
            scores = [0, 1, 2].map(|player| scores[player] + i64::from(board.scores()[player].unwrap()));
        }
        // Each bound is about five standard errors.
        let tally = playouts(&position, GAMES, Isa::best(), &mut rng);
        assert!(tally.moves.abs_diff(moves) < 8_000, "{tally:?}, {moves}");
        assert!(tally.scores.iter().zip(scores).all(|(sum, other)| sum.abs_diff(other) < 800), "{tally:?}, {scores:?}");
    }
}
