//! Solutions as pictures: for a terminal, and as SVG.

pub(crate) mod honeycomb;
mod picture;
pub(crate) mod pipes;

pub use picture::Picture;

use crate::topology::OPPOSITE;
use crate::{Puzzle, Solution, Topology};
use std::fmt::Write;

pub(crate) const EMPTY: char = '·';
pub(crate) const BLOCKER: char = '█';

/// Colours of the 6x6x6 cube that terminals share, which read on light and dark backgrounds.
const PALETTE: [u8; 18] = [196, 34, 33, 178, 208, 44, 201, 130, 99, 245, 112, 211, 30, 161, 69, 143, 127, 72];
/// The marks that always get the palette's first colours: red, green, blue, yellow, orange, cyan, magenta, brown, purple,
/// grey, lime, pink and teal.
const LETTERS: &str = "RGBYOCMNPALKT";

/// Each colour's place in the palette. Marks without one of their own take those that are left, in order.
fn shades(puzzle: &Puzzle) -> Vec<usize> {
    let own = puzzle.colours().iter().map(|colour| LETTERS.find(&colour.mark).filter(|_| colour.mark.len() == 1));
    let own = Vec::from_iter(own);
    let mut left = Vec::from_iter((0..PALETTE.len()).filter(|&shade| !own.contains(&Some(shade)))).into_iter().cycle();
    own.iter().map(|shade| shade.or_else(|| left.next()).unwrap_or(0)).collect()
}

/// How many characters a square takes in a drawing.
pub(crate) fn pitch(puzzle: &Puzzle) -> usize {
    1 + puzzle.colours().iter().map(|colour| colour.mark.len()).max().unwrap_or(1)
}

/// Draws a solution in text, with or without a terminal's colour codes. Squares get box-drawing characters, and a frame
/// if they have warps. Hexagons get a honeycomb, which is open where a path goes.
///
/// If it leaves cells empty by the [puzzle's own rule](Puzzle::allows_empty), a comment below it says so.
pub fn draw(puzzle: &Puzzle, solution: &Solution, in_colour: bool) -> String {
    let strokes = strokes(puzzle, solution);
    let shades = in_colour.then(|| shades(puzzle));
    let mut pen = Pen { text: String::with_capacity(6 * strokes.len()), shades, colour: None };
    match puzzle.topology() {
        Topology::Hexes => honeycomb::draw(puzzle, &strokes, &mut pen),
        _ => pipes::draw(puzzle, &strokes, &mut pen),
    }
    let mut text = pen.text;
    if puzzle.allows_empty() {
        _ = match solution.empty_cells(puzzle) {
            0 => Ok(()),
            1 => writeln!(text, "# 1 cell stays empty, as puzz.link's rules allow"),
            count => writeln!(text, "# {count} cells stay empty, as puzz.link's rules allow"),
        };
    }
    text
}

/// What passes through a cell.
#[derive(Clone, Copy, Default)]
struct Stroke {
    /// A bit for each side that a path crosses.
    sides: u8,
    /// On a bridge, the colour that goes across.
    colour: Option<u16>,
}

fn strokes(puzzle: &Puzzle, solution: &Solution) -> Vec<Stroke> {
    let mut strokes = vec![Stroke::default(); puzzle.width() * puzzle.height()];
    for (colour, path) in (0..).zip(solution.paths()) {
        for step in path.windows(2) {
            let Some(side) = puzzle.side_towards(step[0], step[1]) else { continue };
            for (cell, side) in [(step[0], side), (step[1], OPPOSITE[side])] {
                let stroke = &mut strokes[cell.y * puzzle.width() + cell.x];
                stroke.sides |= 1 << side;
                if stroke.colour.is_none() || step[0].y == step[1].y {
                    stroke.colour = Some(colour);
                }
            }
        }
    }
    strokes
}

/// A text, and the colour that it is being written in.
struct Pen {
    text: String,
    /// Without them, it writes no colour codes.
    shades: Option<Vec<usize>>,
    colour: Option<u16>,
}

impl Pen {
    fn take(&mut self, colour: Option<u16>) {
        let Some(shades) = &self.shades else { return };
        if std::mem::replace(&mut self.colour, colour) != colour {
            _ = match colour {
                Some(colour) => write!(self.text, "\x1b[38;5;{}m", PALETTE[shades[usize::from(colour)]]),
                None => write!(self.text, "\x1b[0m"),
            };
        }
    }

    fn repeat(&mut self, glyph: char, times: usize) {
        (0..times).for_each(|_| self.text.push(glyph));
    }

    fn end_line(&mut self) {
        self.take(None);
        self.text.push('\n');
    }
}
