//! Writing SGF.

use super::annotation::{self, NodeKind, Properties, escaped};
use crate::{Colour, Point, Record, Rule};
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

const NODES_A_LINE: usize = 10;

/// Shows a record and its variations as one game tree.
pub struct Sgf<'a>(pub &'a Record, pub &'a [Record]);

type Stones = BTreeMap<Point, Option<Colour>>;

/// A node's move or setup, and its annotation.
#[derive(PartialEq)]
struct Node<'a>(String, Option<&'a Arc<Properties>>);

/// The setup that all lines start with. It goes in the root, where editors expect a problem's stones.
struct Start {
    stones: Stones,
    to_move: Option<Colour>,
}

fn letter(colour: Colour) -> char {
    ['B', 'W'][colour as usize]
}

fn value(point: Point) -> String {
    format!("[{}{}]", char::from(b'a' + point.x() as u8), char::from(b'a' + point.y() as u8))
}

fn setup_text(stones: &Stones, to_move: Option<Colour>) -> String {
    let mut text = String::new();
    for (name, colour) in [("AB", Some(Colour::Black)), ("AW", Some(Colour::White)), ("AE", None)] {
        let values = String::from_iter(stones.iter().filter(|stone| *stone.1 == colour).map(|stone| value(*stone.0)));
        text.extend([if values.is_empty() { "" } else { name }, &values]);
    }
    text.extend(to_move.map(|colour| format!("PL[{}]", letter(colour))));
    text
}

/// The stones that are set up after so many moves, and whose turn it is then.
fn setup_after(record: &Record, played: usize) -> Option<(Stones, Colour)> {
    let by_count = || Some(record.position(played, record.rule.unwrap_or(Rule::Freestyle)).ok()?.to_move());
    let to_move = record.setups_after(played).last()?.to_move.or_else(by_count).unwrap_or(Colour::Black);
    Some((record.setups_after(played).flat_map(|setup| setup.stones.clone()).collect(), to_move))
}

impl Sgf<'_> {
    fn start(&self) -> Start {
        let (stones, mut to_move) = setup_after(self.0, 0).unzip();
        let mut stones = stones.unwrap_or_default();
        for other in self.1.iter().map(|line| setup_after(line, 0)) {
            stones.retain(|point, colour| other.as_ref().is_some_and(|other| other.0.get(point) == Some(colour)));
            to_move = to_move.filter(|&colour| other.is_some_and(|other| other.1 == colour));
        }
        Start { stones, to_move }
    }

    fn write_root(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Record { size, rule, names, result, annotations, .. } = self.0;
        write!(f, ";GM[4]FF[4]CA[UTF-8]AP[bitply:{}]", env!("CARGO_PKG_VERSION"))?;
        match (size.width(), size.height()) {
            (width, height) if width == height => write!(f, "SZ[{width}]")?,
            (width, height) => write!(f, "SZ[{width}:{height}]")?,
        }
        // The file's own words, such as `B+Resign`, stay for as long as they mean the same.
        let own = |name: &str| annotations.iter().find_map(|annotation| annotation.properties.get(name)?.first());
        let own_rule = own("RU").filter(|text| super::rule(text) == *rule).cloned();
        let own_result = own("RE").filter(|text| super::result(text) == *result).cloned();
        let result = result.map(|winner| winner.map_or("0".to_owned(), |winner| format!("{}+", letter(winner))));
        let [black, white] = [0, 1].map(|colour| names.as_ref().map(|names| names[colour].clone()));
        let rule = own_rule.or(rule.map(|rule| rule.to_string()));
        for (name, text) in [("RU", rule), ("PB", black), ("PW", white), ("RE", own_result.or(result))] {
            text.map_or(Ok(()), |text| write!(f, "{name}[{}]", escaped(&text.replace(char::is_control, " "))))?;
        }
        let root = annotations.first().filter(|first| (first.after, first.kind) == (0, NodeKind::Move));
        root.map_or(Ok(()), |root| f.write_str(&annotation::text(&root.properties)))
    }
}

/// A line's nodes after the root.
fn nodes<'a>(record: &'a Record, start: &Start) -> Vec<Node<'a>> {
    let (mut nodes, mut to_move) = (Vec::new(), Colour::Black);
    let mut annotations = record.annotations.iter().peekable();
    for played in 0..=record.moves.len() {
        let mut own =
            annotations.next_if(|it| (it.after, it.kind) == (played, NodeKind::Move)).map(|it| &it.properties);
        if let Some((number, &(point, time))) = played.checked_sub(1).map(|last| (last, &record.moves[last])) {
            let text =
                format!("{};{}{}", if number % NODES_A_LINE == 0 { "\n" } else { "" }, letter(to_move), value(point));
            let time = if time > 0 { format!("C[{time}ms]") } else { String::new() };
            // The time takes the node's one comment.
            let displaced = own.take_if(|own| !time.is_empty() && own.contains_key("C"));
            nodes.push(Node(text + &time, own));
            nodes.extend(displaced.map(|properties| Node(";".to_owned(), Some(properties))));
            to_move = !to_move;
        }
        let mut setup = setup_after(record, played).and_then(|(mut stones, colour)| {
            to_move = colour;
            if played == 0 {
                stones.retain(|point, _| !start.stones.contains_key(point));
            }
            // A first move tells its own colour.
            let is_told = played == 0 && stones.is_empty() && (start.to_move.is_some() || !record.moves.is_empty());
            (!is_told).then(|| setup_text(&stones, Some(colour)))
        });
        let others = Vec::from_iter(std::iter::from_fn(|| annotations.next_if(|it| it.after <= played)));
        if others.iter().all(|other| other.kind != NodeKind::Setup) {
            nodes.extend(setup.take().map(|setup| Node(format!(";{setup}"), None)));
        }
        for other in others {
            let setup = setup.take_if(|_| other.kind == NodeKind::Setup).unwrap_or_default();
            nodes.push(Node(format!(";{setup}"), Some(&other.properties)));
        }
    }
    nodes
}

/// Writes lines from their common start. Where they part, each branch is a variation, in the order of the lines.
fn write_tree(f: &mut fmt::Formatter<'_>, mut lines: Vec<&[Node]>) -> fmt::Result {
    while lines.iter().all(|line| line.first() == lines[0].first()) {
        let Some(Node(text, properties)) = lines[0].first() else { return Ok(()) };
        write!(f, "{text}{}", properties.map(|properties| annotation::text(properties)).unwrap_or_default())?;
        lines.iter_mut().for_each(|line| *line = &line[1..]);
    }
    while let Some(first) = lines.first().map(|line| line.first()) {
        // A line that ends here gets an empty node, or the next would be read as its continuation.
        f.write_str(if first.is_some() { "(" } else { "(;" })?;
        write_tree(f, lines.extract_if(.., |line| line.first() == first).collect())?;
        f.write_str(")")?;
    }
    Ok(())
}

impl fmt::Display for Sgf<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = self.start();
        let lines = Vec::from_iter([self.0].into_iter().chain(self.1).map(|line| nodes(line, &start)));
        f.write_str("(")?;
        self.write_root(f)?;
        f.write_str(&setup_text(&start.stones, start.to_move))?;
        write_tree(f, lines.iter().map(Vec::as_slice).collect())?;
        f.write_str(")\n")
    }
}
