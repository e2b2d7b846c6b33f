//! The same seeded games for each of several players.

use crate::{Error, Ledger, PlayerError, PlayerSpec, Record, UNCHECKED, Watcher, spread};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::path::PathBuf;

const MAX_GAMES: u64 = 100_000_000;
const MAX_PLAYERS: u64 = 1_000;

/// A game for one player, as a [`Run`] needs it.
pub trait SoloGame: Sync {
    /// Its name in result files.
    const NAME: &'static str;
    /// Raise it when a change makes a player play other moves, so that a result file from before is not resumed.
    const PLAY_VERSION: u32 = 1;
    /// What one thread plays with.
    type Player;
    /// How a game ended: a struct of numbers, whose fields become keys and columns.
    type Outcome: Serialize + DeserializeOwned + PartialEq + Send;

    /// The game's settings in words, if it has any. A result file is resumed only if they are the same.
    fn rules(&self) -> &str {
        ""
    }

    /// The last version that changed this player, so that a run of others can still be resumed.
    fn play_version(&self, _player: &PlayerSpec) -> u32 {
        Self::PLAY_VERSION
    }

    /// Makes a player.
    fn player(&self, spec: &PlayerSpec) -> Result<Self::Player, PlayerError>;

    /// Plays game number `game` under `seed`, as if the player had played no other.
    /// `None` if the watcher stopped it.
    fn play(&self, player: &mut Self::Player, seed: u64, game: u64, watcher: &dyn Watcher) -> Option<Self::Outcome>;

    /// Takes out of an outcome what belongs in the result file but is too large to keep for every game.
    /// It sees each game of the results, new or from the file. `is_repeat` marks one that the file has twice.
    fn condense(&self, _player: usize, _outcome: &mut Self::Outcome, _is_repeat: bool) {}
}

/// The settings of a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// Who plays.
    pub players: Vec<PlayerSpec>,
    /// Their names for the result file, if people know them by other words than their own text.
    pub names: Vec<String>,
    /// How many games each of them plays.
    pub games: u64,
    /// Which games they are.
    pub seed: u64,
    /// How many games are played at once. It does not change their results.
    pub threads: usize,
    /// A result file. Games that it holds are not played again, and new ones are appended.
    pub out: Option<PathBuf>,
}

/// The finished games of a run.
#[derive(Clone, Debug)]
pub struct Results<O> {
    pub(crate) run: Run,
    /// Game by game, and within a game player by player, which is also the order of play.
    pub(crate) outcomes: Vec<Option<O>>,
    /// Some are from a file without hashes.
    pub(crate) is_unchecked: bool,
}

impl Run {
    /// A run with seed 0 on one thread, with no file.
    pub fn new(players: Vec<PlayerSpec>, games: u64) -> Self {
        Self { players, names: Vec::new(), games, seed: 0, threads: 1, out: None }
    }

    /// Plays the games that are still missing, until the watcher says stop.
    pub fn play<G: SoloGame>(&self, game: &G, watcher: &dyn Watcher) -> Result<Results<G::Outcome>, Error> {
        Ok(self.play_some(game, &|_| true, watcher)?.into_results())
    }

    /// The same for the players whose places are chosen. The caller may play the others' games into the ledger.
    pub fn play_some<G: SoloGame>(
        &self,
        game: &G,
        is_chosen: &(dyn Fn(usize) -> bool + Sync),
        watcher: &dyn Watcher,
    ) -> Result<Ledger<G::Outcome>, Error> {
        self.check_size()?;
        let make_team = || {
            let make = |(place, spec)| is_chosen(place).then(|| game.player(spec)).transpose();
            self.players.iter().enumerate().map(make).collect::<Result<Vec<_>, _>>()
        };
        // A bad player must not leave a new file behind. These stay, so that what they load is there for the threads'.
        let _first_team = make_team()?;

        let (mut ledger, players) = (self.open(game)?, self.players.len() as u64);
        let missing = ledger.missing().filter(|&(player, _)| is_chosen(player));
        let missing = &Vec::from_iter(missing.map(|(player, game)| (game * players + player as u64) as u32));
        let total = self.games * players;
        let mut done = total - missing.len() as u64;
        watcher.progress(done, total);
        let make_worker = || {
            let mut team = make_team()?;
            Ok(move |number: u64| {
                let job = u64::from(missing[number as usize]);
                let (player, number) = ((job % players) as usize, job / players);
                Some(Record::new(player, number, game.play(team[player].as_mut()?, self.seed, number, watcher)?))
            })
        };
        spread(missing.len() as u64, self.threads, make_worker, |records| {
            done += records.len() as u64;
            ledger.record(game, records)?;
            watcher.progress(done, total);
            Ok(())
        })?;
        Ok(ledger)
    }

    fn check_size(&self) -> Result<(), Error> {
        Error::check_count("players", self.players.len() as u64, MAX_PLAYERS)?;
        Error::check_count("games", self.games, MAX_GAMES / self.players.len() as u64)
    }
}

impl<O> Results<O> {
    pub(crate) fn empty(run: &Run) -> Result<Self, Error> {
        run.check_size()?;
        let outcomes = (0..run.games as usize * run.players.len()).map(|_| None).collect();
        Ok(Self { run: run.clone(), outcomes, is_unchecked: false })
    }

    pub(crate) fn extend_to(&mut self, games: u64) {
        self.run.games = self.run.games.max(games);
        self.outcomes.resize_with(self.run.games as usize * self.run.players.len(), || None);
    }

    /// `None` for a game that is not in the run.
    pub(crate) fn place(&mut self, player: usize, game: u64) -> Option<&mut Option<O>> {
        let players = self.players().len();
        (player < players && game < self.run.games).then(|| &mut self.outcomes[game as usize * players + player])
    }

    /// The players, in the order given. The other methods take a place in this list.
    pub fn players(&self) -> &[PlayerSpec] {
        &self.run.players
    }

    /// What a reader of the figures must know.
    pub fn warnings(&self) -> Vec<String> {
        Vec::from_iter(self.is_unchecked.then(|| UNCHECKED.to_owned()))
    }

    /// Whether every game was finished.
    pub fn is_complete(&self) -> bool {
        self.outcomes.iter().all(Option::is_some)
    }

    fn column(&self, player: usize) -> impl Iterator<Item = Option<&O>> {
        self.outcomes.chunks_exact(self.players().len()).map(move |game| game[player].as_ref())
    }

    /// A player's finished games, each with its number.
    pub fn of(&self, player: usize) -> impl Iterator<Item = (u64, &O)> {
        (0..).zip(self.column(player)).filter_map(|(game, outcome)| Some((game, outcome?)))
    }

    /// The games that both players finished.
    pub fn paired(&self, first: usize, second: usize) -> impl Iterator<Item = (&O, &O)> {
        self.column(first).zip(self.column(second)).filter_map(|(first, second)| first.zip(second))
    }
}
