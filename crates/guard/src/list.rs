//! `guard.toml`: the kernels of a project.

use crate::{Error, Rules};
use serde::Deserialize;
use std::path::PathBuf;

const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct List {
    version: Option<u32>,
    #[serde(default)]
    kernel: Vec<Kernel>,
}

/// One `[[kernel]]` of a list.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[non_exhaustive]
pub struct Kernel {
    /// The binary, relative to the list.
    pub file: PathBuf,
    /// The function in it.
    pub function: String,
    /// How to make the binary. It is shown when the file is missing, and never run.
    pub build: Option<String>,
    #[serde(default)]
    strict: bool,
    max_instructions: Option<usize>,
}

impl Kernel {
    /// What it is held to.
    pub fn rules(&self) -> Rules {
        Rules { strict: self.strict, max_instructions: self.max_instructions }
    }
}

/// Parses the text of a list.
pub fn read_list(text: &str) -> Result<Vec<Kernel>, Error> {
    let list: List = toml::from_str(text).map_err(|error| Error::List(error.to_string().trim_end().to_owned()))?;
    match list.version.unwrap_or(VERSION) {
        VERSION if list.kernel.is_empty() => Err(Error::List("it lists no [[kernel]]".to_owned())),
        VERSION => Ok(list.kernel),
        other => Err(Error::List(format!("its version is {other}, but this bitply reads {VERSION}"))),
    }
}
