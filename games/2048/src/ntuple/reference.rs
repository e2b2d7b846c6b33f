//! Afterstate TD learning as it is usually written: a move of one game at a time, and a table for each tuple.
//!
//! This is the oracle of the tests and the first rung of the benchmark. It draws the same random numbers as the
//! kernels and adds in the same order, so the two learn the same weights to the last bit.

use super::coherence::Sums;
use super::interleaved::SNAPSHOT_INTERVAL;
use super::{Method, Plan};
use crate::{Board, Move};
use bitply_core::{Rng, Symmetry};
use std::collections::VecDeque;

#[derive(Clone, Copy)]
struct Weight {
    value: f32,
    sums: Sums,
}

pub(super) struct Learner {
    plan: Plan,
    method: Method,
    horizon: usize,
    /// For each tuple, the weights of one stage after another. All stages are open.
    tables: Vec<Vec<Weight>>,
    /// The tuple, the index and the sums of each weight in an update.
    touched: Vec<(usize, usize, Sums)>,
    pub moves: u64,
    pub scores: Vec<u32>,
}

struct Afterstate {
    board: Board,
    value: f32,
    error: f32,
}

pub(super) struct Episode {
    board: Board,
    visits: VecDeque<Afterstate>,
    path: Vec<Board>,
    score: Option<u32>,
    rng: Rng,
}

impl Episode {
    pub(super) fn new(mut rng: Rng) -> Self {
        Self { board: Board::new_game(&mut rng), visits: VecDeque::new(), path: Vec::new(), score: Some(0), rng }
    }
}

/// Calls `visit` with the tuple, the symmetry and the index of each of a board's weights.
fn for_each_index(plan: &Plan, board: Board, mut visit: impl FnMut(usize, usize, usize)) {
    let tiles = board.exponents().iter().fold(0, |tiles, exponent| tiles | 1 << exponent);
    let stage = plan.stages.0.iter().filter(|&&start| tiles >= start).count();
    let turned = Symmetry::ALL.map(|symmetry| board.transformed(symmetry).exponents());
    for (tuple, cells) in plan.tuples.0.iter().enumerate() {
        for (symmetry, exponents) in turned.iter().enumerate() {
            let digits = cells.iter().map(|&cell| usize::from(exponents[usize::from(cell)].min(15)));
            visit(tuple, symmetry, digits.fold(stage, |index, digit| 16 * index + digit));
        }
    }
}

impl Learner {
    pub(super) fn new(plan: &Plan, method: Method) -> Self {
        let weight = Weight { value: plan.optimism / (8 * plan.tuples.0.len()) as f32, sums: Sums::default() };
        let tables = plan.tuples.sizes().map(|size| vec![weight; size * plan.stages.count()]).collect();
        Self {
            plan: plan.clone(),
            method,
            horizon: method.horizon(),
            tables,
            touched: Vec::new(),
            moves: 0,
            scores: Vec::new(),
        }
    }

    /// In the order of a file.
    pub(super) fn weights(&self) -> impl Iterator<Item = f32> {
        self.tables.iter().flatten().map(|weight| weight.value)
    }

    #[cfg(feature = "unit-tests")]
    pub(super) fn weights_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.tables.iter_mut().flatten().map(|weight| &mut weight.value)
    }

    pub(super) fn value(&self, board: Board) -> f32 {
        let mut sums = [0.0; 4];
        for_each_index(&self.plan, board, |tuple, symmetry, index| {
            sums[symmetry % 4] += self.tables[tuple][index].value
        });
        (sums[0] + sums[1]) + (sums[2] + sums[3])
    }

    fn update_oldest(&mut self, visits: &mut VecDeque<Afterstate>) {
        let errors = visits.iter().rev().fold(0.0, |later, visit| later * self.method.lambda + visit.error);
        let Some(Afterstate { board, value, .. }) = visits.pop_front() else { return };
        let error = value + errors - self.value(board);
        let step = error * (self.method.rate / (8 * self.tables.len()) as f32);
        // A symmetric board has some weights twice. Both steps then go by the rate from before the first.
        self.touched.clear();
        for_each_index(&self.plan, board, |tuple, _, index| {
            self.touched.push((tuple, index, self.tables[tuple][index].sums))
        });
        for &(tuple, index, sums) in &self.touched {
            let weight = &mut self.tables[tuple][index];
            if self.method.coherence {
                weight.value += step * sums.rate();
                weight.sums = sums.with(error);
            } else {
                weight.value += step;
            }
        }
    }

    /// Makes one move of a game, or ends it and begins the next.
    pub(super) fn step(&mut self, episode: &mut Episode) {
        let slides = Move::ALL.into_iter().map(|mv| episode.board.slide(mv)).filter(|slide| slide.moved);
        let valued = slides.map(|slide| (slide, self.value(slide.board)));
        let totals = valued.map(|(slide, value)| (slide, value, slide.score as f32 + value));
        let best = totals.reduce(|best, next| if next.2 > best.2 { next } else { best });
        if let Some(last) = episode.visits.back_mut() {
            last.error = best.map_or(0.0, |(_, _, total)| total) - last.value;
        }
        let Some((slide, value, _)) = best else { return self.end(episode) };
        if episode.visits.len() == self.horizon {
            self.update_oldest(&mut episode.visits);
        }
        episode.visits.push_back(Afterstate { board: slide.board, value, error: 0.0 });
        episode.path.push(episode.board);
        episode.score = episode.score.map(|score| score + slide.score);
        episode.board = slide.board.random_spawn(&mut episode.rng).map_or(slide.board, |tile| slide.board.with(tile));
        self.moves += 1;
    }

    fn end(&mut self, episode: &mut Episode) {
        while !episode.visits.is_empty() {
            self.update_oldest(&mut episode.visits);
        }
        self.scores.extend(episode.score);
        let apart = SNAPSHOT_INTERVAL as usize;
        (episode.board, episode.score) =
            match (episode.path.len().div_ceil(apart) as f32 * self.method.restart) as usize {
                0 => (Board::new_game(&mut episode.rng), Some(0)),
                snapshot => (episode.path[snapshot * apart], None),
            };
        episode.path.clear();
    }
}
