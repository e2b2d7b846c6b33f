//! How this program is started again, as a benchmark's rung or a cluster's worker.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::sync::OnceLock;

/// The Python that runs this program, and the words of its command line.
static SCRIPT: OnceLock<(PathBuf, Vec<OsString>)> = OnceLock::new();

/// Says that the program runs inside Python, so that the process's executable and arguments are not its own. The first
/// word is the script.
pub fn set_script(python: PathBuf, words: Vec<OsString>) {
    SCRIPT.get_or_init(|| (python, words));
}

/// The file that starts this program.
pub fn program() -> io::Result<PathBuf> {
    SCRIPT.get().and_then(|(_, words)| words.first()).map_or_else(std::env::current_exe, std::path::absolute)
}

pub(crate) fn arguments() -> Vec<OsString> {
    let words = SCRIPT.get().map_or_else(|| std::env::args_os().collect(), |(_, words)| words.clone());
    words.into_iter().skip(1).collect()
}

/// The Python that has bitply's package.
pub(crate) fn python() -> PathBuf {
    let named = std::env::var_os("BITPLY_PYTHON").map(PathBuf::from);
    let usual = if cfg!(windows) { "python" } else { "python3" };
    named.or_else(|| Some(SCRIPT.get()?.0.clone())).unwrap_or_else(|| usual.into())
}
