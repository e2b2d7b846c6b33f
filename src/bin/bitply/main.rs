//! The `bitply` command line.

mod bundle;
mod catalog;
mod guard;
mod new;

use bitply::cli::options::Options;
use bitply::cli::{Status, completions, exit_code};
use catalog::CATALOG;
use clap::{ArgMatches, Args, FromArgMatches, Subcommand};
use std::process::ExitCode;

/// The commands that belong to no game.
#[derive(Subcommand)]
enum Tool {
    /// Check that a compiled function is still vector code. Exits 1 if it is not
    Guard(guard::Args),
    /// Print a script that completes bitply's commands and flags in a shell
    Completions { shell: completions::Shell },
    /// Turn a bot and the libraries that it uses into one source file for a contest
    Bundle(bundle::Args),
    /// Start a crate for your own game, with a command line, a page, a test and a contest bot
    New(new::Args),
}

fn program(first_word: &str) -> clap::Command {
    Options::augment_args(Tool::augment_subcommands(CATALOG.program_for("bitply", first_word)))
        .about("Bitboards, vector kernels and search for game-playing programs")
        .version(env!("CARGO_PKG_VERSION"))
}

fn run(arguments: &ArgMatches) -> anyhow::Result<Status> {
    let options = Options::from_arg_matches(arguments)?;
    CATALOG.run(arguments, &options).unwrap_or_else(|| match Tool::from_arg_matches(arguments)? {
        Tool::Guard(args) => guard::run(&args, &options),
        Tool::Completions { shell } => completions::print(shell, program("")),
        Tool::Bundle(args) => bundle::run(&args, &options),
        Tool::New(args) => new::run(&args, &options),
    })
}

fn main() -> ExitCode {
    let first_word = std::env::args_os().nth(1).unwrap_or_default();
    exit_code(run(&program(&first_word.to_string_lossy()).get_matches()))
}
