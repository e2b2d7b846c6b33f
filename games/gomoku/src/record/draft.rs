//! A parsed game that is not yet validated, and its validation against the rules.

use super::{Annotation, ReadOptions, Record, Setup};
use crate::geometry::MOST_POINTS;
use crate::{Colour, Outcome, Point, Position, Rule, Size};
use bitply_core::text::{ParseError, Span};

/// No legal game has more, unless setups take stones away again and again.
const MOST_MOVES: usize = 4 * MOST_POINTS;

/// An error that knows its part of the text. Lines and columns are counted only when it is reported.
#[derive(Clone)]
pub struct Flaw<'a> {
    pub place: &'a str,
    pub cause: String,
}

impl<'a> Flaw<'a> {
    pub fn new(place: &'a str, cause: impl ToString) -> Self {
        Self { place, cause: cause.to_string() }
    }

    pub fn locate(self, text: &str) -> ParseError {
        Locator::new(text).locate(self)
    }
}

/// Where a part of a text starts in it.
pub fn offset_in(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

/// The start of a text, fit for a message.
pub fn quoted(text: &str) -> String {
    Span::of_line(1, text).quoted()
}

/// Counts on from the last flaw, so that all the flaws of a file cost one pass over it.
pub struct Locator<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
    column: usize,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1, column: 1 }
    }

    /// The flaws must come in the order of the text.
    pub fn locate(&mut self, flaw: Flaw) -> ParseError {
        let offset = offset_in(self.text, flaw.place);
        for letter in self.text[self.offset..offset].chars() {
            if letter == '\n' {
                self.line += 1;
                self.column = 1;
            } else if letter != '\u{feff}' {
                self.column += 1;
            }
        }
        self.offset = offset;
        ParseError::new(self.line, self.column, flaw.cause)
    }
}

pub struct Move<'a> {
    /// `None` is a point that no board has.
    pub point: Option<Point>,
    /// What the file calls it.
    pub name: &'a str,
    pub time: u64,
}

/// What a file says of its rule.
#[derive(Clone, Copy, Default)]
pub enum RuleClue {
    Stated(Rule),
    /// The rule of the tournament that it names.
    Likely(Rule),
    /// The moves and the result may tell.
    #[default]
    Missing,
    /// Typed moves, in which a move after the end is a mistake, and no sign of another rule.
    Typed,
}

#[derive(Default)]
pub struct Draft<'a> {
    /// Where the game starts.
    pub place: &'a str,
    pub size: Option<Size>,
    /// The format's board, for a file that states none.
    pub usual_size: Option<Size>,
    pub rule: RuleClue,
    pub moves: Vec<Move<'a>>,
    /// What could not be read after those moves.
    pub flaw: Option<Flaw<'a>>,
    pub setups: Vec<(Setup, &'a str)>,
    pub annotations: Vec<Annotation>,
    pub names: Option<[String; 2]>,
    pub result: Option<Option<Colour>>,
    /// Between people, Renju goes on after a foul that White does not claim.
    pub has_unclaimed_fouls: bool,
}

impl<'a> Draft<'a> {
    /// After a flaw, moves are no longer added.
    pub fn add_move(&mut self, point: Option<Point>, name: &'a str, time: u64) {
        if self.moves.len() == MOST_MOVES {
            self.add_flaw(name, format!("the limit is {MOST_MOVES} moves"));
        } else if self.flaw.is_none() {
            self.moves.push(Move { point, name, time });
        }
    }

    /// Says why the next move cannot be read.
    pub fn add_flaw(&mut self, place: &'a str, cause: impl std::fmt::Display) {
        let number = self.moves.len() + 1;
        self.flaw.get_or_insert_with(|| Flaw::new(place, format!("move {number}: {cause}")));
    }

