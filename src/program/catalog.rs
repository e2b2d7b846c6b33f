//! The games.

use crate::cli::catalog::Catalog;

/// A line for each game, with its place in the pages' menu.
pub const CATALOG: Catalog = Catalog(&[
    (bitply_2048_app::ENTRY, 1),
    (bitply_room_app::ENTRY, 5),
    (bitply_flow_app::ENTRY, 4),
    (bitply_tetris_app::ENTRY, 3),
    (bitply_gomoku_app::ENTRY, 2),
    (bitply_knights_app::ENTRY, 6),
]);
