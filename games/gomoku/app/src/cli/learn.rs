//! `gomoku learn`.

use super::BoardArgs;
use bitply_cli::options::{self, Options};
use bitply_cli::output::print;
use bitply_cli::training::TrainingArgs;
use bitply_cli::{Status, input};
use bitply_gomoku::{Learned, Learner, Rule, Weights};
use bitply_learn::Snapshot;
use serde_json::json;
use std::path::{Path, PathBuf};
use std::time::Duration;

#[derive(clap::Args)]
pub struct Args {
    /// How long to learn for
    #[arg(long, value_name = "S", value_parser = options::seconds, required_unless_present = "games")]
    seconds: Option<Duration>,
    /// How many games to learn from
    #[arg(long, short, value_name = "N", value_parser = options::count)]
    games: Option<u64>,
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
        let mut learner = Learner::new(rule, self.games.unwrap_or(u64::MAX));
        (learner.size, learner.time, learner.nodes) = (size, self.seconds, self.nodes);
        (learner.seed, learner.threads, learner.isa) = (options.seed, options.threads(), options.simd);
        learner.from = match claimed.is_resumed {
            true => Some(Weights::read(out)?),
            false => self.from.as_deref().map(read_weights).transpose()?,
        };
        self.training.warn_of_comma();

        let (learned, status) = claimed.drive(self.seconds, None, |driver| {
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
