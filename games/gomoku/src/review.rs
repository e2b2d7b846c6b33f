//! The review of a game by backward analysis: it starts at the end, so that what is proven there informs earlier moves.

use crate::{Colour, MoveError, Player, Point, Position, Record};
use bitply_arena::Watcher;
use bitply_search::{MoveValue, Score};

/// What a [`Review`] says of one move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// Its number in the game, from 1.
    pub number: usize,
    /// Who made it.
    pub colour: Colour,
    /// The move.
    pub point: Point,
    /// Black's expected share of the point after it.
    pub value: f64,
    /// If that result is proven, the plies from after the move to the end.
    pub plies_to_end: Option<u32>,
    /// The best move, which is the move itself if none is better.
    pub best: Point,
    /// How much more of the point the mover could expect after the best move.
    pub loss: f64,
}

/// A game's moves, each beside the best.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Review {
    /// In the game's order. If the watcher stopped the review, the first moves are missing.
    pub moves: Vec<ReviewedMove>,
    /// The number of the move that lost the game: the loser's greatest loss since it was last not behind.
    pub losing_move: Option<usize>,
}

/// What a move or a position is worth to the mover.
#[derive(Clone, Copy)]
struct Worth {
    share: f64,
    plies_to_end: Option<u32>,
}

impl Worth {
    fn of(entry: &MoveValue<Point>) -> Self {
        Self { share: entry.value.unwrap_or(0.5), plies_to_end: entry.score.and_then(Score::plies_to_end) }
    }

    /// To the side that moved into the position.
    fn a_ply_earlier(self) -> Self {
        Self { share: 1.0 - self.share, plies_to_end: self.plies_to_end.map(|plies| plies + 1) }
    }
}

/// A player's two best moves. There are none if the game is over.
fn best_two(player: &mut Player, position: &Position, seed: u64, watcher: &dyn Watcher) -> Vec<(Point, Worth)> {
    let analysis = player.analyze_seeded(position, 2, seed, watcher);
    let lines = analysis.map(|analysis| crate::best_lines(&analysis, 2)).unwrap_or_default();
    lines.iter().map(|entry| (entry.mv, Worth::of(entry))).collect()
}

impl Review {
    /// Lets the player search each position within its own limits. It fails if the record's moves cannot be played.
    pub fn of(record: &Record, player: &mut Player, seed: u64, watcher: &dyn Watcher) -> Result<Self, MoveError> {
        let (rule, count) = (record.rule.unwrap_or_default(), record.moves.len());
        let (mut moves, mut later) = (Vec::new(), None::<(Position, Worth)>);
        for (index, &(point, _)) in record.moves.iter().enumerate().rev() {
            let position = record.position(index, rule)?;
            let (colour, next) = (position.to_move(), position.play(point)?);
            // A setup between two moves breaks the chain.
            let after = match (next.outcome(), later.filter(|later| later.0 == next)) {
                (Some(outcome), _) => {
                    let winner = outcome.winner();
                    Worth {
                        share: winner.map_or(0.5, |winner| f64::from(winner != colour)),
                        plies_to_end: winner.map(|_| 0),
                    }
                }
                (None, Some((_, worth))) => worth,
                (None, None) => match best_two(player, &next, seed, watcher).first() {
                    Some(&(_, worth)) => worth,
                    None => break,
                },
            };
            // The played move keeps the value that was found after it, which is the deeper one.
            let played = after.a_ply_earlier();
            let other = best_two(player, &position, seed, watcher).into_iter().find(|other| other.0 != point);
            let (best, worth) = other.filter(|other| other.1.share > played.share).unwrap_or((point, played));
            if watcher.should_stop() {
                break;
            }
            let value = if colour == Colour::Black { played.share } else { after.share };
            let (plies_to_end, loss) = (after.plies_to_end, worth.share - played.share);
            moves.push(ReviewedMove { number: index + 1, colour, point, value, plies_to_end, best, loss });
            later = Some((position, worth));
            watcher.progress(moves.len() as u64, count as u64);
        }
        moves.reverse();
        let losing_move = (moves.len() == count).then(|| losing_move(&moves)).flatten();
        Ok(Self { moves, losing_move })
    }
}

/// The board decides who lost, as a record's result may come from the clock.
fn losing_move(moves: &[ReviewedMove]) -> Option<usize> {
    const HOPELESS: f64 = 0.1;
    const LEAST_LOSS: f64 = 0.05;
    let share =
        |reviewed: &ReviewedMove, colour| if colour == Colour::Black { reviewed.value } else { 1.0 - reviewed.value };
    let loser =
        Colour::BOTH.into_iter().find(|&colour| moves.last().is_some_and(|last| share(last, colour) < HOPELESS))?;
    let own = Vec::from_iter(moves.iter().filter(|reviewed| reviewed.colour == loser));
    let start = own.iter().rposition(|reviewed| share(reviewed, loser) + reviewed.loss >= 0.5).unwrap_or(0);
    let worst = own[start..].iter().max_by(|a, b| a.loss.total_cmp(&b.loss))?;
    (worst.loss >= LEAST_LOSS).then_some(worst.number)
}
