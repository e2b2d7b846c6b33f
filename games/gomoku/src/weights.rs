//! The evaluation's weights as they are learned and stored. `docs/gomoku-nnue.md` describes the model and the file.

use crate::Rule;
use crate::engine::features::{Feature, LINES, SHAPES, Shape};
use crate::engine::network::Network;
use crate::rules::window::Pattern;
use bitply_nn::tensors::{Dtype, Reader};
use safetensors::tensor::TensorView;
use std::collections::HashMap;
use std::io::{self, Cursor};
use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

const FORMAT: &str = "bitply-gomoku-patterns";
const VERSION: &str = "2";
/// Room for a network that is given by mistake, so that the error can say so.
const MOST_BYTES: u64 = 100_000_000;

/// The numbers that describe a point to one side.
pub(crate) const CHANNELS: usize = 32;
/// Those of both sides.
pub(crate) const LANES: usize = 2 * CHANNELS;
/// So many of each side's channels are also pooled by region.
pub(crate) const LOCAL_CHANNELS: usize = 16;
/// A region is two tiles by two, and a tile has this side. Regions overlap, so each tile is in four.
pub(crate) const TILE: usize = 4;
pub(crate) const REGION_UNITS: usize = 16;
/// The sums of all channels and of the regions' units.
pub(crate) const POOLED: usize = LANES + REGION_UNITS;
pub(crate) const HIDDEN: usize = 32;
/// A recent move affects the priors of the points that are fewer steps away than this.
pub(crate) const NEARBY: usize = 6;
/// A sum over points or regions is multiplied by this on its way into a layer.
pub(crate) const SUM_SCALE: f32 = 0.25;
/// No weight is further from zero, so that each fits its integer.
pub(crate) const LARGEST: f32 = 8.0;

/// A named part of the weights.
#[derive(Clone, Copy)]
pub(crate) struct Tensor {
    name: &'static str,
    shape: &'static [usize],
    pub start: usize,
    pub end: usize,
}

impl Tensor {
    const fn new(start: usize, name: &'static str, shape: &'static [usize]) -> Self {
        let (mut length, mut axis) = (1, 0);
        while axis < shape.len() {
            length *= shape[axis];
            axis += 1;
        }
        Self { name, shape, start, end: start + length }
    }

    pub const fn range(self) -> std::ops::Range<usize> {
        self.start..self.end
    }
}

pub(crate) const SHAPE_ROWS: Tensor = Tensor::new(0, "shapes", &[SHAPES, LANES]);
/// By whether the line is diagonal, and pattern. The second half is added for a side that has fouls.
pub(crate) const PATTERN_ROWS: Tensor = Tensor::new(SHAPE_ROWS.end, "patterns", &[2, 2, Pattern::COUNT, LANES]);
pub(crate) const LINE_ROWS: Tensor = Tensor::new(PATTERN_ROWS.end, "lines", &[LINES, CHANNELS]);
/// Never negative, so that a point with no stone in sight adds nothing, and one model fits every size.
pub(crate) const THRESHOLDS: Tensor = Tensor::new(LINE_ROWS.end, "thresholds", &[CHANNELS]);
pub(crate) const REGION_WEIGHTS: Tensor =
    Tensor::new(THRESHOLDS.end, "region.weight", &[2 * LOCAL_CHANNELS, REGION_UNITS]);
/// Never negative, for the same reason.
pub(crate) const REGION_THRESHOLDS: Tensor = Tensor::new(REGION_WEIGHTS.end, "region.thresholds", &[REGION_UNITS]);
pub(crate) const HIDDEN_WEIGHTS: Tensor = Tensor::new(REGION_THRESHOLDS.end, "hidden.weight", &[POOLED, HIDDEN]);
/// See [`bias_starts`].
pub(crate) const HIDDEN_BIASES: Tensor = Tensor::new(HIDDEN_WEIGHTS.end, "hidden.bias", &[3, 2, HIDDEN]);
pub(crate) const SECOND_WEIGHTS: Tensor = Tensor::new(HIDDEN_BIASES.end, "second.weight", &[HIDDEN, HIDDEN]);
pub(crate) const SECOND_BIASES: Tensor = Tensor::new(SECOND_WEIGHTS.end, "second.bias", &[HIDDEN]);
/// From the hidden layer, then from the second.
pub(crate) const VALUE_WEIGHTS: Tensor = Tensor::new(SECOND_BIASES.end, "value.weight", &[2 * HIDDEN]);
/// These two turn the hidden layer into the weight of each channel in a move's prior.
pub(crate) const POLICY_WEIGHTS: Tensor = Tensor::new(VALUE_WEIGHTS.end, "policy.weight", &[HIDDEN, LANES]);
pub(crate) const POLICY_BIASES: Tensor = Tensor::new(POLICY_WEIGHTS.end, "policy.bias", &[LANES]);
/// For the last move and the one before, by the greater and the lesser distance along the axes.
pub(crate) const NEARNESS: Tensor = Tensor::new(POLICY_BIASES.end, "policy.nearness", &[2, NEARBY, NEARBY]);
pub(crate) const COUNT: usize = NEARNESS.end;

