//! One int8 convolution, on only some cells.

use super::kernel::multiply;
use super::store::Pool;
use super::weights::Quantised;
use crate::convolutional::network::{TAPS, TOP};
use crate::convolutional::tiles::{BATCH, CELLS, HALF, RUN, Tile, batch};
use bitply_core::dispatch;
use bitply_core::simd::{Isa, Vector};
use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};

/// Adding it to a small float leaves the nearest whole number in the low bits.
const ROUNDER: f32 = (1 << 23) as f32;

/// One layer's part of an entry's table, and those that it reads. Each has a border of one cell.
pub struct Tables<'a> {
    pub stride: usize,
    /// Places in the pool, or for the first layer the planes' bits.
    pub input: &'a [u32],
    pub is_first: bool,
    pub skipped: Option<&'a [u32]>,
    pub output: &'a mut [u32],
}

pub struct Workspace {
    isa: Isa,
    /// The cells to compute, as (x, y).
    cells: Vec<(u8, u8)>,
    rows: Vec<Tile<u8>>,
    totals: Vec<Tile<i32>>,
}

impl Workspace {
    pub fn new(isa: Isa, cells: usize, runs: usize) -> Self {
        Self { isa, cells: Vec::with_capacity(cells), rows: batch(TAPS * runs), totals: batch(runs) }
    }

    /// Computes the cells whose bits are set, a word for each row.
    pub fn convolve(&mut self, layer: &Quantised, tables: Tables, pool: &mut Pool, cells: &[u64]) {
        self.cells.clear();
        for (y, mut row) in cells.iter().copied().enumerate() {
            while row != 0 {
                self.cells.push((row.trailing_zeros() as u8, y as u8));
                row &= row - 1;
            }
        }
        convolve(self.isa, self, layer, tables, pool);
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

#[inline(always)]
fn gather(cells: &[(u8, u8)], tables: &Tables, pool: &[[u8; RUN]], runs: usize, rows: &mut [Tile<u8>]) {
    for (number, &(x, y)) in cells.iter().enumerate() {
        let (row, lane) = (&mut rows[number / CELLS * TAPS * runs..][..TAPS * runs], number % CELLS);
        let corner = &tables.input[usize::from(y) * tables.stride + usize::from(x)..][..2 * tables.stride + 3];
        for tap in 0..TAPS {
            let word = corner[tap / 3 * tables.stride + tap % 3];
            if tables.is_first {
                row[tap].0[lane] = spread(word);
            } else {
                for (tile, run) in row[tap * runs..].iter_mut().zip(&pool[word as usize..][..runs]) {
                    tile.0[lane] = *run;
                }
            }
        }
    }
}

#[inline(always)]
fn activate<S: Simd>(simd: S, layer: &Quantised, run: usize, totals: &[i32; RUN], skipped: &[u8; RUN]) -> [u8; RUN] {
    let mut halves = [u32x16::splat(simd, 0); 2];
    for (half, steps) in halves.iter_mut().enumerate() {
        let lanes = half * HALF..(half + 1) * HALF;
        let gains = f32x16::from_slice(simd, &layer.gains[run][lanes.clone()]);
        let offsets = f32x16::from_slice(simd, &layer.offsets[run][lanes.clone()]);
        let carries = f32x16::from_slice(simd, &layer.carries[run][lanes.clone()]);
        let totals: f32x16<S> = i32x16::from_slice(simd, &totals[lanes.clone()]).to_float();
        let skipped: [i32; HALF] = std::array::from_fn(|at| skipped[lanes.start + at].into());
        let skipped: f32x16<S> = i32x16::from_slice(simd, &skipped).to_float();
        let exact = (totals * gains + offsets + skipped * carries).max(0.0).min(f32::from(TOP));
        *steps = (exact + ROUNDER).bitcast::<u32x16<S>>() & u32::from(TOP);
    }
    let (low, high) = halves[0].relaxed_narrow(halves[1]).split();
    low.relaxed_narrow(high).to_array()
}

#[inline(always)]
fn convolve_kernel<V: Vector>(cpu: V::Cpu, work: &mut Workspace, layer: &Quantised, tables: Tables, pool: &mut Pool) {
    let runs = layer.gains.len();
    let input_runs = if tables.is_first { 1 } else { runs };
    for cells in work.cells.chunks(BATCH) {
        let depth = TAPS * input_runs;
        match input_runs {
            // A constant unrolls the copies.
            2 => gather(cells, &tables, pool.runs(), 2, &mut work.rows),
            _ => gather(cells, &tables, pool.runs(), input_runs, &mut work.rows),
        }
        multiply(work.isa, &work.rows[..cells.len().div_ceil(CELLS) * depth], depth, &layer.blocks, &mut work.totals);
        for (number, &(x, y)) in cells.iter().enumerate() {
            let cell = (usize::from(y) + 1) * tables.stride + usize::from(x) + 1;
            let (skipped, place) = (tables.skipped.map_or(0, |table| table[cell] as usize), pool.take_place());
            let all = pool.runs_mut();
            for (run, totals) in work.totals[number / CELLS * runs..][..runs].iter().enumerate() {
                all[place + run] = activate(V::token(cpu), layer, run, &totals.0[number % CELLS], &all[skipped + run]);
            }
            tables.output[cell] = place as u32;
        }
    }
}

dispatch! {
    fn convolve(work: &mut Workspace, layer: &Quantised, tables: Tables<'_>, pool: &mut Pool) = convolve_kernel::<_>
}
