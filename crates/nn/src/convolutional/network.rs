//! A network's shape and weights.

use crate::convolutional::bytes::Quantised;
use crate::convolutional::heads::Heads;
use std::collections::HashMap;

/// A convolution reads a cell and its eight neighbours.
pub(crate) const TAPS: usize = 9;
/// The largest quantised activation.
pub(crate) const TOP: u8 = 127;

/// Why bytes are not a network, or an evaluator cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

/// The sizes of a network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Shape {
    /// The input planes, up to 32.
    pub planes: usize,
    /// The channels of every convolution, up to 512.
    pub channels: usize,
    /// The residual blocks, up to 64.
    pub blocks: usize,
    /// The pairs of a policy and a value, up to 16.
    pub heads: usize,
    /// The units of the value's hidden layer, up to 1,024.
    pub hidden: usize,
    /// The width of the board that it was trained on. It runs on any.
    pub width: usize,
    /// That board's height.
    pub height: usize,
}

impl Shape {
    /// The longest side of a board.
    pub const MOST_SIDE: usize = 64;
}

/// A head's output for one position.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Output {
    /// A logit for each cell, row by row.
    pub policy: Vec<f32>,
    /// The value's logit.
    pub value: f32,
}

impl Output {
    pub(crate) fn for_board(width: usize, height: usize) -> Result<Self, Error> {
        if [width, height].iter().all(|side| (1..=Shape::MOST_SIDE).contains(side)) {
            return Ok(Self { policy: vec![0.0; width * height], value: 0.0 });
        }
        Err(Error(format!("a board's sides must be from 1 to {}, not {width}x{height}", Shape::MOST_SIDE)))
    }
}

pub(crate) struct Convolution {
    pub inputs: usize,
    /// By output, input and tap.
    pub weights: Vec<f32>,
    pub biases: Vec<f32>,
    pub quantised: Quantised,
}

/// Whether a convolution ends a block, and so adds the output of the last but one.
pub(crate) fn ends_block(layer: usize) -> bool {
    layer > 0 && layer.is_multiple_of(2)
}

/// Weights in fp32 and in int8.
pub struct Network {
    pub(crate) shape: Shape,
    pub(crate) labels: HashMap<String, String>,
    pub(crate) layers: Vec<Convolution>,
    pub(crate) heads: Heads,
}

impl Network {
    /// Its sizes.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// An entry of the file's metadata.
    pub fn label(&self, key: &str) -> Option<&str> {
        self.labels.get(key).map(String::as_str)
    }

    /// The quantisation scale of each of the last layer's channels.
    pub(crate) fn last_scales(&self) -> &[f32] {
        &self.layers[self.layers.len() - 1].quantised.output_scales
    }
}
