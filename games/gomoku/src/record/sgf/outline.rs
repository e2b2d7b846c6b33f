//! Finding the games and main lines of an SGF file. The parser reports no places, reads stray text as part of a property's
//! name, and builds trees too deep for the stack, so it is given one checked main line at a time.

use crate::record::draft::{Flaw, quoted};

/// In a main line.
const MOST_NODES: usize = 2_000;

/// The characters outside values, and each value whole, from its `[`.
fn pieces(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end;
        let first = text[start..].chars().next()?;
        let mut is_escaped = false;
        let is_close = |byte: u8| {
            let is_close = byte == b']' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            is_close
        };
        end = match first {
            '[' => text[start..].bytes().position(is_close).map_or(text.len(), |length| start + length + 1),
            _ => start + first.len_utf8(),
        };
        Some((start, &text[start..end]))
    })
}

fn opens_game(text: &str) -> bool {
    text.strip_prefix('(').is_some_and(|rest| rest.trim_start().starts_with(';'))
}

/// A file may have text before its first game, such as a title.
pub fn is_sgf(text: &str) -> bool {
    let starts_line = |start: usize| text[..start].trim_end_matches([' ', '\t']).ends_with('\n');
    text.starts_with('(') || text.match_indices('(').any(|(start, _)| starts_line(start) && opens_game(&text[start..]))
}

/// Text between games is skipped, unless it has a property, which may be a move that a stray `)` has cut off.
pub fn split(text: &str) -> impl Iterator<Item = Result<&str, Flaw<'_>>> {
    let mut pieces = pieces(text);
    std::iter::from_fn(move || {
        let (start, first) = pieces.find(|&(start, piece)| piece.starts_with('[') || opens_game(&text[start..]))?;
        if first != "(" {
            return Some(Err(Flaw::new(
                first,
                format!("{} is outside any game, which starts with '(;'", quoted(first)),
            )));
        }
        let mut depth = 1;
        let close = pieces.find(|&(_, piece)| {
            depth += isize::from(piece == "(") - isize::from(piece == ")");
            depth == 0
        });
        let unclosed = || Flaw::new(first, "this game has no closing ')'; the file may be cut short");
        Some(close.map(|(end, _)| &text[start..=end]).ok_or_else(unclosed))
    })
}

/// Each line of a game from its root to a leaf, the main line first, as the parts of a game without variations.
pub fn lines(game: &str, mut visit: impl FnMut(&[&str])) {
    let (mut path, mut start, mut is_leaf) = (Vec::new(), 0, false);
    // For each open bracket, how much of the path comes before it.
    let mut lengths = Vec::new();
    for (place, bracket) in pieces(game).filter(|(_, piece)| ["(", ")"].contains(piece)) {
        path.push(&game[std::mem::replace(&mut start, place + 1)..place]);
        if bracket == "(" {
            lengths.push(path.len());
        } else {
            if is_leaf {
                visit(&path);
            }
            path.truncate(lengths.pop().unwrap_or(0));
        }
        is_leaf = bracket == "(";
    }
}

/// Whether a value ran on because a character's second byte was read as `\`, and so took in the move after it.
fn has_swallowed_a_move(value: &str) -> bool {
    value.match_indices("\\]").any(|(start, _)| {
        let after =
            value[start + 2..].trim_start_matches(|letter: char| letter.is_whitespace() || "(;)".contains(letter));
        let after_name = after.trim_start_matches(|letter: char| letter.is_ascii_uppercase());
        // A byte that is misread becomes a character of Windows-1252, of which the last is the trade mark sign.
        value[..start].ends_with(|letter| matches!(letter, '\u{80}'..='\u{2122}' | char::REPLACEMENT_CHARACTER))
            && after_name != after
            && after_name.starts_with('[')
    })
}

/// A game's nodes, taking the first variation at each branch.
pub struct MainLine<'a> {
    /// As one sequence.
    pub text: String,
    /// Each as it stands in the file.
    pub nodes: Vec<&'a str>,
    /// Each node's values, with the name of their property.
    pub values: Vec<Vec<(String, &'a str)>>,
    pub has_variations: bool,
}

impl<'a> MainLine<'a> {
    pub fn of(game: &'a str) -> Result<Self, Flaw<'a>> {
        let mut line = Self { text: String::new(), nodes: Vec::new(), values: Vec::new(), has_variations: false };
        let mut node_start = None;
        let mut name = String::new();
        // The first variation of each branch comes first, so the first `)` ends the main line.
        for (start, piece) in pieces(game).filter(|(_, piece)| !piece.trim().is_empty()) {
            match piece {
                "(" | ";" | ")" if !name.is_empty() => {
                    return Err(Flaw::new(piece, format!("{} has no value in brackets", quoted(&name))));
                }
                "(" => line.has_variations = node_start.is_some(),
                ";" | ")" => {
                    line.nodes.extend(node_start.replace(start).map(|previous| &game[previous..start]));
                    if piece == ")" {
                        break;
                    } else if line.nodes.len() == MOST_NODES {
                        return Err(Flaw::new(piece, format!("the limit is {MOST_NODES} nodes in a main line")));
                    }
                    line.text.push(';');
                    line.values.push(Vec::new());
                }
                _ if piece.starts_with(|letter: char| letter.is_ascii_alphabetic()) => name.push_str(piece),
                _ if !piece.starts_with('[') || (name.is_empty() && line.text.ends_with(';')) => {
                    return Err(Flaw::new(piece, format!("{} is no part of a property", quoted(piece))));
                }
                _ if has_swallowed_a_move(piece) => {
                    return Err(Flaw::new(
                        piece,
                        "this text's character set hides its ']'; name it in CA[], or use UTF-8",
                    ));
                }
                _ => {
                    // Old files spell names out, as in `AddBlack`, and only the capitals count. Typed ones may have none.
                    if !name.contains(char::is_uppercase) {
                        name.make_ascii_uppercase();
                    }
                    if let Some(values) = line.values.last_mut() {
                        let earlier = values.last().filter(|_| name.is_empty()).map(|value| value.0.clone());
                        values.push((earlier.unwrap_or_else(|| name.replace(char::is_lowercase, "")), piece));
                    }
                    line.text.push_str(&std::mem::take(&mut name));
                    line.text.push_str(piece);
                }
            }
        }
        Ok(line)
    }
}
