//! Reading files, where `-` is stdin.

use anyhow::{Context, ensure};
use bitply::arena::{Keys, PlayerSpec, check_writable};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

pub const MOST_TEXT_BYTES: u64 = 1_000_000;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// What to call the file in a message.
pub fn name(path: &Path) -> String {
    if is_stdin(path) { "stdin".to_owned() } else { path.display().to_string() }
}

pub fn open(path: &Path) -> anyhow::Result<Box<dyn BufRead>> {
    if is_stdin(path) {
        return Ok(Box::new(io::stdin().lock()));
    }
    Ok(Box::new(BufReader::new(File::open(path).with_context(|| format!("cannot read {}", name(path)))?)))
}

/// Whether two paths lead to one file, whether or not it exists yet.
fn is_same_file(a: &Path, b: &Path) -> bool {
    let resolved = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        path.canonicalize().ok().or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
    };
    resolved(a).is_some_and(|a| Some(a) == resolved(b))
}

/// Fails before long work if its file could not be written, or would replace one that the command needs.
pub fn check_output<'a>(output: &Path, needed: impl IntoIterator<Item = &'a PathBuf>) -> anyhow::Result<()> {
    ensure!(!is_stdin(output), "this output needs a file, and cannot go to stdout");
    let is_needed = needed.into_iter().any(|file| is_same_file(file, output));
    ensure!(!is_needed, "the output would replace {}; give it another name", output.display());
    Ok(check_writable(output)?)
}

/// The file that a player reads, which no output may replace.
pub fn weights_of(player: &PlayerSpec) -> Option<PathBuf> {
    Keys::new(player).text("weights").map(PathBuf::from)
}

pub fn read_bytes(path: &Path, most: u64) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open(path)?.take(most + 1).read_to_end(&mut bytes).with_context(|| format!("cannot read {}", name(path)))?;
    ensure!(bytes.len() as u64 <= most, "{} is longer than the limit of {most} bytes", name(path));
    Ok(bytes)
}

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    read_text_up_to(path, MOST_TEXT_BYTES)
}

pub fn read_text_up_to(path: &Path, most_bytes: u64) -> anyhow::Result<String> {
    String::from_utf8(read_bytes(path, most_bytes)?).with_context(|| format!("{} is not UTF-8 text", name(path)))
}
