//! The network's layers in vector registers. Each is written once over [`Lanes`], and entered through [`Kernels`].

#![allow(unsafe_code, unsafe_op_in_unsafe_fn)]

use super::lanes::Lanes;
use super::reference::{clipped_relu, dot};
use super::{FEATURE_UNIT, HIDDEN, Layout, Nnue};
use bitply_core::simd::{Aligned, Isa};

/// In both 16-bit halves of a word.
const TWICE: i32 = 0x1_0001;

/// A feature that came or went.
#[derive(Clone, Copy, Default)]
pub struct Change {
    /// Where its weights start.
    row: u32,
    /// 1 or -1, in both halves.
    sign: i32,
}

impl Change {
    #[inline]
    pub fn new(layout: Layout, feature: usize, is_added: bool) -> Self {
        assert!(feature < layout.features());
        Self { row: layout.feature_row(feature).start as u32, sign: if is_added { TWICE } else { -1 } }
    }
}

#[derive(Clone, Copy)]
enum Set {
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
}

/// A network's weights as the kernels read them, with proof that the CPU has an instruction set.
pub struct Kernels {
    set: Set,
    layout: Layout,
    /// In the hidden layers, each neuron's weights on four inputs are followed by the next neuron's on the same four.
    weights: Aligned<i8>,
    biases: Vec<i16>,
}

/// Gives a kernel a function for each instruction set, in a module of its name, and `run` to call one.
macro_rules! entry {
    ($kernel:ident($($argument:ident: $type:ty),*) -> $output:ty) => {
        mod $kernel {
            use super::*;
            entry!(@ "x86_64", "avx2", avx2, std::arch::x86_64::__m256i, $kernel($($argument: $type),*) -> $output);
            entry!(@ "x86_64", "avx512bw,avx512vnni", avx512, std::arch::x86_64::__m512i,
                $kernel($($argument: $type),*) -> $output);
            entry!(@ "aarch64", "neon", neon, std::arch::aarch64::int16x8_t, $kernel($($argument: $type),*) -> $output);

            #[inline(always)]
            pub unsafe fn run(own: &Kernels, $($argument: $type),*) -> $output {
                match own.set {
                    #[cfg(target_arch = "x86_64")]
                    Set::Avx2 => avx2(own, $($argument),*),
                    #[cfg(target_arch = "x86_64")]
                    Set::Avx512 => avx512(own, $($argument),*),
                    #[cfg(target_arch = "aarch64")]
                    Set::Neon => neon(own, $($argument),*),
                }
            }
        }
    };
    (@ $arch:tt, $features:tt, $name:ident, $register:ty, $kernel:ident($($argument:ident: $type:ty),*) -> $output:ty) => {
        #[cfg(target_arch = $arch)]
        #[target_feature(enable = $features)]
        unsafe fn $name(own: &Kernels, $($argument: $type),*) -> $output {
            $kernel::<$register>(own, $($argument),*)
        }
    };
}

entry!(accumulate(from: *const u8, to: *mut u8, changes: &[Change], activations: *mut u8) -> ());
entry!(neuron(activations: *const u8, index: usize) -> i32);
entry!(value(activations: *const u8) -> i32);

impl Kernels {
    /// On one instruction set, or with `None` the fastest. A bundle's [`Isa`] stops at AVX2, so this asks the CPU.
    pub fn new(network: &Nnue, isa: Option<Isa>) -> Option<Self> {
        let sets: &[(bool, &str, Set)] = &[
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vnni"), "avx512", Set::Avx512),
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx2"), "avx2", Set::Avx2),
            #[cfg(target_arch = "aarch64")]
            (std::arch::is_aarch64_feature_detected!("neon"), "neon", Set::Neon),
        ];
        let set = sets.iter().find(|(is_there, name, _)| *is_there && isa.is_none_or(|isa| isa.name() == *name))?.2;
        let (layout, mut weights) = (network.layout, Aligned::new(&network.weights));
        for first_row in [layout.neuron_row(0), layout.second_row(0)] {
            for place in 0..HIDDEN * first_row.len() {
                let (neuron, input) = (place / 4 % HIDDEN, place / (4 * HIDDEN) * 4 + place % 4);
                weights[first_row.start + place] = network.weights[first_row.start + neuron * first_row.len() + input];
            }
        }
        Some(Self { set, layout, weights, biases: network.biases.clone() })
    }

    /// Makes accumulator `to` of `sums` from accumulator `from`, which may be the same, and sets its activations.
    #[inline]
    pub fn accumulate(&self, sums: &mut [i16], [from, to]: [usize; 2], changes: &[Change], activations: &mut [u8]) {
        let width = self.layout.width();
        assert!((from.max(to) + 1) * width <= sums.len() && 2 * activations.len() == width);
        let sums = sums.as_mut_ptr();
        // SAFETY: `set` was detected and the lengths are checked. Each change was made for this layout.
        unsafe {
            let (from, to) = (sums.add(from * width).cast(), sums.add(to * width).cast());
            accumulate::run(self, from, to, changes, activations.as_mut_ptr());
        }
    }

