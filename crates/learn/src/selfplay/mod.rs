//! Learns an [NNUE](bitply_nn::nnue) for any game of two, by self-play.
//!
//! Each round, all threads play games with the latest network and then train on the replay buffer. Now and then the
//! network is rated against earlier ones, and it is accepted unless it loses to the last that was.

mod checkpoint;
mod games;
mod gumbel;
mod model;
mod optimiser;
mod rating;
mod record;
mod replay;

pub use games::opening;
pub use record::Record;

use crate::tensors::Reader;
use crate::{Column, Error, Snapshot, Stopper};
use bitply_arena::playable::{Traits, check_features};
use bitply_arena::{Output, Playable, Watcher};
use bitply_core::Rng;
use bitply_core::hash::combine;
use bitply_core::simd::Isa;
use bitply_nn::nnue::{Identity, Layout, Nnue, NnueEvaluator, fingerprint};
use checkpoint::{Checkpoint, OPPONENTS};
use games::SelfPlayer;
use model::{dequantise, quantise, random_parameters};
use optimiser::{Optimiser, SHARDS, State};
use rayon::prelude::*;
use replay::Replay;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// A round has games for about so many positions.
const ROUND_POSITIONS: f64 = 16_000.0;
/// The samples of a minibatch.
const BATCH: usize = 1024;
/// How often a position is trained on, on average.
const REPLAY_RATIO: usize = 8;
/// A default width keeps the file within this, which leaves 60,000 characters of a bundle to the code.
const BUNDLE_BYTES: usize = 75_000;
const WIDEST_DEFAULT: usize = 256;
/// A network that is this many Elo behind the accepted one, for certain, has diverged.
const DIVERGED_ELO: f64 = 100.0;
/// The gating match against the weights that a run resumed from goes on until its result is clear, or this many pairs.
const MOST_GATING_PAIRS: u64 = 400;
/// The random games on which the rules and the features are checked first.
const CHECKED_GAMES: u64 = 50;

/// The limits and resources of [`Learner::train`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Training {
    /// It ends after this many more games.
    pub games: u64,
    /// Or after this long.
    pub time: Option<Duration>,
    /// Of each move's search.
    pub nodes: u64,
    /// The learning rate at the start. It falls in a straight line, to nearly nothing at the end.
    pub rate: f32,
    /// With no time, one seed gives the same weights on any number of threads and any instruction set.
    pub seed: u64,
    /// They all play, and up to four train.
    pub threads: usize,
    /// The instruction set.
    pub isa: Isa,
}

impl Training {
    /// This many games on one thread, with seed 0.
    pub fn games(games: u64) -> Self {
        Self { games, time: None, nodes: 48, rate: 0.004, seed: 0, threads: 1, isa: Isa::best() }
    }
}

/// A network with all that its training needs.
pub struct Learner<G: Playable> {
    game: G,
    /// Of a random game.
    length: f64,
    optimiser: Optimiser,
    replay: Replay<G>,
    record: Record,
    /// As in a [`Checkpoint`]. It is never empty.
    accepted: Vec<(f64, Nnue)>,
    origin: Origin,
}

/// Where the last accepted network came from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Random,
    Resumed,
    Learned,
}

/// Where the checkpoint of a weight file is: beside it, with `.checkpoint` added to its name.
pub fn checkpoint_path(weights: &Path) -> PathBuf {
    weights.with_added_extension("checkpoint")
}

/// Fails with what a game lacks. Otherwise gives the length of a random game.
fn require_learnable<G: Playable>(game: &G) -> Result<f64, Error> {
    Layout::new(G::FEATURES, G::MOVE_NUMBERS, 64).map_err(|cause| Error::Setting(cause.to_owned()))?;
    if let Some((name, failure)) =
        check_features(game, CHECKED_GAMES, 0).into_iter().find_map(|it| Some((it.name, it.failure?)))
    {
        return Err(Error::Setting(format!("the game fails the check of {name}: {failure}")));
    }
    let traits = Traits::of(game);
    let refusal = "learning is for two players who take turns, without chance or rewards";
    traits.is_duel().then_some(traits.length.max(1.0)).ok_or_else(|| Error::Setting(refusal.to_owned()))
}

impl<G: Playable> Learner<G> {
    /// From random weights. Without a `width` it takes the widest up to 256 whose file is within 75 KB, or else 64.
    pub fn new(game: &G, width: Option<usize>, seed: u64) -> Result<Self, Error> {
        let length = require_learnable(game)?;
        let layout = |width: usize| Layout::new(G::FEATURES, G::MOVE_NUMBERS, width);
        let fits = |width: &usize| layout(*width).is_ok_and(|layout| layout.bytes() <= BUNDLE_BYTES);
        let width = width.or((64..=WIDEST_DEFAULT).rev().find(fits)).unwrap_or(64);
        let layout = layout(width).map_err(|cause| Error::Setting(cause.to_owned()))?;
        let fingerprint = fingerprint(game, &game.start(&mut Rng::new(0)));
        let parameters = random_parameters(layout, &mut Rng::new(seed));
        let network = quantise(&Identity { game: G::NAME.to_owned(), fingerprint }, layout, &parameters);
        Ok(Self::at(game, length, Checkpoint::of(parameters, network), Origin::Random))
    }

