//! The games of a match, counted in their order.

use super::totals::Totals;
use super::{Hypothesis, Pentanomial, Played, REFEREE, Sprt, Terms};
use crate::identity::hash_bytes;
use crate::stats::Sample;
use bitply_core::hash::combine;
use std::collections::{BTreeMap, BTreeSet};

const HALVES_IN_A_PAIR: [f64; 2] = [0.0, 4.0];

/// How the rounds of a file from bitply 0.1 depend on each other, as far as it shows.
#[derive(Clone, Copy, Debug)]
enum Unlabelled {
    Independent,
    /// They come from a list of so many openings, in turn.
    Listed(u64),
    /// Every round ends just as the one two before, so those that end alike are replays.
    Replayed,
}

/// The result of a match, from the first side's view.
#[derive(Clone, Debug)]
pub struct Score {
    players: Vec<String>,
    wanted: u64,
    is_solo: bool,
    pub(super) is_refereed: bool,
    pub(super) totals: Totals,
    /// The games below this number are in the totals. Rounds enter in their order, so that quick games do not bias the
    /// sequential test.
    counted: u64,
    /// The other finished games.
    waiting: BTreeMap<u64, Played>,
    finished: u64,
    /// While a file is read, a hash of each counted game, to tell a repeated line from one with another result.
    fingerprints: Option<Vec<u32>>,
    /// The games of a file from bitply 0.1 wait until all of it is read.
    is_held: bool,
    unlabelled: Unlabelled,
    pub(super) is_unchecked: bool,
    sprt: Option<Sprt>,
    verdict: Option<Hypothesis>,
}

impl Score {
    pub(crate) fn new(terms: &Terms, wanted: u64) -> Self {
        let players = terms.lineup.players.clone();
        Self {
            wanted,
            is_solo: terms.solo,
            is_refereed: terms.lineup.game == REFEREE,
            totals: Totals::new(players.len(), terms.solo),
            counted: 0,
            waiting: BTreeMap::new(),
            finished: 0,
            fingerprints: Some(Vec::new()),
            is_held: false,
            unlabelled: Unlabelled::Independent,
            is_unchecked: false,
            sprt: terms.sprt.filter(|_| players.len() == 2),
            verdict: None,
            players,
        }
    }

    /// Takes in the first line of the file, once its games are added.
    pub(crate) fn follow(&mut self, terms: &Terms) {
        self.is_unchecked = terms.lineup.identity.is_unchecked();
        if self.is_unchecked {
            let listed = terms.conditions.split_once("opening list of ").and_then(|(_, rest)| rest.split(' ').next());
            let (period, games) = (2 * self.players.len() as u64, &self.waiting);
            let later = || games.values().filter(|played| played.game >= period && played.cluster.is_none());
            let is_replay =
                |played: &Played| games.get(&(played.game - period)).is_none_or(|it| ending(it) == ending(played));
            self.unlabelled = match listed.and_then(|count| count.parse().ok()) {
                Some(count @ 1..) => Unlabelled::Listed(count),
                _ if later().count() as u64 >= period && later().all(is_replay) => Unlabelled::Replayed,
                _ => Unlabelled::Independent,
            };
        }
        self.is_held = false;
        self.fingerprints = None;
        self.count();
    }

    /// The sides, as they were written.
    pub fn players(&self) -> &[String] {
        &self.players
    }

    /// Whether each side played alone, so that a game is one seed of them all.
    pub fn is_solo(&self) -> bool {
        self.is_solo
    }

    /// The games of one opening.
    pub(super) fn round_size(&self) -> u64 {
        if self.is_solo { 1 } else { self.players.len().max(1) as u64 }
    }

    pub(super) fn has(&self, game: u64) -> bool {
        game < self.counted || self.waiting.contains_key(&game)
    }

    /// A number below which all games are finished, and the other finished ones.
    pub(super) fn first_missing_and_later(&self) -> (u64, BTreeSet<u64>) {
        (self.counted, self.waiting.keys().copied().collect())
    }

    pub(super) fn has_played_without_fault(&self, side: usize) -> bool {
        self.totals.sides[side].faults < self.totals.games
            || self.waiting.values().any(|played| played.fault_of(side).is_none() && !played.is_void())
    }

