//! `bitply bench`.

use crate::Status;
use crate::options::Options;
use crate::output::{grouped, print, row, table};
use bitply::arena::bench::{Ladder, Rung};
use clap::ValueEnum;
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The game [default: all]
    game: Option<Game>,
    /// Also race whole processes against this 2048 program. It is given a number of games, and
    /// prints its moves a second, mean moves and mean score
    #[arg(long, value_name = "PROGRAM")]
    yardstick: Option<PathBuf>,
    /// Also race the 2048 learner against this build of TDL2048
    #[arg(long, value_name = "PROGRAM")]
    tdl2048: Option<PathBuf>,
    /// Also race whole processes against these Numberlink solvers. They get the puzzles on stdin, and
    /// print IMPOSSIBLE for each that has no solution
    #[arg(long, value_name = "PROGRAM", num_args = 1.., requires = "puzzles")]
    peer: Vec<PathBuf>,
    /// The Numberlink sets for that race
    #[arg(long, value_name = "FILE", num_args = 1..)]
    puzzles: Vec<PathBuf>,
    /// Time the Tetris matchers on this program, in place of the usual two
    #[arg(long, value_name = "PROGRAM")]
    program: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Game {
    #[value(name = "2048")]
    Game2048,
    Room,
    Flow,
    Tetris,
    Gomoku,
    Knights,
}

pub fn run(args: &Args, options: &Options) -> anyhow::Result<Status> {
    let mut status = Status::Done;
    for game in args.game.as_ref().map_or(Game::value_variants(), std::slice::from_ref) {
        let (name, ladders) = match game {
            Game::Game2048 => {
                ("2048", crate::game2048::ladders(args.yardstick.as_deref(), args.tdl2048.as_deref(), options)?)
            }
            Game::Room => ("room", bitply::room::ladders(options.simd, options.seed)),
            Game::Tetris => {
                let program = args.program.as_deref().map(crate::tetris::read_program).transpose()?;
                ("tetris", bitply::tetris::ladders(program.as_ref(), options.simd, options.seed))
            }
            Game::Gomoku => ("gomoku", bitply::gomoku::ladders(options.simd, options.seed)),
            Game::Knights => ("knights", bitply::knights::ladders(options.simd, options.seed)),
            Game::Flow => {
                let races = args.puzzles.iter().map(|puzzles| crate::flow::peers::race(&args.peer, puzzles));
                let races = races.collect::<anyhow::Result<Vec<_>>>()?;
                ("flow", [bitply::flow::ladders(options.seed), races].concat())
            }
        };
        for ladder in &ladders {
            if options.json {
                ladder.rungs.iter().try_for_each(|rung| print(as_json(name, ladder, rung)))?;
            } else {
                print(as_table(name, ladder) + "\n")?;
            }
            if ladder.rungs.iter().any(|rung| rung.disagreement.is_some()) {
                status = Status::No;
            }
        }
    }
    Ok(status)
}

fn as_json(game: &str, ladder: &Ladder, rung: &Rung) -> serde_json::Value {
    let mut object = json!({ "game": game, "ladder": ladder.name, "rung": rung.name });
    for figure in &rung.figures {
        object[figure.key] = if figure.value.fract() == 0.0 { json!(figure.value as i64) } else { json!(figure.value) };
    }
    object["ratio"] = json!(ladder.ratio(rung));
    object["disagreement"] = json!(rung.disagreement);
    object
}

fn as_table(game: &str, ladder: &Ladder) -> String {
    let mut head = row![format!("{game} {}", ladder.name)];
    let keys = ladder.rungs.iter().take(1).flat_map(|rung| &rung.figures).map(|figure| figure.key);
    head.extend(keys.map(|key| key.replace("_per_second", "/s").replace('_', " ")));
    head.extend(ladder.is_race.then(|| "ratio".to_owned()));
    let mut rows = vec![head];
    for rung in &ladder.rungs {
        let mut cells = row![format!("  {}", rung.name)];
        cells.extend(rung.figures.iter().map(|figure| grouped(figure.value, if figure.value < 1e4 { 1 } else { 0 })));
        cells.extend(ladder.ratio(rung).map(|ratio| format!("{ratio:.1}x")));
        cells.extend(rung.disagreement.as_ref().map(|how| format!("WRONG: {how}")));
        rows.push(cells);
    }
    table(&rows)
}
