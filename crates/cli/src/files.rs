//! Claiming the files that a command writes.

use crate::input::is_stdin;
use anyhow::{anyhow, ensure};
use bitply_arena::{Error, Output, Replace};
use std::path::Path;

const ADVICE: &str = "give another name, or --force to replace it";

/// Fails before long work if the file could not be written, is in use, or may not be replaced. `needed` are the
/// command's inputs and other outputs, which not even `--force` replaces.
pub fn claim(path: &Path, replace: Replace, needed: impl IntoIterator<Item: AsRef<Path>>) -> anyhow::Result<Output> {
    claim_advising(path, replace, needed, ADVICE)
}

/// The same for a resumable file that took training or play to make.
pub fn claim_resumable(
    path: &Path,
    resume_or_force: bool,
    needed: impl IntoIterator<Item: AsRef<Path>>,
) -> anyhow::Result<Output> {
    let advice = format!("give --resume to go on from it, {}", ADVICE.trim_start_matches("give "));
    claim_advising(path, Replace::Nothing.unless_forced(resume_or_force), needed, &advice)
}

fn claim_advising(
    path: &Path,
    replace: Replace,
    needed: impl IntoIterator<Item: AsRef<Path>>,
    advice: &str,
) -> anyhow::Result<Output> {
    ensure!(!is_stdin(path), "this output needs a file, and cannot go to stdout");
    keep(path, needed)?;
    Output::claim(path, replace).map_err(|error| match error {
        Error::Exists { .. } => anyhow!("{error}; {advice}"),
        error => error.into(),
    })
}

/// Writes games of which a file holds one. The output gets the last, and the others get free names beside it:
/// `NAME.1.EXTENSION` and so on.
pub fn write_games(output: &Output, games: &[String], extension: &str) -> anyhow::Result<()> {
    let Some((last, earlier)) = games.split_last() else { return Ok(()) };
    output.write(|out| out.write_all(last.as_bytes()))?;
    let names = (1..).map(|number| output.path().with_extension(format!("{number}.{extension}")));
    let claims = names.map(|name| Output::claim(&name, Replace::Nothing));
    let free = claims.filter(|claim| !matches!(claim, Err(Error::Exists { .. } | Error::Locked { .. })));
    earlier.iter().zip(free).try_for_each(|(text, claim)| Ok(claim?.write(|out| out.write_all(text.as_bytes()))?))
}

/// Fails if an output is one of the files that the command needs.
pub fn keep(output: &Path, needed: impl IntoIterator<Item: AsRef<Path>>) -> anyhow::Result<()> {
    // With `< FILE`, that file is an input too.
    let real = |file: &Path| if is_stdin(file) { "/dev/stdin".into() } else { file.to_owned() };
    let is_needed = needed.into_iter().any(|file| Output::is_same_file(&real(file.as_ref()), output));
    ensure!(!is_needed, "the output would replace {}; give it another name", output.display());
    Ok(())
}
