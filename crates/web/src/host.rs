//! The server's settings, and the players that they allow a request.

use crate::limits::{Lane, MEGABYTE, SEARCH_BYTES};
use crate::page::Page;
use bitply_arena::{Keys, PlayerError, PlayerSpec, parse_size};
use bitply_core::simd::Isa;
use std::any::Any;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;

/// A simulation is not interrupted, so its playouts must be few.
const MOST_PLAYOUTS_A_SIMULATION: u32 = 1024;

/// The settings of a [`Server`](crate::Server).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The games' pages, in the order of the menu.
    pub pages: Vec<Page>,
    /// The port on 127.0.0.1. With 0 the system picks a free one.
    pub port: u16,
    /// The instruction set.
    pub isa: Isa,
    /// The most threads of one request.
    pub threads: usize,
    /// The keys of `--rules`, such as `size=9`, for the pages that [`Page::of`] makes.
    pub rules: String,
    /// For a player's name, the file that it plays by.
    pub weights: BTreeMap<String, String>,
    /// The program that runs benchmarks, in a process that can be ended at any time. It is started as
    /// `PROGRAM bench GAME --json --simd SET`, without `GAME` if there is only one page.
    pub program: Option<PathBuf>,
}

impl Settings {
    /// Serves these pages on any free port, with one thread a request and no benchmarks.
    pub fn new(pages: Vec<Page>) -> Self {
        Self {
            pages,
            port: 0,
            isa: Isa::best(),
            threads: 1,
            rules: String::new(),
            weights: BTreeMap::new(),
            program: None,
        }
    }
}

/// What all requests share.
pub struct Host {
    /// What the server was started with.
    pub settings: Settings,
    kept: Mutex<BTreeMap<String, Box<dyn Any + Send>>>,
}

impl Host {
    pub(crate) fn new(settings: Settings) -> Self {
        Self { settings, kept: Mutex::default() }
    }

    /// A request's player, within the limits and with the weights that are on offer.
    pub fn player(&self, text: &str) -> Result<PlayerSpec, PlayerError> {
        let spec: PlayerSpec = text.parse()?;
        let (name, mut keys) = (spec.name(), Keys::new(&spec));
        let mut weighted = self.settings.pages.iter().flat_map(|page| page.weighted);
        let file_key = weighted.find(|player| player.name == name).map_or("weights", |player| player.key);
        if name == "engine" {
            return Err(spec.error("the server starts no outside programs; use `bitply match`"));
        } else if spec.has(file_key) || spec.has("weights") {
            return Err(
                spec.error(format!("a request cannot name a file; start the server with --weights {name}=FILE"))
            );
        }
        let playouts = if name == "mcts" { MOST_PLAYOUTS_A_SIMULATION.into() } else { f64::INFINITY };
        for (key, most) in [
            ("ms", Lane::Search.time().as_millis() as f64),
            ("memory", (SEARCH_BYTES / MEGABYTE) as f64),
            ("threads", self.settings.threads as f64),
            ("playouts", playouts),
        ] {
            let amount = |text: String| match key {
                "memory" => parse_size(&text).map(|bytes| bytes as f64 / MEGABYTE as f64),
                _ => text.parse().ok(),
            };
            if keys.text(key).and_then(amount).is_some_and(|value| value > most) {
                return Err(spec.error(format!("the server's limit for {key} is {most}")));
            }
        }
        Ok(match self.settings.weights.get(name) {
            Some(path) => spec.with(file_key, path),
            None => spec,
        })
    }

    /// Keeps a player alive in place of the last of its name, so that weights which players share stay loaded.
    pub fn keep(&self, name: &str, player: impl Any + Send) {
        self.kept.lock().expect("another thread panicked").insert(name.to_owned(), Box::new(player));
    }
}
