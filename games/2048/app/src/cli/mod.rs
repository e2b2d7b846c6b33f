//! `bitply 2048`.

mod analyse;
mod play;
mod playouts;
mod review;
mod run;
mod seeded;
mod solve;
mod standings;
mod tables;
mod train;

use anyhow::Context;
use bitply_2048::{Board, Game2048};
use bitply_arena::matches::Host;
use bitply_cli::Status;
use bitply_cli::catalog::{Execute, Hosting};
use bitply_cli::input::read_text;
use bitply_cli::options::Options;
use std::path::Path;

const BOARD_HELP: &str = "Rows of tile values from the top, as in 2,0,0,0/0,4,0,0/0,0,0,0/0,0,0,0, or - for stdin";
const PLAYER_HELP: &str = "\
Players, written NAME or NAME:KEY=VALUE,...:
  random
  greedy       the most points now
  montecarlo   ms, playouts, horizon
  mcts         ms, sims, leaf, playouts, horizon, epsilon, backup, c,
               scale, reuse, lazy, transpositions, threads, memory
  expectimax   ms, depth, cutoff, memory
  ntuple       weights, ms, depth, cutoff, memory, downgrade
  tables       path, ms, depth, cutoff, memory, probe

ms is the time for one move, as in expectimax:ms=1.";

#[derive(clap::Args)]
#[command(after_help = PLAYER_HELP)]
pub struct HostArgs {}

impl Hosting for HostArgs {
    fn host(&self, options: &Options, run: &dyn Fn(&Host) -> anyhow::Result<Status>) -> anyhow::Result<Status> {
        run(&Host::solo(&Game2048::new(options.simd), |outcome| outcome.score.into()))
    }
}

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Play the same seeded games with each player, and compare them
    #[command(after_help = PLAYER_HELP)]
    Run(run::Args),
    /// Play in the terminal, or watch a player
    #[command(after_help = PLAYER_HELP)]
    Play(play::Args),
    /// Play uniformly random games on the vector kernels
    Playouts(playouts::Args),
    /// Slide a board once, with no new tile. Exits 1 if nothing moves
    Move(analyse::MoveArgs),
    /// Show a player's move and each move's value. Exits 1 if the game is over
    #[command(after_help = PLAYER_HELP, visible_alias = "analyze", alias = "analyse")]
    Best(analyse::BestArgs),
    /// Grade each move of a recorded game, and list the worst
    #[command(after_help = PLAYER_HELP)]
    Review(review::Args),
    /// Build endgame tables, for the player tables
    Tables(tables::Args),
    /// Train an n-tuple network by self-play, for the player ntuple
    #[command(visible_alias = "learn")]
    Train(train::Args),
    /// Solve a small board exactly: the optimal mean score, and each move's value
    Solve(solve::Args),
    /// Play CodinGame's 2048, whose new tiles follow from a seed, and show each score beside its bound
    Seeded(seeded::Args),
}

impl Execute for Verb {
    fn execute(self, options: &Options) -> anyhow::Result<Status> {
        match self {
            Self::Run(args) => run::run(&args, options),
            Self::Play(args) => play::run(&args, options),
            Self::Playouts(args) => playouts::run(&args, options),
            Self::Move(args) => analyse::slide(&args, options),
            Self::Best(args) => analyse::best(&args, options),
            Self::Review(args) => review::run(&args, options),
            Self::Tables(args) => tables::run(&args, options),
            Self::Train(args) => train::run(&args, options),
            Self::Solve(args) => solve::run(&args, options),
            Self::Seeded(args) => seeded::run(&args, options),
        }
    }
}

fn read_board(argument: &str) -> anyhow::Result<Board> {
    match argument {
        "-" => read_text(Path::new(argument))?.parse().context("bad board on stdin"),
        _ => argument.parse().context("bad board"),
    }
}
