//! Pieces of text that know where they are, for errors to point at.

use std::fmt;

/// What is wrong with a text, and where.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseError {
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1.
    pub column: usize,
    /// What is wrong.
    pub cause: String,
}

impl ParseError {
    pub(crate) fn new(line: usize, column: usize, cause: impl ToString) -> Self {
        Self { line, column, cause: cause.to_string() }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.cause)
    }
}

impl std::error::Error for ParseError {}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Span<'a> {
    pub(crate) text: &'a str,
    pub(crate) line: usize,
    whole_line: &'a str,
    /// Whether a blank line or a comment comes before.
    pub(crate) follows_gap: bool,
}

/// The lines that are neither blank nor comments, trimmed.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = Span<'_>> {
    let mut last = 0;
    (1..).zip(text.lines()).filter_map(move |(line, whole_line)| {
        let whole_line = whole_line.trim_start_matches('\u{feff}');
        let text = whole_line.trim();
        let is_content = !text.is_empty() && !text.starts_with('#');
        is_content.then(|| Span { text, line, whole_line, follows_gap: std::mem::replace(&mut last, line) + 1 != line })
    })
}

impl<'a> Span<'a> {
    /// A slice of this span's text, as a span.
    pub(crate) fn part(self, text: &'a str) -> Self {
        Self { text, ..self }
    }

    pub(crate) fn from(self, byte: usize) -> Self {
        self.part(&self.text[byte..])
    }

    pub(crate) fn split(self, separator: char) -> impl Iterator<Item = Self> {
        self.text.split(separator).map(move |part| self.part(part.trim()))
    }

    /// Its words, if there are exactly so many.
    pub(crate) fn words<const N: usize>(self) -> Option<[Self; N]> {
        let (mut rest, mut words) = (self.text.split_whitespace(), [self; N]);
        for word in &mut words {
            *word = self.part(rest.next()?);
        }
        rest.next().is_none().then_some(words)
    }

    pub(crate) fn is_number(self) -> bool {
        !self.text.is_empty() && self.text.bytes().all(|byte| byte.is_ascii_digit())
    }

    pub(crate) fn number(self, what: &str) -> Result<usize, ParseError> {
        match self.text.parse() {
            Ok(number) => Ok(number),
            Err(_) if self.is_number() => Err(self.error(format!("{what} is far too large"))),
            Err(_) => Err(self.error(format!("{what} must be a whole number from 0 up, not {}", self.quoted()))),
        }
    }

    /// Its start, fit for a message.
    pub(crate) fn quoted(self) -> String {
        let start = String::from_iter(self.text.chars().take(20));
        format!("'{}{}'", start.escape_debug(), if start.len() < self.text.len() { "..." } else { "" })
    }

    pub(crate) fn error(self, cause: impl ToString) -> ParseError {
        let offset = self.text.as_ptr().addr() - self.whole_line.as_ptr().addr();
        ParseError::new(self.line, self.whole_line[..offset].chars().count() + 1, cause)
    }
}
