//! A probability of failure in 16 bits.
//!
//! Good moves differ by millionths, even where each fails one time in ten. So a code holds the excess over the least
//! risk that its layer can have, as a float with 4 bits of exponent and 12 of mantissa. A lower code is a lower risk.

/// Certain failure.
pub(super) const LOST: u16 = u16::MAX;
/// Adding this makes the smallest steps linear: 2^-15.
const OFFSET: f32 = 1.0 / 32_768.0;
const DROPPED_BITS: u32 = 11;

#[inline(always)]
pub(super) fn encode(risk: f32, least: f32) -> u16 {
    let steps = ((risk - least).max(0.0) + OFFSET).to_bits() - OFFSET.to_bits();
    if risk > 1.0 - OFFSET { LOST } else { ((steps + (1 << DROPPED_BITS >> 1)) >> DROPPED_BITS) as u16 }
}

#[inline(always)]
pub(super) fn decode(code: u16, least: f32) -> f32 {
    let risk = f32::from_bits((u32::from(code) << DROPPED_BITS) + OFFSET.to_bits()) - OFFSET + least;
    // The code of `LOST` stands for nearly 2.
    if risk < 1.0 { risk } else { 1.0 }
}
