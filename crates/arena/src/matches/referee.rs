//! One game of a match.

use super::capture::tail;
use super::game::seats;
use super::host::Finished;
use super::program::Program;
use super::side::Side;
use super::{Clock, Clocks, Fault, Guests, Link, MatchGame, Played, Transcript};
use crate::identity::{Hash, hash_bytes};
use crate::playable::{Line, Player};
use crate::{Error, Playable, PlayerSpec, Watcher};
use bitply_core::Rng;
use bitply_search::Turn;
use std::time::{Duration, Instant};

/// Keeps the players' random numbers apart from those of the openings.
const PLAYER_STREAMS: u64 = 1 << 62;
/// A game whose first so many starts are the same is taken to have only one.
const STARTS_COMPARED: u64 = 16;

enum Mover<'a, G: Playable> {
    Own(&'a mut Player<G>),
    Outside { link: Box<Link<'a>>, program: &'a Program, last_moved: Option<Instant> },
    Guest { guests: &'a Guests<G>, guest: usize, game: u64 },
}

struct Seat<'a, G: Playable> {
    mover: Mover<'a, G>,
    turn_time: Duration,
    has_moved: bool,
    used: Duration,
    longest: Duration,
    fault: Option<Fault>,
}

pub(super) struct Referee<'a, G: MatchGame> {
    pub players: &'a [PlayerSpec],
    pub seed: u64,
    pub clocks: Clocks,
    pub contest: &'a G,
    pub game: &'a G::Game,
    pub watcher: &'a dyn Watcher,
}

type Game<G> = Transcript<<G as MatchGame>::Game>;

/// The side in each seat. Every other opening goes round the other way, as it matters who follows whom.
pub(super) fn seating(sides: usize, game: u64) -> Vec<usize> {
    let (opening, first) = (game / sides as u64, (game % sides as u64) as usize);
    let step = if opening.is_multiple_of(2) { 1 } else { sides - 1 };
    (0..sides).map(|seat| (first + seat * step) % sides).collect()
}

