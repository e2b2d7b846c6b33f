//! Training the NNUE by self-play. In each round the threads play games with the latest weights, while one of them
//! trains on the games of the round before.

mod model;
#[cfg(feature = "unit-tests")]
pub(crate) mod tests;
mod trainer;

use crate::selfplay::game::play;
use crate::weights::PATTERN_ROWS;
use crate::{Engine, Rule, Size, Weights};
use bitply_arena::{Error, Output, Watcher, grouped, spread};
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_learn::{Column, Snapshot, Stopper};
use bitply_search::{AlphaBetaConfig, Budget};
use std::sync::Mutex;
use std::time::Duration;
use trainer::{FINE_TUNING_RATE, FRESH_RATE, Trainer, random_weights};

const GAMES_PER_ROUND: u64 = 64;

/// The settings for learning. Learning ends with `time` or `games`, whichever comes first.
/// Without a time, one seed gives the same weights on any number of threads.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Learner {
    /// The rule of the games.
    pub rule: Rule,
    /// Their board.
    pub size: Size,
    /// The most games.
    pub games: u64,
    /// The most time.
    pub time: Option<Duration>,
    /// The nodes of each move's search.
    pub nodes: u64,
    /// The weights to start from, in place of random ones.
    pub from: Option<Weights>,
    /// The seed.
    pub seed: u64,
    /// The threads that play.
    pub threads: usize,
    /// The instruction set.
    pub isa: Isa,
}

/// What has been learned so far.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Learned {
    /// The weights.
    pub weights: Weights,
    /// The games played.
    pub games: u64,
    /// The positions learned from.
    pub positions: u64,
    /// The value loss on recent positions before they were trained on, in nats.
    pub value_loss: f32,
    /// The same for the policy loss.
    pub policy_loss: f32,
}

impl Snapshot for Learned {
    const COLUMNS: &[Column] = &[
        Column::listed("games", 0),
        Column::listed("positions", 0),
        Column::drawn("value_loss", 4),
        Column::drawn("policy_loss", 4),
    ];
    const SAVE_INTERVAL: Duration = Duration::ZERO;

    fn row(&self) -> Vec<Option<f64>> {
        let losses = [self.value_loss, self.policy_loss].map(|loss| (self.positions > 0).then_some(loss.into()));
        [[self.games, self.positions].map(|count| Some(count as f64)), losses].concat()
    }

    fn summary(&self) -> String {
        let [games, positions] = [self.games, self.positions].map(|count| grouped(count as f64, 0));
        let Self { value_loss, policy_loss, .. } = self;
        format!("{games} games, {positions} positions, value loss {value_loss:.4}, policy loss {policy_loss:.3}")
    }

    fn has_diverged(&self) -> bool {
        !self.weights.0.iter().all(|weight| weight.is_finite())
    }

    fn save(&self, outputs: &[Output]) -> Result<(), Error> {
        outputs[0].write(|out| out.write_all(&self.weights.to_bytes()))
    }
}

impl Learner {
    /// So many games on the rule's usual board, on one thread, starting from random weights.
    pub fn new(rule: Rule, games: u64) -> Self {
        let (size, isa) = (rule.usual_size(), Isa::best());
        Self { rule, size, games, time: None, nodes: 2_000, from: None, seed: 0, threads: 1, isa }
    }

    /// Learns until the end, or until the watcher says stop. `on_round` sees the weights after every round.
    pub fn learn(
        &self,
        watcher: &dyn Watcher,
        mut on_round: impl FnMut(&Learned) -> Result<(), Error>,
    ) -> Result<Learned, Error> {
        Error::check_count("nodes", self.nodes, 1_000_000)?;
        let is_interrupted = || watcher.should_stop();
        let (mut rng, stopper) = (Rng::new(self.seed), Stopper::start(self.time, &is_interrupted));
        let first = self.from.clone().unwrap_or_else(|| random_weights(&mut rng));
        let mut learned = Learned { weights: first.clone(), games: 0, positions: 0, value_loss: 0.0, policy_loss: 0.0 };
        let (trainer, mut samples) = (Mutex::new(Trainer::new(first, self.rule, self.isa, rng)), Vec::new());
        loop {
            let games = if stopper.should_stop() { 0 } else { GAMES_PER_ROUND.min(self.games - learned.games) };
            let progress = stopper.progress(learned.games, self.games);
            let rate = if self.from.is_some() { FINE_TUNING_RATE } else { FRESH_RATE } * (1.0 - 0.9 * progress);
            let (mut played, previous_round, trainer, learned_so_far) = (Vec::new(), &samples, &trainer, &learned);
            let make_worker = || {
                let mut engine = self.engine(&learned_so_far.weights);
                Ok(move |job: u64| match job.checked_sub(1) {
                    None => {
                        trainer.lock().expect("only this job takes it").learn(previous_round, rate);
                        Some(None)
                    }
                    Some(game) => (!stopper.should_stop()).then(|| {
                        let rng = &mut Rng::stream(self.seed, learned_so_far.games + game);
                        let budget = Budget::count(self.nodes);
                        Some((
                            game,
                            play(&mut engine, self.size, self.rule, budget, &|| false, self.isa, rng, |_, _| ()).0,
                        ))
                    }),
                })
            };
            spread(games + 1, self.threads, make_worker, |games| {
                played.extend(games.into_iter().flatten());
                Ok(())
            })?;
            played.sort_by_key(|game| game.0);
            let trainer = trainer.lock().expect("the round is over");
            learned.weights.clone_from(&trainer.averaged);
            if self.rule != Rule::Renju {
                // These games have no samples of a side with fouls, so it gets the rows of one without.
                let middle = PATTERN_ROWS.start.midpoint(PATTERN_ROWS.end);
                learned.weights.0.copy_within(PATTERN_ROWS.start..middle, middle);
            }
            learned.games += played.len() as u64;
            learned.positions = trainer.samples_seen;
            learned.value_loss = trainer.losses.value;
            learned.policy_loss = trainer.losses.policy;
            samples = played.into_iter().flat_map(|game| game.1).collect();
            on_round(&learned)?;
            if games == 0 {
                return Ok(learned);
            }
        }
    }

    fn engine(&self, weights: &Weights) -> Engine {
        let mut config = AlphaBetaConfig::default();
        config.memory = 128 * self.nodes as usize;
        let mut engine = Engine::new(config, self.isa).expect("one thread and a small table are always accepted");
        engine.set_weights(weights.clone());
        engine
    }
}
