//! Reading files, where `-` is stdin.

use anyhow::{Context, ensure};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const MOST_TEXT_BYTES: u64 = 1_000_000;

/// What to call the file in a message.
pub fn name(path: &Path) -> String {
    if path == Path::new("-") { "stdin".to_owned() } else { path.display().to_string() }
}

pub fn read_bytes(path: &Path, most: u64) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = if path == Path::new("-") {
        io::stdin().take(most + 1).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes))
    };
    read.with_context(|| format!("cannot read {}", name(path)))?;
    ensure!(bytes.len() as u64 <= most, "{} is longer than the limit of {most} bytes", name(path));
    Ok(bytes)
}

pub fn read_text(path: &Path) -> anyhow::Result<String> {
    read_text_up_to(path, MOST_TEXT_BYTES)
}

pub fn read_text_up_to(path: &Path, most_bytes: u64) -> anyhow::Result<String> {
    String::from_utf8(read_bytes(path, most_bytes)?).with_context(|| format!("{} is not UTF-8 text", name(path)))
}
