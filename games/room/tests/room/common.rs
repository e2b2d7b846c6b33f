//! Windows for several test files.

use bitply_core::Rng;
use bitply_room::Window;

/// From empty to crowded, and from open water to a maze.
pub fn windows(count: usize) -> Vec<Window> {
    let rng = &mut Rng::new(1);
    let sparse = |rng: &mut Rng| rng.below(60).saturating_sub(10);
    (0..count).map(|_| Window::random(sparse(rng), sparse(rng), rng)).collect()
}
