//! The network's ladders.

use super::network::planes;
use crate::openings::random_opening;
use crate::players::puct_defaults;
use crate::{Engine, LeafSearch, Network, NetworkEngine, Position};
use bitply_arena::bench::{Ladder, Rung, time};
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_nn::{Floats, Incremental, Output, reference};
use bitply_search::Budget;

const POSITIONS: usize = 1_000;
/// The positions that are timed.
const TIMED: usize = 100;
const SEARCHES: [&str; 3] = ["j10k11m9k9", "c19d17f15", "h8i9g10j7e5"];
const SIMULATIONS: u64 = 6_000;

/// The positions of some games by alpha-beta, in order.
fn positions(network: &Network, isa: Isa, seed: u64) -> Vec<Position> {
    let mut engine = Engine::new(Engine::default_config(), isa).expect("the defaults are valid");
    let (mut rng, mut budget, mut positions) = (Rng::new(seed), Budget::default(), Vec::new());
    budget.count = Some(500);
    while positions.len() < POSITIONS {
        let opening = random_opening(network.rule().usual_size(), network.rule(), &mut rng).1;
        let next = |position: &Position| position.play(engine.search(position, budget)?.best).ok();
        positions.extend(
            std::iter::successors(Some(opening), next).take(80).filter(|position| position.outcome().is_none()),
        );
    }
    positions.truncate(POSITIONS);
    positions
}

fn is_close(found: &Output, expected: &Output) -> bool {
    let mut pairs = found.policy.iter().zip(&expected.policy).chain([(&found.value, &expected.value)]);
    pairs.all(|(found, expected)| (found - expected).abs() < 1e-4)
}

fn evaluations(network: &Network, positions: &[Position], isas: &[Isa]) -> Ladder {
    let (weights, size) = (&network.weights, positions[0].size());
    let (width, height, made) = (size.width(), size.height(), "a Gomoku board is small");
    let inputs = Vec::from_iter(
        positions.iter().map(|position| (Vec::from_iter(planes(position)), position.to_move() as usize)),
    );
    let (last, head) = &inputs[inputs.len() - 1];
    let (fp32, seconds) = time(|| reference::fp32(weights, last, width, *head));
    let int8 = reference::int8(weights, last, width, *head);
    let mut rungs = vec![Rung::new("loops", &[("evaluations_per_second", 1.0 / seconds)])];
    let mut add = |name: String, count: usize, expected: &Output, evaluate: &mut dyn FnMut(usize) -> Output| {
        let (found, seconds) = time(|| (inputs.len() - count..inputs.len()).map(&mut *evaluate).reduce(|_, next| next));
        let rung = Rung::new(name, &[("evaluations_per_second", count as f64 / seconds)]);
        rungs.push(rung.checked(found.is_some_and(|found| is_close(&found, expected)), "its output differs"));
    };
    for &isa in isas {
        let count = if isa == Isa::SCALAR { inputs.len() / 10 } else { inputs.len() };
        for (name, make) in [("fp32", Floats::direct as fn(_, _, _, _) -> _), ("fp32 Winograd", Floats::new)] {
            let mut floats: Floats = make(weights.clone(), width, height, isa).expect(made);
            add(format!("{name}, {isa}"), count, &fp32, &mut |at| floats.evaluate(&inputs[at].0, inputs[at].1).clone());
        }
        let mut bytes = Incremental::new(weights.clone(), width, height, 16 << 20, isa).expect(made);
        for (name, is_full) in [("int8", true), ("int8 after one move", false)] {
            add(format!("{name}, {isa}"), count, &int8, &mut |at| {
                if is_full || at == inputs.len() - count {
                    bytes.clear();
                }
                bytes.evaluate(&inputs[at].0, inputs[at].1, at as u64 + 1, [at as u64]).clone()
            });
        }
    }
    Ladder::race(format!("network, {size}"), rungs)
}

fn agreement(network: &Network, positions: &[Position], isa: Isa) -> Ladder {
    let (size, made) = (positions[0].size(), "a Gomoku board is small");
    let mut floats = Floats::new(network.weights.clone(), size.width(), size.height(), isa).expect(made);
    let mut bytes = Incremental::new(network.weights.clone(), size.width(), size.height(), 0, isa).expect(made);
    let same = positions.iter().filter(|position| {
        let (input, head) = (Vec::from_iter(planes(position)), position.to_move() as usize);
        let best = |output: &Output| {
            let empty = size.points().zip(&output.policy).filter(|(point, _)| position.at(*point).is_none());
            empty.max_by(|a, b| a.1.total_cmp(b.1)).map(|best| best.0)
        };
        best(floats.evaluate(&input, head)) == best(bytes.evaluate(&input, head, 0, []))
    });
    let share = 100.0 * same.count() as f64 / positions.len() as f64;
    let figures = [("same_best_move_percent", share), ("milliseconds_to_load", 1e3 * time(Network::shipped).1)];
    Ladder::list("shipped network", vec![Rung::new("int8 against fp32", &figures)])
}

fn search(network: &Network, isa: Isa) -> Ladder {
    let mut engine = NetworkEngine::new(network.clone(), puct_defaults(), isa).expect("the defaults are valid");
    engine.set_leaf_search(LeafSearch { nodes: 0, share: 0.0 });
    let (mut budget, rule) = (Budget::default(), network.rule());
    budget.count = Some(SIMULATIONS);
    let (evaluations, seconds) = time(|| {
        let counts = SEARCHES.iter().filter_map(|moves| {
            engine.clear();
            engine.search(&Position::from_pos(moves, rule.usual_size(), rule).ok()?, budget).ok()?;
            Some(engine.evaluations())
        });
        counts.sum::<u64>() as f64
    });
    let figures = [("evaluations_per_second", evaluations / seconds), ("fingerprint", evaluations)];
    Ladder::list("search by network", vec![Rung::new(format!("puct:sims={SIMULATIONS},leaf_nodes=0, {isa}"), &figures)])
}

pub(crate) fn ladders(isas: &[Isa], top: Isa, seed: u64) -> [Ladder; 3] {
    let network = Network::shipped();
    let positions = positions(&network, top, seed);
    [evaluations(&network, &positions[..TIMED], isas), agreement(&network, &positions, top), search(&network, top)]
}
