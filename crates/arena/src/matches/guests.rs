//! Sides that the front end moves for, such as Python functions, in batches.
//!
//! Each game has a thread. The front end gets the questions only once every game waits for an answer, so its batches
//! are as large as they can be, and do not depend on timing.

use crate::playable::Line;
use crate::{Playable, PlayerSpec};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// If no game has run for so long, the threads that have yet to start never will.
const PATIENCE: Duration = Duration::from_secs(2);

/// A game that waits for a guest's move. Dropping it is a refusal to move.
pub struct Question<G: Playable> {
    /// A place in the list of guests.
    pub guest: usize,
    /// The game's number.
    pub game: u64,
    /// The game so far, with any pending moves [masked](Line::masked).
    pub line: Line<G>,
    reply: SyncSender<(G::Move, Duration)>,
}

impl<G: Playable> Question<G> {
    /// Lets the game go on with a move that took so long.
    pub fn answer(self, mv: G::Move, time: Duration) {
        _ = self.reply.send((mv, time));
    }
}

struct State<G: Playable> {
    questions: Vec<Question<G>>,
    /// The threads that have neither ended nor asked, whether or not they have started.
    active: usize,
    running: usize,
    last_ran: Instant,
    is_closed: bool,
}

/// The guests of one [`Match`](super::Match), for [`Host::with_guests`](super::Host::with_guests). While one thread plays
/// the match, another answers its [`questions`](Self::questions).
pub struct Guests<G: Playable> {
    players: Vec<PlayerSpec>,
    cores: usize,
    state: Mutex<State<G>>,
    became_idle: Condvar,
    core_freed: Condvar,
}

/// A thread's share of the cores, from its first game to its last.
pub(super) struct Presence<'a, G: Playable>(&'a Guests<G>);

impl<G: Playable> Drop for Presence<'_, G> {
    fn drop(&mut self) {
        self.0.suspend(None);
    }
}

impl<G: Playable> Guests<G> {
    /// However many games are under way, only `cores` of them run at once, so a player with a clock gets a whole core.
    pub fn new(players: Vec<PlayerSpec>, cores: usize) -> Self {
        let state = State { questions: Vec::new(), active: 0, running: 0, last_ran: Instant::now(), is_closed: false };
        let (became_idle, core_freed) = Default::default();
        Self { players, cores: cores.max(1), state: Mutex::new(state), became_idle, core_freed }
    }

    /// The next batch, in the order of the games. It is empty if the time runs out first, and `None` after
    /// [`close`](Self::close).
    pub fn questions(&self, time: Duration) -> Option<Vec<Question<G>>> {
        let is_ready = |state: &State<G>| {
            let is_idle = state.active == 0 || state.running == 0 && state.last_ran.elapsed() > PATIENCE;
            is_idle && !state.questions.is_empty()
        };
        let waited =
            self.became_idle.wait_timeout_while(self.lock(), time, |state| !state.is_closed && !is_ready(state));
        let mut state = waited.expect("another thread panicked").0;
        let mut questions = if is_ready(&state) { std::mem::take(&mut state.questions) } else { Vec::new() };
        state.active += questions.len();
        questions.sort_by_key(|question| question.game);
        (!state.is_closed).then_some(questions)
    }

    /// Says that the match has returned.
    pub fn close(&self) {
        self.lock().is_closed = true;
        self.became_idle.notify_one();
    }

    fn lock(&self) -> MutexGuard<'_, State<G>> {
        self.state.lock().expect("another thread panicked")
    }

    pub(super) fn find(&self, player: &PlayerSpec) -> Option<usize> {
        self.players.iter().position(|guest| guest == player)
    }

    pub(super) fn expect_threads(&self, threads: usize) {
        self.lock().active = threads;
    }

    pub(super) fn enter(&self) -> Presence<'_, G> {
        self.resume();
        Presence(self)
    }

    pub(super) fn ask(&self, guest: usize, game: u64, line: Line<G>) -> Option<(G::Move, Duration)> {
        let (reply, receiver) = sync_channel(1);
        self.suspend(Some(Question { guest, game, line, reply }));
        let answer = receiver.recv().ok();
        self.resume();
        answer
    }

    fn resume(&self) {
        let waited = self.core_freed.wait_while(self.lock(), |state| state.running >= self.cores);
        waited.expect("another thread panicked").running += 1;
    }

    fn suspend(&self, question: Option<Question<G>>) {
        let mut state = self.lock();
        state.questions.extend(question);
        state.running -= 1;
        state.active = state.active.saturating_sub(1);
        state.last_ran = Instant::now();
        let is_idle = state.active == 0;
        drop(state);
        if is_idle { self.became_idle.notify_one() } else { self.core_freed.notify_one() }
    }
}
