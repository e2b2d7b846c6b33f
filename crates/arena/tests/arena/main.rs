//! The arena, through its public interface.

mod elo;
mod runs;
mod size;
mod stats;
