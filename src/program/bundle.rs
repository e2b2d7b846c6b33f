//! `bitply bundle`.

use crate::arena::{Replace, Scratch, Watcher};
use crate::bundle::{Bundle, MOST_CHARACTERS, bundle, is_bundle};
use crate::cli::options::Options;
use crate::cli::output::{grouped, print, row, table};
use crate::cli::progress::{self, Progress};
use crate::cli::{Status, files};
use serde_json::json;
use std::path::{Path, PathBuf};

const MODULES_SHOWN: usize = 5;

#[derive(clap::Args)]
pub struct Args {
    /// The folder of the bot's crate
    #[arg(value_name = "CRATE_DIR")]
    folder: PathBuf,
    /// The binary to bundle [default: bot, or else the one that `cargo run` runs]
    #[arg(long, value_name = "NAME")]
    bin: Option<String>,
    /// The file to write
    #[arg(long, short, value_name = "FILE", default_value = "bundle.rs")]
    out: PathBuf,
    /// Replace FILE even if it is not an earlier bundle
    #[arg(long)]
    force: bool,
}

pub fn run(Args { folder, bin, out, force }: &Args, options: &Options) -> anyhow::Result<Status> {
    let progress = Progress::start("")?;
    let output = files::claim(out, Replace::Earlier("bundle", is_bundle).unless_forced(*force), [folder])?;
    let scratch = Scratch::new()?;
    _ = tempfile::env::override_temp_dir(&scratch.path());
    let bundle = match bundle(folder, bin.as_deref()) {
        // Ctrl-C reaches the compiler too, and that is no fault of the bot.
        Err(_) if progress.should_stop() => return Ok(progress::status_saying(false, "nothing was written")),
        bundle => bundle?,
    };
    files::keep(out, &bundle.sources)?;
    output.write(|file| file.write_all(bundle.text.as_bytes()))?;
    if options.json { print(as_json(out, &bundle)) } else { print(describe(out, &bundle)) }?;
    Ok(Status::Done)
}

fn as_json(out: &Path, bundle: &Bundle) -> serde_json::Value {
    let modules = bundle.modules.iter().map(|module| json!({ "name": module.name, "characters": module.characters }));
    json!({
        "file": out.display().to_string(),
        "bin": bundle.bin,
        "characters": bundle.characters,
        "data": bundle.data,
        "limit": MOST_CHARACTERS,
        "shortened": bundle.is_shortened,
        "features_off": bundle.features_off,
        "compiler": bundle.compiler,
        "modules": Vec::from_iter(modules),
    })
}

fn describe(out: &Path, bundle: &Bundle) -> String {
    let number = |count: usize| grouped(count as f64, 0);
    let (size, limit) = (number(bundle.characters), number(MOST_CHARACTERS));
    let names = if bundle.is_shortened { ", with shortened names" } else { "" };
    let data = if bundle.data > 0 { format!("; {} are data", number(bundle.data)) } else { String::new() };
    let mut text =
        format!("{}: {size} of {limit} characters{names}{data}\ncompiled by {}\n", out.display(), bundle.compiler);
    if !bundle.features_off.is_empty() {
        text += &format!("features off, as they need outside crates: {}\n", bundle.features_off.join(", "));
    }
    let mut rows = vec![row!["largest modules", "characters"]];
    rows.extend(bundle.modules.iter().take(MODULES_SHOWN).map(|module| row![module.name, number(module.characters)]));
    format!("{text}\n{}", table(&rows))
}
