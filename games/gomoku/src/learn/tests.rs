//! The floating-point model: the reference of the engine's integers, and of its own gradients.

use super::model::{Model, POLICY_LOSS_WEIGHT, Sample};
use super::trainer::first_values;
use crate::engine::duel::{Root, SearchBoard};
use crate::selfplay::game::{Target, play};
use crate::weights::*;
use crate::{Engine, Rule};
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_search::{Budget, Duel, PRIOR_UNIT};

fn samples(rule: Rule) -> Vec<Sample> {
    let (mut engine, size) = (Engine::new(Engine::default_config(), Isa::best()).unwrap(), rule.usual_size());
    let games = (0..3).map(|game| {
        play(&mut engine, size, rule, Budget::count(100), &|| false, Isa::best(), &mut Rng::new(game), |_, _| ()).0
    });
    games.flat_map(|game| Vec::from_iter(game.samples().map(|ply| Sample::of(&game, ply, [0; 2])))).collect()
}

pub(crate) fn the_engines_integers_follow_the_model() {
    for &rule in Rule::ALL {
        let (weights, mut model) = (Weights::shipped(), Model::new(Isa::SCALAR));
        model.start(&weights.values);
        for sample in samples(rule).into_iter().filter(|sample| sample.target.best.is_some()) {
            let mut board = SearchBoard::new(&Root::new(&sample.position, &weights), Isa::best());
            let (value, mut moves) = (board.evaluate().expectation() as f32, Vec::new());
            board.moves(&mut moves);
            let odds = |prior: i16| (f64::from(prior) / f64::from(PRIOR_UNIT)).exp();
            let share = odds(moves[0].prior) / moves.iter().map(|candidate| odds(candidate.prior)).sum::<f64>();
            let losses =
                model.backward(&Sample { target: Target::new(Some(moves[0].mv), value), recent: [None; 2], ..sample });
            let policy_error = losses.policy + share.ln().max(-30.0) as f32;
            assert!(losses.value < 2e-3 && policy_error.abs() < 0.15, "{} {policy_error}", losses.value);
        }
    }
}

pub(crate) fn gradients_are_the_slopes_of_the_loss() {
    let (samples, mut model) = (samples(Rule::Renju), Model::new(Isa::best()));
    let mut loss_and_gradients = |values: &[f32]| {
        model.start(values);
        let losses = samples.iter().map(|sample| model.backward(sample));
        (losses.map(|losses| losses.value + POLICY_LOSS_WEIGHT * losses.policy).sum::<f32>(), model.finish().to_vec())
    };
    let values = first_values(None, &mut Rng::new(1));
    let (_, gradients) = loss_and_gradients(&values);
    for tensor in TENSORS {
        let place = tensor.range().max_by(|&a, &b| gradients[a].abs().total_cmp(&gradients[b].abs())).unwrap();
        // Rows are rounded to 255ths, so the step is a whole number of those.
        let step = 1.0 / 255.0;
        let [up, down] = [step, -step].map(|step| {
            let mut moved = values.clone();
            moved[place] += step;
            loss_and_gradients(&moved).0
        });
        let ratio = (up - down) / (2.0 * step) / gradients[place];
        assert!((0.8..1.25).contains(&ratio), "{place}: {ratio}");
    }
}
