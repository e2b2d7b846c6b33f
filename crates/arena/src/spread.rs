//! Numbered jobs, shared out among threads.

use crate::Error;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

const MAX_THREADS: u64 = 1024;
/// Jobs quicker than this are taken and handed in by the handful, so threads seldom meet.
const SHORT: Duration = Duration::from_millis(1);

/// How a front end follows long work, and stops it. `()` does neither.
pub trait Watcher: Sync {
    /// `done` of `total` games are finished.
    fn progress(&self, _done: u64, _total: u64) {}

    /// Whether to stop now, keeping what is finished.
    fn should_stop(&self) -> bool {
        false
    }
}

impl Watcher for () {}

/// Runs the jobs `0..jobs` on up to `threads` threads.
///
/// Each thread makes its own worker, a function from a job's number to its result. A worker that
/// returns `None` has been told to stop, and takes no more jobs. `collect` gets results as they
/// come, in no fixed order, from one thread at a time.
pub fn spread<T, W: FnMut(u64) -> Option<T>>(
    jobs: u64,
    threads: usize,
    make_worker: impl Fn() -> Result<W, Error> + Sync,
    collect: impl FnMut(Vec<T>) -> Result<(), Error> + Send,
) -> Result<(), Error> {
    Error::check_count("threads", threads as u64, MAX_THREADS)?;
    let (next, failed, collect) = (AtomicU64::new(0), AtomicBool::new(false), Mutex::new(collect));
    let work = || {
        let (mut worker, mut handful) = (make_worker()?, 1);
        while !failed.load(Relaxed) {
            let (first, started) = (next.fetch_add(handful, Relaxed), Instant::now());
            let results: Vec<T> = (first..jobs.min(first + handful)).map_while(&mut worker).collect();
            let was_last = (results.len() as u64) < handful;
            handful = if started.elapsed() < SHORT { 2 * handful } else { handful.div_ceil(2) };
            collect.lock().expect("another thread panicked")(results)?;
            if was_last {
                break;
            }
        }
        Ok(())
    };
    let work = || work().inspect_err(|_| failed.store(true, Relaxed));
    thread::scope(|scope| {
        let helpers: Result<Vec<_>, _> =
            (1..jobs.min(threads as u64)).map(|_| thread::Builder::new().spawn_scoped(scope, work)).collect();
        let helpers = helpers.map_err(Error::Threads).inspect_err(|_| failed.store(true, Relaxed))?;
        helpers.into_iter().fold(work(), |outcome, helper| {
            outcome.and(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })
}
