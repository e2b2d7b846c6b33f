//! Rows under a header of two numbers, perhaps with checkpoints after them; and where one board ends.

use super::{Format, ParseError, Span, rows};
use crate::Puzzle;
use bitply_core::Cell;
use std::fmt::Write;

/// A row has no spaces, so a header is never taken for one.
pub(super) fn header(line: &Span) -> Option<[usize; 2]> {
    if !line.text().starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    let numbers = line.words().filter(|words| words.iter().all(|word| word.is_number()))?;
    Some(numbers.map(|number| number.text().parse().unwrap_or(usize::MAX)))
}

/// Calls `found` with each puzzle's lines, of which there is at least one.
pub(super) fn split<'a>(lines: &[Span<'a>], format: Option<Format>, mut found: impl FnMut(Format, &[Span<'a>])) {
    for block in lines.chunk_by(|_, next| header(next).is_none() || format == Some(Format::Grid)) {
        let is_bare = format.map_or(header(&block[0]).is_none(), |format| format == Format::Grid);
        let (own, has_checkpoints) = if is_bare { (0, false) } else { extent(block) };
        if own > 0 {
            found(
                format.unwrap_or(if has_checkpoints { Format::CodinGame1 } else { Format::Numberlink }),
                &block[..own],
            );
        }
        split_grids(&block[own..], |grid| found(Format::Grid, grid));
    }
}

/// How many lines belong to the header, and whether they end with checkpoints.
fn extent(block: &[Span]) -> (usize, bool) {
    let Some(after) = size(block).and_then(|[_, height]| block[1..].get(height..)) else { return (block.len(), false) };
    let is_checkpoint = |line: &Span| line.words::<3>().is_some_and(|[x, ..]| x.text().parse::<i64>().is_ok());
    // Digits that could be a row, of this board or of the next, are a count only if checkpoints follow.
    let is_count = |line: &Span| {
        let could_be_row =
            line.text().len() > 1 && (line.follows_blank() || line.text().len() == block[1].text().len());
        line.is_number() && (!could_be_row || after.get(1).is_some_and(is_checkpoint))
    };
    let has_checkpoints = after.first().is_some_and(|line| is_count(line) || is_checkpoint(line));
    // A row too many is this puzzle's fault. What comes after a gap, or has a bad header, is another's.
    let is_own = |line: &&Span| {
        if has_checkpoints {
            is_checkpoint(line) || !line.follows_blank()
        } else {
            !line.follows_blank() && line.words::<1>().is_some()
        }
    };
    let count = usize::from(has_checkpoints);
    (block.len() - after.len() + count + after[count..].iter().take_while(is_own).count(), has_checkpoints)
}

/// Blank lines separate bare grids, unless the parts make a puzzle only together.
fn split_grids<'a>(lines: &[Span<'a>], mut found: impl FnMut(&[Span<'a>])) {
    let is_puzzle = |rows: &[Span]| {
        rows::read(rows, rows::usual_width(rows), false).is_ok_and(|puzzle| !puzzle.colours().is_empty())
    };
    let parts = || lines.chunk_by(|_, next| !next.follows_blank());
    let is_one = match parts().count() {
        0 | 1 => false,
        // A blank line after every row.
        count if count == lines.len() => is_puzzle(lines) || !parts().all(is_puzzle),
        _ => is_puzzle(lines) && !parts().all(is_puzzle),
    };
    if is_one { found(lines) } else { parts().for_each(found) }
}

/// The width and height, whichever way round the header has them.
fn size(block: &[Span]) -> Option<[usize; 2]> {
    let [first, second] = header(&block[0])?;
    let fitting =
        |[width, height]: [usize; 2]| block[1..].iter().take(height).filter(|row| row.text().len() == width).count();
    // The larger share of fitting rows wins.
    let (straight, turned) = (fitting([first, second]), fitting([second, first]));
    let is_turned = turned.saturating_mul(second) > straight.saturating_mul(first);
    (straight + turned > 0).then_some(if is_turned { [second, first] } else { [first, second] })
}

pub(super) fn read(block: &[Span], format: Format) -> Result<Puzzle, ParseError> {
    let (head, body) = (block[0], &block[1..]);
    let Some([first, second]) = header(&head) else {
        return Err(head.error(format!("expected a header of two numbers, not {}", head.quoted())));
    };
    Puzzle::check_size(first, second).map_err(|error| head.error(error))?;
    let misfit = |rows: usize, width: usize| {
        head.error(format!(
            "the header {first} {second} fits neither way round: the rows are {width} wide and {rows} high"
        ))
    };
    let Some([width, height]) = size(block) else {
        body.iter().take(first.min(second)).try_for_each(|&row| rows::check_characters(row))?;
        return Err(misfit(body.len(), rows::usual_width(body)));
    };
    let (rows, after) = body.split_at_checked(height).ok_or_else(|| misfit(body.len(), width))?;
    if format != Format::CodinGame1 && !after.is_empty() {
        return Err(misfit(body.len(), width));
    }
    let mut puzzle = rows::read(rows, width, format == Format::CodinGame1)?;
    if let Some((count, checkpoints)) = after.split_first() {
        if count.number("the count of checkpoints")? != checkpoints.len() {
            return Err(count.error(format!(
                "the count of checkpoints is {}, but the lines after it are {}",
                count.text(),
                checkpoints.len()
            )));
        }
        checkpoints.iter().try_for_each(|&line| read_checkpoint(line, &mut puzzle))?;
    }
    Ok(puzzle)
}

fn read_checkpoint(line: Span, puzzle: &mut Puzzle) -> Result<(), ParseError> {
    let [x, y, mark] = line.words().ok_or_else(|| line.error("a checkpoint is written as: x y colour"))?;
    let cell = Cell::new(x.number("a checkpoint's x")?, y.number("a checkpoint's y")?);
    let colour = puzzle.colour_marked(mark.text());
    let colour =
        colour.ok_or_else(|| mark.error(format!("the checkpoint's colour {} is not on the board", mark.quoted())))?;
    puzzle.add_checkpoint(cell, colour).map_err(|error| line.error(format!("the checkpoint {error}")))
}

pub(super) fn write_part_1(puzzle: &Puzzle, marks: &[char]) -> String {
    let (rows, count) = (rows::write(puzzle, marks), puzzle.checkpoints().count());
    let mut text = format!("{} {}\n{rows}{count}\n", puzzle.height(), puzzle.width());
    for (cell, colour) in puzzle.checkpoints() {
        _ = writeln!(text, "{} {} {}", cell.x, cell.y, marks[colour]);
    }
    text
}
