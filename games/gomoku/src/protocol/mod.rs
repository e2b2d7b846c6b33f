//! The Piskvork protocol, with Yixin's requests: the engine's side, and the manager's.

pub(crate) mod brain;
#[cfg(feature = "arena")]
pub(crate) mod manager;
pub(crate) mod settings;
mod stones;
pub(crate) mod thinker;

pub(crate) use settings::rule_numbered;
pub(crate) use thinker::Given;

use bitply_core::simd::Isa;
use brain::Brain;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::{Duration, Instant};

/// The rest of a longer request is dropped.
const LONGEST_LINE: u64 = 1 << 16;
/// Requests that were sent before the end are still answered, but briefly, as a manager soon kills the engine.
const TIME_AFTER_END: Duration = Duration::from_millis(300);
/// What each of them gets once that is spent.
const LEAST_TIME: Duration = Duration::from_millis(5);

/// What the reading thread tells a running search.
#[derive(Default)]
struct Signals {
    /// The number of the latest line that said to stop. It stops only the searches asked for before it.
    stop: AtomicU64,
    /// The number of the latest line. Any line ends pondering.
    latest: AtomicU64,
    ended: OnceLock<Instant>,
}

/// Plays as a Piskvork engine until `END` or the end of the input. `seed` chooses the openings for Swap2.
///
/// The input is read by a thread of its own, so that a search can be stopped.
///
/// ```
/// let (requests, mut replies) = ("START 15\r\nBEGIN\r\nEND\r\n", Vec::new());
/// bitply_gomoku::serve(requests.as_bytes(), &mut replies, bitply_core::simd::Isa::best(), 0)?;
/// assert!(replies.starts_with(b"OK\n") && replies.ends_with(b"7,7\n"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn serve(input: impl Read + Send + 'static, output: impl Write, isa: Isa, seed: u64) -> io::Result<()> {
    serve_with(input, output, isa, seed, None)
}

pub(crate) fn serve_with(
    input: impl Read + Send + 'static,
    mut output: impl Write,
    isa: Isa,
    seed: u64,
    given: Option<Given>,
) -> io::Result<()> {
    let ((sender, requests), signals) = (mpsc::channel(), Arc::new(Signals::default()));
    let reader_signals = signals.clone();
    std::thread::Builder::new().spawn(move || {
        read(BufReader::new(input), &sender, &reader_signals);
        reader_signals.ended.get_or_init(Instant::now);
    })?;
    let mut brain = Brain::new(isa, seed, given);
    for (number, line) in (1..).zip(requests) {
        let started = Instant::now();
        let has_ended =
            || signals.ended.get().is_some_and(|end| end.elapsed() > TIME_AFTER_END && started.elapsed() > LEAST_TIME);
        let mut outcome = Ok(());
        brain.take(&line, &|| signals.stop.load(Relaxed) > number || has_ended(), &mut |reply| {
            outcome = output.write_all(format!("{reply}\n").as_bytes()).and_then(|()| output.flush());
        });
        outcome?;
        brain.ponder(&|| signals.latest.load(Relaxed) > number || signals.ended.get().is_some());
    }
    Ok(())
}

fn read(mut input: impl BufRead, requests: &mpsc::Sender<String>, signals: &Signals) {
    for number in 1.. {
        let mut bytes = Vec::new();
        let Ok(1..) = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut bytes) else { return };
        if bytes.len() as u64 == LONGEST_LINE && !bytes.ends_with(b"\n") {
            _ = input.skip_until(b'\n');
        }
        let line = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned();
        signals.latest.store(number, Relaxed);
        match split_keyword(&line).0.as_str() {
            "END" => return,
            "YXSTOP" | "STOP" => signals.stop.store(number, Relaxed),
            _ => {}
        }
        if requests.send(line).is_err() {
            return;
        }
    }
}

/// The first word in upper case, and the rest.
fn split_keyword(line: &str) -> (String, &str) {
    let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (keyword.to_ascii_uppercase(), rest.trim())
}

/// Exactly so many integers, parted by commas or spaces.
fn integers<const N: usize>(text: &str) -> Option<[i64; N]> {
    let parts = Vec::from_iter(if text.contains(',') {
        text.split(',').collect::<Vec<_>>()
    } else {
        text.split_whitespace().collect()
    });
    parts.into_iter().map(|part| part.trim().parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// The start of a line from the other side, fit for a message.
fn quoted(text: &str) -> String {
    bitply_core::text::Span::of_line(1, text).quoted()
}

/// The point at two of the protocol's numbers.
fn point_at(size: crate::Size, [x, y]: [i64; 2]) -> Result<crate::Point, String> {
    let point = usize::try_from(x).ok().zip(usize::try_from(y).ok()).and_then(|(x, y)| size.point(x, y));
    point.ok_or_else(|| format!("{x},{y} is off the {size} board"))
}

fn written(point: crate::Point) -> String {
    format!("{},{}", point.x(), point.y())
}
