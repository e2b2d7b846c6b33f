//! A `Terrain`'s floods against a queue, from the corners of open and winding boards.

use bitply_arena::bench::{Ladder, Rung, time};
use bitply_core::simd::Isa;
use bitply_core::{BitGrid, Cell, DynBitboard, Rng, Terrain, bitboard};
use std::hint::black_box;

/// Enough boards of a kind that the processor cannot learn their branches.
const CELLS_A_PASS: usize = 2_000_000;

#[derive(Clone, Copy)]
enum Walls {
    /// A quarter of the cells, at random.
    Scattered,
    /// One corridor that winds to the centre.
    Spiral,
    /// One corridor that runs down and up the columns: a cell a word, the worst case for bitboards.
    Serpentine,
}

impl Walls {
    fn is_open(self, Cell { x, y }: Cell, side: usize, rng: &mut Rng) -> bool {
        let ring = x.min(y).min(side - 1 - x).min(side - 1 - y);
        match self {
            // The corners are kept clear, or many floods would end before they began.
            Self::Scattered => x.max(y) < 4 || x.min(y) + 4 >= side || rng.below(4) != 0,
            Self::Spiral => ring.is_multiple_of(2) != (x == ring && y == ring + 1),
            Self::Serpentine => x.is_multiple_of(2) || y == if x % 4 == 1 { side - 1 } else { 0 },
        }
    }
}

pub(super) fn ladders(isa: Isa, rng: &mut Rng) -> Vec<Ladder> {
    let mut ladders = Vec::new();
    for (walls, name) in [(Walls::Scattered, "25% walls"), (Walls::Spiral, "spiral"), (Walls::Serpentine, "serpentine")]
    {
        ladders.push(race(format!("flood 64x64, {name}"), &<bitboard!(64, 64)>::EMPTY, walls, isa, rng));
        for side in [200, 640] {
            let empty = DynBitboard::new(side, side).expect("the side is within the limit");
            ladders.push(race(format!("flood {side}x{side}, {name}"), &empty, walls, isa, rng));
        }
    }
    ladders.extend(distances(&Boards::new(&<bitboard!(15, 15)>::EMPTY, Walls::Scattered, rng), isa));
    ladders.extend(distances(&Boards::new(&<bitboard!(64, 64)>::EMPTY, Walls::Scattered, rng), isa));
    ladders
}

/// The same boards in both forms.
struct Boards<G> {
    bits: Vec<G>,
    /// With a wall all round, so that a queue need not test for edges.
    bytes: Vec<Vec<bool>>,
    side: usize,
    /// The top left cell, and the bottom right one.
    corners: [G; 2],
}

impl<G: BitGrid> Boards<G> {
    fn new(empty: &G, walls: Walls, rng: &mut Rng) -> Self {
        let side = empty.width();
        let mut boards = Self { bits: Vec::new(), bytes: Vec::new(), side, corners: [empty.clone(), empty.clone()] };
        boards.corners[0].insert(Cell::new(0, 0));
        boards.corners[1].insert(Cell::new(side - 1, side - 1));
        for _ in 0..CELLS_A_PASS / (side * side) {
            let (mut bits, mut bytes) = (empty.clone(), vec![false; (side + 2) * (side + 2)]);
            for cell in (!empty.clone()).cells().filter(|&cell| walls.is_open(cell, side, rng)) {
                bits.insert(cell);
                bytes[(cell.y + 1) * (side + 2) + cell.x + 1] = true;
            }
            boards.bits.push(bits);
            boards.bytes.push(bytes);
        }
        boards
    }

    /// The bitboard's time includes making its terrain.
    fn race<T: PartialEq>(
        &self,
        name: String,
        isa: Isa,
        mut by_queue: impl FnMut(&[bool]) -> T,
        by_bits: impl Fn(&Terrain<G>) -> T,
    ) -> Ladder {
        let by_queue = time(|| Vec::from_iter(self.bytes.iter().map(|open| by_queue(open))));
        let by_bits =
            time(|| Vec::from_iter(self.bits.iter().map(|open| by_bits(&Terrain::new(open.clone()).with_isa(isa)))));
        let rung = |name, seconds: f64| {
            let each = seconds / self.bits.len() as f64;
            Rung::new(name, &[("floods_per_second", 1.0 / each), ("microseconds", 1e6 * each)])
        };
        let bitboard = rung("bitboard", by_bits.1).checked(by_bits.0 == by_queue.0, "its sizes are not the queue's");
        Ladder::race(name, vec![rung("array queue", by_queue.1), bitboard])
    }
}

