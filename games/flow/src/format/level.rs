//! Levels of Flow Free's packs: `size,0,level,flows[,bridges,holes,walls];path;path;...`.

use super::{ParseError, Span, plain_mark};
use crate::{Puzzle, Solution, Tile};
use bitply_core::Cell;

/// No row of a board has three commas.
pub(super) fn is_level(line: &str) -> bool {
    line.starts_with(|first: char| first.is_ascii_digit()) && line.matches(',').nth(2).is_some()
}

pub(super) fn read(line: Span) -> Result<Puzzle, ParseError> {
    read_whole(line).map(|(puzzle, _)| puzzle)
}

/// A level's paths, if the line is one.
pub(crate) fn read_paths(line: Span) -> Option<Result<Vec<Vec<Cell>>, ParseError>> {
    is_level(line.text()).then(|| read_whole(line).map(|(_, paths)| paths))
}

fn read_whole(line: Span) -> Result<(Puzzle, Vec<Vec<Cell>>), ParseError> {
    let mut parts = line.split(';');
    let (mut puzzle, flows) = read_header(parts.next().unwrap_or(line))?;
    let mut paths = Vec::new();
    for part in parts.filter(|part| !part.text().is_empty()) {
        let path: Vec<Cell> = part.split(',').map(|number| cell(&puzzle, number)).collect::<Result<_, _>>()?;
        let ends = [path[0], path[path.len() - 1]];
        puzzle
            .add_colour(&plain_mark(paths.len()), ends)
            .map_err(|error| part.error(format!("this path's ends are wrong: {error}")))?;
        paths.push(path);
    }
    if flows.number("the number of flows")? != paths.len() {
        return Err(flows.error(format!("the count of flows is {}, but the level has {}", flows.text(), paths.len())));
    }
    Ok((puzzle, paths))
}

/// The board without its marks, and the field that counts them.
fn read_header(header: Span<'_>) -> Result<(Puzzle, Span<'_>), ParseError> {
    let fields = Vec::from_iter(header.split(',').take(8));
    let (&[size, _, _, flows, ..], ..=7) = (fields.as_slice(), fields.len()) else {
        return Err(header.error("a level starts with size,0,level,flows, and perhaps bridges,holes,walls"));
    };
    let list = |field: usize| {
        fields.get(field).into_iter().flat_map(|list| list.split(':')).filter(|item| !item.text().is_empty())
    };
    if let Some(bridge) = list(4).next() {
        return Err(bridge.error("this level has bridges, where two paths cross, and those are not supported"));
    }
    // +B only draws a border.
    let mut sides = size.split('+').next().filter(|_| size.text().ends_with("+B")).unwrap_or(size).split(':');
    let (width, height, None) = (sides.next().unwrap_or(size), sides.next(), sides.next()) else {
        return Err(size.error("a level's size is a side, or width:height"));
    };
    let (width, height) = (width.number("the level's width")?, height.unwrap_or(width).number("the level's height")?);
    let mut puzzle = Puzzle::new(width, height).map_err(|error| size.error(error))?;
    for hole in list(5) {
        let cell = cell(&puzzle, hole)?;
        if puzzle.tile(cell) != Tile::Blocker {
            puzzle.set_tile(cell, Tile::Blocker).map_err(|error| hole.error(error))?;
        }
    }
    for wall in list(6) {
        let [a, b] = Vec::from_iter(wall.split('|'))[..] else {
            return Err(wall.error("a wall is two cells with | between them"));
        };
        let (a, b) = (cell(&puzzle, a)?, cell(&puzzle, b)?);
        puzzle.add_wall(a, b).map_err(|error| wall.error(format!("this wall is wrong: {error}")))?;
    }
    Ok((puzzle, flows))
}

fn cell(puzzle: &Puzzle, text: Span) -> Result<Cell, ParseError> {
    let (number, width, height) = (text.number("a cell")?, puzzle.width(), puzzle.height());
    if number >= width * height {
        return Err(text.error(format!("cell {number} is off the {width}x{height} board")));
    }
    Ok(Cell::new(number % width, number / width))
}

pub(super) fn write(puzzle: &Puzzle, solution: &Solution) -> String {
    let (width, height) = (puzzle.width(), puzzle.height());
    let number = |cell: Cell| (cell.y * width + cell.x).to_string();
    let holes = Vec::from_iter(puzzle.cells().filter(|&cell| puzzle.tile(cell) == Tile::Blocker).map(number)).join(":");
    let walls = Vec::from_iter(puzzle.walls().map(|wall| wall.map(number).join("|"))).join(":");
    let size = if width == height { width.to_string() } else { format!("{width}:{height}") };
    let mut text = format!("{size},0,1,{}", solution.paths().len());
    text += format!(",,{holes},{walls}").trim_end_matches(',');
    for path in solution.paths() {
        text += &format!(";{}", Vec::from_iter(path.iter().copied().map(number)).join(","));
    }
    text + "\n"
}
