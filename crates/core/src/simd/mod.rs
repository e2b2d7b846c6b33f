//! Write a kernel once, over [`Vector`], and let [`dispatch!`](crate::dispatch) compile it for
//! every instruction set.
//!
//! Data lives in [`Block`]s of 512 bits, whatever the CPU. A kernel walks a block in
//! [`Vector::PARTS`] parts, so its result does not depend on the width of the registers.
//!
//! With `std` but without the `simd` feature, as in a contest, the choice is between AVX2 and plain words.
//!
//! ```
//! use bitply_core::dispatch;
//! use bitply_core::simd::{Block, Isa, Vector};
//!
//! #[inline(always)]
//! fn toggle_kernel<V: Vector>(cpu: V::Cpu, block: &mut Block, bits: u64) {
//!     for part in 0..V::PARTS {
//!         (V::load(cpu, block, part) ^ V::splat(cpu, bits)).store(block, part);
//!     }
//! }
//! dispatch! { fn toggle(block: &mut Block, bits: u64) = toggle_kernel::<_> }
//!
//! let mut block = Block([1; 8]);
//! toggle(Isa::best(), &mut block, 3);
//! assert_eq!(block, Block([2; 8]));
//! ```

mod aligned;
#[cfg(feature = "simd")]
mod backends;
#[cfg(all(feature = "std", not(feature = "simd"), target_arch = "x86_64"))]
mod bare;
mod dispatch;
mod isa;
mod transpose;
mod vector;

pub use aligned::Aligned;
pub use isa::{Isa, IsaError};
pub use transpose::transpose;
pub use vector::{Block, Vector};

/// What the macros need. Not part of the interface.
#[doc(hidden)]
#[cfg(feature = "simd")]
pub use fearless_simd as __backend;

#[doc(hidden)]
#[cfg(all(feature = "std", not(feature = "simd"), target_arch = "x86_64"))]
pub use bare::Register as __Register;
