//! Whole games and playouts on all cores.

use crate::{Board, Game2048, Player, Playouts, Totals};
use bitply_arena::{Error, PlayerError, PlayerSpec, SoloGame, Watcher, spread};
use bitply_core::Rng;
use serde::{Deserialize, Serialize};

/// The playouts that share a random stream. Fixed, so that threads do not change the result.
const PLAYOUTS_A_JOB: u64 = 1 << 16;

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The final score.
    pub score: u32,
    /// The moves made.
    pub moves: u32,
    /// The value of the largest tile.
    pub largest_tile: u32,
}

impl SoloGame for Game2048 {
    const NAME: &'static str = "2048";
    type Player = Player;
    type Outcome = Outcome;

    fn player(&self, spec: &PlayerSpec) -> Result<Player, PlayerError> {
        Player::new(spec, self.isa)
    }

    fn play(&self, player: &mut Player, seed: u64, game: u64, watcher: &dyn Watcher) -> Option<Outcome> {
        // The player has a stream of its own, so its thinking does not change the tiles that come.
        let mut tiles = Rng::stream(seed, game);
        let mut thoughts = tiles.split();
        let (mut board, mut score, mut moves) = (Board::new_game(&mut tiles), 0, 0);
        player.new_game();
        while let Some(advice) = player.advise(board, &mut thoughts) {
            if watcher.should_stop() {
                return None;
            }
            let turn = board.play(advice.best, &mut tiles);
            (board, score, moves) = (turn.board, score + turn.score, moves + 1);
        }
        Some(Outcome { score, moves, largest_tile: board.largest_tile() })
    }
}

/// Plays `games` random games on `threads` threads, from `board` or from random starts, until the
/// watcher says stop.
pub fn spread_playouts(
    playouts: Playouts,
    board: Option<Board>,
    games: u64,
    seed: u64,
    threads: usize,
    watcher: &dyn Watcher,
) -> Result<Totals, Error> {
    let job = |number: u64| {
        let count = PLAYOUTS_A_JOB.min(games - number * PLAYOUTS_A_JOB);
        let (rng, mut totals) = (&mut Rng::stream(seed, number), Totals::default());
        match board {
            _ if watcher.should_stop() => return None,
            Some(board) => playouts.repeat(board, count, rng, |game| totals.add(game.moves, game.score)),
            None => playouts.new_games(count, rng, |game| totals.add(game.moves, game.score)),
        }
        Some(totals)
    };
    let mut all = Totals::default();
    let collect = |finished: Vec<Totals>| {
        finished.into_iter().for_each(|totals| all.merge(totals));
        watcher.progress(all.games(), games);
        Ok(())
    };
    spread(games.div_ceil(PLAYOUTS_A_JOB), threads, || Ok(job), collect)?;
    Ok(all)
}
