//! `gomoku selfplay`.

use super::BoardArgs;
use crate::options::{self, Options};
use crate::output::{grouped, print};
use crate::progress::{self, Progress};
use crate::{Status, input};
use anyhow::ensure;
use bitply::gomoku::{GameFile, Rule, SelfPlay};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// alphabeta or puct, with any keys
    #[arg(long, short, value_name = "PLAYER", default_value = "alphabeta:nodes=2000,memory=1")]
    player: String,
    /// How many games the file should have
    #[arg(long, short, value_name = "N", value_parser = options::count)]
    games: u64,
    /// Where to write the positions, as a NumPy file. It always holds the finished games
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// Go on after the last game in FILE, if it exists
    #[arg(long)]
    resume: bool,
    /// Replace FILE if it exists
    #[arg(long, conflicts_with = "resume")]
    force: bool,
    #[command(flatten)]
    board: BoardArgs,
}

impl Args {
    pub fn run(&self, options: &Options) -> anyhow::Result<Status> {
        let player = self.player.parse()?;
        input::check_output(&self.out, &input::weights_of(&player))?;
        let (name, is_free) = (input::name(&self.out), self.resume || self.force || !self.out.exists());
        ensure!(is_free, "{name} exists; give another name, --resume or --force");
        let (size, rule) = self.board.size_and_rule(Rule::default());
        let selfplay = SelfPlay::new(&player, size, rule, options.seed, options.simd)?;
        let mut file = GameFile::open(&self.out, size, rule, self.force)?;
        selfplay.fill(&mut file, self.games, options.threads(), &Progress::start("games")?)?;
        if options.json {
            print(json!({ "file": name, "games": file.games(), "positions": file.positions() }))?;
        } else {
            let [games, positions] = [file.games(), file.positions()].map(|count| grouped(count as f64, 0));
            print(format!("{name}: {games} games, {positions} positions"))?;
        }
        Ok(progress::status_saying(file.games() >= self.games, "the finished games are kept, and --resume goes on"))
    }
}
