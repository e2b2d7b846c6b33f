//! Many puzzles on many threads, reported in their order as soon as each is known.

use super::flags::{Input, Source};
use bitply_arena::{Watcher, spread};
use bitply_cli::Status;
use bitply_cli::options::Options;
use bitply_cli::output::{complain, is_closed, to_stdout};
use bitply_cli::progress::{self, Progress};
use bitply_flow::{NoAnswer, Puzzle, Solution, Solver};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, RwLock};
use std::time::Instant;

/// What there is to say about one puzzle.
pub struct Report {
    status: Status,
    text: String,
    /// A line for stderr.
    pub complaint: Option<String>,
    pub picture: Option<(Puzzle, Option<Solution>)>,
}

impl Report {
    pub fn new(status: Status, text: String) -> Self {
        Self { status, text, complaint: None, picture: None }
    }

    /// Says why on stderr, and with `--json` also in the puzzle's place on stdout.
    pub fn failure(status: Status, why: String, mut object: Value, options: &Options) -> Self {
        object["status"] = json!(if status == Status::Limit { "timeout" } else { "error" });
        object["error"] = json!(why);
        Self {
            complaint: Some(format!("error: {why}")),
            ..Self::new(status, if options.json { format!("{object}\n") } else { String::new() })
        }
    }
}

/// What to add to the news that there is no solution, given [`Job::solvable_with_empty`].
pub fn advice(solvable_with_empty: Option<bool>) -> &'static str {
    match solvable_with_empty {
        Some(true) => "; --allow-empty has one",
        Some(false) => "",
        None => "; --allow-empty may have one",
    }
}

/// Bad input comes before a limit, and a limit before a no.
pub fn worse(a: Status, b: Status) -> Status {
    if a == Status::BadInput || b == Status::BadInput { Status::BadInput } else { a.max(b) }
}

/// Runs the jobs `0..jobs` and prints their reports. `keep` gets each after that. `None` means stopped.
pub fn in_order(
    jobs: u64,
    options: &Options,
    work: impl Fn(u64, &Progress) -> Option<Report> + Sync,
    keep: impl FnMut(Report) + Send,
) -> anyhow::Result<Status> {
    let progress = Progress::start("puzzles")?;
    progress.progress(0, jobs);
    let printer = Printer { waiting: BTreeMap::new(), next: 0, status: Ok(Status::Done), keep };
    let printer = Mutex::new(printer);
    // Numbers are taken one at a time, since any puzzle may take a million times as long as the one before.
    let taken = AtomicU64::new(0);
    let job = |_| {
        let number = Some(taken.fetch_add(1, Relaxed)).filter(|&number| number < jobs)?;
        let report = (!progress.should_stop()).then(|| work(number, &progress))??;
        let mut printer = printer.lock().expect("another thread panicked");
        printer.waiting.insert(number, report);
        progress.hidden_while(|| printer.print(false));
        progress.progress(printer.next + printer.waiting.len() as u64, jobs);
        (printer.status.is_ok() && !is_closed()).then_some(())
    };
    spread(u64::MAX / 2, options.threads().min(jobs as usize), || Ok(&job), |_| Ok(()))?;
    let mut printer = printer.into_inner().expect("another thread panicked");
    progress.hidden_while(|| printer.print(true));
    let ending = progress::status_saying(!progress.should_stop(), "only the finished puzzles are reported");
    printer.status.map(|status| status.max(ending))
}

struct Printer<K> {
    waiting: BTreeMap<u64, Report>,
    next: u64,
    status: anyhow::Result<Status>,
    keep: K,
}

impl<K: FnMut(Report)> Printer<K> {
    fn print(&mut self, may_skip: bool) {
        while let Some(first) = self.waiting.first_entry().filter(|first| may_skip || *first.key() == self.next) {
            let report = first.remove();
            self.next += 1;
            if let Some(complaint) = &report.complaint {
                complain(complaint);
            }
            match (to_stdout(|out| out.write_all(report.text.as_bytes())), &mut self.status) {
                (Ok(()), Ok(status)) => *status = worse(*status, report.status),
                (Err(error), status) => *status = Err(error),
                (Ok(()), Err(_)) => {}
            }
            (self.keep)(report);
        }
    }
}

