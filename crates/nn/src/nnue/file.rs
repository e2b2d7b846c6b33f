//! The weight file: a line of text, the weights as bytes, and the biases. A bundle reads it with `std` alone.

use super::{Layout, Nnue};
use bitply_core::hash::combine;
use std::fmt;
use std::io::Read;
use std::path::Path;

const FORMAT: &str = "bitply-nnue";
const VERSION: &str = "1";
/// More than the largest layout takes.
const MOST_BYTES: u64 = 100_000_000;

/// Why weights cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NnueError(pub(super) String);

impl fmt::Display for NnueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for NnueError {}

/// What a network was learned for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identity {
    /// The game's name, as one word.
    pub game: String,
    /// The game's [`fingerprint`](super::fingerprint).
    pub fingerprint: u64,
}

fn checksum(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |hash, &byte| combine(hash, byte.into()))
}

impl Nnue {
    /// Reads the bytes of a file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NnueError> {
        Self::parse(bytes).map_err(NnueError)
    }

    fn parse(bytes: &[u8]) -> Result<Self, String> {
        let end = bytes.iter().take(400).position(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let (header, body) = (String::from_utf8_lossy(&bytes[..end]), &bytes[end..]);
        let words = Vec::from_iter(header.split_ascii_whitespace());
        let damaged = || "the weights are damaged, as by a copy in text mode".to_owned();
        let (game, sizes, hashes) = match words[..] {
            [FORMAT, VERSION, game, features, moves, width, fingerprint, checksum] => {
                (game, [features, moves, width], [fingerprint, checksum])
            }
            [FORMAT, VERSION, ..] => return Err(damaged()),
            [FORMAT, version, ..] => {
                return Err(format!("the weights' version is {version:?}, but this bitply reads {VERSION}"));
            }
            _ => return Err(format!("these are not weights from `learn`, which start with {FORMAT}")),
        };
        let [features, moves, width] = sizes.map(|size| size.parse().unwrap_or(0));
        let layout = Layout::new(features, moves, width).map_err(|_| damaged())?;
        let [fingerprint, sum] = hashes.map(|hash| u64::from_str_radix(hash, 16).ok());
        if body.len() < layout.bytes() {
            return Err(format!("the weights are cut short, at {} of {} bytes", body.len(), layout.bytes()));
        } else if body.len() > layout.bytes() || sum != Some(checksum(body)) {
            return Err(damaged());
        }
        let (weights, biases) = body.split_at(layout.weights());
        Ok(Self {
            identity: Identity { game: game.to_owned(), fingerprint: fingerprint.ok_or_else(damaged)? },
            layout,
            weights: weights.iter().map(|&byte| byte as i8).collect(),
            biases: biases.chunks(2).map(|pair| i16::from_le_bytes([pair[0], pair[1]])).collect(),
        })
    }

    /// Reads a file that must be for the game of this name. An error names the path.
    pub fn read(path: &Path, game: &str) -> Result<Self, NnueError> {
        let mut bytes = Vec::new();
        let read = path.metadata().and_then(|found| match found.is_file() {
            true => std::fs::File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes),
            false => Err(std::io::Error::other("it is not a regular file")),
        });
        read.map_err(|cause| NnueError(format!("cannot read {}: {cause}", path.display())))?;
        let network = Self::parse(&bytes).and_then(|network| match &network.identity.game {
            found if found == game => Ok(network),
            found => Err(format!("the weights are for the game {found:?}, not {game:?}")),
        });
        network.map_err(|cause| NnueError(format!("{}: {cause}", path.display())))
    }

    /// The bytes of its file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let weights = self.weights.iter().map(|&weight| weight as u8);
        let body = Vec::from_iter(weights.chain(self.biases.iter().flat_map(|bias| bias.to_le_bytes())));
        let (Identity { game, fingerprint }, layout) = (&self.identity, self.layout);
        let sizes = format!("{} {} {}", layout.features(), layout.moves(), layout.width());
        let header = format!("{FORMAT} {VERSION} {game} {sizes} {fingerprint:016x} {:016x}\n", checksum(&body));
        [header.as_bytes(), &body].concat()
    }
}
