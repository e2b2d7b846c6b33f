//! The review of a game by backward analysis: it starts at the end, so that what is proven there informs earlier moves.

use crate::{Colour, MoveError, Player, Point, Position, Record, Solver, Verdict};
use bitply_arena::{PlayerSpec, Watcher};
use bitply_search::{MoveValue, Score};
use serde_json::{Value, json};

/// At most so many moves that look better than the played one are searched in their turn.
const MOST_CHECKS: usize = 6;
/// Two searches differ by about this much, so a smaller lead is not checked, and a smaller fall is no refutation.
const NOISE: f64 = 0.1;
/// The solver's nodes, for each of the player's.
const SOLVER_NODES: u64 = 16;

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
    /// If the search sees that result forced, the plies from after the move to the end.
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
    /// The number of the move that lost the game: the one that gave up the largest part of the loser's chances, since it
    /// was last not behind. There is none unless the game ends lost, or nearly so.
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

    /// Of two wins the quicker is better, and of two losses the slower.
    fn is_better_than(self, other: Self) -> bool {
        match self.plies_to_end.zip(other.plies_to_end).filter(|_| self.share == other.share) {
            Some((own, others)) if self.share > 0.5 => own < others,
            Some((own, others)) => own > others,
            None => self.share > other.share,
        }
    }

    /// To the side that moved into the position.
    fn a_ply_earlier(self) -> Self {
        Self { share: 1.0 - self.share, plies_to_end: self.plies_to_end.map(|plies| plies + 1) }
    }
}

struct Reviewer<'a> {
    player: &'a mut Player,
    seed: u64,
    watcher: &'a dyn Watcher,
    /// Those of the player's last search.
    nodes: u64,
}

impl Reviewer<'_> {
    /// The player's best move that is not among the `known` ones.
    fn best_other(&mut self, position: &Position, known: &[(Point, Worth)]) -> Option<(Point, Worth)> {
        let analysis = self.player.analyze_seeded(position, known.len() + 1, self.seed, self.watcher)?;
        self.nodes = analysis.nodes;
        let mut lines = crate::best_lines(&analysis, known.len() + 1).into_iter();
        lines.find(|entry| known.iter().all(|known| known.0 != entry.mv)).map(|entry| (entry.mv, Worth::of(&entry)))
    }

    /// The worth of the position after a move, to the side that made it.
    fn after(&mut self, next: &Position, mover: Colour) -> Option<Worth> {
        let Some(outcome) = next.outcome() else { return Some(self.best_other(next, &[])?.1.a_ply_earlier()) };
        let winner = outcome.winner();
        Some(Worth { share: winner.map_or(0.5, |winner| f64::from(winner == mover)), plies_to_end: winner.map(|_| 1) })
    }

    /// The same for a move that is said to save a lost game. The solver sees long attacks that the player misses.
    fn after_rescue(&mut self, next: &Position, mover: Colour) -> Option<Worth> {
        let worth = self.after(next, mover)?;
        let solver = Solver { nodes: Some(SOLVER_NODES * self.nodes), ..Solver::default() };
        let is_open = worth.plies_to_end.is_none() && !self.watcher.should_stop();
        Some(match is_open.then(|| solver.solve(next).verdict) {
            Some(Verdict::Win(line)) => Worth { share: 0.0, plies_to_end: Some(line.len() as u32 + 1) },
            _ => worth,
        })
    }

    /// The best move. The played one was valued from the position after it, so a move that looks better is too.
    fn best(&mut self, position: &Position, played: (Point, Worth)) -> (Point, Worth) {
        let (mut known, mut best, mover) = (vec![played], played, position.to_move());
        for _ in 0..MOST_CHECKS {
            let Some((point, first_look)) = self.best_other(position, &known) else { break };
            let is_lost = best.1.share == 0.0;
            let needs_check = first_look.plies_to_end.is_none() && (is_lost || first_look.share > best.1.share + NOISE);
            let worth = match position.play(point).ok().filter(|_| needs_check) {
                Some(next) if is_lost => self.after_rescue(&next, mover),
                Some(next) => self.after(&next, mover),
                None => None,
            };
            let worth = worth.unwrap_or(first_look);
            known.push((point, worth));
            if worth.is_better_than(best.1) {
                best = (point, worth);
            }
            if !needs_check || (worth.share > 0.0 && worth.share > first_look.share - NOISE) {
                break;
            }
        }
        best
    }
}

