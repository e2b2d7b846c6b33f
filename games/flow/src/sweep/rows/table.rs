//! A set of frontiers, numbered in the order of their arrival.

use crate::search::{Claim, Full};

#[derive(Default)]
pub(super) struct Table<const K: usize> {
    pub(super) frontiers: Vec<[u64; K]>,
    /// A frontier's number plus one, by open addressing.
    slots: Vec<u32>,
}

impl<const K: usize> Table<K> {
    /// A frontier's number, and whether it is new.
    #[inline(always)]
    pub(super) fn insert(&mut self, frontier: &[u64; K], claim: &mut Claim) -> Result<(usize, bool), Full> {
        if 2 * self.frontiers.len() >= self.slots.len() {
            self.resize(2 * self.frontiers.len(), claim)?;
        }
        let mut slot = self.home(frontier);
        while let Some(number) = (self.slots[slot] as usize).checked_sub(1) {
            if self.frontiers[number] == *frontier {
                return Ok((number, false));
            }
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        claim.reserve(&mut self.frontiers, 1)?;
        self.frontiers.push(*frontier);
        self.slots[slot] = u32::try_from(self.frontiers.len()).map_err(|_| Full)?;
        Ok((self.frontiers.len() - 1, true))
    }

    /// Makes room for this many.
    #[cold]
    pub(super) fn resize(&mut self, room: usize, claim: &mut Claim) -> Result<(), Full> {
        claim.renew(&mut self.slots, (2 * room).next_power_of_two().max(16))?;
        for (number, frontier) in (1..).zip(&self.frontiers) {
            let mut slot = self.home(frontier);
            while self.slots[slot] != 0 {
                slot = (slot + 1) & (self.slots.len() - 1);
            }
            self.slots[slot] = number;
        }
        Ok(())
    }

    #[inline(always)]
    fn home(&self, frontier: &[u64; K]) -> usize {
        frontier.iter().fold(0, |hash, &word| bitply_core::hash::mix(hash ^ word)) as usize & (self.slots.len() - 1)
    }
}
