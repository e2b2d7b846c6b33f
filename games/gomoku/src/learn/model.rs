//! The NNUE in floating point: the forward and backward passes.

use super::dense::{Dense, add, clipped, dot, gated, part};
use super::rows::{Pair, Rows};
use crate::engine::board::Board;
use crate::engine::features::{Features, RADIUS};
use crate::geometry::{Points, STRIDE, members};
use crate::selfplay::game::{Game, Target};
use crate::weights::*;
use crate::{Point, Position, Rule, Size};
use bitply_core::simd::{Isa, Vector};
use bitply_core::{BitGrid, dispatch};
use fearless_simd::Simd;

/// The weight of the policy's loss beside the value's.
pub const POLICY_LOSS_WEIGHT: f32 = 0.15;
/// The tiles along a side, with an empty one at each end and room to shift the grid.
const GRID: usize = (Size::MOST_SIDE + TILE - 1).div_ceil(TILE) + 2;
const UNCLIPPED: f32 = f32::MAX;
const TILE_LANES: usize = 2 * LOCAL_CHANNELS;

/// A position with its targets.
#[derive(Clone, Copy)]
pub struct Sample {
    pub position: Position,
    /// The last move and the one before.
    pub recent: [Option<Point>; 2],
    pub target: Target,
    /// What the grid of tiles is shifted by. The network is otherwise the same for every turn and shift of a position,
    /// so this is the only augmentation there is.
    pub shift: [usize; 2],
}

impl Sample {
    pub fn of(game: &Game, ply: usize, shift: [usize; 2]) -> Self {
        let recent = [1, 2].map(|age| ply.checked_sub(age).map(|ply| game.plies[ply].point));
        Self { position: game.position(ply), recent, target: game.plies[ply].target.expect("a sample has one"), shift }
    }
}

/// An empty point that has a stone in sight, or is a candidate move.
#[repr(align(64))]
struct Spot {
    /// Those of the side to move first.
    clipped: [f32; LANES],
    point: Point,
    tile: usize,
    /// The places of its rows, but for those that add nothing.
    rows: [usize; 4],
    row_count: usize,
    /// For a candidate move: its logit, then its probability.
    policy: Option<f32>,
}

/// The losses of one sample, as Kullback-Leibler divergences.
#[derive(Clone, Copy, Default)]
pub struct Losses {
    pub value: f32,
    pub policy: f32,
}

struct Layers {
    region: Dense<TILE_LANES, REGION_UNITS>,
    hidden: Dense<POOLED, HIDDEN>,
    second: Dense<HIDDEN, HIDDEN>,
    policy: Dense<HIDDEN, LANES>,
}

pub struct Model {
    board: Board,
    values: Vec<f32>,
    layers: Box<Layers>,
    rows: Rows,
    spots: Vec<Spot>,
    /// The sums of each tile's local channels. The backward pass replaces them by their gradients.
    tiles: Box<[[f32; TILE_LANES]; GRID * GRID]>,
    /// A bit for each tile that has a spot.
    used_tiles: u128,
    /// The units of the region that starts at each tile.
    regions: Box<[[f32; REGION_UNITS]; GRID * GRID]>,
    gradients: Vec<f32>,
}

#[inline(always)]
fn nearness_places(point: Point, recent: [Option<Point>; 2]) -> impl Iterator<Item = usize> {
    (0..2).filter_map(move |age| {
        nearness_place(age, recent[age]?.x().abs_diff(point.x()), recent[age]?.y().abs_diff(point.y()))
    })
}

#[inline(always)]
fn ones(bits: u128) -> impl Iterator<Item = usize> {
    bitply_core::ones(bits as u64).chain(bitply_core::ones((bits >> 64) as u64).map(|bit| 64 + bit))
}

/// The regions that a tile is in start so many tiles before it.
const CORNERS: [usize; 4] = [0, 1, GRID, GRID + 1];

/// The points that have a stone within a feature's reach.
#[inline(always)]
fn in_sight(position: &Position) -> Points {
    const MARGIN: usize = RADIUS as usize;
    let mut rows = [0_u32; Size::MOST_SIDE + 2 * MARGIN];
    for (stone, _) in position.stones() {
        let bit = 1 << (stone.x() + MARGIN);
        for steps in 1..=MARGIN {
            rows[stone.y() + MARGIN] |= bit << steps | bit >> steps;
            rows[stone.y() + MARGIN + steps] |= bit << steps | bit | bit >> steps;
            rows[stone.y() + MARGIN - steps] |= bit << steps | bit | bit >> steps;
        }
    }
    let row = |y: usize| u64::from(rows[y + MARGIN] >> MARGIN);
    Points::from_words(std::array::from_fn(|word| row(2 * word) | row(2 * word + 1) << STRIDE))
}

