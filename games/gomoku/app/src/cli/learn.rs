//! `gomoku learn`.

use super::BoardArgs;
use bitply_cli::options::{self, Options};
use bitply_cli::output::print;
use bitply_cli::training::{BudgetArgs, TrainingArgs};
use bitply_cli::{Status, input};
use bitply_gomoku::{Learned, Learner, Rule, Weights};
use bitply_learn::Snapshot;
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    training: TrainingArgs,
    /// Start from this file, or with the word shipped from the engine's own weights [default: random ones]
    #[arg(long, value_name = "WEIGHTS")]
    from: Option<PathBuf>,
    /// The nodes of each move's search
    #[arg(long, value_name = "N", default_value = "2000", value_parser = options::count)]
    nodes: u64,
    #[command(flatten)]
    board: BoardArgs,
}

fn read_weights(path: &Path) -> anyhow::Result<Weights> {
    Ok(if path == "shipped" { Weights::shipped() } else { Weights::read(path)? })
}

impl Args {
    pub fn run(&self, options: &Options) -> anyhow::Result<Status> {
        let (claimed, out) = (self.training.claim::<Learned>(&[])?, &self.training.out);
        let (size, rule) = self.board.size_and_rule(Rule::default());
        let mut learner = Learner::new(rule, self.budget.games());
        (learner.size, learner.time, learner.nodes) = (size, self.budget.seconds, self.nodes);
        (learner.seed, learner.threads, learner.isa) = (options.seed, options.threads(), options.simd);
        learner.from = match claimed.is_resumed {
            true => Some(Weights::read(out)?),
            false => self.from.as_deref().map(read_weights).transpose()?,
        };
        self.training.warn_of_comma();

        let (learned, status) = claimed.drive(self.budget.seconds, None, |driver| {
            Ok(learner.learn(driver, |learned| {
                driver.round(learned);
                Ok(())
            })?)
        })?;
        if options.json {
            let Learned { games, positions, value_loss, policy_loss, .. } = learned;
            let file = input::name(out);
            print(
                json!({ "file": file, "games": games, "positions": positions, "value_loss": value_loss, "policy_loss": policy_loss }),
            )?;
        } else {
            print(format!("{}: {}", out.display(), learned.summary()))?;
        }
        Ok(status)
    }
}
