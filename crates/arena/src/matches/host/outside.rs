//! An outside referee, by cg-brutaltester's protocol. It is run once a game, starts the bots, and prints their scores.

use super::{Backend, Finished, Worker, deal};
use crate::matches::capture::{Capture, last_words, tail};
use crate::matches::link::GRACE;
use crate::matches::played::REFEREE_FAULT;
use crate::matches::process::{Process, Watchdog};
use crate::matches::sources::locate;
use crate::matches::{Played, Sources};
use crate::{Error, PlayerSpec, Scratch, Watcher};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{fs, thread};

pub(super) const MOST_SEATS: u64 = 4;
const RECORD_HEADER: &str = "# bitply-referee-game 1";
/// A longer log is cut off.
const LONGEST_LOG: u64 = 100_000_000;
/// The waits for the referee to exit grow from the first of these to the second.
const POLL_INTERVALS: [Duration; 2] = [Duration::from_micros(20), Duration::from_millis(20)];

/// A referee's command, to which each game adds `-p1 BOT -p2 BOT ... -d seed=N`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RefereeCommand {
    words: Vec<String>,
    executable: PathBuf,
    /// How many bots play in one game, from 1 to 4.
    pub seats: usize,
    /// A game that takes longer is the referee's fault.
    pub timeout: Duration,
    /// Whether it gets `-l FILE` when records are kept.
    pub writes_log: bool,
}

/// The scores in a referee's output: the first lines that hold one integer each, or without enough of those, the first
/// integers on lines that hold nothing else.
pub fn read_scores(output: &str, seats: usize) -> Option<Vec<i64>> {
    let lines = || output.trim_start_matches('\u{feff}').lines();
    let alone = Vec::from_iter(lines().filter_map(|line| line.trim().parse().ok()).take(seats));
    let integers = |line: &str| line.split_whitespace().map(|word| word.parse().ok()).collect::<Option<Vec<i64>>>();
    let scores =
        if alone.len() == seats { alone } else { lines().filter_map(integers).flatten().take(seats).collect() };
    (scores.len() == seats).then_some(scores)
}

fn split(command: &str) -> Result<Vec<String>, String> {
    match shell_words::split(command) {
        _ if command.contains('\0') => Err("it has a null character".to_owned()),
        Ok(words) if words.is_empty() => Err("the command is empty".to_owned()),
        words => words.map_err(|cause| cause.to_string()),
    }
}

impl RefereeCommand {
    /// Splits the command as a shell would, and finds its program. A game may take two minutes.
    pub fn new(command: &str, seats: usize) -> Result<Self, Error> {
        let error = |cause| Error::Referee { command: command.to_owned(), cause };
        let mut words = split(command).map_err(error)?;
        let executable = locate(words[0].as_ref()).ok_or_else(|| error(format!("there is no program {}", words[0])))?;
        if Path::new(&words[0]).is_file() && !words[0].contains(path::is_separator) {
            // A shell needs this to replay a game.
            words[0].insert_str(0, "./");
        }
        Ok(Self { words, executable, seats, timeout: Duration::from_secs(120), writes_log: true })
    }

    pub(super) fn conditions(&self) -> String {
        format!("{}, seats: {}", shell_words::join(&self.words), self.seats)
    }

    /// All the words of one run, with the sides at `table` in its seats.
    fn words_for(&self, sides: &[PlayerSpec], table: &[usize], seed: u64) -> Vec<String> {
        let bots = (1..).zip(table).flat_map(|(seat, &side)| [format!("-p{seat}"), sides[side].to_string()]);
        self.words.iter().cloned().chain(bots).chain(["-d".to_owned(), format!("seed={seed}")]).collect()
    }
}

impl Backend for &RefereeCommand {
    /// A bot need not be a program: it may be a folder or a name that only the referee understands.
    fn check(&self, player: &PlayerSpec, _: &dyn Watcher) -> Result<Sources, Error> {
        let sources = split(&player.to_string()).and_then(|words| match &words[..] {
            [folder] if Path::new(folder).is_dir() => Sources::of_folder(folder.as_ref()),
            _ => Ok(Sources::of_command(&words)),
        });
        Ok(sources.map_err(|cause| player.error(cause))?)
    }

    fn sources(&self) -> Sources {
        Sources::of_command(&self.words)
    }

    fn worker<'a>(&'a self, keeps_records: bool, watcher: &'a dyn Watcher) -> Result<Worker<'a>, Error> {
        let scratch = (keeps_records && self.writes_log).then(Scratch::new).transpose()?;
        let mut runner = Runner { referee: self, watcher, scratch, watchdog: None };
        Ok(Box::new(move |sides, seed, game| runner.play(sides, seed, game)))
    }

    fn replay(&self, sides: &[PlayerSpec], played: &Played, side: usize) -> Option<String> {
        let table = played.seats.chunks(self.seats).find(|table| table.contains(&side))?;
        let seed = played.seed.filter(|_| table.iter().all(|&side| side < sides.len()))?;
        Some(shell_words::join(self.words_for(sides, table, seed)))
    }
}

/// Runs the referee for one thread.
struct Runner<'a> {
    referee: &'a RefereeCommand,
    watcher: &'a dyn Watcher,
    /// Where the referee writes its log, until the game is known to be kept.
    scratch: Option<Scratch>,
    watchdog: Option<Watchdog>,
}

