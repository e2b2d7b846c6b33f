//! A program as its author wrote it, for editors.

use crate::format::COMMENT;
use crate::{Pattern, Program};
use bitply_core::text::{ParseError, Span};
use std::fmt;
use std::str::FromStr;

/// A program's text in parts, with its comments and its margins of `?`. `Display` writes it again.
///
/// A comment is any text. Lines that lack their `;` get one when they are written.
///
/// ```
/// use bitply_tetris::Document;
///
/// let mut document: Document = "bitply tetris 1\n\n; flat\noooo\n####\n\noo\noo\n".parse()?;
/// document.entries.reverse();
/// document.entries[0].comment = "anywhere".to_owned();
/// assert_eq!(document.to_string(), "bitply tetris 1\n\n; anywhere\noo\noo\n\n; flat\noooo\n####\n");
/// # Ok::<(), bitply_tetris::ParseError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Document {
    /// The comments above the first pattern that a blank line parts from it.
    pub introduction: String,
    /// The patterns.
    pub entries: Vec<Entry>,
    /// The comments below the last.
    pub ending: String,
}

/// A pattern in a [`Document`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The comments since the pattern before, and any among its own rows.
    pub comment: String,
    /// Its rows, a line each. Rows that are no pattern yet are written as a comment, so that the text always runs.
    pub picture: String,
}

impl FromStr for Document {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        text.parse::<Program>()?;
        let mut lines = Vec::from_iter(text.lines().map(|line| Span::of_line(1, line).text()));
        let header = lines.iter().position(|line| !line.is_empty() && !line.starts_with(COMMENT));
        header.into_iter().for_each(|header| lines[header] = "");

        let (mut document, mut loose) = (Self::default(), Vec::new());
        for paragraph in lines.split(|line| line.is_empty()).filter(|paragraph| !paragraph.is_empty()) {
            let (comment, rows): (Vec<&str>, _) = paragraph.iter().partition(|line| line.starts_with(COMMENT));
            if !rows.is_empty() && document.entries.is_empty() {
                document.introduction = std::mem::take(&mut loose).join("\n\n");
            }
            loose.push(comment.join("\n"));
            if !rows.is_empty() {
                let comment = std::mem::take(&mut loose).join("\n\n");
                document.entries.push(Entry { comment, picture: rows.join("\n") });
            }
        }
        *(if document.entries.is_empty() { &mut document.introduction } else { &mut document.ending }) =
            loose.join("\n\n");
        Ok(document)
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let paragraph = |f: &mut fmt::Formatter<'_>, text: &str| match text.trim() {
            "" => Ok(()),
            text => writeln!(f).and_then(|()| write_comment(f, text)),
        };
        Program::default().fmt(f)?;
        paragraph(f, &self.introduction)?;
        for Entry { comment, picture } in &self.entries {
            writeln!(f)?;
            write_comment(f, comment)?;
            let mut rows = picture.lines().map(str::trim).filter(|row| !row.is_empty());
            if picture.parse::<Pattern>().is_ok() {
                rows.try_for_each(|row| writeln!(f, "{row}"))?;
            } else {
                write_comment(f, &format!("unfinished:\n{picture}"))?;
            }
        }
        paragraph(f, &self.ending)
    }
}

fn write_comment(f: &mut fmt::Formatter<'_>, text: &str) -> fmt::Result {
    text.lines().map(str::trim_end).try_for_each(|line| match line.is_empty() || line.starts_with(COMMENT) {
        true => writeln!(f, "{line}"),
        false => writeln!(f, "{COMMENT} {line}"),
    })
}
