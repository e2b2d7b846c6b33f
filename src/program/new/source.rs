//! Where a new crate gets bitply from.

use anyhow::{Context, ensure};
use serde_json::Value;
use std::path::Path;
use std::{env, fmt, fs};

/// The folders under `crates/` that a new crate depends on.
pub const CRATES: [&str; 5] = ["core", "search", "nn", "arena", "cli"];
const ADVICE: &str = "give --bitply with a folder or a git URL of bitply's source";

pub enum Source {
    /// An absolute path.
    Folder(String),
    Git {
        url: String,
        revision: Option<String>,
    },
}

impl Source {
    /// Reads `--bitply`.
    pub fn read(text: &str) -> anyhow::Result<Self> {
        // Cargo does not take git's short form for SSH, `user@host:path`.
        let short_form = text.split_once(':').filter(|(host, _)| host.contains('@') && !host.contains(['/', '\\']));
        match short_form {
            _ if text.contains("://") => Ok(Self::git(text)),
            Some((host, path)) => Ok(Self::git(&format!("ssh://{host}/{}", path.trim_start_matches('/')))),
            None => Self::folder(text.as_ref()).with_context(|| format!("--bitply {text}")),
        }
    }

    /// What this program was built from.
    pub fn of_this_program() -> anyhow::Result<Self> {
        let built_in = Path::new(env!("CARGO_MANIFEST_DIR"));
        // `cargo install --git` builds in git/checkouts/NAME-HASH/SHORT_REVISION, a cache that cargo cleans by itself.
        let is_cached = built_in.ancestors().nth(2).is_some_and(|cache| cache.ends_with("git/checkouts"));
        let source = if is_cached { Self::installed(built_in) } else { Self::folder(built_in).ok() };
        source.with_context(|| format!("this program was built from {}, which is gone; {ADVICE}", built_in.display()))
    }

    /// The repository of a checkout in cargo's cache.
    fn installed(checkout: &Path) -> Option<Self> {
        let revision = checkout.file_name()?.to_str()?;
        let by_record = || {
            // Beside `bin`, cargo lists what it installed, as `bitply 0.1.0 (git+URL?branch=NAME#REVISION)`.
            let record = env::current_exe().ok()?.canonicalize().ok()?.parent()?.with_file_name(".crates2.json");
            let record: Value = serde_json::from_slice(&fs::read(record).ok()?).ok()?;
            let entries = record["installs"].as_object()?.keys().filter(|entry| entry.starts_with("bitply "));
            let mut sources = entries.filter_map(|entry| entry.split_once(" (git+")?.1.strip_suffix(')'));
            sources.find(|source| source.contains(&format!("#{revision}"))).map(Self::git)
        };
        let by_cache = || {
            // The program has been moved. Each line of git's FETCH_HEAD in the cache's database ends with the URL.
            let database = checkout.ancestors().nth(3)?.join("db").join(checkout.parent()?.file_name()?);
            let fetched = fs::read_to_string(database.join("FETCH_HEAD")).ok()?;
            let url = fetched.split_whitespace().find(|word| word.contains("://"))?;
            Some(Self::git(&format!("{url}#{revision}")))
        };
        by_record().or_else(by_cache)
    }

    fn folder(path: &Path) -> anyhow::Result<Self> {
        let is_whole = CRATES.iter().all(|name| path.join("crates").join(name).join("Cargo.toml").is_file());
        ensure!(is_whole, "it is neither a git URL nor the top folder of bitply's source");
        // Cargo removes `..` from a path without following links. On Windows a canonical path has a prefix that it refuses.
        let path = if cfg!(windows) { std::path::absolute(path) } else { path.canonicalize() }?;
        Ok(Self::Folder(path.to_str().context("cargo takes only paths in UTF-8")?.to_owned()))
    }

    /// Also takes cargo's spelling, in which a query says how the revision was chosen.
    fn git(text: &str) -> Self {
        let (url, revision) = text.split_once('#').unwrap_or((text, ""));
        let url = url.split_once('?').filter(|_| !revision.is_empty()).map_or(url, |(url, _)| url);
        let revision = (!revision.is_empty()).then(|| revision.to_owned());
        Self::Git { url: url.trim_start_matches("git+").to_owned(), revision }
    }

    /// The keys of a manifest that lead to the crate in a folder of the source. A JSON string is a TOML string too.
    pub fn dependency(&self, folder: &str) -> String {
        let quoted = |text: &str| Value::from(text);
        match self {
            Self::Folder(path) => format!("path = {}", quoted(&format!("{path}/{folder}"))),
            Self::Git { url, revision: None } => format!("git = {}", quoted(url)),
            Self::Git { url, revision: Some(revision) } => format!("git = {}, rev = {}", quoted(url), quoted(revision)),
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Folder(place) | Self::Git { url: place, revision: None } => f.write_str(place),
            Self::Git { url, revision: Some(revision) } => write!(f, "{url}#{revision}"),
        }
    }
}
