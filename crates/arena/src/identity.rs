//! Hashes of what decides a player's moves, so that a resumed file never mixes the games of two players.

use crate::{Error, PlayerSpec};
use bitply_core::hash::combine;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// The warning for a file that has no hashes.
pub const UNCHECKED: &str = "the players could not be checked: the file was begun by bitply 0.1, which kept no hashes, \
    so its games may be those of other weights or another build";

/// A hash, which is written in hexadecimal because JSON's numbers lose digits in other languages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct Hash(pub u64);

impl From<Hash> for String {
    fn from(hash: Hash) -> Self {
        format!("{:016x}", hash.0)
    }
}

impl TryFrom<String> for Hash {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        u64::from_str_radix(&text, 16).map(Self).map_err(|_| format!("{text:?} is not a hash"))
    }
}

pub(crate) fn hash_bytes(bytes: &[u8]) -> u64 {
    let (words, rest) = bytes.as_chunks();
    let words = words.iter().map(|&word| u64::from_le_bytes(word)).chain(rest.iter().map(|&byte| byte.into()));
    words.fold(bytes.len() as u64, combine)
}

fn hash_file(path: &Path) -> Result<u64, Error> {
    let (file, mut block, mut hash) = (File::open(path).map_err(Error::reading(path))?, Vec::new(), 0);
    while (&file).take(1 << 20).read_to_end(&mut block).map_err(Error::reading(path))? > 0 {
        hash = combine(hash, hash_bytes(&block));
        block.clear();
    }
    Ok(hash)
}

/// A hash of a player's name and keys, in which a file counts by its contents and not by its name.
pub fn player_hash(spec: &PlayerSpec, play_version: u32) -> Result<u64, Error> {
    let mut hash = combine(play_version.into(), hash_bytes(spec.name().as_bytes()));
    for (key, value) in &spec.values {
        let value = if Path::new(value).is_file() { hash_file(value.as_ref())? } else { hash_bytes(value.as_bytes()) };
        hash = combine(combine(hash, hash_bytes(key.as_bytes())), value);
    }
    Ok(hash)
}

/// What a result file knows of its players, beyond their text.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Identity {
    /// A file of bitply 0.1 has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    play_version: Option<u32>,
    /// Of the files that the players name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    hashes: BTreeMap<String, Hash>,
    /// The first games were played before these were recorded.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    unchecked: bool,
}

impl Identity {
    /// Each file comes as its name in a player's text, and where it is.
    pub fn new(play_version: u32, files: impl IntoIterator<Item = (PathBuf, PathBuf)>) -> Result<Self, Error> {
        let mut hashes = BTreeMap::new();
        // A sweep names the same weights in every player, and two engines may each have a file of one name.
        for (name, place) in std::collections::BTreeSet::from_iter(files) {
            let hash: &mut Hash = hashes.entry(name.display().to_string()).or_insert(Hash(0));
            hash.0 = hash.0.wrapping_add(hash_file(&place)?);
        }
        Ok(Self { play_version: Some(play_version), hashes, unchecked: false })
    }

    pub fn is_unchecked(&self) -> bool {
        self.unchecked || self.play_version.is_none()
    }

    /// Gives a file without hashes those of the players that go on with it, which must still play as in version 1.
    pub fn complete(&mut self, wanted: Self, path: &Path) -> Result<(), Error> {
        if self.play_version.is_none() {
            let first = Self { play_version: Some(1), ..self.clone() };
            if let Some(difference) = first.difference_from(&wanted) {
                return Err(Error::OtherSettings { path: path.to_owned(), difference });
            }
            *self = Self { unchecked: true, ..wanted };
        }
        Ok(())
    }

    /// A file that was not there at the start does not count, since an engine may have written it.
    pub fn difference_from(&self, wanted: &Self) -> Option<String> {
        let (found, now) = self.play_version.zip(wanted.play_version)?;
        if found != now {
            return Some(format!("its players play as in version {found}, and these as in version {now}"));
        }
        let changed = self.hashes.iter().find(|&(name, hash)| wanted.hashes.get(name) != Some(hash));
        changed.map(|(name, _)| format!("{name} has changed since its games were played"))
    }
}
