//! Windows as text: seven rows of tiles, or fifteen lines with the edges drawn. `docs/room.md` shows both.

use crate::window::HEAD;
use crate::{Window, WindowError};
use std::fmt::{self, Write};
use std::str::FromStr;

struct Sketch {
    occupied: [bool; 49],
    open: [[bool; 4]; 49],
}

/// A line's number, and its characters.
type Line = (usize, Vec<char>);

fn error(line: usize, index: usize, cause: impl Into<String>) -> WindowError {
    WindowError::Text { line, column: index + 1, cause: cause.into() }
}

impl FromStr for Window {
    type Err = WindowError;

    fn from_str(text: &str) -> Result<Self, WindowError> {
        let numbered = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim_end));
        let lines: Vec<Line> = numbered
            .filter(|(_, line)| !line.is_empty())
            .map(|(number, line)| (number, line.chars().collect()))
            .collect();
        let corner = lines.first().and_then(|(_, line)| line.iter().position(|&mark| mark == '+'));
        let mut sketch = Sketch { occupied: [false; 49], open: [[true; 4]; 49] };
        match (corner, lines.len()) {
            (None, 7) => lines.iter().enumerate().try_for_each(|(row, line)| sketch.read_tiles(row, line))?,
            (Some(indent), 15) => {
                lines.iter().enumerate().try_for_each(|(y, line)| sketch.read_drawn(y, indent, line))?
            }
            (_, found) => return Err(WindowError::RowCount { line: lines.last().map_or(1, |line| line.0), found }),
        }
        Self::new(sketch.occupied, sketch.open)
    }
}

impl Sketch {
    fn set_tile(&mut self, tile: usize, mark: char) -> Result<(), String> {
        self.occupied[tile] = match mark {
            '.' => false,
            '#' | 'X' | 'x' => true,
            '@' | 'H' if tile == HEAD => true,
            '@' | 'H' => return Err("the head must be in the centre".to_owned()),
            _ => return Err(format!("{mark:?} is not a tile; write '.', '#', or '@' for the head")),
        };
        Ok(())
    }

    /// Each tile is a mark, followed by the first letters of its closed sides.
    fn read_tiles(&mut self, row: usize, (line, marks): &Line) -> Result<(), WindowError> {
        let mut tiles = 0;
        for (index, &mark) in marks.iter().enumerate().filter(|(_, mark)| !mark.is_whitespace()) {
            match "nesw".find(mark.to_ascii_lowercase()) {
                Some(side) if tiles > 0 => self.open[7 * row + tiles - 1][side] = false,
                _ if tiles == 7 => return Err(error(*line, index, "the row has more than 7 tiles")),
                _ => {
                    self.set_tile(7 * row + tiles, mark).map_err(|cause| error(*line, index, cause))?;
                    tiles += 1;
                }
            }
        }
        if tiles < 7 {
            Err(error(*line, marks.len(), format!("the row has {tiles} tiles instead of 7")))
        } else {
            Ok(())
        }
    }

    /// Corners, edges and tiles alternate, in both directions.
    fn read_drawn(&mut self, y: usize, indent: usize, (line, marks): &Line) -> Result<(), WindowError> {
        let is_outside = |index: usize| !(indent..indent + 15).contains(&index) && !marks[index].is_whitespace();
        if let Some(index) = (0..marks.len()).find(|&index| is_outside(index)) {
            return Err(error(*line, index, "this lies outside the drawing, which is 15 characters wide"));
        }
        for x in 0..15 {
            let mark = marks.get(indent + x).copied().unwrap_or(' ');
            let outcome = match (x % 2, y % 2, mark) {
                (1, 1, _) => self.set_tile(y / 2 * 7 + x / 2, mark),
                (0, 0, '+') | (1, 0, ' ') | (0, 1, ' ') => Ok(()),
                (0, 0, _) => Err(format!("a corner must be '+', not {mark:?}")),
                (1, 0, '-') | (0, 1, '|') => {
                    self.close_edge(x, y);
                    Ok(())
                }
                (1, _, _) => Err(format!("this edge must be '-' or a space, not {mark:?}")),
                _ => Err(format!("this edge must be '|' or a space, not {mark:?}")),
            };
            outcome.map_err(|cause| error(*line, indent + x, cause))?;
        }
        Ok(())
    }

    fn close_edge(&mut self, x: usize, y: usize) {
        // The tile whose north side this is lies below it, and so on round.
        for (side, (x, y)) in
            [(x, y + 1), (x.wrapping_sub(1), y), (x, y.wrapping_sub(1)), (x + 1, y)].into_iter().enumerate()
        {
            if x % 2 == 1 && y % 2 == 1 && x < 15 && y < 15 {
                self.open[y / 2 * 7 + x / 2][side] = false;
            }
        }
    }
}

/// The drawing with edges.
impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for y in 0..15 {
            for x in 0..15 {
                let tile = (y / 2).min(6) * 7 + (x / 2).min(6);
                let edge = |side: usize, mark| if self.open[tile][side] == 1 { ' ' } else { mark };
                f.write_char(match (x % 2, y % 2) {
                    (0, 0) => '+',
                    (1, 0) => edge(if y == 14 { 2 } else { 0 }, '-'),
                    (0, 1) => edge(if x == 14 { 1 } else { 3 }, '|'),
                    _ if tile == HEAD => '@',
                    _ => ['.', '#'][usize::from(self.occupied[tile])],
                })?;
            }
            f.write_str(if y < 14 { "\n" } else { "" })?;
        }
        Ok(())
    }
}
