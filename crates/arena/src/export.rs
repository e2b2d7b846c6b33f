//! Results as CSV, and files that appear whole or not at all.

use crate::{Error, Results};
use serde::Serialize;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

#[derive(Serialize)]
struct Origin<'a> {
    player: &'a str,
    seed: u64,
    game: u64,
}

impl<O: Serialize> Results<O> {
    /// Writes a header, and a row for each finished game: player, seed, game, then the outcome.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        for (place, spec) in self.players().iter().enumerate() {
            // It was accepted as a player, so it starts with a name and never as a formula does.
            let player = &spec.to_string();
            for (game, outcome) in self.of(place) {
                let row = (Origin { player, seed: self.run.seed, game }, outcome);
                csv.serialize(row).map_err(|error| match error.kind() {
                    csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
                    _ => io::Error::other(error),
                })?;
            }
        }
        csv.flush()
    }
}

/// The file that a link leads to, so that the link stays.
fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) || path.file_name().is_none() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // `File::create_new` gives the usual permissions, where a temporary file's would be private.
    tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))
}

/// Fails now if [`write_atomically`] would fail to start later, after long work.
pub fn check_writable(path: &Path) -> Result<(), Error> {
    temporary_beside(&resolved(path)).map(drop).map_err(Error::writing(path))
}

/// Writes a file under a temporary name, and renames it once it is on the disk. It keeps its permissions.
pub fn write_atomically(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let attempt = || {
        let path = resolved(path);
        let mut out = BufWriter::new(temporary_beside(&path)?);
        if let Ok(existing) = fs::metadata(&path) {
            out.get_ref().as_file().set_permissions(existing.permissions())?;
        }
        write(&mut out)?;
        let file = out.into_inner()?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    attempt().map_err(Error::writing(path))
}
