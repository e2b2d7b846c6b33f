//! Reading a weight file.

use crate::bytes::{MOST_RUN_SUM, Quantised};
use crate::heads::Heads;
use crate::network::{Convolution, ends_block};
use crate::{Error, Network, Shape};
use safetensors::tensor::Metadata;
use safetensors::{Dtype, SafeTensors};

const FORMAT: &str = "bitply-network";
const VERSION: &str = "1";
const MOST_HEADER_BYTES: u64 = 1_000_000;
/// Nothing that is read is further from zero, and no scale is nearer than its inverse. So no int8 evaluation overflows.
const LARGEST: f32 = 1e9;

struct File<'a> {
    header: Metadata,
    data: &'a [u8],
}

impl<'a> File<'a> {
    fn open(bytes: &'a [u8]) -> Result<Self, Error> {
        let header = match SafeTensors::read_metadata(bytes) {
            Ok((_, header)) => header,
            Err(cause) => return Err(Error(Self::damage(bytes).unwrap_or_else(|| Self::unreadable(cause)))),
        };
        Ok(Self { data: &bytes[bytes.len() - header.data_len()..], header })
    }

    fn unreadable(cause: impl std::fmt::Display) -> String {
        format!("this is not a whole safetensors file: {cause}")
    }

    /// The tensor in which a file ends early.
    fn damage(bytes: &[u8]) -> Option<String> {
        let (length, rest) = bytes.split_first_chunk()?;
        let length = Some(u64::from_le_bytes(*length)).filter(|&length| length <= MOST_HEADER_BYTES)?;
        let (header, data) = rest.split_at_checked(length as usize)?;
        let header: Metadata = serde_json::from_slice(header).ok()?;
        let is_cut = |name: &String| header.info(name).is_some_and(|info| info.data_offsets.1 > data.len());
        Some(format!("it is cut short, in the tensor {}", header.offset_keys().into_iter().find(is_cut)?))
    }

    fn label(&self, key: &str) -> Option<&str> {
        self.header.metadata().as_ref()?.get(key).map(String::as_str)
    }

    fn shape(&self) -> Result<Shape, Error> {
        match self.label("format").map(|format| format.split_once(' ').unwrap_or((format, ""))) {
            Some((FORMAT, VERSION)) => {}
            Some((FORMAT, found)) => {
                return Err(Error(format!("the network's version is {found:?}, but this bitply reads {VERSION}")));
            }
            Some((found, _)) => return Err(Error(format!("its format is {found:?}, not {FORMAT}"))),
            None => return Err(Error(format!("it has no format in its metadata, where a network has {FORMAT}"))),
        }
        let size = |key: &str, least: usize, most: usize| {
            let size = self.label(key).and_then(|text| text.parse().ok()).filter(|size| (least..=most).contains(size));
            size.ok_or_else(|| Error(format!("its metadata must give {key}, from {least} to {most}")))
        };
        Ok(Shape {
            planes: size("planes", 1, 32)?,
            channels: size("channels", 1, 512)?,
            blocks: size("blocks", 0, 64)?,
            heads: size("heads", 1, 16)?,
            hidden: size("hidden", 1, 1024)?,
            width: size("width", 1, Shape::MOST_SIDE)?,
            height: size("height", 1, Shape::MOST_SIDE)?,
        })
    }

    fn bytes(&self, name: &str, dtype: Dtype, shape: &[usize]) -> Result<&'a [u8], Error> {
        let info = self.header.info(name).ok_or_else(|| Error(format!("it has no tensor {name}")))?;
        if info.dtype != dtype || info.shape != shape {
            return Err(Error(format!("{name} must be {dtype} {shape:?}, not {} {:?}", info.dtype, info.shape)));
        }
        Ok(&self.data[info.data_offsets.0..info.data_offsets.1])
    }

    fn floats_from(&self, least: f32, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        let words = self.bytes(name, Dtype::F32, shape)?.as_chunks().0;
        let values = Vec::from_iter(words.iter().map(|&word| f32::from_le_bytes(word)));
        match values.iter().find(|value| !(least..=LARGEST).contains(value)) {
            Some(value) => Err(Error(format!("{name} holds {value:?}, which is not from {least:e} to {LARGEST:e}"))),
            None => Ok(values),
        }
    }

    fn floats(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, Error> {
        self.floats_from(-LARGEST, name, shape)
    }

    fn convolution(&self, shape: Shape, earlier: &[Convolution]) -> Result<Convolution, Error> {
        let (layer, outputs) = (earlier.len(), shape.channels);
        let (name, inputs) = (|part| format!("layers.{layer}.{part}"), if layer == 0 { shape.planes } else { outputs });
        let weights = self.floats(&name("weight"), &[outputs, inputs, 3, 3])?;
        let biases = self.floats(&name("bias"), &[outputs])?;
        let steps = self.bytes(&name("int8"), Dtype::I8, &[outputs, inputs, 3, 3])?;
        let weight_scales = self.floats_from(1.0 / LARGEST, &name("weight_scale"), &[outputs])?;
        let output_scales = self.floats_from(1.0 / LARGEST, &name("output_scale"), &[outputs])?;
        let skipped = ends_block(layer).then(|| &earlier[layer - 2].quantised);
        let quantised = Quantised::new(bytemuck::cast_slice(steps), &weight_scales, &biases, output_scales, skipped);
        let too_large =
            || Error(format!("{} has a run of weights that add up to more than {MOST_RUN_SUM}", name("int8")));
        Ok(Convolution { inputs, weights, biases, quantised: quantised.ok_or_else(too_large)? })
    }
}

impl Network {
    /// No weight file is longer.
    pub const MOST_BYTES: u64 = 2_000_000_000;

    /// Reads a safetensors file. An error names the tensor at fault.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let file = File::open(bytes)?;
        let (shape, mut layers) = (file.shape()?, Vec::new());
        for _ in 0..=2 * shape.blocks {
            layers.push(file.convolution(shape, &layers)?);
        }
        let Shape { channels, heads, hidden, .. } = shape;
        let extra = format!("layers.{}.weight", layers.len());
        if file.header.info(&extra).is_some() {
            return Err(Error(format!("{extra} is one more than its {} blocks have", shape.blocks)));
        }
        let heads = Heads {
            channels,
            policy: file.floats("policy.weight", &[heads, channels])?,
            hidden: file.floats("hidden.weight", &[hidden, 2 * channels])?,
            hidden_biases: file.floats("hidden.bias", &[hidden])?,
            value: file.floats("value.weight", &[heads, hidden])?,
            value_biases: file.floats("value.bias", &[heads])?,
        };
        Ok(Self { shape, labels: file.header.metadata().clone().unwrap_or_default(), layers, heads })
    }
}
