//! One int8 convolution, on only some cells.

use super::Cells;
use super::kernel::{Windows, multiply};
use super::store::Pool;
use super::weights::Quantised;
use crate::Shape;
use crate::convolutional::network::{TAPS, TOP};
use crate::convolutional::tiles::{CELLS, HALF, RUN, Tile, Vectors, load, runs_for};
use bitply_core::dispatch;
use bitply_core::ones;
use bitply_core::simd::{Isa, Vector};
use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};

/// Adding it to a small float leaves the nearest whole number in the low bits, which narrowing keeps.
const ROUNDER: f32 = (1 << 23) as f32;

/// One layer's part of an entry's table, and those that it reads. Each has a border of one cell.
pub struct Tables<'a> {
    /// Places in the pool, or for the first layer the planes' bits.
    pub input: &'a [u32],
    pub is_first: bool,
    pub skipped: Option<&'a [u32]>,
    pub output: &'a mut [u32],
}

/// The sides of the board, as bits.
const UPPER: u8 = 1;
const LOWER: u8 = 2;
const LEFT: u8 = 4;
const RIGHT: u8 = 8;

/// A cell to compute.
#[derive(Clone, Copy)]
struct Cell {
    /// Its upper left neighbour, as an index in a table.
    corner: u16,
    /// The sides that it touches.
    sides: u8,
}

pub struct Workspace {
    isa: Isa,
    width: usize,
    height: usize,
    planes: usize,
    /// Whole groups of six, for which the last cell is repeated.
    cells: Vec<Cell>,
    /// The channels that a layer reads, laid out as a table is. The border stays zero.
    grid: Vec<[u8; RUN]>,
    /// What the first layer reads instead: at each corner, the planes of the whole window (im2col).
    patches: Vec<[u8; RUN]>,
}

impl Workspace {
    pub fn new(isa: Isa, width: usize, height: usize, shape: Shape) -> Self {
        let grid = |channels| vec![[0; RUN]; (width + 2) * (height + 2) * runs_for(channels)];
        let cells = Vec::with_capacity((width * height).next_multiple_of(CELLS));
        Self {
            isa,
            width,
            height,
            planes: shape.planes,
            cells,
            grid: grid(shape.channels),
            patches: grid(TAPS * shape.planes),
        }
    }

    /// The cells and their neighbours.
    pub fn dilate(&self, cells: &Cells) -> Cells {
        let mut dilated = [0; _];
        for (y, row) in dilated[..self.height].iter_mut().enumerate() {
            let near = cells[y.saturating_sub(1)] | cells[y] | cells[(y + 1).min(self.height - 1)];
            *row = (near | near << 1 | near >> 1) & u64::MAX >> (64 - self.width);
        }
        dilated
    }

    /// Computes the cells, each into a new place of the pool.
    pub fn convolve(&mut self, layer: &Quantised, tables: Tables, pool: &mut Pool, cells: &Cells) {
        let (stride, last_column) = (self.width + 2, 1 << (self.width - 1) & !1);
        self.cells.clear();
        // The first and last columns are listed apart from the rest, so that whole groups touch their side.
        for (columns, side) in [(!(1 | last_column), 0), (1, LEFT), (last_column, RIGHT)] {
            for (y, row) in cells[..self.height].iter().enumerate() {
                let sides = side | if y == 0 { UPPER } else { 0 } | if y + 1 == self.height { LOWER } else { 0 };
                self.cells.extend(ones(row & columns).map(|x| Cell { corner: (y * stride + x) as u16, sides }));
            }
        }
        for cell in &self.cells {
            tables.output[usize::from(cell.corner) + stride + 1] = pool.take_place() as u32;
        }
        if let Some(&last) = self.cells.last() {
            self.cells.resize(self.cells.len().next_multiple_of(CELLS), last);
            convolve(self.isa, self, layer, &tables, pool.runs_mut(), cells);
        }
    }

    /// A group's windows, without the taps that are off the board for all of it. Those would only multiply zeros.
    #[inline(always)]
    fn windows(&self, group: &[Cell; CELLS], runs: usize, is_first: bool) -> Windows<'_> {
        let (mut starts, mut shared) = ([0; CELLS], u8::MAX);
        for (start, cell) in starts.iter_mut().zip(group) {
            *start = usize::from(cell.corner) * runs;
            shared &= cell.sides;
        }
        if is_first {
            return Windows { grid: &self.patches, stride: 0, width: runs, starts, rows: 0..1, columns: 0..runs };
        }
        let past = |side| usize::from(shared & side != 0);
        let (rows, columns) = (past(UPPER)..3 - past(LOWER), past(LEFT) * runs..(3 - past(RIGHT)) * runs);
        Windows { grid: &self.grid, stride: (self.width + 2) * runs, width: 3 * runs, starts, rows, columns }
    }
}