pub(crate) const TENSORS: [Tensor; 14] = [
    SHAPE_ROWS,
    PATTERN_ROWS,
    LINE_ROWS,
    THRESHOLDS,
    REGION_WEIGHTS,
    REGION_THRESHOLDS,
    HIDDEN_WEIGHTS,
    HIDDEN_BIASES,
    SECOND_WEIGHTS,
    SECOND_BIASES,
    VALUE_WEIGHTS,
    POLICY_WEIGHTS,
    POLICY_BIASES,
    NEARNESS,
];

/// Version 1 is the same network with all other weights at zero. Each of its tensors is the start of one of today's.
const TENSORS_OF_VERSION_1: [Tensor; 8] = [
    SHAPE_ROWS,
    PATTERN_ROWS,
    THRESHOLDS,
    Tensor::new(HIDDEN_WEIGHTS.start, "hidden.weight", &[LANES, HIDDEN]),
    Tensor::new(HIDDEN_BIASES.start, "hidden.bias", &[2, HIDDEN]),
    Tensor::new(VALUE_WEIGHTS.start, "value.weight", &[HIDDEN]),
    Tensor::new(POLICY_BIASES.start, "policy.weight", &[CHANNELS]),
    NEARNESS,
];

/// Where the rows start whose sum stands for a shape. Each has its own side's channels, then the other side's.
#[inline(always)]
pub(crate) fn row_starts(shape: Shape, is_diagonal: bool) -> impl Iterator<Item = usize> {
    let pattern = |kind: usize| PATTERN_ROWS.start + LANES * (kind * Pattern::COUNT + shape.pattern as usize);
    let (plain, with_fouls) = (pattern(is_diagonal.into()), pattern(2 + usize::from(is_diagonal)));
    [SHAPE_ROWS.start + LANES * shape.number, plain, with_fouls].into_iter().take(2 + usize::from(shape.has_fouls))
}

/// Where the biases start whose sum the hidden layer gets: those of every rule, and those for Renju or for the other
/// rules in which a five must be exact or open. Each has a row for each colour to move.
#[inline(always)]
pub(crate) fn bias_starts(rule: Rule, to_move: usize) -> impl Iterator<Item = usize> {
    let kinds = [0, if rule == Rule::Renju { 2 } else { 1 }].into_iter().take(1 + usize::from(rule != Rule::Freestyle));
    kinds.map(move |kind| HIDDEN_BIASES.start + HIDDEN * (2 * kind + to_move))
}

/// Black's and White's channels for a feature, in steps of `1 / one`. Each shape and each line is rounded by itself.
#[inline(always)]
pub(crate) fn rounded_row(values: &[f32], feature: &Feature, is_diagonal: bool, one: f32) -> [[f32; CHANNELS]; 2] {
    // Adding this leaves no bits for a fraction, and unlike `round` it needs no instruction of its own.
    const ROUNDER: f32 = 1.5 * (1 << 23) as f32;
    let mut row = [[0.0; CHANNELS]; 2];
    for side in 0..2 {
        if let Some(shape) = feature.shapes[side] {
            let mut sums = [0.0; LANES];
            for start in row_starts(shape, is_diagonal) {
                sums.iter_mut().zip(&values[start..start + LANES]).for_each(|(sum, value)| *sum += value);
            }
            for (view, sums) in sums.as_chunks::<CHANNELS>().0.iter().enumerate() {
                row[side ^ view].iter_mut().zip(sums).for_each(|(lane, sum)| *lane += (sum * one + ROUNDER) - ROUNDER);
            }
        }
        if let Some(lines) = feature.lines {
            let line = &values[LINE_ROWS.start + CHANNELS * lines[side]..][..CHANNELS];
            row[side].iter_mut().zip(line).for_each(|(lane, value)| *lane += (value * one + ROUNDER) - ROUNDER);
        }
    }
    row
}

/// Where the weight is of a point this far from the last move (`age` 0) or the one before (1).
pub(crate) fn nearness_place(age: usize, dx: usize, dy: usize) -> Option<usize> {
    (dx.max(dy) < NEARBY).then(|| NEARNESS.start + (age * NEARBY + dx.max(dy)) * NEARBY + dx.min(dy))
}

/// What the engine has learned. Any weights play under any rule and on any board.
#[derive(Clone)]
pub struct Weights {
    pub(crate) values: Arc<[f32]>,
    /// The quantised network of each rule, made when it is first needed.
    networks: Arc<[OnceLock<Arc<Network>>; Rule::ALL.len()]>,
}

