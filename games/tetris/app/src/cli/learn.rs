//! `tetris learn`.

use super::read_program;
use bitply_arena::{Error, Output, Watcher};
use bitply_cli::options::{self, Options};
use bitply_cli::output::{complain, grouped, print};
use bitply_cli::training::TrainingArgs;
use bitply_cli::{Status, input};
use bitply_learn::{Column, Snapshot};
use bitply_tetris::{Learned, Learner};
use serde_json::json;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Args {
    /// How long to learn for
    #[arg(long, value_name = "S", value_parser = options::seconds)]
    seconds: Duration,
    #[command(flatten)]
    training: TrainingArgs,
    /// The most patterns
    #[arg(long, value_name = "N", default_value_t = Learner::MOST_PATTERNS)]
    patterns: usize,
    /// Start from this file, or from starter, small or best
    #[arg(long, value_name = "PROGRAM")]
    from: Option<PathBuf>,
}

/// The best program so far.
struct Best {
    learned: Learned,
    /// It is what the file holds. Writing it back would lose the comments.
    is_in_file: bool,
    /// It is empty, and the file was not.
    would_only_erase: bool,
}

impl Snapshot for Best {
    const COLUMNS: &[Column] = &[Column::drawn("estimated_lines", 1), Column::drawn("patterns", 0)];
    const SAVE_INTERVAL: Duration = Duration::ZERO;

    fn row(&self) -> Vec<Option<f64>> {
        vec![Some(self.learned.estimated_lines), Some(self.learned.program.patterns().len() as f64)]
    }

    fn summary(&self) -> String {
        let Learned { program, estimated_lines, .. } = &self.learned;
        format!("{} patterns, about {} lines a game", program.patterns().len(), grouped(*estimated_lines, 0))
    }

    fn save(&self, outputs: &[Output]) -> Result<(), Error> {
        if self.is_in_file || self.would_only_erase {
            return Ok(());
        }
        outputs[0].write(|out| write!(out, "{}", self.learned.program))
    }
}

impl Args {
    pub fn run(&self, options: &Options) -> anyhow::Result<Status> {
        let (claimed, out) = (self.training.claim::<Best>(&[])?, &self.training.out);
        let (is_resumed, had_contents) = (claimed.is_resumed, claimed.had_contents);
        let from = if is_resumed { Some(out) } else { self.from.as_ref() };
        let mut learner = Learner::new(self.seconds);
        learner.from = from.map(|from| read_program(from)).transpose()?.unwrap_or_default();
        anyhow::ensure!(
            !is_resumed || learner.from.patterns().len() <= self.patterns,
            "{0} has more than {1} patterns; to shrink it, give --from {0} and another --out",
            out.display(),
            self.patterns
        );
        (learner.patterns, learner.seed, learner.threads, learner.isa) =
            (self.patterns, options.seed, options.threads(), options.simd);

        let (best, status) = claimed.drive(Some(self.seconds), None, |driver| {
            let as_best = |learned: Learned, is_first: bool| Best {
                is_in_file: is_resumed && is_first,
                would_only_erase: had_contents && learned.program.patterns().is_empty(),
                learned,
            };
            let mut bests = 0;
            let learned = learner.learn(&|| driver.should_stop(), |learned| {
                bests += 1;
                driver.round(&as_best(learned.clone(), bests == 1));
                Ok(())
            })?;
            Ok(as_best(learned, bests == 1))
        })?;
        if best.would_only_erase && !best.is_in_file {
            complain(format!("no pattern was learned, so {} is left as it is", out.display()));
        }
        if options.json {
            let (patterns, lines) = (best.learned.program.patterns().len(), best.learned.estimated_lines);
            print(json!({ "file": input::name(out), "patterns": patterns, "estimated_lines": lines }))?;
        } else {
            print(format!("{}: {}", out.display(), best.summary()))?;
        }
        Ok(status)
    }
}