    /// Takes in a game, or says why it cannot be right. A longer match's later games are passed over.
    pub(crate) fn add(&mut self, played: Played) -> Result<(), String> {
        let (sides, lengths) = (self.players.len(), [played.seats.len(), played.scores.len(), played.faults.len()]);
        let counted = || self.fingerprints.as_ref()?.get(usize::try_from(played.game).ok()?).copied();
        let earlier = self.waiting.get(&played.game).map(fingerprint).or_else(counted);
        if played.winner.is_some_and(|side| side >= sides) {
            let sides = Vec::from_iter((0..sides).map(|side| side.to_string()));
            return Err(format!("the winner must be {} or null", sides.join(", ")));
        } else if (sides > 2 || self.is_solo) && !played.is_void() && lengths != [sides; 3] {
            return Err(format!("seats, scores and faults must each have {sides} entries"));
        } else if earlier.is_some_and(|earlier| earlier != fingerprint(&played)) {
            return Err(format!("game {} is already there, with another result", played.game));
        } else if played.game < self.wanted && !self.has(played.game) {
            self.is_held |= self.fingerprints.is_some() && played.cluster.is_none() && played.seed.is_none();
            self.finished += 1;
            self.waiting.insert(played.game, played);
            self.count();
        }
        Ok(())
    }

    fn count(&mut self) {
        while !self.is_held && self.verdict.is_none() && self.count_round(self.counted) {
            self.counted += self.round_size();
            self.verdict = self.sprt.and_then(|sprt| sprt.verdict(self.sample()));
        }
    }

    /// Moves the round that starts at this game into the totals, if all its games are finished.
    fn count_round(&mut self, first: u64) -> bool {
        let (size, numbers) = (self.round_size(), first..first.saturating_add(self.round_size()));
        if !first.is_multiple_of(size) || (self.waiting.range(numbers.clone()).count() as u64) < size {
            return false;
        }
        let games = Vec::from_iter(numbers.filter_map(|game| self.waiting.remove(&game)));
        let cluster_of = |played: &Played| match self.unlabelled {
            // The games that were added to such a file must join the clusters of its first ones.
            Unlabelled::Listed(count) => Some(first / size % count),
            Unlabelled::Replayed => Some(ending(played)),
            Unlabelled::Independent => played.cluster.map(|hash| hash.0),
        };
        let cluster = games.iter().try_fold(0, |hash, played| Some(combine(hash, cluster_of(played)?)));
        self.totals.add_round(&games, cluster);
        self.fingerprints.iter_mut().for_each(|known| known.extend(games.iter().map(fingerprint)));
        true
    }

    /// Counts the games after a gap, once no more will come. Those after the pair that ended a sequential test do not count.
    pub(crate) fn close(&mut self) {
        while let Some(&game) = self.waiting.keys().next().filter(|_| self.verdict.is_none()) {
            if !self.count_round(game) {
                self.waiting.remove(&game).inspect(|played| self.totals.add_game(played));
            }
        }
    }

    /// Gives each game that is listed the commands that play it again.
    pub(super) fn add_replays(&mut self, replay: impl Fn(&Played, usize) -> Option<String>) {
        let Totals { faults, voids, sides, .. } = &mut self.totals;
        let losses = sides.iter_mut().filter_map(|side| side.loss.as_mut());
        for played in faults.first.iter_mut().chain(&mut voids.first).chain(losses) {
            played.replays = (0..self.players.len()).map(|side| replay(played, side)).collect();
        }
    }

    pub(super) fn finished(&self) -> u64 {
        self.finished
    }

    /// The wins, draws and losses.
    pub fn tally(&self) -> [u64; 3] {
        let Totals { games, draws, sides, .. } = &self.totals;
        let wins = sides.first().map_or(0, |side| side.wins);
        [wins, *draws, games - wins - draws]
    }

    /// The first of two sides' shares of the points, with games that are not independent taken together. It gives the Elo.
    pub fn sample(&self) -> Sample {
        if self.players.len() == 2 { self.rounds() } else { Sample::default() }
    }

    /// A sample with the weights of the rounds, for any number of sides.
    pub(super) fn rounds(&self) -> Sample {
        self.totals.halves.sample(HALVES_IN_A_PAIR)
    }

    /// The finished pairs that do not repeat an earlier one. There are none with more than two sides.
    pub fn pentanomial(&self) -> Pentanomial {
        self.totals.pentanomial
    }

    /// The sequential test, if there is one.
    pub fn sprt(&self) -> Option<Sprt> {
        self.sprt
    }

    /// What the sequential test accepted.
    pub fn verdict(&self) -> Option<Hypothesis> {
        self.verdict
    }

    /// Whether the match ran to its last game or to a verdict.
    pub fn is_complete(&self) -> bool {
        self.verdict.is_some() || self.finished == self.wanted
    }
}

/// A hash of all that a line says about how its game went.
fn ending(played: &Played) -> u64 {
    hash_bytes(format!("{:?} {} {:?} {}", played.winner, played.moves, played.scores, played.reason).as_bytes())
}

fn fingerprint(played: &Played) -> u32 {
    hash_bytes(&serde_json::to_vec(played).expect("a game is JSON")) as u32
}
