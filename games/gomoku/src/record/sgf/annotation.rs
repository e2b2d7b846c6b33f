//! The properties of SGF that bitply keeps without acting on them.

use crate::Setup;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The properties that change the position, or that describe the file and not the game.
const READ: [&str; 11] = ["GM", "FF", "CA", "AP", "SZ", "B", "W", "AB", "AW", "AE", "PL"];

/// The game information that a record has fields for.
pub(super) const INFORMATION: [&str; 4] = ["RU", "PB", "PW", "RE"];

/// The values of each property, such as `C` or `LB`, without escapes.
pub type Properties = BTreeMap<String, Vec<String>>;

/// The move of an annotation's node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeKind {
    /// The last move. Before the first, it is the root.
    Move,
    /// A pass, by the side that its setup does not give the turn to.
    Pass,
    /// Neither.
    Plain,
}

/// The comment, marks, game information and setup of one node of an SGF file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Annotation {
    /// The number of moves up to it.
    pub after: usize,
    /// Its node.
    pub kind: NodeKind,
    /// This node's part of the record's one setup between two moves.
    pub setup: Option<Setup>,
    /// They are shared by the variations that pass through the node.
    pub properties: Arc<Properties>,
}

impl Annotation {
    pub(super) fn is_root(&self) -> bool {
        (self.after, self.kind) == (0, NodeKind::Move)
    }

    /// Whether an annotation can have a property of this name. No other is written.
    pub fn takes(name: &str) -> bool {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_uppercase()) && !READ.contains(&name)
    }
}

/// Each value is as it stands in the file, with its brackets.
pub(super) fn read(values: &[(String, &str)]) -> Properties {
    let mut properties = Properties::new();
    for (name, value) in values.iter().filter(|(name, _)| Annotation::takes(name)) {
        properties.entry(name.clone()).or_default().push(unescaped(value));
    }
    properties
}

pub(super) fn has_information(properties: &Properties) -> bool {
    INFORMATION.iter().any(|&name| properties.contains_key(name))
}

pub(super) fn text(properties: &Properties, left_out: &[&str]) -> String {
    let mut text = String::new();
    let mut properties = Vec::from_iter(properties);
    properties.sort_by_key(|(name, _)| INFORMATION.iter().position(|first| first == name).unwrap_or(usize::MAX));
    for (name, values) in properties {
        if Annotation::takes(name) && !values.is_empty() && !left_out.contains(&name.as_str()) {
            // A node has one comment at most.
            let values = Vec::from_iter(values.iter().map(|value| escaped(value)));
            text += &format!("{name}[{}]", values.join(if name == "C" { "\n" } else { "][" }));
        }
    }
    text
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
