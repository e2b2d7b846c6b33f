//! Every matcher against the cell-by-cell reference, on random programs and fields, at every instruction set.

use crate::bench::choices;
use crate::ladder::{RUNGS, Trial};
use crate::lanes::Fallback;
use crate::lanes::load;
use crate::lint::{is_covered, known_cells};
use crate::matcher::anywhere::{Boards, Probes};
use crate::program::Test;
use crate::reference::Cells;
use crate::{
    Deal, Defect, Field, Game, HEIGHT, Pattern, Piece, Placement, Player, Program, Shape, WIDTH, Weights, lint,
};
use bitply_core::Rng;
use bitply_core::simd::Isa;

/// A few cells in a box of up to 10x10, most with a floor. Some can never match.
fn random_pattern(rng: &mut Rng, most_cells: u32) -> Pattern {
    let shape = Shape::numbered(rng.below(19) as usize);
    let (margin, mut below) = (1 + rng.below(9), |bound: u32| rng.below(bound) as i32);
    let [(left, width), (bottom, height)] = [shape.width(), shape.height()].map(|size| {
        let margin = margin.min(10 - size as u32);
        (-below(margin + 1), size as u32 + margin)
    });
    let support = below(shape.width() as u32);
    let floor = Test { x: support, y: shape.bottom(support as usize) as i32 - 1, is_full: true };
    let mut tests = Vec::from_iter((below(4) > 0 && floor.y >= bottom).then_some(floor));
    for _ in 0..most_cells / 2 + below(most_cells / 2 + 1) as u32 {
        let (x, y) = (left + below(width), bottom + below(height));
        if shape.cells().chain(tests.iter().map(|test| (test.x, test.y))).all(|cell| cell != (x, y)) {
            tests.push(Test { x, y, is_full: below(8) < if y < 0 { 6 } else { 2 } });
        }
    }
    Pattern::new(shape, tests, 0)
}

fn random_program(rng: &mut Rng, patterns: usize) -> Program {
    let most_cells = 2 + rng.below(6) + 2 * patterns.max(1).ilog2();
    Program { patterns: (0..patterns).map(|_| random_pattern(rng, most_cells)).collect() }
}

/// With holes and overhangs, and perhaps cells in the top row.
fn random_field(rng: &mut Rng) -> Field {
    let (mut field, base, holes) = (Field::EMPTY, rng.below(HEIGHT as u32), 2 + rng.below(12));
    for x in 0..WIDTH {
        for y in 0..(base + rng.below(7)).saturating_sub(3).min(HEIGHT as u32) as usize {
            if rng.below(holes) != 0 && x != (3 * y + base as usize) % WIDTH {
                field.fill(x, y);
            }
        }
    }
    field
}

pub(crate) fn the_fast_matcher_agrees_on_any_field_with_either_ties() {
    let mut by_kind = [0; 3];
    // The smaller sizes fit registers. The larger need each width of table, and then more than the tables hold.
    for (seed, patterns) in (0..).zip([0, 1, 7, 30, 30, 60, 120, 160, 200, 200, 700, 2_500, 5_000, 11_000]) {
        let rng = &mut Rng::new(seed);
        let program = random_program(rng, patterns);
        let players = Vec::from_iter(
            Isa::available()
                .map(|isa| [Player::program(&program, isa), Player::program(&program, isa).with_random_ties()]),
        );
        for number in 0..(200_000 / (patterns + 100)).max(60) {
            let (field, piece, is_random) = (random_field(rng), Piece::ALL[number % 7], number % 2);
            let mut cells = Cells::from(&field);
            let (pattern, placement) =
                cells.choose(&program, piece, |count| Rng::new(seed).below(count) * is_random as u32);
            let (lines, is_last) = cells.drop(placement);
            by_kind[pattern.map_or(2, |number| program.patterns[number].is_floorless().into())] += 1;
            for players in &players {
                let mut game = Game::new(Rng::new(seed));
                game.field = field;
                players[is_random].play(&mut game, &[piece], &mut []);
                let turn = game.turn.unwrap();
                assert_eq!(
                    (turn.pattern, turn.placement, turn.lines),
                    (pattern, placement, lines),
                    "{patterns} {piece}\n{field}"
                );
                // With a cell in the top row, the game was over already.
                assert!(turn.is_last == is_last || field.height() == HEIGHT, "\n{field}");
                assert!(turn.is_last || Cells::from(&game.field) == cells);
            }
        }
    }
    assert!(by_kind.iter().all(|&count| count > 500), "floored, floorless, none: {by_kind:?}");
}

