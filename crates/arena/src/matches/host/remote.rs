//! Games that other processes play. A job and its reply are each one line of JSON, and a job names all that decides its
//! game, so it may be sent again if its worker is lost.

use super::{Backend, Finished, Host, Worker};
use crate::identity::Identity;
use crate::matches::{Played, Sources};
use crate::{Error, PlayerSpec, Watcher};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::sync::Mutex;

/// Carries the jobs of a [remote host](Host::remote) to [`RemoteWorker`]s.
pub trait Relay: Sync {
    /// The reply to a job, or why there will be none. `None` if the watcher says stop first.
    fn ask(&self, job: &str, watcher: &dyn Watcher) -> Result<Option<String>, String>;
}

/// What must be the same for a worker as for the driver.
#[derive(Clone, Serialize, Deserialize)]
struct Setup {
    description: String,
    files: Vec<(PathBuf, PathBuf)>,
    identity: Identity,
}

#[derive(Serialize, Deserialize)]
struct Job {
    setup: Setup,
    keeps_records: bool,
    sides: Vec<String>,
    seed: u64,
    game: u64,
}

struct Remote<'a> {
    host: &'a Host<'a>,
    relay: &'a dyn Relay,
    /// Those of the players that were checked so far, and their setup once a worker has needed it.
    checked: Mutex<(Sources, Option<Setup>)>,
}

/// Plays the games of another process's [remote host](Host::remote).
pub struct RemoteWorker<'a> {
    host: &'a Host<'a>,
    watcher: &'a dyn Watcher,
    /// It is made for the first job, whose setup is checked.
    worker: Option<Worker<'a>>,
}

impl<'a> Host<'a> {
    /// The same host, whose games are played elsewhere. They have the results that they would have here.
    pub fn remote(&'a self, relay: &'a dyn Relay) -> Self {
        let backend = Box::new(Remote { host: self, relay, checked: Mutex::new((self.sources(), None)) });
        Self { conditions: self.conditions.clone(), clocks: self.clocks.clone(), backend, ..*self }
    }

    /// The other end.
    pub fn remote_worker(&'a self, watcher: &'a dyn Watcher) -> RemoteWorker<'a> {
        RemoteWorker { host: self, watcher, worker: None }
    }

    fn description(&self) -> String {
        format!("bitply {}, {}, {}, {}", env!("CARGO_PKG_VERSION"), self.name, self.conditions, self.clocks)
    }
}

impl Remote<'_> {
    fn setup(&self) -> Result<Setup, Error> {
        let (sources, setup) = &mut *self.checked.lock().expect("another thread panicked");
        if let Some(setup) = setup {
            return Ok(setup.clone());
        }
        sources.files.sort();
        sources.files.dedup();
        let identity = Identity::new(self.host.play_version, sources.files.clone())?;
        Ok(setup.insert(Setup { description: self.host.description(), files: sources.files.clone(), identity }).clone())
    }

    fn play(&self, job: &Job, watcher: &dyn Watcher) -> Result<Option<Finished>, String> {
        let text = serde_json::to_string(job).map_err(|cause| cause.to_string())?;
        let read = |reply: String| serde_json::from_str(&reply).map_err(|cause| format!("a bad reply: {cause}"))?;
        self.relay.ask(&text, watcher)?.map(read).transpose()
    }
}

impl Backend for Remote<'_> {
    fn check(&self, player: &PlayerSpec, watcher: &dyn Watcher) -> Result<Sources, Error> {
        let sources = self.host.check(player, watcher)?;
        self.checked.lock().expect("another thread panicked").0.extend(sources.clone());
        Ok(sources)
    }

    fn worker<'a>(&'a self, keeps_records: bool, watcher: &'a dyn Watcher) -> Result<Worker<'a>, Error> {
        let setup = self.setup()?;
        Ok(Box::new(move |sides, seed, game| {
            let sides = sides.iter().map(PlayerSpec::to_string).collect();
            let job = Job { setup: setup.clone(), keeps_records, sides, seed, game };
            self.play(&job, watcher).map_err(|cause| Error::Remote { game, cause })
        }))
    }

    fn sources(&self) -> Sources {
        self.host.sources()
    }

    fn replay(&self, sides: &[PlayerSpec], played: &Played, side: usize) -> Option<String> {
        self.host.replay(sides, played, side)
    }
}

impl RemoteWorker<'_> {
    /// The reply to a job, which may tell of an error. `None` if the watcher stopped it.
    pub fn answer(&mut self, job: &str) -> Option<String> {
        let reply = self.play(job).map_err(|cause| cause.to_string()).transpose()?;
        serde_json::to_string(&reply).ok()
    }

    fn play(&mut self, job: &str) -> Result<Option<Finished>, Box<dyn std::error::Error>> {
        let Job { setup, keeps_records, sides, seed, game } = serde_json::from_str(job)?;
        let worker = match &mut self.worker {
            Some(worker) => worker,
            None => {
                let own = self.host.description();
                if own != setup.description {
                    return Err(format!("a worker has {own:?}, and the driver {:?}", setup.description).into());
                }
                let identity = Identity::new(self.host.play_version, setup.files)?;
                if identity.difference_from(&setup.identity).is_some() {
                    return Err("a worker has another build, or other files at the players' paths".into());
                }
                self.worker.insert(self.host.worker(keeps_records, self.watcher)?)
            }
        };
        let sides = sides.iter().map(|side| self.host.player(side)).collect::<Result<Vec<_>, _>>()?;
        let finished = worker(&sides, seed, game)?;
        Ok(finished.map(|finished| if keeps_records { finished } else { Finished { files: Vec::new(), ..finished } }))
    }
}
