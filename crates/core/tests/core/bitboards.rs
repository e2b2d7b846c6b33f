//! Every kind of bitboard against a plain set of coordinates.

use bitply_core::{BitGrid, Bitboard, Cell, Direction, DynBitboard, Rng, Symmetry, bitboard};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::{BTreeSet, HashSet};
use std::fmt::{Debug, Display};
use std::str::FromStr;

/// `(y, x)`, so that the set is in reading order.
type Model = BTreeSet<(usize, usize)>;

fn model(grid: &impl BitGrid) -> Model {
    grid.cells().map(|cell| (cell.y, cell.x)).collect()
}

fn everything(grid: &impl BitGrid) -> Model {
    (0..grid.height()).flat_map(|y| (0..grid.width()).map(move |x| (y, x))).collect()
}

fn scatter<G: BitGrid>(empty: &G, rng: &mut Rng) -> (G, Model) {
    let density = rng.below(6);
    let cells: Model = everything(empty).into_iter().filter(|_| rng.below(5) < density).collect();
    let mut grid = empty.clone();
    for &(y, x) in &cells {
        assert!(grid.insert(Cell::new(x, y)));
    }
    (grid, cells)
}

fn check_cells<G: BitGrid>(grid: &G, cells: &Model, rng: &mut Rng) {
    assert!(grid.cells().map(|cell| (cell.y, cell.x)).eq(cells.iter().copied()));
    assert_eq!((grid.count(), grid.is_empty()), (cells.len(), cells.is_empty()));
    for _ in 0..8 {
        let index = rng.below(cells.len() as u32 + 2) as usize;
        assert_eq!(grid.nth_cell(index), grid.cells().nth(index));
        let (x, y) = (rng.below(grid.width() as u32 + 1) as usize, rng.below(grid.height() as u32 + 1) as usize);
        let (cell, present, mut changed) = (Cell::new(x, y), cells.contains(&(y, x)), grid.clone());
        assert_eq!(grid.contains(cell), present);
        assert_eq!(changed.remove(cell), present);
        assert_eq!(changed.count(), cells.len() - usize::from(present));
        assert_eq!(changed.key() == grid.key(), !present);
        let on_board = x < grid.width() && y < grid.height();
        assert_eq!(grid.clone().try_insert(cell), on_board.then_some(!present));
    }
}

fn check_set_operations<G: BitGrid>((a, in_a): &(G, Model), (b, in_b): &(G, Model)) {
    let mut results = [a.clone(), a.clone(), a.clone(), a.clone()];
    results[0] &= b;
    results[1] |= b;
    results[2] ^= b;
    results[3] -= b;
    assert_eq!(results.each_ref().map(model), [in_a & in_b, in_a | in_b, in_a ^ in_b, in_a - in_b]);
    assert_eq!(model(&!a.clone()), &everything(a) - in_a);
    assert_eq!(a.intersects(b), !in_a.is_disjoint(in_b));
    assert_eq!(a.is_subset(b), in_a.is_subset(in_b));
}

fn check_shifts<G: BitGrid>(grid: &G, cells: &Model, rng: &mut Rng) {
    let (width, height) = (grid.width(), grid.height());
    let moved = |dx: isize, dy: isize| -> Model {
        let landed = cells.iter().filter_map(|&(y, x)| y.checked_add_signed(dy).zip(x.checked_add_signed(dx)));
        landed.filter(|&(y, x)| x < width && y < height).collect()
    };
    let wrap = |at: usize, by: isize, side: usize| (at as isize + by).rem_euclid(side as isize) as usize;
    for direction in Direction::ALL {
        let (dx, dy) = direction.offset();
        assert_eq!(direction.opposite().offset(), (-dx, -dy));
        assert_eq!(model(&grid.shift(direction)), moved(dx, dy));
        let wrapped = cells.iter().map(|&(y, x)| (wrap(y, dy, height), wrap(x, dx, width)));
        assert_eq!(model(&grid.shift_wrapping(direction)), wrapped.collect());
        let [dx, dy] = [width, height].map(|side| rng.below(2 * side as u32 + 1) as isize - side as isize);
        assert_eq!(model(&grid.translate(dx, dy)), moved(dx, dy));
    }
    assert!(grid.translate(isize::MIN, isize::MAX).is_empty());
}

fn check_symmetries<G: BitGrid + Debug>(grid: &G) {
    let (canonical, way) = grid.canonical();
    assert_eq!(grid.transformed(way).as_ref(), Some(&canonical));
    for symmetry in Symmetry::ALL {
        let twin = grid.transformed(symmetry);
        assert_eq!(twin.is_some(), grid.symmetries().contains(&symmetry));
        let Some(twin) = twin else { continue };
        let images = grid.cells().map(|cell| symmetry.cell(cell, grid.width(), grid.height()));
        assert_eq!(model(&twin), images.map(|cell| (cell.y, cell.x)).collect());
        assert_eq!(twin.transformed(symmetry.inverse()).as_ref(), Some(grid));
        assert_eq!(twin.canonical().0, canonical);
        for direction in Direction::ALL {
            let turned_later = grid.shift(direction).transformed(symmetry);
            assert_eq!(Some(twin.shift(symmetry.direction(direction))), turned_later);
        }
    }
}

