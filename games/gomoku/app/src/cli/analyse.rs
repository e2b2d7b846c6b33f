//! `gomoku analyze` and `forbidden`.

use super::names;
use super::position::{Game, PositionArgs};
use anyhow::ensure;
use bitply_arena::{PlayerSpec, Watcher};
use bitply_cli::Status;
use bitply_cli::options::Options;
use bitply_cli::output::{grouped, print};
use bitply_cli::progress::{Progress, status_saying};
use bitply_gomoku::{DEFAULT_PLAYER, Gomoku, Outcome, Player, Point, Rule, best_lines, describe_lines};
use bitply_search::{Analysis, MoveValue};
use serde_json::json;
use std::time::Instant;

#[derive(clap::Args)]
pub struct AnalyseArgs {
    #[command(flatten)]
    position: PositionArgs,
    /// alphabeta, puct, mcts or random, with any keys, as in alphabeta:ms=500
    #[arg(long, short, value_name = "PLAYER", default_value = DEFAULT_PLAYER)]
    player: String,
    /// How many of the best moves to value. They share the player's time
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..=484))]
    lines: u16,
}

/// A row for each of up to so many moves.
pub fn line_texts(analysis: &Analysis<Point>, lines: usize, most_moves: usize) -> Vec<String> {
    let text = |MoveValue { mv, value, score, line, .. }: MoveValue<Point>| {
        let value = value.unwrap_or_default();
        let value = match score.and_then(|score| score.plies_to_end()) {
            Some(plies) => format!("{} in {plies}", if value > 0.5 { "wins" } else { "loses" }),
            None => format!("{value:.3}"),
        };
        format!("{mv:4} {value:>11}  {}", names(&line[..line.len().min(most_moves)]).join(" "))
    };
    best_lines(analysis, lines).into_iter().map(text).collect()
}

fn over(game: &Game, player: &PlayerSpec, options: &Options) -> anyhow::Result<Status> {
    let position = &game.position;
    let outcome = position.outcome().unwrap_or(Outcome::Full);
    if options.json {
        let (winner, own) = (outcome.winner(), position.to_move());
        let value = winner.map_or(0.5, |winner| f64::from(winner == own));
        let (outcome, winner) = (outcome.to_string(), winner.map(|colour| colour.name()));
        print(game.object(json!({
            "move": null, "value": value, "player": player.to_string(), "nodes": 0, "depth": 0, "seconds": 0.0,
            "evaluations": 0, "to_move": own.name(), "outcome": outcome, "winner": winner,
        })))?;
    } else {
        print(format!("{}\n\nThe game is over: {outcome}.", game.diagram()))?;
    }
    Ok(Status::No)
}

impl AnalyseArgs {
    pub fn run(&self, options: &Options) -> anyhow::Result<Status> {
        let games = self.position.read(Rule::default())?;
        let spec = self.player.parse()?;
        let mut player = Player::new(&Gomoku::new(options.simd), &spec)?;
        let progress = Progress::start("")?;
        games.for_each(|game| {
            let status = self.analyse(game, &mut player, &spec, &progress, options);
            // Each game of a file gets the answer that it would get alone.
            player.new_game();
            Ok(status?.max(status_saying(!progress.should_stop(), "this is the best move so far")))
        })
    }

    fn analyse(
        &self,
        game: &Game,
        player: &mut Player,
        spec: &PlayerSpec,
        watcher: &dyn Watcher,
        options: &Options,
    ) -> anyhow::Result<Status> {
        let position = &game.position;
        let started = Instant::now();
        player.prepare(position)?;
        let analysis = player.analyze_seeded(position, self.lines.into(), options.seed, watcher);
        let time = started.elapsed();
        let Some(analysis) = analysis else { return over(game, spec, options) };
        let (seconds, own) = (time.as_secs_f64(), position.to_move());
        if options.json {
            let lines = describe_lines(&analysis, self.lines.into());
            let mut object = lines[0].clone();
            object["nodes"] = json!(analysis.nodes);
            object["depth"] = json!(analysis.depth);
            object["seconds"] = json!(seconds);
            object["evaluations"] = json!(player.evaluations());
            object["player"] = json!(spec.to_string());
            object["to_move"] = json!(own.name());
            object["lines"] = json!(lines);
            print(game.object(object))?;
        } else {
            let lines = line_texts(&analysis, self.lines.into(), usize::MAX).join("\n");
            let nodes = grouped(analysis.nodes as f64, 0);
            print(format!("{}\n\nmove       value  line\n{lines}\n", game.diagram()))?;
            print(format!(
                "The best move for {own} is {}: depth {}, {nodes} nodes, {seconds:.2} s.",
                analysis.best, analysis.depth
            ))?;
        }
        Ok(Status::Done)
    }
}

pub fn forbidden(args: &PositionArgs, options: &Options) -> anyhow::Result<Status> {
    args.read(Rule::Renju)?.for_each(|game| list_fouls(game, options))
}

fn list_fouls(game: &Game, options: &Options) -> anyhow::Result<Status> {
    let position = &game.position;
    ensure!(position.rule() == Rule::Renju, "only renju has forbidden points, and the rule is {}", position.rule());
    if options.json {
        let fouls = position.fouls().map(|(point, foul)| json!({ "point": point.to_string(), "reason": foul.name() }));
        print(game.object(json!({ "forbidden": Vec::from_iter(fouls) })))?;
    } else {
        let fouls = Vec::from_iter(position.fouls().map(|(point, foul)| format!("{point:4} {foul}")));
        print(format!(
            "{}\n\n{}",
            game.diagram(),
            if fouls.is_empty() { "No point is forbidden.".to_owned() } else { fouls.join("\n") }
        ))?;
    }
    Ok(Status::Done)
}