    /// Goes on from a weight file, and from [its checkpoint](checkpoint_path). Either may be missing.
    pub fn resume(game: &G, weights: &Path) -> Result<Self, Error> {
        let (length, path) = (require_learnable(game)?, checkpoint_path(weights));
        let refusal = |path: &Path, cause: String| Error::File { path: path.to_owned(), cause };
        let check = |path: &Path, network: &Nnue| {
            let evaluator = NnueEvaluator::new(game, &game.start(&mut Rng::new(0)), network.clone(), None);
            evaluator.map(drop).map_err(|cause| refusal(path, cause.to_string()))
        };
        let has_contents = |path: &Path| path.metadata().is_ok_and(|file| file.len() > 0);
        let read = || Nnue::read(weights, G::NAME).map_err(Error::from).and_then(|it| check(weights, &it).map(|()| it));
        if !has_contents(&path) {
            let network = read()?;
            return Ok(Self::at(game, length, Checkpoint::of(dequantise(&network), network), Origin::Resumed));
        }
        let network = has_contents(weights).then(read).transpose()?;
        let advised = |cause: io::Error| {
            refusal(&path, format!("{cause}; remove it to go on from the weights alone, with a new curve"))
        };
        let found = Reader::open(&path).and_then(checkpoint::read).map_err(advised)?;
        // A kill between the two writes leaves a weight file that is one of the earlier networks.
        if network.is_some_and(|network| found.accepted.iter().all(|entry| entry.1 != network)) {
            let cause = format!("it is the checkpoint of other weights than {}", weights.display());
            return Err(refusal(&path, format!("{cause}; move one away to go on from the other")));
        }
        found.accepted.iter().try_for_each(|entry| check(&path, &entry.1))?;
        Ok(Self::at(game, length, found, Origin::Resumed))
    }

    fn at(game: &G, length: f64, Checkpoint { state, record, accepted }: Checkpoint, origin: Origin) -> Self {
        let optimiser = Optimiser::new(accepted[accepted.len() - 1].1.layout(), state);
        Self { game: game.clone(), length, optimiser, replay: Replay::new(), record, accepted, origin }
    }

    /// The last network that was accepted.
    pub fn network(&self) -> &Nnue {
        &self.accepted[self.accepted.len() - 1].1
    }

    /// The figures of all its learning.
    pub fn record(&self) -> &Record {
        &self.record
    }

    fn latest(&self) -> Nnue {
        quantise(self.network().identity(), self.network().layout(), &self.optimiser.state.averaged)
    }

    fn evaluator(&self, network: Nnue, isa: Isa) -> Result<NnueEvaluator<G>, Error> {
        Ok(NnueEvaluator::new(&self.game, &self.game.start(&mut Rng::new(0)), network, Some(isa))?)
    }