/// What one run of the referee left.
struct Report {
    /// Each seat's score, or what the referee did wrong.
    scores: Result<Vec<i64>, String>,
    stdout: String,
    stderr: String,
    log: Vec<u8>,
}

impl Runner<'_> {
    fn play(&mut self, sides: &[PlayerSpec], run_seed: u64, game: u64) -> Result<Option<Finished>, Error> {
        let referee = self.referee;
        let (seed, order) = deal(referee.seats, sides.len(), run_seed, game);
        let (mut scores, mut stderr) = (vec![0.0; sides.len()], vec![String::new(); sides.len()]);
        let mut files = Vec::new();
        for (table, letter) in order.chunks(referee.seats).zip('a'..) {
            let words = referee.words_for(sides, table, seed);
            let failed = |cause| Error::Referee { command: shell_words::join(&referee.words), cause };
            let report = self.run(&words[1..]).map_err(|cause| failed(cause.to_string()))?;
            if self.watcher.should_stop() {
                return Ok(None);
            }
            table.iter().for_each(|&side| stderr[side] = tail(&report.stderr).to_owned());
            let record = format!("{RECORD_HEADER}\n{}\n{}", shell_words::join(&words), report.stdout);
            let prefix = if table.len() < sides.len() { format!("{letter}.") } else { String::new() };
            let contents = [("txt", record.into_bytes()), ("json", report.log), ("stderr", report.stderr.into_bytes())];
            files.extend(contents.map(|(ending, bytes)| (format!("{prefix}{ending}"), bytes)));
            match report.scores {
                Ok(found) => table.iter().zip(found).for_each(|(&side, score)| scores[side] = score as f64),
                Err(cause) => {
                    let (reason, fault) = (format!("on seed {seed} it {cause}"), Some(REFEREE_FAULT.to_owned()));
                    let (seed, first, seats) = (Some(seed), table[0], order.clone());
                    let played = Played { game, seed, first, seats, reason, fault, stderr, ..Played::default() };
                    return Ok(Some(Finished { played, files }));
                }
            }
        }
        let mut played = Played::from_scores(game, seed, order, scores);
        let failed = Vec::from_iter((0..sides.len()).filter(|&side| played.scores[side] < 0.0));
        if !failed.is_empty() {
            let reason = |&side: &usize| format!("{} failed, with a score of {}", sides[side], played.scores[side]);
            played.reason = Vec::from_iter(failed.iter().map(reason)).join("; ");
            played.fault = Some("failed".to_owned());
            failed.iter().for_each(|&side| played.faults[side].clone_from(&played.fault));
            played.stderr = stderr;
        }
        Ok(Some(Finished { played, files }))
    }

    fn run(&mut self, arguments: &[String]) -> io::Result<Report> {
        let log = self.scratch.as_ref().map(|scratch| scratch.path().join("game.json"));
        let mut command = Command::new(&self.referee.executable);
        command.args(arguments).args(log.iter().flat_map(|log| ["-l".as_ref(), log.as_os_str()]));
        let mut process = Process::start_under(self.watchdog.take().map_or_else(Watchdog::start, Ok)?, &mut command)?;
        drop(process.child.stdin.take());
        let stdout = Capture::collect(process.child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?)?;
        let stderr = Capture::collect(process.child.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?)?;
        let status = self.wait(&mut process, &stdout)?;
        self.watchdog = process.retire();

        let (stdout, stderr, seats) = (stdout.text(GRACE), stderr.text(GRACE), self.referee.seats);
        let after = |text: &str| last_words(text).map(|words| format!(", after {words:?}"));
        let scores = match status {
            None => Err(format!("did not end within the timeout of {} s", self.referee.timeout.as_secs_f64())),
            Some(status) if !status.success() => {
                Err(format!("crashed: {status}{}", after(&stderr).or_else(|| after(&stdout)).unwrap_or_default()))
            }
            Some(_) => read_scores(&stdout, seats).ok_or_else(|| match last_words(&stdout) {
                Some(words) => format!("did not print a score for each seat; its output ends {words:?}"),
                None => "printed no scores".to_owned(),
            }),
        };
        Ok(Report { scores, stdout, stderr, log: log.as_deref().and_then(take_log).unwrap_or_default() })
    }

    /// `None` if the time ran out, or the watcher said stop.
    fn wait(&self, process: &mut Process, stdout: &Capture) -> io::Result<Option<ExitStatus>> {
        let ([shortest, longest], started) = (POLL_INTERVALS, Instant::now());
        let (mut pause, mut is_closed) = (shortest, false);
        while started.elapsed() < self.referee.timeout && !self.watcher.should_stop() {
            // Its output closes just before it exits, unless a bot that it left running holds that open.
            if is_closed {
                thread::sleep(pause);
            } else if stdout.ends_within(pause.max(longest / 10)) {
                is_closed = true;
                pause = shortest;
            }
            if let Some(status) = process.child.try_wait()? {
                return Ok(Some(status));
            }
            pause = longest.min(2 * pause);
        }
        Ok(None)
    }
}

fn take_log(path: &Path) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = path.is_file().then(|| fs::File::open(path)?.take(LONGEST_LOG).read_to_end(&mut bytes));
    _ = fs::remove_file(path);
    read?.ok().map(|_| bytes)
}
