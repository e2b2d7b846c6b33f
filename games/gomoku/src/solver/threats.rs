//! The moves that may make a threat, and those that may answer one.

use crate::engine::are_in_line;
use crate::engine::board::Board;
use crate::engine::flags::{FIVE, FOUR, MAYBE_FOUL, WIN};
use crate::engine::fours::AllFours;
use crate::geometry::{Points, members};
use crate::rules::patterns::class;
use crate::{Colour, Point};
use bitply_core::BitGrid;

/// The moves that make an open two or more, each with a guess at how hard a win by it is to prove.
pub fn attacks(board: &mut Board) -> Vec<(Point, u32)> {
    let attacker = board.to_move;
    if board.has(!attacker, FIVE) {
        return members(&board.blocks()).map(|point| (point, 1)).collect();
    }
    let points = if board.has(!attacker, WIN) { board.defences() } else { board.allowed(board.empty) };
    let guess = |point: Point| {
        let promise = board.classes(point, attacker).map(|class| match class {
            class::OPEN_THREE => 5,
            class::FOUR => 3,
            class::THREE | class::OPEN_TWO => 2,
            _ => 0,
        });
        let promise: u32 = promise.iter().sum();
        (promise > 0).then(|| (point, 11_u32.saturating_sub(promise).max(1)))
    };
    members(&points).filter_map(guess).collect()
}

/// Follows a win by fours that has been found to its five, shows `watch` the board after each move, and takes it back.
pub fn play_out(
    board: &mut Board,
    fours: &mut AllFours,
    attacker: Colour,
    mut watch: impl FnMut(&mut Board),
) -> Vec<Point> {
    let mut line = Vec::new();
    while let Some(point) = match board.to_move == attacker {
        _ if board.has_ended() => None,
        true => fours.known_win(board).map(|win| win.point),
        false => members(&board.candidates()).next(),
    } {
        board.play(point);
        line.push(point);
        watch(board);
    }
    line.iter().for_each(|_| board.undo());
    line
}

/// The replies that may stop a win by fours.
pub struct Replies {
    pub points: Points,
    /// A stone far from the win may stop it too, by closing a five or by changing what is forbidden.
    pub is_partial: bool,
}

/// The attacker is to move only because the defender has passed, and has a known win by fours. A reply matters
/// if it takes a point of that win, or if it makes a four, at once or with the blocks that the win forces.
pub fn replies(board: &mut Board, fours: &mut AllFours) -> Replies {
    let attacker = board.to_move;
    let mut replies = Replies { points: board.with(!attacker, FOUR), is_partial: board.rule.closed_five_fails() };
    let mut doubtful = board.with(attacker, MAYBE_FOUL);
    let line = play_out(board, fours, attacker, |board| {
        let (fives, last) = (board.with(attacker, FIVE), board.steps()[board.depth - 1].point);
        if board.to_move == attacker {
            replies.points |= board.with(!attacker, FOUR | FIVE);
            doubtful = board.with(attacker, MAYBE_FOUL);
        } else if !board.has_ended() {
            replies.points |= fives;
            replies.is_partial |= doubtful.contains(last.cell());
            for foul in members(&(fives - board.allowed(fives))) {
                replies.points |= members(&board.empty)
                    .filter(|&point| are_in_line(point, foul))
                    .map(Point::cell)
                    .collect::<Points>();
                replies.is_partial = true;
            }
        }
    });
    replies.points |= line.into_iter().map(Point::cell).collect::<Points>();
    replies
}
