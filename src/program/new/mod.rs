//! `bitply new`. The Rust files in `template` are a working crate named `my-game`, which the tests compile as it stands.

mod name;
mod python;
mod source;

use crate::arena::{Output, Replace};
use crate::cli::Status;
use crate::cli::options::Options;
use crate::cli::output::print;
use anyhow::{Context, ensure};
use name::Name;
use serde_json::json;
use source::{CRATES, Source};
use std::fs;
use std::path::{Path, PathBuf};

const RUST_FILES: [(&str, &str); 6] = [
    ("src/lib.rs", include_str!("template/src/lib.rs")),
    ("src/rules.rs", include_str!("template/src/rules.rs")),
    ("src/evaluation.rs", include_str!("template/src/evaluation.rs")),
    ("src/playable.rs", include_str!("template/src/playable.rs")),
    ("src/main.rs", include_str!("template/src/main.rs")),
    ("src/bin/bot.rs", include_str!("template/src/bin/bot.rs")),
];
const FIXED_FILES: [(&str, &str); 4] = [
    // The crate starts on the versions that bitply is tested with. Cargo drops the entries that it does not need.
    ("Cargo.lock", include_str!("template/Cargo.lock.in")),
    ("rustfmt.toml", include_str!("../../../rustfmt.toml")),
    (".gitignore", "/target\n/bundle.rs\n*.checkpoint\n"),
    ("weights.nnue", ""),
];
/// `cargo package` would leave out a folder that held a `Cargo.toml`.
const MANIFEST: &str = include_str!("template/Cargo.toml.in");

const NEXT_STEPS: &str = "    cargo run --release -- match alphabeta:nodes=2000 random
    cargo run --release -- serve
    cargo run --release -- learn --seconds 60 --out weights.nnue
    cargo test
    bitply bundle .";

#[derive(clap::Args)]
pub struct Args {
    /// The folder to make, or an empty one. Its last part names the crate
    #[arg(value_name = "NAME")]
    folder: PathBuf,
    /// bitply's source: a folder, or a git URL with an optional #REVISION [default: what this program was built from]
    #[arg(long, value_name = "PATH_OR_URL")]
    bitply: Option<String>,
    /// Also make it a Python module, which `pip install .` builds
    #[arg(long)]
    python: bool,
}

pub fn run(Args { folder, bitply, python }: &Args, options: &Options) -> anyhow::Result<Status> {
    require_empty(folder)?;
    let name = Name::of_folder(folder)?;
    let source = bitply.as_deref().map_or_else(Source::of_this_program, Source::read)?;
    let mut contents = contents(&name, &source);
    if *python {
        python::add_to(&mut contents, &name, &source);
    }
    for (file, text) in &contents {
        write(&folder.join(file), text)?;
    }
    if options.json {
        print(json!({
            "folder": folder.display().to_string(),
            "name": name.package,
            "bitply": source.to_string(),
            "files": Vec::from_iter(contents.iter().map(|(file, _)| file)),
        }))
    } else {
        let (folder, more) = (folder.display(), if *python { python::NEXT_STEP } else { "" });
        print(format!(
            "Made {folder}, on bitply from {source}\nIts rules are in src/rules.rs. In that folder, try:\n\n{NEXT_STEPS}{more}"
        ))
    }?;
    Ok(Status::Done)
}

fn require_empty(folder: &Path) -> anyhow::Result<()> {
    if folder.symlink_metadata().is_ok() {
        let mut entries =
            fs::read_dir(folder).with_context(|| format!("cannot use {} as a folder", folder.display()))?;
        ensure!(entries.next().is_none(), "{} is not empty; give a new folder", folder.display());
    }
    Ok(())
}

fn contents(name: &Name, source: &Source) -> Vec<(&'static str, String)> {
    let mut manifest = MANIFEST.replace("{package}", &name.package).replace("{library}", &name.library);
    for short_name in CRATES {
        manifest = manifest.replace(&format!("{{{short_name}}}"), &source.dependency(&format!("crates/{short_name}")));
    }
    let rename = |text: &str| text.replace("my_game", &name.library).replace("my-game", &name.game);
    let mut contents = vec![("Cargo.toml", manifest)];
    contents.extend(RUST_FILES.map(|(file, text)| (file, rename(text))));
    contents.extend(FIXED_FILES.map(|(file, text)| (file, text.to_owned())));
    contents
}

fn write(path: &Path, text: &str) -> anyhow::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    }
    Ok(Output::claim(path, Replace::Nothing)?.write(|file| file.write_all(text.as_bytes()))?)
}
