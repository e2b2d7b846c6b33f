//! The server, through its sockets. `tests/browser` has the pages.

mod analysis;
mod board;
mod client;
mod games;
mod guards;
mod interface;
mod own_pages;
mod results;
mod routes;

use bitply::program::CATALOG;
use bitply::web::{Server, Settings};
use serde_json::Value;
use std::net::SocketAddr;

fn start() -> SocketAddr {
    serve(Settings::new(CATALOG.pages()))
}

fn serve(settings: Settings) -> SocketAddr {
    let server = Server::bind(settings).unwrap();
    let address = server.address();
    std::thread::spawn(|| server.run());
    address
}

#[track_caller]
fn answer(address: SocketAddr, route: &str, body: impl ToString) -> Value {
    let (status, answer) = client::post(address, route, body);
    assert_eq!((status, answer.get("error")), (200, None));
    answer
}

#[track_caller]
fn refusal(address: SocketAddr, route: &str, body: impl ToString, words: &str) {
    let (status, answer) = client::post(address, route, body);
    assert!(status == 400 && answer["error"].as_str().unwrap().contains(words), "{status} {answer}");
}
