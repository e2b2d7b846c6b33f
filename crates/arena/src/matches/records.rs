//! The folder that gets each game's record, and its engines' stderr.

use super::host::Finished;
use super::{Score, Terms};
use crate::Error;
use crate::output::OutputFolder;
use serde_json::{Value, json};
use std::fs;
use std::path::Path;

/// Says which match the records are from.
const LABEL: &str = ".bitply-match";

pub(super) struct Records {
    folder: OutputFolder,
}

/// The games that have a file in the folder.
fn games_in(folder: &Path) -> Vec<u64> {
    let names = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
    names.filter_map(|name| name.to_str()?.strip_prefix("game-")?.split('.').next()?.parse().ok()).collect()
}

impl Records {
    /// Only a match that is resumed may find records in its folder.
    pub fn check_unused(folder: &Path) -> Result<(), Error> {
        if games_in(folder).is_empty() { Ok(()) } else { Err(Error::OtherRecords { path: folder.to_owned() }) }
    }

    /// Claims the folder, unless it has the records of another match than the one whose result file is `out`.
    pub fn open(path: &Path, terms: &Terms, out: Option<&Path>, score: &Score) -> Result<Self, Error> {
        let (folder, games) = (OutputFolder::claim(path)?, games_in(path));
        let name = out.and_then(Path::file_name).map(|name| name.to_string_lossy());
        let label = json!({ "version": 1, "file": name, "terms": Terms { sprt: None, ..terms.clone() } });
        let found: Option<Value> =
            fs::read(path.join(LABEL)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        if let Some(version) = found.as_ref().map(|found| &found["version"]).filter(|&it| *it != label["version"]) {
            let cause = format!("has the version {version}, which this bitply does not read");
            return Err(Error::Exists { path: path.join(LABEL), cause });
        }

        let is_default = out.is_some_and(|out| out.with_added_extension("records") == path);
        let (has_same_terms, has_same_file) = match &found {
            Some(found) => (found["terms"] == label["terms"], is_default || found["file"] == label["file"]),
            // The folders of bitply 0.1 have no label.
            None => (is_default || terms.lineup.identity.is_unchecked(), is_default),
        };
        // A kill between a record and its line leaves a record that is ours to replace.
        let is_ours = has_same_terms && (has_same_file || games.iter().all(|&game| score.has(game)));
        if !games.is_empty() && !is_ours {
            return Err(Error::OtherRecords { path: path.to_owned() });
        }
        if found.as_ref() != Some(&label) {
            folder.write(LABEL, format!("{label}\n").as_bytes())?;
        }
        Ok(Self { folder })
    }

    pub fn write(&self, Finished { played, files }: &Finished) -> Result<(), Error> {
        let mut files = files.iter().filter(|(_, bytes)| !bytes.is_empty());
        files.try_for_each(|(ending, bytes)| self.folder.write(format!("game-{:06}.{ending}", played.game), bytes))
    }
}