impl Layers {
    fn new(values: &[f32]) -> Self {
        Self {
            region: Dense::new(values, REGION_WEIGHTS),
            hidden: Dense::new(values, HIDDEN_WEIGHTS),
            second: Dense::new(values, SECOND_WEIGHTS),
            policy: Dense::new(values, POLICY_WEIGHTS),
        }
    }
}

impl Model {
    pub fn new(isa: Isa) -> Self {
        let (rule, values) = (Rule::default(), vec![0.0; COUNT]);
        Self {
            board: Board::new(&Position::new(rule.usual_size(), rule), isa),
            layers: Box::new(Layers::new(&values)),
            gradients: values.clone(),
            values,
            rows: Rows::new(),
            spots: Vec::new(),
            tiles: Box::new([[0.0; _]; _]),
            used_tiles: 0,
            regions: Box::new([[0.0; _]; _]),
        }
    }

    /// Starts a batch.
    pub fn start(&mut self, values: &[f32]) {
        self.finish();
        self.values.copy_from_slice(values);
        *self.layers = Layers::new(values);
        self.gradients.fill(0.0);
    }

    /// Runs both passes on one sample, and adds its gradients to the batch's.
    pub fn backward(&mut self, sample: &Sample) -> Losses {
        self.board.reset(&sample.position);
        backward(self.board.isa, self, sample)
    }

    /// The gradients of the batch.
    pub fn finish(&mut self) -> &[f32] {
        flush(self.board.isa, self);
        &self.gradients
    }

    /// The first layer. Fills the spots and the tiles, and returns the sums of all spots' channels.
    #[inline(always)]
    fn forward_points<S: Simd>(&mut self, simd: S, sample: &Sample) -> [f32; LANES] {
        let (candidates, own, rule) = (self.board.candidates(), self.board.to_move as usize, self.board.rule);
        let (features, mut blank, mut sums) = (Features::of(rule), [0.0; CHANNELS], [0.0; LANES]);
        add(simd, &mut blank, part::<CHANNELS>(&self.values, THRESHOLDS.start), -1.0);
        self.spots.clear();
        ones(std::mem::take(&mut self.used_tiles)).for_each(|tile| self.tiles[tile] = [0.0; _]);
        for point in members(&(in_sight(&sample.position) & self.board.empty | candidates)) {
            let (mut rows, mut channels): (_, Pair) = ([0; 4], [blank; 2]);
            let mut row_count = 0;
            for direction in 0..4 {
                let row = features.row(self.board.lines.view(point, direction), direction);
                rows[row_count % 4] = self.rows.place(self.board.isa, &self.values, rule, row);
                row_count += usize::from(row > 1);
            }
            for &place in &rows[..row_count] {
                add(simd, &mut channels[0], &self.rows.met[place].channels[own], 1.0);
                add(simd, &mut channels[1], &self.rows.met[place].channels[1 - own], 1.0);
            }
            let clipped = clipped(simd, *part::<LANES>(channels.as_flattened(), 0), 1.0);
            let tile = ((point.y() + sample.shift[1]) / TILE + 1) * GRID + (point.x() + sample.shift[0]) / TILE + 1;
            add(simd, &mut sums, &clipped, SUM_SCALE);
            add(simd, &mut self.tiles[tile], part::<LOCAL_CHANNELS>(&clipped, 0), SUM_SCALE);
            add(simd, &mut self.tiles[tile][LOCAL_CHANNELS..], part::<LOCAL_CHANNELS>(&clipped, CHANNELS), SUM_SCALE);
            self.used_tiles |= 1 << tile;
            self.spots.push(Spot {
                clipped,
                point,
                tile,
                rows,
                row_count,
                policy: candidates.contains(point.cell()).then_some(0.0),
            });
        }
        sums
    }

    #[inline(always)]
    fn used_regions(&self) -> impl Iterator<Item = usize> + use<> {
        ones(CORNERS.iter().fold(0, |bits, corner| bits | self.used_tiles >> corner))
    }

