//! The kernels against the reference. The integration tests have what a user can see.

use super::bench::{by_kernels, by_reference};
use super::slides::{Slides, spawned};
use super::{Learner, Method, NetworkEvaluator, Plan, Tuples, reference};
use crate::{Board, Move};
use bitply_core::simd::{Isa, Vector};
use bitply_core::{Rng, dispatch};
use std::sync::Arc;

fn plan(tuples: &str, stages: &str, optimism: f32) -> Plan {
    Plan { tuples: tuples.parse().unwrap(), stages: stages.parse().unwrap(), optimism, ..Plan::default() }
}

#[inline(always)]
fn check_moves_kernel<V: Vector>(cpu: V::Cpu, board: Board, seed: u64) {
    let slides = Slides::new(V::token(cpu), board.exponents());
    assert_eq!(slides.legal_count() as usize, board.legal_moves().len(), "{board}");
    assert_eq!(slides.best([0.0; 4]).is_none(), board.is_over(), "{board}");
    for mv in board.legal_moves().iter() {
        let (slide, favour) = (board.slide(mv), Move::ALL.map(|other| if other == mv { 0.0 } else { -1e9 }));
        let choice = slides.best(favour).unwrap();
        assert_eq!((choice.mv, choice.points), (mv as usize, slide.score), "{board} {mv}");
        assert_eq!(slides.board(choice.mv), slide.board.exponents(), "{board} {mv}");
        let next = spawned(V::token(cpu), slide.board.exponents(), &mut Rng::new(seed));
        assert_eq!(next, board.play(mv, &mut Rng::new(seed)).board.exponents(), "{board} {mv}");
    }
}
dispatch! { fn check_moves(board: Board, seed: u64) = check_moves_kernel::<_> }

pub(crate) fn vector_slides_and_new_tiles_are_those_of_the_rules() {
    let rng = &mut Rng::new(1);
    for seed in 0..5_000 {
        let board = Board::scattered(rng);
        Isa::available().for_each(|isa| check_moves(isa, board, seed));
    }
}

pub(crate) fn the_kernels_learn_the_weights_of_the_reference_to_the_last_bit() {
    let method = |coherence, rate, lambda, restart| Method { coherence, rate, lambda, restart };
    for (seed, (plan, method)) in (0..).zip([
        (plan("5x4", "none", 0.0), Method::default()),
        (plan("5x4", "128 256 384", 0.0), method(true, 0.5, 0.9, 0.5)),
        (plan("0 12 569 fe4b 01245", "256", 3000.0), method(true, 1.0, 0.0, 0.0)),
        (plan("0123 0123 37b", "128", 500.0), method(false, 0.1, 0.5, 0.99)),
        (plan("01259a", "none", 0.0), method(false, 0.1, 0.0, 0.0)),
    ]) {
        let expected = by_reference(&plan, method, seed, 1_500).0;
        assert!(!expected.scores.is_empty() && expected.moves > 5_000);
        for isa in Isa::available() {
            let learned = by_kernels(&mut Learner::new(&plan, method).unwrap(), isa, seed, 1_500).0;
            assert_eq!(learned, expected, "{isa} {}", plan.tuples);
        }
    }
}

pub(crate) fn values_are_those_of_the_reference_on_boards_with_any_tiles() {
    let (plan, rng) = (plan("0 12 569 fe4b", "128 16384 24576 65536 131072", 0.0), &mut Rng::new(2));
    let (mut network, mut plain) = (
        Learner::new(&plan, Method::default()).unwrap().into_network(),
        reference::Learner::new(&plan, Method::default()),
    );
    network.open_stages = plan.stages.count();
    for (place, weight) in network.places().zip(plain.weights_mut()) {
        *weight = rng.below(1 << 20) as f32 / 7.0;
        network.weights()[place].set(*weight);
    }
    let network = Arc::new(network);
    let mut evaluators = Vec::from_iter(Isa::available().map(|isa| NetworkEvaluator::new(network.clone(), isa)));
    for board in (0..5_000).map(|_| Board::scattered(rng)) {
        assert!(evaluators.iter_mut().all(|evaluator| evaluator.value(board) == plain.value(board)), "{board}");
    }
}

pub(crate) fn the_layout_gives_each_index_its_own_place_at_every_length() {
    for cells in 1..=7 {
        let quad = super::layout::quads(&Tuples(vec![Vec::from_iter(0..cells)]))[0];
        // It only moves bits about, so single bits tell all.
        let mut places = Vec::from_iter((0..4 * cells).map(|bit| quad.order.place(1_u32 << bit)));
        places.sort();
        assert_eq!(places, Vec::from_iter((0..4 * cells).map(|bit| 1 << bit)));
    }
}

pub(crate) fn downgrading_halves_the_tiles_above_the_largest_gap_and_keeps_the_moves() {
    let board: Board = "32768,16384,8192,2048/2,2,4,1024/0,0,0,0/0,0,0,0".parse().unwrap();
    assert_eq!(board.downgraded(14).to_string(), "16384,8192,4096,2048/2,2,4,1024/0,0,0,0/0,0,0,0");
    assert_eq!(board.downgraded(15), board);
    let chain: Board = "16384,8192,4096,2048/128,256,512,1024/8,16,0,64/16,32,4,8".parse().unwrap();
    assert_eq!(chain.downgraded(13), chain);
    let rng = &mut Rng::new(3);
    for (board, most) in (0..5_000).map(|_| (Board::scattered(rng), 11 + rng.below(5) as u8)) {
        let lower = board.downgraded(most);
        assert_eq!(Move::ALL.map(|mv| lower.slide(mv).merges), Move::ALL.map(|mv| board.slide(mv).merges));
        let cells = lower.exponents();
        let has_gap = (3..*cells.iter().max().unwrap()).any(|exponent| !cells.contains(&exponent));
        assert!(
            lower.legal_moves() == board.legal_moves() && (lower.largest_tile() <= 1 << most || !has_gap),
            "{board}"
        );
        assert_eq!(cells.map(|cell| cell.min(3)), board.exponents().map(|cell| cell.min(3)), "new tiles merge alike");
    }
}

pub(crate) fn sums_in_sixteen_bits_follow_exact_ones() {
    let (rng, mut sums, mut exact) = (&mut Rng::new(1), super::coherence::Sums::default(), [0.0; 2]);
    // Rounded to the nearest, the sums would stop growing after a few hundred errors.
    for _ in 0..100_000 {
        let error = 100.0 * rng.unit() - 30.0;
        sums = sums.with(error as f32);
        exact = [exact[0] + error, exact[1] + error.abs()];
        assert!(sums.rate() <= 1.0);
    }
    assert!(
        sums.get().into_iter().zip(exact).all(|(sum, exact)| (f64::from(sum) / exact - 1.0).abs() < 0.2),
        "{:?}",
        sums.get()
    );
}
