//! Transposition of bit matrices: the way into and out of a bit-sliced layout.

use super::Vector;

/// Transposes each `N` by `N` square of bits that the rows hold side by side. `N` is a power of
/// two up to 64.
///
/// With `N = 64`, bit `i` of row `j` becomes bit `j` of row `i`, in every word of the vectors.
#[inline(always)]
pub fn transpose<V: Vector, const N: usize>(cpu: V::Cpu, rows: &mut [V; N]) {
    const { assert!(N.is_power_of_two() && N <= 64) };
    // The stages commute. Three at a time touch only eight rows, which stay in registers.
    for first in 0..N.div_ceil(8) {
        three_stages::<V, N, 1>(cpu, rows, first * 8);
    }
    if N > 8 {
        for first in 0..8 {
            three_stages::<V, N, 8>(cpu, rows, first);
        }
    }
}

#[inline(always)]
fn three_stages<V: Vector, const N: usize, const STEP: usize>(cpu: V::Cpu, rows: &mut [V; N], first: usize) {
    let count = (N / STEP).min(8);
    let mut group = [rows[first]; 8];
    for index in 0..count {
        group[index] = rows[first + index * STEP];
    }
    stage(cpu, &mut group[..count], 1, STEP);
    stage(cpu, &mut group[..count], 2, STEP);
    stage(cpu, &mut group[..count], 4, STEP);
    for index in 0..count {
        rows[first + index * STEP] = group[index];
    }
}

/// Trades the two quarters off the diagonal of every square of side `2 * apart * step`:
///
/// ```text
/// upper rows  A B      A C
/// lower rows  C D  ->  B D
/// ```
#[inline(always)]
fn stage<V: Vector>(cpu: V::Cpu, group: &mut [V], apart: usize, step: usize) {
    let width = (apart * step) as u32;
    // 0x5555.., 0x3333.., 0x0f0f..: runs of `width` ones and zeros.
    let left = V::splat(cpu, u64::MAX / ((1 << width) + 1));
    for upper in 0..group.len() {
        if upper & apart == 0 && upper + apart < group.len() {
            let (a, c) = (group[upper], group[upper + apart]);
            group[upper] = left.select(a, c.shift_left(width));
            group[upper + apart] = left.select(a.shift_right(width), c);
        }
    }
}