    /// Fills the regions, and returns the sums of their units.
    #[inline(always)]
    fn forward_regions<S: Simd>(&mut self, simd: S) -> [f32; REGION_UNITS] {
        let (mut blank, mut sums) = ([0.0; REGION_UNITS], [0.0; REGION_UNITS]);
        add(simd, &mut blank, part::<REGION_UNITS>(&self.values, REGION_THRESHOLDS.start), -1.0);
        self.used_regions().for_each(|region| self.regions[region] = blank);
        for tile in ones(self.used_tiles) {
            let mixed = self.layers.region.forward(simd, &self.tiles[tile], [0.0; _]);
            for corner in CORNERS {
                add(simd, &mut self.regions[tile - corner], &mixed, 1.0);
            }
        }
        for region in self.used_regions() {
            self.regions[region] = clipped(simd, self.regions[region], UNCLIPPED);
            add(simd, &mut sums, &self.regions[region], SUM_SCALE);
        }
        sums
    }

    /// Both passes of the value head. Returns the loss, and its gradients by the hidden layer.
    #[inline(always)]
    fn value_head<S: Simd>(&mut self, simd: S, hidden: &[f32; HIDDEN], target: f32) -> (f32, [f32; HIDDEN]) {
        let second = clipped(
            simd,
            self.layers.second.forward(simd, hidden, *part(&self.values, SECOND_BIASES.start)),
            UNCLIPPED,
        );
        let outgoing = [0, HIDDEN].map(|first| part::<HIDDEN>(&self.values, VALUE_WEIGHTS.start + first));
        let value = 1.0 / (1.0 + (-dot(simd, hidden, outgoing[0]) - dot(simd, &second, outgoing[1])).exp());
        let (error, mut by_second) = (value - target, [0.0; HIDDEN]);
        add(simd, &mut self.gradients[VALUE_WEIGHTS.start..], hidden, error);
        add(simd, &mut self.gradients[VALUE_WEIGHTS.start + HIDDEN..], &second, error);
        add(simd, &mut by_second, outgoing[1], error);
        let by_second = gated(simd, by_second, &second, UNCLIPPED);
        add(simd, &mut self.gradients[SECOND_BIASES.start..], &by_second, 1.0);
        let mut by_hidden = self.layers.second.backward(simd, hidden, &by_second, &mut self.gradients);
        add(simd, &mut by_hidden, outgoing[0], error);
        let divergence = |share: f32, guess: f32| share * ((share + 1e-6) / (guess + 1e-6)).ln();
        (divergence(target, value) + divergence(1.0 - target, 1.0 - value), by_hidden)
    }

    /// Both passes of the policy head. It leaves each candidate with the gradient by its logit, and returns the loss
    /// and its gradients by the generated weights.
    #[inline(always)]
    fn policy_head<S: Simd>(
        &mut self,
        simd: S,
        generated: &[f32; LANES],
        recent: [Option<Point>; 2],
        best: Point,
    ) -> (f32, [f32; LANES]) {
        let (mut highest, mut total, mut loss, mut by_generated) = (f32::MIN, 0.0, 0.0, [0.0; LANES]);
        for spot in &mut self.spots {
            if let Some(logit) = &mut spot.policy {
                let nearness = nearness_places(spot.point, recent).map(|place| self.values[place]).sum::<f32>();
                *logit = dot(simd, &spot.clipped, generated) + nearness;
                highest = highest.max(*logit);
            }
        }
        for odds in self.spots.iter_mut().filter_map(|spot| spot.policy.as_mut()) {
            // The floor keeps the gradients from becoming subnormal, and slow.
            *odds = (*odds - highest).max(-30.0).exp();
            total += *odds;
        }
        for spot in &mut self.spots {
            if let Some(policy) = &mut spot.policy {
                let probability = *policy / total;
                *policy = POLICY_LOSS_WEIGHT * (probability - f32::from(spot.point == best));
                add(simd, &mut by_generated, &spot.clipped, *policy);
                nearness_places(spot.point, recent).for_each(|place| self.gradients[place] += *policy);
                if spot.point == best {
                    loss = -probability.ln();
                }
            }
        }
        (loss, by_generated)
    }

