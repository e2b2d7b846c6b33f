//! A request as a game's routes see it.

use crate::host::Host;
use crate::limits::{BODY_BYTES, Lane};
use bitply_arena::Watcher;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::time::{Duration, Instant};
use tokio::sync::mpsc::Sender;

/// Why a request gets no answer. Any error becomes one, as the fault of the request.
pub struct Refusal {
    /// The HTTP status.
    pub status: u16,
    /// What the page shows.
    pub cause: String,
}

impl Refusal {
    /// A refusal with a status other than 400.
    pub fn new(status: u16, cause: impl ToString) -> Self {
        Self { status, cause: cause.to_string() }
    }
}

impl<E: std::fmt::Display> From<E> for Refusal {
    fn from(cause: E) -> Self {
        Self::new(400, cause)
    }
}

/// What a route gives.
pub type Answer<T = Value> = Result<T, Refusal>;

/// Fails with a message unless something holds.
#[macro_export]
macro_rules! require {
    ($holds:expr, $($cause:tt)*) => {
        if !$holds {
            return Err(format!($($cause)*).into());
        }
    };
}

/// A function that answers POST requests with JSON.
#[derive(Clone, Copy, Debug)]
pub struct Route {
    /// The last part of its path.
    pub name: &'static str,
    /// Its kind of work, which sets its threads.
    pub lane: Lane,
    /// After this, the work is told to stop.
    pub time: Duration,
    /// The longest body that it takes.
    pub most_bytes: usize,
    /// It runs on a thread of its own, and may block.
    pub answer: fn(&Call) -> Answer,
}

impl Route {
    /// A route with its lane's time, and the usual limit on bodies.
    pub const fn new(name: &'static str, lane: Lane, answer: fn(&Call) -> Answer) -> Self {
        Self { name, lane, time: lane.time(), most_bytes: BODY_BYTES, answer }
    }
}

/// One request. As a [`Watcher`], it says to stop when the client has gone or the time is up.
pub struct Call<'a> {
    /// The server.
    pub host: &'a Host,
    /// The body of the request.
    pub body: &'a [u8],
    /// When its route's time is up.
    pub deadline: Instant,
    /// The lines of the response. It closes when the client goes away.
    pub(crate) lines: &'a Sender<Answer>,
}

impl Call<'_> {
    /// Parses the body as JSON. An empty one counts as `{}`.
    pub fn input<T: DeserializeOwned>(&self) -> Answer<T> {
        let body = if self.body.is_empty() { b"{}" } else { self.body };
        serde_json::from_slice(body)
            .map_err(|cause| format!("the request is not the JSON that this route takes: {cause}").into())
    }

    /// Tells the client how the work is going. A client that reads slowly misses some, and holds up nothing.
    pub fn show(&self, progress: Value) {
        _ = self.lines.try_send(Ok(json!({ "progress": progress })));
    }

    /// The same watcher, which also shows `done` and `total` as progress.
    pub fn counting(&self) -> impl Watcher {
        Counting(self)
    }

    /// [`should_stop`](Watcher::should_stop), for work that cannot borrow the call.
    pub fn stop_signal(&self) -> impl Fn() -> bool + Send + Sync + use<> {
        let (lines, deadline) = (self.lines.clone(), self.deadline);
        move || lines.is_closed() || Instant::now() >= deadline
    }

    /// Whether the deadline has passed.
    pub fn is_out_of_time(&self) -> bool {
        Instant::now() >= self.deadline
    }

    /// For work that has no answer unless it is finished.
    pub fn unfinished(&self) -> Refusal {
        Refusal::new(422, "the server's time limit was reached; the command line has none")
    }
}

impl Watcher for Call<'_> {
    fn should_stop(&self) -> bool {
        self.lines.is_closed() || self.is_out_of_time()
    }
}

struct Counting<'a>(&'a Call<'a>);

impl Watcher for Counting<'_> {
    fn progress(&self, done: u64, total: u64) {
        self.0.show(json!({ "done": done, "total": total }));
    }

    fn should_stop(&self) -> bool {
        self.0.should_stop()
    }
}
