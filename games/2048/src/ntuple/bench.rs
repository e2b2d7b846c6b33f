//! The benchmark ladder of TD learning.

use super::interleaved::{INTERLEAVED_GAMES, InterleavedGames};
use super::{Learner, Method, NetworkError, Plan, reference};
use bitply_arena::bench::{Ladder, Rung};
use bitply_core::simd::Isa;
use bitply_core::{Rng, hash};
use std::sync::atomic::AtomicU64;
use std::time::Instant;

/// The first lap is an untimed warm-up, which faults the memory in.
const TURNS_A_LAP: u32 = 250_000;

/// A summary of a learner's results, to compare two implementations by.
#[derive(Debug, PartialEq)]
pub(super) struct Learned {
    pub moves: u64,
    pub scores: Vec<u32>,
    weights_hash: u64,
}

impl Learned {
    fn new(moves: u64, scores: Vec<u32>, weights: impl Iterator<Item = f32>) -> Self {
        Self {
            moves,
            scores,
            weights_hash: weights.fold(0, |hash, weight| hash::combine(hash, weight.to_bits().into())),
        }
    }
}

/// Two laps of the reference, with its games interleaved as the kernels' are, and the seconds of the second.
pub(super) fn by_reference(plan: &Plan, method: Method, seed: u64, turns: u32) -> (Learned, f64) {
    let (mut learner, mut rng) = (reference::Learner::new(plan, method), Rng::new(seed));
    let mut episodes = [(); INTERLEAVED_GAMES].map(|()| reference::Episode::new(rng.split()));
    let seconds = second_lap(|| (0..turns).for_each(|_| episodes.iter_mut().for_each(|episode| learner.step(episode))));
    (Learned::new(learner.moves, learner.scores.clone(), learner.weights()), seconds)
}

/// The same on the kernels.
pub(super) fn by_kernels(learner: &mut Learner, isa: Isa, seed: u64, turns: u32) -> (Learned, f64) {
    while learner.network.next_start().is_some() {
        learner.network.open_stage();
    }
    let (network, games_left) = (&learner.network, AtomicU64::new(u64::MAX));
    let mut interleaved = InterleavedGames::new(network, &learner.method, &mut Rng::new(seed));
    // The first turn only starts the games.
    interleaved.step(isa, &learner.parameters(), &games_left, 1);
    let seconds = second_lap(|| interleaved.step(isa, &learner.parameters(), &games_left, turns));
    let scores = interleaved.tally.games.iter().map(|game| game.score).collect();
    (
        Learned::new(interleaved.tally.moves, scores, network.places().map(|place| network.weights()[place].get())),
        seconds,
    )
}

fn second_lap(mut lap: impl FnMut()) -> f64 {
    lap();
    let started = Instant::now();
    lap();
    started.elapsed().as_secs_f64()
}

/// Times the reference, and the kernels at every instruction set up to `fastest`, on the 4x6 network. It takes 540 MB.
pub fn ladder(fastest: Isa, seed: u64) -> Result<Ladder, NetworkError> {
    let plan = Plan { tuples: "4x6".parse()?, stages: "none".parse()?, ..Plan::default() };
    let rung = |name: String, (learned, seconds): &(Learned, f64)| {
        Rung::new(name, &[("moves_per_second", learned.moves as f64 / 2.0 / seconds)])
    };
    let reference = by_reference(&plan, Method::default(), seed, TURNS_A_LAP);
    let mut rungs = vec![rung("reference".into(), &reference)];
    for isa in Isa::available().filter(|&isa| isa <= fastest) {
        let ours = by_kernels(&mut Learner::new(&plan, Method::default())?, isa, seed, TURNS_A_LAP);
        rungs.push(rung(format!("interleaved {isa}"), &ours).checked(ours.0 == reference.0, "its weights differ"));
    }
    Ok(Ladder::race("learning", rungs))
}
