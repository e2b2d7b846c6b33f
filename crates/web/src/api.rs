//! From a request to a thread that works on it, and from its results to a response of JSON lines.

use crate::call::{Answer, Call, Refusal, Route};
use crate::host::Host;
use crate::limits::{ALL_BODY_BYTES, Lane, UPLOAD_TIME};
use axum::body::{Body, Bytes, HttpBody, to_bytes};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::stream::{self, StreamExt};
use serde_json::json;
use std::convert::Infallible;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Instant;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::time::timeout;

/// The lines that may wait for a client to read them.
const BACKLOG: usize = 16;

pub struct Api {
    host: Arc<Host>,
    lanes: [Arc<Semaphore>; 3],
    /// A permit for each byte of the bodies that are held.
    room: Arc<Semaphore>,
}

impl Api {
    pub fn new(host: Host) -> Self {
        let lanes = Lane::ALL.map(|lane| Arc::new(Semaphore::new(lane.width())));
        Self { host: Arc::new(host), lanes, room: Arc::new(Semaphore::new(ALL_BODY_BYTES)) }
    }

    /// If the client goes away, this future or its response is dropped. That closes the channel, which stops the work.
    pub async fn respond(&self, route: Route, body: Body) -> Answer<Response> {
        let (body, room) = self.receive(body, route.most_bytes).await?;
        let turn = timeout(route.lane.queue_timeout(), self.lanes[route.lane as usize].clone().acquire_owned()).await;
        let turn = turn.map_err(|_| Refusal::new(503, route.lane.when_full()))??;

        let (host, (lines, mut results)) = (self.host.clone(), mpsc::channel(BACKLOG));
        let last_line = lines.clone().reserve_owned().await?;
        tokio::task::spawn_blocking(move || {
            let call = Call { host: &host, body: &body, deadline: Instant::now() + route.time, lines: &lines };
            let answer = catch_unwind(AssertUnwindSafe(|| (route.answer)(&call)));
            drop((turn, room));
            last_line.send(answer.unwrap_or_else(|_| Err(Refusal::new(500, "this is a bug in bitply"))));
        });

        // The status waits for the first line, so that bad input is refused by it.
        let first = results.recv().await.ok_or("the work ended without an answer")??;
        let response = if first.get("progress").is_none() {
            ([(header::CONTENT_TYPE, "application/json")], line(Ok(first))).into_response()
        } else {
            let all = stream::iter([Ok(first)]).chain(stream::poll_fn(move |context| results.poll_recv(context)));
            let body = Body::from_stream(all.map(|result| Ok::<_, Infallible>(line(result))));
            ([(header::CONTENT_TYPE, "application/x-ndjson")], body).into_response()
        };
        Ok(response)
    }

    async fn receive(&self, body: Body, most: usize) -> Answer<(Bytes, OwnedSemaphorePermit)> {
        let too_long = || Refusal::new(413, format!("the request is longer than the limit of {most} bytes"));
        let length = body.size_hint().exact().unwrap_or(most as u64);
        if length > most as u64 {
            return Err(too_long());
        }
        let room = self.room.clone().try_acquire_many_owned(length as u32);
        let room = room.map_err(|_| Refusal::new(503, Lane::Quick.when_full()))?;
        let bytes = timeout(UPLOAD_TIME, to_bytes(body, most)).await;
        let bytes = bytes.map_err(|_| Refusal::new(408, "the request took too long to arrive"))?;
        Ok((bytes.map_err(|_| too_long())?, room))
    }
}

fn line(result: Answer) -> String {
    format!("{}\n", result.unwrap_or_else(|refusal| json!({ "error": refusal.cause })))
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        (status, [(header::CONTENT_TYPE, "application/json")], line(Err(self))).into_response()
    }
}
