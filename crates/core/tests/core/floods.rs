//! Every flood against a queue, on open boards, mazes and spirals.

use bitply_core::simd::Isa;
use bitply_core::{BitGrid, Bitboard, Cell, DynBitboard, Rng, Terrain, bitboard};
use std::collections::VecDeque;
use std::fmt::Debug;

struct Map<G> {
    open: G,
    east_walls: G,
    south_walls: G,
    is_torus: bool,
}

impl<G: BitGrid> Map<G> {
    fn terrain(&self) -> Terrain<G> {
        let terrain = if self.is_torus { Terrain::torus } else { Terrain::new }(self.open.clone());
        terrain.with_walls(&self.east_walls, &self.south_walls)
    }

    /// Each cell's distance, in reading order.
    fn distances(&self, from: &G) -> Vec<Option<usize>> {
        let (width, height) = (self.open.width(), self.open.height());
        let mut distances = vec![None; width * height];
        let mut queue: VecDeque<_> = from.cells().map(|cell| (cell, 0)).collect();
        while let Some((cell @ Cell { x, y }, distance)) = queue.pop_front() {
            if !self.open.contains(cell) || distances[y * width + x].is_some() {
                continue;
            }
            distances[y * width + x] = Some(distance);
            let (west, north) = (Cell::new((x + width - 1) % width, y), Cell::new(x, (y + height - 1) % height));
            for (next, wraps, is_walled) in [
                (Cell::new((x + 1) % width, y), x + 1 == width, self.east_walls.contains(cell)),
                (Cell::new(x, (y + 1) % height), y + 1 == height, self.south_walls.contains(cell)),
                (west, x == 0, self.east_walls.contains(west)),
                (north, y == 0, self.south_walls.contains(north)),
            ] {
                if !is_walled && (self.is_torus || !wraps) {
                    queue.push_back((next, distance + 1));
                }
            }
        }
        distances
    }
}

/// The cells for which `test` holds. It gets their number in reading order too.
fn cells_where<G: BitGrid>(empty: &G, mut test: impl FnMut(usize, Cell) -> bool) -> G {
    let mut chosen = empty.clone();
    for (number, cell) in (!empty.clone()).cells().enumerate() {
        if test(number, cell) {
            chosen.insert(cell);
        }
    }
    chosen
}

fn maps<G: BitGrid>(empty: &G, is_torus: bool, rng: &mut Rng) -> Vec<Map<G>> {
    let (width, height, full) = (empty.width(), empty.height(), !empty.clone());
    let mut scatter = |percent| cells_where(empty, |_, _| rng.below(100) < percent);
    let of_cells = |open| Map { open, east_walls: empty.clone(), south_walls: empty.clone(), is_torus };
    // Rings one cell apart, each cut below its top left corner and joined there to the next.
    let spiral = cells_where(empty, |_, Cell { x, y }| {
        let ring = x.min(y).min(width - 1 - x).min(height - 1 - y);
        (ring % 2 == 0) != (x == ring && y == ring + 1)
    });
    let mut maps = vec![of_cells(full.clone()), of_cells(scatter(75)), of_cells(scatter(60)), of_cells(spiral)];
    maps.push(Map { open: scatter(95), east_walls: scatter(40), south_walls: scatter(40), is_torus });

    // Long corridors both ways, with crossings and dead ends.
    let gaps = scatter(1);
    let streets =
        cells_where(empty, |_, cell| (cell.x % 11 == 8 || cell.y % 13 == 11 || cell.x == 0) && !gaps.contains(cell));

    // A maze of edges, carved depth first.
    let mut maze = Map { open: full.clone(), east_walls: full.clone(), south_walls: full, is_torus };
    let (mut carved, mut path) = (empty.clone(), vec![Cell::new(0, 0)]);
    while let Some(&here) = path.last() {
        carved.insert(here);
        let around = [(1, 0), (0, 1), (-1, 0), (0, -1)]
            .map(|(dx, dy)| Cell::new(here.x.wrapping_add_signed(dx), here.y.wrapping_add_signed(dy)));
        let new: Vec<Cell> =
            around.into_iter().filter(|&cell| carved.is_on_board(cell) && !carved.contains(cell)).collect();
        let Some(&next) = new.get(rng.below(new.len() as u32) as usize) else {
            path.pop();
            continue;
        };
        let walls = if next.y == here.y { &mut maze.east_walls } else { &mut maze.south_walls };
        walls.remove(Cell::new(here.x.min(next.x), here.y.min(next.y)));
        path.push(next);
    }
    maps.extend([maze, of_cells(streets)]);
    maps
}

