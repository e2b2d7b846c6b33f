//! Large tables of numbers that threads share without locks, on huge pages where the system gives them.

#![allow(unsafe_code)]

use super::NetworkError;
use super::coherence::Sums;
use memmap2::{MmapMut, MmapRaw};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

const HUGE_PAGE: usize = 2 << 20;

/// A weight, or its [`Sums`]. Of two simultaneous updates, one may be lost. Hogwild learning tolerates that.
#[repr(transparent)]
pub(super) struct Number(AtomicU32);

impl Number {
    #[inline(always)]
    pub(super) fn get(&self) -> f32 {
        f32::from_bits(self.0.load(Relaxed))
    }

    #[inline(always)]
    pub(super) fn set(&self, value: f32) {
        self.0.store(value.to_bits(), Relaxed);
    }

    #[inline(always)]
    pub(super) fn sums(&self) -> Sums {
        Sums(self.0.load(Relaxed))
    }

    #[inline(always)]
    pub(super) fn set_sums(&self, sums: Sums) {
        self.0.store(sums.0, Relaxed);
    }
}

/// Zeros at first. A page takes memory only once it is written.
pub(super) struct Table {
    pages: MmapRaw,
    length: usize,
}

impl Table {
    pub(super) fn new(length: usize) -> Result<Self, NetworkError> {
        let bytes = length.saturating_mul(size_of::<Number>()).saturating_add(HUGE_PAGE);
        let pages = MmapMut::map_anon(bytes).map_err(|cause| NetworkError::NoMemory { bytes: bytes as u64, cause })?;
        // Small pages are only slower.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        Ok(Self { pages: pages.into(), length })
    }

    #[inline(always)]
    pub(super) fn numbers(&self) -> &[Number] {
        let start = self.pages.as_mut_ptr().map_addr(|address| address.next_multiple_of(HUGE_PAGE));
        // SAFETY: the mapping is a huge page longer than the numbers, so they fit after the aligned start. It is
        // private, any bits are a `Number`, and it is reached only through these atomics, while `self` lives.
        unsafe { std::slice::from_raw_parts(start.cast(), self.length) }
    }
}