impl<G: MatchGame> Referee<'_, G> {
    const SEATS: usize = seats::<G>();

    /// Plays a game. `None` if the watcher stopped it.
    pub fn play(&self, sides: &mut [Side<G::Game>], number: u64) -> Result<Option<Finished>, Error> {
        let side_in = seating(Self::SEATS, number);
        let seat_of =
            Vec::from_iter((0..Self::SEATS).filter_map(|side| side_in.iter().position(|&other| other == side)));
        let mut game = self.opening(number / Self::SEATS as u64, &side_in)?;
        let opening_hash = self.opening_hash(number / Self::SEATS as u64, &game);
        let mut sides = Vec::from_iter(sides.iter_mut().zip(&seat_of));
        sides.sort_by_key(|&(_, seat)| seat);
        let mut seats = sides.into_iter().map(|(side, _)| self.seat(side, number)).collect::<Result<Vec<_>, _>>()?;

        let unused_rng = Rng::stream(self.seed, PLAYER_STREAMS + number);
        let mut rng = unused_rng.clone();
        // Every game of an opening draws chance's outcomes from the same numbers.
        let mut dice = Rng::stream(!self.seed, number / Self::SEATS as u64);
        let ending = self.play_on(&mut seats, &mut game, &mut rng, &mut dice);
        if self.watcher.should_stop() {
            return Ok(None);
        }
        for seat in seats.iter_mut().filter(|seat| seat.fault.is_none()) {
            if let Mover::Outside { link, .. } = &mut seat.mover {
                self.contest.dismiss(link);
                link.close();
                link.wait_for_exit();
            }
        }
        let mut stderr_of = |seat: usize| match &mut seats[seat].mover {
            Mover::Outside { link, .. } => link.end(),
            Mover::Own(_) | Mover::Guest { .. } => String::new(),
        };
        let stderr = Vec::from_iter(seat_of.iter().map(|&seat| stderr_of(seat)));

        // Sides that draw no random numbers replay much of a game whenever its opening comes again, even if a clock or
        // a mirror image varies some moves. Other games are independent unless they are the same throughout.
        let cluster = opening_hash.filter(|_| rng == unused_rng).unwrap_or_else(|| self.hash(&game));
        let faults =
            game.forfeits.iter().filter_map(|&(seat, _)| Some((&game.names[seat], seats[seat].fault.as_ref()?)));
        let reasons = Vec::from_iter(faults.clone().map(|(name, fault)| format!("{name} {fault}")).chain(ending));
        let scores = if Self::SEATS > 2 { self.contest.scores(&game) } else { Vec::new() };
        let mut played = Played {
            game: number,
            first: side_in[0],
            winner: game.winner.map(|seat| side_in[seat]),
            reason: reasons.join("; "),
            fault: faults.map(|(_, fault)| fault.name().to_owned()).next(),
            moves: game.line.moves.len(),
            longest_ms: seat_of.iter().map(|&seat| seats[seat].longest.as_millis() as u64).collect(),
            scores: seat_of.iter().filter_map(|&seat| scores.get(seat).copied().map(f64::from)).collect(),
            cluster: Some(Hash(cluster)),
            ..Played::default()
        };
        if played.fault.is_some() {
            played.stderr = stderr.iter().map(|text| tail(text).to_owned()).collect();
        }
        if Self::SEATS > 2 {
            played.faults = seat_of.iter().map(|&seat| Some(seats[seat].fault.as_ref()?.name().to_owned())).collect();
            played.seats = side_in;
        }
        let logs = ('a'..='z').zip(stderr).map(|(side, text)| (format!("{side}.stderr"), text.into_bytes()));
        let record = (G::RECORD_EXTENSION.to_owned(), self.contest.record(&game).into_bytes());
        Ok(Some(Finished { played, files: [record].into_iter().chain(logs).collect() }))
    }

    /// Of the start and the moves, whoever made them and however long they took.
    fn hash(&self, game: &Game<G>) -> u64 {
        let (names, times) = (vec![String::new(); Self::SEATS], vec![Duration::ZERO; game.line.moves.len()]);
        hash_bytes(self.contest.record(&Transcript { names, times, ..game.clone() }).as_bytes())
    }

    /// `None` for a game without openings, where every game has the same start.
    fn opening_hash(&self, number: u64, opening: &Game<G>) -> Option<u64> {
        let seed = self.seed;
        self.contest.opening_hash(number, &opening.line).or_else(|| {
            let own = self.hash(opening);
            let differs = |line: Line<G::Game>| self.hash(&Transcript { line, ..opening.clone() }) != own;
            let mut others = (0..STARTS_COMPARED).flat_map(|other| self.contest.opening(seed, other));
            (!opening.line.moves.is_empty() || others.any(differs)).then_some(own)
        })
    }

    fn opening(&self, number: u64, side_in: &[usize]) -> Result<Game<G>, Error> {
        let line = self.contest.opening(self.seed, number);
        let line = line.map_err(|cause| Error::Opening { number: number + 1, cause })?;
        Ok(Transcript {
            names: side_in.iter().map(|&side| self.players[side].to_string()).collect(),
            times: vec![Duration::ZERO; line.moves.len()],
            line,
            forfeits: Vec::new(),
            winner: None,
        })
    }

    fn seat<'s>(&'s self, side: &'s mut Side<G::Game>, game: u64) -> Result<Seat<'s, G::Game>, Error> {
        let mut turn_time = self.clocks.turn_time;
        let mover = match side {
            Side::Own(player) => {
                player.new_game();
                Mover::Own(player)
            }
            Side::Outside(program) => {
                turn_time = program.turn.unwrap_or(turn_time);
                Mover::Outside { link: Box::new(program.launch(self.watcher)?), program, last_moved: None }
            }
            Side::Guest(guests, guest) => Mover::Guest { guests, guest: *guest, game },
        };
        Ok(Seat { mover, turn_time, has_moved: false, used: Duration::ZERO, longest: Duration::ZERO, fault: None })
    }

    /// Plays to the end, and returns how the rules ended the game. `None` if a fault or the watcher did.
    fn play_on(
        &self,
        seats: &mut [Seat<G::Game>],
        game: &mut Game<G>,
        rng: &mut Rng,
        dice: &mut Rng,
    ) -> Option<String> {
        for (place, seat) in seats.iter_mut().enumerate() {
            if let Mover::Outside { link, program, .. } = &mut seat.mover {
                link.allow(program.start_time);
                let clock = Clock { turn: seat.turn_time, left: self.clocks.game_time };
                if let Err(fault) = self.contest.greet(link, place, clock) {
                    self.forfeit(seat, place, fault, game)?;
                }
            }
        }
        while !self.watcher.should_stop() {
            game.line.roll(self.game, dice);
            game.times.resize(game.line.moves.len(), Duration::ZERO);
            let Turn::Player(place) = game.line.turn(self.game) else {
                game.winner = game.line.winner(self.game);
                return Some(self.contest.ending(&game.line));
            };
            if let Some(reason) = self.contest.adjudicated_draw(&game.line) {
                return Some(reason);
            }
            if let Err(fault) = self.take_turn(&mut seats[place], game, rng) {
                self.forfeit(&mut seats[place], place, fault, game)?;
            }
        }
        None
    }

    /// `None` if that ends the game.
    fn forfeit(&self, seat: &mut Seat<G::Game>, place: usize, fault: Fault, game: &mut Game<G>) -> Option<()> {
        seat.fault = Some(fault);
        game.forfeits.push((place, game.line.moves.len()));
        let Some(position) = self.contest.forfeit(&game.line.position, place) else {
            game.winner = (Self::SEATS == 2).then(|| 1 - place);
            return None;
        };
        game.line.position = position;
        // An engine that is still thinking would take the others' time.
        if let Mover::Outside { link, .. } = &mut seat.mover {
            link.end();
        }
        Some(())
    }

    fn take_turn(&self, seat: &mut Seat<G::Game>, game: &mut Game<G>, rng: &mut Rng) -> Result<(), Fault> {
        let Clocks { first_turn_time, game_time, margin, .. } = self.clocks;
        if let Mover::Outside { program, last_moved: Some(time), .. } = &seat.mover {
            std::thread::sleep(program.pause.saturating_sub(time.elapsed()));
        }
        let (started, is_first) = (Instant::now(), !std::mem::replace(&mut seat.has_moved, true));
        let turn = first_turn_time.filter(|_| is_first).unwrap_or(seat.turn_time);
        let clock = Clock { turn, left: game_time.map(|time| time.saturating_sub(seat.used)) };
        let checked = |mv: Option<_>| match mv {
            Some(mv) if game.line.legal(self.game).contains(&mv) => Ok(mv),
            Some(mv) => Err(Fault::Illegal(format!("{} is not legal", self.game.write_move(mv)))),
            None => Err(Fault::Refusal("it has no move".to_owned())),
        };
        // A guest's time leaves out its wait for the other games of its batch.
        let mut own_time = None;
        let mv = match &mut seat.mover {
            Mover::Own(player) => checked(player.choose(&game.line.position, Some(clock), rng, self.watcher)),
            Mover::Guest { guests, guest, game: number } => {
                let (mv, time) = guests.ask(*guest, *number, game.line.masked(self.game)).unzip();
                own_time = time;
                checked(mv)
            }
            Mover::Outside { link, last_moved, .. } => {
                // A side may overrun its game clock by the margin once, not at every move.
                let in_game =
                    game_time.map_or(Duration::MAX, |time| time.saturating_add(margin).saturating_sub(seat.used));
                link.allow(turn.saturating_add(margin).min(in_game));
                let mv = self.contest.ask(link, game, is_first, clock);
                *last_moved = Some(Instant::now());
                mv
            }
        };
        let time = own_time.unwrap_or_else(|| started.elapsed());
        (seat.used, seat.longest) = (seat.used + time, seat.longest.max(time));
        game.line.play(self.game, mv?);
        game.times.push(time);
        Ok(())
    }
}
