//! A network's weights, and a learning curve.

#![no_main]

use bitply_learn::{Column, Curve, CurveTable};
use bitply_nn::nnue::Nnue;

const COLUMNS: &[Column] = &[Column::drawn("elo", 0)];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for start in ["", "bitply-nnue 1 game ", "seconds,elo\n"] {
        let bytes = [start.as_bytes(), bytes].concat();
        _ = Curve::parse(COLUMNS, &bytes[..]);
        _ = CurveTable::parse(&bytes[..]);
        if let Ok(network) = Nnue::from_bytes(&bytes) {
            assert_eq!(Nnue::from_bytes(&network.to_bytes()), Ok(network));
        }
    }
});
