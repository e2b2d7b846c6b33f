//! `bitply knights`, and `bitply match knights`.

use anyhow::Context;
use bitply_arena::PlayerSpec;
use bitply_arena::matches::{Host, Match};
use bitply_cli::catalog::{Execute, Hosting};
use bitply_cli::matches::Files;
use bitply_cli::options::{self, Options};
use bitply_cli::output::{self, grouped, print, row, table};
use bitply_cli::progress::Progress;
use bitply_cli::{Status, input};
use bitply_core::Rng;
use bitply_knights::codingame::{self, FIRST_TURN, LATER_TURN};
use bitply_knights::{Contest, Knights, Player, Position, Square, describe_moves, perft};
use bitply_search::{Analysis, Budget, MoveValue};
use serde_json::json;
use std::io::{stderr, stdin, stdout};
use std::path::Path;
use std::time::{Duration, Instant};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Count the positions after each number of moves
    Perft {
        /// The most moves. Each one takes about four times as long
        #[arg(default_value_t = 8, value_parser = clap::value_parser!(u32).range(1..=61))]
        depth: u32,
        #[command(flatten)]
        position: PositionArgs,
    },
    /// Show a player's move, and what it thinks of each. Exits 1 if the game is over
    #[command(visible_alias = "analyze", alias = "analyse")]
    Best {
        #[command(flatten)]
        position: PositionArgs,
        #[command(flatten)]
        player: PlayerArgs,
    },
    /// Be a bot: answer CodinGame's turns from stdin until it closes
    Codingame(PlayerArgs),
}

#[derive(clap::Args)]
pub struct PositionArgs {
    /// A position, as in "v1 RANK/.../RANK r -,-,-"; or a file with one; or - for stdin [default: the seed's first start]
    position: Option<String>,
}

#[derive(clap::Args)]
pub struct PlayerArgs {
    /// mcts, mobility or random, with any keys, as in mcts:ms=50
    #[arg(long, short, value_name = "PLAYER", default_value = Player::DEFAULT)]
    player: String,
}

#[derive(clap::Args)]
pub struct MatchArgs {
    /// A player such as mcts:ms=50, or a bot, as engine:path=PROGRAM
    a: String,
    /// The second side
    b: String,
    /// The third side
    c: String,
    /// How many games. Each start is played three times, with the seats rotated
    #[arg(long, short, value_name = "N", default_value_t = Contest::GAMES, value_parser = options::count, allow_negative_numbers = true)]
    games: u64,
    #[command(flatten)]
    clocks: HostArgs,
    #[command(flatten)]
    files: Files,
}

#[derive(clap::Args)]
pub struct HostArgs {
    /// The time for a move, for bots and for players with no limit of their own
    #[arg(long, value_name = "MS", default_value_t = LATER_TURN.as_millis() as u64, value_parser = clap::value_parser!(u64).range(1..=3_600_000))]
    ms: u64,
    /// The time for each side's first move
    #[arg(long, value_name = "MS", default_value_t = FIRST_TURN.as_millis() as u64, value_parser = clap::value_parser!(u64).range(1..=3_600_000))]
    first_ms: u64,
    /// How far a bot may overrun its time before it forfeits
    #[arg(long, value_name = "MS", default_value_t = 0)]
    margin: u32,
}

impl Hosting for HostArgs {
    fn host(&self, options: &Options, run: &dyn Fn(&Host) -> anyhow::Result<Status>) -> anyhow::Result<Status> {
        let mut clocks = Contest::clocks();
        clocks.turn_time = Duration::from_millis(self.ms);
        clocks.first_turn_time = Some(Duration::from_millis(self.first_ms));
        clocks.margin = Duration::from_millis(self.margin.into());
        run(&Host::contest(&Contest::new(options.simd), clocks))
    }
}

impl Execute for MatchArgs {
    fn execute(self, options: &Options) -> anyhow::Result<Status> {
        let sides: Vec<_> =
            [&self.a, &self.b, &self.c].into_iter().map(|side| side.parse()).collect::<Result<_, _>>()?;
        self.clocks.host(options, &|host| self.files.play(Match::between(sides.clone(), self.games), host, options))
    }
}

impl PositionArgs {
    fn read(&self, options: &Options) -> anyhow::Result<Position> {
        let Some(text) = &self.position else { return Ok(Position::seeded_start(options.seed, 0)) };
        let path = Path::new(text);
        let has_ranks = text.matches('/').count() >= 7 || text.trim().contains(char::is_whitespace);
        if has_ranks && !path.is_file() {
            text.parse().context("the argument names no file, and is no position")
        } else {
            input::read_text(path)?.parse().with_context(|| input::name(path))
        }
    }
}

