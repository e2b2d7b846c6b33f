//! The name of a new crate.

use anyhow::{Context, bail};
use std::path::Path;

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false final \
    fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct super trait \
    true try type typeof unsafe unsized use virtual where while yield";
/// Rust's own libraries, cargo's folders beside a program, the crate's other program, and its dependencies.
const TAKEN: &str = "alloc core proc_macro std test build deps examples incremental bot \
    bitply bitply_arena bitply_cli bitply_core bitply_learn bitply_nn bitply_python bitply_search bitply_web";
const LONGEST: usize = 64;

/// One name in its three spellings.
pub struct Name {
    /// Of the package and its program, as it was given.
    pub package: String,
    /// In Rust.
    pub library: String,
    /// In result files and addresses.
    pub game: String,
}

impl Name {
    pub fn of_folder(folder: &Path) -> anyhow::Result<Self> {
        // `.` and `..` have a name only once they are resolved.
        let named =
            if folder.file_name().is_some() { folder.to_owned() } else { folder.canonicalize().unwrap_or_default() };
        let package = named.file_name().with_context(|| format!("{} does not end in a name", folder.display()))?;
        let package = package.to_string_lossy().into_owned();
        let library = package.to_ascii_lowercase().replace('-', "_");
        let is_in = |list: &str| list.split(' ').any(|word| word == library);
        let cause = if !library.chars().all(|it| it.is_ascii_alphanumeric() || it == '_') {
            "use only the letters a to z, digits, `-` and `_`".to_owned()
        } else if library.len() > LONGEST {
            format!("it has more than {LONGEST} characters")
        } else if !library.starts_with(|it: char| it.is_ascii_alphabetic()) {
            format!("it must start with a letter; try game-{package}")
        } else if is_in(KEYWORDS) {
            format!("it is a keyword of Rust; try {package}-game")
        } else if is_in(TAKEN) {
            format!("Rust, cargo or bitply uses that name; try my-{package}")
        } else {
            return Ok(Self { game: library.replace('_', "-"), library, package });
        };
        bail!("{package:?} cannot name a crate: {cause}")
    }
}
