//! Delayed TD(λ): a game's last few afterstates are buffered, and each is updated toward its truncated λ-return.

use super::coherence::{Sums, steps_and_sums};
use super::lookups::total;
use super::memory::Number;
use super::{Method, Network};
use bitply_core::cpu::prefetch;
use fearless_simd::Simd;

/// The parameters that all threads update.
#[derive(Clone, Copy)]
pub(super) struct Parameters<'a> {
    pub network: &'a Network,
    /// Each weight's [`Sums`]. Empty without temporal coherence.
    pub errors: &'a [Number],
    pub method: Method,
}

impl Parameters<'_> {
    /// Moves an afterstate's value toward a target. The value is recomputed, since other updates have changed some of
    /// its weights: stale errors overshoot, and at a rate of 1 they diverge.
    #[inline(always)]
    fn update<S: Simd>(&self, simd: S, quads: &[[u32; 4]], target: f32) {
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
        // A tuple's eight rates are worked out together, in one vector.
        for tuple in places.as_chunks::<8>().0 {
            let mut sums = [0; 8];
            for lane in 0..8 {
                sums[lane] = errors[tuple[lane] as usize].sums().0;
            }
            let (steps, sums) = steps_and_sums(simd, sums, step, error);
            for lane in 0..8 {
                let weight = &weights[tuple[lane] as usize];
                weight.set(weight.get() + steps[lane]);
                errors[tuple[lane] as usize].set_sums(Sums(sums[lane]));
            }
        }
    }
}

struct Afterstate {
    quads: Vec<[u32; 4]>,
    /// Its value when it was chosen.
    value: f32,
    /// The TD error: the next reward plus the next afterstate's value, less that value.
    error: f32,
}

/// A ring buffer of afterstates.
pub(super) struct Trace {
    afterstates: Vec<Afterstate>,
    horizon: usize,
    /// Both count the afterstates ever pushed.
    oldest: usize,
    end: usize,
}

impl Trace {
    pub(super) fn new(network: &Network, method: &Method) -> Self {
        let afterstate = |_| Afterstate { quads: vec![[0; 4]; network.quads.len()], value: 0.0, error: 0.0 };
        let horizon = method.horizon();
        Self {
            afterstates: Vec::from_iter((0..horizon.next_power_of_two()).map(afterstate)),
            horizon,
            oldest: 0,
            end: 0,
        }
    }

    #[inline(always)]
    fn slot(&self, afterstate: usize) -> usize {
        afterstate & (self.afterstates.len() - 1)
    }

    /// Records the newest afterstate's TD error, and makes the updates that are due. `next` is `None` at the end of the
    /// game.
    #[inline(always)]
    pub(super) fn learn<S: Simd>(&mut self, simd: S, parameters: &Parameters<'_>, next: Option<f32>) {
        if self.oldest == self.end {
            return;
        }
        let newest = self.slot(self.end - 1);
        self.afterstates[newest].error = next.unwrap_or(0.0) - self.afterstates[newest].value;
        let waiting = if next.is_some() { self.horizon - 1 } else { 0 };
        while self.end - self.oldest > waiting {
            let mut errors = 0.0;
            for afterstate in (self.oldest..self.end).rev() {
                errors = errors * parameters.method.lambda + self.afterstates[self.slot(afterstate)].error;
            }
            let oldest = &self.afterstates[self.slot(self.oldest)];
            parameters.update(simd, &oldest.quads, oldest.value + errors);
            self.oldest += 1;
        }
    }

    /// Adds an afterstate, after [`learn`](Self::learn) has made room.
    #[inline(always)]
    pub(super) fn push(&mut self, parameters: &Parameters<'_>, quads: impl Iterator<Item = [u32; 4]>, value: f32) {
        let slot = self.slot(self.end);
        let afterstate = &mut self.afterstates[slot];
        afterstate.quads.iter_mut().zip(quads).for_each(|(kept, quad)| *kept = quad);
        afterstate.value = value;
        self.end += 1;
        if parameters.method.coherence {
            // Only the oldest is updated in the next turn. Prefetched any sooner, its sums would be evicted again.
            let oldest = &self.afterstates[self.slot(self.oldest)];
            oldest.quads.as_flattened().iter().for_each(|&place| prefetch(parameters.errors, place as usize));
        }
    }
}
