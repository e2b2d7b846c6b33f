//! Windows for several test files.

use bitply_core::Rng;
use bitply_room::Window;

/// From empty to crowded, and from open water to a maze. Every third has straight walls and bodies instead.
pub fn windows(count: usize) -> Vec<Window> {
    let rng = &mut Rng::new(1);
    let sparse = |rng: &mut Rng| rng.below(60).saturating_sub(10);
    let window = |index| if index % 3 == 2 { walled(rng) } else { Window::random(sparse(rng), sparse(rng), rng) };
    (0..count).map(window).collect()
}

/// Straight runs of kelp and of bodies make the dead ends and the long floods that scattered ones seldom do.
fn walled(rng: &mut Rng) -> Window {
    let (mut occupied, mut open) = ([false; 49], [[true; 4]; 49]);
    for _ in 0..rng.below(10) {
        let (is_kelp, is_row) = (rng.below(3) != 0, rng.below(2) == 0);
        let [line, start, length] = [7, 7, 7].map(|limit| rng.below(limit) as usize);
        let (along, across, side) = if is_row { (1, 7, 2) } else { (7, 1, 1) };
        for place in start.saturating_sub(length)..=(start + length / 2).min(6) {
            let tile = line * across + place * along;
            if !is_kelp {
                occupied[tile] = true;
            } else if line < 6 {
                open[tile][side] = false;
                open[tile + across][(side + 2) % 4] = false;
            }
        }
    }
    Window::new(occupied, open).unwrap()
}
