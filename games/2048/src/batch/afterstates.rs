//! The four slides of many boards, one board to a vector.

use crate::bytes::{Cells, TURNS, or_within_boards, slid_left};
use bitply_core::dispatch;
use bitply_core::simd::Vector;
use fearless_simd::{prelude::*, u8x16, u8x64, u32x16};
use std::array::from_fn;

#[inline(always)]
fn afterstates_kernel<V: Vector>(
    cpu: V::Cpu,
    boards: &[Cells],
    after: &mut [[Cells; 4]],
    points: &mut [[f32; 4]],
    legal: &mut [[bool; 4]],
) {
    let simd = V::token(cpu);
    for (((&cells, after), points), legal) in boards.iter().zip(after).zip(points).zip(legal) {
        let before = u8x64::block_splat(u8x16::simd_from(simd, cells));
        let (lines, gains) = slid_left(simd, before.swizzle_dyn_within_blocks(TURNS[0]).bitcast());
        let slid = lines.swizzle_dyn_within_blocks(TURNS[1]);
        slid.bitcast::<u8x64<_>>().store_slice(after.as_flattened_mut());
        let changes = or_within_boards(slid ^ before.bitcast::<u32x16<_>>()).to_array();
        let halves = gains + gains.slide_within_blocks::<2>(gains);
        let gains = (halves + halves.slide_within_blocks::<1>(halves)).to_array();
        *points = from_fn(|mv| gains[4 * mv] as i32 as f32);
        *legal = from_fn(|mv| changes[4 * mv] != 0);
    }
}
dispatch! {
    /// For boards as [exponents](crate::Board::exponents) below 30, and each of [`Move::ALL`](crate::Move::ALL): the
    /// board after the slide and before its new tile, the points, and whether anything moved.
    pub fn afterstates(boards: &[[u8; 16]], after: &mut [[[u8; 16]; 4]], points: &mut [[f32; 4]], legal: &mut [[bool; 4]])
        = afterstates_kernel::<_>
}
