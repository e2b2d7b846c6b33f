//! Records of 2048.

#![no_main]

use bitply_2048::Record;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for text in [text.to_owned(), format!("2,2,0,0/0,0,0,0/0,0,0,0/0,0,0,4;{text}")] {
        if let Ok(record) = text.parse::<Record>() {
            assert_eq!(record.to_string().parse(), Ok(record));
        }
    }
});
