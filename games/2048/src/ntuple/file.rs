//! Weight files. `docs/2048-learning.md` gives the format.

use super::coherence::Sums;
use super::record::{Finished, RECENT_GAMES};
use super::{Learner, Method, Network, NetworkError, Plan, Record, Stages, Tuples};
use bitply_arena::{Output, Replace};
use bitply_learn::Snapshot;
use bitply_learn::tensors::{Dtype, damaged, write_header, write_words};
use serde_json::json;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::{Arc, Mutex, Weak};
use std::time::SystemTime;

const FORMAT: &str = "bitply-2048-ntuple";
const VERSION: &str = "1";

type Reader = bitply_learn::tensors::Reader<BufReader<File>>;

fn weights_name(tuple: usize) -> String {
    format!("weights.{tuple}")
}

fn weights_shape(open_stages: usize, cells: &[u8]) -> Vec<usize> {
    [vec![open_stages], vec![16; cells.len()]].concat()
}

fn reading(path: &Path) -> impl Fn(io::Error) -> NetworkError {
    move |cause| NetworkError::File { path: path.to_owned(), cause: cause.to_string() }
}

/// A file of our kind and version, with every tuple's weights. Nothing large has been read yet.
struct WeightFile {
    reader: Reader,
    tuples: Tuples,
    stages: Stages,
    open_stages: usize,
}

fn setting<T: FromStr<Err: Display>>(reader: &Reader, key: &str) -> io::Result<T> {
    let text = reader.metadata(key).ok_or_else(|| damaged(format!("its metadata has no {key}")))?;
    text.parse().map_err(|cause| damaged(format!("{key} in its metadata: {cause}")))
}

impl WeightFile {
    fn open(path: &Path) -> io::Result<Self> {
        let mut reader = Reader::open(path)?;
        match reader.metadata("format") {
            Some(FORMAT) => {}
            Some(other) => return Err(damaged(format!("it is another kind of weights: {other:?}, not {FORMAT}"))),
            None => return Err(damaged(format!("it is another kind of weights: its metadata does not say {FORMAT}"))),
        }
        let version: String = setting(&reader, "version")?;
        if version != VERSION {
            return Err(damaged(format!("it has format version {version:?}, and this bitply reads version {VERSION}")));
        }
        let (tuples, stages): (Tuples, Stages) = (setting(&reader, "tuples")?, setting(&reader, "stages")?);
        let open_stages = reader.rows(&weights_name(0)).unwrap_or(1).clamp(1, stages.count());
        for (tuple, cells) in tuples.0.iter().enumerate() {
            reader.seek(&weights_name(tuple), Dtype::F32, &weights_shape(open_stages, cells))?;
        }
        let spare = weights_name(tuples.0.len());
        if reader.rows(&spare).is_some() {
            return Err(damaged(format!("its metadata has no tuple for {spare}")));
        }
        Ok(Self { reader, tuples, stages, open_stages })
    }

    fn number(&mut self, tensor: &str) -> io::Result<f32> {
        let number = f32::from_le_bytes(self.reader.read()?);
        if number.is_finite() { Ok(number) } else { Err(damaged(format!("{tensor} holds {number}"))) }
    }

    fn read_weights(&mut self, network: &mut Network) -> io::Result<()> {
        network.open_stages = self.open_stages;
        let weights = network.weights();
        for (tuple, cells) in network.tuples().0.iter().enumerate() {
            let name = weights_name(tuple);
            self.reader.seek(&name, Dtype::F32, &weights_shape(self.open_stages, cells))?;
            network
                .places_of(tuple)
                .try_for_each(|place| self.number(&name).map(|weight| weights[place].set(weight)))?;
        }
        Ok(())
    }

    fn read_errors(&mut self, learner: &Learner) -> io::Result<()> {
        if !learner.method.coherence || self.reader.rows("errors").is_none() {
            return Ok(());
        }
        let bytes = self.open_stages * learner.network.stage_size / 8;
        let visited = self.reader.bytes("visited", Dtype::U8, &[bytes])?;
        self.reader.seek("errors", Dtype::F32, &[count_bits(&visited), 2])?;
        visited_places(&learner.network, &visited).try_for_each(|place| {
            let (sum, size) = (self.number("errors")?, self.number("errors")?);
            if sum.abs() > size {
                return Err(damaged("errors holds a sum that is larger than the sum of its sizes"));
            }
            learner.errors()[place].set_sums(Sums::nearest([sum, size]));
            Ok(())
        })
    }

    fn method(&self) -> io::Result<Method> {
        let [rate, lambda, restart] = ["rate", "lambda", "restart"].map(|key| setting(&self.reader, key));
        Ok(Method { coherence: setting(&self.reader, "coherence")?, rate: rate?, lambda: lambda?, restart: restart? })
    }

    fn record(&mut self) -> io::Result<Record> {
        let (reader, mut record) = (&mut self.reader, Record::default());
        if let Some(games) = reader.rows("recent") {
            reader.seek("recent", Dtype::U32, &[games.min(RECENT_GAMES), 2])?;
            for _ in 0..games {
                let (score, tiles) = (u32::from_le_bytes(reader.read()?), u32::from_le_bytes(reader.read()?));
                record.add(Finished { score, tiles });
            }
        }
        (record.games, record.moves) = (setting(reader, "games")?, setting(reader, "moves")?);
        record.seconds = setting::<u64>(reader, "milliseconds")? as f64 / 1e3;
        Ok(record)
    }
}

