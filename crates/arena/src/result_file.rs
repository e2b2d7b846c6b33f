//! Result files: a line of JSON with the settings, then one for each finished game.

use crate::{Error, PlayerSpec};
use bitply_core::text::ParseError;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

const VERSION: u32 = 1;
/// Far above any line of ours, so that a huge file of another kind is refused at once.
const MAX_LINE: u64 = 1 << 22;

#[derive(Serialize, Deserialize)]
struct Format {
    format: String,
    version: u32,
}

#[derive(Serialize)]
struct Header<'a, S> {
    #[serde(flatten)]
    format: Format,
    #[serde(flatten)]
    settings: &'a S,
}

/// What a file's first line holds, which must be the same when it is resumed.
pub(crate) trait Settings: Serialize + DeserializeOwned {
    const FORMAT: &str;

    fn difference_from(&self, wanted: &Self) -> Option<String>;
}

/// The settings that every kind of file has.
#[derive(Serialize, Deserialize)]
pub(crate) struct Lineup {
    pub game: String,
    pub seed: u64,
    pub players: Vec<String>,
}

impl Lineup {
    pub fn new(game: &str, seed: u64, players: &[PlayerSpec]) -> Self {
        Self { game: game.to_owned(), seed, players: players.iter().map(ToString::to_string).collect() }
    }
}

impl Settings for Lineup {
    const FORMAT: &str = "bitply-run";

    fn difference_from(&self, wanted: &Self) -> Option<String> {
        let specs = |lineup: &Self| lineup.players.iter().map(|text| text.parse::<PlayerSpec>()).collect::<Vec<_>>();
        if self.game != wanted.game {
            Some(format!("its game is {:?}, not {:?}", self.game, wanted.game))
        } else if self.seed != wanted.seed {
            Some(format!("its seed is {}, not {}", self.seed, wanted.seed))
        } else if specs(self) != specs(wanted) {
            Some(format!("its players are {:?}, not {:?}", self.players, wanted.players))
        } else {
            None
        }
    }
}

pub(crate) struct ResultFile {
    file: File,
    path: PathBuf,
}

/// A line that holds something.
struct Line {
    number: usize,
    /// Where it starts in the file.
    offset: u64,
    text: Vec<u8>,
}

impl ResultFile {
    /// Opens or creates the file, and passes each game in it to `restore`. Nothing is changed
    /// until all of it has been accepted; then a last line that was cut off is dropped.
    pub fn open<S: Settings, R: DeserializeOwned>(
        path: &Path,
        settings: &S,
        restore: impl FnMut(R) -> Result<(), String>,
    ) -> Result<Self, Error> {
        let header = &Header { format: Format { format: S::FORMAT.to_owned(), version: VERSION }, settings };
        let writing = Error::writing(path);
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path).map_err(&writing)?;
        if !file.metadata().map_err(&writing)?.is_file() {
            return Err(writing(io::Error::other("it is not a regular file")));
        }
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => return Err(Error::Locked { path: path.to_owned() }),
            Err(TryLockError::Error(cause)) => return Err(writing(cause)),
            Ok(()) => {}
        }
        let mut this = Self { file, path: path.to_owned() };
        let compare = |found: S| match found.difference_from(settings) {
            Some(difference) => Err(Error::OtherSettings { path: path.to_owned(), difference }),
            None => Ok(()),
        };
        let ours = serde_json::to_vec(header).unwrap_or_default();
        let Contents { has_header, cut_at, ends_with_newline } =
            Reader(Some(path)).read(&this.file, &ours, compare, restore)?;
        if let Some(offset) = cut_at {
            this.file.set_len(offset).and_then(|()| this.file.seek(SeekFrom::End(0))).map_err(&writing)?;
        } else if !ends_with_newline {
            this.file.write_all(b"\n").map_err(&writing)?;
        }
        if !has_header {
            this.append(std::slice::from_ref(header))?;
        }
        Ok(this)
    }

    /// Writes whole lines in one call, with no buffer that a kill would lose.
    pub fn append(&mut self, lines: &[impl Serialize]) -> Result<(), Error> {
        let mut bytes = Vec::new();
        for line in lines {
            serde_json::to_writer(&mut bytes, line).map_err(|cause| Error::writing(&self.path)(cause.into()))?;
            bytes.push(b'\n');
        }
        self.file.write_all(&bytes).map_err(Error::writing(&self.path))
    }
}

