//! The first layer's rows during one batch. Few of all rows occur in it, so each is summed when it is first met.

use super::dense::add;
use crate::Rule;
use crate::engine::features::{Feature, Features};
use crate::engine::network::ONE;
use crate::weights::*;
use bitply_core::dispatch;
use bitply_core::simd::{Isa, Vector};
use fearless_simd::Simd;

/// Two sides' channels.
pub type Pair = [[f32; CHANNELS]; 2];

/// No rule has more rows.
const RULE_ROWS: usize = 1 << 14;
const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row {
    /// Black's and White's. They are rounded as the engine's are, so that training is quantisation-aware.
    pub channels: Pair,
    pub gradients: Pair,
}

pub struct Rows {
    /// For each rule and row, its place in `met`.
    places: Vec<u32>,
    pub met: Vec<Row>,
    /// The index into `places` of each of those, and its feature.
    sources: Vec<(usize, &'static Feature)>,
}

impl Rows {
    pub fn new() -> Self {
        Self { places: vec![ABSENT; Rule::ALL.len() * RULE_ROWS], met: Vec::new(), sources: Vec::new() }
    }

    /// Where in `met` a [row](Features::row) is.
    #[inline(always)]
    pub fn place(&mut self, isa: Isa, values: &[f32], rule: Rule, row: usize) -> usize {
        let index = rule as usize * RULE_ROWS + row;
        if self.places[index] == ABSENT {
            meet(isa, self, values, index, &Features::of(rule).all[row / 2]);
        }
        self.places[index] as usize
    }

    /// Adds each row's gradients to those of the weights that it is the sum of, and forgets the rows.
    #[inline(always)]
    pub fn flush<S: Simd>(&mut self, simd: S, gradients: &mut [f32]) {
        for (row, &(index, feature)) in self.met.iter().zip(&self.sources) {
            self.places[index] = ABSENT;
            for side in 0..2 {
                if let Some(shape) = feature.shapes[side] {
                    for start in row_starts(shape, index % 2 == 1) {
                        add(simd, &mut gradients[start..], &row.gradients[side], 1.0);
                        add(simd, &mut gradients[start + CHANNELS..], &row.gradients[1 - side], 1.0);
                    }
                }
                if let Some(lines) = feature.lines {
                    add(simd, &mut gradients[LINE_ROWS.start + CHANNELS * lines[side]..], &row.gradients[side], 1.0);
                }
            }
        }
        self.met.clear();
        self.sources.clear();
    }
}

#[inline(always)]
fn meet_kernel<V: Vector>(_: V::Cpu, rows: &mut Rows, values: &[f32], index: usize, feature: &'static Feature) {
    let mut channels = rounded_row(values, feature, index % 2 == 1, ONE.into());
    channels.as_flattened_mut().iter_mut().for_each(|channel| *channel *= 1.0 / f32::from(ONE));
    rows.places[index] = rows.met.len() as u32;
    rows.met.push(Row { channels, gradients: [[0.0; _]; 2] });
    rows.sources.push((index, feature));
}

dispatch! { fn meet(rows: &mut Rows, values: &[f32], index: usize, feature: &'static Feature) = meet_kernel::<_> }
