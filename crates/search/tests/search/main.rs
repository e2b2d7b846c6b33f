//! The searches, on small games whose exact values are known.

mod expectimax;
mod games;
mod memory;
mod sampling;