/// Reads the lines of a file. Its errors name the path, if there is one.
pub(crate) struct Reader<'a>(pub Option<&'a Path>);

impl Reader<'_> {
    /// Passes the first line to `on_header`, and the others to `restore`. `ours` is the first line that is expected.
    pub fn read<S: Settings, R: DeserializeOwned>(
        &self,
        input: impl Read,
        ours: &[u8],
        mut on_header: impl FnMut(S) -> Result<(), Error>,
        mut restore: impl FnMut(R) -> Result<(), String>,
    ) -> Result<Contents, Error> {
        let mut contents = Contents { has_header: false, cut_at: None, ends_with_newline: true };
        let mut reader = BufReader::new(input);
        let (mut offset, mut unfinished) = (0, None);
        for number in 1.. {
            let mut bytes = Vec::new();
            let read = reader.by_ref().take(MAX_LINE).read_until(b'\n', &mut bytes);
            if read.map_err(|cause| Error::Read { path: self.0.map(Path::to_owned).unwrap_or_default(), cause })? == 0 {
                break;
            }
            let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii_end().to_vec();
            let line = Line { number, offset, text };
            offset += bytes.len() as u64;
            contents.ends_with_newline = bytes.ends_with(b"\n");
            if line.text.is_empty() {
                continue;
            }
            // Only the last line may be unfinished.
            if let Some(error) = unfinished {
                return Err(error);
            }
            let (outcome, is_cut) = if contents.has_header {
                match serde_json::from_slice(&line.text) {
                    Ok(record) => (restore(record).map_err(|cause| self.damaged(&line, 1, cause)), false),
                    Err(error) => (Err(self.bad_json(&line, &error)), error.is_eof() && line.text.starts_with(b"{")),
                }
            } else {
                (self.header(&line).and_then(&mut on_header), ours.starts_with(&line.text))
            };
            match outcome {
                Ok(()) => contents.has_header = true,
                Err(error) if is_cut => (unfinished, contents.cut_at) = (Some(error), Some(line.offset)),
                Err(error) => return Err(error),
            }
        }
        Ok(contents)
    }

    fn header<S: Settings>(&self, line: &Line) -> Result<S, Error> {
        let format =
            serde_json::from_slice::<Format>(&line.text).ok().filter(|format| format.format.starts_with("bitply-"));
        let refusal = match format {
            None => "this is not a bitply result file in UTF-8, so it is left as it is".to_owned(),
            Some(Format { format, .. }) if format != S::FORMAT => {
                format!("this is a {format:?} file and not a {:?} one, so it is left as it is", S::FORMAT)
            }
            Some(Format { version: VERSION, .. }) => {
                return serde_json::from_slice(&line.text).map_err(|error| self.bad_json(line, &error));
            }
            Some(Format { version, .. }) => {
                format!("the format's version is {version}, but this bitply reads {VERSION}")
            }
        };
        Err(self.damaged(line, 1, refusal))
    }

    fn bad_json(&self, line: &Line, error: &serde_json::Error) -> Error {
        // The parser sees one line at a time, so the place that it names would mislead.
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        self.damaged(line, error.column().max(1), format!("{cause}; mend or delete this line"))
    }

    fn damaged(&self, line: &Line, column: usize, cause: String) -> Error {
        match self.0 {
            Some(path) => Error::Damaged { path: path.to_owned(), line: line.number, column, cause },
            None => Error::Text(ParseError::new(line.number, column, cause)),
        }
    }
}

/// What reading found out about the state of a file.
pub(crate) struct Contents {
    has_header: bool,
    /// Where an unfinished last line starts.
    cut_at: Option<u64>,
    ends_with_newline: bool,
}
