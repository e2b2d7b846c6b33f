//! Mad Knights for the shared match runner, which then stands in for the contest's referee.

use crate::codingame::{FIRST_TURN, LATER_TURN};
use crate::record::HEADER;
use crate::{Colour, Knights, Position, Square};
use bitply_arena::matches::{Clock, Clocks, Fault, Link, MatchGame, Transcript};
use bitply_arena::playable::Line;
use bitply_core::simd::Isa;

/// The conditions of a match.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Contest {
    /// The instruction set of our own players.
    pub isa: Isa,
}

impl Contest {
    /// The usual length of a match.
    pub const GAMES: u64 = 120;

    /// The contest's, which have no margin.
    pub fn clocks() -> Clocks {
        let mut clocks = Clocks::default();
        clocks.turn_time = LATER_TURN;
        clocks.first_turn_time = Some(FIRST_TURN);
        clocks.margin = std::time::Duration::ZERO;
        clocks
    }

    /// A match from random starts.
    pub fn new(isa: Isa) -> Self {
        Self { isa }
    }
}

impl MatchGame for Contest {
    type Game = Knights;

    fn game(&self) -> Knights {
        Knights::new(self.isa)
    }

    fn conditions(&self) -> String {
        "random starts".to_owned()
    }

    fn opening(&self, seed: u64, number: u64) -> Result<Line<Knights>, String> {
        Ok(Line::from_position(&self.game(), Position::seeded_start(seed, number)))
    }

    fn ending(&self, line: &Line<Knights>) -> String {
        line.position.winner().map(|winner| format!("{winner} is the last one left")).unwrap_or_default()
    }

    fn forfeit(&self, position: &Position, seat: usize) -> Option<Position> {
        Some(position.forfeit(*Colour::ALL.get(seat)?))
    }

    fn scores(&self, game: &Transcript<Knights>) -> Vec<i32> {
        game.line.position.scores().into_iter().flatten().map(i32::from).collect()
    }

    fn greet(&self, link: &mut Link, seat: usize, _: Clock) -> Result<(), Fault> {
        link.send(&format!("{}\n", Colour::ALL[seat].letter()));
        Ok(())
    }

    fn ask(&self, link: &mut Link, game: &Transcript<Knights>, _: bool, _: Clock) -> Result<Square, Fault> {
        link.send(&turn_text(&game.line.origin, &game.line.position));
        // A comment may follow the move.
        let answer = link.read()?;
        let word = answer.split(' ').next().unwrap_or_default();
        let to = word.parse().map_err(|error: crate::ParseError| Fault::Illegal(error.cause))?;
        game.line.position.play(to).map(|_| to).map_err(|cause| Fault::Illegal(cause.to_string()))
    }

    fn record(&self, game: &Transcript<Knights>) -> String {
        let mut lines = vec![HEADER.to_owned()];
        lines.extend(Colour::ALL.iter().zip(&game.names).map(|(colour, name)| format!("{colour} {name}")));
        lines.push(format!("start {}", game.line.origin));
        for number in 0..=game.line.moves.len() {
            let forfeits = game.forfeits.iter().filter(|&&(_, moves)| moves == number);
            lines.extend(forfeits.map(|&(seat, _)| format!("forfeit {}", Colour::ALL[seat])));
            lines.extend(game.line.moves.get(number).map(|to| format!("move {to} {}", game.times[number].as_millis())));
        }
        lines.push(format!("end {}\n", game.line.position));
        lines.join("\n")
    }
}

/// What the contest sends to the mover.
fn turn_text(start: &Position, position: &Position) -> String {
    let status = |colour: Colour| {
        let (knight, is_in) = (position.knight(colour), position.scores()[colour as usize].is_none());
        let last_move = if knight == start.knight(colour) { "null".to_owned() } else { knight.to_string() };
        format!("{} {} {last_move}", colour.letter(), u8::from(is_in))
    };
    let mut moves = Vec::from_iter(position.moves().map(|to| to.to_string()));
    moves.sort_unstable();
    [&Colour::ALL.map(status)[..], &position.ranks(), &[moves.len().to_string()], &moves].concat().join("\n") + "\n"
}
