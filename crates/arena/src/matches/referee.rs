//! One game of a match.

use super::side::{Program, Side};
use super::{Clock, Fault, Link, Match, MatchGame, Next, Played, Transcript};
use crate::{Error, Watcher};
use bitply_core::Rng;
use std::time::{Duration, Instant};

/// Keeps the players' random numbers apart from those of the openings.
const PLAYER_STREAMS: u64 = 1 << 62;

enum Mover<'a, G: MatchGame> {
    Own(&'a mut G::Player),
    Outside { link: Box<Link<'a>>, program: &'a Program, last_moved: Option<Instant> },
}

struct Seat<'a, G: MatchGame> {
    mover: Mover<'a, G>,
    clock: Clock,
    longest: Duration,
}

pub(super) struct Referee<'a, G: MatchGame> {
    pub settings: &'a Match,
    pub game: &'a G,
    pub watcher: &'a dyn Watcher,
}

/// The winner's seat and the reason, or the seat that is at fault.
type Ending = Result<(Option<usize>, String), (usize, Fault)>;

impl<G: MatchGame> Referee<'_, G> {
    /// Plays a game, in which the first side has seat 0 if the number is even. `None` if the watcher stopped it.
    pub fn play(&self, sides: &mut [Side<G>; 2], number: u64) -> Result<Option<(Played, String)>, Error> {
        let first = (number % 2) as usize;
        let (moves, position) = self.opening(number / 2)?;
        let names = [first, 1 - first].map(|side| self.settings.sides[side].to_string()).into();
        let mut transcript = Transcript { names, times: vec![Duration::ZERO; moves.len()], moves, winner: None };
        let [a, b] = sides;
        let mut seats = [self.seat(a)?, self.seat(b)?];
        seats.rotate_left(first);

        let mut rng = Rng::stream(self.settings.seed, PLAYER_STREAMS + number);
        let ending =
            self.greet(&mut seats).and_then(|()| self.play_on(position, &mut seats, &mut transcript, &mut rng));
        if self.watcher.should_stop() {
            return Ok(None);
        }
        for (place, seat) in seats.iter_mut().enumerate() {
            if let Mover::Outside { link, .. } = &mut seat.mover
                && !ending.as_ref().is_err_and(|fault| fault.0 == place)
            {
                self.game.dismiss(link);
                link.wait_for_exit();
            }
        }
        let (winner, reason, fault) = match ending {
            Ok((winner, reason)) => (winner, reason, None),
            Err((seat, fault)) => {
                (Some(1 - seat), format!("{} {fault}", transcript.names[seat]), Some(fault.name().to_owned()))
            }
        };
        transcript.winner = winner;
        let longest_ms = [first, 1 - first].map(|seat| seats[seat].longest.as_millis() as u64).into();
        let (winner, moves) = (winner.map(|seat| seat ^ first), transcript.moves.len());
        Ok(Some((
            Played { game: number, first, winner, reason, fault, moves, longest_ms },
            self.game.record(&transcript),
        )))
    }

    fn opening(&self, number: u64) -> Result<(Vec<G::Move>, G::Position), Error> {
        let moves = self.game.opening(self.settings.seed, number);
        let position = moves.iter().try_fold(self.game.start(), |position, &mv| self.game.play(&position, mv));
        Ok((moves, position.map_err(|cause| Error::Opening { number: number + 1, cause })?))
    }

    fn seat<'s>(&'s self, side: &'s mut Side<G>) -> Result<Seat<'s, G>, Error> {
        let mut clock = Clock { turn: self.settings.turn_time, left: self.settings.game_time };
        let mover = match side {
            Side::Own(player) => {
                self.game.new_game(player);
                Mover::Own(player)
            }
            Side::Outside(program) => {
                clock.turn = program.turn.unwrap_or(clock.turn);
                Mover::Outside { link: Box::new(program.launch(self.watcher)?), program, last_moved: None }
            }
        };
        Ok(Seat { mover, clock, longest: Duration::ZERO })
    }

    fn greet(&self, seats: &mut [Seat<G>; 2]) -> Result<(), (usize, Fault)> {
        for (place, seat) in seats.iter_mut().enumerate() {
            if let Mover::Outside { link, program, .. } = &mut seat.mover {
                link.allow(program.start_time);
                self.game.greet(link, seat.clock).map_err(|fault| (place, fault))?;
            }
        }
        Ok(())
    }

    fn play_on(
        &self,
        mut position: G::Position,
        seats: &mut [Seat<G>; 2],
        transcript: &mut Transcript<G::Move>,
        rng: &mut Rng,
    ) -> Ending {
        // A side may overrun its game clock by the margin once, not at every move.
        let mut used = [Duration::ZERO; 2];
        while !self.watcher.should_stop() {
            let place = match self.game.next(&position) {
                Next::Seat(place) => place,
                Next::End { winner, reason } => return Ok((winner, reason)),
            };
            let (seat, margin) = (&mut seats[place], self.settings.margin);
            if let Mover::Outside { program, last_moved: Some(time), .. } = &seat.mover {
                std::thread::sleep(program.pause.saturating_sub(time.elapsed()));
            }
            let started = Instant::now();
            seat.clock.left = self.settings.game_time.map(|time| time.saturating_sub(used[place]));
            let mv = match &mut seat.mover {
                Mover::Own(player) => {
                    let mv = self.game.choose(player, &position, seat.clock, rng, self.watcher);
                    mv.ok_or_else(|| Fault::Refusal("it has no move".to_owned()))
                }
                Mover::Outside { link, last_moved, .. } => {
                    let in_game = self
                        .settings
                        .game_time
                        .map_or(Duration::MAX, |time| time.saturating_add(margin).saturating_sub(used[place]));
                    link.allow(seat.clock.turn.saturating_add(margin).min(in_game));
                    let mv = self.game.ask(link, &transcript.moves, last_moved.is_none(), seat.clock);
                    *last_moved = Some(Instant::now());
                    mv
                }
            };
            let (time, mv) = (started.elapsed(), mv.map_err(|fault| (place, fault))?);
            (used[place], seat.longest) = (used[place] + time, seat.longest.max(time));
            position = self.game.play(&position, mv).map_err(|cause| (place, Fault::Illegal(cause)))?;
            transcript.moves.push(mv);
            transcript.times.push(time);
        }
        Ok((None, String::new()))
    }
}
