//! Learns a program by imitating BCTS, in rounds as in DAgger: sample the fields that the program meets, label every
//! placement on them with the teacher's regret, and improve each piece's decision list.

mod explore;
mod grow;
mod improve;
pub(crate) mod list;
mod samples;
mod sketch;

use crate::matcher::Matcher;
use crate::matcher::tables::Tables;
use crate::{Field, Piece, Program, lint};
use bitply_arena::{Error, spread};
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_learn::Stopper;
use explore::{Levels, VisitCounts, explore};
use improve::{Task, improve, weakest};
use list::Rule;
use samples::{BATCH, Batch, prepare};
use std::sync::Mutex;
use std::time::{Duration, Instant};

const FIRST_ROUND: Duration = Duration::from_millis(50);
const LONGEST_ROUND: Duration = Duration::from_secs(30);
/// Rounds lengthen until the time holds this many.
const ROUNDS: u32 = 25;
/// The time for sampling, as a part of the time for improving.
const SAMPLING: f64 = 0.4;
/// A program whose first estimate is within this factor of the best gets a second.
const REESTIMATE_MARGIN: f64 = 1.05;
/// About 1 GB of samples.
const MOST_BATCHES: usize = 384;
/// The pieces, longest job first, with their parts of the time. More shapes need more patterns.
const SHARES: [(Piece, f64); 7] = [
    (Piece::T, 0.2),
    (Piece::J, 0.2),
    (Piece::L, 0.2),
    (Piece::S, 0.125),
    (Piece::Z, 0.125),
    (Piece::I, 0.1),
    (Piece::O, 0.05),
];

/// The settings for learning.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Learner {
    /// How long to learn for.
    pub time: Duration,
    /// The most patterns in the result, up to [`MOST_PATTERNS`](Self::MOST_PATTERNS).
    pub patterns: usize,
    /// The program to start from.
    pub from: Program,
    /// Chooses the pieces. The result also depends on the clock.
    pub seed: u64,
    /// The most bytes for samples. It never takes more than about 1 GB.
    pub memory: usize,
    /// The threads to use.
    pub threads: usize,
    /// The instruction set.
    pub isa: Isa,
}

/// The best program so far.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Learned {
    /// The program.
    pub program: Program,
    /// An estimate of its mean lines. The best of several estimates tends to be high.
    pub estimated_lines: f64,
}

impl Learner {
    /// As many patterns as the matcher's tables hold.
    pub const MOST_PATTERNS: usize = 3_500;

    /// From no patterns, on one thread.
    pub fn new(time: Duration) -> Self {
        let (patterns, from) = (Self::MOST_PATTERNS, Program::default());
        Self { time, patterns, from, seed: 0, memory: usize::MAX, threads: 1, isa: Isa::best() }
    }

    /// Learns until the time is up or `should_stop` says so. `on_better` gets each program that is the best so far.
    pub fn learn(
        &self,
        should_stop: &(dyn Fn() -> bool + Sync),
        mut on_better: impl FnMut(&Learned) -> Result<(), Error>,
    ) -> Result<Learned, Error> {
        Error::check_count("patterns", self.patterns as u64, Self::MOST_PATTERNS as u64)?;
        Error::check_count(
            "patterns to start from",
            self.from.patterns.len().max(1) as u64,
            Self::MOST_PATTERNS as u64,
        )?;
        let (stopper, mut state) = (Stopper::start(Some(self.time), should_stop), State::new(self, should_stop));
        let (mut best, mut round): (Option<Learned>, _) = (None, FIRST_ROUND.min(self.time / 4));
        loop {
            let (began, program) = (Instant::now(), state.program());
            let matcher = Matcher::new(&program, self.isa);
            let visits = state.sample(&matcher)?;
            let sampling = began.elapsed();
            let beats = |best: &Option<Learned>, lines: f64| {
                best.as_ref().is_none_or(|best| !should_stop() && lines > best.estimated_lines)
            };
            if beats(&best, REESTIMATE_MARGIN * visits.mean_lines()) && program.patterns.len() <= self.patterns {
                // The best of many noisy estimates is biased upward, so a fresh and more precise one decides.
                let estimated_lines = state.estimate(&matcher)?;
                if beats(&best, estimated_lines) {
                    on_better(best.insert(Learned { program, estimated_lines }))?;
                }
            }
            // The last program must be sampled too, to be judged.
            let left = stopper.left();
            if let Some(best) = best.take_if(|_| should_stop() || left < 2 * sampling) {
                return Ok(best);
            }
            let spare = left.saturating_sub(sampling);
            round = round.max(sampling);
            state.improve(if spare < round * 3 / 2 { spare } else { round })?;
            round = round.mul_f64(1.15).min(self.time / ROUNDS).min(LONGEST_ROUND).max(round);
            if spare > round {
                state.resize(round.as_secs_f64() * SAMPLING / sampling.as_secs_f64());
            }
        }
    }
}