pub(crate) fn every_rung_plays_piece_for_piece_as_the_reference_does() {
    let shipped = ["starter", "small", "best"].map(|name| Program::shipped(name).unwrap());
    let random = (0..12).map(|seed| random_program(&mut Rng::new(seed), 10 + 20 * seed as usize));
    for (seed, program) in (0..).zip(shipped.into_iter().chain(random)) {
        let mut pieces = [Piece::I; 600];
        Deal::new(seed, 0).fill(&mut pieces);
        let trial = Trial { program: &program, pieces: &pieces, is_timed: false };
        let expected = RUNGS[0].1(Isa::SCALAR, &trial).choices;
        for isa in Isa::available() {
            RUNGS[1..]
                .iter()
                .for_each(|(name, run)| assert_eq!(run(isa, &trial).choices, expected, "{name} {isa} {seed}"));
            assert_eq!(choices(&program, &pieces, isa), expected, "{isa} {seed}");
        }
    }
}

pub(crate) fn a_program_reads_back_what_it_wrote() {
    let program = random_program(&mut Rng::new(1), 500);
    let copy: Program = program.to_string().parse().unwrap();
    assert!(
        copy.patterns
            .iter()
            .map(|pattern| (pattern.shape, &pattern.tests))
            .eq(program.patterns.iter().map(|pattern| (pattern.shape, &pattern.tests)))
    );
}

pub(crate) fn a_pattern_with_a_defect_never_fires() {
    let mut kinds = [0; 2];
    for seed in 0..30 {
        let rng = &mut Rng::new(seed);
        let program = Program { patterns: (0..150).map(|number| random_pattern(rng, 2 + number % 6)).collect() };
        let (defects, mut fired, mut pieces) = (lint(&program, Isa::best()), [0; 151], [Piece::I; 20_000]);
        assert_eq!(defects, lint(&program, Isa::SCALAR));
        Deal::new(seed, 0).fill(&mut pieces);
        let (player, mut game, mut played) = (Player::program(&program, Isa::best()), Game::new(Rng::new(0)), 0);
        while played < pieces.len() {
            played += player.play(&mut game, &pieces[played..], &mut fired);
            game.restart();
        }
        for (number, defect) in defects {
            assert_eq!(fired[number], 0, "{defect:?}\n{}", program.patterns[number]);
            kinds[usize::from(matches!(defect, Defect::Beaten(_)))] += 1;
        }
    }
    assert!(kinds.iter().all(|&count| count > 100), "{kinds:?}");
}

/// Tries every earlier pattern at every place, which takes quadratic time.
fn plain_lint(program: &Program) -> Vec<(usize, Defect)> {
    let (simd, mut boards) = (Fallback::new(), Boards::new());
    let probes = Vec::from_iter(program.patterns.iter().map(Probes::new));
    let (mut defects, mut live) = (Vec::new(), Piece::ALL.map(|_| Vec::new()));
    'patterns: for (number, pattern) in program.patterns.iter().enumerate() {
        if is_covered(pattern) {
            defects.push((number, Defect::Covered));
            continue;
        }
        let (live, mut winners) = (&mut live[pattern.shape.piece() as usize], Vec::new());
        for place in (104..WIDTH * HEIGHT).chain(0..104) {
            let Some([full, empty]) = known_cells(pattern, (place % WIDTH) as i32, (place / WIDTH) as i32) else {
                continue;
            };
            boards.show_known(load(simd, &full), load(simd, &empty));
            let matches = |earlier: &usize| probes[*earlier].lowest(simd, &boards) != 0;
            match winners.iter().chain(&*live).copied().find(matches) {
                Some(winner) => winners.extend((!winners.contains(&winner)).then_some(winner)),
                None => {
                    live.push(number);
                    continue 'patterns;
                }
            }
        }
        winners.sort_unstable();
        defects.push((number, if winners.is_empty() { Defect::ImpossibleRow } else { Defect::Beaten(winners) }));
    }
    defects
}

pub(crate) fn the_lint_finds_what_trying_every_earlier_pattern_does() {
    let learned = Program::shipped("best").unwrap().patterns;
    let mut with_several_winners = 0;
    for seed in 0..24 {
        let rng = &mut Rng::new(seed);
        let mut patterns: Vec<Pattern> = Vec::new();
        // The long programs have one shape, and so more patterns than a leaf of the index holds.
        let (length, only) =
            if seed % 6 == 1 { (2_500, Some(Shape::numbered(seed as usize % 19))) } else { (500, None) };
        while patterns.len() < length {
            let mut pattern = match rng.below(3) {
                0 if !patterns.is_empty() && (only.is_none() || rng.below(20) == 0) => {
                    patterns[rng.below(patterns.len() as u32) as usize].clone()
                }
                1 if seed % 2 == 0 => learned[rng.below(learned.len() as u32) as usize].clone(),
                _ => random_pattern(rng, [3, 8, 20, 60][seed as usize / 2 % 4]),
            };
            // Copies become subsets of their originals, or stay duplicates.
            pattern.tests.retain(|_| rng.below(16) > 0);
            patterns.extend(only.is_none_or(|shape| pattern.shape == shape).then_some(pattern));
        }
        patterns.extend(vec![patterns[length / 2].clone(); 600]);
        if seed % 3 == 0 {
            patterns.reverse();
        }
        let program = Program { patterns };
        let expected = plain_lint(&program);
        for isa in [Isa::best(), Isa::SCALAR] {
            assert_eq!(lint(&program, isa), expected, "seed {seed}");
        }
        with_several_winners += expected
            .iter()
            .filter(|(_, defect)| matches!(defect, Defect::Beaten(winners) if winners.len() > 1))
            .count();
    }
    assert!(with_several_winners > 20, "{with_several_winners}");
}

