//! `tetris learn`.

use super::read_program;
use crate::options::{self, Options};
use crate::output::{grouped, print};
use crate::progress::{self, Progress};
use crate::{Status, input};
use bitply::arena::{Watcher, write_atomically};
use bitply::tetris::{Learned, Learner};
use serde_json::json;
use std::fs::File;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Args {
    /// How long to learn for
    #[arg(long, value_name = "S", value_parser = options::seconds)]
    seconds: Duration,
    /// Where to write the program. It always holds the best so far. What was there is kept as FILE.bak
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// The most patterns
    #[arg(long, value_name = "N", default_value_t = Learner::MOST_PATTERNS)]
    patterns: usize,
    /// Start from this file, or from starter, small or best
    #[arg(long, value_name = "PROGRAM")]
    from: Option<PathBuf>,
}

impl Args {
    pub fn run(&self, options: &Options) -> anyhow::Result<Status> {
        input::check_output(&self.out, [])?;
        let mut learner = Learner::new(self.seconds);
        learner.from = self.from.as_deref().map(read_program).transpose()?.unwrap_or_default();
        (learner.patterns, learner.seed, learner.threads, learner.isa) =
            (self.patterns, options.seed, options.threads(), options.simd);

        let summary = |learned: &Learned| {
            format!(
                "{} patterns, about {} lines a game",
                learned.program.patterns().len(),
                grouped(learned.estimated_lines, 0)
            )
        };
        // The first programs are weak, and what they replace may have taken hours.
        let (backup, mut is_first) = (self.out.with_added_extension("bak"), true);
        let progress = Progress::timed(self.seconds)?;
        let learned = learner.learn(&|| progress.should_stop(), |learned| {
            progress.say(summary(learned));
            if std::mem::take(&mut is_first) && self.out.exists() {
                write_atomically(&backup, |out| io::copy(&mut File::open(&self.out)?, out).map(drop))?;
            }
            write_atomically(&self.out, |out| write!(out, "{}", learned.program))
        })?;
        let is_interrupted = progress.should_stop();
        drop(progress);
        if options.json {
            let patterns = learned.program.patterns().len();
            print(
                json!({ "file": input::name(&self.out), "patterns": patterns, "estimated_lines": learned.estimated_lines }),
            )?;
        } else {
            print(format!("{}: {}", self.out.display(), summary(&learned)))?;
        }
        Ok(progress::status_saying(!is_interrupted, "the best program so far is kept"))
    }
}
