//! The bit-sliced kernel against the reference, at every instruction set that the CPU has.

use crate::common::{chi_square_is_small, random_board};
use bitply_2048::reference::Grid;
use bitply_2048::{Action, Board, Game2048, Move, Playout, Playouts, Position, Totals};
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_search::Game;
use std::collections::HashMap;

/// The exact probability of each board and score after `moves` random moves, by the reference.
fn exact_outcomes(board: Board, moves: u32) -> HashMap<([[u32; 4]; 4], u32, u32), f64> {
    let mut outcomes = HashMap::from([((board.tiles(), 0, 0), 1.0)]);
    for _ in 0..moves {
        for ((tiles, made, score), chance) in std::mem::take(&mut outcomes) {
            let slides = Move::ALL.map(|mv| Grid(tiles).slide(mv));
            let legal: Vec<_> = slides.into_iter().filter(|slide| slide.0.0 != tiles).collect();
            if legal.is_empty() {
                *outcomes.entry((tiles, made, score)).or_default() += chance;
            }
            for (Grid(after), points, _) in &legal {
                let empty: Vec<usize> = (0..16).filter(|cell| after[cell / 4][cell % 4] == 0).collect();
                for (cell, (tile, share)) in empty.iter().flat_map(|cell| [(cell, (2, 0.9)), (cell, (4, 0.1))]) {
                    let mut next = *after;
                    next[cell / 4][cell % 4] = tile;
                    *outcomes.entry((next, made + 1, score + points)).or_default() +=
                        chance * share / (legal.len() * empty.len()) as f64;
                }
            }
        }
    }
    outcomes
}

fn each(playouts: Playouts, boards: &[Board], seed: u64) -> Vec<Playout> {
    let mut games = Vec::new();
    playouts.each(boards, &mut Rng::new(seed), |game| games.push(game));
    games.sort_by_key(|game| game.index);
    assert!(games.iter().map(|game| game.index).eq(0..boards.len() as u64), "each game is reported once");
    games
}

/// Boards that need five planes, and boards that do not.
fn wide_and_narrow_boards(count: usize) -> [Vec<Board>; 2] {
    let rng = &mut Rng::new(1);
    let wide = (0..count).map(|_| random_board(rng)).collect();
    let is_narrow = |board: &Board| board.tiles().as_flattened().iter().sum::<u32>() < 32_000;
    [wide, std::iter::repeat_with(|| random_board(rng)).filter(is_narrow).take(count).collect()]
}

#[test]
fn short_playouts_end_where_the_reference_can() {
    for boards in wide_and_narrow_boards(1_500) {
        for (limit, boards) in [(0, &boards[..]), (1, &boards[..]), (2, &boards[..150])] {
            let possible: Vec<_> = boards.iter().map(|&board| exact_outcomes(board, limit)).collect();
            for isa in Isa::available() {
                for game in each(Playouts::new(isa).limit(limit), boards, 2) {
                    let (index, outcome) = (game.index as usize, (game.board().tiles(), game.moves, game.score));
                    assert!(possible[index].contains_key(&outcome), "{isa}: {} became {outcome:?}", boards[index]);
                }
            }
        }
    }
}

#[test]
fn moves_and_spawns_have_the_exact_distribution() {
    const GAMES: u64 = 200_000;
    // Between them these leave every number of empty cells that the draws treat differently.
    for (text, limit) in [
        ("0,0,0,0/0,2,0,0/0,0,0,0/0,0,0,0", 1),
        ("2,4,0,0/8,0,0,16/0,0,2,2/0,4,0,32", 1),
        ("8,2,0,0/8,0,0,0/8,0,0,0/8,0,0,0", 1),
        ("2,4,8,16/4,2,4,4/8,16,0,0/32,0,64,0", 2),
        ("2,4,8,16/32,64,128,256/2,4,8,0/32768,32768,2,2", 2),
    ] {
        let board = text.parse().unwrap();
        let exact = exact_outcomes(board, limit);
        for isa in Isa::available() {
            let mut counts: HashMap<_, u64> = exact.keys().map(|&outcome| (outcome, 0)).collect();
            Playouts::new(isa).limit(limit).repeat(board, GAMES, &mut Rng::new(3), |game| {
                *counts.get_mut(&(game.board().tiles(), game.moves, game.score)).expect("a possible outcome") += 1;
            });
            assert!(
                chi_square_is_small(exact.iter().map(|(key, &chance)| (counts[key], chance)), GAMES),
                "{isa} {text}"
            );
        }
    }
}

