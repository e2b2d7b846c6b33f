//! The benchmark ladders.

use crate::ladder::{RUNGS, Record, Trial};
use crate::{Deal, Game, MAX_PIECES, Pattern, Piece, Placement, Player, Program, Session, Weights};
use bitply_arena::bench::{Ladder, Rung, time};
use bitply_core::Rng;
use bitply_core::simd::Isa;

const PIECES: usize = 200_000;
/// The first rungs are a hundred times slower, and get the start of the same pieces.
const SLOW_PIECES: usize = 5_000;

/// Times every rung up to `isa` on one thread, and checks each placement against the reference or the rung before.
/// Without a program, it uses a learned one of 600 patterns, and the same with about a quarter made floorless.
pub fn ladders(program: Option<&Program>, isa: Isa, seed: u64) -> Vec<Ladder> {
    let mut pieces = vec![Piece::I; PIECES];
    Deal::new(seed, 0).fill(&mut pieces);
    let programs = program.map_or_else(usual_programs, |program| vec![program.clone()]);
    let mut ladders = Vec::from_iter(programs.iter().flat_map(|program| race(program, &pieces, isa)));
    let players =
        [Weights::Dellacherie, Weights::Bcts].into_iter().filter_map(|weights| Player::weights(weights, 20, isa));
    let rungs = players.map(|player| Rung::new(player.to_string(), &[("pieces_per_second", speed(&player, &pieces))]));
    ladders.push(Ladder::list("players by weights", rungs.collect()));
    ladders
}

fn usual_programs() -> Vec<Program> {
    let floored = include_str!("../data/bench.txt").parse::<Program>().expect("the program is valid").patterns;
    let mut floorless = floored.clone();
    // Those that keep two other full cells still match only near the stack.
    let without_floor = |pattern: &Pattern| {
        let is_floor = |x: i32, y: i32| pattern.shape.cells().any(|cell| cell == (x, y + 1));
        let tests =
            Vec::from_iter(pattern.tests.iter().copied().filter(|test| !test.is_full || !is_floor(test.x, test.y)));
        (tests.iter().filter(|test| test.is_full).count() >= 2).then(|| Pattern::new(pattern.shape, tests, 0))
    };
    let candidates = Vec::from_iter(
        floored.iter().enumerate().filter_map(|(number, pattern)| Some((number, without_floor(pattern)?))),
    );
    let step = (candidates.len() * 4 / floored.len().max(1)).max(1);
    candidates.into_iter().step_by(step).for_each(|(number, pattern)| floorless[number] = pattern);
    vec![Program { patterns: floored }, Program { patterns: floorless }]
}

fn speed(player: &Player, pieces: &[Piece]) -> f64 {
    pieces.len() as f64 / time(|| Session::new(player, 0, MAX_PIECES, None).feed(pieces)).1
}

/// The fast matcher's choices, in the form that the other rungs give.
pub(crate) fn choices(program: &Program, pieces: &[Piece], isa: Isa) -> Vec<(usize, Placement)> {
    let (player, mut game) = (Player::program(program, isa), Game::new(Rng::new(0)));
    let choice = |piece: &Piece| {
        if game.is_over() {
            game.restart();
        }
        player.play(&mut game, &[*piece], &mut []);
        game.turn.map(|turn| (turn.pattern.unwrap_or(program.patterns.len()), turn.placement))
    };
    pieces.iter().filter_map(choice).collect()
}

fn race(program: &Program, pieces: &[Piece], isa: Isa) -> [Ladder; 3] {
    let (mut speeds, mut shares, mut agreed) = (Vec::new(), Vec::new(), Vec::new());
    let mut rung = |name: &str, speed: f64, choices: Vec<(usize, Placement)>| {
        let agrees = choices.starts_with(&agreed);
        agreed = if agrees { choices } else { std::mem::take(&mut agreed) };
        speeds.push(Rung::new(name, &[("pieces_per_second", speed)]).checked(agrees, "it places a piece elsewhere"));
    };
    for (number, (name, run)) in RUNGS.into_iter().enumerate() {
        let pieces = &pieces[..if number < 2 { SLOW_PIECES } else { PIECES }];
        let Record { choices, seconds, parts } = run(isa, &Trial { program, pieces, is_timed: true });
        rung(name, pieces.len() as f64 / seconds, choices);
        let [surface, floored, floorless] = parts.map(|part| 100.0 * part / parts.iter().sum::<f64>());
        shares.push(Rung::new(name, &[("surface", surface), ("floored", floored), ("floorless", floorless)]));
    }
    for isa in Isa::available().filter(|&other| other <= isa) {
        let name = format!("all patterns at once, {isa}");
        rung(&name, speed(&Player::program(program, isa), pieces), choices(program, pieces, isa));
    }
    let hits = [Some(false), Some(true), None].map(|kind| {
        let is_kind = |choice: &&(usize, Placement)| program.patterns.get(choice.0).map(Pattern::is_floorless) == kind;
        100.0 * agreed.iter().filter(is_kind).count() as f64 / agreed.len() as f64
    });
    let floorless = program.patterns.iter().filter(|pattern| pattern.is_floorless()).count();
    let name = format!("{} patterns, {floorless} floorless", program.patterns.len());
    [
        Ladder::race(&name, speeds),
        Ladder::list(format!("{name}: % of the time to match"), shares),
        Ladder::list(
            format!("{name}: % of the hits"),
            vec![Rung::new("any rung", &[("floored", hits[0]), ("floorless", hits[1]), ("none", hits[2])])],
        ),
    ]
}
