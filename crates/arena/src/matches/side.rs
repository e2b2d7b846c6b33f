//! The kinds of side: a player of ours, an outside engine, and a guest.

use super::Guests;
use super::program::Program;
use crate::playable::Player;
use crate::{Playable, PlayerError, PlayerSpec};

pub(super) enum Side<'a, G: Playable> {
    Own(Player<G>),
    Outside(Box<Program>),
    /// With its place among the guests.
    Guest(&'a Guests<G>, usize),
}

impl<'a, G: Playable> Side<'a, G> {
    pub fn new(game: &G, spec: &PlayerSpec, guests: Option<&'a Guests<G>>) -> Result<Self, PlayerError> {
        if let Some(guest) = guests.and_then(|guests| Some(Self::Guest(guests, guests.find(spec)?))) {
            return Ok(guest);
        }
        if spec.name() == "engine" {
            return Ok(Self::Outside(Box::new(Program::new(spec)?)));
        }
        Player::new(game, spec).map(Self::Own).map_err(|mut error| {
            if error.cause.starts_with("unknown player") {
                error.cause += ", and engine:path=PROGRAM";
            }
            error
        })
    }
}
