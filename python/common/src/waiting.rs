//! Long work, during which other Python threads run and Ctrl-C is heeded.

use bitply_arena::Watcher;
use pyo3::prelude::*;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::thread;
use std::time::Duration;

pub(crate) const BETWEEN_LOOKS: Duration = Duration::from_millis(20);
/// As much as the command line's main thread has.
pub(crate) const STACK_BYTES: usize = 8 << 20;

#[derive(Default)]
pub struct Interruption(AtomicBool);

impl Interruption {
    pub(crate) fn stop(&self) {
        self.0.store(true, Relaxed);
    }
}

impl Watcher for Interruption {
    fn should_stop(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// Games and searches keep asking whether to stop, which shows that they are alive.
pub struct Pulse<'a>(pub &'a AtomicU64, pub &'a Interruption);

impl Watcher for Pulse<'_> {
    fn should_stop(&self) -> bool {
        self.0.store(self.0.load(Relaxed) + 1, Relaxed);
        self.1.should_stop()
    }
}

/// Only the calling thread can run Python's signal handlers, so it waits while another does the work. If a handler
/// raises, the work is told to stop, and has ended by the time that the exception comes.
pub fn wait_for<T: Send>(py: Python<'_>, work: impl FnOnce(&Interruption) -> T + Send) -> PyResult<T> {
    let (result, outcome) = wait_keeping(py, work)?;
    outcome.map(|()| result)
}

/// The same, but it gives what the work returned beside any exception.
pub fn wait_keeping<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&Interruption) -> T + Send,
) -> PyResult<(T, PyResult<()>)> {
    let interruption = &Interruption::default();
    py.detach(|| {
        thread::scope(|scope| {
            let ((sender, receiver), mut outcome) = (channel(), Ok(()));
            let worker = thread::Builder::new().stack_size(STACK_BYTES);
            worker.spawn_scoped(scope, move || sender.send(work(interruption)).is_ok())?;
            loop {
                match receiver.recv_timeout(BETWEEN_LOOKS) {
                    Ok(result) => return Ok((result, outcome)),
                    // The scope raises the worker's panic in place of this.
                    Err(RecvTimeoutError::Disconnected) => return Err(crate::results::invalid("the work failed")),
                    Err(RecvTimeoutError::Timeout) => {
                        let check = |()| Python::attach(|py| py.check_signals()).inspect_err(|_| interruption.stop());
                        outcome = outcome.and_then(check);
                    }
                }
            }
        })
    })
}

/// The same, but short work is not worth a thread's 50 µs, and just lets go of the GIL.
pub fn wait_if<T: Send>(py: Python<'_>, is_long: bool, work: impl FnOnce(&Interruption) -> T + Send) -> PyResult<T> {
    if is_long { wait_for(py, work) } else { Ok(py.detach(|| work(&Interruption::default()))) }
}
