#![allow(missing_docs)]
use std::cell::Cell;
pub const NAMES: [(&str, f32, f32); 24] = [
    ("press_step", 0.25, 0.15),
    ("free_step", 1.0, 0.0),
    ("gap_r", 0.42, 0.12),
    ("count_r", 0.68, 0.1),
    ("pv_r", 1.28, 0.2),
    ("prune", 1.1, 0.3),
    ("rfp_base", 130.0, 25.0),
    ("rfp", 80.0, 15.0),
    ("razor_base", 300.0, 60.0),
    ("razor", 135.0, 35.0),
    ("killer", 1.2, 0.4),
    ("history", 0.7, 0.3),
    ("desperate", 6.4, 1.0),
    ("press_floor", -0.3, 0.5),
    ("window", 30.0, 10.0),
    ("iir", 0.3, 0.25),
    ("press_r", 1.0, 0.15),
    ("depth_r", 0.085, 0.02),
    ("eval_r", 0.15, 0.15),
    ("cut_r", 0.0, 0.2),
    ("soft", 0.6, 0.0),
    ("vcf_nodes", 44.0, 12.0),
    ("slack", 0.75, 0.3),
    ("y", 0.0, 0.0),
];
thread_local!(pub static VALUES: Cell<[f32; 24]> = const { let mut v = [0.0; 24]; let mut i = 0; while i < 24 { v[i] = NAMES[i].1; i += 1; } Cell::new(v) });
pub const fn index(name: &str) -> usize {
    let mut i = 0;
    loop {
        if NAMES[i].0.eq_ignore_ascii_case(name) {
            return i;
        }
        i += 1;
    }
}
#[macro_export]
macro_rules! t {
    ($name:ident) => {
        $crate::tune::VALUES.with(|v| v.as_array_of_cells()[const { $crate::tune::index(stringify!($name)) }].get())
    };
}
