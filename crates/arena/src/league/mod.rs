//! A league: ratings for many versions of a player, from the games that tell most about them.

mod matrix;
mod rating;

use crate::identity::Identity;
use crate::matches::rounds::{LAST_ROUND, Round, Rounds, Schedule};
use crate::matches::{Host, MOST_GAMES, Sources, Terms};
use crate::result_file::{Reader, ResultFile, Settings};
use crate::{Error, PlayerSpec, Watcher};
use rating::Table;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

const MOST_PLAYERS: u64 = 200;

/// The settings of a league.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct League {
    /// Those that are not in the file yet join it. Those that are play on, whether or not they are named here.
    pub players: Vec<PlayerSpec>,
    /// How many games are played after the last player joined. It is rounded up to whole rounds.
    pub games: u64,
    /// The seed of the openings and of our players.
    pub seed: u64,
    /// The games that are played at once. It does not change the result.
    pub threads: usize,
    /// The league's file, which gets a line for each player and each finished round, and is resumed if it exists.
    pub out: Option<PathBuf>,
}

/// One player's place. It serialises to the keys of `league --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rating {
    /// The player, as it was written.
    pub player: String,
    /// In Elo. The mean of all players is 0.
    pub rating: f64,
    /// Its 95% interval, if the player has two independent rounds.
    pub rating_interval: Option<[f64; 2]>,
    /// Its games.
    pub games: u64,
    /// Its lead over the next player in the table.
    pub lead: Option<f64>,
    /// The 95% interval of that.
    pub lead_interval: Option<[f64; 2]>,
}

/// The result of a league.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standings {
    /// The best first.
    pub ratings: Vec<Rating>,
    /// What a reader of the figures must know.
    pub warnings: Vec<String>,
    /// Whether all the games were played.
    pub is_complete: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Header {
    #[serde(flatten)]
    pub terms: Terms,
}

impl Settings for Header {
    const FORMAT: &str = "bitply-league";

    fn identity(&self) -> &Identity {
        self.terms.identity()
    }

    fn difference_from(&self, wanted: &Self) -> Option<String> {
        self.terms.difference_from(&wanted.terms)
    }
}

/// A player's line of the file.
#[derive(Clone, Serialize, Deserialize)]
struct Entrant {
    player: String,
    /// The first round that it could play in.
    joined: u64,
    #[serde(flatten)]
    identity: Identity,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "this is neither a round nor a player")]
enum Line {
    Round(Round),
    Entrant(Entrant),
}

/// Who is in the league.
struct Roster {
    /// Each with whether it can still play.
    entrants: Vec<(Entrant, bool)>,
    /// Those that the file does not have yet.
    newcomers: Vec<Entrant>,
    sources: Sources,
    warnings: Vec<String>,
}

impl League {
    /// So many games on one thread, with seed 0 and no file. [`Host::player`] reads the players.
    pub fn new(players: Vec<PlayerSpec>, games: u64) -> Self {
        Self { players, games, seed: 0, threads: 1, out: None }
    }

    /// Plays the games that are still missing, until the watcher says stop.
    pub fn play(&self, host: &Host, watcher: &dyn Watcher) -> Result<Standings, Error> {
        Error::check_count("games", self.games, MOST_GAMES)?;
        Error::check_count("players", self.players.len().max(1) as u64, MOST_PLAYERS)?;
        // A bad player must not leave a new file behind.
        let mut named: Vec<(&PlayerSpec, Sources)> = Vec::new();
        for player in &self.players {
            if named.iter().all(|(other, _)| *other != player) {
                named.push((player, host.check(player, watcher)?));
            }
        }
        if named.len() < 2 && !self.out.as_ref().is_some_and(|path| path.exists()) {
            return Err(Error::TooFewPlayers { found: named.len() });
        }

        let header = Header { terms: host.terms(self.seed, &[], &host.sources())? };
        let (mut rounds, mut entrants) = (Rounds::new(host), Vec::new());
        let restore = |line| restore(line, &mut rounds, &mut entrants);
        let mut file = self.out.as_ref().map(|path| ResultFile::open(path, &header, restore)).transpose()?;
        let Roster { entrants, mut newcomers, sources, mut warnings } =
            self.roster(host, named, entrants, &rounds, watcher)?;

        let first = entrants.iter().map(|(entrant, _)| entrant.joined).max().unwrap_or(0);
        let range = first..first + self.games.div_ceil(host.seats() as u64);
        let mut table = Table::new(host, entrants.into_iter().map(|(entrant, is_active)| (entrant.player, is_active)));
        let mut keep = |round: &Round| {
            let Some((file, _)) = &mut file else { return Ok(()) };
            // They are written with the first round, so that a file without games can still change its terms.
            file.append(&std::mem::take(&mut newcomers))?;
            file.append(&[round])
        };
        let schedule = Schedule { rounds: range, seed: self.seed, threads: self.threads, sources: &sources, watcher };
        let is_complete = schedule.play(&mut rounds, &mut table, &mut keep)?;
        rounds.teach(&mut table, LAST_ROUND);
        warnings.extend(table.warning().into_iter().chain(rounds.warnings()));
        Ok(Standings { ratings: table.ratings(), warnings, is_complete })
    }

