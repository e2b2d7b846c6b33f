//! The files that were read, and which of them a token came from.

use crate::Error;
use proc_macro2::{Span, TokenStream, TokenTree};
use std::collections::HashMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

const MOST_BYTES: u64 = 4_000_000;
const MOST_NESTING: usize = 256;
/// How a bundle starts. A person would end the line there.
const OPENING: &str = "#![allow(warnings)]";

#[derive(Clone)]
pub struct File {
    pub path: PathBuf,
    pub module: String,
    /// The index of its crate.
    pub owner: usize,
}

#[derive(Default)]
pub struct Sources {
    /// By the name that the lexer gave each text.
    lexed: HashMap<String, File>,
    paths: Vec<PathBuf>,
    /// Whether any is a network from `learn`.
    pub has_weights: bool,
}

impl Sources {
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.paths.iter().cloned()
    }

    pub fn bytes(&mut self, path: &Path) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        let mut read = || match fs::File::open(path)?.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 {
            ..=MOST_BYTES => Ok(()),
            _ => Err(io::Error::other(format!("it is longer than the limit of {MOST_BYTES} bytes"))),
        };
        read().map_err(Error::io(format!("read {}", path.display())))?;
        self.paths.push(path.to_owned());
        self.has_weights |=
            bytes.starts_with(b"bitply-nnue ") || path.extension().is_some_and(|ending| ending == "nnue");
        Ok(bytes)
    }

    pub fn text(&mut self, path: &Path) -> Result<String, Error> {
        String::from_utf8(self.bytes(path)?).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = valid.split(|&byte| byte == b'\n').count();
            Error::Source { place: format!("{}:{line}", path.display()), cause: "this is not UTF-8 text".to_owned() }
        })
    }

    /// Reads a file as rustc does, with no byte-order mark, no CR before LF and no `#!` line.
    pub fn tokens(&mut self, file: File) -> Result<TokenStream, Error> {
        let text = self.text(&file.path)?.replace("\r\n", "\n");
        let text = text.trim_start_matches('\u{feff}');
        let has_shebang = text.strip_prefix("#!").is_some_and(|rest| !rest.trim_start().starts_with('['));
        let text = if has_shebang { &text[text.find('\n').unwrap_or(text.len())..] } else { text };
        let refuse = |span, cause: &str| Error::Source { place: place(&file.path, span), cause: cause.to_owned() };
        let tokens: TokenStream = text.parse().map_err(|error: proc_macro2::LexError| {
            refuse(error.span(), "an unmatched bracket or quote, or a character that is not Rust")
        })?;
        if let Some(span) = too_deep(tokens.clone(), MOST_NESTING) {
            return Err(refuse(span, &format!("brackets are nested more than {MOST_NESTING} deep")));
        }
        self.lexed.extend(tokens.clone().into_iter().next().map(|first| (first.span().file(), file)));
        Ok(tokens)
    }

    /// `None` for a token that the bundler made up.
    pub fn file_of(&self, span: Span) -> Option<&File> {
        self.lexed.get(&span.file())
    }

    pub fn place(&self, span: Span) -> String {
        self.file_of(span).map_or_else(|| "the bundle".to_owned(), |file| place(&file.path, span))
    }

    /// An error with no token is at the end of the file.
    pub fn error(&self, error: &syn::Error, path: &Path) -> Error {
        let place = self.file_of(error.span()).map(|_| self.place(error.span()));
        Error::Source { place: place.unwrap_or_else(|| path.display().to_string()), cause: error.to_string() }
    }
}

/// Whether a file that starts with these bytes is a bundle.
pub fn is_bundle(start: &[u8]) -> bool {
    start.strip_prefix(OPENING.as_bytes()).and_then(<[u8]>::first).is_some_and(u8::is_ascii_graphic)
}

/// Every file below a folder that is not an earlier bundle. Links to folders are not followed.
pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let holds_bundle = |path: &Path| {
        let mut start = [0; OPENING.len() + 1];
        let is_read = path.is_file() && fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
        is_read && is_bundle(&start)
    };
    let files = fs::read_dir(folder).into_iter().flatten().flatten().flat_map(|entry| {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) { files_below(&entry.path()) } else { vec![entry.path()] }
    });
    files.filter(|path| !holds_bundle(path)).collect()
}

fn place(path: &Path, span: Span) -> String {
    format!("{}:{}:{}", path.display(), span.start().line, span.start().column + 1)
}

fn too_deep(tokens: TokenStream, room: usize) -> Option<Span> {
    tokens.into_iter().find_map(|token| match token {
        TokenTree::Group(group) if room == 0 => Some(group.span()),
        TokenTree::Group(group) => too_deep(group.stream(), room - 1),
        _ => None,
    })
}
