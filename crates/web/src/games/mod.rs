//! The games' pages, in the order of the menu. Each is a folder with a `PAGE`.

mod flow;
mod game2048;
mod gomoku;
mod knights;
mod room;
mod tetris;

pub const GAMES: &[crate::page::Page] =
    &[game2048::PAGE, gomoku::PAGE, tetris::PAGE, flow::PAGE, room::PAGE, knights::PAGE];
