//! A stack of accumulators. Each is made from any other by the features in which their positions differ.

use super::kernels::{Change, Kernels};
use super::{Layout, Nnue, reference};
use bitply_core::simd::Aligned;
use std::sync::Arc;

/// The plies that have accumulators of their own. Deeper lines wrap around.
pub const SLOTS: usize = 64;

/// Each slot has an accumulator for each player, and the activations of the two.
#[derive(Clone)]
pub struct Accumulators {
    network: Arc<Nnue>,
    kernels: Option<Arc<Kernels>>,
    /// The features that each accumulator is the sum of.
    features: Vec<u64>,
    sums: Aligned<i16>,
    activations: Aligned<u8>,
    changes: Vec<Change>,
}

impl Accumulators {
    pub fn new(network: Nnue, kernels: Option<Kernels>) -> Self {
        let layout = network.layout;
        Self {
            features: vec![0; 2 * SLOTS * layout.features().div_ceil(64)],
            sums: Aligned::new(&network.biases[..layout.width()].repeat(2 * SLOTS)),
            activations: Aligned::zeros(SLOTS * layout.width()),
            changes: vec![Change::default(); layout.features()],
            network: Arc::new(network),
            kernels: kernels.map(Arc::new),
        }
    }

    /// Sets one player's accumulator in a slot to these features, starting from that player's in `source`.
    pub fn update(&mut self, [source, slot]: [usize; 2], player: usize, is_mover: bool, features: &[u64]) {
        let (layout, [from, to]) = (self.network.layout, [2 * source + player, 2 * slot + player]);
        let half = layout.width() / 2;
        let activations = &mut self.activations[(2 * slot + usize::from(!is_mover)) * half..][..half];
        let Some(kernels) = &self.kernels else { return reference::activate(&self.network, features, activations) };
        let mut count = 0;
        for (index, &word) in features.iter().enumerate() {
            let mut changed = word ^ self.features[from * features.len() + index];
            self.features[to * features.len() + index] = word;
            while changed != 0 {
                let bit = changed.trailing_zeros() as usize;
                self.changes[count] = Change::new(layout, 64 * index + bit, word >> bit & 1 == 1);
                count += 1;
                changed &= changed - 1;
            }
        }
        kernels.accumulate(&mut self.sums, [from, to], &self.changes[..count], activations);
    }

    #[inline]
    fn activations(&self, slot: usize) -> &[u8] {
        let width = self.network.layout.width();
        &self.activations[slot * width..][..width]
    }

    #[inline]
    pub fn value(&self, slot: usize) -> i32 {
        match &self.kernels {
            Some(kernels) => kernels.value(self.activations(slot)),
            None => reference::value(&self.network, self.activations(slot)),
        }
    }

    #[inline]
    pub fn policy(&self, slot: usize, index: usize) -> i32 {
        let moves = self.network.layout.moves();
        assert!(index < moves, "move number {index} is not below MOVE_NUMBERS, which is {moves}");
        match &self.kernels {
            Some(kernels) => kernels.neuron(self.activations(slot), Layout::POLICY + index),
            None => reference::neuron(&self.network, self.activations(slot), Layout::POLICY + index),
        }
    }
}
