//! Residual convolutional networks, in fp32 and int8.

mod bytes;
mod file;
mod floats;
mod heads;
mod network;
pub mod reference;
mod tiles;

pub use bytes::Incremental;
pub use floats::Floats;
pub use network::{Error, Network, Output, Shape};