    /// The record, if its moves are legal.
    pub fn check(mut self, options: &ReadOptions) -> Result<Record, Flaw<'a>> {
        if let Some((own, wanted)) = self.size.zip(options.size).filter(|(own, wanted)| own != wanted) {
            return Err(Flaw::new(self.place, format!("it is a game on {own}, not {wanted}")));
        }
        // All the moves are evidence of the rule, also those that are not asked for.
        let whole = self.under_best_rule(options);
        let count = options.moves.unwrap_or(usize::MAX);
        if whole.is_err() && count <= self.moves.len() {
            self.moves.truncate(count);
            self.annotations.retain(|annotation| annotation.after <= count);
            self.flaw = None;
            self.result = None;
            return self.under_best_rule(options);
        }
        let mut record = whole?;
        record.truncate(count);
        Ok(record)
    }

    /// Takes the first rule under which the moves are legal and the board gives the stated result. Failing that, the first
    /// under which the game is unfinished, as after a forfeit. Failing that, the board overrules the stated result.
    fn under_best_rule(&self, options: &ReadOptions) -> Result<Record, Flaw<'a>> {
        let first = match (options.rule, self.rule) {
            (Some(rule), _) | (None, RuleClue::Stated(rule)) => return self.replay(rule, options).map(|game| game.0),
            (None, RuleClue::Typed) => return self.replay(options.default_rule, options).map(|game| game.0),
            (None, RuleClue::Likely(rule)) => rule,
            (None, RuleClue::Missing) => options.default_rule,
        };
        let misfit = |(_, outcome): &(Record, Option<Outcome>)| match (self.result, outcome) {
            (None, _) => 0,
            (Some(stated), Some(outcome)) if stated == outcome.winner() => 0,
            (Some(_), None) => 1,
            (Some(_), Some(_)) => 2,
        };
        let preferred = self.replay(first, options);
        match preferred {
            Ok(game) if misfit(&game) == 0 || matches!(self.rule, RuleClue::Likely(_)) => Ok(game.0),
            _ => {
                let others = Rule::ALL.iter().filter_map(|&rule| self.replay(rule, options).ok());
                let best = preferred.iter().cloned().chain(others).min_by_key(misfit);
                best.map_or(preferred, Ok).map(|game| game.0)
            }
        }
    }

    fn replay(&self, rule: Rule, options: &ReadOptions) -> Result<(Record, Option<Outcome>), Flaw<'a>> {
        let size = self.size.or(options.size).or(self.usual_size).or(options.default_size).unwrap_or(rule.usual_size());
        let mut record = Record {
            rule: Some(rule),
            names: self.names.clone(),
            annotations: self.annotations.clone(),
            ..Record::new(size)
        };
        let mut position = Position::new(size, rule);
        let mut setups = self.setups.iter().peekable();
        for played in 0..=self.moves.len() {
            let next = self.moves.get(played);
            let stated = setups.next_if(|(setup, _)| setup.after == played).cloned();
            let goes_past_foul = self.has_unclaimed_fouls && matches!(position.outcome(), Some(Outcome::Foul(_)));
            let resumption = Setup { after: played, to_move: Some(Colour::White), ..Setup::default() };
            if let Some((setup, place)) = stated.or(next.filter(|_| goes_past_foul).map(|next| (resumption, next.name)))
            {
                let changed = setup.apply(&position).map_err(|cause| Flaw::new(place, cause))?;
                if changed != position {
                    record.setups.push(setup);
                    position = changed;
                }
            }
            let Some(&Move { point, name, time }) = next else { break };
            let flaw = |cause: String| Flaw::new(name, format!("move {}: {cause}", played + 1));
            let point = point.filter(|&point| size.contains(point));
            let point = point.ok_or_else(|| flaw(format!("{name} is off the {size} board")))?;
            let under_rule =
                if position.outcome().is_some() { format!(" (under the rule {rule})") } else { String::new() };
            position = position.play(point).map_err(|cause| flaw(format!("{cause}{under_rule}")))?;
            record.moves.push((point, time));
        }
        record.result = match self.has_unclaimed_fouls {
            true => Record::result_with_unclaimed_fouls(position.outcome(), self.result),
            false => position.outcome().map(Outcome::winner).or(self.result),
        };
        self.flaw.clone().map_or(Ok((record, position.outcome())), Err)
    }
}
