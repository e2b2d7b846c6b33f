//! The verbs that every [`Playable`] game gets.

pub mod bench;
mod bench_network;
pub mod best;
pub mod check;
pub mod engine;
pub mod host;
pub mod learn;
pub mod matches;
pub mod perft;
pub mod play;
pub mod position;
pub mod run;
pub mod solve;

use crate::matches::ClockArgs;
use crate::options::Options;
use crate::{Status, completions, exit_code, league, serve, tune};
use anyhow::anyhow;
use bitply_arena::Playable;
use bitply_arena::playable::with_rules;
use bitply_search::Values;
use bitply_web::Page;
use clap::{ArgMatches, Args, CommandFactory, FromArgMatches, Subcommand};
use host::with_host;
use std::process::ExitCode;

#[derive(clap::Parser)]
struct Program {
    #[command(subcommand)]
    verb: Verb,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
#[group(skip)]
struct Rules {
    /// The game's own settings, as KEY=VALUE,...
    #[arg(long, global = true, value_name = "KEYS", default_value = "", hide_default_value = true)]
    rules: String,
}

#[derive(clap::Subcommand)]
enum Verb {
    /// Show a player's move, and what it thinks of the others. Exits 1 if the game is over
    #[command(visible_alias = "analyze", alias = "analyse")]
    Best(best::Args),
    /// Find the result of best play, for a game of two. Exits 3 if a limit is reached first
    Solve(solve::Args),
    /// Count the positions after each number of moves
    Perft(perft::Args),
    /// Play a match between players or engines, and tell which is stronger
    Match(matches::Args),
    #[command(about = league::ABOUT)]
    League {
        #[command(flatten)]
        args: league::Args,
        #[command(flatten)]
        clocks: ClockArgs,
    },
    #[command(about = tune::ABOUT)]
    Tune {
        #[command(flatten)]
        args: tune::Args,
        #[command(flatten)]
        clocks: ClockArgs,
    },
    /// Learn a network by self-play, for the key `weights` of alphabeta and puct
    #[command(alias = "train")]
    Learn(learn::Args),
    /// Play the same seeded games with each player, for a game of one
    Run(run::Args),
    /// Time the rules and every search on one thread
    Bench(bench::Args),
    /// Play in the terminal, or watch
    Play(play::Args),
    /// Serve a board to a browser on this computer
    Serve(serve::Args),
    /// Be a side of another program's match, over stdin and stdout
    Engine(engine::Args),
    /// Test the rules, their text and their fast paths on random games. Exits 1 if a check fails
    Check(check::Args),
    /// Print a script that completes the commands and flags in a shell
    Completions { shell: completions::Shell },
}

impl Verb {
    fn run<G: Playable>(self, Rules { rules }: &Rules, options: &Options) -> anyhow::Result<Status> {
        let game =
            &with_rules::<G>(rules, options.simd).map_err(|error| anyhow!("--rules {rules}: {}", error.cause()))?;
        match self {
            Self::Best(args) => args.run(game, options),
            Self::Solve(args) => args.run(game, options),
            Self::Perft(args) => args.run(game, options),
            Self::Match(args) => args.run(game, rules, options),
            Self::League { args, clocks } => with_host(game, rules, &clocks, &|host| args.run(host, options)),
            Self::Tune { args, clocks } => with_host(game, rules, &clocks, &|host| args.run(host, options)),
            Self::Learn(args) => args.run(game, options),
            Self::Run(args) => args.run(game, rules, options),
            Self::Bench(args) => args.run(game, options),
            Self::Play(args) => args.run(game, options),
            Self::Serve(args) => args.run(vec![Page::of::<G>()], rules, options),
            Self::Engine(args) => args.run::<G>(rules, options),
            Self::Check(args) => args.run(game, options),
            Self::Completions { shell } => completions::print(shell, program::<G>()),
        }
    }
}

fn program<G: Playable>() -> clap::Command {
    Program::command().name(G::NAME).about(format!("Play, analyse, solve and test {}", G::NAME))
}

/// The whole `main` of a game's program.
pub fn run<G: Playable>() -> ExitCode {
    let Program { verb, rules, options } =
        Program::from_arg_matches(&program::<G>().get_matches()).unwrap_or_else(|error| error.exit());
    exit_code(verb.run::<G>(&rules, &options))
}

/// The verbs that fit a game's number of players, less those that a [catalog](crate::catalog) has for all its games.
pub(crate) fn catalog_verbs<G: Playable>() -> Vec<clap::Command> {
    let fits = |verb: &&clap::Command| match verb.get_name() {
        "league" | "tune" | "bench" | "serve" | "completions" => false,
        "run" => G::Values::PLAYERS == 1,
        "learn" => G::FEATURES > 0,
        "solve" => G::Values::PLAYERS == 2,
        "match" | "engine" => G::Values::PLAYERS > 1,
        _ => true,
    };
    let with_rules =
        |verb: &clap::Command| Rules::augment_args(verb.clone()).about(verb.get_about().cloned().unwrap_or_default());
    Verb::augment_subcommands(clap::Command::new(G::NAME)).get_subcommands().filter(fits).map(with_rules).collect()
}

/// Runs the one of [`catalog_verbs`] that is the subcommand of these arguments.
pub(crate) fn run_catalog_verb<G: Playable>(arguments: &ArgMatches, options: &Options) -> anyhow::Result<Status> {
    let rules = Rules::from_arg_matches(arguments.subcommand().map_or(arguments, |(_, flags)| flags))?;
    Verb::from_arg_matches(arguments)?.run::<G>(&rules, options)
}