impl PartialEq for Weights {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values
    }
}

impl std::fmt::Debug for Weights {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Weights").finish_non_exhaustive()
    }
}

/// Why a file is not [`Weights`] or a [`Network`](crate::Network), or they cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct WeightsError(pub(crate) String);

/// Refuses what is too long, or has no end, before reading it.
pub(crate) fn read_file<T>(
    path: &Path,
    most: u64,
    parse: fn(&[u8]) -> Result<T, WeightsError>,
) -> Result<T, WeightsError> {
    let bytes = path.metadata().and_then(|found| match (found.is_file(), found.len() <= most) {
        (false, _) => Err(std::io::Error::other("it is not a regular file")),
        (_, false) => {
            Err(std::io::Error::other(format!("it is longer than this player's weights can be, {most} bytes")))
        }
        _ => std::fs::read(path),
    });
    let bytes = bytes.map_err(|cause| WeightsError(format!("cannot read {}: {cause}", path.display())))?;
    parse(&bytes).map_err(|cause| WeightsError(format!("{}: {cause}", path.display())))
}

impl Weights {
    pub(crate) fn new(values: &[f32]) -> Self {
        Self { values: values.into(), networks: Arc::default() }
    }

    pub(crate) fn network(&self, rule: Rule) -> Arc<Network> {
        self.networks[rule as usize].get_or_init(|| Arc::new(Network::new(&self.values, rule))).clone()
    }

    /// The weights that come with bitply. They were learned from freestyle, standard and Renju together.
    pub fn shipped() -> Self {
        static BYTES: &[u8] = include_bytes!("../weights/nnue.safetensors");
        static SHIPPED: LazyLock<Weights> = LazyLock::new(|| Weights::from_bytes(BYTES).expect("they are tested"));
        SHIPPED.clone()
    }

    /// Reads the file at a path, which errors name.
    pub fn read(path: &Path) -> Result<Self, WeightsError> {
        read_file(path, MOST_BYTES, Self::from_bytes)
    }

    /// Reads a safetensors file that [`to_bytes`](Self::to_bytes) made.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, WeightsError> {
        let damaged = |cause: std::io::Error| WeightsError(cause.to_string());
        let mut file = Reader::from_bytes(bytes).map_err(damaged)?;
        let values = match file.metadata("format").and_then(|format| format.split_once(' ')) {
            Some((FORMAT, VERSION)) => read_tensors(&mut file, &TENSORS),
            Some((FORMAT, "1")) => read_tensors(&mut file, &TENSORS_OF_VERSION_1).map(|mut values| {
                // It has whole rows for a side with fouls.
                let (plain, with_fouls) = values[PATTERN_ROWS.range()].split_at_mut(PATTERN_ROWS.range().len() / 2);
                with_fouls.iter_mut().zip(plain).for_each(|(value, plain)| *value -= *plain);
                values
            }),
            Some((FORMAT, found)) => {
                return Err(WeightsError(format!(
                    "the weights' version is {found:?}, but this bitply reads 1 and {VERSION}"
                )));
            }
            Some(("bitply-network", _)) => {
                return Err(WeightsError("this is a network, for the player puct".to_owned()));
            }
            _ => return Err(WeightsError(format!("these are not Gomoku weights: their format is not {FORMAT}"))),
        };
        Ok(Self::new(&values.map_err(damaged)?))
    }

    /// The weights as a safetensors file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let bytes = Vec::from_iter(self.values.iter().flat_map(|value| value.to_le_bytes()));
        let views = TENSORS.map(|Tensor { name, shape, start, end }| {
            (
                name,
                TensorView::new(Dtype::F32, shape.to_vec(), &bytes[4 * start..4 * end]).expect("the shape is its own"),
            )
        });
        // Two labels would be written in either order, and equal weights would not be equal files.
        let labels = HashMap::from([("format".to_owned(), format!("{FORMAT} {VERSION}"))]);
        safetensors::serialize(views, Some(labels)).expect("the tensors are well formed")
    }
}

fn read_tensors(file: &mut Reader<Cursor<&[u8]>>, tensors: &[Tensor]) -> io::Result<Vec<f32>> {
    let mut values = vec![0.0; COUNT];
    for &Tensor { name, shape, start, end } in tensors {
        // A row for fouls is the difference of two others.
        let most = if start == PATTERN_ROWS.start { 2.0 * LARGEST } else { LARGEST };
        let least = if [THRESHOLDS.start, REGION_THRESHOLDS.start].contains(&start) { 0.0 } else { -most };
        values[start..end].copy_from_slice(&file.floats(name, shape, least..=most)?);
    }
    Ok(values)
}
