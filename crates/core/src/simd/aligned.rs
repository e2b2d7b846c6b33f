//! Numbers on cache-line boundaries, where a vector load never spans two lines.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut};

/// A slice of plain numbers that starts at a multiple of 64 bytes.
#[derive(Debug)]
pub struct Aligned<T> {
    items: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> Aligned<T> {
    /// So many zeros.
    pub fn zeros(length: usize) -> Self {
        let mut items = alloc::vec![T::default(); length + 64];
        let start = items.as_ptr().addr().wrapping_neg() % 64 / size_of::<T>();
        items.truncate(start + length);
        Self { items, start }
    }

    /// A copy of these.
    pub fn new(items: &[T]) -> Self {
        let mut copy = Self::zeros(items.len());
        copy.copy_from_slice(items);
        copy
    }
}

impl<T: Copy + Default> Clone for Aligned<T> {
    fn clone(&self) -> Self {
        Self::new(self)
    }
}

impl<T> Deref for Aligned<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items[self.start..]
    }
}

impl<T> DerefMut for Aligned<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[self.start..]
    }
}
