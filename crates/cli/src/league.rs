//! The command `league`.

use crate::Status;
use crate::cluster::ClusterArgs;
use crate::matches::resumable;
use crate::options::{self, Options};
use crate::output::{grouped, interval, print, row, table, warn};
use crate::progress::{self, Progress};
use bitply_arena::league::{League, Rating};
use bitply_arena::matches::Host;
use serde_json::json;
use std::path::PathBuf;

/// Its line in the help.
pub const ABOUT: &str = "Rate many players together, by the games that tell most";

/// Its arguments.
#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The players, or a referee's bots. New ones join those of --out
    #[arg(value_name = "PLAYER", required_unless_present = "out")]
    players: Vec<String>,
    /// How many games to play, counted from when the last player joined
    #[arg(long, short, value_name = "N", default_value = "1000", value_parser = options::count, allow_negative_numbers = true)]
    games: u64,
    /// Append a line for each player and each finished round. The same command resumes the file
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    cluster: ClusterArgs,
}

impl Args {
    /// Plays the games and prints the table.
    pub fn run(&self, host: &Host, options: &Options) -> anyhow::Result<Status> {
        self.cluster.run(host, options, |host, threads| self.play(host, threads, options))
    }

    fn play(&self, host: &Host, threads: usize, options: &Options) -> anyhow::Result<Status> {
        let players = self.players.iter().map(|text| host.player(text)).collect::<Result<_, _>>()?;
        let mut league = League::new(players, self.games);
        league.seed = options.seed;
        league.threads = threads;
        league.out = resumable(&self.out)?;
        let standings = league.play(host, &Progress::start("games")?)?;
        if options.json {
            for rating in &standings.ratings {
                let mut object = json!(rating);
                object["warnings"] = json!(standings.warnings);
                print(object)?;
            }
        } else {
            let head = row!["player", "rating", "95% interval", "games", "lead over the next", "95% interval"];
            print(table(&Vec::from_iter([head].into_iter().chain(standings.ratings.iter().map(as_row)))))?;
        }
        warn(&standings.warnings);
        Ok(progress::status(standings.is_complete))
    }
}

fn as_row(rating: &Rating) -> Vec<String> {
    row![
        rating.player,
        // Adding zero turns -0 into 0.
        grouped(rating.rating.round() + 0.0, 0),
        interval(rating.rating_interval, 0),
        grouped(rating.games as f64, 0),
        rating.lead.map_or("-".to_owned(), |lead| grouped(lead, 0)),
        interval(rating.lead_interval, 0),
    ]
}