    #[inline(always)]
    fn backward_regions<S: Simd>(&mut self, simd: S, by_unit: &[f32; REGION_UNITS]) {
        for region in self.used_regions() {
            self.regions[region] = gated(simd, *by_unit, &self.regions[region], UNCLIPPED);
            add(simd, &mut self.gradients[REGION_THRESHOLDS.start..], &self.regions[region], -SUM_SCALE);
        }
        for tile in ones(self.used_tiles) {
            let mut by_mixed = [0.0; REGION_UNITS];
            for corner in CORNERS {
                add(simd, &mut by_mixed, &self.regions[tile - corner], SUM_SCALE);
            }
            self.tiles[tile] = self.layers.region.backward(simd, &self.tiles[tile], &by_mixed, &mut self.gradients);
        }
    }

    #[inline(always)]
    fn backward_points<S: Simd>(&mut self, simd: S, by_sum: &[f32; LANES], generated: &[f32; LANES]) {
        let (own, mut common, mut total) = (self.board.to_move as usize, [0.0; LANES], [0.0; LANES]);
        add(simd, &mut common, by_sum, SUM_SCALE);
        for spot in &self.spots {
            let (mut gradients, tile) = (common, &self.tiles[spot.tile]);
            add(simd, &mut gradients, generated, spot.policy.unwrap_or(0.0));
            add(simd, &mut gradients, part::<LOCAL_CHANNELS>(tile, 0), SUM_SCALE);
            add(simd, &mut gradients[CHANNELS..], part::<LOCAL_CHANNELS>(tile, LOCAL_CHANNELS), SUM_SCALE);
            let gradients = gated(simd, gradients, &spot.clipped, 1.0);
            add(simd, &mut total, &gradients, 1.0);
            for &place in &spot.rows[..spot.row_count] {
                let row = &mut self.rows.met[place].gradients;
                add(simd, &mut row[own], part::<CHANNELS>(&gradients, 0), 1.0);
                add(simd, &mut row[1 - own], part::<CHANNELS>(&gradients, CHANNELS), 1.0);
            }
        }
        for first in [0, CHANNELS] {
            add(simd, &mut self.gradients[THRESHOLDS.start..], part::<CHANNELS>(&total, first), -1.0);
        }
    }
}

#[inline(always)]
fn backward_kernel<V: Vector>(cpu: V::Cpu, model: &mut Model, sample: &Sample) -> Losses {
    let simd = V::token(cpu);
    let (mut pooled, mut biases, rule) = ([0.0; POOLED], [0.0; HIDDEN], sample.position.rule());
    pooled[..LANES].copy_from_slice(&model.forward_points(simd, sample));
    pooled[LANES..].copy_from_slice(&model.forward_regions(simd));
    let own = sample.position.to_move() as usize;
    for start in bias_starts(rule, own) {
        add(simd, &mut biases, part::<HIDDEN>(&model.values, start), 1.0);
    }
    let hidden = clipped(simd, model.layers.hidden.forward(simd, &pooled, biases), UNCLIPPED);
    let generated = model.layers.policy.forward(simd, &hidden, *part(&model.values, POLICY_BIASES.start));

    let (value, mut by_hidden) = model.value_head(simd, &hidden, sample.target.share());
    let mut losses = Losses { value, policy: 0.0 };
    if let Some(best) = sample.target.best {
        let (loss, by_generated) = model.policy_head(simd, &generated, sample.recent, best);
        add(simd, &mut model.gradients[POLICY_BIASES.start..], &by_generated, 1.0);
        add(
            simd,
            &mut by_hidden,
            &model.layers.policy.backward(simd, &hidden, &by_generated, &mut model.gradients),
            1.0,
        );
        losses.policy = loss;
    }
    let by_hidden = gated(simd, by_hidden, &hidden, UNCLIPPED);
    for start in bias_starts(rule, own) {
        add(simd, &mut model.gradients[start..], &by_hidden, 1.0);
    }
    let by_pooled = model.layers.hidden.backward(simd, &pooled, &by_hidden, &mut model.gradients);
    model.backward_regions(simd, part(&by_pooled, LANES));
    model.backward_points(simd, part(&by_pooled, 0), &generated);
    losses
}

#[inline(always)]
fn flush_kernel<V: Vector>(cpu: V::Cpu, model: &mut Model) {
    model.rows.flush(V::token(cpu), &mut model.gradients);
}

dispatch! { fn backward(model: &mut Model, sample: &Sample) -> Losses = backward_kernel::<_> }
dispatch! { fn flush(model: &mut Model) = flush_kernel::<_> }
