//! A position from the command line: moves, a file, or stones that are set up.

use super::BoardArgs;
use crate::input;
use anyhow::{Context, bail, ensure};
use bitply::gomoku::{Colour, Point, Position, Record, Rule};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::path::Path;

#[derive(clap::Args)]
pub struct PositionArgs {
    /// Moves in pos notation, such as h8h9i8; or a file of them; or a .psq file; or - for stdin
    #[arg(value_name = "POSITION", required_unless_present_any = ["black", "white"])]
    text: Option<String>,
    #[command(flatten)]
    board: BoardArgs,
    /// Take only the first N moves of a .psq file
    #[arg(long, value_name = "N", conflicts_with_all = ["black", "white"])]
    moves: Option<usize>,
    /// In place of POSITION: Black's stones, in any number and order
    #[arg(long, value_name = "POINTS", conflicts_with = "text")]
    black: Option<String>,
    /// In place of POSITION: White's stones
    #[arg(long, value_name = "POINTS", conflicts_with = "text")]
    white: Option<String>,
    /// Whose turn it is [default: white if Black has one stone more, else black]
    #[arg(long, value_name = "COLOUR", ignore_case = true, value_parser = PossibleValuesParser::new(["black", "white"]).map(colour))]
    to_move: Option<Colour>,
}

fn colour(name: String) -> Colour {
    if name.eq_ignore_ascii_case("black") { Colour::Black } else { Colour::White }
}

impl PositionArgs {
    pub fn read(&self, default_rule: Rule) -> anyhow::Result<Position> {
        let (size, rule) = self.board.size_and_rule(default_rule);
        let Some(text) = &self.text else { return self.set_up(default_rule) };
        let path = Path::new(text);
        let is_file = input::is_stdin(path) || text.contains(['.', '/', '\\']) || path.is_file();
        // Only the engines' names in a record can be in an old code page, and they are not used.
        let (name, text) = match is_file {
            true => (
                input::name(path),
                String::from_utf8_lossy(&input::read_bytes(path, input::MOST_TEXT_BYTES)?).into_owned(),
            ),
            false => ("the position".to_owned(), text.clone()),
        };
        ensure!(!text.contains('\0'), "{name} is not UTF-8 text");
        let is_record = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("psq"))
            || text.trim_start_matches('\u{feff}').trim_start().to_lowercase().starts_with("piskvor");
        let position = if is_record {
            let record = Record::from_psq_up_to(&text, rule, self.moves.unwrap_or(usize::MAX))
                .with_context(|| format!("{name}, under --rule {rule}"))?;
            let count = self.moves.unwrap_or(record.moves.len());
            ensure!(count <= record.moves.len(), "{name} has only {} moves", record.moves.len());
            ensure!(
                self.board.size.is_none_or(|size| size == record.size),
                "{name} is a game on {}, not {size}",
                record.size
            );
            record.position(count, rule)?
        } else if self.moves.is_some() {
            bail!("--moves needs a .psq file");
        } else {
            Position::from_pos(&text, size, rule).context(name)?
        };
        match self.to_move.filter(|_| position.outcome().is_none()) {
            Some(colour) => Ok(Position::set_up(position.size(), rule, position.stones(), colour)?),
            None => Ok(position),
        }
    }

    fn set_up(&self, default_rule: Rule) -> anyhow::Result<Position> {
        let (size, rule) = self.board.size_and_rule(default_rule);
        let black = Point::list(self.black.as_deref().unwrap_or("")).context("--black")?;
        let white = Point::list(self.white.as_deref().unwrap_or("")).context("--white")?;
        let to_move =
            self.to_move.unwrap_or(if black.len() == white.len() + 1 { Colour::White } else { Colour::Black });
        let stones =
            black.iter().map(|&point| (point, Colour::Black)).chain(white.iter().map(|&point| (point, Colour::White)));
        Ok(Position::set_up(size, rule, stones, to_move)?)
    }
}
