//! A network's weights.

use super::layout::{Quad, quads};
use super::memory::{Number, Table};
use super::{NetworkError, Stages, Tuples, require};

/// The weights of an n-tuple network. A [`Learner`](super::Learner) makes them, and a
/// [`NetworkEvaluator`](super::NetworkEvaluator) values boards by them.
pub struct Network {
    tuples: Tuples,
    stages: Stages,
    /// The stages that have weights so far. Boards of later ones use the last of these.
    pub(super) open_stages: usize,
    pub(super) stage_size: usize,
    pub(super) quads: Vec<Quad>,
    weights: Table,
}

pub(super) fn weight_count(tuples: &Tuples, stages: &Stages) -> u64 {
    tuples.sizes().map(|size| size as u64).sum::<u64>() * stages.count() as u64
}

impl Network {
    /// All zeros, with the first stage open.
    pub(super) fn new(tuples: Tuples, stages: Stages) -> Result<Self, NetworkError> {
        let count = weight_count(&tuples, &stages);
        require(count <= u32::MAX.into(), || {
            format!("a network has at most {} weights in all its stages, not {count}", u32::MAX)
        })?;
        let (weights, stage_size) = (Table::new(count as usize)?, tuples.sizes().sum());
        Ok(Self { quads: quads(&tuples), tuples, stages, open_stages: 1, stage_size, weights })
    }

    /// The cells that it looks at.
    pub fn tuples(&self) -> &Tuples {
        &self.tuples
    }

    /// Its stages, whether or not training has come to them.
    pub fn stages(&self) -> &Stages {
        &self.stages
    }

    #[inline(always)]
    pub(super) fn weights(&self) -> &[Number] {
        self.weights.numbers()
    }

    /// Where the open stages after the first begin.
    #[inline(always)]
    pub(super) fn open_starts(&self) -> &[u32] {
        &self.stages.0[..self.open_stages - 1]
    }

    pub(super) fn next_start(&self) -> Option<u32> {
        self.stages.0.get(self.open_stages - 1).copied()
    }

    /// The next stage begins as a copy of the one before, so no value changes.
    pub(super) fn open_stage(&mut self) {
        let (earlier, later) = self.weights().split_at(self.open_stages * self.stage_size);
        earlier[earlier.len() - self.stage_size..].iter().zip(later).for_each(|(old, new)| new.set(old.get()));
        self.open_stages += 1;
    }

    /// The places of one tuple's weights in the open stages, in the order of a file.
    pub(super) fn places_of(&self, tuple: usize) -> impl Iterator<Item = usize> + use<> {
        let (Quad { mask, start, order, .. }, stage_size) = (self.quads[2 * tuple], self.stage_size);
        (0..self.open_stages).flat_map(move |stage| {
            (0..mask + 1).map(move |index| stage * stage_size + (start + order.place(index)) as usize)
        })
    }

    /// The same for all the tuples, one after another.
    pub(super) fn places(&self) -> impl Iterator<Item = usize> {
        (0..self.tuples.0.len()).flat_map(|tuple| self.places_of(tuple))
    }
}
