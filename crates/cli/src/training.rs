//! The flags and the files that every learner has.

use crate::options;
use crate::output::complain;
use crate::progress::Progress;
use crate::{Status, files, progress};
use bitply_arena::{Output, Replace, Watcher};
use bitply_learn::{CHART, Curve, Driver, Files, Reporter, Snapshot};
use std::path::PathBuf;
use std::time::Duration;

/// When a learner that plays games stops. Given both, whichever comes first.
#[derive(clap::Args)]
#[group(required = true, multiple = true)]
pub struct BudgetArgs {
    /// How long to learn for
    #[arg(long, value_name = "S", value_parser = options::seconds, allow_negative_numbers = true)]
    pub seconds: Option<Duration>,
    /// How many games to learn from
    #[arg(long, short, value_name = "N", value_parser = options::count, allow_negative_numbers = true)]
    games: Option<u64>,
}

impl BudgetArgs {
    /// The most games, which without a limit is `u64::MAX`.
    pub fn games(&self) -> u64 {
        self.games.unwrap_or(u64::MAX)
    }
}

/// Where a learner keeps its work.
#[derive(clap::Args)]
#[group(skip)]
pub struct TrainingArgs {
    /// Where to save what is learned
    #[arg(long, short, value_name = "FILE")]
    pub out: PathBuf,
    /// Go on from FILE, if it exists
    #[arg(long, conflicts_with = "force")]
    resume: bool,
    /// Replace FILE if it exists, and what the learner keeps beside it
    #[arg(long)]
    force: bool,
    /// Write the learning curve, a row a second
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Draw the learning curve
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// The time between saves [default: the learner's own]
    #[arg(long, value_name = "S", value_parser = options::seconds, allow_negative_numbers = true)]
    save_every: Option<Duration>,
}

/// A run whose files are claimed.
pub struct Claimed<'a> {
    args: &'a TrainingArgs,
    files: Files,
    /// Whether the output held anything.
    pub had_contents: bool,
    /// Whether it goes on from that, or from a file beside it.
    pub is_resumed: bool,
}

impl TrainingArgs {
    /// Fails before any learning if a file cannot be written or may not be replaced. The learner saves to the output,
    /// and to the files `beside` it.
    pub fn claim<S: Snapshot>(&self, beside: &[PathBuf]) -> anyhow::Result<Claimed<'_>> {
        let paths = Vec::from_iter([&self.out].into_iter().chain(beside).chain(&self.csv).chain(&self.svg));
        let after = |place: usize| &paths[place + 1..];
        let mut outputs = vec![files::claim_resumable(&self.out, self.resume || self.force, after(0))?];
        let had_contents = outputs[0].has_contents();
        for path in beside {
            outputs.push(files::claim_resumable(path, self.resume || self.force, after(outputs.len()))?);
        }
        let is_resumed = self.resume && outputs.iter().any(Output::has_contents);
        let of_this_run = Replace::Nothing.unless_forced(is_resumed || self.force);
        let csv = self.csv.as_ref().map(|path| files::claim(path, of_this_run, &self.svg)).transpose()?;
        let svg = self.svg.as_ref().map(|path| files::claim(path, CHART.unless_forced(self.force), &paths[..0]));
        let files = Files { outputs, curve: Curve::new(S::COLUMNS), csv, svg: svg.transpose()? };
        if self.resume && !is_resumed {
            complain(format!("{} holds nothing yet, so learning starts anew", self.out.display()));
        }
        Ok(Claimed { args: self, files, had_contents, is_resumed })
    }

    /// Warns if the output could not be a player's `weights`.
    pub fn warn_of_comma(&self) {
        if self.out.to_string_lossy().contains(',') {
            complain(format!("a player cannot name {} until it is renamed without a comma", self.out.display()));
        }
    }
}

impl Claimed<'_> {
    /// Runs a learner under a progress bar and Ctrl-C, and saves the state that it ends in. `seconds_before` is the
    /// time of its earlier learning, if its files keep that.
    pub fn drive<S: Snapshot>(
        mut self,
        time: Option<Duration>,
        seconds_before: Option<f64>,
        learn: impl FnOnce(&Driver) -> anyhow::Result<S>,
    ) -> anyhow::Result<(S, Status)> {
        if let Some(csv) = self.files.csv.as_ref().filter(|csv| self.is_resumed && csv.has_contents()) {
            self.files.curve = Curve::read(S::COLUMNS, csv.path(), seconds_before)?;
        }
        let progress = Progress::timed(time)?;
        let driver = Driver::new(self.files, time, self.args.save_every, &progress);
        let learned = learn(&driver)?;
        let is_interrupted = progress.should_stop();
        driver.finish(&learned)?;
        drop(progress);
        let otherwise = "what was learned so far is saved, and --resume goes on from it";
        Ok((learned, progress::status_saying(!is_interrupted, otherwise)))
    }
}

impl Reporter for Progress {
    fn status(&self, summary: String) {
        self.say(summary);
    }

    fn warn(&self, warning: String) {
        self.hidden_while(|| complain(warning));
    }
}
