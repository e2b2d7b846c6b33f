//! An engine's process, which never outlives the match, and neither do its own children.

use std::io;
use std::process::{Child, Command, Stdio};

pub(super) struct Process {
    pub child: Child,
    _warden: Warden,
}

impl Process {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let warden = Warden::watch(command)?;
        let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        Ok(Self { child, _warden: warden })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// A shell that leads the engine's process group, and kills the group when its input closes.
/// That happens however the match ends, even by `kill -9`.
#[cfg(unix)]
struct Warden(Child);

#[cfg(unix)]
impl Warden {
    fn watch(command: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "trap '' HUP INT TERM; read -r line; kill -9 0"]).process_group(0);
        let shell = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        command.process_group(shell.id() as i32);
        Ok(Self(shell))
    }
}

#[cfg(unix)]
impl Drop for Warden {
    fn drop(&mut self) {
        // Waiting closes its input first.
        _ = self.0.wait();
    }
}

#[cfg(not(unix))]
struct Warden;

#[cfg(not(unix))]
impl Warden {
    fn watch(_: &mut Command) -> io::Result<Self> {
        Ok(Self)
    }
}
