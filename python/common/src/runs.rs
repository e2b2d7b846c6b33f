//! `run`, in which players may be Python's functions. A batched one plays its games side by side.

use crate::arguments::{Whole, threads_or_all};
use crate::binding::{Binding, Rules};
use crate::policy::{Guest, Lineup, listed};
use crate::results::{invalid, run_failed, warn, with_finished};
use crate::waiting::wait_keeping;
use bitply_arena::playable::Line;
use bitply_arena::{Ledger, PlayerSpec, Record, Results, Run, SoloGame};
use bitply_learn::batched::Row;
use bitply_search::Turn;
use pyo3::prelude::*;
use pyo3::types::PyList;
use std::path::PathBuf;

type OutcomeOf<B> = <<B as Runs>::Solo as SoloGame>::Outcome;

/// A game of one. Its seeded games are those of [`Playable::deal`](bitply_arena::Playable::deal).
pub trait Runs: Binding {
    type Solo: SoloGame<Outcome: Sync>;

    fn solo(rules: &Rules<Self::Game>) -> Self::Solo;

    /// Of a finished game, in which the player made so many moves.
    fn outcome(game: &Self::Game, line: &Line<Self::Game>, moves: u64) -> OutcomeOf<Self>;

    /// A dict for each player that finished a game.
    fn standings<'py>(py: Python<'py>, results: &Results<OutcomeOf<Self>>) -> PyResult<Vec<Bound<'py, PyAny>>>;
}

pub(crate) struct RunArguments {
    pub rules: String,
    pub games: u64,
    pub seed: u64,
    pub threads: Option<Whole>,
    pub out: Option<PathBuf>,
}

/// One player's string, or a list of them.
pub fn specs(players: &Bound<'_, PyAny>) -> PyResult<Vec<PlayerSpec>> {
    listed(players)?.iter().map(|text| text.extract::<String>()?.parse().map_err(invalid)).collect()
}

pub(crate) fn play_run<'py, B: Runs>(
    players: &Bound<'py, PyAny>,
    arguments: RunArguments,
) -> PyResult<Bound<'py, PyAny>> {
    let RunArguments { rules, games, seed, threads, out } = arguments;
    let (py, rules, lineup) = (players.py(), Rules::parse(&rules)?, Lineup::read(players)?);
    lineup.check_resumable(out.as_deref())?;
    let (mut run, solo) = (Run::new(lineup.specs.clone(), games), B::solo(&rules));
    run.seed = seed;
    run.threads = threads_or_all(threads)?;
    run.out = out;
    let guests = Vec::from_iter(run.players.iter().map(|spec| lineup.guests.iter().find(|guest| guest.spec == *spec)));
    let is_ours = Vec::from_iter(guests.iter().map(Option::is_none));
    let (ledger, mut outcome) = wait_keeping(py, |watcher| run.play_some(&solo, &|place| is_ours[place], watcher))?;
    let mut ledger = ledger.map_err(run_failed)?;
    for (place, guest) in guests.into_iter().enumerate().filter_map(|(place, guest)| Some((place, guest?))) {
        outcome = outcome.and_then(|()| play_guest::<B>(&rules, guest, place, seed, &mut ledger));
    }
    let standings = B::standings(py, ledger.results()).and_then(|list| Ok(PyList::new(py, list)?.into_any()));
    match outcome {
        Ok(()) => warn(py, ledger.results().warnings()).and(standings),
        Err(error) => Err(with_finished(py, error, standings)),
    }
}

fn play_guest<B: Runs>(
    rules: &Rules<B::Game>,
    guest: &Guest<'_>,
    place: usize,
    seed: u64,
    ledger: &mut Ledger<OutcomeOf<B>>,
) -> PyResult<()> {
    let (game, solo, batch) = (&rules.game, B::solo(rules), guest.batch.unwrap_or(1));
    let mut missing = Vec::from_iter(ledger.missing().filter(|job| job.0 == place).map(|job| job.1)).into_iter();
    let mut playing: Vec<(Row<B::Game>, u64)> = Vec::new();
    loop {
        playing.extend(missing.by_ref().take(batch - playing.len()).map(|number| (Row::deal(game, seed, number), 0)));
        if playing.is_empty() {
            return Ok(());
        }
        let finished = playing.extract_if(.., |(row, _)| row.line.turn(game) == Turn::Over);
        let record = |(row, moves): (Row<_>, _)| Record::new(place, row.number, B::outcome(game, &row.line, moves));
        let records = Vec::from_iter(finished.map(record));
        if !records.is_empty() {
            ledger.record(&solo, records).map_err(run_failed)?;
            continue;
        }
        let moves = guest.moves::<B>(rules, &Vec::from_iter(playing.iter().map(|(row, _)| (row.number, &row.line))))?;
        for ((row, count), mv) in playing.iter_mut().zip(moves) {
            row.play(game, mv);
            *count += 1;
        }
    }
}
