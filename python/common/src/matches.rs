//! `match`, in which sides may be Python's functions. They are called on the caller's thread, while others play the games.

use crate::arguments::{Whole, threads_or_all};
use crate::binding::{Binding, Rules};
use crate::policy::{Guest, Lineup};
use crate::results::{invalid, plain_data, run_failed, warn, with_finished};
use crate::waiting::{BETWEEN_LOOKS, Interruption, STACK_BYTES};
use bitply_arena::matches::{Clocks, Guests, Host, Match, MatchGame, Question, Score};
use bitply_arena::{Keys, Playable, PlayerSpec, parse_size};
use bitply_search::{Game, Values};
use pyo3::prelude::*;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

/// Each game under way has a thread.
const MOST_AT_ONCE: usize = 1024;
/// Each also has its own opponents. A batch has only as many games as keep theirs within this.
const OPPONENTS_BYTES: usize = 1_024_000_000;
/// What is reckoned for an opponent without the key `memory`: a transposition table, and Gomocup's limit for an engine.
const PLAYER_BYTES: usize = 16_000_000;
const ENGINE_BYTES: usize = 350_000_000;

/// A game of two or more. All is as its `match` on the command line has it.
pub trait Matches: Binding {
    type Contest: MatchGame<Game = Self::Game>;
    const GAMES: u64 = 100_u64.next_multiple_of(2 * <Self::Game as Game>::Values::PLAYERS as u64);

    fn contest(rules: &Rules<Self::Game>) -> Self::Contest;

    fn clocks() -> Clocks {
        Clocks::default()
    }
}

pub(crate) struct MatchArguments {
    pub rules: String,
    pub games: Option<Whole>,
    pub seed: u64,
    pub ms: Option<Whole>,
    pub sprt: Option<(f64, f64)>,
    pub threads: Option<Whole>,
    pub out: Option<PathBuf>,
    pub records: Option<PathBuf>,
}

struct CloseOnDrop<'a, G: Playable>(&'a Guests<G>);

impl<G: Playable> Drop for CloseOnDrop<'_, G> {
    fn drop(&mut self) {
        self.0.close();
    }
}

pub(crate) fn play_match<'py, B: Matches>(
    players: &Bound<'py, PyAny>,
    arguments: MatchArguments,
) -> PyResult<Bound<'py, PyAny>> {
    let MatchArguments { rules, games, seed, ms, sprt, threads, out, records } = arguments;
    let (py, rules, lineup) = (players.py(), Rules::parse(&rules)?, Lineup::read(players)?);
    lineup.check_resumable(out.as_deref())?;
    let (mut clocks, cores) = (B::clocks(), threads_or_all(threads)?);
    if let Some(ms) = ms {
        clocks.turn_time = Duration::from_millis(ms.within("ms", 1..=3_600_000)? as u64);
    }
    let usual_games = if sprt.is_some() { 100_000 } else { B::GAMES };
    let mut settings = Match::between(lineup.specs.clone(), games.map_or(usual_games, |games| games.0));
    settings.seed = seed;
    settings.sprt = sprt.map(|(elo0, elo1)| format!("{elo0},{elo1}").parse()).transpose().map_err(invalid)?;
    // A function of one position may keep notes on its game, so by default it sees one game after another.
    let at_once = lineup.guests.iter().map(|guest| guest.batch.unwrap_or(threads.map_or(1, |_| cores))).max();
    let affordable = OPPONENTS_BYTES / lineup.specs.iter().map(reckoned_bytes).fold(0, usize::saturating_add).max(1);
    settings.threads = at_once.unwrap_or(cores).min(affordable.max(cores)).min(MOST_AT_ONCE);
    settings.records = records.or_else(|| Some(out.as_ref()?.with_added_extension("records")));
    settings.out = out;

    let guests = Guests::new(lineup.guests.iter().map(|guest| guest.spec.clone()).collect(), cores);
    let (contest, interruption) = (B::contest(&rules), Interruption::default());
    let (score, outcome) = thread::scope(|scope| {
        let player = thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
            let _guard = CloseOnDrop(&guests);
            settings.play_on(&Host::with_guests(&contest, clocks, Some(&guests)), &interruption)
        })?;
        let mut outcome = Ok(Ok(()));
        while let Some(mut questions) = py.detach(|| guests.questions(BETWEEN_LOOKS)) {
            if matches!(outcome, Ok(Ok(()))) {
                outcome = catch_unwind(AssertUnwindSafe(|| answer::<B>(py, &rules, &lineup.guests, &mut questions)));
            }
            // This comes before any question is dropped, which would otherwise be a forfeit.
            if !matches!(outcome, Ok(Ok(()))) {
                interruption.stop();
            }
        }
        let score = py.detach(|| player.join()).unwrap_or_else(|panic| resume_unwind(panic));
        PyResult::Ok((score, outcome.unwrap_or_else(|panic| resume_unwind(panic))))
    })?;
    let results = score.map_err(run_failed).and_then(|score| describe(py, &score, outcome.is_ok()));
    match outcome {
        Ok(()) => results,
        Err(error) => Err(with_finished(py, error, results)),
    }
}

fn reckoned_bytes(spec: &PlayerSpec) -> usize {
    let usual = match spec.name() {
        "python" | "random" => 0,
        "engine" => ENGINE_BYTES,
        _ => PLAYER_BYTES,
    };
    Keys::new(spec).text("memory").and_then(|text| parse_size(&text)).unwrap_or(usual)
}

/// Answers all of the questions, or after an error none.
fn answer<B: Binding>(
    py: Python<'_>,
    rules: &Rules<B::Game>,
    guests: &[Guest<'_>],
    questions: &mut Vec<Question<B::Game>>,
) -> PyResult<()> {
    py.check_signals()?;
    questions.sort_by_key(|question| question.guest);
    let mut answers = Vec::new();
    for own in questions.chunk_by(|a, b| a.guest == b.guest) {
        let guest = &guests[own[0].guest];
        for batch in own.chunks(guest.batch.unwrap_or(1)) {
            let (started, games) = (Instant::now(), Vec::from_iter(batch.iter().map(|it| (it.game, &it.line))));
            let (moves, time) = (guest.moves::<B>(rules, &games)?, started.elapsed());
            answers.extend(moves.into_iter().map(|mv| (mv, time)));
        }
    }
    questions.drain(..).zip(answers).for_each(|(question, (mv, time))| question.answer(mv, time));
    Ok(())
}

fn describe<'py>(py: Python<'py>, score: &Score, warns: bool) -> PyResult<Bound<'py, PyAny>> {
    if warns {
        warn(py, score.warnings())?;
    }
    match &score.objects()[..] {
        [duel] => plain_data(py, duel),
        placings => plain_data(py, &placings),
    }
}
