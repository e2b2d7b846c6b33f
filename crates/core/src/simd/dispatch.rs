//! Entry points: where a generic kernel gets its instruction set.

/// Defines a function that runs a generic kernel on the [`Isa`](crate::simd::Isa) passed as its
/// first argument. See the [`simd`](crate::simd) module for an example.
///
/// The kernel's first generic argument is the vector, written `_`; others may follow it. Each
/// instruction set gets a symbol of its own, such as `name::avx2`, for profilers to show.
#[macro_export]
macro_rules! dispatch {
    (
        $(#[$meta:meta])*
        $visibility:vis fn $name:ident($($argument:ident: $type:ty),* $(,)?) $(-> $output:ty)?
            = $kernel:ident::<_ $(, $generic:tt)*>
    ) => {
        $(#[$meta])*
        $visibility fn $name(isa: $crate::simd::Isa, $($argument: $type),*) $(-> $output)? {
            $crate::__dispatch_vectors! {
                isa, $kernel, [$($generic),*], [$($argument: $type),*], [$(-> $output)?]
            }
            #[inline(never)]
            fn scalar($($argument: $type),*) $(-> $output)? {
                $kernel::<u64 $(, $generic)*>((), $($argument),*)
            }
            scalar($($argument),*)
        }
    };
}

#[doc(hidden)]
#[macro_export]
#[cfg(not(any(all(feature = "std", target_arch = "x86_64"), all(feature = "simd", target_arch = "aarch64"))))]
macro_rules! __dispatch_vectors {
    ($isa:ident, $($rest:tt)*) => {
        let _ = $isa;
    };
}

#[doc(hidden)]
#[macro_export]
#[cfg(all(feature = "std", not(feature = "simd"), target_arch = "x86_64"))]
macro_rules! __dispatch_vectors {
    ($isa:ident, $kernel:ident, [$($generic:tt),*], [$($argument:ident: $type:ty),*], $output:tt) => {
        if let Some(cpu) = $isa.bare_avx2() {
            return cpu.run(
                #[inline(always)]
                move || $kernel::<$crate::simd::__Register $(, $generic)*>(cpu, $($argument),*),
            );
        }
    };
}

#[doc(hidden)]
#[macro_export]
#[cfg(all(feature = "simd", target_arch = "x86_64"))]
macro_rules! __dispatch_vectors {
    ($($call:tt)*) => {
        $crate::__dispatch_to! { avx512, Avx512, u64x8, $($call)* }
        $crate::__dispatch_to! { avx2, Avx2, u64x4, $($call)* }
    };
}

#[doc(hidden)]
#[macro_export]
#[cfg(all(feature = "simd", target_arch = "aarch64"))]
macro_rules! __dispatch_vectors {
    ($($call:tt)*) => {
        $crate::__dispatch_to! { neon, Neon, u64x2, $($call)* }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __dispatch_to {
    (
        $entry:ident, $cpu:ident, $vector:ident, $isa:ident, $kernel:ident,
        [$($generic:tt),*], [$($argument:ident: $type:ty),*], [$(-> $output:ty)?]
    ) => {
        if let Some($crate::simd::__backend::Level::$cpu(cpu)) = $isa.level() {
            $crate::simd::__backend::kernel!(
                #[inline(always)]
                fn $entry(cpu: $cpu $(, $argument: $type)*) $(-> $output)? {
                    type Register = $crate::simd::__backend::$vector<$crate::simd::__backend::$cpu>;
                    $kernel::<Register $(, $generic)*>(cpu, $($argument),*)
                }
            );
            return $entry(cpu, $($argument),*);
        }
    };
}
