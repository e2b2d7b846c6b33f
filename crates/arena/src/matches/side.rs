//! The two kinds of side: a player of ours, and an outside engine.

use super::{Link, MatchGame};
use crate::{Keys, PlayerError, PlayerSpec, Watcher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

const DEFAULT_START_TIME: Duration = Duration::from_secs(5);
const DEFAULT_PAUSE: Duration = Duration::from_millis(10);

pub(super) enum Side<G: MatchGame> {
    Own(G::Player),
    Outside(Program),
}

pub(super) struct Program {
    spec: PlayerSpec,
    path: PathBuf,
    arguments: String,
    /// Its own time for a move, in place of the match's.
    pub turn: Option<Duration>,
    pub start_time: Duration,
    /// The least time from its move to the next request. Some engines drop one that comes at once.
    pub pause: Duration,
}

impl<G: MatchGame> Side<G> {
    pub fn new(game: &G, spec: &PlayerSpec) -> Result<Self, PlayerError> {
        if spec.name() != "engine" {
            return game.player(spec).map(Self::Own).map_err(|mut error| {
                if error.cause.starts_with("unknown player") {
                    error.cause += ", and engine:path=PROGRAM";
                }
                error
            });
        }
        let mut keys = Keys::new(spec);
        let (path, arguments) = (keys.text("path"), keys.text("args").unwrap_or_default());
        let (turn, start_time) = (keys.time("ms"), keys.time("start").unwrap_or(DEFAULT_START_TIME));
        let pause = keys.count("pause", 0..=10_000).map_or(DEFAULT_PAUSE, Duration::from_millis);
        keys.finish()?;
        let path = PathBuf::from(path.ok_or_else(|| spec.error("write engine:path=PROGRAM"))?);
        // A bare name would be looked for only in PATH.
        let path = if path.is_file() { Path::new(".").join(path) } else { path };
        Ok(Self::Outside(Program { spec: spec.clone(), path, arguments, turn, start_time, pause }))
    }
}

impl Program {
    pub fn launch<'a>(&self, watcher: &'a dyn Watcher) -> Result<Link<'a>, PlayerError> {
        let link = Link::open(Command::new(&self.path).args(self.arguments.split_whitespace()), watcher);
        link.map_err(|cause| self.spec.error(format!("cannot start {}: {cause}", self.path.display())))
    }
}
