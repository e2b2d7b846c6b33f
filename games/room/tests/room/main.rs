//! The room count, through its public interface.

#[cfg(feature = "arena")]
mod c;
mod common;
mod rungs;