/// One puzzle of the input.
pub struct Job<'a> {
    pub puzzle: Puzzle,
    file: &'a str,
    line: usize,
    pub is_alone: bool,
    pub progress: &'a Progress,
    /// How many searches may run at once, and a lock that one can hold alone.
    crowd: (usize, &'a RwLock<()>),
    /// The threads of each search, where there are more threads than puzzles.
    threads_each: usize,
}

impl Job<'_> {
    pub fn place(&self) -> String {
        format!("{}:{}", self.file, self.line)
    }

    pub fn object(&self) -> Value {
        json!({ "file": self.file, "line": self.line })
    }

    /// For a puzzle with no solution: whether `--allow-empty` gives it one, if a brief search can tell.
    pub fn solvable_with_empty(&self, solver: &Solver) -> Option<bool> {
        let advice =
            self.search(solver, |solver| Ok(solver.solvable_with_empty(&self.puzzle, || self.progress.should_stop())));
        advice.ok().flatten()
    }

    /// Searches with a thread's share of the memory. If that is too little, it waits to have it all.
    pub fn search<T>(&self, solver: &Solver, run: impl Fn(&Solver) -> Result<T, NoAnswer>) -> Result<T, NoAnswer> {
        let ((threads, lock), mut share) = (self.crowd, solver.clone());
        share.memory /= threads;
        share.threads = self.threads_each;
        let (outcome, spent) = {
            let (_among_others, started) = (lock.read(), Instant::now());
            (run(&share), started.elapsed())
        };
        if threads == 1 || !matches!(outcome, Err(NoAnswer::Memory)) {
            return outcome;
        }
        let _alone = lock.write();
        (share.memory, share.timeout) = (solver.memory, solver.timeout.map(|timeout| timeout.saturating_sub(spent)));
        run(&share)
    }
}

/// Works on every puzzle of every file. One that cannot be read is reported in its place.
pub fn for_each_puzzle(
    input: &Input,
    options: &Options,
    work: impl Fn(Job) -> Option<Report> + Sync,
    keep: impl FnMut(Report) + Send,
) -> anyhow::Result<Status> {
    let sources =
        Vec::from_iter(input.files.iter().map(|path| Source::read(path).map_err(|error| format!("{error:#}"))));
    let mut items = Vec::new();
    for (path, source) in input.files.iter().zip(&sources) {
        let listed = |source| Ok((source, Source::listings(source, input.format).map_err(|error| error.to_string())?));
        match source.as_ref().map_err(String::clone).and_then(listed) {
            Ok((source, listings)) => {
                items.extend(listings.into_iter().map(|listing| Ok((source.name.as_str(), listing))))
            }
            Err(why) => items.push(Err((path, why))),
        }
    }
    let (lock, threads) = (RwLock::new(()), options.threads().min(items.len()));
    let threads_each = options.threads() / threads.max(1);
    let job = |number: u64, progress: &Progress| {
        let bad = |why: String, object: Value| Some(Report::failure(Status::BadInput, why, object, options));
        let (file, listing) = match &items[number as usize] {
            Ok(item) => item,
            Err((path, why)) => {
                return bad(why.clone(), json!({ "file": bitply_cli::input::name(path), "line": null }));
            }
        };
        let (line, is_alone) = (listing.line(), items.len() == 1);
        match listing.parse() {
            Ok(puzzle) => work(Job { puzzle, file, line, is_alone, progress, crowd: (threads, &lock), threads_each }),
            Err(error) => bad(format!("{file}: {error}"), json!({ "file": file, "line": line })),
        }
    };
    in_order(items.len() as u64, options, job, keep)
}
