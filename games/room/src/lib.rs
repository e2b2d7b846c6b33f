//! The room that each move leaves a dragon in UNSW Battlecode 2026.
//!
//! ```
//! use bitply_room::{Window, rooms};
//!
//! let window: Window = "
//!     ...#...
//!     ...#...
//!     ...#...
//!     ...@...
//!     ...####
//!     .......
//!     .......".parse()?;
//! // North, east, south and west.
//! assert_eq!(rooms(&window), [-1, 11, -1, 28]);
//! # Ok::<(), bitply_room::WindowError>(())
//! ```

#[cfg(feature = "arena")]
mod bench;
#[cfg(feature = "arena")]
mod export;
mod format;
mod ladder;
mod passes;
pub mod reference;
#[cfg(feature = "arena")]
mod toolkit;
mod v1;
mod v2;
mod window;

pub use ladder::{Counter, RUNGS};
pub use passes::{Floods, floods};
pub use v1::rooms_v1;
pub use v2::rooms_v2;
pub use window::{Rooms, SIDE_NAMES, Window, WindowError};
#[cfg(feature = "arena")]
pub use {
    bench::ladders,
    export::{ExportError, export},
    toolkit::{Judgement, MapTrial, Toolkit, ToolkitError},
};

/// The four counts, by the newest kernel on the fastest instruction set.
pub fn rooms(window: &Window) -> Rooms {
    rooms_v2(bitply_core::simd::Isa::best(), window)
}