    /// Learns until the games or the time run out, or the watcher says stop, and then rates the result. `between` is
    /// called after every round but the last.
    pub fn train(
        &mut self,
        training: &Training,
        watcher: &dyn Watcher,
        mut between: impl FnMut(&Self),
    ) -> Result<(), Error> {
        bitply_arena::Error::check_count("nodes", training.nodes, 1_000_000)?;
        bitply_arena::Error::check_count("threads", training.threads as u64, 1024)?;
        if !(training.rate > 0.0 && training.rate <= 1.0) {
            return Err(Error::Setting(format!("the rate must be above 0 and at most 1, not {}", training.rate)));
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(training.threads).build();
        let pool = pool.map_err(|cause| bitply_arena::Error::Threads(io::Error::other(cause)))?;
        let is_interrupted = || watcher.should_stop();
        let (stopper, before, mut rate) = (Stopper::start(training.time, &is_interrupted), self.record, training.rate);
        let round_games = (ROUND_POSITIONS / self.length).clamp(64.0, 1_024.0) as u64;
        loop {
            let done = self.record.games - before.games;
            let scheduled = rate * (1.0 - 0.98 * stopper.progress(done, training.games));
            pool.install(|| self.round(training, round_games.min(training.games - done), scheduled, &stopper))?;
            if self.has_diverged() {
                return Err(Error::Diverged);
            }
            let is_over = self.record.games - before.games >= training.games || stopper.should_stop();
            self.record.seconds = before.seconds + stopper.elapsed().as_secs_f64();
            if self.record.is_rating_due(round_games) || is_over && self.record.games > self.record.rated_games {
                let is_rolled_back = pool.install(|| self.rate(training))?;
                rate *= if is_rolled_back { 0.5 } else { 1.0 };
            }
            if is_over {
                return Ok(());
            }
            between(self);
        }
    }

    fn round(&mut self, training: &Training, games: u64, rate: f32, stopper: &Stopper) -> Result<(), Error> {
        let (network, first) = (self.evaluator(self.latest(), training.isa)?, self.record.games);
        let play = |player: &mut SelfPlayer<G>, number: u64| {
            player.play(self.length, &mut Rng::stream(training.seed, number), stopper)
        };
        let make_player = || SelfPlayer::new(&self.game, &network, training.nodes);
        let played: Vec<_> = (first..first + games).into_par_iter().map_init(make_player, play).flatten().collect();
        let before = self.record.positions;
        self.record.games += played.len() as u64;
        for sample in played.into_iter().flatten() {
            self.record.positions += 1;
            self.replay.add(sample, self.record.positions);
        }
        // After a resume the buffer starts empty, and a network that is already good would overfit a small one.
        if self.replay.len() < (self.record.positions as usize / 10).clamp(1, 200_000) {
            return Ok(());
        }
        for _ in 0..((self.record.positions - before) as usize * REPLAY_RATIO).div_ceil(BATCH) {
            if stopper.should_stop() {
                break;
            }
            let seed = combine(!training.seed, self.optimiser.state.steps + self.record.games);
            let losses = self.optimiser.step(training.isa, rate, BATCH, &|shard, show| {
                self.replay.draw(&self.game, BATCH / SHARDS, &mut Rng::stream(seed, shard as u64), show);
            });
            self.record.add_losses(losses, self.optimiser.state.steps);
        }
        Ok(())
    }

    /// Gating: rates the latest network and accepts it, unless it loses to the last that was. If it is far worse,
    /// training is rolled back to that one, and this says so.
    fn rate(&mut self, training: &Training) -> Result<bool, Error> {
        let (latest, pairs) = (self.latest(), self.record.rating_pairs());
        self.record.rated_games = self.record.games;
        if latest == *self.network() {
            return Ok(false);
        }
        let (own, mut results) = (self.evaluator(latest.clone(), training.isa)?, Vec::new());
        for (age, (rating, network)) in self.accepted.iter().rev().enumerate() {
            let (other, seed) = (self.evaluator(network.clone(), training.isa)?, self.record.games + age as u64);
            let play = |pairs| rating::play_pairs(&self.game, [&own, &other], pairs, self.length, seed);
            let mut result = play(0..if age == 0 { pairs } else { pairs / 4 });
            let is_extended = age == 0 && self.origin == Origin::Resumed;
            while is_extended && result.pairs() < MOST_GATING_PAIRS && !rating::is_clear(&result) {
                let more = play(result.pairs()..result.pairs() + pairs);
                result.0.iter_mut().zip(more.0).for_each(|(count, more)| *count += more);
            }
            results.push((*rating, result));
        }
        let against_last = &results[0].1;
        if self.origin == Origin::Random || against_last.score() >= Some(0.5) {
            self.record.elo = rating::performance(&results);
            self.accepted.push((self.record.elo, latest));
            self.accepted.drain(..self.accepted.len().saturating_sub(OPPONENTS));
            self.origin = Origin::Learned;
        } else if rating::lead(against_last)[1] < -DIVERGED_ELO {
            self.optimiser.state = State::new(dequantise(self.network()));
            return Ok(true);
        }
        Ok(false)
    }
}

impl<G: Playable> Snapshot for Learner<G> {
    const COLUMNS: &[Column] = Record::COLUMNS;
    const SAVE_INTERVAL: Duration = Duration::from_secs(10);

    fn seconds(&self) -> Option<f64> {
        Some(self.record.seconds)
    }

    fn row(&self) -> Vec<Option<f64>> {
        self.record.row()
    }

    fn summary(&self) -> String {
        self.record.to_string()
    }

    fn has_diverged(&self) -> bool {
        !self.optimiser.state.averaged.iter().all(|value| value.is_finite())
    }

    /// The outputs are the weights and their checkpoint. A learner that has not trained at all replaces nothing.
    fn save(&self, outputs: &[Output]) -> Result<(), bitply_arena::Error> {
        if self.origin == Origin::Random && self.optimiser.state.steps == 0 && outputs[0].has_contents() {
            return Ok(());
        }
        outputs[1].write(|out| checkpoint::write(out, &self.optimiser.state, &self.record, &self.accepted))?;
        outputs[0].write(|out| out.write_all(&self.network().to_bytes()))
    }
}
