//! The driver's end of `bitply._relay`, which first prints its number of workers. After that a line is `ID TEXT` both
//! ways, where the text of a reply is empty if the job was given up.

use crate::launch;
use anyhow::Context;
use bitply_arena::Watcher;
use bitply_arena::matches::Relay;
use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

const POLL_INTERVAL: Duration = Duration::from_millis(50);
const LOST: &str = "no worker is left";

/// Where the reply to each open job goes. `None` once the relay has ended.
type Waiting = Mutex<Option<HashMap<u64, Sender<String>>>>;

pub(super) struct RayRelay {
    /// With the number of jobs so far.
    process: Mutex<(Child, u64)>,
    waiting: Arc<Waiting>,
}

impl RayRelay {
    /// Also gives the number of workers.
    pub fn start(address: &str, most_workers: usize, timeout: Duration) -> anyhow::Result<(Self, usize)> {
        let (python, program) = (launch::python(), launch::program()?);
        let advice = "--ray needs a Python with bitply[ray] installed; BITPLY_PYTHON names another";
        let mut child = Command::new(&python)
            .args(["-m", "bitply._relay", address, &most_workers.to_string(), &timeout.as_secs_f64().to_string()])
            .arg(program)
            .args(launch::arguments())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .with_context(|| format!("{advice}: cannot start {}", python.display()))?;
        let mut lines = BufReader::new(child.stdout.take().context("the relay has no output")?).lines();
        let waiting = Arc::new(Mutex::new(Some(HashMap::new())));
        let relay = Self { process: Mutex::new((child, 0)), waiting: waiting.clone() };
        let first = lines.next().transpose()?.with_context(|| format!("{} failed; {advice}", python.display()))?;
        let workers = first.parse().map_err(|_| anyhow::Error::msg(first))?;
        std::thread::Builder::new().spawn(move || {
            let lock = || waiting.lock().expect("another thread panicked");
            for line in lines.map_while(Result::ok) {
                let (id, reply) = line.split_once(' ').unwrap_or((&line, ""));
                let sender = id.parse().ok().and_then(|id| lock().as_mut()?.remove(&id));
                sender.inspect(|sender: &Sender<String>| _ = sender.send(reply.to_owned()));
            }
            *lock() = None;
        })?;
        Ok((relay, workers))
    }

    fn send(&self, job: &str, sender: Sender<String>) -> Option<()> {
        let (child, jobs) = &mut *self.process.lock().expect("another thread panicked");
        *jobs += 1;
        self.waiting.lock().expect("another thread panicked").as_mut()?.insert(*jobs, sender);
        child.stdin.as_mut()?.write_all(format!("{jobs} {job}\n").as_bytes()).ok()
    }
}

impl Relay for RayRelay {
    fn ask(&self, job: &str, watcher: &dyn Watcher) -> Result<Option<String>, String> {
        let (sender, receiver) = channel();
        let is_sent = self.send(job, sender).is_some();
        while !watcher.should_stop() {
            match receiver.recv_timeout(POLL_INTERVAL) {
                Ok(reply) if reply.is_empty() => return Err("each worker that took it died or hung".to_owned()),
                Ok(reply) => return Ok(Some(reply)),
                Err(RecvTimeoutError::Timeout) if is_sent => {}
                Err(_) => return Err(LOST.to_owned()),
            }
        }
        Ok(None)
    }
}

impl Drop for RayRelay {
    /// Waiting closes its input first, upon which it ends its workers.
    fn drop(&mut self) {
        _ = self.process.get_mut().map(|(child, _)| child.wait());
    }
}
