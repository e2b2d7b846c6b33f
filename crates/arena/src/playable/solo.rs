//! Seeded runs of any game for one player.

use super::{Playable, Player, streams};
use crate::stats::Summary;
use crate::{Difference, PlayerError, PlayerSpec, Results, SoloGame, Watcher};
use bitply_search::Turn;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// A [`Playable`] game as a [`Run`](crate::Run) needs it.
#[non_exhaustive]
pub struct Solo<G> {
    game: G,
    /// The keys that the game was made with.
    pub rules: String,
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SoloOutcome {
    /// The rewards and the final value.
    pub score: f64,
    /// The player's moves.
    pub moves: u64,
}

impl SoloOutcome {
    /// That of a game which was played elsewhere.
    pub fn new(score: f64, moves: u64) -> Self {
        Self { score, moves }
    }
}

impl<G> Solo<G> {
    /// For a game that was made without keys.
    pub fn new(game: G) -> Self {
        Self { game, rules: String::new() }
    }
}

impl<G: Playable> SoloGame for Solo<G> {
    const NAME: &'static str = G::NAME;
    const PLAY_VERSION: u32 = G::PLAY_VERSION;
    type Player = Player<G>;
    type Outcome = SoloOutcome;

    fn rules(&self) -> &str {
        &self.rules
    }

    fn play_version(&self, player: &PlayerSpec) -> u32 {
        self.game.play_version(player)
    }

    fn player(&self, spec: &PlayerSpec) -> Result<Player<G>, PlayerError> {
        Player::new(&self.game, spec)
    }

    fn play(&self, player: &mut Player<G>, seed: u64, number: u64, watcher: &dyn Watcher) -> Option<SoloOutcome> {
        let (game, mut thoughts, mut moves) = (&self.game, streams(seed, number).1, 0);
        let (mut line, mut dice) = game.deal(seed, number);
        player.new_game();
        line.roll(game, &mut dice);
        while line.turn(game) != Turn::Over {
            let mv = player.choose(&line.position, None, &mut thoughts, watcher).filter(|_| !watcher.should_stop())?;
            line.play(game, mv);
            line.roll(game, &mut dice);
            moves += 1;
        }
        Some(SoloOutcome { score: line.totals(game)?[0], moves })
    }
}

/// How a player did in a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SoloStanding {
    /// The player, as it was written.
    pub player: String,
    /// The scores of its finished games.
    pub score: Summary,
    /// Its scores less those of earlier players.
    pub differences: Vec<Difference>,
}

impl Results<SoloOutcome> {
    /// The lowest and the highest score. No game says what its scores can be, so intervals stay within these.
    pub fn range(&self) -> [f64; 2] {
        let all = || (0..self.players().len()).flat_map(|player| self.of(player)).map(|(_, game)| game.score);
        [all().fold(f64::INFINITY, f64::min), all().fold(f64::NEG_INFINITY, f64::max)]
    }

    /// Of each player that finished a game, with its place.
    pub fn standings(&self) -> Vec<(usize, SoloStanding)> {
        let (range, name) = (self.range(), |player: usize| self.players()[player].to_string());
        let standing = |player| {
            let score = Summary::within(range, self.of(player).map(|(_, game)| game.score))?;
            let against = |other| self.difference([player, other], name(other), range[1] - range[0], |game| game.score);
            let differences = self.rivals(player).filter_map(against).collect();
            Some((player, SoloStanding { player: name(player), score, differences }))
        };
        (0..self.players().len()).filter_map(standing).collect()
    }

    /// A standing as the keys of `run --json`.
    pub fn describe(&self, SoloStanding { player, score, differences }: &SoloStanding) -> Value {
        json!({
            "player": player, "games": score.count, "mean_score": score.mean, "sd_score": score.sd,
            "median_score": score.median, "mean_score_interval": score.interval(), "differences": differences,
            "warnings": self.warnings(),
        })
    }
}
