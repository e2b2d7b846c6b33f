//! Puzzles and their paths as SVG.

use super::{LETTERS, PALETTE, shades};
use crate::{Puzzle, Solution, Tile, Topology};
use bitply_core::Cell;
use std::fmt::{self, Write};

/// A square's side, and a hexagon's height.
const UNIT: isize = 32;
/// Half of a hexagon's top. Its width is four times this, and its columns are three times this apart.
const HALF_TOP: isize = 9;
/// How far a path that warps sticks out of the board.
const OVERHANG: isize = 12;

type Point = (isize, isize);

/// One SVG picture of puzzles below each other, each with its solution if it has one.
#[derive(Clone, Debug, Default)]
pub struct Picture {
    body: String,
    width: isize,
    height: isize,
}

impl Picture {
    /// Adds a puzzle at the bottom.
    pub fn add(&mut self, puzzle: &Puzzle, solution: Option<&Solution>) {
        self.add_attempt(puzzle, solution.map_or(&[], Solution::paths));
    }

    /// The same with paths that need not solve it, in the order of its colours.
    pub fn add_attempt(&mut self, puzzle: &Puzzle, paths: &[Vec<Cell>]) {
        let (out, (width, height)) = (&mut self.body, extent(puzzle));
        _ = writeln!(out, r#"<g transform="translate({} {})">"#, UNIT / 2, self.height + UNIT / 2);
        _ = if puzzle.topology() == Topology::Hexes { add_hexagons(out, puzzle) } else { add_squares(out, puzzle) };
        _ = add_walls(out, puzzle);
        let shades = shades(puzzle);
        _ = add_paths(out, puzzle, paths, &shades);
        _ = add_marks(out, puzzle, &shades);
        *out += "</g>\n";
        self.width = self.width.max(width + UNIT);
        self.height += height + UNIT;
    }

    /// The marks that have the first colours of the [palette](Self::palette), such as `R` for red.
    pub const LETTERS: &str = LETTERS;

    /// The colours of the paths, as `#rrggbb`. Marks that are not among the letters take those that are left, in order.
    pub fn palette() -> impl Iterator<Item = String> {
        (0..PALETTE.len()).map(rgb)
    }
}

fn extent(puzzle: &Puzzle) -> Point {
    let (width, height) = (puzzle.width() as isize, puzzle.height() as isize);
    match puzzle.topology() {
        Topology::Hexes => ((3 * width + 1) * HALF_TOP, height * UNIT + UNIT / 2),
        _ => (width * UNIT, height * UNIT),
    }
}

fn centre(puzzle: &Puzzle, cell: Cell) -> Point {
    let (x, y) = (cell.x as isize, cell.y as isize);
    match puzzle.topology() {
        Topology::Hexes => ((3 * x + 2) * HALF_TOP, (y + 1) * UNIT - x % 2 * UNIT / 2),
        _ => (x * UNIT + UNIT / 2, y * UNIT + UNIT / 2),
    }
}

/// If a step warps, its direction.
fn warp(puzzle: &Puzzle, from: Cell, to: Cell) -> Option<Point> {
    let (dx, dy) = (from.x as isize - to.x as isize, from.y as isize - to.y as isize);
    (puzzle.topology() == Topology::Warps && dx.abs() + dy.abs() > 1 && puzzle.are_neighbours(from, to))
        .then_some((dx.signum(), dy.signum()))
}

fn moved((x, y): Point, (dx, dy): Point, distance: isize) -> Point {
    (x + dx * distance, y + dy * distance)
}

fn add_squares(out: &mut String, puzzle: &Puzzle) -> fmt::Result {
    let (width, height) = extent(puzzle);
    write!(out, r##"<rect width="{width}" height="{height}" fill="#fff"/><path stroke="#ccc" d=""##)?;
    // On a board with warps, the lines go on past the edges.
    let more = if puzzle.topology() == Topology::Warps { OVERHANG } else { 0 };
    (0..=width).step_by(UNIT as usize).try_for_each(|x| write!(out, "M{x} {}v{}", -more, height + 2 * more))?;
    (0..=height).step_by(UNIT as usize).try_for_each(|y| write!(out, "M{} {y}h{}", -more, width + 2 * more))?;
    write!(out, r##""/><path fill="#333" d=""##)?;
    for cell in puzzle.cells() {
        let ((x, y), far) = (moved(centre(puzzle, cell), (-1, -1), UNIT / 2), UNIT - 4);
        match puzzle.tile(cell) {
            Tile::Blocker => write!(out, "M{x} {y}h{UNIT}v{UNIT}h-{UNIT}z")?,
            Tile::Horizontal => write!(out, "M{x} {y}h{UNIT}v4h-{UNIT}zm0 {far}h{UNIT}v4h-{UNIT}z")?,
            Tile::Vertical => write!(out, "M{x} {y}v{UNIT}h4v-{UNIT}zm{far} 0v{UNIT}h4v-{UNIT}z")?,
            Tile::Bridge => write!(out, "M{} {y}v{UNIT}h2v-{UNIT}zm18 0v{UNIT}h2v-{UNIT}z", x + 6)?,
            Tile::Free | Tile::End => {}
        }
    }
    write!(out, r#""/>"#)
}

fn add_hexagons(out: &mut String, puzzle: &Puzzle) -> fmt::Result {
    let (top, rise) = (2 * HALF_TOP, UNIT / 2);
    let outline = format!("l{HALF_TOP}-{rise}h{top}l{HALF_TOP} {rise}l-{HALF_TOP} {rise}h-{top}z");
    for (is_hole, style) in [(false, r##"fill="#fff" stroke="#ccc""##), (true, r##"fill="#333" stroke="#333""##)] {
        write!(out, r#"<path {style} d=""#)?;
        for cell in puzzle.cells().filter(|&cell| (puzzle.tile(cell) == Tile::Blocker) == is_hole) {
            let (x, y) = centre(puzzle, cell);
            write!(out, "M{} {y}{outline}", x - top)?;
        }
        write!(out, r#""/>"#)?;
    }
    Ok(())
}

fn add_walls(out: &mut String, puzzle: &Puzzle) -> fmt::Result {
    write!(out, r##"<path stroke="#333" stroke-width="4" stroke-linecap="round" d=""##)?;
    // A wall's middle, and the way from there to one of its ends.
    let mut add = |(x, y): Point, (dx, dy): Point| write!(out, "M{} {}L{} {}", x - dx, y - dy, x + dx, y + dy);
    for [a, b] in puzzle.walls() {
        let (from, to) = (centre(puzzle, a), centre(puzzle, b));
        let way = warp(puzzle, a, b).unwrap_or(((to.0 - from.0).signum(), (to.1 - from.1).signum()));
        match puzzle.topology() {
            Topology::Hexes if way.0 == 0 => add(moved(from, way, UNIT / 2), (HALF_TOP, 0))?,
            Topology::Hexes => {
                let (near, far) = (moved(from, (way.0, 0), 2 * HALF_TOP), moved(to, (way.0, 0), -2 * HALF_TOP));
                add(((near.0 + far.0) / 2, (near.1 + far.1) / 2), ((near.0 - far.0) / 2, (near.1 - far.1) / 2))?;
            }
            _ => {
                let along = (way.1 * UNIT / 2, way.0 * UNIT / 2);
                add(moved(from, way, UNIT / 2), along)?;
                if warp(puzzle, a, b).is_some() {
                    add(moved(to, way, -UNIT / 2), along)?;
                }
            }
        }
    }
    writeln!(out, r#""/>"#)
}

fn add_paths(out: &mut String, puzzle: &Puzzle, paths: &[Vec<Cell>], shades: &[usize]) -> fmt::Result {
    for (&colour, path) in shades.iter().zip(paths) {
        let mut points = Vec::from_iter(path.first().map(|&first| centre(puzzle, first)));
        for step in path.windows(2) {
            let (from, to) = (centre(puzzle, step[0]), centre(puzzle, step[1]));
            if let Some(way) = warp(puzzle, step[0], step[1]) {
                points.push(moved(from, way, UNIT / 2 + OVERHANG));
                add_line(out, &points, colour)?;
                points = vec![moved(to, way, -UNIT / 2 - OVERHANG)];
            }
            points.push(to);
        }
        add_line(out, &points, colour)?;
    }
    // A bridge's deck covers the path that goes down, and carries the one that goes across.
    for cell in puzzle.cells().filter(|&cell| puzzle.tile(cell) == Tile::Bridge) {
        let (x, y) = moved(centre(puzzle, cell), (-1, 0), UNIT / 2);
        write!(out, r##"<path stroke="#333" stroke-width="20" d="M{} {y}h{}"/>"##, x + 1, UNIT - 2)?;
        writeln!(out, r##"<path stroke="#fff" stroke-width="16" d="M{} {y}h{}"/>"##, x + 1, UNIT - 2)?;
    }
    for (&colour, path) in shades.iter().zip(paths) {
        for step in path.windows(2).filter(|step| step[0].y == step[1].y && puzzle.tile(step[1]) == Tile::Bridge) {
            let middle = centre(puzzle, step[1]);
            add_line(out, &[moved(middle, (-1, 0), UNIT / 2), moved(middle, (1, 0), UNIT / 2)], colour)?;
        }
    }
    Ok(())
}

/// A line through the points, of which it lists the ends and the bends.
fn add_line(out: &mut String, points: &[Point], colour: usize) -> fmt::Result {
    let way = |from: Point, to: Point| ((to.0 - from.0).signum(), (to.1 - from.1).signum());
    let bends = points.windows(3).filter(|three| way(three[0], three[1]) != way(three[1], three[2]));
    let corners = points.first().into_iter().chain(bends.map(|three| &three[1])).chain(points.last());
    let points = Vec::from_iter(corners.map(|(x, y)| format!("{x},{y}"))).join(" ");
    writeln!(out, r#"<polyline points="{points}" fill="none" stroke="{}" stroke-width="10"/>"#, rgb(colour))
}

fn add_marks(out: &mut String, puzzle: &Puzzle, shades: &[usize]) -> fmt::Result {
    for (cell, colour) in puzzle.checkpoints() {
        let ((x, y), colour) = (centre(puzzle, cell), shades[colour]);
        writeln!(out, r##"<circle cx="{x}" cy="{y}" r="7" fill="#fff" stroke="{}" stroke-width="4"/>"##, rgb(colour))?;
    }
    for (&colour, pair) in shades.iter().zip(puzzle.colours()) {
        let mark = pair.mark.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let size = if pair.mark.len() > 2 { 10 } else { 15 };
        for (x, y) in pair.ends.map(|end| centre(puzzle, end)) {
            write!(out, r#"<circle cx="{x}" cy="{y}" r="13" fill="{}"/>"#, rgb(colour))?;
            writeln!(out, r#"<text x="{x}" y="{y}" dy=".35em" font-size="{size}">{mark}</text>"#)?;
        }
    }
    Ok(())
}

const SVG_STYLE: &str = r#"font-family="sans-serif" text-anchor="middle" stroke-linejoin="round">"#;

impl Picture {
    /// Whether a file that starts with these bytes is such a picture, and not any other SVG.
    pub fn is_start_of_one(start: &[u8]) -> bool {
        let line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
        line.starts_with(b"<svg ") && line.trim_ascii_end().ends_with(SVG_STYLE.as_bytes())
    }
}

/// The SVG file.
impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { body, width, height } = self;
        write!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" "#
        )?;
        writeln!(f, "{SVG_STYLE}")?;
        writeln!(f, "{body}</svg>")
    }
}

fn rgb(colour: usize) -> String {
    let [red, green, blue] = match PALETTE[colour] {
        grey @ 232.. => [8 + 10 * (grey - 232); 3],
        cube => [36, 6, 1].map(|unit| [0, 95, 135, 175, 215, 255][usize::from((cube - 16) / unit % 6)]),
    };
    format!("#{red:02x}{green:02x}{blue:02x}")
}
