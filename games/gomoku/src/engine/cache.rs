//! The evaluation cache. Iterative deepening meets most positions again, and leaves are not in the transposition table.

/// Few enough to stay in the L2 cache beside the NNUE's rows.
const ENTRIES: usize = 1 << 16;
const HAS_NO_VCF: u64 = 1 << 16;
const CHECK: u64 = u64::MAX << 17;

/// One thread's. An entry is a word:
///
/// ```text
/// 63           17        16        15     0
/// | key's check | the quick VCF failed | value |
/// ```
pub struct Cache(Box<[u64; ENTRIES]>);

impl Cache {
    pub fn new() -> Self {
        Self(vec![0; ENTRIES].try_into().expect("it has that length"))
    }

    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    #[inline(always)]
    fn entry(&mut self, key: u64) -> Option<&mut u64> {
        Some(&mut self.0[key as usize % ENTRIES]).filter(|entry| (**entry ^ key) & CHECK == 0)
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        bitply_core::cpu::prefetch(&self.0[..], key as usize % ENTRIES);
    }

    #[inline(always)]
    pub fn value(&mut self, key: u64) -> Option<i16> {
        self.entry(key).map(|entry| *entry as i16)
    }

    #[inline(always)]
    pub fn set_value(&mut self, key: u64, value: i16) {
        self.0[key as usize % ENTRIES] = key & CHECK | u64::from(value as u16);
    }

    #[inline(always)]
    pub fn has_no_vcf(&mut self, key: u64) -> bool {
        self.entry(key).is_some_and(|entry| *entry & HAS_NO_VCF != 0)
    }

    /// It is kept only for a position that has a value.
    #[inline(always)]
    pub fn set_no_vcf(&mut self, key: u64) {
        self.entry(key).into_iter().for_each(|entry| *entry |= HAS_NO_VCF);
    }
}
