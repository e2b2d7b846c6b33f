//! A board with a character for each cell.

use super::{ParseError, Span};
use crate::{Puzzle, Tile};
use bitply_core::Cell;

/// The length that most rows have, so that the odd one out gets the blame.
pub(super) fn usual_width(rows: &[Span]) -> usize {
    let (mut width, mut lead) = (0, 0);
    for row in rows {
        let length = row.text().chars().count();
        if lead == 0 {
            width = length;
        }
        lead += if length == width { 1 } else { -1 };
    }
    width
}

pub(super) fn read(rows: &[Span], width: usize, has_tiles: bool) -> Result<Puzzle, ParseError> {
    let is_size = |row: &Span| ['x', ','].iter().any(|&sign| row.split(sign).map(Span::is_number).eq([true; 2]));
    read_cells(rows, width, has_tiles).map_err(|error| match rows.first().filter(|row| is_size(row)) {
        Some(row) => row.error("a header is two numbers with a space between them"),
        None => error,
    })
}

fn read_cells(rows: &[Span], width: usize, has_tiles: bool) -> Result<Puzzle, ParseError> {
    rows.iter().try_for_each(|&row| check_row(row, width))?;
    let mut puzzle = Puzzle::new(width, rows.len()).map_err(|error| rows[0].error(error))?;
    let at = |cell: Cell| rows[cell.y].after(cell.x);
    let mut marks: Vec<(u8, Cell, Option<Cell>)> = Vec::new();
    for (y, row) in rows.iter().enumerate() {
        for (x, byte) in row.text().bytes().enumerate().filter(|&(_, byte)| byte != b'.') {
            let cell = Cell::new(x, y);
            if let Some(tile) = tile(byte).filter(|_| has_tiles) {
                puzzle.set_tile(cell, tile).map_err(|error| at(cell).error(error))?;
                continue;
            }
            match marks.iter_mut().find(|mark| mark.0 == byte) {
                None => marks.push((byte, cell, None)),
                Some((_, _, second @ None)) => *second = Some(cell),
                Some(_) => return Err(miscounted(at(cell), "three times or more")),
            }
        }
    }
    for (_, first, second) in marks {
        let second = second.ok_or_else(|| miscounted(at(first), "only once"))?;
        puzzle.add_colour(&at(first).text()[..1], [first, second]).map_err(|error| at(first).error(error))?;
    }
    Ok(puzzle)
}

pub(super) fn check_characters(row: Span) -> Result<(), ParseError> {
    if let Some(place) = row.text().find('\r') {
        return Err(row.after(place).error("the lines end with CR alone; save the file with LF or CR LF"));
    }
    if let Some(place) = row.text().bytes().position(|byte| !byte.is_ascii_graphic() || byte == b'#') {
        let odd = row.after(place).text().chars().next().unwrap_or(' ');
        let cause =
            format!("{odd:?} is not a cell; write '.', or a printable ASCII character other than '#' for a mark");
        return Err(row.after(place).error(cause));
    }
    Ok(())
}

fn check_row(row: Span, width: usize) -> Result<(), ParseError> {
    check_characters(row)?;
    match row.text().len() {
        length if length == width => Ok(()),
        length => {
            Err(row.after(length.min(width)).error(format!("the row is ragged: it has {length} cells, not {width}")))
        }
    }
}

fn tile(byte: u8) -> Option<Tile> {
    match byte {
        b'X' => Some(Tile::Blocker),
        b'H' => Some(Tile::Horizontal),
        b'V' => Some(Tile::Vertical),
        _ => None,
    }
}

fn miscounted(mark: Span, how_often: &str) -> ParseError {
    let is_tile = tile(mark.text().as_bytes()[0]).is_some();
    let hint =
        if is_tile { "; it is a tile only in CodinGame's part 1, which ends with a count of checkpoints" } else { "" };
    mark.error(format!("'{}' appears {how_often}{hint}", &mark.text()[..1]))
}

pub(super) fn write(puzzle: &Puzzle, marks: &[char]) -> String {
    let mut text = String::new();
    for cell in puzzle.cells() {
        text.push(match (puzzle.tile(cell), puzzle.colour_at(cell)) {
            (Tile::End, Some(colour)) => marks[colour],
            (Tile::Blocker, _) => 'X',
            (Tile::Horizontal, _) => 'H',
            (Tile::Vertical, _) => 'V',
            _ => '.',
        });
        text.extend((cell.x + 1 == puzzle.width()).then_some('\n'));
    }
    text
}
