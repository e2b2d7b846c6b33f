//! Training the NNUE by self-play. In each round the threads play games with the latest weights, while one of them
//! trains on the games of the round before.

mod dense;
mod model;
mod replay;
mod rows;
#[cfg(feature = "unit-tests")]
pub(crate) mod tests;
mod trainer;

pub use replay::Replay;

use crate::selfplay::game::play;
use crate::{Engine, Rule, Size, Weights};
use bitply_arena::{Error, Output, Watcher, grouped, spread};
use bitply_core::Rng;
use bitply_core::simd::Isa;
use bitply_learn::{Column, Snapshot, Stopper};
use bitply_search::Budget;
use std::sync::Mutex;
use std::time::Duration;
use trainer::{BATCH, Trainer};

const GAMES_PER_ROUND: u64 = 64;
/// The replay ratio: how often a sample is trained on, on average.
const REPLAY_RATIO: u64 = 12;
/// Batches are drawn from this newest share of all samples, as older ones come from weaker play.
const REPLAY_SHARE: f64 = 0.7;
const LEAST_WINDOW: u64 = 50_000;
/// The learning rate at the start, from random weights. It falls to a tenth. A run that goes on from earlier ones gets
/// the share of it that its games will be of all games.
const FRESH_RATE: f32 = 0.004;
/// The same for fine-tuning. At the full rate, a short run makes the weights worse.
const FINE_TUNING_RATE: f32 = 0.0003;
/// With fewer samples than this, retraining given weights has a lower rate in proportion, so that they forget little.
const AMPLE_SAMPLES: f32 = 2e6;

/// The settings for learning. Learning ends with `time` or `games`, whichever comes first.
/// Without a time, one seed gives the same weights on any number of threads.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Learner {
    /// The rules and boards, which the games take in turn.
    pub boards: Vec<(Rule, Size)>,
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
    /// The games of this run and of those that it went on from.
    pub replay: Replay,
    /// The value loss on recent positions before they were trained on, in nats.
    pub value_loss: Option<f32>,
    /// The same for the policy loss. Both are `None` until this run has played a game.
    pub policy_loss: Option<f32>,
}

impl Snapshot for Learned {
    const COLUMNS: &[Column] = &[
        Column::listed("games", 0),
        Column::listed("positions", 0),
        Column::drawn("value_loss", 4),
        Column::drawn("policy_loss", 4),
    ];
    const SAVE_INTERVAL: Duration = Duration::from_secs(10);

    fn row(&self) -> Vec<Option<f64>> {
        let losses = [self.value_loss, self.policy_loss].map(|loss| loss.map(f64::from));
        [[self.replay.games(), self.replay.positions()].map(|count| Some(count as f64)), losses].concat()
    }

    fn summary(&self) -> String {
        let [games, positions] = [self.replay.games(), self.replay.positions()].map(|count| grouped(count as f64, 0));
        let losses = self.value_loss.zip(self.policy_loss);
        let losses = losses.map(|(value, policy)| format!(", value loss {value:.4}, policy loss {policy:.3}"));
        format!("{games} games, {positions} positions{}", losses.unwrap_or_default())
    }

    fn has_diverged(&self) -> bool {
        !self.weights.values.iter().all(|weight| weight.is_finite())
    }

    /// The weights, and the games if there is a second output.
    fn save(&self, outputs: &[Output]) -> Result<(), Error> {
        outputs[0].write(|out| out.write_all(&self.weights.to_bytes()))?;
        outputs[1..].iter().try_for_each(|output| output.write(|out| self.replay.write(out)))
    }
}

impl Learner {
    /// So many games on the rule's usual board, on one thread, starting from random weights.
    pub fn new(rule: Rule, games: u64) -> Self {
        let (boards, isa) = (vec![(rule, rule.usual_size())], Isa::best());
        Self { boards, games, time: None, nodes: 2_000, from: None, seed: 0, threads: 1, isa }
    }

    fn start(&self, mut replay: Replay) -> (Trainer, Learned) {
        replay.is_fine_tuning = self.from.is_some() && (replay.is_fine_tuning || replay.games() == 0);
        let trainer = Trainer::new(self.from.as_ref(), self.isa, Rng::stream(!self.seed, replay.games()));
        let weights = self.from.clone().unwrap_or_else(|| trainer.weights());
        (trainer, Learned { weights, replay, value_loss: None, policy_loss: None })
    }

