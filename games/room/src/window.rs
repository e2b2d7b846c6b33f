//! The 7x7 tiles that a dragon sees.

use bitply_core::Rng;

pub(crate) const HEAD: usize = 24;

/// The sides of a tile, and the first moves, in the order of every array here.
pub const SIDE_NAMES: [&str; 4] = ["north", "east", "south", "west"];

/// For each first move: -1 if it is impossible. Otherwise, with the head and the tile stepped on
/// blocked, the size of the largest region that a second step can enter, or 0 if there is none.
pub type Rooms = [i32; 4];

/// The tiles around a head, which is at tile 24. Tile = row * 7 + column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    pub(crate) occupied: [u8; 49],
    pub(crate) open: [[u8; 4]; 49],
}

/// Why some tiles or some text are no window. Lines, rows and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum WindowError {
    #[error("row {row}, column {column}: its {side} side is closed, but the neighbour there has it open")]
    Disagreement { row: usize, column: usize, side: &'static str },
    #[error(
        "line {line}: the window ends after {found} rows, but needs 7 rows of tiles, or 15 lines if it is drawn with its edges"
    )]
    RowCount { line: usize, found: usize },
    #[error("line {line}, column {column}: {cause}")]
    Text { line: usize, column: usize, cause: String },
}

/// The tile beyond a side, if it is inside the window.
#[inline]
pub(crate) fn neighbour(tile: usize, side: usize) -> Option<usize> {
    match side {
        0 => tile.checked_sub(7),
        1 => (tile % 7 < 6).then_some(tile + 1),
        2 => (tile < 42).then_some(tile + 7),
        _ => (!tile.is_multiple_of(7)).then(|| tile - 1),
    }
}

impl Window {
    /// Checks that neighbours agree about the sides that they share. A side is open when it has
    /// neither kelp nor a portal. The head's own tile always counts as occupied.
    pub fn new(mut occupied: [bool; 49], open: [[bool; 4]; 49]) -> Result<Self, WindowError> {
        for (tile, side) in (0..49).flat_map(|tile| (0..4).map(move |side| (tile, side))) {
            if !open[tile][side] && neighbour(tile, side).is_some_and(|other| open[other][(side + 2) % 4]) {
                return Err(WindowError::Disagreement {
                    row: tile / 7 + 1,
                    column: tile % 7 + 1,
                    side: SIDE_NAMES[side],
                });
            }
        }
        occupied[HEAD] = true;
        Ok(Self { occupied: occupied.map(u8::from), open: open.map(|sides| sides.map(u8::from)) })
    }

    /// A window in which these percentages of the tiles are occupied, and of the edges closed.
    pub fn random(bodies: u32, kelp: u32, rng: &mut Rng) -> Self {
        let mut window = Self { occupied: [0; 49], open: [[0; 4]; 49] };
        for tile in 0..49 {
            window.occupied[tile] = u8::from(rng.below(100) < bodies || tile == HEAD);
            for side in 0..4 {
                let earlier = neighbour(tile, side).filter(|&other| other < tile);
                window.open[tile][side] = earlier
                    .map_or_else(|| u8::from(rng.below(100) >= kelp), |other| window.open[other][(side + 2) % 4]);
            }
        }
        window
    }

    /// The bytes of the C struct `bitply_window`.
    pub fn to_bytes(&self) -> [u8; 245] {
        let mut bytes = [0; 245];
        bytes[..49].copy_from_slice(&self.occupied);
        bytes[49..].copy_from_slice(self.open.as_flattened());
        bytes
    }
}
