//! A worker: it reads a job a line and prints a reply a line, with empty lines between while a game makes progress.

use crate::Status;
use crate::output::{is_closed, print};
use bitply_arena::Watcher;
use bitply_arena::matches::Host;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

const HEARTBEAT_INTERVAL: Duration = Duration::from_millis(200);

static WAS_POLLED: AtomicBool = AtomicBool::new(false);

/// Games and searches keep asking whether to stop, which shows that they are alive.
struct Heartbeat;

impl Watcher for Heartbeat {
    fn should_stop(&self) -> bool {
        WAS_POLLED.store(true, Relaxed);
        is_closed()
    }
}

pub(super) fn serve(host: &Host) -> anyhow::Result<Status> {
    std::thread::Builder::new().spawn(|| {
        while !is_closed() {
            std::thread::sleep(HEARTBEAT_INTERVAL);
            if WAS_POLLED.swap(false, Relaxed) {
                _ = print("");
            }
        }
    })?;
    let mut worker = host.remote_worker(&Heartbeat);
    for job in std::io::stdin().lines() {
        let Some(reply) = worker.answer(&job?) else { break };
        print(reply)?;
    }
    Ok(Status::Done)
}
