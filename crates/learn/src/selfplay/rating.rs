//! Rating a checkpoint by matches of alpha-beta against earlier ones.

use super::games::{MOST_PLIES, opening};
use super::gumbel::{final_share, share_of};
use bitply_arena::Playable;
use bitply_arena::matches::Pentanomial;
use bitply_core::Rng;
use bitply_nn::nnue::NnueEvaluator;
use bitply_search::{AlphaBetaConfig, Budget, GameAlphaBeta, Observer, Search, Turn};
use rayon::prelude::*;
use std::ops::Range;

/// Of each move's search.
const NODES: u64 = 200;
/// The random moves of an opening are up to this share of a random game.
const OPENING_SHARE: f64 = 0.25;

type AlphaBeta<G> = GameAlphaBeta<G, NnueEvaluator<G>>;

fn alpha_beta<G: Playable>(game: &G, network: &NnueEvaluator<G>) -> AlphaBeta<G> {
    let mut config = AlphaBetaConfig::default();
    config.memory = 64 * NODES as usize;
    let search = GameAlphaBeta::new(game.clone(), network.clone(), game.start(&mut Rng::new(0)), config);
    search.expect("one thread and a small table are always accepted")
}

/// Enough nodes to try every move.
fn budget<G: Playable>(game: &G, position: &G::Position) -> Budget {
    let mut moves = 0;
    game.moves(position, |_| moves += 1);
    Budget::count(NODES.max(3 * moves))
}

/// The first side's share of a game in which it has this seat.
fn play<G: Playable>(game: &G, sides: &mut [AlphaBeta<G>; 2], seat: usize, mut position: G::Position) -> f32 {
    sides.iter_mut().for_each(Search::clear);
    for _ in 0..MOST_PLIES {
        let Turn::Player(mover) = game.turn(&position) else { return share_of(seat, final_share(game, &position)) };
        let budget = budget(game, &position);
        let mv = sides[mover ^ seat].choose(&position, budget, &mut Rng::new(0), Observer::default());
        position = game.play(&position, mv.expect("a player to move has a move"));
    }
    0.5
}

/// The random openings of these numbers, each from both sides. `length` is that of a random game.
pub fn play_pairs<G: Playable>(
    game: &G,
    networks: [&NnueEvaluator<G>; 2],
    pairs: Range<u64>,
    length: f64,
    seed: u64,
) -> Pentanomial {
    let play_pair = |sides: &mut [AlphaBeta<G>; 2], pair: u64| {
        let rng = &mut Rng::stream(seed, pair);
        let start = opening(game, (length * OPENING_SHARE * (0.5 + 0.5 * rng.unit())).ceil() as usize, rng);
        (2.0 * (play(game, sides, 0, start) + play(game, sides, 1, start))) as usize
    };
    let make_sides = || networks.map(|network| alpha_beta(game, network));
    let halves: Vec<usize> = pairs.into_par_iter().map_init(make_sides, play_pair).collect();
    Pentanomial(std::array::from_fn(|points| halves.iter().filter(|&&found| found == points).count() as u64))
}

/// The first side's lead in Elo is between these. Pairs that all ended alike have no interval.
pub fn lead(result: &Pentanomial) -> [f64; 2] {
    result.interval().unwrap_or_else(|| [performance(&[(0.0, *result)]); 2])
}

/// Whether it is known who is stronger.
pub fn is_clear(result: &Pentanomial) -> bool {
    let [least, most] = lead(result);
    least > 0.0 || most < 0.0
}

/// The rating at which the expected scores against opponents of known ratings add up to those that were made. Half a
/// drawn pair against each keeps a sweep finite.
pub fn performance(results: &[(f64, Pentanomial)]) -> f64 {
    let surplus = |rating: f64| -> f64 {
        let against = |(opponent, pairs): &(f64, Pentanomial)| {
            let (count, expected) = (pairs.pairs() as f64, 1.0 / (1.0 + 10_f64.powf((opponent - rating) / 400.0)));
            count * pairs.score().unwrap_or(0.5) + 0.25 - (count + 0.5) * expected
        };
        results.iter().map(against).sum()
    };
    let (mut low, mut high) = (-1e5, 1e5);
    for _ in 0..40 {
        let middle = f64::midpoint(low, high);
        if surplus(middle) > 0.0 { low = middle } else { high = middle }
    }
    low
}
