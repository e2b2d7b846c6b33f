//! The files that decide how a program plays.

use crate::{Error, PlayerSpec};
use std::env;
use std::io::ErrorKind;
use std::path::{self, Path, PathBuf};
use std::time::SystemTime;
use walkdir::{DirEntry, WalkDir};

/// These are often given by a path, as in `.venv/bin/python`, and are still not the engine.
const INTERPRETERS: [&str; 4] = ["python", "pypy", "java", "node"];
/// Folders that tools fill while a bot is built or run.
const GENERATED: [&str; 5] = ["__pycache__", "build", "node_modules", "target", "venv"];
const MOST_FILES_IN_A_FOLDER: usize = 5_000;

#[derive(Clone, Debug, Default)]
pub(crate) struct Sources {
    /// What a result file keeps hashes of: each file as it was written, and where it is.
    pub files: Vec<(PathBuf, PathBuf)>,
    /// The latest among its players.
    pub play_version: u32,
    /// Each executable or script.
    programs: Vec<Stamped>,
    /// The files that our own players read when they are made, such as weights.
    inputs: Vec<Stamped>,
}

/// A file, with its length and time when it was found.
type Stamped = (PathBuf, Option<(u64, SystemTime)>);

fn stamp(file: &Path) -> Option<(u64, SystemTime)> {
    file.metadata().ok().and_then(|found| Some((found.len(), found.modified().ok()?)))
}

fn check_stamps(files: &[Stamped]) -> Result<(), Error> {
    let changed = files.iter().find(|(file, found)| stamp(file) != *found);
    changed.map_or(Ok(()), |(file, _)| Err(Error::EngineChanged { path: file.clone() }))
}

impl Sources {
    pub(super) fn of_keys(spec: &PlayerSpec) -> Self {
        Self {
            files: spec.files().map(|file| (file.clone(), file)).collect(),
            inputs: spec.files().map(|file| (file.clone(), stamp(&file))).collect(),
            ..Self::default()
        }
    }

    pub(super) fn of_program(files: Vec<(PathBuf, PathBuf)>, program: PathBuf) -> Self {
        let stamp = stamp(&program);
        Self { files, programs: vec![(program, stamp)], ..Self::default() }
    }

    /// For the words of a command that is run from the current folder.
    pub(super) fn of_command(words: &[String]) -> Self {
        let Some((name, arguments)) = words.split_first() else { return Self::default() };
        let executable = locate(name.as_ref());
        let values = arguments.iter().map(|argument| split_value(argument)).filter(|(_, value)| value.is_file());
        let script = values.clone().find(|(key, _)| key.is_empty() && executable.as_deref().is_none_or(is_tool));
        let files = executable.iter().map(|place| (name.into(), place.clone()));
        let files = files.chain(values.map(|(_, file)| (file.to_owned(), file.to_owned()))).collect();
        match script.map(|(_, script)| script.to_owned()).or(executable) {
            Some(program) => Self::of_program(files, program),
            None => Self { files, ..Self::default() },
        }
    }

    /// For a bot that is a folder: its files, but for hidden and generated ones.
    pub(super) fn of_folder(folder: &Path) -> Result<Self, String> {
        let is_source = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(name.starts_with('.') || GENERATED.contains(&&*name))
        };
        let mut sources = Self::default();
        for entry in WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_source) {
            let file = match entry {
                // A link that leads nowhere, such as an editor's lock.
                Err(error) if error.io_error().is_some_and(|cause| cause.kind() == ErrorKind::NotFound) => continue,
                entry => entry.map_err(|cause| cause.to_string())?.into_path(),
            };
            if file.is_file() {
                sources.extend(Self::of_program(vec![(file.clone(), file.clone())], file));
            }
            if sources.files.len() > MOST_FILES_IN_A_FOLDER {
                return Err(format!("a bot's folder may have at most {MOST_FILES_IN_A_FOLDER} files"));
            }
        }
        Ok(sources)
    }

    pub(super) fn with_play_version(self, play_version: u32) -> Self {
        Self { play_version, ..self }
    }

    pub fn extend(&mut self, other: Self) {
        self.play_version = self.play_version.max(other.play_version);
        self.files.extend(other.files);
        self.programs.extend(other.programs);
        self.inputs.extend(other.inputs);
    }

    /// Fails if a program has been built again.
    pub(super) fn check_unchanged(&self) -> Result<(), Error> {
        check_stamps(&self.programs)
    }

    /// Fails if a player that is made now would not be the one that was checked.
    pub(super) fn check_all_unchanged(&self) -> Result<(), Error> {
        self.check_unchanged().and_then(|()| check_stamps(&self.inputs))
    }
}

fn search_path() -> Vec<PathBuf> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect()
}

/// A file that is there, or else a program on the `PATH`. Links are not followed, as a program may go by its name.
pub(super) fn locate(program: &Path) -> Option<PathBuf> {
    let is_bare = program.components().count() == 1;
    let folders = [PathBuf::new()].into_iter().chain(search_path().into_iter().filter(|_| is_bare));
    let names = |file: PathBuf| [file.clone(), file.with_added_extension(env::consts::EXE_EXTENSION)];
    path::absolute(folders.flat_map(|folder| names(folder.join(program))).find(|file| file.is_file())?).ok()
}

/// Whether it is an interpreter or another installed program, which runs the real one.
pub(super) fn is_tool(executable: &Path) -> bool {
    let name = executable.file_name().unwrap_or_default().to_string_lossy();
    search_path().iter().any(|folder| Some(&**folder) == executable.parent())
        || INTERPRETERS.iter().any(|interpreter| name.starts_with(interpreter))
}

/// An argument as what comes before its last `=`, and the rest, which may be a file.
pub(super) fn split_value(argument: &str) -> (&str, &Path) {
    let is_whole = Path::new(argument).exists();
    let (key, value) = argument.split_at(argument.rfind('=').filter(|_| !is_whole).map_or(0, |place| place + 1));
    (key, Path::new(value))
}
