//! `2048 review`.

use anyhow::Context;
use bitply_2048::tables::Probe;
use bitply_2048::{Board, GRADES, Game2048, Graded, Move, Player, Record, Reviewer};
use bitply_arena::{PlayerSpec, Watcher, spread};
use bitply_cli::Status;
use bitply_cli::game::position::read_file;
use bitply_cli::options::Options;
use bitply_cli::output::{grouped, print, row, table};
use bitply_cli::progress::{self, Progress};
use serde_json::json;
use std::path::PathBuf;

/// Over twice the longest game.
const MOST_BYTES: u64 = 4_000_000;

#[derive(clap::Args)]
pub struct Args {
    /// A record from `2048 play --out` or the page, or - for stdin
    record: PathBuf,
    /// Who grades: tables, expectimax, ntuple or montecarlo
    #[arg(long, short, default_value = Player::DEFAULT)]
    player: String,
    /// How many of the worst moves to list
    #[arg(long, value_name = "N", default_value_t = 10)]
    worst: usize,
}

struct Reviewed {
    /// From 1.
    number: usize,
    board: Board,
    played: Move,
    graded: Graded,
}

pub fn run(args: &Args, options: &Options) -> anyhow::Result<Status> {
    let (game, spec) = (Game2048::new(options.simd), args.player.parse::<PlayerSpec>()?);
    let (text, name) = read_file::<Game2048>(&args.record, "", MOST_BYTES)?;
    let moves = Vec::from_iter(text.parse::<Record>().context(name)?.moves());
    let (progress, mut reviewed) = (Progress::start("moves")?, Vec::new());
    let make_worker = || {
        let (mut reviewer, moves, progress) = (Reviewer::new(&game, &spec)?, &moves, &progress);
        Ok(move |place: u64| {
            let (board, played) = moves[place as usize];
            let graded = reviewer.grade(board, played, options.seed, progress)?;
            Some(Reviewed { number: place as usize + 1, board, played, graded })
        })
    };
    spread(moves.len() as u64, options.threads(), make_worker, |more| {
        reviewed.extend(more);
        progress.progress(reviewed.len() as u64, moves.len() as u64);
        Ok(())
    })?;
    drop(progress);
    reviewed.sort_by_key(|it| it.number);
    if options.json {
        for Reviewed { number, board, played, graded } in &reviewed {
            print(json!({
                "move": number, "board": board.to_string(), "played": played.name(), "best": graded.best.name(),
                "ratio": graded.ratio, "grade": graded.grade(), "table": graded.probe.as_ref().map(Probe::table),
            }))?;
        }
    } else {
        print(summary(&reviewed, args.worst))?;
    }
    Ok(progress::status_saying(reviewed.len() == moves.len(), "only some moves are graded"))
}

fn summary(reviewed: &[Reviewed], worst: usize) -> String {
    let count = |is_counted: &dyn Fn(&Graded) -> bool| {
        grouped(reviewed.iter().filter(|it| is_counted(&it.graded)).count() as f64, 0)
    };
    let grades = GRADES.map(|(grade, _)| row![grade, count(&|graded| graded.grade() == grade)]);
    let text = format!(
        "moves: {}, of which by table: {}\n\n{}",
        count(&|_| true),
        count(&|graded| graded.probe.is_some()),
        table(&grades)
    );

    let mut faults = Vec::from_iter(reviewed.iter().filter(|it| it.graded.ratio < GRADES[0].1));
    faults.sort_by(|a, b| a.graded.ratio.total_cmp(&b.graded.ratio));
    let mut rows = vec![row!["move", "played", "better", "ratio", "grade", "by", "board"]];
    for Reviewed { number, board, played, graded } in faults.into_iter().take(worst) {
        let source = graded.probe.as_ref().map_or("search".to_owned(), Probe::table);
        rows.push(row![number, played, graded.best, format!("{:.3}", graded.ratio), graded.grade(), source, board]);
    }
    if rows.len() > 1 { format!("{text}\n\n{}", table(&rows)) } else { text }
}
