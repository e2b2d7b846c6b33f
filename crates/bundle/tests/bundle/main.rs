//! The bundler, on crates outside the repository and on the repository's own bots.

mod contests;
mod errors;
mod programs;

use bitply_bundle::{Bundle, bundle};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use tempfile::TempDir;

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// A folder of the files in a text, where each starts at a line `//- name`. `$BITPLY` is the repository.
fn folder(files: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let files = files.replace("\r\n", "\n").replace("$BITPLY", &repository().display().to_string());
    for (name, text) in files.split("//- ").skip(1).map(|file| file.split_once('\n').unwrap()) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// A crate named `mine`, from the end of its manifest and its other files.
fn small_crate(manifest: &str, files: &str) -> TempDir {
    folder(&format!("//- Cargo.toml\n[package]\nname = 'mine'\nedition = '2021'\n{manifest}\n{files}"))
}

fn bundled(folder: &Path, bin: Option<&str>) -> Bundle {
    bundle(folder, bin).unwrap_or_else(|error| panic!("{error}"))
}

/// A bundle, compiled on its own.
struct Program {
    folder: TempDir,
}

impl Program {
    fn new(bundle: &Bundle, flags: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("bot.rs"), &bundle.text).unwrap();
        let mut rustc = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
        stdout(rustc.current_dir(&folder).args(["--edition", "2021", "bot.rs"]).args(flags));
        Self { folder }
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("bot")
    }

    fn answer(&self, input: &str) -> Output {
        let mut command = Command::new(self.path());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap()
    }
}

fn stdout(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

fn output_of(bundle: &Bundle) -> String {
    stdout(&mut Command::new(Program::new(bundle, &[]).path()))
}
