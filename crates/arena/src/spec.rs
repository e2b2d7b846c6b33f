//! Players as text: `name` or `name:key=value,...`.

use crate::PlayerError;
use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

/// A folder that a key names is known by the file of this name in it, which must say what decides its contents.
pub const MANIFEST: &str = "manifest.json";

/// A player's name and keys, such as `mcts:ms=5,threads=2`. The game says which ones exist.
///
/// Two are equal if they have the same name and keys, in any order.
#[derive(Clone, Debug)]
pub struct PlayerSpec {
    text: String,
    name: String,
    pub(crate) values: BTreeMap<String, String>,
}

impl PlayerSpec {
    /// A bot that a referee starts. Its name is its whole command, and it has no keys.
    pub(crate) fn command(text: &str) -> Self {
        Self { text: text.trim().to_owned(), name: text.trim().to_owned(), values: BTreeMap::new() }
    }

    /// A player that is named by its file, as a Tetris program is. The path is also its key `file`.
    pub fn file(path: &str) -> Self {
        Self::command(path).with("file", path.trim())
    }

    /// The part before the colon, in lower case.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same player with a key set. Its text stays as it was written.
    #[must_use]
    pub fn with(mut self, key: &str, value: &str) -> Self {
        self.values.insert(key.to_owned(), value.to_owned());
        self
    }

    /// Whether it has this key.
    pub fn has(&self, key: &str) -> bool {
        self.values.contains_key(key)
    }

    /// The files that its keys name, such as weights. A folder stands for its [`MANIFEST`].
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        let file_of = |path: &Path| if path.is_dir() { path.join(MANIFEST) } else { path.to_owned() };
        self.values.values().map(Path::new).map(file_of).filter(|path| path.is_file())
    }

    /// The error for a name that is none of `known`.
    pub fn unknown_name(&self, known: &[&str]) -> PlayerError {
        self.error(format!("unknown player {:?}; the known ones are {}", self.name, known.join(", ")))
    }

    /// An error about this player.
    pub fn error(&self, cause: impl fmt::Display) -> PlayerError {
        PlayerError { player: self.text.clone(), cause: cause.to_string() }
    }
}

impl FromStr for PlayerSpec {
    type Err = PlayerError;

    fn from_str(text: &str) -> Result<Self, PlayerError> {
        let (name, keys) = text.split_once(':').unwrap_or((text, ""));
        let mut spec = Self { text: text.trim().to_owned(), name: name.trim().to_lowercase(), values: BTreeMap::new() };
        for setting in keys.split(',').map(str::trim).filter(|setting| !setting.is_empty()) {
            let Some((key, value)) = setting.split_once('=') else {
                return Err(spec.error(format!("{setting:?} has no value; write key=value")));
            };
            let key = key.trim().to_lowercase();
            if spec.values.insert(key.clone(), value.trim().to_owned()).is_some() {
                return Err(spec.error(format!("the key {key:?} is given twice")));
            }
        }
        Ok(spec)
    }
}

impl PartialEq for PlayerSpec {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.values == other.values
    }
}

/// As it was written.
impl fmt::Display for PlayerSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}