fn check<G, T>(empty: G, transposed: fn(&G) -> T, seed: u64)
where
    G: BitGrid + Debug + Display + FromStr<Err: Debug>,
    T: BitGrid,
{
    let rng = &mut Rng::new(seed);
    let (first, second) = (scatter(&empty, rng), scatter(&empty, rng));
    let (grid, cells) = &first;
    check_cells(grid, cells, rng);
    check_set_operations(&first, &second);
    check_shifts(grid, cells, rng);
    check_symmetries(grid);
    assert_eq!(model(&transposed(grid)), cells.iter().map(|&(y, x)| (x, y)).collect());
    assert_eq!(&grid.to_string().parse::<G>().unwrap(), grid);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn one_word_boards_agree_with_the_model(seed: u64) {
        check(Bitboard::<1, 1>::EMPTY, Bitboard::transposed, seed);
        check(Bitboard::<7, 7>::EMPTY, Bitboard::transposed, seed);
        check(Bitboard::<8, 8>::EMPTY, Bitboard::transposed, seed);
        check(Bitboard::<64, 1>::EMPTY, Bitboard::transposed, seed);
    }

    #[test]
    fn many_word_boards_agree_with_the_model(seed: u64) {
        check(<bitboard!(12, 21)>::EMPTY, Bitboard::transposed, seed);
        check(<bitboard!(20, 20)>::EMPTY, Bitboard::transposed, seed);
        check(<bitboard!(64, 64)>::EMPTY, Bitboard::transposed, seed);
        check(<bitboard!(131, 3)>::EMPTY, Bitboard::transposed, seed);
    }

    #[test]
    fn run_time_boards_agree_with_the_model(width in 1..140_usize, height in 1..70_usize, seed: u64) {
        for (width, height) in [(width, height), (height, height), (128, 2)] {
            check(DynBitboard::new(width, height).unwrap(), DynBitboard::transposed, seed);
        }
    }

    #[test]
    fn no_text_panics(drawing in "[#. x\r\n\u{feff}é]{0,30}") {
        if let Ok(board) = drawing.parse::<DynBitboard>() {
            prop_assert_eq!(board.count(), drawing.matches(['#', 'x']).count());
        }
    }
}

#[test]
fn the_largest_boards_work_and_larger_ones_are_refused() {
    let full = !DynBitboard::new(1024, 1024).unwrap();
    assert_eq!(full.shift(Direction::SouthWest).transposed().count(), 1023 * 1023);
    assert_eq!(<bitboard!(1024, 1024)>::FULL.count(), 1024 * 1024);
    for (width, height) in [(0, 5), (1025, 1), (3, usize::MAX)] {
        assert!(DynBitboard::new(width, height).unwrap_err().to_string().contains("1 to 1024"));
    }
}

#[test]
fn a_quarter_turn_is_clockwise() {
    let corner: Bitboard<3, 3> = "##.\n...\n...".parse().unwrap();
    assert_eq!(corner.transformed(Symmetry::CLOCKWISE).unwrap().to_string(), "..#\n..#\n...");
}

#[test]
fn bits_past_the_last_cell_are_dropped() {
    assert_eq!(Bitboard::<3, 3>::from_words([u64::MAX]), Bitboard::FULL);
}

#[test]
fn keys_of_sparse_boards_do_not_collide() {
    let cells: Vec<Cell> = <bitboard!(20, 20)>::FULL.cells().collect();
    let pairs = cells.iter().flat_map(|&a| cells.iter().map(move |&b| <bitboard!(20, 20)>::from_iter([a, b])));
    assert_eq!(pairs.map(|board| board.key()).collect::<HashSet<_>>().len(), 400 * 401 / 2);
}

#[test]
fn drawings_may_be_saved_or_typed_in_any_usual_way() {
    let clean: DynBitboard = "#..\n.##".parse().unwrap();
    for drawing in ["\u{feff}#..\r\n.##\r\n", "\n  # . .  \n\n\t. # #\n\n", "100\n011", "X..\n.xx"] {
        assert_eq!(drawing.parse(), Ok(clean.clone()));
    }
}

#[test]
fn bad_drawings_name_the_place() {
    let message = |drawing: &str| drawing.parse::<Bitboard<3, 2>>().unwrap_err().to_string();
    assert_eq!(message("...\n\n .?."), "line 3, column 3: '?' is not a cell; write '#' or '.'");
    assert_eq!(message("...\n####"), "line 2: the row has 4 cells, but the board is 3 wide");
    assert_eq!(message("...\n...\n###"), "the drawing has 3 rows, but the board is 2 high");
}