/// The score in two-hundredths, by walking over the cells. `None` if the game is lost.
fn plain_score(field: &Field, placement: Placement, weights: Weights, height: usize) -> Option<i32> {
    let mut rows = Vec::from_iter((0..28).map(|y| std::array::from_fn::<_, WIDTH, _>(|x| field.has(x, y))));
    let cells =
        |row: usize| placement.shape.cells().map(move |(x, y)| (placement.column() + x as usize, row + y as usize));
    let row = (0..24).rev().take_while(|&row| cells(row).all(|(x, y)| !rows[y][x])).last().unwrap();
    cells(row).for_each(|(x, y)| rows[y][x] = true);
    let gone = cells(row).filter(|&(_, y)| rows[y] == [true; WIDTH]).count();
    rows.retain(|&row| row != [true; WIDTH]);
    let full = |x: isize, y: isize| !(0..WIDTH as isize).contains(&x) || y < 0 || rows[y as usize][x as usize];
    let count = |top: usize, test: &dyn Fn(isize, isize) -> usize| {
        (0..WIDTH as isize).flat_map(|x| (0..top as isize).map(move |y| test(x, y))).sum::<usize>()
    };
    let is_hole = |x, y| !full(x, y) && (y..height as isize).any(|above| full(x, above));
    let features = [
        (28 - rows.len()) * gone,
        count(height, &|x, y| usize::from(full(x, y) != full(x - 1, y)) + usize::from(x == 9 && !full(x, y))),
        count(height + 1, &|x, y| usize::from(full(x, y) != full(x, y - 1))),
        count(height, &|x, y| is_hole(x, y).into()),
        count(height, &|x, y| {
            if full(x - 1, y) && full(x + 1, y) { (0..=y).rev().take_while(|&y| !full(x, y)).count() } else { 0 }
        }),
        count(height, &|x, y| usize::from(full(x, y) && (0..y).any(|below| !full(x, below)))),
        count(height, &|x, y| usize::from(is_hole(x, y) && (0..x).all(|left| !is_hole(left, y)))),
    ];
    let weights = weights.hundredths();
    let rest: i32 = features.iter().zip(&weights[1..]).map(|(&feature, weight)| 2 * weight * feature as i32).sum();
    (rows[height] == [false; WIDTH]).then_some(weights[0] * (2 * row + placement.shape.height() - 1) as i32 + rest)
}

pub(crate) fn the_weighted_players_score_and_choose_as_a_walk_over_the_cells_does() {
    for (weights, height) in [(Weights::Dellacherie, 6), (Weights::Bcts, 7), (Weights::Bcts, 20)] {
        let players = Vec::from_iter(Isa::available().map(|isa| Player::weights(weights, height, isa).unwrap()));
        let (mut game, mut pieces) = (Game::new(Rng::new(0)), [Piece::I; 700]);
        Deal::new(height as u64, 0).fill(&mut pieces);
        for piece in pieces {
            let placements = piece.shapes().flat_map(|shape| (0..WIDTH).filter_map(move |x| Placement::new(shape, x)));
            let scored = Vec::from_iter(
                placements.map(|placement| (placement, plain_score(&game.field, placement, weights, height))),
            );
            for &(placement, score) in &scored {
                let fast =
                    weights.scores(Fallback::new(), &game.field, placement.shape, height as u32)[placement.column()];
                assert_eq!(fast, score.unwrap_or(crate::features::LOST), "{placement:?}\n{}", game.field);
            }
            let (best, before) = (scored.iter().rev().max_by_key(|pair| pair.1).unwrap(), game.clone());
            for player in &players {
                game = before.clone();
                player.play(&mut game, &[piece], &mut []);
                assert_eq!((game.turn.unwrap().placement, game.is_over()), (best.0, best.1.is_none()));
            }
            if game.is_over() {
                game.restart();
            }
        }
    }
}
