//! The verb `run`.

use crate::options::{self, Options};
use crate::output::{grouped, interval, print, row, table, to_stdout, warn};
use crate::progress::{self, Progress};
use crate::{Status, comparison, files, input};
use anyhow::ensure;
use bitply_arena::playable::{Solo, SoloOutcome, SoloStanding};
use bitply_arena::{Playable, PlayerSpec, RUN_CSV, Results, Run, SoloGame};
use bitply_search::Values;
use std::path::PathBuf;

/// Its arguments.
#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// One or more players, in one flag or in several
    #[arg(long = "player", short, value_name = "PLAYER", required = true, num_args = 1..)]
    players: Vec<String>,
    /// How many games each player plays
    #[arg(long, short, value_name = "N", default_value = "100", value_parser = options::count, allow_negative_numbers = true)]
    games: u64,
    /// Append a line for each finished game. The same command resumes the file
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Export every game as CSV: to FILE, or with none to stdout in place of the tables
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    csv: Option<PathBuf>,
    /// Replace the CSV's FILE even if it is not an earlier export
    #[arg(long, requires = "csv")]
    force: bool,
}

impl Args {
    /// Plays the games and prints each player's scores. `rules` are the keys that the game was made with.
    pub fn run<G: Playable>(&self, game: &G, rules: &str, options: &Options) -> anyhow::Result<Status> {
        ensure!(G::Values::PLAYERS == 1, "{} has {} players; compare players by `match`", G::NAME, G::Values::PLAYERS);
        let mut solo = Solo::new(game.clone());
        solo.rules = rules.to_owned();
        self.play(&solo, options, |results| report(results, options))
    }

    /// Plays the games of any [`SoloGame`], and writes the files. `report` prints the results, unless the CSV goes to stdout.
    pub fn play<G: SoloGame>(
        &self,
        game: &G,
        options: &Options,
        report: impl FnOnce(&Results<G::Outcome>) -> anyhow::Result<()>,
    ) -> anyhow::Result<Status> {
        let csv_to_stdout = self.csv.as_deref().is_some_and(input::is_stdin);
        ensure!(!(csv_to_stdout && options.json), "--json and --csv cannot share stdout; give --csv a file");
        ensure!(
            !self.out.as_deref().is_some_and(input::is_stdin),
            "--out needs a file to resume from; for stdout, use --csv"
        );
        let players: Vec<PlayerSpec> = self.players.iter().map(|text| text.parse()).collect::<Result<_, _>>()?;
        let needed = players.iter().flat_map(PlayerSpec::files).chain(self.out.clone());
        let csv = self.csv.as_deref().filter(|_| !csv_to_stdout);
        let csv = csv.map(|csv| files::claim(csv, RUN_CSV.unless_forced(self.force), needed)).transpose()?;

        let mut run = Run::new(players, self.games);
        run.seed = options.seed;
        run.threads = options.threads();
        run.out = self.out.clone();
        let results = run.play(game, &Progress::start("games")?)?;
        // An interrupted run does not replace an earlier export with a part of one.
        if let Some(csv) = csv.filter(|csv| results.is_complete() || !csv.has_contents()) {
            csv.write(|out| results.write_csv(out))?;
        }
        if csv_to_stdout { to_stdout(|out| results.write_csv(out)) } else { report(&results) }?;
        warn(&results.warnings());
        Ok(progress::status(results.is_complete()))
    }
}

fn report(results: &Results<SoloOutcome>, options: &Options) -> anyhow::Result<()> {
    if options.json {
        return results.standings().iter().try_for_each(|(_, standing)| print(results.describe(standing)));
    }
    let mut scores = vec![row!["player", "games", "mean score", "95% interval", "median", "sd"]];
    let mut compared = vec![comparison::heading("mean score")];
    let [lowest, highest] = results.range();
    let decimals = if highest - lowest < 100.0 { 3 } else { 0 };
    for (_, SoloStanding { player, score, differences, .. }) in results.standings() {
        let [mean, median, sd] = [score.mean, score.median, score.sd].map(|number| grouped(number, decimals));
        scores.push(row![
            player,
            grouped(score.count as f64, 0),
            mean,
            interval(score.interval(), decimals),
            median,
            sd
        ]);
        compared.extend(comparison::rows_with(&player, &differences, decimals));
    }
    let tables = [scores, compared].into_iter().filter(|rows| rows.len() > 1).map(|rows| table(&rows));
    print(Vec::from_iter(tables).join("\n\n"))
}
