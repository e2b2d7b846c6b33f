//! Records, and their reviews.

use bitply_2048::{Board, Game2048, Move, Record, Reviewer};
use bitply_core::Rng;

#[test]
fn a_record_replays_its_game_and_comes_back_from_its_text() {
    let (tiles, moves) = (&mut Rng::new(1), &mut Rng::new(2));
    let mut board = Board::new_game(tiles);
    let (mut record, mut played) = (Record::new(board), Vec::new());
    while let Some(mv) = board.legal_moves().choose(moves) {
        played.push((board, mv));
        let turn = board.play(mv, &mut tiles.clone());
        assert_eq!(record.play(mv, tiles), Some(turn.score));
        board = turn.board;
    }
    assert!(record.board() == board && record.moves().eq(played.iter().copied()) && played.len() > 50);
    assert_eq!(record.play(Move::Left, tiles), None);
    let text = record.to_string();
    for text in [format!("\u{feff}{}\r\n", text.replace('\n', " \r\n")), text.replace("left", "LEFT"), text] {
        assert_eq!(text.parse(), Ok(record.clone()));
    }
    record.undo();
    assert_eq!(Some(record.board()), played.pop().map(|(board, _)| board));
}

#[test]
fn a_bad_record_names_its_line() {
    const START: &str = "# bitply-game 1 2048\n2,0,0,0/0,0,0,0/0,0,0,0/0,0,0,2;\n";
    for (text, cause) in [
        (format!("{START}left d4=2\nleft d1=2\nup a1=2\n"), "line 5, column 4"),
        (format!("{START}up a4=2\nup a4=2\nup a4=2\nsideways"), "line 6, column 1"),
        (format!("{START}left left"), "line 3, column 6"),
        (START.replace("1 2048", "2 2048"), "not of version 1"),
        (START.replace(" 2048", " tron"), "of the game \"tron\""),
        (START.replace("0,2;", "0,3;"), "line 2"),
        ("\nleft d4=2".to_owned(), "line 2, column 1: a record starts with its first board"),
        (String::new(), "there is no game"),
    ] {
        let error = text.parse::<Record>().unwrap_err().to_string();
        assert!(error.contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_search_tells_a_blunder_from_the_best_move() {
    // Down frees the corner, where the new tile may land.
    let board: Board = "1024,512,256,128/8,16,32,64/2,2,4,8/0,4,8,16".parse().unwrap();
    let mut reviewer = Reviewer::new(&Game2048::default(), &"expectimax:depth=4".parse().unwrap()).unwrap();
    let mut grade = |mv| reviewer.grade(board, mv, 0, &());
    let (bad, illegal) = (grade(Move::Down).unwrap(), grade(Move::Up));
    assert!(bad.ratio < 0.975 && bad.best != Move::Down && illegal.is_none(), "{bad:?}");
    assert_eq!(grade(bad.best).map(|graded| (graded.ratio, graded.grade())), Some((1.0, "best")));
    assert!(Reviewer::new(&Game2048::default(), &"random".parse().unwrap()).is_err());
}
