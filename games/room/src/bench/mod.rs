//! The benchmark ladders of the room count and of the flood fills. All run on one thread.

mod floods;

use crate::{RUNGS, Rooms, Window, reference};
use bitply_arena::bench::{Ladder, Rung, time};
use bitply_core::Rng;
use bitply_core::simd::Isa;
use std::hint::black_box;

/// Times every rung of the count on `isa`, and then floods of large boards against a queue.
pub fn ladders(isa: Isa, seed: u64) -> Vec<Ladder> {
    let rng = &mut Rng::new(seed);
    std::iter::once(counts(isa, rng)).chain(floods::ladders(isa, rng)).collect()
}

fn counts(isa: Isa, rng: &mut Rng) -> Ladder {
    let windows: Vec<Window> = (0..20_000).map(|_| Window::random(rng.below(30), rng.below(25), rng)).collect();
    let expected: Vec<Rooms> = windows.iter().map(reference::rooms).collect();
    let rung = |&(name, count): &(&str, crate::Counter)| {
        let is_right = |(window, expected): (&Window, &Rooms)| count(isa, black_box(window)) == *expected;
        let (right, seconds) = time(|| windows.iter().zip(&expected).filter(|&pair| is_right(pair)).count());
        let each = seconds / windows.len() as f64;
        Rung::new(name, &[("windows_per_second", 1.0 / each), ("nanoseconds", 1e9 * each)])
            .checked(right == windows.len(), "its counts are not the reference's")
    };
    Ladder::race("count", RUNGS.iter().map(rung).collect())
}
