//! `bitply gomoku`.

mod analyse;
mod convert;
mod learn;
mod play;
mod position;
mod review;
mod selfplay;
mod solve;

use anyhow::Context;
use bitply_arena::matches::Host;
use bitply_cli::catalog::{Execute, Hosting};
use bitply_cli::options::{self, Options};
use bitply_cli::output::print;
use bitply_cli::{Status, input, matches};
use bitply_gomoku::{Contest, Point, Rule, Size, read_openings};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub enum Verb {
    /// Play in the terminal, or watch two players
    Play(play::Args),
    /// Show the best moves, their values and their lines. Exits 1 if the game is over
    #[command(visible_alias = "best", alias = "analyse")]
    Analyze(analyse::AnalyseArgs),
    /// Find a forced win for the side to move. Exits 1 if there is none by threats, and 3 if time runs out
    Solve(solve::Args),
    /// Value each move of a game, with the better move, and say where the game was lost
    Review(review::Args),
    /// List Black's forbidden points in Renju, with the reason for each
    Forbidden(position::PositionArgs),
    /// Write a record or moves to stdout as SGF or .psq
    Convert(convert::Args),
    /// Learn alphabeta's weights from its games against itself
    #[command(visible_alias = "train")]
    Learn(learn::Args),
    /// Write a player's games against itself, with its search results, for a network to learn from
    Selfplay(selfplay::Args),
    /// Print the balanced openings that a match with this seed plays
    Openings {
        /// How many
        #[arg(long, short = 'n', value_name = "N", default_value = "10", value_parser = options::count)]
        count: u64,
        #[command(flatten)]
        board: BoardArgs,
    },
}

#[derive(clap::Args)]
pub struct BoardArgs {
    /// freestyle, standard, renju, caro or caro-overline [default: a record's own, else freestyle]
    #[arg(long, short, value_name = "RULE")]
    rule: Option<Rule>,
    /// The board, as in 15 or 15x20 [default: a record's own, else 20 for freestyle and 15 for the others]
    #[arg(long, short, value_name = "N")]
    size: Option<Size>,
}

impl BoardArgs {
    fn size_and_rule(&self, default_rule: Rule) -> (Size, Rule) {
        let rule = self.rule.unwrap_or(default_rule);
        (self.size.unwrap_or(rule.usual_size()), rule)
    }

    fn contest(&self, options: &Options) -> Contest {
        let (size, rule) = self.size_and_rule(Rule::default());
        let mut contest = Contest::new(size, rule);
        contest.isa = options.simd;
        contest
    }
}

#[derive(clap::Args)]
pub struct MatchArgs {
    #[command(flatten)]
    sides: matches::Args,
    #[command(flatten)]
    board: BoardArgs,
    /// Openings, one a line, in pos notation or as Gomocup's offsets [default: balanced ones, made from the seed]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
}

impl Execute for MatchArgs {
    fn execute(self, options: &Options) -> anyhow::Result<Status> {
        let mut contest = self.board.contest(options);
        if let Some(path) = &self.openings {
            let openings = read_openings(&input::read_text(path)?, contest.size, contest.rule);
            contest.openings = openings.with_context(|| input::name(path))?;
        }
        self.sides.run(&contest, options)
    }
}

#[derive(clap::Args)]
pub struct HostArgs {
    #[command(flatten)]
    board: BoardArgs,
    #[command(flatten)]
    clocks: matches::ClockArgs,
}

impl Hosting for HostArgs {
    fn host(&self, options: &Options, run: &dyn Fn(&Host) -> anyhow::Result<Status>) -> anyhow::Result<Status> {
        run(&Host::contest(&self.board.contest(options), self.clocks.clocks()))
    }
}

fn names(points: &[Point]) -> Vec<String> {
    points.iter().map(Point::to_string).collect()
}

impl Execute for Verb {
    fn execute(self, options: &Options) -> anyhow::Result<Status> {
        match self {
            Self::Play(args) => args.run(options),
            Self::Analyze(args) => args.run(options),
            Self::Solve(args) => args.run(options),
            Self::Review(args) => args.run(options),
            Self::Forbidden(args) => analyse::forbidden(&args, options),
            Self::Convert(args) => args.run(options),
            Self::Learn(args) => args.run(options),
            Self::Selfplay(args) => args.run(options),
            Self::Openings { count, board } => {
                let contest = board.contest(options);
                for number in (0..count).take_while(|_| !bitply_cli::output::is_closed()) {
                    let moves = names(&contest.opening_moves(options.seed, number));
                    if options.json { print(json!({ "opening": moves })) } else { print(moves.concat()) }?;
                }
                Ok(Status::Done)
            }
        }
    }
}
