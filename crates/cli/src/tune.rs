//! The command `tune`.

use crate::cluster::ClusterArgs;
use crate::matches::{self, resumable};
use crate::options::{self, Options};
use crate::output::{grouped, print, warn};
use crate::{Status, progress};
use bitply_arena::matches::{Host, Score, Sprt};
use bitply_arena::tune::{Param, Tuned, Tuning};
use progress::Progress;
use serde_json::json;
use std::path::PathBuf;

/// Its line in the help.
pub const ABOUT: &str = "Tune a player's constants by SPSA, and test the result against the start";
const COLUMN: usize = 10;

/// Its arguments.
#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A player or a referee's bot, with {NAME} for each parameter, as in mcts:sims=1000,c={c}
    player: String,
    /// A number to tune, as in c=1:0:3. Add :int for a whole number
    #[arg(long = "param", value_name = "NAME=START:LOW:HIGH", required = true, num_args = 1..)]
    params: Vec<Param>,
    /// How many games to tune by. A larger number extends --out
    #[arg(long, short, value_name = "N", default_value = "10000", value_parser = options::count, allow_negative_numbers = true)]
    games: u64,
    /// The games of the result against the start [default: a fifth of --games, from 24 to 2,400, or 100,000 with --sprt]
    #[arg(long, value_name = "N", value_parser = options::count, allow_negative_numbers = true)]
    match_games: Option<u64>,
    /// End that match when it is known whether the result leads by ELO0 or by ELO1. Exits 3 if the games run out first
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Append a line for each finished round. The same command resumes the file
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    cluster: ClusterArgs,
}

impl Args {
    /// Tunes, showing the parameters as they move, and then plays the match.
    pub fn run(&self, host: &Host, options: &Options) -> anyhow::Result<Status> {
        self.cluster.run(host, options, |host, threads| self.play(host, threads, options))
    }

    fn play(&self, host: &Host, threads: usize, options: &Options) -> anyhow::Result<Status> {
        let mut tuning = Tuning::new(&self.player, self.params.clone(), self.games);
        tuning.match_games = self.match_games.or(self.sprt.map(|_| 100_000)).unwrap_or(tuning.match_games);
        tuning.sprt = self.sprt;
        tuning.seed = options.seed;
        tuning.threads = threads;
        tuning.out = resumable(&self.out)?;

        let (progress, heading) = (Progress::start("games")?, std::sync::Once::new());
        let show = |games: u64, values: &[f64]| {
            if options.json {
                return print(json!({ "games": games, "params": tuning.describe(values) }));
            }
            heading.call_once(|| {
                _ = print(self.line("games", |param, _| param.name().to_owned()));
                _ = print(self.line("0", |param, _| param.start().to_string()));
            });
            print(self.line(&grouped(games as f64, 0), |_, place| values[place].to_string()))
        };
        // An error in printing shows again at the result, and must not cut the games short.
        let tuned = tuning.play(host, &progress, &|games, values| progress.hidden_while(|| _ = show(games, values)))?;
        drop(progress);
        warn(&tuned.warnings);
        if !options.json {
            let what = if tuned.test.is_some() { "result" } else { "so far" };
            print(format!("{}\n\n{}", self.line(what, |_, place| tuned.values[place].to_string()), tuned.player))?;
        }

        let watcher = Progress::start("games")?;
        let score = tuned.test.as_ref().map(|test| test.play_on(host, &watcher)).transpose();
        drop(watcher);
        // The parameters are told even if the match fails.
        let played = score.as_ref().ok().and_then(Option::as_ref);
        if options.json {
            print(self.last_object(&tuning, &tuned, played))?;
        } else if let Some(score) = played {
            let sign = if host.seats() == 1 { ", where the difference says how the start does" } else { "" };
            print(format!("\nagainst the start, on fresh seeds{sign}:\n\n{}", matches::text(score, host)))?;
        }
        let Some(score) = score? else { return Ok(progress::status(false)) };
        warn(&score.warnings());
        Ok(matches::status(&score))
    }

    /// A row of a table that is printed as it grows, so its columns have fixed widths.
    fn line(&self, first: &str, cell: impl Fn(&Param, usize) -> String) -> String {
        let cells =
            self.params.iter().enumerate().map(|(place, param)| {
                format!("  {:>width$}", cell(param, place), width = COLUMN.max(param.name().len()))
            });
        format!("{first:COLUMN$}{}", String::from_iter(cells))
    }

    fn last_object(&self, tuning: &Tuning, tuned: &Tuned, score: Option<&Score>) -> serde_json::Value {
        let sample = score.map(Score::sample).unwrap_or_default();
        json!({
            "params": tuning.describe(&tuned.values), "player": tuned.player, "start": tuned.start,
            "elo": sample.elo(), "elo_interval": sample.elo_interval(), "match": score.map(Score::objects),
            "warnings": tuned.warnings,
        })
    }
}
