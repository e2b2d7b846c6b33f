//! Whether a bot accepts its own network. Only the bot can tell, as the fingerprint of its rules comes from playing them.

use crate::Error;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// A contest allows less than this to start.
const TIMEOUT: Duration = Duration::from_secs(3);
/// How `bitply-nn` begins its reasons to refuse a network.
const REFUSALS: [&str; 2] = ["the weights", "these are not weights"];

/// Starts the program with no input, in its own folder. A bot that fails for lack of input passes.
pub fn check(program: &Path) -> Result<(), Error> {
    let stderr = stderr_on_failure(program).map_err(Error::io("start the bundle"))?;
    let reason = REFUSALS.iter().find_map(|words| stderr[stderr.find(words)?..].lines().next());
    reason.map_or(Ok(()), |reason| Err(Error::Weights(reason.trim_end_matches(['"', ')']).to_owned())))
}

/// Its stderr, if it fails in time.
fn stderr_on_failure(program: &Path) -> io::Result<String> {
    let (log, started) = (program.with_extension("stderr"), Instant::now());
    let mut command = Command::new(program);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(&log)?);
    let mut child = command.current_dir(program.parent().unwrap_or(program)).spawn()?;
    while started.elapsed() < TIMEOUT {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(String::new()),
            Some(_) => return Ok(String::from_utf8_lossy(&fs::read(log)?).into_owned()),
            None => std::thread::sleep(Duration::from_millis(5)),
        }
    }
    child.kill()?;
    child.wait().map(|_| String::new())
}
