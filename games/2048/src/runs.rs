//! Whole games and playouts on all cores.

use crate::{Action, Board, Game2048, Player, Playout, Playouts, Totals};
use bitply_arena::playable::streams;
use bitply_arena::{Error, Playable, PlayerError, PlayerSpec, SoloGame, Watcher, spread};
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

impl Outcome {
    /// That of a game which ended on this board.
    pub fn new(board: Board, score: u32, moves: u32) -> Self {
        Self { score, moves, largest_tile: board.largest_tile() }
    }
}

impl Board {
    /// The first board of the game with this number in a run, and the random numbers for [`play`](Self::play).
    pub fn deal(seed: u64, game: u64) -> (Self, Rng) {
        let mut tiles = streams(seed, game).0;
        (Self::new_game(&mut tiles), tiles)
    }
}

impl SoloGame for Game2048 {
    const NAME: &'static str = <Self as Playable>::NAME;
    const PLAY_VERSION: u32 = <Self as Playable>::PLAY_VERSION;
    type Player = Player;
    type Outcome = Outcome;

    fn play_version(&self, player: &PlayerSpec) -> u32 {
        Playable::play_version(self, player)
    }

    fn player(&self, spec: &PlayerSpec) -> Result<Player, PlayerError> {
        Player::new(self, spec)
    }

    fn play(&self, player: &mut Player, seed: u64, game: u64, watcher: &dyn Watcher) -> Option<Outcome> {
        let (mut board, mut tiles) = Board::deal(seed, game);
        let (mut thoughts, mut score, mut moves) = (streams(seed, game).1, 0, 0);
        player.new_game();
        while let Some(Action::Slide(mv)) = player.best_move(&board.into(), &mut thoughts, watcher) {
            if watcher.should_stop() {
                return None;
            }
            let turn = board.play(mv, &mut tiles);
            (board, score, moves) = (turn.board, score + turn.score, moves + 1);
        }
        Some(Outcome::new(board, score, moves))
    }
}

impl Playouts {
    /// Plays the games of [`spread_playouts`] on this thread, and reports each, until the watcher says stop.
    pub fn seeded(
        self,
        board: Option<Board>,
        games: u64,
        seed: u64,
        watcher: &dyn Watcher,
        mut report: impl FnMut(Playout),
    ) {
        for number in (0..games.div_ceil(PLAYOUTS_A_JOB)).take_while(|_| !watcher.should_stop()) {
            self.job(board, games, seed, number, |mut game| {
                game.index += number * PLAYOUTS_A_JOB;
                report(game);
            });
        }
    }

    fn job(self, board: Option<Board>, games: u64, seed: u64, number: u64, report: impl FnMut(Playout)) {
        let (count, rng) = (PLAYOUTS_A_JOB.min(games - number * PLAYOUTS_A_JOB), &mut Rng::stream(seed, number));
        match board {
            Some(board) => self.repeat(board, count, rng, report),
            None => self.new_games(count, rng, report),
        }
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
        let mut totals = Totals::default();
        (!watcher.should_stop()).then(|| {
            playouts.job(board, games, seed, number, |game| totals.add(game.moves, game.score));
            totals
        })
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
