//! Games as `.psq` files.

use crate::notation::Replay;
use crate::{Colour, Point, Position, Rule, Size};
use bitply_core::text::{ParseError, Span, lines};
use std::fmt;

/// A game. It shows as the text of a `.psq` file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The board.
    pub size: Size,
    /// The moves, Black's first, each with the milliseconds that it took.
    pub moves: Vec<(Point, u64)>,
    /// Black's and White's names.
    pub names: Option<[String; 2]>,
    /// The winner, or `Some(None)` for a draw, if the record says.
    pub result: Option<Option<Colour>>,
}

impl Record {
    /// A game with no moves.
    pub fn new(size: Size) -> Self {
        Self { size, moves: Vec::new(), names: None, result: None }
    }

    /// Reads a `.psq` file, and checks its moves under a rule, which the file does not store.
    pub fn from_psq(text: &str, rule: Rule) -> Result<Self, ParseError> {
        Self::from_psq_up_to(text, rule, usize::MAX)
    }

    /// Like [`from_psq`](Self::from_psq), but moves after the first `most` are neither checked nor kept.
    pub fn from_psq_up_to(text: &str, rule: Rule, most: usize) -> Result<Self, ParseError> {
        let mut lines = lines(text, '\0');
        let header = lines.next().ok_or_else(|| ParseError::new(1, 1, "the record is empty"))?;
        let (mut record, lines) = (Self::new(size_in(header)?), Vec::from_iter(lines));
        let (mut replay, count) = (Replay::new(record.size, rule), move_count(&lines));
        for &line in &lines[..count.min(most)] {
            let cause = || format!("{} is not x,y or x,y,milliseconds", line.quoted());
            let [x, y, time] = numbers(line).ok_or_else(|| replay.error(line, cause()))?;
            let [column, row] = [x, y].map(|number| usize::try_from(number).unwrap_or(0).wrapping_sub(1));
            replay.play(Point::new(column, row), &format!("{x},{y}"), line)?;
            record.moves.extend(replay.moves.last().map(|&point| (point, time.max(0) as u64)));
        }
        if let [black, white, rest @ ..] = &lines[count..]
            && !is_code(*black)
        {
            record.names = Some([black, white].map(|name| name.text().to_owned()));
            record.result = rest.get(1).and_then(|line| match line.text().split_once(',')?.0 {
                "0" => Some(None),
                "1" => Some(Some(Colour::Black)),
                "2" => Some(Some(Colour::White)),
                _ => None,
            });
        }
        Ok(record)
    }

    /// The position after the first `count` moves, or after all if there are fewer.
    pub fn position(&self, count: usize, rule: Rule) -> Result<Position, crate::MoveError> {
        self.moves.iter().take(count).try_fold(Position::new(self.size, rule), |position, mv| position.play(mv.0))
    }
}

fn size_in(header: Span) -> Result<Size, ParseError> {
    if header.text().contains('\r') {
        return Err(header.error("lines must end in LF or CR LF, not in CR alone"));
    }
    let start = header.split(',').next().and_then(Span::words);
    let [_, size] = start
        .filter(|[name, size]| name.text().starts_with(char::is_alphabetic) && size.text().contains(['x', 'X']))
        .ok_or_else(|| {
            header.error(format!("a record starts like 'Piskvorky 20x20, 11:11, 0', not {}", header.quoted()))
        })?;
    size.text().parse().map_err(|cause| size.error(cause))
}

fn numbers(line: Span) -> Option<[i64; 3]> {
    match line.split(',').map(|part| part.text().parse().ok()).collect::<Option<Vec<i64>>>()?[..] {
        [x, y] => Some([x, y, 0]),
        [x, y, time] => Some([x, y, time]),
        _ => None,
    }
}

/// The error code that follows the moves and names.
fn is_code(line: Span) -> bool {
    line.text().parse::<i32>().is_ok()
}

/// How many lines are meant as moves. Names come in twos, so a broken last move is not taken for one.
fn move_count(mut lines: &[Span]) -> usize {
    // A result such as `2,3` looks like a move, but follows only the code -1.
    let is_result =
        |code: Span, line: Span| line.text().contains(',') && (numbers(line).is_none() || code.text() == "-1");
    lines = match *lines {
        [ref before @ .., code, result] if is_code(code) && is_result(code, result) => before,
        [ref before @ .., code] if is_code(code) => before,
        _ => lines,
    };
    let is_name = |line: Span| line.text().split_once(',').is_none_or(|(x, _)| x.trim().parse::<i64>().is_err());
    match *lines {
        [ref moves @ .., black, white] if is_name(black) && is_name(white) => moves.len(),
        _ => lines.len(),
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Piskvorky {}, 11:11, 0\r\n", self.size)?;
        for (point, time) in &self.moves {
            write!(f, "{},{},{time}\r\n", point.x() + 1, point.y() + 1)?;
        }
        let names = self.names.clone().or_else(|| self.result.map(|_| Colour::BOTH.map(|colour| colour.to_string())));
        for name in names.iter().flatten() {
            // A name must stay one line, and must not be read as a move or a code.
            let name = name.replace(char::is_control, " ");
            let is_plain = name.starts_with(char::is_alphabetic);
            write!(f, "{}{name}\r\n", if is_plain { "" } else { "player " })?;
        }
        f.write_str("-1\r\n")?;
        self.result.map_or(Ok(()), |winner| write!(f, "{},bitply\r\n", winner.map_or(0, |colour| colour as u8 + 1)))
    }
}
