//! The games of one file, in whichever format.

use super::draft::{Draft, Flaw, Locator, offset_in};
use super::{Annotation, Record, encoding, list, psq, rif, sgf};
use crate::{Rule, Size};
use bitply_core::text::ParseError;
use std::collections::BTreeSet;
use std::ops::Range;

/// What the user says about the games to read.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Overrules a game's own rule.
    pub rule: Option<Rule>,
    /// For a game that states no rule. A file's moves and result may show that it had another.
    pub default_rule: Rule,
    /// A game that states another size is refused.
    pub size: Option<Size>,
    /// For a move list, in place of its rule's usual size.
    pub default_size: Option<Size>,
    /// Moves after so many are neither checked nor kept.
    pub moves: Option<usize>,
}

enum Format {
    Sgf,
    Rif(rif::Tables),
    Psq,
    Rec,
    List,
}

/// The games of an SGF, `.rif`, `.psq` or `.rec` file, or of a move list. There is at least one. Each is checked only
/// when it is asked for, so a bad one does not hide the others.
///
/// ```
/// use bitply_gomoku::{Collection, ReadOptions, RecordFormat, Rule};
///
/// let games = Collection::parse("(;GM[4]SZ[15]RU[Renju];B[hh];W[hg])")?;
/// let record = games.only(&ReadOptions::default())?;
/// assert_eq!(record.rule, Some(Rule::Renju));
/// assert_eq!(record.last_position()?.stone_count(), 2);
/// assert!(record.write(RecordFormat::Psq)?.starts_with("Piskvorky 15x15"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Collection {
    text: String,
    format: Format,
    games: Vec<Range<usize>>,
}

impl Collection {
    /// The longest file.
    pub const MOST_BYTES: usize = 200_000_000;
    /// The most games in a file.
    pub const MOST_GAMES: usize = 1_000_000;

    /// Reads a file. Its contents tell the format; its name only tells an empty or damaged record from a move list.
    pub fn read(bytes: &[u8], file_name: &str) -> Result<Self, ParseError> {
        Self::check_length(bytes)?;
        let extension = file_name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
        Self::split(&encoding::decode(bytes), extension.as_deref())
    }

    /// Reads text that was typed or pasted.
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        Self::check_length(text.as_bytes())?;
        Self::split(text, None)
    }

    /// The number of games.
    pub fn count(&self) -> usize {
        self.games.len()
    }

    /// Whether it is a list of moves, which has no names and no rule.
    pub fn is_move_list(&self) -> bool {
        matches!(self.format, Format::List)
    }

    /// The game with this number, from 1.
    pub fn game(&self, number: usize, options: &ReadOptions) -> Result<Record, ParseError> {
        let missing = || ParseError::new(1, 1, format!("there is no game {number}; the last is {}", self.count()));
        let range = self.games.get(number.wrapping_sub(1)).ok_or_else(missing)?;
        self.check(range, options).map_err(|flaw| flaw.locate(&self.text))
    }

    /// The game, or an error if there are several.
    pub fn only(&self, options: &ReadOptions) -> Result<Record, ParseError> {
        let Some(second) = self.games.get(1) else { return self.game(1, options) };
        let cause = format!("there are {} games, so one must be chosen", self.count());
        Err(Flaw::new(&self.text[second.clone()], cause).locate(&self.text))
    }

    /// Up to `most` of an SGF game's variations, each as a whole line, and how many more it has that are left out or bad.
    pub fn variations(&self, number: usize, options: &ReadOptions, most: usize) -> (Vec<Record>, usize) {
        let (mut records, mut count) = (Vec::new(), 0_usize);
        // Each line reads the nodes above it again, and a long comment must not be kept once for each.
        let mut known = BTreeSet::new();
        if let (Format::Sgf, Some(range)) = (&self.format, self.games.get(number.wrapping_sub(1))) {
            sgf::lines(&self.text[range.clone()], |parts| {
                if (1..=most).contains(&count) {
                    let text = format!("({})", parts.concat());
                    if let Ok(mut record) = sgf::draft(&text).and_then(|draft| draft.check(options)) {
                        for Annotation { properties, .. } in &mut record.annotations {
                            *properties = known.get(properties).unwrap_or(properties).clone();
                            known.insert(properties.clone());
                        }
                        records.push(record);
                    }
                }
                count += 1;
            });
        }
        let left_out = count.saturating_sub(1 + records.len());
        (records, left_out)
    }

    /// Every game, in order.
    pub fn games(&self, options: &ReadOptions) -> impl Iterator<Item = Result<Record, ParseError>> {
        let mut locator = Locator::new(&self.text);
        self.games.iter().map(move |range| self.check(range, options).map_err(|flaw| locator.locate(flaw)))
    }

    fn check_length(bytes: &[u8]) -> Result<(), ParseError> {
        let refusal = || ParseError::new(1, 1, format!("it is longer than the limit of {} bytes", Self::MOST_BYTES));
        (bytes.len() <= Self::MOST_BYTES).then_some(()).ok_or_else(refusal)
    }

    fn split(text: &str, extension: Option<&str>) -> Result<Self, ParseError> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let (format, parts) = Self::parts(&text, extension).map_err(|flaw| flaw.locate(&text))?;
        let range_of = |part: &str| offset_in(&text, part)..offset_in(&text, part) + part.len();
        let games = parts.into_iter().map(range_of).collect();
        Ok(Self { text, format, games })
    }

    fn parts<'a>(text: &'a str, extension: Option<&str>) -> Result<(Format, Vec<&'a str>), Flaw<'a>> {
        if let Some(offset) = text.find('\0') {
            return Err(Flaw::new(&text[offset..], "it is not UTF-8 text"));
        }
        let text = text.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
        let by_content = match () {
            () if text.starts_with('<') => Some("rif"),
            () if psq::is_psq(text) => Some("psq"),
            () if sgf::is_sgf(text) => Some("sgf"),
            () if psq::is_rec(text) => Some("rec"),
            () => None,
        };
        let most = Self::MOST_GAMES + 1;
        let (format, parts) = match by_content.or(extension) {
            Some("rif") => rif::split(text, most).map(|(tables, parts)| (Format::Rif(tables), parts))?,
            Some("sgf") => (Format::Sgf, sgf::split(text).take(most).collect::<Result<_, _>>()?),
            Some("psq") => (Format::Psq, psq::split(text).take(most).collect()),
            Some("rec") => (Format::Rec, vec![text]),
            _ => (Format::List, list::split(text).take(most).collect()),
        };
        match parts.get(Self::MOST_GAMES) {
            Some(part) => Err(Flaw::new(part, format!("the limit is {} games", Self::MOST_GAMES))),
            None if parts.is_empty() => Err(Flaw::new(text, "there is no game")),
            None => Ok((format, parts)),
        }
    }

    fn check(&self, range: &Range<usize>, options: &ReadOptions) -> Result<Record, Flaw<'_>> {
        let text = &self.text[range.clone()];
        let draft: Draft = match &self.format {
            Format::Sgf => sgf::draft(text)?,
            Format::Rif(tables) => rif::draft(text, tables)?,
            Format::Psq => psq::draft(text)?,
            Format::Rec => psq::draft_rec(text)?,
            Format::List => list::draft(text),
        };
        draft.check(options)
    }
}
