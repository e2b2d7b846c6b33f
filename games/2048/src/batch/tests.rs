//! The batch's kernels against the array reference.

use super::*;
use crate::reference::Grid;

/// The array reference's slide, and the rules' tile.
fn plain(board: Board, mv: Move, tiles: &mut Rng) -> (Board, u32) {
    let (slid, points, _) = Grid(board.tiles()).slide(mv);
    let after = Board::from_exponents(std::array::from_fn(|cell| slid.0.as_flattened()[cell].max(1).ilog2() as u8));
    (if after == board { after } else { after.with(after.random_spawn(tiles).unwrap()) }, points)
}

pub(crate) fn a_step_is_the_reference_s_on_any_boards() {
    let (rng, mut ended) = (&mut Rng::new(1), 0);
    for round in 0..400 {
        let games = round % 140;
        let before = Vec::from_iter((0..games).map(|_| (Board::scattered(rng), rng.split())));
        let actions = Vec::from_iter(before.iter().map(|_| rng.below(4) as u8));
        for (isa, restart) in Isa::available().flat_map(|isa| [(isa, Restart::SameStep), (isa, Restart::NextStep)]) {
            let mut batch = Batch::new(games, 7, isa).unwrap().with_restart(restart);
            before.iter().enumerate().for_each(|(row, (board, tiles))| batch.set_row(row, *board, tiles.clone(), 5));
            let (mut boards, mut rewards) = (vec![[9; 16]; games], vec![9.0; games]);
            let (mut ends, mut legal) = (vec![true; games], vec![[true; 4]; games]);
            let output = BatchOutput { boards: &mut boards, rewards: &mut rewards, ends: &mut ends, legal: &mut legal };
            batch.step(&actions, output).unwrap();
            for (game, (board, mut tiles)) in before.iter().cloned().enumerate() {
                let (after, points) = plain(board, Move::ALL[usize::from(actions[game])], &mut tiles);
                let is_new = if restart == Restart::SameStep { after.is_over() } else { board.is_over() };
                let number = if is_new { next_game(5) } else { 5 };
                let (shown, tiles) = if is_new { Board::deal(7, number) } else { (after, tiles) };
                let expected =
                    (shown.exponents(), points as f32, after.is_over() && after != board, legal_flags(shown));
                assert_eq!((boards[game], rewards[game], ends[game], legal[game]), expected, "{isa} {board}");
                assert_eq!(batch.row(game), (shown, tiles, number));
                ended += u32::from(ends[game]);
            }
        }
    }
    assert!(ended > 0);
}

pub(crate) fn afterstates_are_the_reference_s_slides() {
    let rng = &mut Rng::new(2);
    let boards: [Board; 2_000] = std::array::from_fn(|_| Board::scattered(rng));
    for isa in Isa::available() {
        let (mut after, mut points, mut legal) = (vec![[[9; 16]; 4]; 2_000], [[9.0; 4]; 2_000], [[true; 4]; 2_000]);
        afterstates(isa, &boards.map(Board::exponents), &mut after, &mut points, &mut legal);
        for ((row, board), mv) in boards.iter().enumerate().flat_map(|board| Move::ALL.map(|mv| (board, mv))) {
            let ((slid, gain, _), place) = (Grid(board.tiles()).slide(mv), mv as usize);
            let found = (Board::from_exponents(after[row][place]).tiles(), points[row][place], legal[row][place]);
            assert_eq!(found, (slid.0, gain as f32, slid.0 != board.tiles()), "{isa} {board}");
        }
    }
}
