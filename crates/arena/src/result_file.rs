//! Result files: a line of JSON with the settings, then one for each finished game.

use crate::identity::Identity;
use crate::matches::REFEREE;
use crate::{Error, Output, PlayerSpec, Replace};
use bitply_core::text::ParseError;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::cell::OnceCell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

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
pub(crate) trait Settings: Clone + Serialize + DeserializeOwned {
    const FORMAT: &str;

    fn identity(&self) -> &Identity;

    fn difference_from(&self, wanted: &Self) -> Option<String>;
}

/// The settings that every kind of file has.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Lineup {
    pub game: String,
    pub seed: u64,
    pub players: Vec<String>,
    /// What people call the players, where that is not what decides their play.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    #[serde(flatten)]
    pub identity: Identity,
}

impl Lineup {
    pub fn new(game: &str, seed: u64, players: &[PlayerSpec], identity: Identity) -> Self {
        let players = players.iter().map(ToString::to_string).collect();
        Self { game: game.to_owned(), seed, players, names: Vec::new(), identity }
    }
}

impl Settings for Lineup {
    const FORMAT: &str = "bitply-run";

    fn identity(&self) -> &Identity {
        &self.identity
    }

    fn difference_from(&self, wanted: &Self) -> Option<String> {
        let specs = |lineup: &Self| lineup.players.iter().map(|text| text.parse::<PlayerSpec>()).collect::<Vec<_>>();
        // In a command, case and order matter.
        let is_same = if self.game == REFEREE { self.players == wanted.players } else { specs(self) == specs(wanted) };
        if self.game != wanted.game {
            Some(format!("its game is {:?}, not {:?}", self.game, wanted.game))
        } else if self.seed != wanted.seed {
            Some(format!("its seed is {}, not {}", self.seed, wanted.seed))
        } else if !is_same {
            Some(format!("its players are {:?}, not {:?}", self.players, wanted.players))
        } else {
            None
        }
    }
}

pub(crate) struct ResultFile {
    file: File,
    output: Output,
    /// The first line, as it would be written now.
    header: Vec<u8>,
    /// Where the games start.
    body: u64,
}

fn header_line<S: Settings>(settings: &S) -> Vec<u8> {
    let header = Header { format: Format { format: S::FORMAT.to_owned(), version: VERSION }, settings };
    serde_json::to_vec(&header).expect("settings are JSON")
}

/// A line that holds something.
struct Line {
    number: usize,
    /// Where it starts in the file.
    offset: u64,
    text: Vec<u8>,
}

impl ResultFile {
    /// Opens or creates the file, passes each game in it to `restore`, and returns the settings that it has. Nothing is
    /// changed until all of it has been accepted; then a last line that was cut off is dropped.
    pub fn open<S: Settings, R: DeserializeOwned>(
        path: &Path,
        wanted: &S,
        mut restore: impl FnMut(R) -> Result<(), String>,
    ) -> Result<(Self, S), Error> {
        // Reading the file shows whether it is of our kind.
        let output = Output::claim(path, Replace::Anything)?;
        let (mut file, writing) = (output.open_in_place()?, Error::writing(path));
        let refusal = |difference| Err(Error::OtherSettings { path: path.to_owned(), difference });
        let (mut found, mut has_games, difference) = (None::<S>, false, OnceCell::<String>::new());
        let on_header = |settings: S| -> Result<(), Error> {
            if let Some(cause) = settings.difference_from(wanted) {
                _ = difference.set(cause);
            }
            found = Some(settings);
            Ok(())
        };
        let on_game = |game: R| {
            has_games = true;
            difference.get().cloned().map_or_else(|| restore(game), Err)
        };
        let contents = Reader(Some(path)).read(&file, &header_line(wanted), on_header, on_game);
        // Under other settings the first game is an error, even if it can be read.
        difference.into_inner().filter(|_| contents.is_err()).map_or(Ok(()), refusal)?;
        let Contents { body, cut_at, ends_with_newline } = contents?;
        // A file with no games yet has nothing to mix, so a command or an engine can be mended and tried again.
        let settings = found.as_ref().filter(|_| has_games).unwrap_or(wanted).clone();
        settings.identity().difference_from(wanted.identity()).map_or(Ok(()), refusal)?;
        if let Some(offset) = cut_at {
            file.set_len(offset).and_then(|()| file.seek(SeekFrom::End(0))).map_err(&writing)?;
        } else if !ends_with_newline && has_games {
            file.write_all(b"\n").map_err(&writing)?;
        }
        let header = if has_games { header_line(&settings) } else { Vec::new() };
        let mut this = Self { file, output, header, body: body.unwrap_or(0) };
        this.set_header(&settings)?;
        Ok((this, settings))
    }

    /// Gives the file another first line, by replacing all of it at once.
    pub fn set_header(&mut self, settings: &impl Settings) -> Result<(), Error> {
        let header = header_line(settings);
        if header == self.header {
            return Ok(());
        }
        self.output.write(|out| {
            out.write_all(&header)?;
            out.write_all(b"\n")?;
            self.file.seek(SeekFrom::Start(self.body))?;
            io::copy(&mut self.file, out).map(drop)
        })?;
        self.file = self.output.open_in_place()?;
        self.file.seek(SeekFrom::End(0)).map_err(Error::writing(self.output.path()))?;
        self.body = header.len() as u64 + 1;
        self.header = header;
        Ok(())
    }

    /// Writes whole lines in one call, with no buffer that a kill would lose.
    pub fn append(&mut self, lines: &[impl Serialize]) -> Result<(), Error> {
        let mut bytes = Vec::new();
        for line in lines {
            serde_json::to_writer(&mut bytes, line)
                .map_err(|cause| Error::writing(self.output.path())(cause.into()))?;
            bytes.push(b'\n');
        }
        self.file.write_all(&bytes).map_err(Error::writing(self.output.path()))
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
        let mut contents = Contents { body: None, cut_at: None, ends_with_newline: true };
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
            let (outcome, is_cut) = if contents.body.is_some() {
                match serde_json::from_slice(&line.text) {
                    Ok(record) => (restore(record).map_err(|cause| self.damaged(&line, 1, cause)), false),
                    Err(error) => (Err(self.bad_json(&line, &error)), error.is_eof() && line.text.starts_with(b"{")),
                }
            } else {
                (self.header(&line).and_then(&mut on_header), ours.starts_with(&line.text))
            };
            match outcome {
                Ok(()) => _ = contents.body.get_or_insert(offset),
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
    /// Where the line after the first starts, if the first is whole.
    body: Option<u64>,
    /// Where an unfinished last line starts.
    cut_at: Option<u64>,
    ends_with_newline: bool,
}
