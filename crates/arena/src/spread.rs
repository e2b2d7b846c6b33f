//! Numbered jobs, shared out among threads.

use crate::Error;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

const MAX_THREADS: u64 = 1024;
/// Quick jobs are taken and handed in by the handful, so that threads seldom meet. No more than this
/// much finished work is ever held back.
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
        let (mut worker, mut handful, mut taken) = (make_worker()?, 1, 0..0);
        while !failed.load(Relaxed) {
            if taken.is_empty() {
                let first = next.fetch_add(handful, Relaxed);
                taken = first..first + handful;
            }
            let (started, mut results, mut is_done) = (Instant::now(), Vec::new(), false);
            for job in taken.by_ref() {
                let result = (job < jobs).then(|| worker(job)).flatten();
                is_done = result.is_none();
                results.extend(result);
                if is_done || started.elapsed() >= SHORT {
                    break;
                }
            }
            handful = if started.elapsed() < SHORT { 2 * handful } else { 1 };
            collect.lock().expect("another thread panicked")(results)?;
            if is_done {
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
