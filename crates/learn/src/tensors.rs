//! Writing safetensors files as a stream, for every learner. Players read them too, so the reader is in `bitply-nn`.

pub use bitply_nn::tensors::{Dtype, Reader, damaged};
use serde_json::{Map, Value, json};
use std::io::{self, Write};

const BUFFER_BYTES: usize = 1 << 16;

/// The header, for tensors whose bytes will follow in this order.
pub fn write_header(out: &mut dyn Write, metadata: Value, tensors: &[(String, Dtype, Vec<usize>)]) -> io::Result<()> {
    let (mut header, mut start) = (Map::from_iter([("__metadata__".to_owned(), metadata)]), 0);
    for (name, dtype, shape) in tensors {
        let end = start + shape.iter().product::<usize>() * dtype.bitsize() / 8;
        header.insert(name.clone(), json!({ "dtype": dtype, "shape": shape, "data_offsets": [start, end] }));
        start = end;
    }
    let mut text = serde_json::to_vec(&header)?;
    text.resize(text.len().next_multiple_of(8), b' ');
    out.write_all(&(text.len() as u64).to_le_bytes())?;
    out.write_all(&text)
}

/// Little-endian words, such as the bits of floats.
pub fn write_words(out: &mut dyn Write, mut words: impl Iterator<Item = u32>) -> io::Result<()> {
    let mut buffer = Vec::with_capacity(BUFFER_BYTES);
    loop {
        buffer.clear();
        buffer.extend(words.by_ref().take(BUFFER_BYTES / 4).flat_map(u32::to_le_bytes));
        if buffer.is_empty() {
            return Ok(());
        }
        out.write_all(&buffer)?;
    }
}
