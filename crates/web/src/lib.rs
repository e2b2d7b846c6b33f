//! The server behind `bitply serve`: a page for each game, and the JSON routes that the pages ask.
//! [`Page::of`] makes a page for any game.
//!
//! The server is given its [`Page`]s in its [`Settings`], and keeps no game. Each request brings its whole
//! position, and the browser stores the rest.

mod api;
mod board;
mod call;
mod home;
mod host;
mod levels;
mod limits;
mod page;
mod replay;
mod server;

pub use call::{Answer, Call, Refusal, Route};
pub use home::{Figures, Standing};
pub use host::{Host, Settings};
pub use levels::describe_players;
pub use limits::{Lane, MEGABYTE, REVIEW_TIME, SEARCH_BYTES};
pub use page::{Files, Page, Weighted};
pub use replay::{Frame, Replay};
pub use server::{Error, Server};
