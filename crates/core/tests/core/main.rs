//! The core, through its public interface.

mod bitboards;
mod floods;
mod vectors;
