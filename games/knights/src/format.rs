//! Positions as text.

use crate::{Colour, ParseError, Position, Square, Squares};
use bitply_core::BitGrid;
use bitply_core::text::Span;
use std::fmt;
use std::str::FromStr;

const VERSION: &str = "v1";

/// A board that is read rank by rank, from 8 down.
#[derive(Default)]
pub(crate) struct Drawing {
    free: Squares,
    knights: [Option<Square>; 3],
    ranks: usize,
}

impl Drawing {
    pub fn add_rank(&mut self, rank: Span) -> Result<(), ParseError> {
        let length = rank.text().chars().count();
        if length != 8 {
            return Err(rank.error(format!("rank {} must have 8 squares, not {length}", 8 - self.ranks)));
        }
        for (file, (offset, mark)) in rank.text().char_indices().enumerate() {
            let (square, here) = (Square::numbered(8 * self.ranks + file), rank.after(offset));
            match (mark, Colour::ALL.into_iter().find(|colour| colour.letter() == mark)) {
                ('.', _) => self.free |= square.alone(),
                ('#', _) => {}
                (_, Some(colour)) if self.knights[colour as usize].is_none() => {
                    self.knights[colour as usize] = Some(square);
                }
                (_, Some(colour)) => return Err(here.error(format!("there is a second {colour} knight"))),
                (_, None) => return Err(here.error(format!("a square must be one of . # r g b, not {mark:?}"))),
            }
        }
        self.ranks += 1;
        Ok(())
    }

    /// The free squares and the knights, or what is missing.
    pub fn finish(self) -> Result<(Squares, [Square; 3]), String> {
        let knight = |colour| self.knights[colour as usize].ok_or(format!("the board has no {colour} knight"));
        Ok((self.free, [knight(Colour::Red)?, knight(Colour::Green)?, knight(Colour::Blue)?]))
    }
}

impl Position {
    /// The ranks from 8 down, as the contest draws them: `.` is free, `#` is used, and `r`, `g` and `b` are the knights.
    pub fn ranks(&self) -> [String; 8] {
        let mark = |square: Square| match Colour::ALL.into_iter().find(|&colour| self.knight(colour) == square) {
            Some(colour) => colour.letter(),
            None if self.free().contains(square.cell()) => '.',
            None => '#',
        };
        std::array::from_fn(|row| (8 * row..8 * row + 8).map(Square::numbered).map(mark).collect())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scores = self.scores().map(|score| score.map_or("-".to_owned(), |score| score.to_string()));
        let mover = self.to_move().map_or('-', Colour::letter);
        write!(f, "{VERSION} {} {mover} {}", self.ranks().join("/"), scores.join(","))
    }
}

/// Spaces, line breaks and slashes all part the fields, so a board may be drawn a rank a line.
impl FromStr for Position {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let lines = (1..).zip(text.lines()).map(|(number, line)| Span::of_line(number, line));
        let parts = lines.flat_map(|line| line.split(' ')).flat_map(|part| part.split('\t'));
        let mut fields = parts.flat_map(|part| part.split('/')).filter(|field| !field.text().is_empty());
        let mut end = Span::of_line(1, "");
        let mut field = |what: &str| {
            let field = fields.next().ok_or_else(|| end.error(format!("the position ends before {what}")))?;
            end = field.after(field.text().len());
            Ok(field)
        };

        let version = field("its version")?;
        if version.text() != VERSION {
            return Err(
                version.error(format!("a position starts with its version, {VERSION}, not {}", version.quoted()))
            );
        }
        let mut drawing = Drawing::default();
        for rank in (1..=8).rev() {
            drawing.add_rank(field(&format!("rank {rank}"))?)?;
        }
        let (free, knights) = drawing.finish().map_err(|cause| version.error(cause))?;
        let (mover, scores) = (field("the mover")?, read_scores(field("the scores")?)?);
        if let Some(extra) = fields.next() {
            return Err(extra.error(format!("{} follows the end of the position", extra.quoted())));
        }
        Ok(Self::new(free, knights, scores, read_mover(mover, scores)?))
    }
}

fn read_scores(field: Span) -> Result<[Option<i8>; 3], ParseError> {
    if field.text().ends_with(',') {
        return Err(field.error("write three scores with no spaces, as in -,0,-"));
    }
    let read =
        |score: Span| match score.text().parse() {
            Ok(number @ -1..=2) => Ok(Some(number)),
            _ if score.text() == "-" => Ok(None),
            _ => Err(score
                .error(format!("a score must be -1, 0, 1, 2 or - for a knight that is in, not {}", score.quoted()))),
        };
    let scores = field.split(',').map(read).collect::<Result<Vec<_>, _>>()?;
    let mut earned = Vec::from_iter(scores.iter().flatten().copied().filter(|&score| score >= 0));
    earned.sort_unstable();
    let scores: [_; 3] = scores.try_into().map_err(|_| field.error("write three scores, as in -,0,-"))?;
    if scores == [Some(-1); 3] || earned.iter().zip(0..).any(|(&score, place)| score != place) {
        return Err(field.error("the scores must count from 0 in the order of leaving"));
    }
    Ok(scores)
}

fn read_mover(field: Span, scores: [Option<i8>; 3]) -> Result<Colour, ParseError> {
    match Colour::of_letter(field.text()) {
        Some(colour) if scores[colour as usize].is_none() => Ok(colour),
        Some(colour) => Err(field.error(format!("{colour} is out, and cannot be the mover"))),
        None if field.text() == "-" && !scores.contains(&None) => Ok(Colour::Red),
        None => {
            Err(field.error(format!("the mover must be r, g, b, or - when all have a score, not {}", field.quoted())))
        }
    }
}
