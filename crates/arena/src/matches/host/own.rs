//! Games that are played in this process.

use super::{Backend, Finished, Worker, deal};
use crate::matches::referee::Referee;
use crate::matches::side::Side;
use crate::matches::{Clocks, Guests, MatchGame, Played, Sources};
use crate::{Error, PlayerError, PlayerSpec, SoloGame, Watcher};

/// The players of a thread's last game. One is made again only when another takes its place.
struct Team<P> {
    specs: Vec<PlayerSpec>,
    players: Vec<P>,
}

impl<P> Team<P> {
    fn new() -> Self {
        Self { specs: Vec::new(), players: Vec::new() }
    }

    fn field(
        &mut self,
        specs: &[PlayerSpec],
        make: impl Fn(&PlayerSpec) -> Result<P, PlayerError>,
    ) -> Result<&mut [P], PlayerError> {
        if self.specs != specs {
            // The last ones live until the next are made, so weights that they share are not loaded again.
            let mut last = Vec::from_iter(self.specs.drain(..).zip(self.players.drain(..)));
            for spec in specs {
                let kept = last.iter().position(|(other, _)| other == spec).map(|place| last.swap_remove(place).1);
                self.players.push(kept.map_or_else(|| make(spec), Ok)?);
                self.specs.push(spec.clone());
            }
        }
        Ok(&mut self.players)
    }
}

pub(super) struct Contested<'a, G: MatchGame> {
    pub contest: &'a G,
    pub clocks: Clocks,
    pub guests: Option<&'a Guests<G::Game>>,
}

impl<G: MatchGame> Backend for Contested<'_, G> {
    /// It also starts an engine once, to see that it can be.
    fn check(&self, player: &PlayerSpec, watcher: &dyn Watcher) -> Result<Sources, Error> {
        let game = self.contest.game();
        let sources = match Side::new(&game, player, self.guests)? {
            Side::Guest(..) => Sources::default(),
            Side::Own(_) => Sources::of_keys(player),
            Side::Outside(program) => program.launch(watcher).map(|_| program.sources)?,
        };
        Ok(sources.with_play_version(crate::Playable::play_version(&game, player)))
    }

    fn expect_workers(&self, count: usize) {
        self.guests.inspect(|guests| guests.expect_threads(count));
    }

    fn worker<'a>(&'a self, _: bool, watcher: &'a dyn Watcher) -> Result<Worker<'a>, Error> {
        let Self { contest, clocks, guests } = *self;
        let presence = guests.map(Guests::enter);
        let (game, mut team) = (contest.game(), Team::new());
        Ok(Box::new(move |players, seed, number| {
            let _lives_as_long_as_the_worker = &presence;
            let sides = team.field(players, |spec| Side::new(&game, spec, guests))?;
            Referee { players, seed, clocks, contest, game: &game, watcher }.play(sides, number)
        }))
    }
}

pub(super) struct Alone<'a, G: SoloGame> {
    pub game: &'a G,
    pub score: fn(&G::Outcome) -> f64,
}

impl<G: SoloGame> Backend for Alone<'_, G> {
    fn check(&self, player: &PlayerSpec, _: &dyn Watcher) -> Result<Sources, Error> {
        self.game.player(player)?;
        Ok(Sources::of_keys(player).with_play_version(self.game.play_version(player)))
    }

    fn worker<'a>(&'a self, _: bool, watcher: &'a dyn Watcher) -> Result<Worker<'a>, Error> {
        let mut team = Team::new();
        Ok(Box::new(move |specs, seed, number| {
            let players = team.field(specs, |spec| self.game.player(spec))?;
            let play = |player| self.game.play(player, seed, number, watcher).map(|outcome| (self.score)(&outcome));
            let scores: Option<Vec<f64>> = players.iter_mut().map(play).collect();
            let played = scores.map(|scores| Played::from_scores(number, number, (0..specs.len()).collect(), scores));
            Ok(played.filter(|_| !watcher.should_stop()).map(|played| Finished { played, files: Vec::new() }))
        }))
    }
}

pub(super) struct Function<F> {
    pub seats: usize,
    pub play: F,
}

impl<F: Fn(&[&PlayerSpec], u64) -> Vec<f64> + Sync> Backend for Function<F> {
    fn check(&self, player: &PlayerSpec, _: &dyn Watcher) -> Result<Sources, Error> {
        Ok(Sources::of_keys(player))
    }

    fn worker<'a>(&'a self, _: bool, _: &'a dyn Watcher) -> Result<Worker<'a>, Error> {
        Ok(Box::new(move |players, run_seed, number| {
            let (seed, order) = deal(self.seats, players.len(), run_seed, number);
            let mut scores = vec![0.0; players.len()];
            for table in order.chunks(self.seats) {
                let found = (self.play)(&Vec::from_iter(table.iter().map(|&side| &players[side])), seed);
                assert!(found.len() == table.len() && found.iter().all(|score| score.is_finite()), "a score a seat");
                table.iter().zip(found).for_each(|(&side, score)| scores[side] = score);
            }
            Ok(Some(Finished { played: Played::from_scores(number, seed, order, scores), files: Vec::new() }))
        }))
    }
}
