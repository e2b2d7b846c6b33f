//! What every method offers: a search that can be paused, so that several can take turns on one thread.

use crate::Count;
use crate::grid::Links;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Work, counted so that runs repeat exactly. Each method charges about a tick for a nanosecond.
pub(crate) type Ticks = i64;

pub(crate) enum Step {
    /// The fuel ran out.
    Paused,
    /// One more solution.
    Found(Links),
    /// Every solution has been found, each once.
    Exhausted,
    /// There are exactly this many.
    Counted(Count),
    /// It can do no more, and has proved nothing.
    GaveUp,
    OutOfMemory,
}

pub(crate) trait Search: Send {
    /// Works until it has a result to report, or `fuel` is below zero.
    fn advance(&mut self, fuel: &mut Ticks) -> Step;
}

/// The bytes that the searches of one puzzle may still take.
pub(crate) struct Memory(AtomicUsize);

impl Memory {
    pub(crate) fn new(bytes: usize) -> Self {
        Self(bytes.into())
    }

    pub(crate) fn claim(&self) -> Claim<'_> {
        Claim { memory: self, bytes: 0 }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Full;

/// A share of the [`Memory`], given back when dropped.
pub(crate) struct Claim<'a> {
    memory: &'a Memory,
    bytes: usize,
}

impl Claim<'_> {
    pub(crate) fn take(&mut self, bytes: usize) -> Result<(), Full> {
        self.memory.0.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(bytes)).map_err(|_| Full)?;
        self.bytes += bytes;
        Ok(())
    }

    pub(crate) fn give_back(&mut self, bytes: usize) {
        self.memory.0.fetch_add(bytes, Relaxed);
        self.bytes -= bytes;
    }

    /// Takes or gives back, so that it holds this much.
    pub(crate) fn resize(&mut self, bytes: usize) -> Result<(), Full> {
        self.give_back(self.bytes);
        self.take(bytes)
    }

    /// Makes room for `more` items.
    #[inline]
    pub(crate) fn reserve<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<(), Full> {
        if items.len() + more <= items.capacity() {
            return Ok(());
        }
        let extra = more.max(items.capacity() / 4).max(256);
        self.take(extra * size_of::<T>())?;
        items.try_reserve_exact(items.capacity() - items.len() + extra).map_err(|_| Full)
    }

    /// Replaces a table that came from this claim with one of `length` zeros.
    pub(crate) fn renew<T: Copy + Default>(&mut self, table: &mut Vec<T>, length: usize) -> Result<(), Full> {
        if length > table.capacity() {
            let old = table.capacity() * size_of::<T>();
            self.take(length * size_of::<T>() - old)?;
            *table = Vec::new();
            table.try_reserve_exact(length).map_err(|_| Full)?;
        }
        table.clear();
        table.resize(length, T::default());
        Ok(())
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.give_back(self.bytes);
    }
}
