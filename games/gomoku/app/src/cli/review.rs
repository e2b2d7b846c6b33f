//! `gomoku review`.

use super::position::{Game, RecordArgs};
use anyhow::ensure;
use bitply_arena::{PlayerSpec, Watcher};
use bitply_cli::Status;
use bitply_cli::options::Options;
use bitply_cli::output::print;
use bitply_cli::progress::{Progress, status_saying};
use bitply_gomoku::{DEFAULT_PLAYER, Gomoku, Player, Review, ReviewedMove, Rule};

/// A smaller loss is within what two searches differ by, and its better move is not shown.
const LEAST_SHOWN: f64 = 0.02;
/// The least loss of each mark.
const MARKS: [(f64, &str); 2] = [(0.3, "??"), (0.1, "?")];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    record: RecordArgs,
    /// Who searches each position, with its limits for one, as in alphabeta:ms=2000
    #[arg(long, short, value_name = "PLAYER", default_value = DEFAULT_PLAYER)]
    player: String,
}

impl Args {
    pub fn run(&self, options: &Options) -> anyhow::Result<Status> {
        let games = self.record.read(Rule::default())?;
        let spec: PlayerSpec = self.player.parse()?;
        Review::check_player(&spec).map_err(anyhow::Error::msg)?;
        let mut player = Player::new(&Gomoku::new(options.simd), &spec)?;
        games.for_each(|game| {
            ensure!(!game.record.moves.is_empty(), "there is no move to review; analyze takes a position");
            player.new_game();
            player.prepare(&game.position)?;
            let progress = Progress::start("moves")?;
            let review = Review::of(&game.record, &mut player, options.seed, &progress)?;
            let is_whole = !progress.should_stop();
            drop(progress);
            if options.json { print_json(game, &review) } else { print_table(game, &review) }?;
            Ok(status_saying(is_whole, "the review works backward, so the first moves are missing"))
        })
    }
}

fn print_json(game: &Game, review: &Review) -> anyhow::Result<()> {
    review.moves.iter().try_for_each(|reviewed| print(game.object(review.describe(reviewed))))
}

fn print_table(game: &Game, review: &Review) -> anyhow::Result<()> {
    let mut rows = vec!["      side   move    Black's value  better   loss".to_owned()];
    for &ReviewedMove { number, colour, point, value, plies_to_end, best, loss, .. } in &review.moves {
        let value = match (plies_to_end, value > 0.5) {
            (Some(0), is_win) => (if is_win { "won" } else { "lost" }).to_owned(),
            (Some(plies), is_win) => format!("{} in {plies}", if is_win { "wins" } else { "loses" }),
            (None, _) => format!("{value:.3}"),
        };
        let mark = MARKS.iter().find(|mark| loss >= mark.0).map_or("", |mark| mark.1);
        let better = if loss >= LEAST_SHOWN { format!("  {best:6} {loss:6.3}") } else { String::new() };
        rows.push(format!("{number:4}  {colour:5}  {:6} {value:>14}{better}", format!("{point}{mark}")));
    }
    let verdict = match review.moves.iter().find(|reviewed| Some(reviewed.number) == review.losing_move) {
        Some(ReviewedMove { number, colour, point, best, .. }) => {
            let is_forced = review.moves.last().is_some_and(|last| last.plies_to_end.is_some());
            let lost = if is_forced { "was lost" } else { "looks lost" };
            format!("The game {lost} at move {number}, where {colour} played {point} and {best} was better.")
        }
        None => "No one move was found to lose the game.".to_owned(),
    };
    print(format!("{}\n\n{}\n\n{verdict}", game.diagram(), rows.join("\n")))
}
