//! `2048 tables`.

use anyhow::{Context, ensure};
use bitply_2048::tables::{Build, Needs, Size};
use bitply_cli::Status;
use bitply_cli::options::Options;
use bitply_cli::output::{grouped, print, row, table};
use bitply_cli::progress::{self, Progress};
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Where the tables go. The same command goes on with unfinished ones
    #[arg(long, short, value_name = "FOLDER")]
    out: PathBuf,
    /// tiny (35 MB, to try), small (1.3 GB, minutes) or large (8.6 GB, five times as long)
    #[arg(long, short, default_value = "small")]
    size: Size,
    /// Replace the tables there that are damaged, or of another size or version
    #[arg(long)]
    force: bool,
}

fn megabytes(bytes: u64) -> String {
    grouped((bytes as f64 / 1e6).ceil(), 0)
}

fn check_room(folder: &Path, Needs { memory, disk, .. }: Needs) -> anyhow::Result<()> {
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let limit = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    // A system that does not tell has 0.
    let free = system.available_memory().min(limit);
    ensure!(
        free == 0 || memory <= free,
        "this needs {} MB of memory, and {} are free",
        megabytes(memory),
        megabytes(free)
    );

    let whole = std::path::absolute(folder)?;
    let existing = whole.ancestors().find(|place| place.exists()).unwrap_or(&whole);
    let free = fs4::available_space(existing).with_context(|| format!("cannot write {}", folder.display()))?;
    ensure!(
        disk <= free,
        "this needs {} MB in {}, and {} are free",
        megabytes(disk),
        folder.display(),
        megabytes(free)
    );
    Ok(())
}

pub fn run(args: &Args, options: &Options) -> anyhow::Result<Status> {
    ensure!(!args.out.to_string_lossy().contains(','), "a player cannot name a folder with a comma; use another");
    let mut build = Build::new(&args.out, args.size);
    build.force = args.force;
    build.isa = options.simd;
    build.threads = options.threads();
    let progress = Progress::start("boards")?;
    check_room(&args.out, build.needs()?)?;
    let built = build.run(&progress)?;
    drop(progress);
    let Some(built) = built else { return Ok(progress::status_saying(false, "the same command goes on from here")) };
    if options.json {
        return built.iter().try_for_each(|table| print(json!(table))).map(|()| Status::Done);
    }
    let mut rows = vec![row!["table", "boards", "MB", "seconds"]];
    for it in &built {
        let seconds = if it.states_valued == 0 { "was there".to_owned() } else { grouped(it.seconds, 1) };
        rows.push(row![it.table, grouped(it.states as f64, 0), megabytes(it.bytes), seconds]);
    }
    print(format!("{}\n\nthe player is tables:path={}", table(&rows), args.out.display()))?;
    Ok(Status::Done)
}
