//! `--ray`: the games of a match, a league or tuning are played on a cluster.
//!
//! This process plans the games and writes the files. Each worker is the same command again, which plays the games that
//! it is sent. The Python package's `bitply._relay` stands between them, and replaces workers that die or hang.

mod relay;
mod worker;

use crate::Status;
use crate::options::{self, Options};
use bitply_arena::matches::Host;
use relay::RayRelay;
use std::time::Duration;

/// The relay sets this variable for its workers.
const WORKER: &str = "BITPLY_RAY_WORKER";
/// With a second game waiting for each worker, none is idle while a result travels.
const GAMES_A_WORKER: usize = 2;
const MOST_WORKERS: usize = 512;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct ClusterArgs {
    /// Play the games on this Ray cluster, as in 10.0.0.1:6379 or auto. It needs bitply's Python package
    #[arg(long, value_name = "ADDRESS")]
    ray: Option<String>,
    /// Replace a Ray worker that makes no progress for so long
    #[arg(long, value_name = "S", default_value = "60", requires = "ray", value_parser = options::seconds)]
    ray_timeout: Duration,
}

impl ClusterArgs {
    /// Runs a command with the host that plays its games, and the number to play at once.
    pub fn run(
        &self,
        host: &Host,
        options: &Options,
        command: impl FnOnce(&Host, usize) -> anyhow::Result<Status>,
    ) -> anyhow::Result<Status> {
        let Some(address) = &self.ray else { return command(host, options.threads()) };
        if std::env::var_os(WORKER).is_some() {
            return worker::serve(host);
        }
        let most = options.threads.map_or(MOST_WORKERS, usize::from).min(MOST_WORKERS);
        let (relay, workers) = RayRelay::start(address, most, self.ray_timeout)?;
        command(&host.remote(&relay), GAMES_A_WORKER * workers)
    }
}
