//! Both kinds of network, against their references.

mod convolutional;
mod nnue;
