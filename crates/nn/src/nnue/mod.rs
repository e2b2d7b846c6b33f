//! An efficiently updatable neural network (NNUE) for any game of two, with a value and a policy.
//!
//! ```text
//! features, from each side -> accumulator [width], twice
//!                          -> clipped ReLU, then one half times the other [width / 2], the mover's first
//! activations [width] -> 32 -> 32 -> value, plus a skip connection from the activations
//! activations [width] -> a logit for each legal move
//! ```
//!
//! All weights are bytes and all arithmetic is on integers, so every instruction set gives the same bits.
//! [`NnueEvaluator`] gives the network to a search. `docs/learning.md` describes its file.

mod accumulator;
mod evaluator;
mod file;
mod kernels;
mod lanes;
mod layout;
pub mod reference;

pub use evaluator::{NnueEvaluator, fingerprint};
pub use file::{Identity, NnueError};
pub use layout::{ACTIVATION_UNIT, FEATURE_UNIT, HIDDEN, HIDDEN_UNIT, Layout, OUTPUT_UNIT};

/// A network's weights, in the order of its [`Layout`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Nnue {
    identity: Identity,
    layout: Layout,
    weights: Vec<i8>,
    biases: Vec<i16>,
}

impl Nnue {
    /// # Panics
    /// Unless there are as many weights and biases as the layout has.
    pub fn new(identity: Identity, layout: Layout, weights: Vec<i8>, biases: Vec<i16>) -> Self {
        assert!(weights.len() == layout.weights() && biases.len() == layout.biases());
        Self { identity, layout, weights, biases }
    }

    /// What it was learned for.
    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// Its sizes.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// Its weights and its biases.
    pub fn parameters(&self) -> (&[i8], &[i16]) {
        (&self.weights, &self.biases)
    }
}
