//! Which games of a run have a result, in memory and in its file.

use crate::identity::Identity;
use crate::result_file::{Lineup, ResultFile};
use crate::{Error, PlayerSpec, Results, Run, SoloGame};
use serde::{Deserialize, Serialize};

/// A finished game, and a line of a run's result file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record<O> {
    /// A place in the first line's list.
    player: usize,
    pub(crate) game: u64,
    #[serde(flatten)]
    outcome: O,
}

impl<O> Record<O> {
    /// `player` is a place in [`Run::players`].
    pub fn new(player: usize, game: u64, outcome: O) -> Self {
        Self { player, game, outcome }
    }
}

/// The results of a run so far. [`Run::play`] keeps one, and so can a program that has the games played elsewhere.
pub struct Ledger<O> {
    results: Results<O>,
    file: Option<ResultFile>,
}

impl Run {
    /// Opens or makes the result file, if there is one, and holds it until the ledger is dropped.
    pub fn open<G: SoloGame>(&self, game: &G) -> Result<Ledger<G::Outcome>, Error> {
        let mut results = Results::empty(self)?;
        let Some(path) = &self.out else { return Ok(Ledger { file: None, results }) };
        let files = self.players.iter().flat_map(PlayerSpec::files).map(|file| (file.clone(), file));
        let name = if game.rules().is_empty() { G::NAME.to_owned() } else { format!("{}:{}", G::NAME, game.rules()) };
        let version = self.players.iter().map(|player| game.play_version(player)).fold(1, u32::max);
        let mut wanted = Lineup::new(&name, self.seed, &self.players, Identity::new(version, files)?);
        wanted.names.clone_from(&self.names);
        let condense = |player, outcome: &mut _, is_repeat| game.condense(player, outcome, is_repeat);
        let restore = |record: Record<_>| record.restore(&mut results, condense);
        let (mut file, mut lineup) = ResultFile::open(path, &wanted, restore)?;
        if !results.is_complete() {
            lineup.identity.complete(wanted.identity, path)?;
            file.set_header(&lineup)?;
        }
        results.is_unchecked = lineup.identity.is_unchecked();
        Ok(Ledger { file: Some(file), results })
    }
}

impl<O: Serialize + PartialEq> Ledger<O> {
    /// The player and the number of each game that has no result, in the order of play.
    pub fn missing(&self) -> impl Iterator<Item = (usize, u64)> {
        let (players, outcomes) = (self.results.players().len(), &self.results.outcomes);
        (0..outcomes.len())
            .filter(|&job| outcomes[job].is_none())
            .map(move |job| (job % players, (job / players) as u64))
    }

    /// Writes down finished games. Those that are not [`missing`](Self::missing) are dropped, so none counts twice.
    pub fn record(&mut self, game: &impl SoloGame<Outcome = O>, mut records: Vec<Record<O>>) -> Result<(), Error> {
        records.sort_by_key(|record| (record.game, record.player));
        records.dedup_by_key(|record| (record.game, record.player));
        records.retain(|record| self.results.place(record.player, record.game).is_some_and(|place| place.is_none()));
        self.file.iter_mut().try_for_each(|file| file.append(&records))?;
        for Record { player, game: number, mut outcome } in records {
            game.condense(player, &mut outcome, false);
            self.results.place(player, number).map(|place| place.insert(outcome));
        }
        Ok(())
    }

    /// The games so far.
    pub fn results(&self) -> &Results<O> {
        &self.results
    }

    pub(crate) fn into_results(self) -> Results<O> {
        self.results
    }
}

impl<O: PartialEq> Record<O> {
    /// Takes in a game from a file, or says why it cannot be right. `condense` is as in [`SoloGame::condense`].
    pub(crate) fn restore(
        self,
        results: &mut Results<O>,
        condense: impl Fn(usize, &mut O, bool),
    ) -> Result<(), String> {
        let (Self { player, game, mut outcome }, players) = (self, results.players().len());
        if player >= players {
            return Err(format!("there is no player {player}: the first line lists {players}, counted from 0"));
        }
        // A longer run's later games stay in the file, and out of these results.
        if let Some(place) = results.place(player, game) {
            condense(player, &mut outcome, place.is_some());
            if place.as_ref().is_some_and(|earlier| *earlier != outcome) {
                return Err(format!("game {game} of player {player} is already there, with another result"));
            }
            *place = Some(outcome);
        }
        Ok(())
    }
}
