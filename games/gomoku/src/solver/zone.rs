//! The relevance zone of a VCF: the replies that may stop it.

use super::vcf::VcfSolver;
use crate::engine::are_in_line;
use crate::engine::board::Board;
use crate::engine::flags::{FIVE, FOUR, MAYBE_FOUL};
use crate::geometry::{Points, members};
use crate::{Colour, Point};
use bitply_core::BitGrid;

/// Plays a known VCF to its five, shows `watch` the board after each move, and takes the moves back.
fn play_out(board: &mut Board, vcf: &mut VcfSolver, attacker: Colour, mut watch: impl FnMut(&mut Board)) -> Vec<Point> {
    let mut line = Vec::new();
    while let Some(point) = match board.to_move == attacker {
        _ if board.has_ended() => None,
        true => vcf.known_win(board).map(|win| win.point),
        false => members(&board.candidates()).next(),
    } {
        board.play(point);
        line.push(point);
        watch(board);
    }
    line.iter().for_each(|_| board.undo());
    line
}

pub struct Replies {
    pub points: Points,
    /// A stone far from the win may stop it too, by closing a five or by changing what is forbidden.
    pub is_partial: bool,
}

/// The attacker is to move only because the defender has passed, and has a known VCF. A reply matters if it takes a
/// point of that VCF, or if it makes a four, at once or with the blocks that the VCF forces.
pub fn replies(board: &mut Board, vcf: &mut VcfSolver) -> Replies {
    let attacker = board.to_move;
    let mut replies = Replies { points: board.with(!attacker, FOUR), is_partial: board.rule.closed_five_fails() };
    let mut maybe_fouls = board.with(attacker, MAYBE_FOUL);
    let line = play_out(board, vcf, attacker, |board| {
        let (fives, last) = (board.with(attacker, FIVE), board.steps()[board.depth - 1].point);
        if board.to_move == attacker {
            replies.points |= board.with(!attacker, FOUR | FIVE);
            maybe_fouls = board.with(attacker, MAYBE_FOUL);
        } else if !board.has_ended() {
            replies.points |= fives;
            replies.is_partial |= maybe_fouls.contains(last.cell());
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
