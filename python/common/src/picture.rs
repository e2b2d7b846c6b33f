//! A grid as SVG, for a notebook.

use bitply_arena::playable::{Grid, Mark};
use bitply_core::Cell;

const STONES: [&str; 4] = ["#22252b", "#fafafa", "#d1495b", "#2e86ab"];
/// A cell's side in the picture's own units, and the usual width of a board in pixels.
const SIDE: usize = 100;
const USUAL_PIXELS: usize = 320;

pub struct Picture {
    pub grid: Grid,
    /// Each player's colour.
    pub stones: &'static [&'static str],
    /// The names of the columns from the left, and of the rows from the top.
    pub labels: Option<[Vec<String>; 2]>,
    /// The cell of the last move.
    pub last: Option<Cell>,
}

fn text(x: usize, y: usize, size: usize, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!(r#"<text x="{x}" y="{y}" dy=".35em" font-size="{size}">{words}</text>"#)
}

/// The background and the lettering of a cell with text. A power of two is a tile, whose hue follows its size.
fn lettered(x: usize, y: usize, words: &str) -> String {
    let fill = match words.parse::<u64>() {
        Ok(tile) if tile.is_power_of_two() => format!("hsl({},70%,78%)", (230 + 5 * 360 - 25 * tile.ilog2()) % 360),
        _ if words == "#" => "#6f6a60".to_owned(),
        _ => "none".to_owned(),
    };
    let square = format!(r#"<rect x="{}" y="{}" width="92" height="92" rx="8" fill="{fill}"/>"#, x - 46, y - 46);
    if words == "#" { square } else { square + &text(x, y, (140 / words.chars().count().max(1)).min(44), words) }
}

impl Picture {
    pub fn new(grid: Grid) -> Self {
        Self { grid, stones: &STONES, labels: None, last: None }
    }

    /// Letters the columns, and numbers the rows from the bottom.
    #[must_use]
    pub fn with_coordinates(self) -> Self {
        let columns = ('a'..='z').take(self.grid.width).map(String::from).collect();
        Self { labels: Some([columns, (1..=self.grid.height).rev().map(|row| row.to_string()).collect()]), ..self }
    }

    pub fn svg(&self) -> String {
        let Grid { width, height, block, marks, .. } = &self.grid;
        let (left, top) = (if self.labels.is_some() { SIDE * 4 / 5 } else { 10 }, 10);
        let centre = |cell: Cell| (left + SIDE * cell.x + SIDE / 2, top + SIDE * cell.y + SIDE / 2);
        let (right, bottom) = (left + SIDE * width, top + SIDE * height);
        let (all_width, all_height) = (right + 10, bottom + left);
        let pixels = (USUAL_PIXELS / width.max(height).max(&1)).clamp(24, 64) * all_width / SIDE;
        let mut parts = vec![format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{}" viewBox="0 0 {all_width} {all_height}" font-family="sans-serif" text-anchor="middle" fill="#22252b"><rect width="100%" height="100%" rx="12" fill="#e6dcc3"/>"##,
            pixels.min(2 * USUAL_PIXELS)
        )];
        let rule = |line: usize, path: String| {
            let thickness = if block.is_some_and(|side| line.is_multiple_of(side)) { 9 } else { 3 };
            format!(r##"<path d="{path}" stroke="#a89c80" stroke-width="{thickness}"/>"##)
        };
        parts.extend((0..=*width).map(|x| rule(x, format!("M{} {top}V{bottom}", left + SIDE * x))));
        parts.extend((0..=*height).map(|y| rule(y, format!("M{left} {}H{right}", top + SIDE * y))));
        for (place, mark) in marks.iter().enumerate() {
            let (x, y) = centre(Cell::new(place % width, place / width));
            parts.extend(match mark {
                Mark::Stone(player) => {
                    let fill = self.stones[player % self.stones.len()];
                    Some(format!(
                        r##"<circle cx="{x}" cy="{y}" r="42" fill="{fill}" stroke="#22252b" stroke-width="3"/>"##
                    ))
                }
                Mark::Text(words) => Some(lettered(x, y, words)),
                _ => None,
            });
        }
        parts.extend(
            self.last.map(centre).map(|(x, y)| format!(r##"<circle cx="{x}" cy="{y}" r="13" fill="#f0a202"/>"##)),
        );
        if let Some([columns, rows]) = &self.labels {
            parts.extend(
                columns.iter().zip(0..).map(|(name, x)| text(centre(Cell::new(x, 0)).0, bottom + left / 2, 46, name)),
            );
            parts.extend(rows.iter().zip(0..).map(|(name, y)| text(left / 2, centre(Cell::new(0, y)).1, 46, name)));
        }
        parts.concat() + "</svg>"
    }
}