    /// The weighted sum of a neuron past the first hidden layer.
    #[inline]
    pub fn neuron(&self, activations: &[u8], index: usize) -> i32 {
        assert!(activations.len() == self.layout.width() && index < Layout::POLICY + self.layout.moves());
        // SAFETY: `set` was detected, and the length and the index are checked.
        unsafe { neuron::run(self, activations.as_ptr(), index) }
    }

    #[inline]
    pub fn value(&self, activations: &[u8]) -> i32 {
        assert!(activations.len() == self.layout.width());
        // SAFETY: `set` was detected, and the length is checked.
        unsafe { value::run(self, activations.as_ptr()) }
    }
}

/// It takes 32 lanes from each half of the accumulator at a time, so that their products never leave the registers.
#[inline(always)]
unsafe fn accumulate<V: Lanes>(own: &Kernels, from: *const u8, to: *mut u8, changes: &[Change], activations: *mut u8) {
    let (half, lanes, parts) = (own.layout.width() / 2, V::BYTES / 2, 64 / V::BYTES);
    for start in (0..half).step_by(32) {
        let lane = |register: usize| start + register / 2 * lanes + register % 2 * half;
        let mut sums = [V::splat(0); 8];
        for (register, sum) in sums[..2 * parts].iter_mut().enumerate() {
            *sum = V::load(from.add(2 * lane(register)));
        }
        for change in changes {
            let (row, sign) = (own.weights.as_ptr().add(change.row as usize), V::splat(change.sign));
            for (register, sum) in sums[..2 * parts].iter_mut().enumerate() {
                *sum = sum.add(V::widen(row.add(lane(register))).multiply(sign));
            }
        }
        for first in (0..2 * parts).step_by(2) {
            sums[first].store(to.add(2 * lane(first)));
            sums[first + 1].store(to.add(2 * lane(first + 1)));
            let most = V::splat(FEATURE_UNIT * TWICE);
            let product = sums[first].clip(most).multiply(sums[first + 1].clip(most));
            product.add(V::splat(64 * TWICE)).divide_by_128().narrow(activations.add(lane(first)));
        }
    }
}

#[inline(always)]
unsafe fn neuron<V: Lanes>(own: &Kernels, activations: *const u8, index: usize) -> i32 {
    let (row, mut sum) = (own.weights.as_ptr().add(own.layout.neuron_row(index).start), V::splat(0));
    for start in (0..own.layout.width()).step_by(V::BYTES) {
        sum = sum.dot(V::load(activations.add(start)), V::load(row.add(start).cast()));
    }
    sum.total() + i32::from(own.biases[own.layout.neuron_bias(index)])
}

/// A hidden layer. Wide registers hold its sums several times over, so that eight additions are always independent.
#[inline(always)]
unsafe fn hidden<V: Lanes>(inputs: *const u8, count: usize, weights: *const i8, biases: &[i16]) -> [u8; HIDDEN] {
    let (parts, mut sums) = (4 * HIDDEN / V::BYTES, [V::splat(0); 8]);
    for start in (0..count).step_by(4 * 8 / parts) {
        for (register, sum) in sums.iter_mut().enumerate() {
            let four = V::splat(inputs.add(start + register / parts * 4).cast::<i32>().read_unaligned());
            *sum = sum.dot(four, V::load(weights.add(start * HIDDEN + register * V::BYTES).cast()));
        }
    }
    let mut totals = [0_i32; HIDDEN];
    for part in 0..parts {
        let mut sum = sums[part];
        for copy in 1..8 / parts {
            sum = sum.add_words(sums[part + copy * parts]);
        }
        sum.store(totals.as_mut_ptr().cast::<u8>().add(part * V::BYTES));
    }
    let (mut outputs, biases) = ([0; HIDDEN], &biases[..HIDDEN]);
    for neuron in 0..HIDDEN {
        outputs[neuron] = clipped_relu(totals[neuron] + i32::from(biases[neuron]));
    }
    outputs
}

#[inline(always)]
unsafe fn value<V: Lanes>(own: &Kernels, activations: *const u8) -> i32 {
    let (layout, weights) = (own.layout, own.weights.as_ptr());
    let (rows, biases) = (weights.add(layout.neuron_row(0).start), &own.biases[layout.neuron_bias(0)..]);
    let first = hidden::<V>(activations, layout.width(), rows, biases);
    let (rows, biases) = (weights.add(layout.second_row(0).start), &own.biases[layout.second_bias(0)..]);
    let second = hidden::<V>(first.as_ptr(), HIDDEN, rows, biases);
    dot(&second, &own.weights[layout.second_row(HIDDEN)]) + neuron::<V>(own, activations, Layout::VALUE)
}
