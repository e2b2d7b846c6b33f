//! The verbs that every game gets from [`run()`], and what all command lines share. It knows no game.

pub mod bench;
pub mod catalog;
mod cluster;
pub mod comparison;
pub mod completions;
pub mod files;
pub mod game;
pub mod input;
pub mod launch;
pub mod league;
pub mod matches;
pub mod options;
pub mod output;
pub mod progress;
pub mod serve;
pub mod signals;
mod status;
pub mod terminal;
pub mod training;
pub mod tune;

pub use game::run;
pub use status::{Status, exit_code};
