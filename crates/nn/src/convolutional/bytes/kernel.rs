//! The int8 micro-kernel of a direct convolution. It reads its inputs where they lie, with no im2col copy.

#![allow(unsafe_code)]

use super::weights::{Block, QUAD};
use crate::convolutional::tiles::{Aligned, CELLS, HALF, RUN, Tile};
use bitply_core::simd::{Isa, Vector};
use bitply_core::{Rng, dispatch};
use std::ops::Range;
use std::sync::OnceLock;

/// The windows of six cells, in a grid that keeps each cell's channels together (NHWC). So a row of a window is one
/// stretch of the grid. All lengths count runs.
pub struct Windows<'a> {
    pub grid: &'a [[u8; RUN]],
    /// The length of a row of the grid.
    pub stride: usize,
    /// The length of a row of a window.
    pub width: usize,
    /// Where each window starts.
    pub starts: [usize; CELLS],
    /// The rows of the windows to multiply.
    pub rows: Range<usize>,
    /// The part of each row to multiply.
    pub columns: Range<usize>,
}

/// Sixteen outputs, each of which adds up four products at a time.
trait Quads: Vector {
    /// Whether its sums have 16 bits, and must be drained after each run.
    const IS_NARROW: bool;
    /// Whether it has the registers for a whole run of outputs.
    const TAKES_BOTH_HALVES: bool;
    type Sums: Copy;

    fn zero(cpu: Self::Cpu) -> Self::Sums;
    fn add(cpu: Self::Cpu, sums: Self::Sums, quad: [u8; QUAD], weights: &[i8; HALF * QUAD]) -> Self::Sums;
    fn drain(cpu: Self::Cpu, sums: Self::Sums, totals: &mut [i32; HALF]);
}

/// It takes the same code path through the kernel as AVX-512, so every CPU tests that path.
impl Quads for u64 {
    const IS_NARROW: bool = false;
    const TAKES_BOTH_HALVES: bool = true;
    type Sums = [i32; HALF];

    #[inline(always)]
    fn zero((): ()) -> Self::Sums {
        [0; HALF]
    }

    #[inline(always)]
    fn add((): (), mut sums: Self::Sums, quad: [u8; QUAD], weights: &[i8; HALF * QUAD]) -> Self::Sums {
        for (sum, weights) in sums.iter_mut().zip(weights.as_chunks::<QUAD>().0) {
            *sum += (0..QUAD).map(|at| i32::from(quad[at]) * i32::from(weights[at])).sum::<i32>();
        }
        sums
    }

    #[inline(always)]
    fn drain((): (), sums: Self::Sums, totals: &mut [i32; HALF]) {
        totals.iter_mut().zip(sums).for_each(|(total, sum)| *total += sum);
    }
}

#[cfg(target_arch = "aarch64")]
mod neon {
    use super::*;
    use fearless_simd::{Neon, i8x64, i16x32, i32x16, prelude::*, u64x2};

    impl Quads for u64x2<Neon> {
        const IS_NARROW: bool = true;
        const TAKES_BOTH_HALVES: bool = false;
        type Sums = i16x32<Neon>;

        #[inline(always)]
        fn zero(cpu: Neon) -> Self::Sums {
            i16x32::splat(cpu, 0)
        }

        #[inline(always)]
        fn add(cpu: Neon, sums: Self::Sums, quad: [u8; QUAD], weights: &[i8; HALF * QUAD]) -> Self::Sums {
            let quads: i8x64<Neon> = i32x16::splat(cpu, i32::from_le_bytes(quad)).bitcast();
            sums + quads.pairwise_dot_product(i8x64::from_slice(cpu, weights))
        }

