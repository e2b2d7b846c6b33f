//! Game records: one reader for SGF, `.rif`, `.psq`, `.rec` and move lists, and writers for SGF and `.psq`.

mod collection;
mod draft;
mod encoding;
mod list;
mod psq;
mod rif;
mod sgf;

pub use collection::{Collection, ReadOptions};
pub use sgf::{Annotation, NodeKind, Properties};

use crate::{Colour, MoveError, Outcome, Point, Position, Rule, Size};
use bitply_core::text::ParseError;
use std::collections::BTreeMap;
use std::path::Path;
use std::str::FromStr;

/// A game. It shows as the text of a `.psq` file, without its setups; [`write`](Self::write) refuses to drop them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The board.
    pub size: Size,
    /// The rule that it was played or read under. With `None`, no rule is written.
    pub rule: Option<Rule>,
    /// The moves, each with the milliseconds that it took. Colours alternate from Black, unless a setup says otherwise.
    pub moves: Vec<(Point, u64)>,
    /// Changes to the position that are not moves, in order.
    pub setups: Vec<Setup>,
    /// SGF's comments, marks, game information and setups as they were read, node by node.
    pub annotations: Vec<Annotation>,
    /// Black's and White's names.
    pub names: Option<[String; 2]>,
    /// The winner, or `Some(None)` for a draw, if the board or the record says.
    pub result: Option<Option<Colour>>,
}

/// SGF's setup: stones that are put down or taken away, and whose turn it is then. A pass has no stones.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// The number of moves before it.
    pub after: usize,
    /// What each of these points then holds.
    pub stones: BTreeMap<Point, Option<Colour>>,
    /// With `None`, White if Black has one stone more, and otherwise Black.
    pub to_move: Option<Colour>,
}

impl Setup {
    /// The position that it makes of another.
    pub fn apply(&self, position: &Position) -> Result<Position, MoveError> {
        let kept = position.stones().filter(|(point, _)| !self.stones.contains_key(point));
        let added = self.stones.iter().filter_map(|(&point, &colour)| Some((point, colour?)));
        let stones = Vec::from_iter(kept.chain(added));
        let by_count = turn_by_count(stones.iter().map(|stone| stone.1));
        Position::set_up(position.size(), position.rule(), stones, self.to_move.unwrap_or(by_count))
    }
}

/// Whose turn it is after a setup that does not say.
fn turn_by_count(stones: impl Iterator<Item = Colour>) -> Colour {
    let black_lead: isize = stones.map(|colour| if colour == Colour::Black { 1 } else { -1 }).sum();
    if black_lead == 1 { Colour::White } else { Colour::Black }
}

/// A format that records are written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RecordFormat {
    /// Smart Game Format, with `GM[4]`. Games may follow one another in one file.
    Sgf,
    /// Piskvork's.
    Psq,
}

impl RecordFormat {
    /// SGF for a name that ends in `.sgf`, and otherwise `.psq`.
    pub fn of_path(path: &Path) -> Self {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sgf")) {
            Self::Sgf
        } else {
            Self::Psq
        }
    }
}

impl FromStr for RecordFormat {
    type Err = WriteError;

    fn from_str(text: &str) -> Result<Self, WriteError> {
        match text.trim().to_ascii_lowercase().as_str() {
            "sgf" => Ok(Self::Sgf),
            "psq" => Ok(Self::Psq),
            _ => Err(WriteError::UnknownFormat),
        }
    }
}

/// Why a record cannot be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum WriteError {
    #[error("the formats are sgf and psq")]
    UnknownFormat,
    #[error("a .psq file cannot hold setup stones, passes or play after a foul; SGF can")]
    SetupInPsq,
    #[error("in a .psq file a foul always loses, so it cannot hold this result; SGF can")]
    UnclaimedFoulInPsq,
}

impl Record {
    /// A game with no moves.
    pub fn new(size: Size) -> Self {
        Self {
            size,
            rule: None,
            moves: Vec::new(),
            setups: Vec::new(),
            annotations: Vec::new(),
            names: None,
            result: None,
        }
    }

    /// Reads a `.psq` file, and checks its moves under this rule. [`Collection`] reads any record, and finds its rule.
    pub fn from_psq(text: &str, rule: Rule) -> Result<Self, ParseError> {
        Self::from_psq_up_to(text, rule, usize::MAX)
    }

