//! A transposition table that threads share without locks.

use crate::ConfigError;
use crate::config::reserve_huge;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

pub(super) const NO_MOVE: u16 = u16::MAX;
pub(super) const AT_LEAST: u8 = 1;
pub(super) const AT_MOST: u8 = 2;

/// An entry is one word, so no thread sees half of one:
///
/// ```text
/// 63      45 44  42 41    40 39     32 31     16 15     0
/// |  check  | age  | bounds |  depth  |  score  |  move  |
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub mv: u16,
    pub score: i16,
    pub depth: u8,
    /// `AT_LEAST`, `AT_MOST` or both. A free place has neither.
    pub bounds: u8,
}

const CHECK_SHIFT: u32 = 45;
const AGES: u64 = 8;

#[derive(Default)]
#[repr(align(32))]
struct Bucket([AtomicU64; 4]);

pub(super) struct SharedTable {
    buckets: Vec<Bucket>,
    age: u64,
}

impl SharedTable {
    pub fn new(bytes: usize) -> Result<Self, ConfigError> {
        let count = (bytes / size_of::<Bucket>()).max(1);
        let mut buckets = reserve_huge(count)?;
        buckets.resize_with(count, Bucket::default);
        Ok(Self { buckets, age: 0 })
    }

    pub fn clear(&mut self) {
        self.buckets.fill_with(Bucket::default);
        self.age = 0;
    }

    /// From now on, the entries of earlier searches give way first.
    pub fn grow_older(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    /// The high bits of a key choose the bucket, and the low bits are the check.
    #[inline]
    fn locate(&self, key: u64) -> (&Bucket, u64) {
        let index = (u128::from(key) * self.buckets.len() as u128) >> 64;
        (&self.buckets[index as usize], key & (u64::MAX >> CHECK_SHIFT))
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        bitply_core::cpu::prefetch(std::slice::from_ref(self.locate(key).0), 0);
    }

    #[inline]
    pub fn get(&self, key: u64) -> Option<Entry> {
        let (bucket, check) = self.locate(key);
        let word = bucket.0.iter().map(|place| place.load(Relaxed)).find(|word| word >> CHECK_SHIFT == check)?;
        Some(unpack(word)).filter(|entry| entry.bounds != 0)
    }

    #[inline]
    pub fn insert(&self, key: u64, mut entry: Entry) {
        let (bucket, check) = self.locate(key);
        let (mut chosen, mut least) = (0, i32::MAX);
        for (index, place) in bucket.0.iter().enumerate() {
            let word = place.load(Relaxed);
            let (old, searches_ago) = (unpack(word), (self.age + AGES - (word >> 42) % AGES) % AGES);
            if word >> CHECK_SHIFT == check && old.bounds != 0 {
                if searches_ago == 0 && entry.bounds != AT_LEAST | AT_MOST && entry.depth < old.depth.saturating_sub(8)
                {
                    return;
                }
                entry.mv = if entry.mv == NO_MOVE { old.mv } else { entry.mv };
                chosen = index;
                break;
            }
            let worth = if old.bounds == 0 { i32::MIN } else { i32::from(old.depth) - 16 * searches_ago as i32 };
            if worth < least {
                (chosen, least) = (index, worth);
            }
        }
        let Entry { mv, score, depth, bounds } = entry;
        let data = u64::from(bounds) << 40 | u64::from(depth) << 32 | u64::from(score as u16) << 16 | u64::from(mv);
        bucket.0[chosen].store(check << CHECK_SHIFT | self.age << 42 | data, Relaxed);
    }
}

#[inline]
fn unpack(word: u64) -> Entry {
    Entry { mv: word as u16, score: (word >> 16) as i16, depth: (word >> 32) as u8, bounds: (word >> 40) as u8 & 3 }
}