        #[inline(always)]
        fn drain(cpu: Neon, sums: Self::Sums, totals: &mut [i32; HALF]) {
            *totals = (i32x16::from_slice(cpu, totals) + sums.pairwise_widening_add()).to_array();
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::*;
    use bytemuck::cast;
    use fearless_simd::{Avx2, Avx512, u64x4, u64x8};
    use std::arch::x86_64::*;

    /// Widening each product to 32 bits would take a second multiplication. Adding in 16 bits halves the work.
    impl Quads for u64x4<Avx2> {
        const IS_NARROW: bool = true;
        const TAKES_BOTH_HALVES: bool = false;
        type Sums = [__m256i; 2];

        #[inline(always)]
        fn zero(_: Avx2) -> Self::Sums {
            cast([0; HALF])
        }

        #[inline(always)]
        fn add(_: Avx2, sums: Self::Sums, quad: [u8; QUAD], weights: &[i8; HALF * QUAD]) -> Self::Sums {
            let [low, high]: Self::Sums = cast(*weights);
            // SAFETY: the first argument is the proof that the CPU has AVX2.
            unsafe {
                let quads = _mm256_set1_epi32(i32::from_le_bytes(quad));
                let (low, high) = (_mm256_maddubs_epi16(quads, low), _mm256_maddubs_epi16(quads, high));
                [_mm256_add_epi16(sums[0], low), _mm256_add_epi16(sums[1], high)]
            }
        }

        #[inline(always)]
        fn drain(_: Avx2, sums: Self::Sums, totals: &mut [i32; HALF]) {
            let [low, high]: Self::Sums = cast(*totals);
            // SAFETY: as above.
            *totals = cast(unsafe {
                let widened =
                    [_mm256_madd_epi16(sums[0], cast([1_i16; 16])), _mm256_madd_epi16(sums[1], cast([1_i16; 16]))];
                [_mm256_add_epi32(low, widened[0]), _mm256_add_epi32(high, widened[1])]
            });
        }
    }

    impl Quads for u64x8<Avx512> {
        const IS_NARROW: bool = false;
        const TAKES_BOTH_HALVES: bool = true;
        type Sums = __m512i;

        #[inline(always)]
        fn zero(_: Avx512) -> __m512i {
            cast([0; HALF])
        }

        #[inline(always)]
        fn add(_: Avx512, sums: __m512i, quad: [u8; QUAD], weights: &[i8; HALF * QUAD]) -> __m512i {
            // SAFETY: the first argument is the proof that the CPU has Ice Lake's AVX-512, of which VNNI is a part.
            unsafe { _mm512_dpbusd_epi32(sums, _mm512_set1_epi32(i32::from_le_bytes(quad)), cast(*weights)) }
        }

        #[inline(always)]
        fn drain(_: Avx512, sums: __m512i, totals: &mut [i32; HALF]) {
            // SAFETY: as above.
            *totals = cast(unsafe { _mm512_add_epi32(cast(*totals), sums) });
        }
    }
}

#[inline(always)]
fn drain<V: Quads, const N: usize>(cpu: V::Cpu, sums: &[[V::Sums; N]; CELLS], first: usize, totals: &mut Tile<i32>) {
    for (sums, totals) in sums.iter().zip(&mut totals.0) {
        for (half, &sums) in sums.iter().enumerate() {
            V::drain(cpu, sums, &mut totals.as_chunks_mut().0[(first + half) % 2]);
        }
    }
}

/// Six cells by `N` halves of a run of outputs, from the half `first` on.
#[inline(always)]
fn multiply_halves<V: Quads, const N: usize>(
    cpu: V::Cpu,
    windows: &Windows,
    blocks: &[[Block; 2]],
    first: usize,
    totals: &mut Tile<i32>,
) {
    for totals in &mut totals.0 {
        (0..N).for_each(|half| totals.as_chunks_mut().0[(first + half) % 2] = [0; HALF]);
    }
    let mut sums = [[V::zero(cpu); N]; CELLS];
    for row in windows.rows.clone() {
        let blocks = &blocks[row * windows.width..][windows.columns.clone()];
        let mut cells = [&windows.grid[row * windows.stride + windows.columns.start..]; CELLS];
        for (cell, start) in cells.iter_mut().zip(windows.starts) {
            *cell = &cell[start..][..blocks.len()];
        }
        for (run, blocks) in blocks.iter().enumerate() {
            for quad in 0..RUN / QUAD {
                for (sums, inputs) in sums.iter_mut().zip(cells) {
                    for (half, sums) in sums.iter_mut().enumerate() {
                        *sums = V::add(cpu, *sums, inputs[run].as_chunks().0[quad], &blocks[first + half].0[quad]);
                    }
                }
            }
            if V::IS_NARROW {
                drain::<V, N>(cpu, &sums, first, totals);
                sums = [[V::zero(cpu); N]; CELLS];
            }
        }
    }
    if !V::IS_NARROW {
        drain::<V, N>(cpu, &sums, first, totals);
    }
}

#[inline(always)]
fn multiply_kernel<V: Quads>(cpu: V::Cpu, windows: &Windows, blocks: &[[Block; 2]], totals: &mut Tile<i32>) {
    if V::TAKES_BOTH_HALVES {
        multiply_halves::<V, 2>(cpu, windows, blocks, 0, totals);
    } else {
        for half in 0..2 {
            multiply_halves::<V, 1>(cpu, windows, blocks, half, totals);
        }
    }
}

dispatch! {
    /// One run of outputs for six cells. There is a pair of blocks for each run of a whole window.
    pub fn multiply(windows: &Windows<'_>, blocks: &[[Block; 2]], totals: &mut Tile<i32>) = multiply_kernel::<_>
}

fn agrees_with_plain_code(isa: Isa) -> bool {
    let rng = &mut Rng::new(1);
    let grid = [[(); RUN]; 20].map(|run| run.map(|()| rng.below(128) as u8));
    let windows = Windows { grid: &grid, stride: 5, width: 3, starts: [0, 1, 2, 5, 6, 7], rows: 0..3, columns: 1..3 };
    let blocks = [(); 18].map(|()| Aligned([[(); _]; _].map(|quad| quad.map(|()| rng.below(33) as i8 - 16))));
    let [found, expected] = [isa, Isa::SCALAR].map(|isa| {
        let mut totals = Tile([[1; RUN]; CELLS]);
        multiply(isa, &windows, blocks.as_chunks().0, &mut totals);
        totals
    });
    found == expected
}

/// No emulator runs VNNI, so CI may never have. It is checked on the CPU at hand before it is used.
pub fn checked(isa: Isa) -> Isa {
    static VNNI_AGREES: OnceLock<bool> = OnceLock::new();
    let is_trusted = isa.name() != "avx512" || *VNNI_AGREES.get_or_init(|| agrees_with_plain_code(isa));
    if is_trusted { isa } else { "avx2".parse().unwrap_or(Isa::SCALAR) }
}

#[test]
fn no_instruction_set_is_passed_over() {
    assert!(Isa::available().all(|isa| agrees_with_plain_code(isa) && checked(isa) == isa));
}