fn race<G: BitGrid>(name: String, empty: &G, walls: Walls, isa: Isa, rng: &mut Rng) -> Ladder {
    let (boards, side) = (Boards::new(empty, walls, rng), empty.width());
    let (mut unseen, mut queue) = (boards.bytes[0].clone(), vec![0; side * side]);
    let by_queue = |open: &[bool]| flood_by_queue(open, side + 2, &mut unseen, &mut queue);
    boards.race(name, isa, by_queue, |terrain| terrain.reach(&boards.corners[0]).count())
}

/// The number of layers from a corner, and the territories of two corners.
fn distances<G: BitGrid>(boards: &Boards<G>, isa: Isa) -> [Ladder; 2] {
    let (side, [first, second]) = (boards.side, &boards.corners);
    let (mut unseen, mut owners, mut queue) = (boards.bytes[0].clone(), Vec::new(), vec![0; side * side]);
    let count_layers = |terrain: &Terrain<G>| {
        let mut layers = terrain.layers(first);
        std::iter::from_fn(|| layers.next_layer().map(|layer| _ = black_box(layer.1))).count()
    };
    let by_queue = |open: &[bool]| layers_by_queue(open, side + 2, &mut unseen, &mut queue);
    let layers = boards.race(format!("layers {side}x{side}, 25% walls"), isa, by_queue, count_layers);
    let by_queue = |open: &[bool]| territory_by_queue(open, side + 2, &mut owners, &mut queue);
    let territory = |terrain: &Terrain<G>| terrain.territory([first, second]).map(|cells| cells.count());
    [layers, boards.race(format!("territory {side}x{side}, 25% walls"), isa, by_queue, territory)]
}

fn flood_by_queue(open: &[bool], stride: usize, unseen: &mut [bool], queue: &mut [u32]) -> usize {
    unseen.copy_from_slice(open);
    queue[0] = stride as u32 + 1;
    unseen[stride + 1] = false;
    let (mut done, mut size) = (0, 1);
    while done < size {
        size = visit(queue[done] as usize, stride, unseen, queue, size);
        done += 1;
    }
    size
}

/// Queues a cell's unseen neighbours, and returns the queue's new size.
#[inline(always)]
fn visit(cell: usize, stride: usize, unseen: &mut [bool], queue: &mut [u32], mut size: usize) -> usize {
    for next in [cell - stride, cell - 1, cell + 1, cell + stride] {
        if unseen[next] {
            unseen[next] = false;
            queue[size] = next as u32;
            size += 1;
        }
    }
    size
}

fn layers_by_queue(open: &[bool], stride: usize, unseen: &mut [bool], queue: &mut [u32]) -> usize {
    unseen.copy_from_slice(open);
    queue[0] = stride as u32 + 1;
    unseen[stride + 1] = false;
    let (mut done, mut size, mut layers) = (0, 1, 0);
    while done < size {
        let layer = std::mem::replace(&mut done, size)..size;
        for place in layer {
            size = visit(queue[place] as usize, stride, unseen, queue, size);
        }
        layers += 1;
    }
    layers
}

/// A cell holds its distance times 4, plus a bit for each side that is there first. A wall is 0.
fn territory_by_queue(open: &[bool], stride: usize, cells: &mut Vec<u16>, queue: &mut [u32]) -> [usize; 2] {
    const UNSEEN: u16 = u16::MAX;
    cells.clear();
    cells.extend(open.iter().map(|&is_open| if is_open { UNSEEN } else { 0 }));
    for (side, start) in [stride + 1, open.len() - stride - 2].into_iter().enumerate() {
        queue[side] = start as u32;
        cells[start] = 1 << side;
    }
    let (mut done, mut size, mut counts) = (0, 2, [0; 4]);
    while done < size {
        let cell = queue[done] as usize;
        let onward = cells[cell] + 4;
        done += 1;
        counts[usize::from(onward & 3)] += 1;
        for next in [cell - stride, cell - 1, cell + 1, cell + stride] {
            if cells[next] == UNSEEN {
                cells[next] = onward;
                queue[size] = next as u32;
                size += 1;
            } else {
                cells[next] |= if cells[next] >> 2 == onward >> 2 { onward } else { 0 };
            }
        }
    }
    [counts[1], counts[2]]
}
