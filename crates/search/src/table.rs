//! A transposition table that is emptied in constant time and uses only as much memory as helps.

use crate::ConfigError;
use crate::budget::Deadline;
use crate::config::reserve;
use bitply_core::hash;

#[derive(Clone, Copy)]
struct Entry<T> {
    check: u64,
    value: T,
}

pub(crate) struct Table<T> {
    entries: Vec<Entry<T>>,
    /// The entries in use. A short search keeps to a few, which stay in the processor's cache.
    size: usize,
    /// Part of every check, so that changing it hides all older entries.
    salt: u64,
}

impl<T: Copy> Table<T> {
    pub(crate) fn new(bytes: usize) -> Result<Self, ConfigError> {
        Ok(Self { entries: reserve(bytes / size_of::<Entry<T>>())?, size: 0, salt: 0 })
    }

    /// Forgets everything, and makes room for `wanted` entries or as many as fit and time allows.
    pub(crate) fn restart(&mut self, wanted: usize, filler: T, deadline: Deadline) {
        self.salt = hash::combine(self.salt, 1);
        let wanted = wanted.min(self.entries.capacity());
        // Touching pages for the first time is slow enough to overrun a short limit.
        while self.entries.len() < wanted && !deadline.has_passed() {
            self.entries.resize(wanted.min(self.entries.len() + 1024), Entry { check: 0, value: filler });
        }
        self.size = wanted.min(self.entries.len());
    }

    #[inline]
    fn slot(&self, key: u64) -> usize {
        ((u128::from(key) * self.size as u128) >> 64) as usize
    }

    #[inline]
    pub(crate) fn get(&self, key: u64) -> Option<T> {
        self.entries.get(self.slot(key)).filter(|entry| entry.check == key ^ self.salt).map(|entry| entry.value)
    }

    #[inline]
    pub(crate) fn insert(&mut self, key: u64, value: T) {
        let slot = self.slot(key);
        if let Some(entry) = self.entries.get_mut(slot) {
            *entry = Entry { check: key ^ self.salt, value };
        }
    }
}
