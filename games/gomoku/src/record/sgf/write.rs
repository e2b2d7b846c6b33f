//! Writing SGF.

use super::annotation::{self, Annotation, NodeKind, Properties, escaped};
use crate::{Colour, Point, Record, Setup};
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

/// The record's setups after so many moves, as one.
fn setup_after(record: &Record, played: usize) -> Option<Setup> {
    let to_move = record.setups_after(played).last()?.to_move;
    let stones = record.setups_after(played).flat_map(|setup| setup.stones.clone()).collect();
    Some(Setup { after: played, stones, to_move })
}

fn turn_by_count(board: &Stones) -> Colour {
    crate::record::turn_by_count(board.values().flatten().copied())
}

impl Sgf<'_> {
    fn root(&self) -> Option<&Annotation> {
        self.0.annotations.first().filter(|first| first.is_root())
    }

    /// The root's setup: as it was read, or else the one that all lines start with, as editors expect a problem's stones there.
    fn start(&self) -> Option<Setup> {
        let lines = || [self.0].into_iter().chain(self.1);
        let has_read_setup = |line: &Record| line.annotations.iter().any(|it| it.after == 0 && it.setup.is_some());
        if lines().any(has_read_setup) {
            return self.root()?.setup.clone();
        }
        let mut start = setup_after(self.0, 0)?;
        start.to_move.get_or_insert(turn_by_count(&start.stones));
        for line in lines() {
            let other = setup_after(line, 0)?;
            start.stones.retain(|point, colour| other.stones.get(point) == Some(colour));
            start.to_move.take_if(|colour| *colour != other.to_move.unwrap_or(turn_by_count(&other.stones)));
        }
        Some(start).filter(|start| !start.stones.is_empty() || start.to_move.is_some())
    }

    /// The game information that the main line's annotations do not give, or give otherwise than the record. The file's own
    /// words, such as `B+Resign`, stay in their nodes for as long as they mean the same.
    fn new_information(&self) -> Vec<(&'static str, Option<String>)> {
        let Record { rule, names, result, annotations, .. } = self.0;
        let all = |name: &'static str| annotations.iter().filter_map(move |it| it.properties.get(name)).flatten();
        let stated = |name| all(name).next_back();
        let mut information = Vec::new();
        if all("RU").rev().find_map(|text| super::rule(text)).is_none_or(|stated| Some(stated) != *rule) {
            // An unknown rule's name stays, behind the one that the game was read under.
            let unknown = stated("RU").filter(|text| super::rule(text).is_none() && !text.trim().is_empty());
            let unknown = unknown.map(|text| format!(" ({text})")).unwrap_or_default();
            information.push(("RU", rule.map(|rule| format!("{rule}{unknown}"))));
        }
        for (colour, property) in ["PB", "PW"].into_iter().enumerate() {
            let name = names.as_ref().map(|names| names[colour].as_str());
            let words = |name: &str| Vec::from_iter(name.split_whitespace().map(str::to_owned));
            if stated(property).is_none_or(|text| words(text) != words(name.unwrap_or_default())) {
                information.push((property, name.filter(|name| !name.is_empty()).map(str::to_owned)));
            }
        }
        if stated("RE").is_none_or(|text| super::result(text) != *result) {
            let text = |winner: Option<Colour>| winner.map_or("0".to_owned(), |winner| format!("{}+", letter(winner)));
            information.push(("RE", result.map(text)));
        }
        information
    }
}

/// A line's nodes after the root.
fn nodes<'a>(record: &'a Record, start: Option<&Setup>) -> Vec<Node<'a>> {
    let (mut nodes, mut board, mut to_move) = (Vec::new(), Stones::new(), Colour::Black);
    let mut annotations = record.annotations.iter().peekable();
    for played in 0..=record.moves.len() {
        let own = annotations.next_if(|it| (it.after, it.kind) == (played, NodeKind::Move));
        let mut own = own.map(|it| &it.properties);
        if let Some((number, &(point, time))) = played.checked_sub(1).map(|last| (last, &record.moves[last])) {
            let text =
                format!("{};{}{}", if number % NODES_A_LINE == 0 { "\n" } else { "" }, letter(to_move), value(point));
            let time = if time > 0 { format!("C[{time}ms]") } else { String::new() };
            // The time takes the node's one comment.
            let displaced = own.take_if(|own| !time.is_empty() && own.contains_key("C"));
            nodes.push(Node(text + &time, own));
            nodes.extend(displaced.map(|properties| Node(";".to_owned(), Some(properties))));
            board.insert(point, Some(to_move));
            to_move = !to_move;
        }

        let mut written = start.filter(|_| played == 0).cloned();
        while let Some(annotation) = annotations.next_if(|it| it.after <= played) {
            nodes.push(Node(format!(";{}", node_text(annotation)), Some(&annotation.properties)));
            if let Some(setup) = &annotation.setup {
                let written = written.get_or_insert_default();
                written.stones.extend(&setup.stones);
                written.to_move = setup.to_move.or(written.to_move);
            }
        }

        // One more node has whatever the record's setup differs by from those that were read.
        let wanted = setup_after(record, played);
        if let Some(wanted) = &wanted {
            board.extend(&wanted.stones);
            to_move = wanted.to_move.unwrap_or_else(|| turn_by_count(&board));
        }
        let mut missing = wanted.as_ref().map(|wanted| wanted.stones.clone()).unwrap_or_default();
        for (&point, &colour) in written.iter().flat_map(|written| &written.stones) {
            match board.get(&point).copied().flatten() {
                actual if actual == colour => missing.remove(&point),
                actual => missing.insert(point, actual),
            };
        }
        // The next move tells its own colour.
        let is_turn_told = played < record.moves.len()
            || written.map_or(wanted.is_none(), |it| it.to_move.unwrap_or_else(|| turn_by_count(&board)) == to_move);
        if !missing.is_empty() || !is_turn_told {
            nodes.push(Node(format!(";{}", setup_text(&missing, Some(to_move))), None));
        }
    }
    nodes
}

