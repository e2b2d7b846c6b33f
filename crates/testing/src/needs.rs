//! What a test needs from outside the repository. Without it the test says that it is skipped, unless CI requires it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

fn is_found(is_there: bool, what: &str, requirement: &str) -> bool {
    if !is_there {
        assert!(std::env::var_os(requirement).is_none(), "{what} is missing");
        // Past the test harness, which would hide it.
        _ = writeln!(std::io::stderr(), "skipped: {what} is missing");
    }
    is_there
}

/// A file or folder in `../shared/data` beside the checkout. `BITPLY_REQUIRE_DATA` requires it.
pub fn shared_data(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(name);
    is_found(path.exists(), &format!("../shared/data/{name}"), "BITPLY_REQUIRE_DATA").then_some(path)
}

/// Whether these programs are installed. `BITPLY_REQUIRE_TOOLS` requires them.
pub fn has_tools(tools: &[&str]) -> bool {
    let starts = |tool: &str| Command::new(tool).arg("--version").env("UNSWBC_NO_UPDATE", "1").output().is_ok();
    tools.iter().all(|tool| is_found(starts(tool), tool, "BITPLY_REQUIRE_TOOLS"))
}
