//! Puzzles as text, in other people's formats. `docs/flow.md` describes each.

mod blocks;
mod level;
mod link;
mod rows;

pub(crate) use level::read_paths as read_level_paths;

use crate::{Puzzle, PuzzleError, Solution};
use bitply_core::text::{ParseError, Span};
use std::str::FromStr;

/// The marks of the formats that have one character for a cell.
const CHARACTERS: &str =
    "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ!$%&*+=?@^~<>()[]{}-_|\\/:;,'\"`";

/// A way to write puzzles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Blocks of `width height` and rows.
    Numberlink,
    /// Rows alone.
    Grid,
    /// Connect the Colours, part 1: `height width`, rows with `X`, `H` and `V`, and checkpoints.
    CodinGame1,
    /// Connect the Colours, part 2: `height width` and rows.
    CodinGame2,
    /// A puzz.link address.
    PuzzLink,
    /// A line of a Flow Free level pack.
    FlowFree,
}

/// One puzzle's part of a text, not yet parsed.
#[derive(Clone, Debug)]
pub struct Listing<'a> {
    format: Format,
    lines: Vec<Span<'a>>,
}

/// Finds the puzzles in a text. Without a format, each one's is recognised.
///
/// ```
/// let text = "3 1\na.a\n\n2 1\nab\n\nhttps://puzz.link/p?numlin/5/5/1j2h3m1h2j3";
/// let puzzles = Vec::from_iter(bitply_flow::read(text, None).iter().map(|listing| listing.parse()));
/// assert_eq!(puzzles[1].as_ref().unwrap_err().to_string(), "line 5, column 1: 'a' appears only once");
/// assert_eq!(puzzles[2].as_ref().unwrap().colours().len(), 3);
/// ```
pub fn read(text: &str, format: Option<Format>) -> Vec<Listing<'_>> {
    let lines = Vec::from_iter(lines(text).take_while(|line| blocks::header(line) != Some([0, 0])));
    let line_format = |line: &Span| match format {
        None if link::is_link(line.text()) => Some(Format::PuzzLink),
        None if level::is_level(line.text()) => Some(Format::FlowFree),
        _ => format.filter(|format| matches!(format, Format::PuzzLink | Format::FlowFree)),
    };
    let mut listings = Vec::new();
    for part in lines.chunk_by(|a, b| line_format(a).or(line_format(b)).is_none()) {
        match line_format(&part[0]) {
            Some(format) => listings.push(Listing { format, lines: part.to_vec() }),
            None => {
                blocks::split(part, format, |format, lines| listings.push(Listing { format, lines: lines.to_vec() }))
            }
        }
    }
    listings
}

impl Listing<'_> {
    /// The line that it starts on, counted from 1.
    pub fn line(&self) -> usize {
        self.lines[0].line()
    }

    /// The puzzle, or what is wrong with it.
    pub fn parse(&self) -> Result<Puzzle, ParseError> {
        match self.format {
            Format::PuzzLink => link::read(self.lines[0]),
            Format::FlowFree => level::read(self.lines[0]),
            Format::Grid => rows::read(&self.lines, rows::usual_width(&self.lines), false),
            format => blocks::read(&self.lines, format),
        }
    }
}

/// Reads a text that has exactly one puzzle, in any format.
impl FromStr for Puzzle {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match read(text, None).as_slice() {
            [] => Err(ParseError::new(1, 1, "there is no puzzle")),
            [only] => only.parse(),
            [first, second, ..] => first.parse().and(Err(second.lines[0].error("a second puzzle starts here"))),
        }
    }
}

impl Format {
    /// Writes a puzzle, with a line end. Marks that the format lacks are replaced by ones that it has.
    ///
    /// Only [`FlowFree`](Self::FlowFree) uses the solution, and it needs one.
    pub fn write(self, puzzle: &Puzzle, solution: Option<&Solution>) -> Result<String, PuzzleError> {
        self.check_can_hold(puzzle)?;
        let (width, height) = (puzzle.width(), puzzle.height());
        let marks = || respell(puzzle, self.alphabet().unwrap_or(CHARACTERS));
        match self {
            Self::Numberlink => Ok(format!("{width} {height}\n{}", rows::write(puzzle, &marks()?))),
            Self::Grid => Ok(rows::write(puzzle, &marks()?)),
            Self::CodinGame1 => Ok(blocks::write_part_1(puzzle, &marks()?)),
            Self::CodinGame2 => Ok(format!("{height} {width}\n{}", rows::write(puzzle, &marks()?))),
            Self::PuzzLink => Ok(link::write(puzzle)),
            Self::FlowFree => solution.map(|solution| level::write(puzzle, solution)).ok_or_else(|| {
                PuzzleError("a Flow Free level is written as its solution, and there is none".to_owned())
            }),
        }
    }

    /// The most colours that it has marks for.
    pub fn most_colours(self) -> usize {
        self.alphabet().map_or(crate::MAX_COLOURS, str::len)
    }

    fn alphabet(self) -> Option<&'static str> {
        match self {
            Self::Numberlink | Self::Grid => Some(CHARACTERS),
            Self::CodinGame1 => Some("0123456789abcde"),
            Self::CodinGame2 => Some("1234567890"),
            Self::PuzzLink | Self::FlowFree => None,
        }
    }

    /// Fails if writing the puzzle would lose its blockers, tiles, checkpoints or walls.
    pub fn check_can_hold(self, puzzle: &Puzzle) -> Result<(), PuzzleError> {
        use crate::Tile::{Blocker, Horizontal, Vertical};
        let has = |tile| puzzle.cells().any(|cell| puzzle.tile(cell) == tile);
        let lost = if self != Self::FlowFree && puzzle.walls().next().is_some() {
            "walls"
        } else if self == Self::CodinGame1 {
            return Ok(());
        } else if self != Self::FlowFree && has(Blocker) {
            "blockers or holes"
        } else if has(Horizontal) || has(Vertical) {
            "one-way tiles"
        } else if puzzle.checkpoints().next().is_some() {
            "checkpoints"
        } else {
            return Ok(());
        };
        Err(PuzzleError(format!("the puzzle has {lost}, which that format cannot hold")))
    }
}

pub(crate) fn lines(text: &str) -> impl Iterator<Item = Span<'_>> {
    bitply_core::text::lines(text, '#')
}

/// A mark for a colour that has none.
pub(crate) fn plain_mark(colour: usize) -> String {
    CHARACTERS.get(colour..=colour).map_or_else(|| (colour + 1).to_string(), str::to_owned)
}

fn respell(puzzle: &Puzzle, alphabet: &str) -> Result<Vec<char>, PuzzleError> {
    let (colours, most) = (puzzle.colours().len(), alphabet.len());
    rename(puzzle, alphabet.chars(), |mark| mark.parse().ok().filter(|&mark| alphabet.contains(mark))).ok_or_else(
        || {
            PuzzleError(format!(
                "the puzzle has {colours} colours, and that format has marks for {most}; puzz.link has more"
            ))
        },
    )
}

/// A name for each colour: its own mark where `keep` reads one, and else the next that is free.
fn rename<T: PartialEq + Copy>(
    puzzle: &Puzzle,
    names: impl Iterator<Item = T>,
    keep: impl Fn(&str) -> Option<T>,
) -> Option<Vec<T>> {
    let kept = Vec::from_iter(puzzle.colours().iter().map(|colour| keep(&colour.mark)));
    let mut free = names.filter(|&name| !kept.contains(&Some(name)));
    kept.iter().map(|name| name.or_else(|| free.next())).collect()
}
