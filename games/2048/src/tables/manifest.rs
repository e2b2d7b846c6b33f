//! The list of a folder's tables, which is written before them.

use super::file::VERSION;
use super::formation::Formation;
use super::{Size, TablesError};
use bitply_arena::MANIFEST;
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

const FORMAT: &str = "bitply-2048-tables";
const MOST_BYTES: u64 = 1 << 20;

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Manifest {
    #[serde(flatten)]
    format: Format,
    pub size: Size,
    pub tables: Vec<Formation>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Format {
    format: String,
    version: u64,
}

impl Manifest {
    pub fn new(size: Size, tables: Vec<Formation>) -> Self {
        Self { format: Format { format: FORMAT.to_owned(), version: VERSION }, size, tables }
    }

    pub fn read(folder: &Path) -> Result<Self, TablesError> {
        let no_folder = |cause| Err(TablesError::NoFolder { path: folder.to_owned(), cause });
        if folder.is_file() {
            return no_folder("is a file, and not the folder of the tables");
        } else if folder.starts_with("~") && !folder.exists() {
            return no_folder("is missing; a shell does not expand ~ there, so write $HOME");
        }
        let (path, mut text) = (folder.join(MANIFEST), String::new());
        let read = File::open(&path).and_then(|file| file.take(MOST_BYTES).read_to_string(&mut text));
        let text = text.trim_start_matches('\u{feff}');
        let cause = match (read, serde_json::from_str::<Format>(text)) {
            (Err(error), _) if error.kind() == io::ErrorKind::NotFound => "is missing".to_owned(),
            (Err(cause), _) => return Err(bitply_arena::Error::Read { path, cause }.into()),
            (_, Ok(Format { format, version })) if format == FORMAT && version != VERSION => {
                format!("is of version {version}, but this bitply reads {VERSION}")
            }
            _ if !text.is_empty() && !text.contains(FORMAT) => return Err(TablesError::OtherManifest { path }),
            _ => match serde_json::from_str::<Self>(text) {
                Ok(manifest) if manifest.format.format == FORMAT => return Ok(manifest),
                Ok(_) => "does not list tables".to_owned(),
                Err(error) => format!("does not list tables: {error}"),
            },
        };
        Err(unusable(folder, None, path, cause))
    }
}

pub(super) fn table_path(folder: &Path, formation: &Formation) -> PathBuf {
    folder.join(format!("{}.table", formation.name()))
}

/// The error for a file, with the command that makes it.
pub(super) fn unusable(folder: &Path, size: Option<Size>, path: PathBuf, cause: String) -> TablesError {
    let size = size.map_or(String::new(), |size| format!(" --size {size}"));
    let force = if path.exists() { " --force" } else { "" };
    let command = format!("bitply 2048 tables --out {}{size}{force}", shell_words::quote(&folder.to_string_lossy()));
    TablesError::Unusable { path, cause, command }
}