    /// Like [`from_psq`](Self::from_psq), but moves after the first `most` are neither checked nor kept.
    pub fn from_psq_up_to(text: &str, rule: Rule, most: usize) -> Result<Self, ParseError> {
        let options = ReadOptions { rule: Some(rule), moves: Some(most), ..ReadOptions::default() };
        psq::draft(text).and_then(|draft| draft.check(&options)).map_err(|flaw| flaw.locate(text))
    }

    /// The position after the first `count` moves, or after all if there are fewer.
    pub fn position(&self, count: usize, rule: Rule) -> Result<Position, MoveError> {
        let count = count.min(self.moves.len());
        let mut position = Position::new(self.size, rule);
        for played in 0..=count {
            for setup in self.setups_after(played) {
                position = setup.apply(&position)?;
            }
            if played < count {
                position = position.play(self.moves[played].0)?;
            }
        }
        Ok(position)
    }

    /// The position after all moves, under its own rule, or freestyle if it has none.
    pub fn last_position(&self) -> Result<Position, MoveError> {
        self.position(usize::MAX, self.rule.unwrap_or_default())
    }

    /// The board's result, and otherwise the stated one. That also stands after a foul, which White may not have claimed.
    pub fn result_with_unclaimed_fouls(
        outcome: Option<Outcome>,
        stated: Option<Option<Colour>>,
    ) -> Option<Option<Colour>> {
        match outcome {
            Some(Outcome::Foul(_)) if stated.is_some() => stated,
            outcome => outcome.map(Outcome::winner).or(stated),
        }
    }

    /// Keeps the first `count` moves. If any are dropped, so is the result.
    pub fn truncate(&mut self, count: usize) {
        if count < self.moves.len() {
            self.moves.truncate(count);
            self.setups.retain(|setup| setup.after <= count);
            self.annotations.retain(|annotation| annotation.after <= count);
            self.result = None;
        }
    }

    /// The text of its file.
    pub fn write(&self, format: RecordFormat) -> Result<String, WriteError> {
        match format {
            RecordFormat::Sgf => Ok(self.write_tree(&[])),
            RecordFormat::Psq if !self.setups.is_empty() => Err(WriteError::SetupInPsq),
            RecordFormat::Psq if self.ends_on_unclaimed_foul() => Err(WriteError::UnclaimedFoulInPsq),
            RecordFormat::Psq => Ok(self.to_string()),
        }
    }

    /// SGF with these variations. Each is a whole line from the empty board, and only its moves, times, setups and the
    /// annotations after its root are written.
    pub fn write_tree(&self, variations: &[Self]) -> String {
        sgf::Sgf(self, variations).to_string()
    }

    fn ends_on_unclaimed_foul(&self) -> bool {
        self.result.is_some_and(|winner| winner != Some(Colour::White))
            && self.last_position().is_ok_and(|last| matches!(last.outcome(), Some(Outcome::Foul(_))))
    }

    fn setups_after(&self, moves: usize) -> impl Iterator<Item = &Setup> {
        self.setups.iter().filter(move |setup| setup.after == moves)
    }
}

/// The rule that a tournament's or a rule's name stands for. A bare "Gomoku" stands for none.
fn rule_named(name: &str) -> Option<Rule> {
    const WORDS: [(Rule, &[&str]); 5] = [
        (Rule::Renju, &["renju", "连珠", "連珠", "有禁手", "guchi", "soos", "syrv", "sakata", "tarannikov"]),
        (Rule::CaroOverline, &["caro-overline"]),
        (Rule::Caro, &["caro"]),
        (Rule::Freestyle, &["free", "fastgame", "无禁手", "無禁手"]),
        (Rule::Standard, &["standard", "exact", "swap2", "swap 2", "gomoku - ", "unlimited"]),
    ];
    let name = name.trim().to_lowercase();
    let by_word = WORDS.iter().find(|(_, words)| words.iter().any(|word| name.contains(word)));
    by_word.map(|&(rule, _)| rule).or((name == "rif").then_some(Rule::Renju))
}

/// The result that is written as a score, with Black's first.
fn result_scored(text: &str) -> Option<Option<Colour>> {
    match text {
        "1-0" | "1:0" => Some(Some(Colour::Black)),
        "0-1" | "0:1" => Some(Some(Colour::White)),
        "1/2-1/2" | "0.5-0.5" | "½-½" => Some(None),
        _ => None,
    }
}