/// The results of numbered jobs, in no fixed order.
fn gather<T: Send>(jobs: usize, threads: usize, job: impl Fn(u64) -> Option<T> + Sync) -> Result<Vec<T>, Error> {
    let mut all = Vec::new();
    let collect = |results| {
        all.extend(results);
        Ok(())
    };
    spread(jobs as u64, threads, || Ok(&job), collect)?;
    Ok(all)
}

struct State<'a> {
    learner: &'a Learner,
    should_stop: &'a (dyn Fn() -> bool + Sync),
    rng: Rng,
    batches: Vec<Batch>,
    levels: Levels,
    /// By piece.
    lists: [Vec<Rule>; 7],
}

impl<'a> State<'a> {
    fn new(learner: &'a Learner, should_stop: &'a (dyn Fn() -> bool + Sync)) -> Self {
        let lists = Piece::ALL.map(|piece| learner.from.of(piece).map(|(_, pattern)| Rule::of(pattern)).collect());
        let levels = std::array::from_fn(|height| height.saturating_sub(8) as u32 / 2);
        Self {
            learner,
            should_stop,
            rng: Rng::new(learner.seed),
            batches: vec![Batch::new(), Batch::new()],
            levels,
            lists,
        }
    }

    fn program(&self) -> Program {
        let mut program = Program { patterns: self.lists.iter().flatten().map(Rule::pattern).collect() };
        lint(&program, self.learner.isa).into_iter().rev().for_each(|(dead, _)| _ = program.patterns.remove(dead));
        program
    }

    fn resize(&mut self, factor: f64) {
        let wanted = (self.batches.len() as f64 * factor.min(2.0)).round() as usize;
        self.batches.resize_with(wanted.min(self.learner.memory / Batch::BYTES).clamp(2, MOST_BATCHES), Batch::new);
    }

    fn sample(&mut self, matcher: &Matcher) -> Result<VisitCounts, Error> {
        let (&Learner { threads, isa, .. }, seed) = (self.learner, self.rng.next_u64());
        let batches = Vec::from_iter(self.batches.iter_mut().map(Mutex::new));
        let visits = VisitCounts::sum(&gather(batches.len(), threads, |number| {
            let batch = &mut batches[number as usize].lock().ok().filter(|_| number == 0 || !(self.should_stop)())?;
            let visits = explore(isa, matcher, &self.levels, &mut Rng::stream(seed, number), &mut batch.fields);
            prepare(isa, batch);
            Some(visits)
        })?);
        self.levels = visits.levels();
        Ok(visits)
    }

    fn estimate(&mut self, matcher: &Matcher) -> Result<f64, Error> {
        let (&Learner { threads, isa, .. }, seed) = (self.learner, self.rng.next_u64());
        let parts = gather((4 * self.batches.len()).min(MOST_BATCHES / 2), threads, |number| {
            let (rng, fields) = (&mut Rng::stream(seed, number), &mut vec![Field::EMPTY; BATCH]);
            (number == 0 || !(self.should_stop)()).then(|| explore(isa, matcher, &self.levels, rng, fields))
        })?;
        Ok(VisitCounts::sum(&parts).mean_lines())
    }

    fn improve(&mut self, time: Duration) -> Result<(), Error> {
        let (&Learner { threads, isa, .. }, seed, quotas) = (self.learner, self.rng.next_u64(), self.quotas());
        let end = Instant::now() + time;
        let job = |number: u64| {
            let ((piece, share), should_stop) = (SHARES[number as usize], self.should_stop);
            let deadline = end.min(Instant::now() + time.mul_f64(share * threads.min(20) as f64));
            let (rules, most_rules) = (&self.lists[piece as usize], quotas[piece as usize]);
            let task = Task { piece, batches: &self.batches, rules, most_rules, deadline, should_stop };
            Some((piece, improve(isa, &task, &mut Rng::stream(seed, number))))
        };
        gather(SHARES.len(), threads, job)?.into_iter().for_each(|(piece, rules)| self.lists[piece as usize] = rules);
        Ok(())
    }

    /// Divides the pattern limit among the pieces. Once it is reached, some goes from the list with the weakest rule to
    /// the one whose weakest rule is best.
    fn quotas(&self) -> [usize; 7] {
        let (mut quotas, room) = (self.lists.each_ref().map(Vec::len), self.learner.patterns);
        let margin =
            |piece: &usize| weakest(&self.lists[*piece]).map_or(f64::MAX, |place| self.lists[*piece][place].worth);
        let mut neediest = [0, 1, 2, 3, 4, 5, 6];
        neediest.sort_by(|a, b| margin(b).total_cmp(&margin(a)));
        let total: usize = quotas.iter().sum();
        if total > room {
            quotas = quotas.map(|quota| quota * room / total);
        } else if total == room && margin(&neediest[0]) > 1.5 * margin(&neediest[6]) {
            quotas[neediest[6]] -= quotas[neediest[6]].div_ceil(25);
        }
        let spare = room - quotas.iter().sum::<usize>();
        for (rank, piece) in neediest.into_iter().enumerate() {
            quotas[piece] = (quotas[piece] + (spare + 6 - rank) / 7).min(Tables::MOST_PATTERNS.max(quotas[piece]));
        }
        quotas
    }
}