impl Review {
    /// Fails for a player that plays weakly on purpose.
    pub fn check_player(spec: &PlayerSpec) -> Result<(), String> {
        let is_weakened = spec.name() == "random" || spec.has("level");
        if is_weakened { Err(format!("{spec} does not look for the best move, so it cannot review")) } else { Ok(()) }
    }

    /// One of its moves, as the keys of `gomoku review --json`.
    pub fn describe(&self, reviewed: &ReviewedMove) -> Value {
        let &ReviewedMove { number, colour, point, value, plies_to_end, best, loss } = reviewed;
        json!({
            "number": number, "colour": colour.name(), "move": point.to_string(), "value": value,
            "plies_to_end": plies_to_end, "best": best.to_string(), "loss": loss,
            "lost_here": self.losing_move == Some(number),
        })
    }

    /// Lets the player search each position within its own limits. It fails if the record's moves cannot be played.
    pub fn of(record: &Record, player: &mut Player, seed: u64, watcher: &dyn Watcher) -> Result<Self, MoveError> {
        let (rule, count) = (record.rule.unwrap_or_default(), record.moves.len());
        let (mut moves, mut later) = (Vec::new(), None::<(Position, Worth)>);
        let mut reviewer = Reviewer { player, seed, watcher, nodes: 0 };
        for (index, &(point, _)) in record.moves.iter().enumerate().rev() {
            let position = record.position(index, rule)?;
            let (colour, next) = (position.to_move(), position.play(point)?);
            // A setup between two moves breaks the chain.
            let known = later.filter(|later| later.0 == next && next.outcome().is_none());
            let known = known.map(|later| later.1.a_ply_earlier());
            let Some(played) = known.or_else(|| reviewer.after(&next, colour)) else { break };
            let (best, worth) = reviewer.best(&position, (point, played));
            if watcher.should_stop() {
                break;
            }
            let value = if colour == Colour::Black { played.share } else { 1.0 - played.share };
            let (plies_to_end, loss) = (played.plies_to_end.map(|plies| plies - 1), worth.share - played.share);
            moves.push(ReviewedMove { number: index + 1, colour, point, value, plies_to_end, best, loss });
            later = Some((position, worth));
            watcher.progress(moves.len() as u64, count as u64);
        }
        moves.reverse();
        let losing_move = (moves.len() == count).then(|| losing_move(&moves)).flatten();
        Ok(Self { moves, losing_move })
    }
}

/// The last value decides who lost, as a record's result may come from the clock.
fn losing_move(moves: &[ReviewedMove]) -> Option<usize> {
    const HOPELESS: f64 = 0.1;
    const LEAST_LOSS: f64 = 0.05;
    /// A move from a worse position only hastens the end, so it is named only if there is no other.
    const PLAYABLE: f64 = 0.2;
    let share =
        |reviewed: &ReviewedMove, colour| if colour == Colour::Black { reviewed.value } else { 1.0 - reviewed.value };
    let loser =
        Colour::BOTH.into_iter().find(|&colour| moves.last().is_some_and(|last| share(last, colour) < HOPELESS))?;
    let own = Vec::from_iter(moves.iter().filter(|reviewed| reviewed.colour == loser));
    let before = |reviewed: &ReviewedMove| share(reviewed, loser) + reviewed.loss;
    let start = own.iter().rposition(|reviewed| before(reviewed) >= 0.5).unwrap_or(0);
    let rank = |reviewed: &ReviewedMove| (before(reviewed) >= PLAYABLE, reviewed.loss / before(reviewed));
    let mistakes = own[start..].iter().filter(|reviewed| reviewed.loss >= LEAST_LOSS);
    mistakes.max_by(|a, b| rank(a).partial_cmp(&rank(b)).expect("a loss is a number")).map(|worst| worst.number)
}
