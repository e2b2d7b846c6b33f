//! `bitply room`.

use anyhow::{Context, bail};
use bitply_arena::Watcher;
use bitply_cli::catalog::Execute;
use bitply_cli::options::Options;
use bitply_cli::output::{complain, grouped, print, row, table};
use bitply_cli::progress::{self, Progress};
use bitply_cli::{Status, input};
use bitply_room::{ExportError, Judgement, MapTrial, SIDE_NAMES, Toolkit, Window, rooms_v2};
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Print the room that each of the four moves leaves
    Count {
        /// A file with the window drawn as text, or - for stdin: 7 rows of 7 tiles (. free, # occupied, @ the head),
        /// each followed by the letters of any closed sides (n, e, s, w); or 15 lines with +, - and | between them
        window: PathBuf,
    },
    /// Write bitply_room.h and the bots plain, fast, deep and judge
    Export {
        /// Where to. It is created
        dir: PathBuf,
        /// Also replace files that were changed
        #[arg(long)]
        force: bool,
    },
    /// Price every rung on the judge's own clock, and check its counts. Needs `pip install unswbc`
    Judge(Maps),
    /// Check that fast plays as plain does, and play deep against plain. Needs `pip install unswbc`
    Trial(Maps),
}

#[derive(clap::Args)]
pub struct Maps {
    /// Bundled maps to play on [default: all]
    #[arg(long = "map", value_name = "NAME", num_args = 1..)]
    names: Vec<String>,
}

impl Execute for Verb {
    fn execute(self, options: &Options) -> anyhow::Result<Status> {
        let toolkit = |maps: Maps| Toolkit::new(&maps.names, options.seed, options.threads());
        match self {
            Self::Count { window } => count(&window, options),
            Self::Export { dir, force } => export(&dir, force, options),
            Self::Judge(maps) => watched(|progress| judgements(&toolkit(maps)?.judge(progress)?, options)),
            Self::Trial(maps) => watched(|progress| trials(&toolkit(maps)?.trial(progress)?, options)),
        }
    }
}

fn watched(work: impl FnOnce(&Progress) -> anyhow::Result<Status>) -> anyhow::Result<Status> {
    let progress = Progress::start("maps")?;
    Ok(work(&progress)?.max(progress::status(!progress.should_stop())))
}

fn count(path: &Path, options: &Options) -> anyhow::Result<Status> {
    let window: Window = input::read_text(path)?.parse().with_context(|| input::name(path))?;
    let rooms = rooms_v2(options.simd, &window);
    if options.json {
        print(json!({ "rooms": rooms }))?;
    } else {
        print(table(&Vec::from_iter(SIDE_NAMES.iter().zip(rooms).map(|(side, room)| row![side, room]))))?;
    }
    Ok(Status::Done)
}

fn export(dir: &Path, force: bool, options: &Options) -> anyhow::Result<Status> {
    let files = match bitply_room::export(dir, force) {
        Err(error @ ExportError::Changed(_)) => bail!("{error}\nmove them away, or pass --force to replace them"),
        files => files?,
    };
    let files: Vec<String> = files.iter().map(|file| file.display().to_string()).collect();
    if options.json { print(json!({ "files": files })) } else { print(files.join("\n")) }?;
    Ok(Status::Done)
}

fn judgements(judgements: &[Judgement], options: &Options) -> anyhow::Result<Status> {
    let mut rows = vec![row!["rung", "turns", "median points", "mean", "most", "wrong"]];
    for Judgement { rung, points, wrong, .. } in judgements.iter().filter(|judgement| !judgement.points.is_empty()) {
        let (turns, median, most) = (points.len(), points[points.len() / 2], points[points.len() - 1]);
        let mean = points.iter().copied().map(f64::from).sum::<f64>() / turns as f64;
        if options.json {
            print(json!({
                "rung": rung,
                "turns": turns,
                "median_points": median,
                "mean_points": mean,
                "most_points": most,
                "wrong": wrong.len(),
            }))?;
        }
        let [turns, median, mean, most] =
            [turns as f64, median.into(), mean, most.into()].map(|number| grouped(number, 0));
        rows.push(row![rung, turns, median, mean, most, wrong.len()]);
        if let Some(window) = wrong.first() {
            complain(format!("{rung} miscounts this window:\n{window}"));
        }
    }
    if !options.json {
        print(table(&rows))?;
    }
    Ok(if judgements.iter().all(|judgement| judgement.wrong.is_empty()) { Status::Done } else { Status::No })
}

fn trials(trials: &[MapTrial], options: &Options) -> anyhow::Result<Status> {
    let mut rows = vec![row!["map", "fast and plain", "deep as A", "deep as B", "deep's most points", "failed turns"]];
    for MapTrial { map, fast_is_plain, deep_scores, deep_most_points, failed_turns, .. } in trials {
        if options.json {
            print(json!({
                "map": map,
                "fast_is_plain": fast_is_plain,
                "deep_scores": deep_scores,
                "deep_most_points": deep_most_points,
                "failed_turns": failed_turns,
            }))?;
        }
        let [as_a, as_b] = deep_scores.map(|score| ["loses", "draws", "wins"][(2.0 * score) as usize]);
        let games = if *fast_is_plain { "same" } else { "DIFFER" };
        rows.push(row![map, games, as_a, as_b, grouped(*deep_most_points as f64, 0), failed_turns]);
    }
    if !options.json && !trials.is_empty() {
        let (score, games) =
            (trials.iter().flat_map(|trial| trial.deep_scores).sum::<f64>(), 2.0 * trials.len() as f64);
        print(format!(
            "{}\n\ndeep scores {score} of {games} against plain ({:.0}%)",
            table(&rows),
            100.0 * score / games
        ))?;
    }
    Ok(if trials.iter().all(|trial| trial.fast_is_plain && trial.failed_turns == 0) {
        Status::Done
    } else {
        Status::No
    })
}
