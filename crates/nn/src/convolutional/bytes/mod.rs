//! Incremental int8 inference, which recomputes only what changed.

mod kernel;
mod layer;
mod store;
mod weights;

pub(crate) use weights::{MOST_RUN_SUM, Quantised};

use crate::convolutional::heads::Reader;
use crate::convolutional::network::ends_block;
use crate::convolutional::tiles::runs_for;
use crate::{Error, Network, Output, Shape};
use bitply_core::dispatch;
use bitply_core::simd::{Isa, Vector};
use layer::{Tables, Workspace};
use std::sync::Arc;
use store::Store;

/// A set of cells, with a word for each row.
type Cells = [u64; Shape::MOST_SIDE];

/// Evaluates in int8, and keeps the activations of recent positions.
///
/// A position is worked out from a kept one: each layer recomputes only the cells next to those that changed
/// in the layer before. The result has the same bits as a full evaluation's, at every instruction set.
pub struct Incremental {
    network: Arc<Network>,
    isa: Isa,
    width: usize,
    height: usize,
    /// Where each cell is in a table with a border.
    places: Vec<u16>,
    store: Store,
    workspace: Workspace,
    reader: Reader,
    output: Output,
    evaluations: u64,
}

impl Incremental {
    /// For a board of this size, with a cache of about so many bytes, up to 2 GB. It always holds two positions.
    pub fn new(network: Arc<Network>, width: usize, height: usize, bytes: usize, isa: Isa) -> Result<Self, Error> {
        let (output, isa) = (Output::for_board(width, height)?, kernel::checked(isa));
        let (cells, layers, runs) = (width * height, network.layers.len(), runs_for(network.shape.channels));
        Ok(Self {
            isa,
            width,
            height,
            places: (0..cells).map(|cell| ((cell / width + 1) * (width + 2) + cell % width + 1) as u16).collect(),
            store: Store::new((layers + 1) * (width + 2) * (height + 2), layers * cells, runs, bytes)?,
            workspace: Workspace::new(isa, width, height, network.shape),
            reader: Reader::new(&network.heads, network.last_scales(), cells),
            output,
            evaluations: 0,
            network,
        })
    }

    /// Forgets every position, so that the next is evaluated in full.
    pub fn clear(&mut self) {
        self.store.clear();
    }

    /// How often the convolutions have run. A position that was still kept does not count.
    pub fn evaluations(&self) -> u64 {
        self.evaluations
    }

    /// What the last evaluation gave.
    pub fn output(&self) -> &Output {
        &self.output
    }

    /// Evaluates a position, and keeps it under `key`. It starts from the first that is still kept of the position
    /// itself and those `like` it, such as its parent and then its grandparent. Wrong keys cost only time.
    ///
    /// Panics unless there is an input for each cell, and the network has the head.
    pub fn evaluate(&mut self, input: &[u32], head: usize, key: u64, like: impl IntoIterator<Item = u64>) -> &Output {
        assert_eq!(input.len(), self.places.len(), "the input does not fit the board");
        let base = std::iter::once(key).chain(like).find_map(|key| self.store.find(key));
        let mut changed = [0; Shape::MOST_SIDE];
        if let Some(base) = base {
            let old_rows = self.store.table(base).0[self.width + 3..].chunks(self.width + 2);
            for ((changed, new), old) in changed.iter_mut().zip(input.chunks(self.width)).zip(old_rows) {
                *changed = new.iter().zip(old).rev().fold(0, |bits, (new, old)| bits << 1 | u64::from(new != old));
            }
        }
        let entry = match base {
            Some(base) if changed == [0; _] => base,
            _ => self.compute(input, key, base, changed),
        };
        read(self.isa, self, entry, head);
        &self.output
    }

    fn compute(&mut self, input: &[u32], key: u64, base: Option<usize>, mut changed: Cells) -> usize {
        let ((entry, has_base), stride) = (self.store.begin(key, base), self.width + 2);
        let ((table, pool), length) = (self.store.table(entry), stride * (self.height + 2));
        self.places.iter().zip(input).for_each(|(&place, &bits)| table[usize::from(place)] = bits);
        if !has_base {
            changed = [u64::MAX; _];
        }
        for (number, layer) in self.network.layers.iter().enumerate() {
            changed = self.workspace.dilate(&changed);
            let (earlier, output) = table.split_at_mut((number + 1) * length);
            let skipped = ends_block(number).then(|| &earlier[(number - 1) * length..]);
            let tables = Tables { input: &earlier[number * length..], is_first: number == 0, skipped, output };
            self.workspace.convolve(&layer.quantised, tables, pool, &changed);
        }
        self.store.finish(entry);
        self.evaluations += 1;
        entry
    }
}

#[inline(always)]
fn read_kernel<V: Vector>(cpu: V::Cpu, evaluator: &mut Incremental, entry: usize, head: usize) {
    let Incremental { network, store, reader, places, output, width, height, .. } = evaluator;
    let (table, pool) = store.table(entry);
    let (last, runs) = (&table[table.len() - (*width + 2) * (*height + 2)..], pool.runs());
    reader.read(
        V::token(cpu),
        &network.heads,
        head,
        |cell, run| &runs[last[usize::from(places[cell])] as usize + run],
        output,
    );
}

dispatch! { fn read(evaluator: &mut Incremental, entry: usize, head: usize) = read_kernel::<_> }