impl Execute for Verb {
    fn execute(self, options: &Options) -> anyhow::Result<Status> {
        let game = Knights::new(options.simd);
        match self {
            Self::Perft { depth, position } => count(&position.read(options)?, depth, options),
            Self::Best { position, player } => {
                let (position, spec) = (position.read(options)?, player.player.parse()?);
                let mut player = Player::new(&game, &spec)?;
                match Progress::search(|watcher| player.analyze_seeded(&position, 1, options.seed, watcher))? {
                    (Some(analysis), time, status) => tell(&position, &spec, &analysis, time, options).map(|()| status),
                    (None, ..) => tell_end(&position, &spec, options),
                }
            }
            Self::Codingame(player) => {
                let mut player = Player::new(&game, &player.player.parse()?)?;
                let mut rng = Rng::new(options.seed);
                let choose =
                    |position: &Position, time| player.choose_within(position, Budget::time(time), &mut rng, &());
                let code = codingame::play(choose, stdin().lock(), stdout(), stderr());
                Ok(if code == 0 { Status::Done } else { Status::BadInput })
            }
        }
    }
}

fn count(position: &Position, deepest: u32, options: &Options) -> anyhow::Result<Status> {
    if !options.json {
        print(format!("{position}\n\ndepth  {:>19}", "positions"))?;
    }
    for depth in (1..=deepest).take_while(|_| !output::is_closed()) {
        let started = Instant::now();
        let (nodes, seconds) = (perft(position, depth), started.elapsed().as_secs_f64());
        if options.json {
            print(json!({ "position": position.to_string(), "depth": depth, "nodes": nodes, "seconds": seconds }))
        } else {
            print(format!("{depth:5}  {:>19}", grouped(nodes as f64, 0)))
        }?;
    }
    Ok(Status::Done)
}

fn drawing(position: &Position) -> String {
    let spaced = |rank: String| String::from_iter(rank.chars().flat_map(|mark| [' ', mark]));
    let ranks = (1..=8).rev().zip(position.ranks()).map(|(number, rank)| format!("{number}{}\n", spaced(rank)));
    ranks.collect::<String>() + "  a b c d e f g h"
}

fn tell(
    position: &Position,
    player: &PlayerSpec,
    analysis: &Analysis<Square>,
    time: Duration,
    options: &Options,
) -> anyhow::Result<()> {
    let (mover, seconds) = (position.to_move().context("nobody is to move")?, time.as_secs_f64());
    if options.json {
        return print(json!({
            "move": analysis.best.to_string(), "value": analysis.chosen().value, "nodes": analysis.nodes, "depth": analysis.depth,
            "seconds": seconds, "to_move": mover.to_string(), "exact": analysis.chosen().is_proven,
            "moves": describe_moves(analysis), "position": position.to_string(), "player": player.to_string(),
        }));
    }
    let number = |value: Option<f64>| value.map_or("-".to_owned(), |value| format!("{value:.2}"));
    let rows = analysis.ranked().into_iter().map(|MoveValue { mv, value, values, visits, .. }| {
        let [red, green, blue] = [0, 1, 2].map(|player| number(values.get(player).copied()));
        row![mv, number(*value), red, green, blue, grouped(*visits as f64, 0)]
    });
    let rows = Vec::from_iter([row!["move", "value", "red", "green", "blue", "visits"]].into_iter().chain(rows));
    let work = match analysis.chosen().is_proven {
        true => "the knights are cut off, and the scores are exact".to_owned(),
        false => format!("depth {}, {} nodes, {seconds:.2} s", analysis.depth, grouped(analysis.nodes as f64, 0)),
    };
    print(format!(
        "{}\n\n{}\n\nThe best move for {mover} is {}: {work}.",
        drawing(position),
        table(&rows),
        analysis.best
    ))
}

fn tell_end(position: &Position, player: &PlayerSpec, options: &Options) -> anyhow::Result<Status> {
    let winner = position.winner().context("the game has no winner")?;
    if options.json {
        print(json!({
            "move": null, "value": null, "player": player.to_string(), "nodes": 0, "depth": 0, "seconds": 0.0,
            "to_move": null, "winner": winner.to_string(), "scores": position.scores(), "position": position.to_string(),
        }))?;
    } else {
        print(format!("{}\n\nThe game is over: {winner} is the last one left.", drawing(position)))?;
    }
    Ok(Status::No)
}
