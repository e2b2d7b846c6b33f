//! The NNUE's weights, and the learner's games. Games that are read must survive being written.

#![no_main]

use bitply_gomoku::{Replay, Weights};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = Weights::from_bytes(bytes);
    // A valid header, so that the bytes are read as one game.
    let plies = (bytes.len() / 8).saturating_sub(1);
    let header = format!(
        r#"{{"__metadata__":{{"format":"bitply-gomoku-replay 1","games":"1","positions":"0"}},
        "games":{{"dtype":"U16","shape":[1,4],"data_offsets":[0,8]}},
        "plies":{{"dtype":"U16","shape":[{plies},4],"data_offsets":[8,{}]}}}}"#,
        8 + 8 * plies
    );
    for bytes in [bytes, &[&(header.len() as u64).to_le_bytes(), header.as_bytes(), bytes].concat()] {
        let (Ok(replay), mut written) = (Replay::from_bytes(bytes), Vec::new()) else { continue };
        replay.write(&mut written).unwrap();
        assert_eq!(Replay::from_bytes(&written).unwrap(), replay);
    }
});
