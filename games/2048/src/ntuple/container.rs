//! Safetensors files, streamed. The library's own reader and writer want the whole file in memory beside the weights.

use safetensors::Dtype;
use safetensors::tensor::Metadata;
use serde_json::{Map, Value, json};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

const MOST_HEADER_BYTES: u64 = 1_000_000;
const BUFFER_BYTES: usize = 1 << 16;

/// The header, for tensors whose bytes will follow in this order.
pub(super) fn write_header(
    out: &mut dyn Write,
    metadata: Value,
    tensors: &[(String, Dtype, Vec<usize>)],
) -> io::Result<()> {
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

pub(super) fn write_words(out: &mut dyn Write, mut words: impl Iterator<Item = u32>) -> io::Result<()> {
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

/// A file whose length agrees with its header.
pub(super) struct Container {
    file: BufReader<File>,
    header: Metadata,
    data_start: u64,
}

pub(super) fn damaged(cause: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.into())
}

impl Container {
    pub(super) fn open(path: &Path) -> io::Result<Self> {
        let found = path.metadata()?;
        if !found.is_file() {
            return Err(damaged("it is not a regular file"));
        }
        let (length, mut file) = (found.len(), BufReader::with_capacity(BUFFER_BYTES, File::open(path)?));
        let cut_short = |needed: u64| damaged(format!("it is cut short: it has {length} bytes, and needs {needed}"));
        if length < 8 {
            return Err(damaged(format!("it is cut short, or no safetensors file: it has only {length} bytes")));
        }
        let mut prefix = [0; 8];
        file.read_exact(&mut prefix)?;
        let header_length = u64::from_le_bytes(prefix);
        if header_length > MOST_HEADER_BYTES {
            return Err(damaged("it is not a safetensors file"));
        }
        let data_start = 8 + header_length;
        if length < data_start {
            return Err(cut_short(data_start));
        }
        let header: Metadata = serde_json::from_reader(file.by_ref().take(header_length))
            .map_err(|cause| damaged(format!("it is not a safetensors file, or its header is damaged: {cause}")))?;
        match data_start.saturating_add(header.data_len() as u64) {
            needed if length < needed => Err(cut_short(needed)),
            needed if length > needed => {
                Err(damaged(format!("it has {} bytes after its last tensor", length - needed)))
            }
            _ => Ok(Self { file, header, data_start }),
        }
    }

    pub(super) fn metadata(&self, key: &str) -> Option<&str> {
        self.header.metadata().as_ref()?.get(key).map(String::as_str)
    }

    /// The length of a tensor's first axis, if there is such a tensor.
    pub(super) fn rows(&self, name: &str) -> Option<usize> {
        self.header.info(name).map(|info| info.shape.first().copied().unwrap_or(0))
    }

    /// Goes to the first byte of a tensor, which must have this type and shape.
    pub(super) fn seek(&mut self, name: &str, dtype: Dtype, shape: &[usize]) -> io::Result<()> {
        let info = self.header.info(name).ok_or_else(|| damaged(format!("it has no tensor {name}")))?;
        if info.dtype != dtype || info.shape != shape {
            return Err(damaged(format!("{name} must be {dtype} {shape:?}, not {} {:?}", info.dtype, info.shape)));
        }
        self.file.seek(SeekFrom::Start(self.data_start + info.data_offsets.0 as u64)).map(drop)
    }

    #[inline]
    pub(super) fn read<const BYTES: usize>(&mut self) -> io::Result<[u8; BYTES]> {
        let mut bytes = [0; BYTES];
        self.file.read_exact(&mut bytes).map(|()| bytes)
    }
}
