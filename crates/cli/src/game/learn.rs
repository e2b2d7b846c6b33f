//! The verb `learn`.

use crate::options::{self, Options};
use crate::output::{complain, grouped, print};
use crate::training::{BudgetArgs, TrainingArgs};
use crate::{Status, input};
use anyhow::{bail, ensure};
use bitply_arena::Playable;
use bitply_learn::selfplay::{Learner, Record, Training, checkpoint_path};
use serde_json::json;

/// Its arguments.
#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    training: TrainingArgs,
    /// The accumulator's length, a multiple of 64 [default: the most up to 256 whose file is within 75 KB]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// The simulations of each move in self-play
    #[arg(long, value_name = "N", value_parser = options::count, default_value_t = Training::games(0).nodes)]
    nodes: u64,
    /// The learning rate at the start, which falls to nearly nothing at the end
    #[arg(long, value_name = "R", default_value_t = Training::games(0).rate, allow_negative_numbers = true)]
    rate: f32,
}

impl Args {
    /// Learns, and prints how far it came.
    pub fn run<G: Playable>(&self, game: &G, options: &Options) -> anyhow::Result<Status> {
        if const { G::FEATURES == 0 } {
            bail!("{} has no features for a network to learn from; give it Game::FEATURES and Game::features", G::NAME);
        }
        let out = &self.training.out;
        let claimed = self.training.claim::<Learner<G>>(&[checkpoint_path(out)])?;
        let mut learner =
            if claimed.is_resumed { Learner::resume(game, out) } else { Learner::new(game, self.width, options.seed) }?;
        let (width, bytes) = (learner.network().layout().width(), learner.network().to_bytes().len());
        ensure!(self.width.is_none_or(|wanted| wanted == width), "{} has the width {width}", out.display());
        self.training.warn_of_comma();
        let mut training = Training::games(self.budget.games());
        training.time = self.budget.seconds;
        training.nodes = self.nodes;
        training.rate = self.rate;
        training.seed = options.seed;
        training.threads = options.threads();
        training.isa = options.simd;

        let (before, first, had_contents) = (*learner.record(), learner.network().clone(), claimed.had_contents);
        let (learner, status) = claimed.drive(self.budget.seconds, Some(before.seconds), |driver| {
            learner.train(&training, driver, |learner| driver.round(learner))?;
            Ok(learner)
        })?;
        if *learner.network() == first {
            let result = if had_contents { "is as it was" } else { "holds the weights that the run started from" };
            complain(format!(
                "no better network was learned, so {} {result}; take longer, or a lower --rate",
                out.display()
            ));
        }
        let record @ &Record { seconds, games, positions, elo, value_loss, policy_loss, .. } = learner.record();
        if options.json {
            print(json!({
                "file": input::name(out), "bytes": bytes, "width": width, "seconds": seconds, "games": games,
                "positions": positions, "elo": elo, "value_loss": value_loss, "policy_loss": policy_loss,
            }))?;
        } else {
            print(format!("{}: {} bytes; {record}", out.display(), grouped(bytes as f64, 0)))?;
        }
        Ok(status)
    }
}
