//! A request as a game's routes see it.

use crate::host::Host;
use crate::limits::{BODY_BYTES, Lane};
use bitply_arena::Watcher;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use std::time::Instant;
use tokio::sync::mpsc::Sender;

/// Why a request gets no answer. Any error becomes one, as the fault of the request.
pub struct Refusal {
    pub status: u16,
    pub cause: String,
}

impl Refusal {
    pub fn new(status: u16, cause: impl ToString) -> Self {
        Self { status, cause: cause.to_string() }
    }
}

impl<E: std::fmt::Display> From<E> for Refusal {
    fn from(cause: E) -> Self {
        Self::new(400, cause)
    }
}

pub type Answer<T = Value> = Result<T, Refusal>;

/// Fails with a message unless something holds.
macro_rules! require {
    ($holds:expr, $($cause:tt)*) => {
        if !$holds {
            return Err(format!($($cause)*).into());
        }
    };
}
pub(crate) use require;

#[derive(Clone, Copy)]
pub struct Route {
    pub name: &'static str,
    pub lane: Lane,
    pub most_bytes: usize,
    pub answer: fn(&Call) -> Answer,
}

impl Route {
    pub const fn new(name: &'static str, lane: Lane, answer: fn(&Call) -> Answer) -> Self {
        Self { name, lane, most_bytes: BODY_BYTES, answer }
    }
}

pub struct Call<'a> {
    pub host: &'a Host,
    pub body: &'a [u8],
    pub deadline: Instant,
    /// The lines of the response. It closes when the client goes away.
    pub lines: &'a Sender<Answer>,
}

impl Call<'_> {
    pub fn input<T: DeserializeOwned>(&self) -> Answer<T> {
        let body = if self.body.is_empty() { b"{}" } else { self.body };
        serde_json::from_slice(body)
            .map_err(|cause| format!("the request is not the JSON that this route takes: {cause}").into())
    }

    /// Tells the client how the work is going. A client that reads slowly misses some, and holds up nothing.
    pub fn show(&self, progress: Value) {
        _ = self.lines.try_send(Ok(json!({ "progress": progress })));
    }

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
