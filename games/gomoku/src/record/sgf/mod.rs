//! Smart Game Format. The main line of each game is read, with its setups, passes and annotations.

mod annotation;
mod outline;
mod write;

pub use annotation::{Annotation, NodeKind, Properties};
pub use outline::{is_sgf, lines, split};
pub use write::Sgf;

use super::draft::{Draft, Flaw, RuleClue, quoted};
use super::{Setup, result_scored, rule_named};
use crate::notation::coordinates;
use crate::protocol::rule_numbered;
use crate::{Colour, Point, Rule, Size};
use annotation::INFORMATION;
use outline::MainLine;
use sgf_parse::unknown_game::Prop;
use sgf_parse::{Color, GameTree};
use std::collections::HashSet;
use std::sync::Arc;

/// Gomoku is 4, but Go editors that are used for it write 1, and some Renju programs 5.
const GAME_NUMBERS: [i64; 3] = [4, 1, 5];
const USUAL_SIZE: Size = Size::square(15);
/// The point that also means a pass, on a board that does not have it.
const PASS: &str = "tt";

pub fn draft(text: &str) -> Result<Draft<'_>, Flaw<'_>> {
    let line = MainLine::of(text)?;
    // Under a root of our own, the parser gives the same types whatever game the file claims to be.
    let trees = sgf_parse::parse(&format!("(;GM[4]{})", line.text)).map_err(|cause| Flaw::new(text, cause))?;
    let Some(GameTree::Unknown(root)) = trees.first() else { return Err(Flaw::new(text, "this is not a game")) };
    let draft = Draft { place: text, usual_size: Some(USUAL_SIZE), has_unclaimed_fouls: true, ..Draft::default() };
    let mut reader = Reader { draft, to_move: Colour::Black, node_setup: None, is_pass: false };
    for (number, (node, &place)) in root.main_variation().skip(1).zip(&line.nodes).enumerate() {
        let before = reader.draft.moves.len();
        // A node's size and setup come before its move, whatever the order of its properties.
        node.properties().try_for_each(|property| reader.note(property, place))?;
        let time = node.properties().find_map(milliseconds).unwrap_or(0);
        for property in node.properties() {
            match property {
                Prop::B(point) => reader.play(Colour::Black, point.trim(), time, place),
                Prop::W(point) => reader.play(Colour::White, point.trim(), time, place),
                _ => {}
            }
        }
        let mut properties = annotation::read(&line.values[number]);
        let has_move = reader.draft.moves.len() > before;
        if has_move && time > 0 {
            remove_value(&mut properties, "C", |comment| comment == format!("{time}ms"));
        }
        reader.annotate(properties, number == 0, has_move);
        if reader.draft.flaw.is_some() {
            break;
        }
    }
    if !line.has_variations {
        reader.drop_plain_information();
    }
    Ok(reader.draft)
}

fn remove_value(properties: &mut Properties, name: &str, is_removed: impl Fn(&str) -> bool) {
    properties.get_mut(name).into_iter().for_each(|values| values.retain(|value| !is_removed(value)));
    properties.retain(|_, values| !values.is_empty());
}

/// SGF has no property for a move's time. c-gomoku-cli and we write it as a comment, such as `C[250ms]`.
fn milliseconds(property: &Prop) -> Option<u64> {
    let Prop::C(comment) = property else { return None };
    comment.text.strip_suffix("ms")?.parse().ok()
}

/// The column and row of `hh`, or of `h8` as some programs write it.
fn cell(text: &str) -> Option<(usize, usize)> {
    let index = |letter: u8| letter.is_ascii_alphabetic().then(|| usize::from(letter.to_ascii_lowercase() - b'a'));
    match *text.trim().as_bytes() {
        [x, y] if y.is_ascii_alphabetic() => index(x).zip(index(y)),
        _ => coordinates(text.trim()),
    }
}

fn rule(text: &str) -> Option<Rule> {
    text.trim().parse().ok().map_or_else(|| rule_named(text), rule_numbered)
}

fn result(text: &str) -> Option<Option<Colour>> {
    let text = text.trim().to_lowercase();
    match text.split(['+', ' ']).next()? {
        "b" | "black" | "黑胜" => Some(Some(Colour::Black)),
        "w" | "white" | "白胜" => Some(Some(Colour::White)),
        "0" | "draw" | "jigo" | "和棋" => Some(None),
        score => result_scored(score),
    }
}

struct Reader<'a> {
    draft: Draft<'a>,
    /// Whose turn it is after the last move.
    to_move: Colour,
    /// What the current node has set up.
    node_setup: Option<Setup>,
    is_pass: bool,
}

impl<'a> Reader<'a> {
    /// The one setup between the last move and the next.
    fn setup(&mut self, place: &'a str) -> &mut Setup {
        let after = self.draft.moves.len();
        let setups = &mut self.draft.setups;
        if setups.last().is_none_or(|(setup, _)| setup.after != after) {
            setups.push((Setup { after, ..Setup::default() }, place));
        }
        let last = setups.len() - 1;
        &mut setups[last].0
    }

    /// Makes a change both to that setup and to the node's own.
    fn set_up(&mut self, place: &'a str, change: impl Fn(&mut Setup)) {
        change(self.setup(place));
        change(self.node_setup.get_or_insert(Setup { after: self.draft.moves.len(), ..Setup::default() }));
    }

