//! All that learning goes on from but the replay buffer, as a safetensors file.

use super::Record;
use super::optimiser::State;
use crate::tensors::{Dtype, Reader, damaged, write_header, write_words};
use bitply_core::simd::Aligned;
use bitply_nn::nnue::Nnue;
use serde_json::json;
use std::io::{self, Read, Seek, Write};

const FORMAT: &str = "bitply-nnue-checkpoint";
const VERSION: &str = "1";
const FLOATS: [&str; 4] = ["parameters", "averaged", "means", "squares"];
/// How many earlier networks a new one is rated against.
pub const OPPONENTS: usize = 3;

pub struct Checkpoint {
    pub state: State,
    pub record: Record,
    /// The latest networks that were accepted, with their ratings. The last is the one in the weight file.
    pub accepted: Vec<(f64, Nnue)>,
}

impl Checkpoint {
    /// Before any training of a network with these parameters.
    pub fn of(parameters: Vec<f32>, network: Nnue) -> Self {
        Self { state: State::new(parameters), record: Record::default(), accepted: vec![(0.0, network)] }
    }
}

pub fn write(out: &mut dyn Write, state: &State, record: &Record, accepted: &[(f64, Nnue)]) -> io::Result<()> {
    let floats = [&state.parameters[..], &state.averaged, &state.moments[0], &state.moments[1]];
    let networks = Vec::from_iter(accepted.iter().map(|(_, network)| network.to_bytes()));
    let mut tensors = FLOATS.map(|name| (name.to_owned(), Dtype::F32, vec![state.averaged.len()])).to_vec();
    tensors.extend((0..).zip(&networks).map(|(at, bytes)| (format!("accepted.{at}"), Dtype::U8, vec![bytes.len()])));
    let metadata = json!({
        "format": format!("{FORMAT} {VERSION}"),
        "steps": state.steps.to_string(),
        "record": serde_json::to_string(record)?,
        "ratings": json!(Vec::from_iter(accepted.iter().map(|entry| entry.0))).to_string(),
    });
    write_header(out, metadata, &tensors)?;
    write_words(out, floats.into_iter().flatten().map(|value| value.to_bits()))?;
    networks.iter().try_for_each(|bytes| out.write_all(bytes))
}

fn entry<T: serde::de::DeserializeOwned>(file: &Reader<impl Read + Seek>, key: &str) -> io::Result<T> {
    let value = file.metadata(key).and_then(|text| serde_json::from_str(text).ok());
    value.ok_or_else(|| damaged(format!("its metadata has no good {key}")))
}

pub fn read(mut file: Reader<impl Read + Seek>) -> io::Result<Checkpoint> {
    match file.metadata("format").and_then(|format| format.split_once(' ')) {
        Some((FORMAT, VERSION)) => {}
        Some((FORMAT, found)) => {
            return Err(damaged(format!("the checkpoint's version is {found:?}, but this bitply reads {VERSION}")));
        }
        _ => return Err(damaged(format!("it is not a checkpoint, whose format is {FORMAT}"))),
    }
    let mut accepted = Vec::new();
    for (at, rating) in entry::<Vec<f64>>(&file, "ratings")?.into_iter().enumerate().take(OPPONENTS) {
        let name = format!("accepted.{at}");
        let bytes = file.bytes(&name, Dtype::U8, &[file.rows(&name).unwrap_or(0)])?;
        accepted.push((rating, Nnue::from_bytes(&bytes).map_err(|cause| damaged(format!("{name}: {cause}")))?));
    }
    let layout = accepted.last().ok_or_else(|| damaged("it holds no network"))?.1.layout();
    let [parameters, averaged, means, squares] = FLOATS.map(|name| {
        let least = if name == "squares" { 0.0 } else { -1e9 };
        file.floats(name, &[layout.weights() + layout.biases()], least..=1e9)
    });
    let (parameters, steps) = (Aligned::new(&parameters?), entry(&file, "steps")?);
    let state = State { parameters, averaged: averaged?, moments: [means?, squares?], steps };
    Ok(Checkpoint { state, record: entry(&file, "record")?, accepted })
}
