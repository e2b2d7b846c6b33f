//! Writing SGF.

use super::annotation::{Annotation, escaped};
use crate::{Colour, Point, Record, Rule};
use std::fmt;

const NODES_A_LINE: usize = 10;

/// Shows a record and its variations as one game tree.
pub struct Sgf<'a>(pub &'a Record, pub &'a [Record]);

fn letter(colour: Colour) -> char {
    ['B', 'W'][colour as usize]
}

fn value(point: Point) -> String {
    format!("[{}{}]", char::from(b'a' + point.x() as u8), char::from(b'a' + point.y() as u8))
}

impl Sgf<'_> {
    fn write_root(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Record { size, rule, names, result, .. } = self.0;
        write!(f, ";GM[4]FF[4]CA[UTF-8]AP[bitply:{}]", env!("CARGO_PKG_VERSION"))?;
        match (size.width(), size.height()) {
            (width, height) if width == height => write!(f, "SZ[{width}]")?,
            (width, height) => write!(f, "SZ[{width}:{height}]")?,
        }
        rule.map_or(Ok(()), |rule| write!(f, "RU[{rule}]"))?;
        if let Some([black, white]) = names {
            let [black, white] = [black, white].map(|name| escaped(&name.replace(char::is_control, " ")));
            write!(f, "PB[{black}]PW[{white}]")?;
        }
        match result {
            Some(Some(winner)) => write!(f, "RE[{}+]", letter(*winner)),
            Some(None) => f.write_str("RE[0]"),
            None => Ok(()),
        }
    }
}

/// What follows the root's own properties: the root's annotation and setup, which may be empty, and then each node.
fn nodes(record: &Record, has_root_setup: bool) -> Vec<String> {
    let annotations = |played: usize| {
        let first = record.annotations.partition_point(|annotation| annotation.after < played);
        record.annotations[first..].iter().take_while(move |annotation| annotation.after == played)
    };
    let (mut nodes, mut to_move) =
        (vec![annotations(0).next().map(Annotation::text).unwrap_or_default()], Colour::Black);
    for played in 0..=record.moves.len() {
        for setup in record.setups_after(played) {
            let mut text = String::new();
            for (name, colour) in [("AB", Some(Colour::Black)), ("AW", Some(Colour::White)), ("AE", None)] {
                let stones = setup.stones.iter().filter(|stone| *stone.1 == colour);
                let values = String::from_iter(stones.map(|stone| value(*stone.0)));
                text.extend([if values.is_empty() { "" } else { name }, &values]);
            }
            let by_count = || Some(record.position(played, record.rule.unwrap_or(Rule::Freestyle)).ok()?.to_move());
            to_move = setup.to_move.or_else(by_count).unwrap_or(to_move);
            text += &format!("PL[{}]", letter(to_move));
            // The first setup goes in the root, where editors expect a problem's stones.
            if played == 0 && has_root_setup { nodes[0] += &text } else { nodes.push(format!(";{text}")) }
        }
        nodes.extend(annotations(played).skip(1).map(|annotation| format!(";{}", annotation.text())));
        let Some(&(point, time)) = record.moves.get(played) else { break };
        let start = if played % NODES_A_LINE == 0 { "\n" } else { "" };
        let annotation = annotations(played + 1).next();
        let mut comment = annotation.map(Annotation::text).unwrap_or_default();
        if time > 0 && annotation.is_none_or(|annotation| !annotation.properties.contains_key("C")) {
            comment += &format!("C[{time}ms]");
        }
        nodes.push(format!("{start};{}{}{comment}", letter(to_move), value(point)));
        to_move = !to_move;
    }
    nodes
}

/// Writes lines from their common start. Where they part, each branch is a variation, in the order of the lines.
fn write_tree(f: &mut fmt::Formatter<'_>, mut lines: Vec<&[String]>) -> fmt::Result {
    while lines.iter().all(|line| line.first() == lines[0].first()) {
        let Some(node) = lines[0].first() else { return Ok(()) };
        f.write_str(node)?;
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
        let has_one_start = self.1.iter().all(|line| line.setups_after(0).eq(self.0.setups_after(0)));
        let lines = Vec::from_iter([self.0].into_iter().chain(self.1).map(|line| nodes(line, has_one_start)));
        f.write_str("(")?;
        self.write_root(f)?;
        f.write_str(&lines[0][0])?;
        write_tree(f, lines.iter().map(|nodes| &nodes[1..]).collect())?;
        f.write_str(")\n")
    }
}