/// The setup or pass of a node without a move.
fn node_text(annotation: &Annotation) -> String {
    match (&annotation.setup, annotation.kind) {
        (Some(Setup { stones, to_move: Some(next), .. }), NodeKind::Pass) => {
            format!("{}{}[]", setup_text(stones, None), letter(!*next))
        }
        (Some(setup), _) => setup_text(&setup.stones, setup.to_move),
        (None, _) => String::new(),
    }
}

fn shared_nodes(first: &[Node], second: &[Node]) -> usize {
    first.iter().zip(second).take_while(|(a, b)| a == b).count()
}

/// Where the main line's game information goes if some lines have their own, as the root's would apply to them all: in its
/// own such node, or else in its first after the last of them has left it.
fn information_node(lines: &[Vec<Node>]) -> Option<usize> {
    let own = |line: &[Node]| line.iter().rposition(|node| node.1.is_some_and(|it| annotation::has_information(it)));
    let forks = lines.iter().filter(|line| own(line).is_some()).map(|line| shared_nodes(line, &lines[0]));
    own(&lines[0]).or_else(|| forks.max())
}

/// Adds a property to a node of the main line, in every line that has that node.
fn add_to_node(lines: &mut [Vec<Node>], place: usize, property: &str) {
    let Some((main, others)) = lines.split_first_mut() else { return };
    if place == main.len() {
        main.push(Node(";".to_owned(), None));
    }
    others.iter_mut().filter(|line| shared_nodes(line, main) > place).for_each(|line| line[place].0 += property);
    main[place].0 += property;
}

/// Writes lines from their common start. Where they part, each branch is a variation, in the order of the lines.
/// The first line's nodes go without the properties in `replaced`.
fn write_tree(f: &mut fmt::Formatter<'_>, mut lines: Vec<&[Node]>, mut replaced: &[&str]) -> fmt::Result {
    while lines.iter().all(|line| line.first() == lines[0].first()) {
        let Some(Node(text, properties)) = lines[0].first() else { return Ok(()) };
        write!(f, "{text}{}", properties.map(|properties| annotation::text(properties, replaced)).unwrap_or_default())?;
        lines.iter_mut().for_each(|line| *line = &line[1..]);
    }
    while let Some(first) = lines.first().map(|line| line.first()) {
        // A line that ends here gets an empty node, or the next would be read as its continuation.
        f.write_str(if first.is_some() { "(" } else { "(;" })?;
        write_tree(f, lines.extract_if(.., |line| line.first() == first).collect(), std::mem::take(&mut replaced))?;
        f.write_str(")")?;
    }
    Ok(())
}

impl fmt::Display for Sgf<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "(;GM[4]FF[4]CA[UTF-8]AP[bitply:{}]", env!("CARGO_PKG_VERSION"))?;
        match (self.0.size.width(), self.0.size.height()) {
            (width, height) if width == height => write!(f, "SZ[{width}]")?,
            (width, height) => write!(f, "SZ[{width}:{height}]")?,
        }
        let start = self.start();
        let mut lines = Vec::from_iter([self.0].into_iter().chain(self.1).map(|line| nodes(line, start.as_ref())));
        let (root, mut replaced) = (self.root().map(|root| &root.properties), Vec::new());
        let place = information_node(&lines);
        for (name, text) in self.new_information() {
            replaced.push(name);
            let Some(text) = text else { continue };
            let property = format!("{name}[{}]", escaped(&text.replace(char::is_control, " ")));
            match place.filter(|_| root.is_none_or(|root| !root.contains_key(name))) {
                Some(place) => add_to_node(&mut lines, place, &property),
                None => f.write_str(&property)?,
            }
        }
        root.map_or(Ok(()), |root| f.write_str(&annotation::text(root, &replaced)))?;
        start.iter().try_for_each(|start| f.write_str(&setup_text(&start.stones, start.to_move)))?;
        write_tree(f, lines.iter().map(Vec::as_slice).collect(), &replaced)?;
        f.write_str(")\n")
    }
}