fn check<G: BitGrid + Debug>(empty: &G, map: &Map<G>, rng: &mut Rng) {
    let area = (empty.width() * empty.height()) as u32;
    let (terrain, corner) = (map.terrain(), cells_where(empty, |number, _| number == 0));
    let starts =
        [corner, cells_where(empty, |_, _| rng.below(area) < 2), cells_where(empty, |_, _| rng.below(area) < 4)];
    let distances = starts.each_ref().map(|start| map.distances(start));

    for (start, distances) in starts.iter().zip(&distances) {
        let reached = cells_where(empty, |number, _| distances[number].is_some());
        for isa in Isa::available() {
            assert_eq!(terrain.clone().with_isa(isa).reach(start), reached, "{isa}");
        }
        for terrain in Isa::available().map(|isa| terrain.clone().with_isa(isa)) {
            let (mut layers, mut layered) = (terrain.layers(start), vec![None; area as usize]);
            while let Some((distance, cells)) = layers.next_layer() {
                assert!(!cells.is_empty());
                cells
                    .cells()
                    .for_each(|cell| assert!(layered[cell.y * empty.width() + cell.x].replace(distance).is_none()));
            }
            assert!(layered == *distances && layers.next_layer().is_none());
        }
    }

    for (side, owned) in terrain.territory(starts.each_ref()).into_iter().enumerate() {
        let is_first = |number: usize, own| {
            (0..3).all(|other| other == side || distances[other][number].is_none_or(|theirs| theirs > own))
        };
        assert_eq!(
            owned,
            cells_where(empty, |number, _| distances[side][number].is_some_and(|own| is_first(number, own)))
        );
    }

    let is_nearer = |own: Option<usize>, theirs: Option<usize>| own.is_some() && (theirs.is_none() || own < theirs);
    let pair = [[0, 2], [2, 0]]
        .map(|[own, other]| cells_where(empty, |at, _| is_nearer(distances[own][at], distances[other][at])));
    for isa in Isa::available() {
        assert_eq!(terrain.clone().with_isa(isa).territory([&starts[0], &starts[2]]), pair, "{isa}");
    }

    let mut left = map.open.clone();
    for region in terrain.regions().take(30) {
        let first = left.cells().next();
        let distances = map.distances(&cells_where(empty, |_, cell| Some(cell) == first));
        assert_eq!(region, cells_where(empty, |number, _| distances[number].is_some()));
        left -= &region;
    }
    assert_eq!(terrain.regions().map(|region| region.count()).sum::<usize>(), map.open.count());
}

fn check_all<G: BitGrid + Debug>(empty: G, rounds: u64) {
    for round in 0..rounds {
        let rng = &mut Rng::stream(empty.key(), round);
        maps(&empty, round % 2 == 1, rng).iter().for_each(|map| check(&empty, map, rng));
    }
}

#[test]
fn one_word_boards_agree_with_a_queue() {
    check_all(Bitboard::<1, 1>::EMPTY, 4);
    check_all(Bitboard::<7, 7>::EMPTY, 40);
    check_all(Bitboard::<8, 8>::EMPTY, 40);
    check_all(Bitboard::<64, 1>::EMPTY, 10);
    check_all(Bitboard::<2, 32>::EMPTY, 10);
}

#[test]
fn many_word_boards_agree_with_a_queue() {
    check_all(<bitboard!(11, 11)>::EMPTY, 20);
    check_all(<bitboard!(20, 20)>::EMPTY, 20);
    check_all(<bitboard!(64, 64)>::EMPTY, 6);
    check_all(<bitboard!(131, 9)>::EMPTY, 6);
    check_all(<bitboard!(100, 7)>::EMPTY, 6);
    check_all(<bitboard!(1, 200)>::EMPTY, 6);
}

#[test]
fn run_time_boards_agree_with_a_queue() {
    for (width, height) in
        [(1, 1), (5, 1), (1, 9), (2, 2), (33, 50), (64, 64), (63, 65), (65, 20), (128, 30), (150, 140)]
    {
        check_all(DynBitboard::new(width, height).unwrap(), 4);
    }
}

#[test]
fn the_largest_spiral_and_maze_are_flooded_to_their_ends() {
    let empty = DynBitboard::new(1024, 1024).unwrap();
    let (maps, corner) = (maps(&empty, false, &mut Rng::new(1)), cells_where(&empty, |number, _| number == 0));
    for map in [&maps[3], &maps[5]] {
        let distances = map.distances(&corner);
        assert!(map.terrain().reach(&corner) == cells_where(&empty, |number, _| distances[number].is_some()));
        let terrain = map.terrain();
        let mut layers = terrain.layers(&corner);
        let furthest = std::iter::from_fn(|| layers.next_layer().map(|layer| layer.0)).last();
        assert!(furthest == distances.into_iter().flatten().max() && furthest > Some(100_000));
    }
}