    /// Learns until the end, or until the watcher says stop. It also trains on the games of `replay`, and adds its own.
    /// `on_round` sees the state after every round.
    pub fn learn(
        &self,
        replay: Replay,
        watcher: &dyn Watcher,
        mut on_round: impl FnMut(&Learned) -> Result<(), Error>,
    ) -> Result<Learned, Error> {
        Error::check_count("nodes", self.nodes, 1_000_000)?;
        Error::check_count("boards", self.boards.len() as u64, 1_000)?;
        let is_interrupted = || watcher.should_stop();
        let (stopper, first_game) = (Stopper::start(self.time, &is_interrupted), replay.games());
        let (trainer, mut learned) = self.start(replay);
        learned.replay.boards = self.boards.clone();
        let (trainer, mut new_games) = (Mutex::new(trainer), 0);
        loop {
            let done = learned.replay.games() - first_game;
            let games = if stopper.should_stop() { 0 } else { GAMES_PER_ROUND.min(self.games - done) };
            let progress = stopper.progress(done, self.games);
            let new_share = match (learned.replay.is_fine_tuning, &self.from) {
                (true, _) => 0.0,
                (false, Some(_)) => done as f32 / (done as f32 + progress * first_game as f32).max(1.0),
                (false, None) => 1.0,
            };
            let rate = (FRESH_RATE * new_share).max(FINE_TUNING_RATE) * (1.0 - 0.9 * progress);
            let (mut played, trainer, Learned { weights, replay, .. }) = (Vec::new(), &trainer, &learned);
            let make_worker = || {
                let mut engine = self.engine(weights);
                Ok(move |job: u64| match job.checked_sub(1) {
                    None => {
                        train(&mut trainer.lock().expect("only this job takes it"), replay, new_games, rate);
                        Some(None)
                    }
                    Some(game) => (!stopper.should_stop()).then(|| {
                        let (number, budget) = (replay.games() + game, Budget::count(self.nodes));
                        let (rule, size) = self.boards[(number % self.boards.len() as u64) as usize];
                        let rng = &mut Rng::stream(self.seed, number);
                        Some((game, play(&mut engine, size, rule, budget, &|| false, self.isa, rng, |_, _| ()).0))
                    }),
                })
            };
            spread(games + 1, self.threads, make_worker, |games| {
                played.extend(games.into_iter().flatten());
                Ok(())
            })?;
            played.sort_by_key(|game| game.0);
            if new_games > 0 {
                let trainer = trainer.lock().expect("the round is over");
                learned.weights = trainer.weights();
                learned.value_loss = Some(trainer.losses.value);
                learned.policy_loss = Some(trainer.losses.policy);
            }
            new_games = played.len();
            played.into_iter().for_each(|game| learned.replay.add(game.1));
            on_round(&learned)?;
            if games == 0 {
                return Ok(learned);
            }
        }
    }

    /// Plays no games, but makes so many passes over those of `replay`, on one thread. The learning rate starts high
    /// and falls to nothing, so the weights are good only at the end. If the watcher says stop, there are none.
    /// `on_step` is told the share that is done.
    pub fn retrain(
        &self,
        replay: Replay,
        epochs: u64,
        watcher: &dyn Watcher,
        mut on_step: impl FnMut(f32),
    ) -> Result<Option<Learned>, Error> {
        Error::check_count("epochs", epochs, 1_000)?;
        let (mut trainer, mut learned) = self.start(replay);
        let samples = learned.replay.kept();
        let ample = if learned.replay.is_fine_tuning { (samples as f32 / AMPLE_SAMPLES).min(1.0) } else { 1.0 };
        let steps = (epochs * samples).div_ceil(BATCH);
        for step in 0..steps {
            if watcher.should_stop() {
                return Ok(None);
            }
            trainer.step(&learned.replay, samples, FRESH_RATE * ample * (1.0 - step as f32 / steps as f32));
            on_step((step + 1) as f32 / steps as f32);
        }
        learned.weights = trainer.weights();
        Ok(Some(learned))
    }

    fn engine(&self, weights: &Weights) -> Engine {
        let mut config = Engine::default_config();
        config.memory = 128 * self.nodes as usize;
        let mut engine = Engine::new(config, self.isa).expect("one thread and a small table are always accepted");
        engine.set_weights(weights.clone());
        engine
    }
}

/// Trains for a number of steps in proportion to the samples of the `new_games`, which are the last of `replay`.
fn train(trainer: &mut Trainer, replay: &Replay, new_games: usize, rate: f32) {
    let new_samples: usize = replay.newest(new_games).map(|game| game.samples().count()).sum();
    let window = ((replay.positions() as f64 * REPLAY_SHARE) as u64).max(LEAST_WINDOW);
    trainer.measure(replay.newest(new_games));
    for _ in 0..(new_samples as u64 * REPLAY_RATIO).div_ceil(BATCH) {
        trainer.step(replay, window, rate);
    }
}
