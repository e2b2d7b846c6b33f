//! Evaluation in fp32.

mod kernel;
mod winograd;

use crate::convolutional::heads::Reader;
use crate::convolutional::network::{TAPS, ends_block};
use crate::convolutional::tiles::{Aligned, BATCH, CELLS, RUN, Tile, batch, in_runs, runs_for};
use crate::{Error, Network, Output};
use bitply_core::dispatch;
use bitply_core::simd::{Isa, Vector};
use kernel::{Block, multiply, pack};
use std::sync::Arc;

/// A layer's channels, with zeros around the board.
struct Grid {
    stride: usize,
    runs: usize,
    all: Vec<Aligned<[f32; RUN]>>,
}

impl Grid {
    /// Winograd's squares reach one cell further past an odd side.
    fn new(width: usize, height: usize, runs: usize) -> Self {
        Self { stride: width + 3, runs, all: vec![Aligned([0.0; RUN]); (width + 3) * (height + 3) * runs] }
    }

    /// The board starts at (1, 1).
    #[inline(always)]
    fn at(&self, x: usize, y: usize, run: usize) -> &[f32; RUN] {
        &self.all[(y * self.stride + x) * self.runs + run].0
    }

    #[inline(always)]
    fn at_mut(&mut self, x: usize, y: usize, run: usize) -> &mut [f32; RUN] {
        &mut self.all[(y * self.stride + x) * self.runs + run].0
    }
}

/// One convolution.
struct Job<'a> {
    width: usize,
    height: usize,
    input: &'a Grid,
    blocks: &'a [Block],
    biases: &'a [[f32; RUN]],
    /// The output's grid holds the block's input, which is added.
    ends_block: bool,
}

impl Job<'_> {
    #[inline(always)]
    fn activate(&self, sums: &[f32; RUN], x: usize, y: usize, run: usize, output: &mut Grid) {
        let (channels, biases) = (output.at_mut(x + 1, y + 1, run), self.biases[run]);
        let mut new = if self.ends_block { *channels } else { [0.0; RUN] };
        for at in 0..RUN {
            let sum = sums[at] + biases[at] + new[at];
            new[at] = if sum > 0.0 { sum } else { 0.0 };
        }
        *channels = new;
    }
}

struct Workspace {
    isa: Isa,
    rows: Vec<Tile<f32>>,
    totals: Vec<Tile<f32>>,
}

type Convolve = fn(Isa, &mut Workspace, Job, &mut Grid);

/// Evaluates whole positions in fp32. Instruction sets differ in the last bits.
pub struct Floats {
    network: Arc<Network>,
    width: usize,
    convolve: Convolve,
    layers: Vec<(Vec<Block>, Vec<[f32; RUN]>)>,
    /// The planes, the blocks' outputs, and what is between a block's two convolutions.
    grids: [Grid; 3],
    workspace: Workspace,
    reader: Reader,
    output: Output,
}

impl Floats {
    /// For a board of this size, by Winograd's method, which is the faster.
    pub fn new(network: Arc<Network>, width: usize, height: usize, isa: Isa) -> Result<Self, Error> {
        let blocks = network.layers.iter().map(winograd::blocks).collect();
        Self::with(network, (width, height), isa, winograd::convolve, blocks)
    }

    /// The same, with a product for every weight.
    pub fn direct(network: Arc<Network>, width: usize, height: usize, isa: Isa) -> Result<Self, Error> {
        let blocks = network.layers.iter().map(|layer| {
            let weight = |output, input, tap| layer.weights[(output * layer.inputs + input) * TAPS + tap];
            pack(layer.biases.len(), layer.inputs, TAPS, weight)
        });
        Self::with(network.clone(), (width, height), isa, convolve, blocks.collect())
    }

    fn with(
        network: Arc<Network>,
        (width, height): (usize, usize),
        isa: Isa,
        convolve: Convolve,
        blocks: Vec<Vec<Block>>,
    ) -> Result<Self, Error> {
        let (output, channels) = (Output::for_board(width, height)?, network.shape.channels);
        let (runs, biases) = (runs_for(channels), network.layers.iter().map(|layer| in_runs(layer.biases.clone())));
        Ok(Self {
            width,
            convolve,
            layers: blocks.into_iter().zip(biases).collect(),
            grids: [1, runs, runs].map(|runs| Grid::new(width, height, runs)),
            workspace: Workspace {
                isa,
                rows: batch(winograd::PRODUCTS * runs),
                totals: batch(winograd::PRODUCTS * runs),
            },
            reader: Reader::new(&network.heads, &vec![1.0; channels], width * height),
            output,
            network,
        })
    }

    /// Panics unless there is an input for each cell, and the network has the head.
    pub fn evaluate(&mut self, input: &[u32], head: usize) -> &Output {
        assert_eq!(input.len(), self.output.policy.len(), "the input does not fit the board");
        let ([planes, trunk, middle], width, height) = (&mut self.grids, self.width, input.len() / self.width);
        for (cell, bits) in input.iter().enumerate() {
            let channels = &mut planes.at_mut(cell % width + 1, cell / width + 1, 0)[..self.network.shape.planes];
            channels.iter_mut().enumerate().for_each(|(plane, channel)| *channel = (bits >> plane & 1) as f32);
        }
        for (number, (blocks, biases)) in self.layers.iter().enumerate() {
            let (input, output) = match number {
                0 => (&*planes, &mut *trunk),
                _ if ends_block(number) => (&*middle, &mut *trunk),
                _ => (&*trunk, &mut *middle),
            };
            let job = Job { width, height, input, blocks, biases, ends_block: ends_block(number) };
            (self.convolve)(self.workspace.isa, &mut self.workspace, job, output);
        }
        read(self.workspace.isa, self, head);
        &self.output
    }
}

#[inline(always)]
fn read_kernel<V: Vector>(cpu: V::Cpu, floats: &mut Floats, head: usize) {
    let Floats { network, width, grids: [_, last, _], reader, output, .. } = floats;
    let run_of = |cell, run| last.at(cell % *width + 1, cell / *width + 1, run);
    reader.read(V::token(cpu), &network.heads, head, run_of, output);
}

dispatch! { fn read(floats: &mut Floats, head: usize) = read_kernel::<_> }

#[inline(always)]
fn convolve_kernel<V: Vector>(_: V::Cpu, work: &mut Workspace, job: Job, output: &mut Grid) {
    let (cells, depth, runs) = (job.width * job.height, TAPS * job.input.runs, output.runs);
    for first in (0..cells).step_by(BATCH) {
        let count = BATCH.min(cells - first);
        for number in 0..count {
            let (x, y) = ((first + number) % job.width, (first + number) / job.width);
            for (tap, tiles) in work.rows[number / CELLS * depth..][..depth].chunks_mut(job.input.runs).enumerate() {
                for (run, tile) in tiles.iter_mut().enumerate() {
                    tile.0[number % CELLS] = *job.input.at(x + tap % 3, y + tap / 3, run);
                }
            }
        }
        multiply(work.isa, &work.rows[..count.div_ceil(CELLS) * depth], depth, job.blocks, &mut work.totals);
        for number in 0..count {
            let (x, y) = ((first + number) % job.width, (first + number) / job.width);
            for (run, totals) in work.totals[number / CELLS * runs..][..runs].iter().enumerate() {
                job.activate(&totals.0[number % CELLS], x, y, run, output);
            }
        }
    }
}

dispatch! { fn convolve(work: &mut Workspace, job: Job<'_>, output: &mut Grid) = convolve_kernel::<_> }
