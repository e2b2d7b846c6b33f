//! Standard output: tables and numbers for people, and a closed pipe that is no error.

use anyhow::Context;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use bitply_arena::grouped;

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

/// Whether the reader has gone, so that there is no point in working out more.
pub fn is_closed() -> bool {
    IS_CLOSED.load(Relaxed)
}

/// Writes to stdout and flushes it. A reader that has gone is no error, but sets [`is_closed`].
pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    match write(&mut stdout).and_then(|()| stdout.flush()) {
        // After a hang-up the terminal is gone too, and the files must still be written.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe || crate::signals::is_stopping() => {
            IS_CLOSED.store(true, Relaxed);
            Ok(())
        }
        outcome => outcome.context("cannot write to standard output"),
    }
}

/// Prints a line, as [`to_stdout`] does.
pub fn print(text: impl Display) -> anyhow::Result<()> {
    to_stdout(|out| writeln!(out, "{text}"))
}

/// Whether stdout is a terminal and `NO_COLOR` is not set.
pub fn has_colour() -> bool {
    io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// Writes to stderr. Errors are ignored, as there is nowhere to report them.
pub fn complain(text: impl Display) {
    _ = writeln!(io::stderr(), "{text}");
}

/// Writes a line to stderr for each warning.
pub fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| complain(format!("warning: {warning}")));
}

/// Lines up rows of cells: the first column to the left, the others to the right.
pub fn table(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max();
    let widths = Vec::from_iter((0..).map_while(width));
    let pad = |(column, cell): (usize, &String)| match (column, widths[column]) {
        (0, width) => format!("{cell:width$}"),
        (_, width) => format!("  {cell:>width$}"),
    };
    let line = |row: &Vec<String>| row.iter().enumerate().map(pad).collect::<String>().trim_end().to_owned();
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// A row of a table, from anything that can be shown.
#[macro_export]
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub use row;

/// An interval as `LOW to HIGH`, or `-` for none.
pub fn interval(ends: Option<[f64; 2]>, decimals: usize) -> String {
    ends.map_or_else(|| "-".to_owned(), |ends| ends.map(|end| grouped(end, decimals)).join(" to "))
}
