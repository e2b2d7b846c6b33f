//! The sizes of a network, the order of its parameters, and the fixed-point units of each layer.

use std::ops::Range;

/// The neurons of each of the two hidden layers.
pub const HIDDEN: usize = 32;
/// The integer that stands for 1 in the accumulator, its weights and its biases.
pub const FEATURE_UNIT: i32 = 127;
/// The same for activations. It is the rounded product of two units over 128.
pub const ACTIVATION_UNIT: i32 = 126;
/// The same for the hidden layers' weights. Their biases are in this times [`ACTIVATION_UNIT`].
pub const HIDDEN_UNIT: i32 = 64;
/// The same for the value's and the policy's weights. Their biases and logits are in this times [`ACTIVATION_UNIT`].
pub const OUTPUT_UNIT: i32 = 32;

/// The sizes of a network.
///
/// Its weights are rows of `width`: one for each feature, and then for each *neuron* that reads the activations. The
/// neurons are the first hidden layer, the value's skip connection, and the policy. The second hidden layer and the
/// value's weights on it follow. Its biases are the accumulator's, the neurons', and the second layer's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    features: usize,
    moves: usize,
    width: usize,
}

impl Layout {
    /// The neuron of the value's skip connection. The first hidden layer comes before it.
    pub const VALUE: usize = HIDDEN;
    /// The neuron of the first move.
    pub const POLICY: usize = HIDDEN + 1;

    /// Fails with the limit that a size is past.
    pub fn new(features: usize, moves: usize, width: usize) -> Result<Self, &'static str> {
        if !(1..=16_384).contains(&features) {
            Err("a network needs FEATURES to be from 1 to 16,384")
        } else if !(1..=65_535).contains(&moves) {
            Err("a network needs MOVE_NUMBERS to be from 1 to 65,535")
        } else if !(64..=1024).contains(&width) || !width.is_multiple_of(64) {
            Err("the width must be a multiple of 64, up to 1,024")
        } else {
            Ok(Self { features, moves, width })
        }
    }

    /// The inputs, from one side.
    #[inline]
    pub fn features(self) -> usize {
        self.features
    }

    /// The outputs of the policy.
    #[inline]
    pub fn moves(self) -> usize {
        self.moves
    }

    /// The length of one side's accumulator, and of both sides' activations.
    #[inline]
    pub fn width(self) -> usize {
        self.width
    }

    /// The weights of a feature.
    #[inline]
    pub fn feature_row(self, feature: usize) -> Range<usize> {
        feature * self.width..(feature + 1) * self.width
    }

    /// The weights of a neuron.
    #[inline]
    pub fn neuron_row(self, neuron: usize) -> Range<usize> {
        self.feature_row(self.features + neuron)
    }

    /// The weights of a neuron of the second hidden layer, or for [`HIDDEN`] the value's weights on that layer.
    #[inline]
    pub fn second_row(self, neuron: usize) -> Range<usize> {
        let start = self.neuron_row(Self::POLICY + self.moves).start + neuron * HIDDEN;
        start..start + HIDDEN
    }

    /// The number of weights.
    #[inline]
    pub fn weights(self) -> usize {
        self.second_row(HIDDEN).end
    }

    /// The place of a neuron's bias.
    #[inline]
    pub fn neuron_bias(self, neuron: usize) -> usize {
        self.width + neuron
    }

    /// The same for the second hidden layer.
    #[inline]
    pub fn second_bias(self, neuron: usize) -> usize {
        self.neuron_bias(Self::POLICY + self.moves) + neuron
    }

    /// The number of biases.
    #[inline]
    pub fn biases(self) -> usize {
        self.second_bias(HIDDEN)
    }

    /// The bytes of both.
    pub fn bytes(self) -> usize {
        self.weights() + 2 * self.biases()
    }
}