#[test]
fn new_games_start_with_two_uniform_tiles() {
    let mut counts = HashMap::<Board, u64>::new();
    Playouts::new(Isa::best()).limit(0).new_games(2_000_000, &mut Rng::new(8), |game| {
        *counts.entry(game.board()).or_default() += 1;
    });
    let chance = |board: &Board| board.exponents().map(|exponent| [1.0, 0.9, 0.1][usize::from(exponent)]);
    assert!(counts.len() == 120 * 4 && counts.keys().all(|board| board.empty_count() == 14));
    let cells = counts.iter().map(|(board, &count)| (count, chance(board).iter().product::<f64>() / 120.0));
    assert!(chi_square_is_small(cells, 2_000_000));
}

#[test]
fn every_instruction_set_plays_the_same_games() {
    for boards in wide_and_narrow_boards(2_000) {
        for (count, limit) in [(1, u32::MAX), (65, 40), (513, 17), (2_000, 3), (2_000, u32::MAX)] {
            let portable = each(Playouts::new(Isa::SCALAR).limit(limit), &boards[..count], 4);
            for isa in Isa::available() {
                assert!(each(Playouts::new(isa).limit(limit), &boards[..count], 4) == portable, "{isa}");
            }
        }
    }
}

#[test]
fn games_stop_at_their_limit_or_their_end_and_nowhere_else() {
    let sum = |board: Board| board.tiles().as_flattened().iter().sum::<u32>();
    for boards in wide_and_narrow_boards(1_000) {
        for limit in [15, 16, 17, 32, 100, 256, u32::MAX] {
            for game in each(Playouts::new(Isa::best()).limit(limit), &boards, 5) {
                assert!(game.moves == limit || (game.moves < limit && game.board().is_over()), "{game:?}");
                let added = sum(game.board()) - sum(boards[game.index as usize]);
                assert!((2 * game.moves..=4 * game.moves).contains(&added), "{game:?}");
            }
        }
    }
}

#[test]
fn whole_games_have_the_known_means() {
    for isa in Isa::available() {
        let mut totals = Totals::default();
        Playouts::new(isa).new_games(1_000_000, &mut Rng::new(6), |game| totals.add(game.moves, game.score));
        // Four standard errors each.
        assert!((totals.mean_moves() - 118.40).abs() < 0.16, "{totals:?}");
        assert!((totals.mean_score() - 1095.0).abs() < 2.2 && (totals.sd_score() - 535.0).abs() < 2.5, "{totals:?}");
    }
}

#[test]
fn the_batches_of_a_search_match_the_reference_and_allocate_nothing() {
    let (game, rng) = (Game2048::default(), &mut Rng::new(7));
    let before = Position::from("64,32,8,0/2,16,0,0/4,4,0,0/0,0,0,0".parse::<Board>().unwrap());
    for position in [before, game.play(&before, Action::Slide(Move::Right))] {
        for horizon in [Some(0), Some(1), Some(5), None] {
            let mut reference = Totals::default();
            for _ in 0..20_000 {
                let mut grid = Grid(position.board().tiles());
                if position.awaits_tile() {
                    grid.spawn(rng);
                }
                let (moves, score) = grid.play_randomly(horizon.unwrap_or(u32::MAX), rng);
                reference.add(moves, score);
            }
            let mut mean = [0.0];
            assert_eq!(
                allocation_counter::measure(|| mean = game.playouts(&position, 20_000, horizon, rng)).count_total,
                0
            );
            assert!((mean[0] - reference.mean_score()).abs() <= 0.05 * reference.sd_score(), "{horizon:?}: {mean:?}");
        }
    }
}
