//! The protocol of CodinGame's Mad Knights, over any stream.

use crate::format::Drawing;
use crate::{Colour, ParseError, Position, Square};
use bitply_core::text::Span;
use std::io::{self, BufRead, Read, Write};
use std::time::{Duration, Instant};

/// The contest's limit for a bot's first turn.
pub const FIRST_TURN: Duration = Duration::from_millis(1000);
/// Its limit for each later turn.
pub const LATER_TURN: Duration = Duration::from_millis(100);
const LONGEST_LINE: usize = 1000;

/// The part of a turn that is spent on thought. The rest is kept for pipes and a busy machine.
pub(crate) fn thinking_time(position: &Position, turn: Duration) -> Duration {
    if position.moves().count() > 1 { turn.mul_f64(0.7) } else { Duration::ZERO }
}

/// A whole bot: answers each turn with what `choose` makes of the position in the time given, until the input closes.
/// A forced move gets no time.
///
/// Returns the exit code: 0, or 2 after it has written to `errors` what is wrong with a turn.
///
/// ```
/// use bitply_knights::codingame::play;
///
/// let turn = "r
///     r 1 null
///     g 1 null
///     b 0 h1
///     r.......
///     ........
///     ........
///     ...g....
///     ........
///     ......#.
///     .....#..
///     .......b
///     2
///     b6
///     c7";
/// let mut answer = Vec::new();
/// assert_eq!(play(|position, _| position.moves().next(), turn.as_bytes(), &mut answer, Vec::new()), 0);
/// assert_eq!(answer, b"c7\n");
/// ```
pub fn play(
    choose: impl FnMut(&Position, Duration) -> Option<Square>,
    input: impl BufRead,
    output: impl Write,
    mut errors: impl Write,
) -> u8 {
    match answer_turns(choose, &mut Reader { input, line: String::new(), number: 0 }, output) {
        Ok(()) | Err(Stop::Closed) => 0,
        Err(Stop::Failed(cause)) => {
            _ = writeln!(errors, "error: {cause}");
            2
        }
    }
}

enum Stop {
    Closed,
    Failed(String),
}

impl From<ParseError> for Stop {
    fn from(error: ParseError) -> Self {
        Self::Failed(error.to_string())
    }
}

fn answer_turns(
    mut choose: impl FnMut(&Position, Duration) -> Option<Square>,
    reader: &mut Reader<impl BufRead>,
    mut output: impl Write,
) -> Result<(), Stop> {
    let line = reader.next_line()?;
    let colour = Colour::of_letter(line.text());
    let colour = colour.ok_or_else(|| line.error(format!("the colour must be r, g or b, not {}", line.quoted())))?;
    let mut limit = FIRST_TURN;
    loop {
        let (position, started) = reader.turn(colour)?;
        let choice = choose(&position, thinking_time(&position, limit).saturating_sub(started.elapsed()));
        let to = choice.ok_or_else(|| Stop::Failed("the player chose no move".to_owned()))?;
        match output.write_all(format!("{to}\n").as_bytes()).and_then(|()| output.flush()) {
            Ok(()) => limit = LATER_TURN,
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(()),
            Err(error) => return Err(Stop::Failed(format!("cannot write: {error}"))),
        }
    }
}

struct Reader<R> {
    input: R,
    line: String,
    number: usize,
}

impl<R: BufRead> Reader<R> {
    /// The next line that is not blank.
    fn next_line(&mut self) -> Result<Span<'_>, Stop> {
        self.line.clear();
        while Span::of_line(0, &self.line).text().is_empty() {
            let mut bytes = Vec::new();
            self.number += 1;
            match self.input.by_ref().take(LONGEST_LINE as u64 + 1).read_until(b'\n', &mut bytes) {
                Ok(0) => return Err(Stop::Closed),
                Ok(1..=LONGEST_LINE) => self.line = String::from_utf8_lossy(&bytes).into_owned(),
                Ok(_) => Err(ParseError::new(self.number, 1, format!("the line has over {LONGEST_LINE} bytes")))?,
                Err(error) => return Err(Stop::Failed(format!("cannot read: {error}"))),
            }
        }
        Ok(Span::of_line(self.number, &self.line))
    }

    /// The position, and when it began to arrive.
    fn turn(&mut self, own: Colour) -> Result<(Position, Instant), Stop> {
        let red_is_in = self.status(Colour::Red)?;
        let (started, first_line) = (Instant::now(), self.number);
        let is_in = [red_is_in, self.status(Colour::Green)?, self.status(Colour::Blue)?];
        let mut drawing = Drawing::default();
        for _ in 0..8 {
            drawing.add_rank(self.next_line()?)?;
        }
        let refuse = |cause: String| ParseError::new(first_line, 1, cause);
        let (free, knights) = drawing.finish().map_err(refuse)?;
        // A turn does not say whether a knight left by a forfeit, which changes no move's merit.
        let position = Position::new(free, knights, is_in.map(|is_in| (!is_in).then_some(0)), own);
        if position.to_move() != Some(own) {
            return Err(refuse(format!("it cannot be {own}'s turn: it is out, has no move, or has won")).into());
        }
        self.check_moves(&position)?;
        Ok((position, started))
    }

    /// Whether this colour is in.
    fn status(&mut self, colour: Colour) -> Result<bool, Stop> {
        let line = self.next_line()?;
        let words = line.words().filter(|[letter, _, _]| Colour::of_letter(letter.text()) == Some(colour));
        let [_, status, last_move] = words.ok_or_else(|| {
            line.error(format!("expected '{} STATUS LAST_MOVE', not {}", colour.letter(), line.quoted()))
        })?;
        if !["0", "1"].contains(&status.text()) {
            return Err(status.error(format!("the status must be 0 or 1, not {}", status.quoted())).into());
        } else if last_move.text() != "null" {
            Square::read(last_move)?;
        }
        Ok(status.text() == "1")
    }

    fn check_moves(&mut self, position: &Position) -> Result<(), Stop> {
        let (mut unlisted, line) = (Vec::from_iter(position.moves()), self.next_line()?);
        let count = line.number("the number of moves")?;
        if count != unlisted.len() {
            return Err(line.error(format!("the board has {} legal moves, not {count}", unlisted.len())).into());
        }
        for _ in 0..count {
            let line = self.next_line()?;
            let to = Square::read(line)?;
            position.play(to).map_err(|cause| line.error(cause))?;
            let place = unlisted.iter().position(|&square| square == to);
            unlisted.swap_remove(place.ok_or_else(|| line.error(format!("{to} is listed twice")))?);
        }
        Ok(())
    }
}
