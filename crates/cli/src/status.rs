//! Exit codes.

use crate::output::complain;
use std::process::ExitCode;

/// How a command ended, as its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// The work is done, and any answer is yes.
    Done = 0,
    /// The answer is no: there is no move or solution, or a check failed.
    No = 1,
    /// An argument or a file is wrong.
    BadInput = 2,
    /// A limit was reached before the answer.
    Limit = 3,
    /// A signal stopped the work.
    Interrupted = 130,
}

impl Status {
    /// That of a command's outcome. An error is printed on stderr, with its causes.
    pub fn of(outcome: anyhow::Result<Self>) -> Self {
        outcome.unwrap_or_else(|error| {
            complain(format!("error: {error:#}"));
            Self::BadInput
        })
    }
}

/// What `main` returns for a command's outcome, by [`Status::of`].
pub fn exit_code(outcome: anyhow::Result<Status>) -> ExitCode {
    ExitCode::from(Status::of(outcome) as u8)
}
