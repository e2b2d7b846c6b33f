//! A convolutional network, as Gomoku uses it.

use crate::weights::read_file;
use crate::{Colour, Point, Position, Rule, WeightsError};
use bitply_core::simd::Isa;
use bitply_nn::{Floats, Incremental, Output};
use std::path::Path;
use std::sync::Arc;

/// The planes are Black's stones, White's stones, the empty points and the whole board. They go by colour and not by
/// the side to move, so that a move changes one point. Each side to move has a head instead.
const PLANES: usize = 4;

#[inline]
pub(crate) fn planes_of(stone: Option<Colour>) -> u32 {
    0b1000 | 1 << stone.map_or(2, |colour| colour as usize)
}

pub(crate) fn planes(position: &Position) -> impl Iterator<Item = u32> {
    position.size().points().map(|point| planes_of(position.at(point)))
}

/// The weights of a [`NetworkEngine`](crate::NetworkEngine). They are trained for one rule, and run on any board.
#[derive(Clone)]
pub struct Network {
    pub(crate) weights: Arc<bitply_nn::Network>,
    rule: Rule,
}

impl Network {
    /// The file of the network that comes with bitply.
    pub fn shipped_bytes() -> &'static [u8] {
        static BYTES: &[u8] = include_bytes!("../../weights/network.safetensors");
        BYTES
    }

    /// The network that comes with bitply, for freestyle.
    pub fn shipped() -> Self {
        Self::from_bytes(Self::shipped_bytes()).expect("the shipped network is tested")
    }

    /// Reads a safetensors file that the trainer exported.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        let weights = bitply_nn::Network::from_bytes(bytes).map_err(|cause| WeightsError(cause.to_string()))?;
        let shape = weights.shape();
        if (weights.label("game"), shape.planes, shape.heads) != (Some("gomoku"), PLANES, 2) {
            return Err(WeightsError(format!("a Gomoku network has the game gomoku, {PLANES} planes and 2 heads")));
        }
        let rule = weights.label("rule").unwrap_or_default().parse();
        let rule = rule.map_err(|known| WeightsError(format!("its metadata must give a rule; {known}")))?;
        Ok(Self { weights: Arc::new(weights), rule })
    }

    /// The same from a path, which errors name.
    pub fn read(path: &Path) -> Result<Self, WeightsError> {
        read_file(path, bitply_nn::Network::MOST_BYTES, Self::from_bytes)
    }

    /// The rule that it was trained for.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Fails unless it was trained for this rule.
    pub fn check(&self, rule: Rule) -> Result<(), WeightsError> {
        let refusal = || WeightsError(format!("the network was trained for {}, not for {rule}", self.rule));
        (rule == self.rule).then_some(()).ok_or_else(refusal)
    }

    /// The logits of every point and of the value, for the side to move, in int8 as the search sees them.
    /// It makes its buffers anew, so it is for a look at a position and not for a search.
    pub fn evaluate(&self, position: &Position, isa: Isa) -> Result<Output, WeightsError> {
        self.check(position.rule())?;
        self.evaluate_under_any_rule(position, isa)
    }

    /// Each allowed move's probability, under any rule. They add up to 1, unless the game is over.
    pub fn policy(&self, position: &Position, isa: Isa) -> Result<Vec<(Point, f32)>, WeightsError> {
        let (logits, width) = (self.evaluate_under_any_rule(position, isa)?.policy, position.size().width());
        let logit = |point: Point| logits[point.y() * width + point.x()];
        let most = position.moves().map(logit).fold(f32::MIN, f32::max);
        let total: f32 = position.moves().map(|point| (logit(point) - most).exp()).sum();
        Ok(position.moves().map(|point| (point, (logit(point) - most).exp() / total)).collect())
    }

    fn evaluate_under_any_rule(&self, position: &Position, isa: Isa) -> Result<Output, WeightsError> {
        let (size, input) = (position.size(), Vec::from_iter(planes(position)));
        let mut evaluator = Incremental::new(self.weights.clone(), size.width(), size.height(), 0, isa)?;
        Ok(evaluator.evaluate(&input, position.to_move() as usize, 0, []).clone())
    }

    /// The same in fp32, as it was trained.
    pub fn evaluate_fp32(&self, position: &Position, isa: Isa) -> Result<Output, WeightsError> {
        self.check(position.rule())?;
        let (size, input) = (position.size(), Vec::from_iter(planes(position)));
        let mut evaluator = Floats::new(self.weights.clone(), size.width(), size.height(), isa)?;
        Ok(evaluator.evaluate(&input, position.to_move() as usize).clone())
    }
}

impl From<bitply_nn::Error> for WeightsError {
    fn from(cause: bitply_nn::Error) -> Self {
        Self(cause.to_string())
    }
}
