//! `2048 move` and `2048 best`: questions about one board.

use super::{BOARD_HELP, read_board};
use bitply_2048::tables::{Probe, Tables};
use bitply_2048::{Action, Board, Game2048, Move, Player, slide_values};
use bitply_arena::PlayerSpec;
use bitply_cli::Status;
use bitply_cli::options::Options;
use bitply_cli::output::{grouped, print, row, table};
use bitply_cli::progress::Progress;
use bitply_search::Analysis;
use serde_json::{Map, json};

#[derive(clap::Args)]
pub struct MoveArgs {
    #[arg(help = BOARD_HELP)]
    board: String,
    /// left, right, up or down
    direction: Move,
}

#[derive(clap::Args)]
pub struct BestArgs {
    #[arg(help = BOARD_HELP)]
    board: String,
    /// Who chooses
    #[arg(long, short, default_value = Player::DEFAULT)]
    player: String,
}

pub fn slide(args: &MoveArgs, options: &Options) -> anyhow::Result<Status> {
    let slide = read_board(&args.board)?.slide(args.direction);
    let (board, score, merges, moved) = (slide.board, slide.score, slide.merges, slide.moved);
    if options.json {
        print(json!({ "board": board.to_string(), "score": score, "moved": moved, "merges": merges }))?;
    } else {
        let verdict =
            if moved { format!("score +{score}") } else { format!("illegal: nothing moves {}", args.direction) };
        print(format!("{board:#}\n\n{board}\n{verdict}"))?;
    }
    Ok(if moved { Status::Done } else { Status::No })
}

pub fn best(args: &BestArgs, options: &Options) -> anyhow::Result<Status> {
    let (board, spec) = (read_board(&args.board)?, args.player.parse::<PlayerSpec>()?);
    let mut player = Player::new(&Game2048::new(options.simd), &spec)?;
    let (analysis, time, status) =
        Progress::search(|watcher| player.analyze_seeded(&board.into(), 1, options.seed, watcher))?;
    let probe = Tables::of_player(&spec)?.and_then(|tables| tables.probe(board));
    if options.json {
        let values = analysis.as_ref().map_or([None; 4], slide_values);
        print(json!({
            "move": analysis.and_then(|analysis| analysis.best.slide()).map(Move::name),
            "value": analysis.and_then(|analysis| analysis.chosen().value),
            "values": Map::from_iter(Move::ALL.map(|mv| (mv.to_string(), json!(values[mv as usize])))),
            "legal": Vec::from_iter(board.legal_moves().iter().map(Move::name)),
            "table": probe.as_ref().map(Probe::table),
            "player": spec.to_string(),
            "nodes": analysis.map_or(0, |analysis| analysis.nodes),
            "depth": analysis.map_or(0, |analysis| analysis.depth),
            "seconds": time.as_secs_f64(),
        }))?;
    } else {
        print(
            analysis
                .map_or_else(|| "no move: the game is over".to_owned(), |analysis| describe(board, &analysis, probe)),
        )?;
    }
    Ok(if analysis.is_some() { status } else { Status::No })
}

/// A row for each move.
pub fn values(board: Board, analysis: &Analysis<Action>, probe: Option<Probe>) -> [Vec<String>; 4] {
    let values = slide_values(analysis);
    Move::ALL.map(|mv| match values[mv as usize] {
        Some(value) if probe.is_some() => row![mv, format!("{:.4}%", 100.0 * value)],
        Some(value) => row![mv, grouped(value, 1)],
        None if !board.legal_moves().contains(mv) => row![mv, "illegal"],
        None => row![mv, if probe.is_some() { "not in the table" } else { "not valued" }],
    })
}

fn describe(board: Board, analysis: &Analysis<Action>, probe: Option<Probe>) -> String {
    let Analysis { best, depth, nodes, .. } = *analysis;
    let source = match probe {
        Some(probe) => {
            let caveat = if probe.is_exact() { "" } else { ", were the corner's tiles all larger" };
            format!("table {}: the probability of making {}{caveat}", probe.table(), probe.goal())
        }
        None => format!("depth {depth}, {} nodes", grouped(nodes as f64, 0)),
    };
    format!(
        "best move: {}\n\n{}\n\n{source}",
        best.slide().map_or("", Move::name),
        table(&values(board, analysis, probe))
    )
}
