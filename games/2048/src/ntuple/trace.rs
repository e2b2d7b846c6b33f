//! The last few boards of a game, each waiting for the errors that follow it, and their updates.

use super::lookups::total;
use super::memory::{Number, prefetch};
use super::{Method, Network};

/// Makes the rate of a weight that has had no error 1, where it would be 0 over 0.
pub(super) const TINY: f32 = 1e-20;

/// What all threads learn into.
#[derive(Clone, Copy)]
pub(super) struct Lesson<'a> {
    pub network: &'a Network,
    /// For each weight, the sum of its errors and the sum of their sizes. Empty without temporal coherence.
    pub errors: &'a [[Number; 2]],
    pub method: Method,
}

impl Lesson<'_> {
    /// Moves a board's value toward a target. The value is added up afresh, since other boards have changed some of
    /// its weights meanwhile: stale errors overshoot, and at a rate of 1 they diverge.
    #[inline(always)]
    fn update(&self, quads: &[[u32; 4]], target: f32) {
        let (weights, mut sums) = (self.network.weights(), [0.0; 4]);
        for quad in quads {
            sums.iter_mut().zip(quad).for_each(|(sum, &place)| *sum += weights[place as usize].get());
        }
        let (places, error) = (quads.as_flattened(), target - total(sums));
        let step = error * (self.method.rate / places.len() as f32);
        if !self.method.coherence {
            return places
                .iter()
                .map(|&place| &weights[place as usize])
                .for_each(|weight| weight.set(weight.get() + step));
        }
        let errors = &self.errors[..weights.len()];
        for &place in places {
            let (weight, [signed, absolute]) = (&weights[place as usize], &errors[place as usize]);
            let (sum, size) = (signed.get(), absolute.get());
            weight.set(weight.get() + step * ((sum.abs() + TINY) / (size + TINY)));
            signed.set(sum + error);
            absolute.set(size + error.abs());
        }
    }
}

struct Visit {
    quads: Vec<[u32; 4]>,
    /// Its value when it was chosen.
    value: f32,
    /// What the next move promised, less that value.
    error: f32,
}

/// A ring of visits.
pub(super) struct Trace {
    visits: Vec<Visit>,
    horizon: usize,
    /// Both count the visits ever made.
    oldest: usize,
    end: usize,
}

impl Trace {
    pub(super) fn new(network: &Network, method: &Method) -> Self {
        let visit = |_| Visit { quads: vec![[0; 4]; network.quads.len()], value: 0.0, error: 0.0 };
        let horizon = method.horizon();
        Self { visits: Vec::from_iter((0..horizon.next_power_of_two()).map(visit)), horizon, oldest: 0, end: 0 }
    }

    #[inline(always)]
    fn slot(&self, visit: usize) -> usize {
        visit & (self.visits.len() - 1)
    }

    /// Learns what follows the newest board: a move with this total, or the end of the game.
    #[inline(always)]
    pub(super) fn learn(&mut self, lesson: &Lesson<'_>, next: Option<f32>) {
        if self.oldest == self.end {
            return;
        }
        let newest = self.slot(self.end - 1);
        self.visits[newest].error = next.unwrap_or(0.0) - self.visits[newest].value;
        let waiting = if next.is_some() { self.horizon - 1 } else { 0 };
        while self.end - self.oldest > waiting {
            let mut errors = 0.0;
            for visit in (self.oldest..self.end).rev() {
                errors = errors * lesson.method.lambda + self.visits[self.slot(visit)].error;
            }
            let oldest = &self.visits[self.slot(self.oldest)];
            lesson.update(&oldest.quads, oldest.value + errors);
            self.oldest += 1;
        }
    }

    /// Adds a board, after [`learn`](Self::learn) has made room.
    #[inline(always)]
    pub(super) fn push(&mut self, lesson: &Lesson<'_>, quads: impl Iterator<Item = [u32; 4]>, value: f32) {
        let slot = self.slot(self.end);
        let visit = &mut self.visits[slot];
        visit.quads.iter_mut().zip(quads).for_each(|(kept, quad)| *kept = quad);
        (visit.value, self.end) = (value, self.end + 1);
        if lesson.method.coherence {
            // Only the oldest is updated in the next turn. Fetched any sooner, its sums would be pushed out again.
            let oldest = &self.visits[self.slot(self.oldest)];
            oldest.quads.as_flattened().iter().for_each(|&place| prefetch(lesson.errors, place));
        }
    }
}
