//! `gomoku learn`.

use anyhow::{anyhow, ensure};
use bitply_arena::Output;
use bitply_cli::options::{self, Options};
use bitply_cli::output::print;
use bitply_cli::progress::status_saying;
use bitply_cli::training::{BudgetArgs, TrainingArgs};
use bitply_cli::{Status, input};
use bitply_gomoku::{Learned, Learner, Replay, Rule, Size, Weights};
use bitply_learn::Snapshot;
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    budget: BudgetArgs,
    /// With --resume: play no games, but train for so many passes over those that FILE.replay keeps
    #[arg(long, value_name = "N", value_parser = options::count, group = "BudgetArgs", requires = "resume")]
    #[arg(conflicts_with_all = ["seconds", "games", "force", "nodes", "rule", "size"])]
    epochs: Option<u64>,
    #[command(flatten)]
    training: TrainingArgs,
    /// Start from this file, or with the word shipped from the engine's own weights [default: random ones]
    #[arg(long, value_name = "WEIGHTS")]
    from: Option<PathBuf>,
    /// The nodes of each move's search
    #[arg(long, value_name = "N", default_value = "2000", value_parser = options::count)]
    nodes: u64,
    /// The rule, or several that the games take in turn, as in freestyle,renju [default: those of the run that is
    /// resumed, else freestyle]
    #[arg(long, short, value_name = "RULES", value_delimiter = ',')]
    rule: Vec<Rule>,
    /// The board, as in 15 or 15x20 [default: likewise, else 20 for freestyle and 15 for the others]
    #[arg(long, short, value_name = "N")]
    size: Option<Size>,
}

/// Retraining was interrupted.
#[derive(Debug, thiserror::Error)]
#[error("retraining is of use only at its end, so the files stay as they were")]
struct Abandoned;

fn read_weights(path: &Path) -> anyhow::Result<Weights> {
    Ok(if path == "shipped" { Weights::shipped() } else { Weights::read(path)? })
}

impl Args {
    fn boards(&self, replay: &Replay) -> Vec<(Rule, Size)> {
        let latest = replay.latest_boards();
        let with_size =
            |rule: Rule| (rule, latest.iter().find(|board| board.0 == rule).map_or(rule.usual_size(), |board| board.1));
        let boards = match (self.rule.is_empty(), latest.is_empty()) {
            (false, _) => self.rule.iter().copied().map(with_size).collect(),
            (true, false) => latest.to_vec(),
            (true, true) => vec![with_size(Rule::default())],
        };
        boards.into_iter().map(|(rule, size)| (rule, self.size.unwrap_or(size))).collect()
    }

    pub fn run(&self, options: &Options) -> anyhow::Result<Status> {
        let (out, games) = (&self.training.out, self.training.out.with_added_extension("replay"));
        let claimed = self.training.claim::<Learned>(std::slice::from_ref(&games))?;
        // Going on from the output itself is no reason to drop the games that taught it.
        let keeps_games = claimed.is_resumed || self.from.as_ref().is_some_and(|from| Output::is_same_file(from, out));
        let replay = match keeps_games && games.metadata().is_ok_and(|found| found.len() > 0) {
            true => Replay::read(&games).map_err(|cause| {
                anyhow!("{}: {cause}; move it away to go on from the weights alone", input::name(&games))
            })?,
            false => Replay::default(),
        };
        ensure!(self.epochs.is_none() || replay.games() > 0, "{} has no games to train on", input::name(&games));
        let mut learner = Learner::new(Rule::default(), self.budget.games());
        (learner.boards, learner.time, learner.nodes) = (self.boards(&replay), self.budget.seconds, self.nodes);
        (learner.seed, learner.threads, learner.isa) = (options.seed, options.threads(), options.simd);
        learner.from = match claimed.is_resumed && claimed.had_contents {
            true => Some(Weights::read(out)?),
            false => self.from.as_deref().map(read_weights).transpose()?,
        };
        self.training.warn_of_comma();

        let outcome = claimed.drive(self.budget.seconds, None, |driver| match self.epochs {
            Some(epochs) => {
                let show = |done: f32| driver.status(format!("{:.1} of {epochs} epochs", done * epochs as f32));
                Ok(learner.retrain(replay, epochs, driver, show)?.ok_or(Abandoned)?)
            }
            None => Ok(learner.learn(replay, driver, |learned| {
                driver.round(learned);
                Ok(())
            })?),
        });
        let (learned, status) = match outcome {
            Err(error) if error.is::<Abandoned>() => return Ok(status_saying(false, &error.to_string())),
            outcome => outcome?,
        };
        if options.json {
            let Learned { replay, value_loss, policy_loss, .. } = learned;
            print(json!({
                "file": input::name(out), "games": replay.games(), "positions": replay.positions(),
                "value_loss": value_loss, "policy_loss": policy_loss,
            }))?;
        } else {
            print(format!("{}: {}", out.display(), learned.summary()))?;
        }
        Ok(status)
    }
}
