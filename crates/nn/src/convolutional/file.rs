//! Reading a weight file.

use crate::convolutional::bytes::{MOST_RUN_SUM, Quantised};
use crate::convolutional::heads::Heads;
use crate::convolutional::network::{Convolution, ends_block};
use crate::tensors::{Dtype, Reader, damaged};
use crate::{Error, Network, Shape};
use std::io::{self, Cursor};

const FORMAT: &str = "bitply-network";
const VERSION: &str = "1";
/// Nothing that is read is further from zero, and no scale is nearer than its inverse. So no int8 evaluation overflows.
const LARGEST: f32 = 1e9;

struct File<'a>(Reader<Cursor<&'a [u8]>>);

impl File<'_> {
    fn shape(&self) -> io::Result<Shape> {
        match self.0.metadata("format").map(|format| format.split_once(' ').unwrap_or((format, ""))) {
            Some((FORMAT, VERSION)) => {}
            Some((FORMAT, found)) => {
                return Err(damaged(format!("the network's version is {found:?}, but this bitply reads {VERSION}")));
            }
            Some((found, _)) => return Err(damaged(format!("its format is {found:?}, not {FORMAT}"))),
            None => return Err(damaged(format!("it has no format in its metadata, where a network has {FORMAT}"))),
        }
        let size = |key: &str, least: usize, most: usize| {
            let size =
                self.0.metadata(key).and_then(|text| text.parse().ok()).filter(|size| (least..=most).contains(size));
            size.ok_or_else(|| damaged(format!("its metadata must give {key}, from {least} to {most}")))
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

    fn floats(&mut self, name: &str, shape: &[usize]) -> io::Result<Vec<f32>> {
        self.0.floats(name, shape, -LARGEST..=LARGEST)
    }

    fn scales(&mut self, name: &str, count: usize) -> io::Result<Vec<f32>> {
        self.0.floats(name, &[count], 1.0 / LARGEST..=LARGEST)
    }

    fn convolution(&mut self, shape: Shape, earlier: &[Convolution]) -> io::Result<Convolution> {
        let (layer, outputs) = (earlier.len(), shape.channels);
        let (name, inputs) = (|part| format!("layers.{layer}.{part}"), if layer == 0 { shape.planes } else { outputs });
        let weights = self.floats(&name("weight"), &[outputs, inputs, 3, 3])?;
        let biases = self.floats(&name("bias"), &[outputs])?;
        let steps = self.0.bytes(&name("int8"), Dtype::I8, &[outputs, inputs, 3, 3])?;
        let weight_scales = self.scales(&name("weight_scale"), outputs)?;
        let output_scales = self.scales(&name("output_scale"), outputs)?;
        let skipped = ends_block(layer).then(|| &earlier[layer - 2].quantised);
        let quantised =
            Quantised::new(bytemuck::cast_slice(&steps), &weight_scales, &biases, output_scales, skipped, layer == 0);
        let too_large =
            || damaged(format!("{} has a run of weights that add up to more than {MOST_RUN_SUM}", name("int8")));
        Ok(Convolution { inputs, weights, biases, quantised: quantised.ok_or_else(too_large)? })
    }
}

impl Network {
    /// No weight file is longer.
    pub const MOST_BYTES: u64 = 2_000_000_000;

    /// Reads a safetensors file. An error names the tensor at fault.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::read(bytes).map_err(|cause| Error(cause.to_string()))
    }

    fn read(bytes: &[u8]) -> io::Result<Self> {
        let mut file = File(Reader::from_bytes(bytes)?);
        let (shape, mut layers) = (file.shape()?, Vec::new());
        for _ in 0..=2 * shape.blocks {
            layers.push(file.convolution(shape, &layers)?);
        }
        let Shape { channels, heads, hidden, .. } = shape;
        let extra = format!("layers.{}.weight", layers.len());
        if file.0.rows(&extra).is_some() {
            return Err(damaged(format!("{extra} is one more than its {} blocks have", shape.blocks)));
        }
        let heads = Heads {
            channels,
            policy: file.floats("policy.weight", &[heads, channels])?,
            hidden: file.floats("hidden.weight", &[hidden, 2 * channels])?,
            hidden_biases: file.floats("hidden.bias", &[hidden])?,
            value: file.floats("value.weight", &[heads, hidden])?,
            value_biases: file.floats("value.bias", &[heads])?,
        };
        Ok(Self { shape, labels: file.0.all_metadata(), layers, heads })
    }
}
