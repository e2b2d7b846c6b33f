//! The settings of learning.

use super::network::weight_count;
use super::{Learner, NetworkError, Stages, Tuples, require};
use std::path::Path;

/// The λ-return is truncated where the weight of a later TD error falls to this.
const NEGLIGIBLE_SHARE: f32 = 0.1;

/// The network that a new [`Learner`](super::Learner) begins with.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// The cells that it looks at.
    pub tuples: Tuples,
    /// A stage gets its own weights, as a copy of the stage before, once a quarter of the recent games come to it.
    pub stages: Stages,
    /// Optimistic initialisation: the first value of every board. A high one encourages exploration.
    pub optimism: f32,
    /// The most bytes for the weights of all stages, and their learning rates.
    pub memory: u64,
}

impl Default for Plan {
    fn default() -> Self {
        Self { tuples: Tuples::default(), stages: Stages::default(), optimism: 0.0, memory: 5_000_000_000 }
    }
}

impl Plan {
    pub(super) fn check(&self, method: &Method) -> Result<(), NetworkError> {
        require((0.0..=1e7).contains(&self.optimism), || "the optimistic value must be from 0 to 10000000".to_owned())?;
        require(method.rate > 0.0 && method.rate <= 1.0, || "the rate must be above 0 and at most 1".to_owned())?;
        require((0.0..=0.9).contains(&method.lambda), || "lambda must be from 0 to 0.9".to_owned())?;
        require((0.0..=0.99).contains(&method.restart), || "restart must be from 0 to 0.99".to_owned())?;
        let needed = weight_count(&self.tuples, &self.stages) * if method.coherence { 8 } else { 4 };
        if needed > self.memory { Err(NetworkError::TooLarge { needed, limit: self.memory }) } else { Ok(()) }
    }
}

/// The settings of TD(λ) learning on afterstates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Method {
    /// Temporal coherence (TC) learning: each weight has a rate of its own, which falls as its errors cancel out.
    pub coherence: bool,
    /// The learning rate: the share of a TD error that one update removes, before the weights' own rates.
    pub rate: f32,
    /// The λ of TD(λ): the weight of each later TD error, relative to the one before it.
    pub lambda: f32,
    /// After a loss, play goes on from this share of the way to it, until a loss comes at once. 0 turns that off.
    pub restart: f32,
}

impl Default for Method {
    fn default() -> Self {
        Self { coherence: true, rate: 1.0, lambda: 0.7, restart: 0.85 }
    }
}

impl Method {
    /// Turns temporal coherence on or off. A change also sets the rate that suits the new way: 1 with it, 0.1 without.
    pub fn set_coherence(&mut self, coherence: bool) {
        if coherence != self.coherence {
            self.coherence = coherence;
            self.rate = if coherence { 1.0 } else { 0.1 };
        }
    }

    /// The number of TD errors in a truncated λ-return.
    pub(super) fn horizon(&self) -> usize {
        std::iter::successors(Some(1.0), |share| Some(share * self.lambda))
            .take_while(|&share| share > NEGLIGIBLE_SHARE)
            .count()
    }
}

/// What a front end changes of the defaults, or of the settings in a file that it resumes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[allow(missing_docs)]
pub struct Changes {
    pub tuples: Option<Tuples>,
    pub stages: Option<Stages>,
    pub optimism: Option<f32>,
    pub memory: Option<u64>,
    pub coherence: Option<bool>,
    pub rate: Option<f32>,
    pub lambda: Option<f32>,
    pub restart: Option<f32>,
}

impl Changes {
    /// A learner with these changes: a new one, or that in a file.
    pub fn learner(&self, file: Option<&Path>) -> Result<Learner, NetworkError> {
        if let Some(file) = file {
            return Learner::resume(file, |plan, method| self.apply(plan, method));
        }
        let (mut plan, mut method) = Default::default();
        self.apply(&mut plan, &mut method);
        Learner::new(&plan, method)
    }

    fn apply(&self, plan: &mut Plan, method: &mut Method) {
        self.tuples.iter().for_each(|tuples| plan.tuples = tuples.clone());
        self.stages.iter().for_each(|stages| plan.stages = stages.clone());
        plan.optimism = self.optimism.unwrap_or(plan.optimism);
        plan.memory = self.memory.unwrap_or(plan.memory);
        self.coherence.iter().for_each(|&coherence| method.set_coherence(coherence));
        method.rate = self.rate.unwrap_or(method.rate);
        method.lambda = self.lambda.unwrap_or(method.lambda);
        method.restart = self.restart.unwrap_or(method.restart);
    }
}
