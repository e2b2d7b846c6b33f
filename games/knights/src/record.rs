//! Reading the record that a match writes of a game.

use crate::{Colour, ParseError, Position, Square};
use bitply_core::text::{Span, lines};
use std::fmt;
use std::str::FromStr;

pub(crate) const HEADER: &str = "bitply-knights 1";

/// Something that changes the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    /// A jump by the knight to move.
    Move(Square),
    /// A fault, which puts this knight out.
    Forfeit(Colour),
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Move(to) => write!(f, "{to}"),
            Self::Forfeit(colour) => write!(f, "{colour} forfeits"),
        }
    }
}

/// A game of a match. Its names and times are not kept.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The first position.
    pub start: Position,
    /// Each with the position after it.
    pub events: Vec<(Event, Position)>,
}

impl Record {
    fn end(&self) -> Position {
        self.events.last().map_or(self.start, |event| event.1)
    }

    fn add(&mut self, line: Span, word: &str, rest: &str) -> Result<(), ParseError> {
        let (position, first) = (self.end(), rest.split_whitespace().next().unwrap_or_default());
        match word {
            "move" => {
                let to = first.parse().map_err(|error: ParseError| line.error(error.cause))?;
                self.events.push((Event::Move(to), position.play(to).map_err(|cause| line.error(cause))?));
            }
            "forfeit" => {
                let is_in = |colour: &Colour| position.scores()[*colour as usize].is_none();
                let colour = Colour::ALL.into_iter().filter(is_in).find(|colour| colour.to_string() == first);
                let colour = colour.ok_or_else(|| line.error("only a knight that is still in can forfeit"))?;
                self.events.push((Event::Forfeit(colour), position.forfeit(colour)));
            }
            "end" if rest.parse() == Ok(position) => {}
            "end" => return Err(line.error("the moves do not lead to this position")),
            _ => return Err(line.error("after the start, a line is a move, a forfeit or the end")),
        }
        Ok(())
    }
}

impl FromStr for Record {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let (mut lines, mut record) = (lines(text, ';'), None::<Self>);
        if lines.next().is_none_or(|first| first.text() != HEADER) {
            return Err(ParseError::new(1, 1, format!("a record of Mad Knights starts with {HEADER}")));
        }
        for line in lines {
            let (word, rest) = line.text().split_once(' ').unwrap_or((line.text(), ""));
            match (&mut record, word) {
                (Some(record), _) => record.add(line, word, rest)?,
                (None, "red" | "green" | "blue") => {}
                (None, "start") => {
                    let start = rest.parse().map_err(|error: ParseError| line.error(error.cause))?;
                    record = Some(Self { start, events: Vec::new() });
                }
                (None, _) => return Err(line.error("the names are followed by the start")),
            }
        }
        record.ok_or_else(|| ParseError::new(1, 1, "the record has no start"))
    }
}
