//! Reading safetensors files as a stream. The library's own reader wants the whole file in memory beside the weights.

pub use safetensors::Dtype;
use safetensors::tensor::Metadata;
use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom};
use std::ops::RangeInclusive;
use std::path::Path;

const MOST_HEADER_BYTES: u64 = 1_000_000;
const BUFFER_BYTES: usize = 1 << 16;

/// An error about what a file holds.
pub fn damaged(cause: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.into())
}

/// A file whose length agrees with its header. Only the header is in memory.
pub struct Reader<R> {
    source: R,
    header: Metadata,
    data_start: u64,
}

impl Reader<BufReader<File>> {
    /// Opens a regular file.
    pub fn open(path: &Path) -> io::Result<Self> {
        let found = path.metadata()?;
        if !found.is_file() {
            return Err(damaged("it is not a regular file"));
        }
        Self::new(BufReader::with_capacity(BUFFER_BYTES, File::open(path)?), found.len())
    }
}

impl<'a> Reader<Cursor<&'a [u8]>> {
    /// Opens a file that is in memory.
    pub fn from_bytes(bytes: &'a [u8]) -> io::Result<Self> {
        Self::new(Cursor::new(bytes), bytes.len() as u64)
    }
}

impl<R: Read + Seek> Reader<R> {
    fn new(mut source: R, length: u64) -> io::Result<Self> {
        let refusal = |cause: String| damaged(format!("this is not a whole safetensors file: {cause}"));
        let cut_short = |part: &str, needed: u64| {
            refusal(format!("it is cut short, in {part}: it has {length} bytes, and needs {needed}"))
        };
        let mut prefix = [0; 8];
        if length < 8 {
            return Err(cut_short("its header", 8));
        }
        source.read_exact(&mut prefix)?;
        let header_length = u64::from_le_bytes(prefix);
        if header_length > MOST_HEADER_BYTES {
            return Err(refusal("it does not start as one".to_owned()));
        }
        let data_start = 8 + header_length;
        if length < data_start {
            return Err(cut_short("its header", data_start));
        }
        // Parsing also checks that the tensors follow one another, each with the bytes of its shape.
        let header: Metadata = serde_json::from_reader(source.by_ref().take(header_length))
            .map_err(|cause| refusal(format!("its header is damaged: {cause}")))?;
        let needed = data_start.saturating_add(header.data_len() as u64);
        if length > needed {
            return Err(refusal(format!("it has {} bytes after its last tensor", length - needed)));
        }
        let is_cut =
            |name: &String| header.info(name).is_some_and(|info| info.data_offsets.1 as u64 > length - data_start);
        match header.offset_keys().into_iter().find(is_cut) {
            Some(name) => Err(cut_short(&format!("the tensor {name}"), needed)),
            None => Ok(Self { source, header, data_start }),
        }
    }

    /// One entry of the metadata.
    pub fn metadata(&self, key: &str) -> Option<&str> {
        self.header.metadata().as_ref()?.get(key).map(String::as_str)
    }

    /// Every entry.
    pub fn all_metadata(&self) -> HashMap<String, String> {
        self.header.metadata().clone().unwrap_or_default()
    }

    /// The length of a tensor's first axis, if there is such a tensor.
    pub fn rows(&self, name: &str) -> Option<usize> {
        self.header.info(name).map(|info| info.shape.first().copied().unwrap_or(0))
    }

    /// Goes to the first byte of a tensor, which must have this type and shape.
    pub fn seek(&mut self, name: &str, dtype: Dtype, shape: &[usize]) -> io::Result<()> {
        let info = self.header.info(name).ok_or_else(|| damaged(format!("it has no tensor {name}")))?;
        if info.dtype != dtype || info.shape != shape {
            return Err(damaged(format!("{name} must be {dtype} {shape:?}, not {} {:?}", info.dtype, info.shape)));
        }
        self.source.seek(SeekFrom::Start(self.data_start + info.data_offsets.0 as u64)).map(drop)
    }

    /// A whole tensor, which must have this type and shape.
    pub fn bytes(&mut self, name: &str, dtype: Dtype, shape: &[usize]) -> io::Result<Vec<u8>> {
        self.seek(name, dtype, shape)?;
        let mut bytes = vec![0; shape.iter().product::<usize>() * dtype.bitsize() / 8];
        self.source.read_exact(&mut bytes).map(|()| bytes)
    }

    /// A whole F32 tensor, whose values must all be in the range.
    pub fn floats(&mut self, name: &str, shape: &[usize], range: RangeInclusive<f32>) -> io::Result<Vec<f32>> {
        let bytes = self.bytes(name, Dtype::F32, shape)?;
        let values = Vec::from_iter(bytes.as_chunks().0.iter().map(|&word| f32::from_le_bytes(word)));
        match values.iter().find(|value| !range.contains(value)) {
            Some(value) => Err(damaged(format!(
                "{name} holds {value:?}, which is not from {:?} to {:?}",
                range.start(),
                range.end()
            ))),
            None => Ok(values),
        }
    }

    /// The next bytes of the tensor that [`seek`](Self::seek) went to.
    #[inline]
    pub fn read<const BYTES: usize>(&mut self) -> io::Result<[u8; BYTES]> {
        let mut bytes = [0; BYTES];
        self.source.read_exact(&mut bytes).map(|()| bytes)
    }
}