/// Bit `n` becomes byte `n`: the product puts a copy of the bits in each byte, and each byte keeps its own bit.
#[inline(always)]
fn spread(bits: u32) -> [u8; RUN] {
    let own_bits = |byte: u8| (u64::from(byte) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
    bytemuck::cast(
        bits.to_le_bytes().map(|byte| ((own_bits(byte) + 0x7f7f_7f7f_7f7f_7f7f) >> 7 & 0x0101_0101_0101_0101).to_le()),
    )
}

/// Joins the planes of a window's cells, and writes a byte for each bit.
#[inline(always)]
fn write_patch(window: &[u32], stride: usize, planes: usize, patch: &mut [[u8; RUN]]) {
    let (mut bits, mut count, mut run) = (0, 0, 0);
    for tap in 0..TAPS {
        if count >= RUN {
            patch[run] = spread(bits as u32);
            bits >>= RUN;
            count -= RUN;
            run += 1;
        }
        bits |= (u64::from(window[tap / 3 * stride + tap % 3]) & ((1 << planes) - 1)) << count;
        count += planes;
    }
    for run in &mut patch[run..] {
        *run = spread(bits as u32);
        bits >>= RUN;
    }
}

/// Copies the cells' channels from the pool to the grid.
#[inline(always)]
fn gather(work: &mut Workspace, cells: &Cells, table: &[u32], pool: &[[u8; RUN]], runs: usize) {
    for (y, &row) in cells[..work.height].iter().enumerate() {
        for x in ones(row) {
            let cell = (y + 1) * (work.width + 2) + x + 1;
            work.grid[cell * runs..][..runs].copy_from_slice(&pool[table[cell] as usize..][..runs]);
        }
    }
}

/// Requantisation, the skip connection and the ReLU. The factors are the gains, the offsets and the carries.
#[inline(always)]
fn activate<S: Simd>(
    simd: S,
    factors: &[Vectors<S>; 3],
    totals: &[i32; RUN],
    skipped: Option<&[u8; RUN]>,
) -> [u8; RUN] {
    let [gains, offsets, carries] = factors;
    let mut halves = [u32x16::splat(simd, 0); 2];
    for (half, steps) in halves.iter_mut().enumerate() {
        let totals: f32x16<S> = i32x16::from_slice(simd, &totals[half * HALF..][..HALF]).to_float();
        let mut exact = totals * gains[half] + offsets[half];
        if let Some(skipped) = skipped {
            let skipped: [i32; HALF] = std::array::from_fn(|at| skipped[half * HALF + at].into());
            let skipped: f32x16<S> = i32x16::from_slice(simd, &skipped).to_float();
            exact += skipped * carries[half];
        }
        *steps = (exact.max(0.0).min(f32::from(TOP)) + ROUNDER).bitcast();
    }
    let (low, high) = halves[0].narrow(halves[1]).split();
    low.narrow(high).to_array()
}

#[inline(always)]
fn convolve_kernel<V: Vector>(
    cpu: V::Cpu,
    work: &mut Workspace,
    layer: &Quantised,
    tables: &Tables,
    pool: &mut [[u8; RUN]],
    cells: &Cells,
) {
    let (simd, stride) = (V::token(cpu), work.width + 2);
    let runs = if tables.is_first { runs_for(TAPS * work.planes) } else { layer.gains.len() };
    if tables.is_first {
        for corner in work.cells.iter().map(|cell| usize::from(cell.corner)) {
            write_patch(&tables.input[corner..], stride, work.planes, &mut work.patches[corner * runs..][..runs]);
        }
    } else {
        let read = work.dilate(cells);
        match runs {
            // A constant unrolls the copies.
            2 => gather(work, &read, tables.input, pool, 2),
            _ => gather(work, &read, tables.input, pool, runs),
        }
    }
    let mut totals = Tile([[0; RUN]; CELLS]);
    // The weights of one run of outputs stay in the first-level cache while all the cells pass.
    for (run, blocks) in layer.blocks.chunks(layer.blocks.len() / layer.gains.len()).enumerate() {
        for group in work.cells.as_chunks().0 {
            multiply(work.isa, &work.windows(group, runs, tables.is_first), blocks, &mut totals);
            let factors =
                [load(simd, &layer.gains[run]), load(simd, &layer.offsets[run]), load(simd, &layer.carries[run])];
            for (cell, totals) in group.iter().zip(&totals.0) {
                let cell = usize::from(cell.corner) + stride + 1;
                let skipped = tables.skipped.map(|table| &pool[table[cell] as usize + run]);
                pool[tables.output[cell] as usize + run] = activate(simd, &factors, totals, skipped);
            }
        }
    }
}

dispatch! {
    fn convolve(work: &mut Workspace, layer: &Quantised, tables: &Tables<'_>, pool: &mut [[u8; RUN]], cells: &Cells)
        = convolve_kernel::<_>
}