fn count_bits(bytes: &[u8]) -> usize {
    bytes.iter().map(|byte| byte.count_ones() as usize).sum()
}

fn visited_places(network: &Network, visited: &[u8]) -> impl Iterator<Item = usize> {
    network.places().enumerate().filter(|(bit, _)| visited[bit / 8] >> (bit % 8) & 1 != 0).map(|(_, place)| place)
}

impl Network {
    /// Reads the weights that a [`Learner`] saved.
    pub fn load(path: &Path) -> Result<Self, NetworkError> {
        let mut file = WeightFile::open(path).map_err(reading(path))?;
        let mut network = Self::new(file.tuples.clone(), file.stages.clone())?;
        file.read_weights(&mut network).map_err(reading(path))?;
        Ok(network)
    }

    /// The players of all threads get one copy, for as long as any of them lives and the file stays the same.
    pub(crate) fn load_shared(path: &Path) -> Result<Arc<Self>, NetworkError> {
        type Identity = (PathBuf, SystemTime, u64);
        static LOADED: Mutex<Vec<(Identity, Weak<Network>)>> = Mutex::new(Vec::new());
        let identify = || Ok((path.canonicalize()?, path.metadata()?.modified()?, path.metadata()?.len()));
        let identity: Identity = identify().map_err(reading(path))?;
        let mut loaded = LOADED.lock().expect("another thread panicked");
        loaded.retain(|(_, network)| network.strong_count() > 0);
        if let Some(network) = loaded.iter().filter(|known| known.0 == identity).find_map(|known| known.1.upgrade()) {
            return Ok(network);
        }
        let network = Arc::new(Self::load(path)?);
        loaded.push((identity, Arc::downgrade(&network)));
        Ok(network)
    }
}

impl Learner {
    /// Goes on from a file. Before any memory is taken, `adjust` sees the plan and the method that it was saved with.
    /// It may change the method, the memory limit, and the stages that have no weights yet.
    pub fn resume(path: &Path, adjust: impl FnOnce(&mut Plan, &mut Method)) -> Result<Self, NetworkError> {
        let mut file = WeightFile::open(path).map_err(reading(path))?;
        let mut plan = Plan { tuples: file.tuples.clone(), stages: file.stages.clone(), ..Plan::default() };
        let mut method = file.method().map_err(reading(path))?;
        adjust(&mut plan, &mut method);
        let (name, open) = (path.display(), Stages(file.stages.0[..file.open_stages - 1].to_vec()));
        super::require(plan.tuples == file.tuples, || {
            format!("{name} has the tuples {}, and cannot go on with others", file.tuples)
        })?;
        super::require(plan.stages.0.starts_with(&open.0), || {
            format!("{name} has weights for the stages {open}, so its stages must begin with those")
        })?;
        let mut learner = Self::new(&Plan { optimism: 0.0, ..plan }, method)?;
        let mut read = || {
            learner.record = file.record()?;
            file.read_weights(&mut learner.network)?;
            file.read_errors(&learner)
        };
        read().map_err(reading(path))?;
        Ok(learner)
    }

    /// Writes the weights, and all that [`resume`](Self::resume) needs. The file is replaced whole or not at all.
    pub fn save(&self, path: &Path) -> Result<(), NetworkError> {
        self.save_to(&Output::claim(path, Replace::Anything)?)
    }

    /// The same, to a file that was claimed before the training, so that no other learner can write it meanwhile.
    pub fn save_to(&self, output: &Output) -> Result<(), NetworkError> {
        if self.has_diverged() {
            return Err(NetworkError::Diverged);
        }
        Ok(output.write(|out| self.write(out))?)
    }

    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let (network, method, record, errors) = (&self.network, &self.method, &self.record, self.errors());
        let mut visited = Vec::new();
        let mut tensors = Vec::new();
        for (tuple, cells) in network.tuples().0.iter().enumerate() {
            tensors.push((weights_name(tuple), Dtype::F32, weights_shape(network.open_stages, cells)));
        }
        tensors.push(("recent".to_owned(), Dtype::U32, vec![record.recent.len(), 2]));
        if method.coherence {
            visited.resize(network.open_stages * network.stage_size / 8, 0);
            network.places().enumerate().for_each(|(bit, place)| {
                visited[bit / 8] |= u8::from(errors[place].sums().get()[1] != 0.0) << (bit % 8);
            });
            tensors.push(("errors".to_owned(), Dtype::F32, vec![count_bits(&visited), 2]));
            tensors.push(("visited".to_owned(), Dtype::U8, vec![visited.len()]));
        }
        let metadata = json!({
            "format": FORMAT,
            "version": VERSION,
            "tuples": network.tuples().to_string(),
            "stages": network.stages().to_string(),
            "coherence": method.coherence.to_string(),
            "rate": method.rate.to_string(),
            "lambda": method.lambda.to_string(),
            "restart": method.restart.to_string(),
            "games": record.games.to_string(),
            "moves": record.moves.to_string(),
            "milliseconds": format!("{:.0}", 1e3 * record.seconds),
        });
        write_header(out, metadata, &tensors)?;
        let weights = network.weights();
        write_words(out, network.places().map(|place| weights[place].get().to_bits()))?;
        write_words(out, record.recent.iter().flat_map(|game| [game.score, game.tiles]))?;
        if method.coherence {
            let sums = visited_places(network, &visited).flat_map(|place| errors[place].sums().get().map(f32::to_bits));
            write_words(out, sums)?;
        }
        out.write_all(&visited)
    }
}
