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
    turn_time: Duration,
    has_moved: bool,
    used: Duration,
    longest: Duration,
    fault: Option<Fault>,
}

pub(super) struct Referee<'a, G: MatchGame> {
    pub settings: &'a Match,
    pub game: &'a G,
    pub watcher: &'a dyn Watcher,
}

type Game<G> = Transcript<<G as MatchGame>::Position, <G as MatchGame>::Move>;

/// The side in each seat. Every other opening goes round the other way, as it matters who follows whom.
fn seating(sides: usize, game: u64) -> Vec<usize> {
    let (opening, first) = (game / sides as u64, (game % sides as u64) as usize);
    let step = if opening.is_multiple_of(2) { 1 } else { sides - 1 };
    (0..sides).map(|seat| (first + seat * step) % sides).collect()
}

impl<G: MatchGame> Referee<'_, G> {
    /// Plays a game, and returns it with its record. `None` if the watcher stopped it.
    pub fn play(&self, sides: &mut [Side<G>], number: u64) -> Result<Option<(Played, String)>, Error> {
        let side_in = seating(G::SEATS, number);
        let seat_of = Vec::from_iter((0..G::SEATS).filter_map(|side| side_in.iter().position(|&other| other == side)));
        let mut game = self.opening(number / G::SEATS as u64, &side_in)?;
        let mut sides = Vec::from_iter(sides.iter_mut().zip(&seat_of));
        sides.sort_by_key(|&(_, seat)| seat);
        let mut seats = sides.into_iter().map(|(side, _)| self.seat(side)).collect::<Result<Vec<_>, _>>()?;

        let ending = self.play_on(&mut seats, &mut game, &mut Rng::stream(self.settings.seed, PLAYER_STREAMS + number));
        if self.watcher.should_stop() {
            return Ok(None);
        }
        for seat in seats.iter_mut().filter(|seat| seat.fault.is_none()) {
            if let Mover::Outside { link, .. } = &mut seat.mover {
                self.game.dismiss(link);
                link.close();
                link.wait_for_exit();
            }
        }

        let faults =
            game.forfeits.iter().filter_map(|&(seat, _)| Some((&game.names[seat], seats[seat].fault.as_ref()?)));
        let reasons = Vec::from_iter(faults.clone().map(|(name, fault)| format!("{name} {fault}")).chain(ending));
        let scores = self.game.scores(&game.position);
        let mut played = Played {
            game: number,
            first: side_in[0],
            winner: game.winner.map(|seat| side_in[seat]),
            reason: reasons.join("; "),
            fault: faults.map(|(_, fault)| fault.name().to_owned()).next(),
            moves: game.moves.len(),
            longest_ms: seat_of.iter().map(|&seat| seats[seat].longest.as_millis() as u64).collect(),
            seats: Vec::new(),
            scores: seat_of.iter().filter_map(|&seat| scores.get(seat).copied()).collect(),
            faults: Vec::new(),
        };
        if G::SEATS > 2 {
            played.faults = seat_of.iter().map(|&seat| Some(seats[seat].fault.as_ref()?.name().to_owned())).collect();
            played.seats = side_in;
        }
        Ok(Some((played, self.game.record(&game))))
    }

    fn opening(&self, number: u64, side_in: &[usize]) -> Result<Game<G>, Error> {
        let (start, moves) =
            (self.game.start(self.settings.seed, number), self.game.opening(self.settings.seed, number));
        let position = moves.iter().try_fold(start.clone(), |position, &mv| self.game.play(&position, mv));
        Ok(Transcript {
            names: side_in.iter().map(|&side| self.settings.sides[side].to_string()).collect(),
            start,
            position: position.map_err(|cause| Error::Opening { number: number + 1, cause })?,
            times: vec![Duration::ZERO; moves.len()],
            moves,
            forfeits: Vec::new(),
            winner: None,
        })
    }

    fn seat<'s>(&'s self, side: &'s mut Side<G>) -> Result<Seat<'s, G>, Error> {
        let mut turn_time = self.settings.turn_time;
        let mover = match side {
            Side::Own(player) => {
                self.game.new_game(player);
                Mover::Own(player)
            }
            Side::Outside(program) => {
                turn_time = program.turn.unwrap_or(turn_time);
                Mover::Outside { link: Box::new(program.launch(self.watcher)?), program, last_moved: None }
            }
        };
        Ok(Seat { mover, turn_time, has_moved: false, used: Duration::ZERO, longest: Duration::ZERO, fault: None })
    }

    /// Plays to the end, and returns how the rules ended the game. `None` if a fault or the watcher did.
    fn play_on(&self, seats: &mut [Seat<G>], game: &mut Game<G>, rng: &mut Rng) -> Option<String> {
        for (place, seat) in seats.iter_mut().enumerate() {
            if let Mover::Outside { link, program, .. } = &mut seat.mover {
                link.allow(program.start_time);
                let clock = Clock { turn: seat.turn_time, left: self.settings.game_time };
                if let Err(fault) = self.game.greet(link, place, clock) {
                    self.forfeit(seat, place, fault, game)?;
                }
            }
        }
        while !self.watcher.should_stop() {
            match self.game.next(&game.position) {
                Next::Seat(place) => {
                    if let Err(fault) = self.take_turn(&mut seats[place], game, rng) {
                        self.forfeit(&mut seats[place], place, fault, game)?;
                    }
                }
                Next::End { winner, reason } => {
                    game.winner = winner;
                    return Some(reason);
                }
            }
        }
        None
    }

    /// `None` if that ends the game.
    fn forfeit(&self, seat: &mut Seat<G>, place: usize, fault: Fault, game: &mut Game<G>) -> Option<()> {
        seat.fault = Some(fault);
        game.forfeits.push((place, game.moves.len()));
        let Some(position) = self.game.forfeit(&game.position, place) else {
            game.winner = Some((place + 1) % G::SEATS);
            return None;
        };
        game.position = position;
        // An engine that is still thinking would take the others' time.
        if let Mover::Outside { link, .. } = &mut seat.mover {
            link.kill();
        }
        Some(())
    }

    fn take_turn(&self, seat: &mut Seat<G>, game: &mut Game<G>, rng: &mut Rng) -> Result<(), Fault> {
        let Match { first_turn_time, game_time, margin, .. } = *self.settings;
        if let Mover::Outside { program, last_moved: Some(time), .. } = &seat.mover {
            std::thread::sleep(program.pause.saturating_sub(time.elapsed()));
        }
        let (started, is_first) = (Instant::now(), !std::mem::replace(&mut seat.has_moved, true));
        let turn = first_turn_time.filter(|_| is_first).unwrap_or(seat.turn_time);
        let clock = Clock { turn, left: game_time.map(|time| time.saturating_sub(seat.used)) };
        let mv = match &mut seat.mover {
            Mover::Own(player) => {
                let mv = self.game.choose(player, &game.position, clock, rng, self.watcher);
                mv.ok_or_else(|| Fault::Refusal("it has no move".to_owned()))
            }
            Mover::Outside { link, last_moved, .. } => {
                // A side may overrun its game clock by the margin once, not at every move.
                let in_game =
                    game_time.map_or(Duration::MAX, |time| time.saturating_add(margin).saturating_sub(seat.used));
                link.allow(turn.saturating_add(margin).min(in_game));
                let mv = self.game.ask(link, game, is_first, clock);
                *last_moved = Some(Instant::now());
                mv
            }
        };
        let time = started.elapsed();
        (seat.used, seat.longest) = (seat.used + time, seat.longest.max(time));
        let mv = mv?;
        game.position = self.game.play(&game.position, mv).map_err(Fault::Illegal)?;
        game.moves.push(mv);
        game.times.push(time);
        Ok(())
    }
}
