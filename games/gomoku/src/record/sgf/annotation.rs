//! The properties of SGF that bitply keeps without acting on them.

use std::collections::BTreeMap;

/// The properties that a record has fields for, or that describe the file and not the game.
const READ: [&str; 15] = ["GM", "FF", "CA", "AP", "SZ", "RU", "RE", "PB", "PW", "B", "W", "AB", "AW", "AE", "PL"];

/// The comment, marks and game information of one node of an SGF file.
///
/// Of a record's annotations after so many moves, the first belongs to the last move's node, or to the root. Each of the
/// others is a node of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Annotation {
    /// The number of moves up to it.
    pub after: usize,
    /// The values of each property, such as `C` or `LB`, without escapes.
    pub properties: BTreeMap<String, Vec<String>>,
}

impl Annotation {
    /// Whether an annotation can have a property of this name. No other is written.
    pub fn takes(name: &str) -> bool {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_uppercase()) && !READ.contains(&name)
    }

    /// Each value is as it stands in the file, with its brackets.
    pub(super) fn read(after: usize, values: &[(String, &str)]) -> Self {
        let mut annotation = Self { after, ..Self::default() };
        for (name, value) in values.iter().filter(|(name, _)| Self::takes(name)) {
            annotation.properties.entry(name.clone()).or_default().push(unescaped(value));
        }
        annotation
    }

    pub(super) fn text(&self) -> String {
        let mut text = String::new();
        for (name, values) in self.properties.iter().filter(|(name, values)| Self::takes(name) && !values.is_empty()) {
            text += name;
            text.extend(values.iter().map(|value| format!("[{}]", escaped(value))));
        }
        text
    }
}

pub(super) fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace(']', "\\]").replace('[', "\\[")
}

/// A backslash keeps the next character, and joins two lines.
fn unescaped(value: &str) -> String {
    let value = value.replace("\r\n", "\n");
    let (mut letters, mut text) = (value[1..].strip_suffix(']').unwrap_or_default().chars(), String::new());
    while let Some(letter) = letters.next() {
        text.extend(if letter == '\\' { letters.next().filter(|&next| next != '\n') } else { Some(letter) });
    }
    text
}
