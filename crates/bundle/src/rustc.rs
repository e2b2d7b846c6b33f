//! Compiling a bundle, optimised and as edition 2021. CodinGame publishes neither its flags nor its edition.

use crate::Error;
use crate::tokens::words;
use serde::Deserialize;
use std::ffi::OsString;
use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::process::{Command, Output};
use tempfile::TempDir;

const FILE: &str = "bundle.rs";
/// An import, a path or a crate was not found.
const UNRESOLVED: [&str; 3] = ["E0432", "E0433", "E0463"];

pub struct Compiler {
    pub version: String,
    program: OsString,
    folder: TempDir,
}

impl Compiler {
    pub fn new() -> Result<Self, Error> {
        let program = std::env::var_os("RUSTC").unwrap_or("rustc".into());
        let version = String::from_utf8_lossy(&run(Command::new(&program).arg("--version"))?.stdout).trim().to_owned();
        Ok(Self { version, program, folder: tempfile::tempdir().map_err(Error::io("make a temporary folder"))? })
    }

    /// The errors that show without generating code.
    pub fn check(&self, text: &str) -> Result<Vec<Diagnostic>, Error> {
        self.compile(text, &["--emit=metadata"])
    }

    pub fn build(&self, text: &str) -> Result<Vec<Diagnostic>, Error> {
        self.compile(text, &[])
    }

    /// What the last [`build`](Self::build) made.
    pub fn built_program(&self) -> PathBuf {
        self.folder.path().join(FILE).with_extension(std::env::consts::EXE_EXTENSION)
    }

    /// The offsets of the names of what is never used.
    pub fn dead_code(&self, text: &str) -> Result<Vec<usize>, Error> {
        let warnings = self.compile(text, &["--emit=metadata", "--force-warn=dead_code"])?;
        let places = warnings.into_iter().filter(Diagnostic::is_dead_code).flat_map(|warning| warning.spans);
        Ok(places.filter(|place| place.is_primary).map(|place| place.byte_start).collect())
    }

    fn compile(&self, text: &str, flags: &[&str]) -> Result<Vec<Diagnostic>, Error> {
        let file = self.folder.path().join(FILE);
        std::fs::write(&file, text).map_err(Error::io("write a temporary file"))?;
        let mut command = Command::new(&self.program);
        command.args(["-O", "--edition=2021", "--error-format=json"]).args(flags);
        let Output { status, stderr, .. } = run(command.arg("--out-dir").arg(self.folder.path()).arg(file))?;
        let stderr = String::from_utf8_lossy(&stderr);
        let mut found = Vec::from_iter(stderr.lines().filter_map(|line| serde_json::from_str::<Diagnostic>(line).ok()));
        found.retain(|found| found.is_dead_code() || found.level == "error" && !found.message.starts_with("aborting"));
        if found.is_empty() && !status.success() {
            return Err(Error::io("compile the bundle")(std::io::Error::other(format!("{status} {}", stderr.trim()))));
        }
        Ok(found)
    }
}

fn run(command: &mut Command) -> Result<Output, Error> {
    command.output().map_err(Error::io(format!("run {}", command.get_program().display())))
}

#[derive(Deserialize)]
pub struct Diagnostic {
    message: String,
    level: String,
    code: Option<Code>,
    spans: Vec<Place>,
}

#[derive(Deserialize)]
struct Code {
    code: String,
}

#[derive(Deserialize)]
struct Place {
    file_name: String,
    byte_start: usize,
    byte_end: usize,
    is_primary: bool,
    label: Option<String>,
    expansion: Option<Box<Expansion>>,
}

#[derive(Deserialize)]
struct Expansion {
    span: Place,
}

impl Diagnostic {
    fn primary(&self) -> Option<&Place> {
        self.spans.iter().find(|place| place.is_primary)
    }

    /// The part of the bundle at fault. For an error within a macro of `std`, that is the call.
    pub fn bytes(&self) -> Option<Range<usize>> {
        let mut places = std::iter::successors(self.primary(), |place| Some(&place.expansion.as_ref()?.span));
        places.find(|place| place.file_name.ends_with(FILE)).map(|place| place.byte_start..place.byte_end)
    }

    fn is_dead_code(&self) -> bool {
        self.code.as_ref().is_some_and(|code| code.code == "dead_code")
    }

    pub fn is_unresolved_path(&self) -> bool {
        self.code.as_ref().is_some_and(|code| UNRESOLVED.contains(&code.code.as_str()))
    }

    /// The names that the message has between backquotes.
    pub fn quoted(&self) -> impl Iterator<Item = &str> {
        self.message.split('`').skip(1).step_by(2).flat_map(words)
    }

    pub fn quotes(&self, name: &str) -> bool {
        self.quoted().any(|quoted| quoted == name)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.primary().and_then(|place| place.label.as_ref()).map_or(Ok(()), |label| write!(f, " ({label})"))
    }
}