    /// Each value is a point, or two corners of a rectangle.
    fn put(&mut self, values: &HashSet<String>, colour: Option<Colour>, place: &'a str) -> Result<(), Flaw<'a>> {
        for value in values.iter().filter(|value| !value.trim().is_empty()) {
            let (first, last) = value.split_once(':').unwrap_or((value, value));
            let corner = |text| cell(text).and_then(|(x, y)| Point::new(x, y));
            let corners = corner(first).zip(corner(last));
            let (a, b) = corners.ok_or_else(|| Flaw::new(place, format!("{} is on no board", quoted(value))))?;
            for y in a.y().min(b.y())..=a.y().max(b.y()) {
                let row = (a.x().min(b.x())..=a.x().max(b.x())).filter_map(|x| Point::new(x, y));
                self.set_up(place, |setup| setup.stones.extend(row.clone().map(|point| (point, colour))));
            }
        }
        Ok(())
    }

    /// Ends a node. A move shares its node with no setup, and the root with no move.
    fn annotate(&mut self, mut properties: Properties, is_root: bool, has_move: bool) {
        let (mut setup, is_pass) = (self.node_setup.take(), std::mem::take(&mut self.is_pass));
        let mut add = |after, kind, setup: Option<Setup>, properties: Properties| {
            if setup.is_some() || !properties.is_empty() {
                self.draft.annotations.push(Annotation { after, kind, setup, properties: properties.into() });
            }
        };
        let after = self.draft.moves.len();
        let before = after - usize::from(has_move);
        if is_root {
            // Comments and marks stay with the move.
            let own = properties.extract_if(.., |name, _| !has_move || INFORMATION.contains(&name.as_str()));
            add(0, NodeKind::Move, setup.take_if(|_| !is_pass), own.collect());
        }
        let kind = if is_pass { NodeKind::Pass } else { NodeKind::Plain };
        if has_move {
            add(before, kind, setup, Properties::new());
            add(after, NodeKind::Move, None, properties);
        } else {
            add(after, kind, setup, properties);
        }
    }

    /// Leaves out of the root's annotation what the record's own fields give back, if no other node has such information.
    fn drop_plain_information(&mut self) {
        let annotations = &mut self.draft.annotations;
        let Some((root, later)) = annotations.split_first_mut().filter(|(first, _)| first.is_root()) else { return };
        if later.iter().any(|annotation| annotation::has_information(&annotation.properties)) {
            return;
        }
        let properties = Arc::make_mut(&mut root.properties);
        remove_value(properties, "RU", |text| text.parse::<Rule>().is_ok());
        remove_value(properties, "RE", |text| ["B+", "W+", "0"].contains(&text));
        properties.retain(|name, _| name != "PB" && name != "PW");
        if root.properties.is_empty() && root.setup.is_none() {
            annotations.remove(0);
        }
    }

    fn name(&mut self, colour: Colour, name: String) {
        if !name.trim().is_empty() {
            self.draft.names.get_or_insert_default()[colour as usize] = name.trim().to_owned();
        }
    }

    /// Takes in any property but a move.
    fn note(&mut self, property: &Prop, place: &'a str) -> Result<(), Flaw<'a>> {
        let flaw = |cause: String| Flaw::new(place, cause);
        match property {
            Prop::GM(game) if !GAME_NUMBERS.contains(game) => {
                return Err(flaw(format!("GM[{game}] is another game; Gomoku is GM[4]")));
            }
            &Prop::SZ((width, height)) => {
                let size = Size::new(width.into(), height.into());
                self.draft.size = Some(size.map_err(|cause| flaw(cause.to_string()))?);
            }
            Prop::RU(name) => {
                self.draft.rule = rule(&name.text).map_or(self.draft.rule, RuleClue::Stated);
            }
            Prop::RE(text) => self.draft.result = result(&text.text),
            Prop::PB(name) => self.name(Colour::Black, name.to_string()),
            Prop::PW(name) => self.name(Colour::White, name.to_string()),
            Prop::AB(points) => self.put(points, Some(Colour::Black), place)?,
            Prop::AW(points) => self.put(points, Some(Colour::White), place)?,
            Prop::AE(points) => self.put(points, None, place)?,
            Prop::PL(Color::Black) => self.set_up(place, |setup| setup.to_move = Some(Colour::Black)),
            Prop::PL(Color::White) => self.set_up(place, |setup| setup.to_move = Some(Colour::White)),
            Prop::Invalid(name, values) if name == "SZ" => {
                let size = values.join(" ").replace(':', "x").parse::<Size>();
                self.draft.size = Some(size.map_err(|cause| flaw(cause.to_string()))?);
            }
            Prop::Invalid(name, values) if ["B", "W", "AB", "AW", "AE", "PL"].contains(&name.as_str()) => {
                return Err(flaw(format!("{name} cannot have the value {}", quoted(&values.join("][")))));
            }
            _ => {}
        }
        Ok(())
    }

    fn play(&mut self, colour: Colour, value: &str, time: u64, node: &'a str) {
        let size = self.draft.size.unwrap_or(USUAL_SIZE);
        let point = cell(value).map(|(x, y)| Point::new(x, y));
        let is_on_board = point.flatten().is_some_and(|point| size.contains(point));
        if value.is_empty() || value.eq_ignore_ascii_case("pass") || (value == PASS && !is_on_board) {
            self.set_up(node, |setup| setup.to_move = Some(!colour));
            self.is_pass = true;
            return;
        }
        let Some(point) = point else {
            return self.draft.add_flaw(node, format!("{} is not a point, such as hh", quoted(value)));
        };
        let has_setup = self.draft.setups.last().is_some_and(|(setup, _)| setup.after == self.draft.moves.len());
        if has_setup || colour != self.to_move {
            self.setup(node).to_move = Some(colour);
        }
        let bracketed = format!("[{value}]");
        let name = node.find(&bracketed).map_or(&node[..1], |start| &node[start..start + bracketed.len()]);
        self.draft.add_move(point, name, time);
        self.to_move = !colour;
    }
}
