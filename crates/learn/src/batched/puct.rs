//! AlphaZero's PUCT, with Dirichlet noise at the root. An untried move has the mean value of its position.

use super::BatchedConfig;
use super::logits::GONE;
use super::tree::{ROOT, Tree};
use bitply_arena::Playable;
use bitply_core::Rng;
use bitply_search::Values;

/// By default the noise's concentrations add up to about this, as they do in AlphaZero's three games.
const TOTAL_CONCENTRATION: f64 = 10.0;
/// Where all values are equal, this lets the priors decide.
const LEAST_SPREAD: f32 = 1e-3;

/// The place among a node's edges of the one to follow.
#[inline]
pub(super) fn select<G: Playable>(tree: &mut Tree<G>, node: usize, config: &BatchedConfig) -> usize {
    let untried = tree.untried(node);
    let (mean, edges) = (tree.nodes[node].mean, tree.edges(node));
    let mut bonus = config.exploration * (tree.nodes[node].visits as f32).sqrt();
    if G::Values::PLAYERS == 1 {
        // Scores have no fixed scale, so they are measured against the spread of this node's.
        let ends = edges.iter().fold([mean; 2], |[low, high], edge| [low.min(edge.value), high.max(edge.value)]);
        bonus *= (ends[1] - ends[0]).max(LEAST_SPREAD * mean.abs().max(1.0));
    }
    let mut best = (0, f32::NEG_INFINITY);
    for (place, edge) in edges.iter().enumerate() {
        let priority = edge.value + bonus * edge.prior / (1 + edge.visits) as f32;
        if priority > best.1 {
            best = (place, priority);
        }
    }
    match untried {
        Some((action, prior)) if mean + bonus * prior > best.1 => tree.add_edge(node, action),
        _ => best.0,
    }
}

/// Mixes noise into the root's priors. `scratch` has a place for each action.
pub(super) fn add_noise<G: Playable>(tree: &mut Tree<G>, config: &BatchedConfig, scratch: &mut [f32]) {
    tree.untried(ROOT);
    let legal = tree.logits(ROOT).iter().filter(|&&logit| logit > GONE).count();
    let alpha = config.alpha.map_or(TOTAL_CONCENTRATION / legal as f64, f64::from);
    for (action, draw) in scratch.iter_mut().enumerate() {
        *draw = if tree.logits(ROOT)[action] > GONE { log_gamma(alpha, &mut tree.rng) as f32 } else { GONE };
    }
    let most = scratch.iter().copied().fold(GONE, f32::max);
    scratch.iter_mut().for_each(|draw| *draw = (*draw - most).exp());
    let unit = config.noise / scratch.iter().sum::<f32>();
    for (action, draw) in scratch.iter().enumerate() {
        let logit = tree.logits(ROOT)[action];
        if logit > GONE {
            let prior = (1.0 - config.noise) * tree.log_prior(ROOT, logit).exp() + unit * draw;
            tree.logits(ROOT)[action] = prior.max(f32::MIN_POSITIVE).ln();
        }
    }
    tree.forget_priors(ROOT);
}

/// The logarithm of a draw from the gamma distribution, since for a small shape the draw itself underflows. It is Ahrens
/// and Dieter's method GS, which is for shapes up to 1; a larger one adds exponential draws.
fn log_gamma(shape: f64, rng: &mut Rng) -> f64 {
    if shape > 1.0 {
        return (log_gamma(shape - 1.0, rng).exp() - (1.0 - rng.unit()).ln()).ln();
    }
    let bound = 1.0 + shape / std::f64::consts::E;
    loop {
        let (point, threshold) = (bound * (1.0 - rng.unit()), rng.unit());
        if point <= 1.0 {
            let log = point.ln() / shape;
            if threshold <= 1.0 - log.exp() || threshold <= (-log.exp()).exp() {
                return log;
            }
        } else {
            let draw = -((bound - point).max(f64::MIN_POSITIVE) / shape).ln();
            if threshold <= draw.powf(shape - 1.0) {
                return draw.ln();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gamma_draws_have_their_shape_as_mean_and_variance() {
        let rng = &mut Rng::new(1);
        for shape in [0.05, 0.3, 1.0, 4.5] {
            let draws = Vec::from_iter((0..200_000).map(|_| log_gamma(shape, rng).exp()));
            let moment = |power| draws.iter().map(|draw| draw.powi(power)).sum::<f64>() / draws.len() as f64;
            assert!((moment(1) / shape - 1.0).abs() < 0.04, "{shape}");
            assert!(((moment(2) - moment(1).powi(2)) / shape - 1.0).abs() < 0.1, "{shape}");
        }
    }
}
