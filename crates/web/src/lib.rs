//! The server behind `bitply serve`: a page for each game, and the JSON routes that the pages ask.
//!
//! The server keeps no game. Each request brings its whole position, and the browser stores the rest.

mod api;
mod call;
mod games;
mod home;
mod host;
mod limits;
mod page;
mod server;

pub use host::Settings;
pub use server::{Error, Server};
