//! The `bitply` command line. The Python package runs it too.

mod bundle;
mod catalog;
mod guard;
mod new;

use crate::cli::options::Options;
use crate::cli::{Status, completions};
pub use catalog::CATALOG;
use clap::{ArgMatches, Args, FromArgMatches, Subcommand};
use std::ffi::OsString;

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

/// Runs a command line, whose first word is the program.
pub fn main(words: &[OsString]) -> Status {
    let first_word = words.get(1).map(|word| word.to_string_lossy()).unwrap_or_default();
    Status::of(run(&program(&first_word).get_matches_from(words)))
}
