//! The sets of tables. Their limits are those that optimal play, in tables without them, seldom passed.

use super::formation::Formation;
use crate::rules::CELLS;
use bitply_core::Symmetry;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;

/// A set of tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Size {
    /// A second to build, for trying things out.
    Tiny,
    /// All the hard stages of a game.
    Small,
    /// With looser limits, and one wall fewer in the hardest stage.
    Large,
}

const NAMES: [(&str, Size); 3] = [("tiny", Size::Tiny), ("small", Size::Small), ("large", Size::Large)];

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = NAMES.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        found.map(|(_, size)| size).ok_or_else(|| "the sizes are tiny, small and large".to_owned())
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(NAMES[*self as usize].0)
    }
}

/// A table to build.
#[derive(Clone, Copy)]
pub(super) struct Recipe {
    pub formation: Formation,
    /// The size of its file, rounded up.
    pub megabytes: u64,
}

/// The cell that touches both ends of a corner of five.
const SIXTH_CELL: u64 = 1 << 24;

/// `caps` has a hexadecimal digit for each cell, in reading order.
pub(super) fn corner(caps: u64, goal: u8, floor_percent: u8, megabytes: u64) -> Recipe {
    let caps =
        crate::Board { low: caps, high: 0 }.transformed(Symmetry { transpose: false, mirror: true, flip: true }).low;
    // A sixth wall must be made in its place. A goal that only merges into the walls may be anywhere.
    let goal_cells = if caps & (15 * SIXTH_CELL) == 15 * SIXTH_CELL || goal == 10 { CELLS } else { SIXTH_CELL };
    let formation =
        Formation { caps, goal, goal_cells, most_filling: 96, most_excess: 80, most_pairs: 1, floor_percent };
    Recipe { formation, megabytes }
}

impl Size {
    pub(super) fn recipes(self) -> Vec<Recipe> {
        match self {
            Self::Tiny => vec![corner(0xfff6_fff6_5665_4444, 7, 2, 40)],
            Self::Small => vec![
                corner(0xfff5_ff86_7886_5555, 9, 50, 770),
                corner(0xfff8_fff8_8888_5567, 9, 2, 350),
                corner(0xfff9_fff9_9987_5556, 10, 2, 170),
            ],
            Self::Large => vec![
                corner(0xfff7_ff77_7777_5666, 8, 2, 1_320),
                corner(0xfff8_ff88_8887_5665, 9, 2, 2_350),
                corner(0xfff9_ff99_9888_5567, 10, 2, 3_840),
                corner(0xfff8_fff8_8888_6778, 9, 0, 720),
                corner(0xfff9_fff9_9999_5667, 10, 1, 400),
            ],
        }
    }
}