    fn roster(
        &self,
        host: &Host,
        mut named: Vec<(&PlayerSpec, Sources)>,
        earlier: Vec<Entrant>,
        rounds: &Rounds,
        watcher: &dyn Watcher,
    ) -> Result<Roster, Error> {
        let mut roster =
            Roster { entrants: Vec::new(), newcomers: Vec::new(), sources: host.sources(), warnings: Vec::new() };
        let with_games = rounds.players();
        for entrant in earlier {
            let (spec, has_games) = (host.player(&entrant.player)?, with_games.contains(&entrant.player));
            let place = named.iter().position(|(other, _)| **other == spec);
            if place.is_none() && !has_games {
                continue;
            }
            let found = place.map_or_else(|| host.check(&spec, watcher), |place| Ok(named[place].1.clone()));
            let found = found.and_then(|sources| Ok((host.identity(&sources)?, sources)));
            let obstacle = match &found {
                Ok((identity, _)) => entrant.identity.difference_from(identity),
                Err(error) => Some(error.to_string()),
            };
            match obstacle {
                None => {
                    place.map(|place| named.remove(place));
                    roster.sources.extend(found?.1);
                    roster.entrants.push((entrant, true));
                }
                Some(_) if !has_games => {}
                Some(cause) if place.is_some() => {
                    return Err(spec.error(format!("{cause}; give the new version a name of its own")).into());
                }
                Some(cause) => {
                    roster.warnings.push(format!("{spec} keeps its games, and plays no more: {cause}"));
                    roster.entrants.push((entrant, false));
                }
            }
        }
        for (spec, sources) in named {
            let entrant =
                Entrant { player: spec.to_string(), joined: rounds.end(), identity: host.identity(&sources)? };
            roster.sources.extend(sources);
            roster.newcomers.push(entrant.clone());
            roster.entrants.push((entrant, true));
        }
        Error::check_count("players", roster.entrants.len().max(1) as u64, MOST_PLAYERS)?;
        match roster.entrants.iter().filter(|(_, is_active)| *is_active).count() {
            found @ ..2 => Err(Error::TooFewPlayers { found }),
            _ => Ok(roster),
        }
    }
}

/// The table of the games in a file.
pub(crate) fn read(bytes: &[u8], host: &Host) -> Result<Standings, Error> {
    let (mut rounds, mut entrants) = (Rounds::new(host), Vec::new());
    let on_line = |line| match restore(line, &mut rounds, &mut entrants) {
        Ok(()) if entrants.len() as u64 > 2 * MOST_PLAYERS => Err("there are too many players".to_owned()),
        outcome => outcome,
    };
    Reader(None).read(bytes, b"", |_: Header| Ok(()), on_line)?;
    let with_games = rounds.players();
    entrants.retain(|entrant| with_games.contains(&entrant.player));
    let mut table = Table::new(host, entrants.into_iter().map(|entrant| (entrant.player, false)));
    rounds.teach(&mut table, LAST_ROUND);
    let warnings = table.warning().into_iter().chain(rounds.warnings()).collect();
    Ok(Standings { ratings: table.ratings(), warnings, is_complete: true })
}

fn restore(line: Line, rounds: &mut Rounds, entrants: &mut Vec<Entrant>) -> Result<(), String> {
    match line {
        Line::Entrant(entrant) if entrant.joined >= LAST_ROUND => Err(format!("joined must be below {LAST_ROUND}")),
        Line::Entrant(entrant) => {
            // A player that had no games may have joined again, mended.
            entrants.retain(|other| other.player != entrant.player);
            entrants.push(entrant);
            Ok(())
        }
        Line::Round(round) => match round.players.iter().find(|&name| entrants.iter().all(|it| it.player != *name)) {
            Some(name) => Err(format!("no earlier line has the player {name:?}")),
            None => rounds.add(&round),
        },
    }
}
