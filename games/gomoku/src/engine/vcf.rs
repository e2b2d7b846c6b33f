//! Victory by continuous fours (VCF): the steps of a depth-first search in which every reply is forced, and the quick
//! search that the engines run at each position.

use super::board::Board;
use super::flags::{FIVE, FOUL, FOUR, FOUR_PLUS, FOUR_THREE, MAYBE_FOUL, WIN};
use super::replies::are_in_line;
use crate::Point;
use crate::geometry::{Points, members};

/// The quick search tries at most so many fours in one position.
const MOST_FOURS: usize = 16;

/// The first move of a win, and the most plies until the five.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Win {
    pub point: Point,
    pub plies: u32,
}

/// A win or a failure that needs no search, or else the fours to try. Some of them may be forbidden.
#[inline(always)]
pub fn win_or_fours(board: &mut Board) -> Result<Option<Win>, Points> {
    let attacker = board.to_move;
    let first = |flag, plies| members(&board.with(attacker, flag)).next().map(|point| Win { point, plies });
    if board.has(attacker, FIVE) {
        Ok(first(FIVE, 1))
    } else if board.has(!attacker, FIVE) {
        match board.only_block() {
            Some(block) if !board.has_at(block, attacker, FOUR) => Ok(None),
            _ => Err(board.blocks() & board.with(attacker, FOUR)),
        }
    } else if board.has(attacker, WIN) {
        Ok(first(WIN, 3))
    } else if board.has(attacker, FOUR) {
        Err(board.with(attacker, FOUR))
    } else {
        Ok(None)
    }
}

/// Plays a four, and wins if it is allowed and `go_on` wins after every block.
#[inline(always)]
pub fn try_four(board: &mut Board, point: Point, mut go_on: impl FnMut(&mut Board) -> Option<Win>) -> Option<Win> {
    if !board.allows(point) {
        return None;
    }
    let mut plies_after = |board: &mut Board, block: Point| {
        board.play(block);
        let win = go_on(board);
        board.undo();
        Some(win?.plies + 2)
    };
    board.play(point);
    let plies = match board.only_block() {
        Some(block) => plies_after(board, block),
        None => members(&board.blocks()).try_fold(3, |plies, block| Some(plies_after(board, block)?.max(plies))),
    };
    board.undo();
    Some(Win { point, plies: plies? })
}

/// A fast, incomplete VCF search, in which each four is in line with the one before. It tries at most `budget` fours.
#[inline(always)]
pub fn quick_vcf(board: &mut Board, mut budget: u32) -> Option<Win> {
    board.has(board.to_move, FIVE | FOUR).then(|| chain(board, None, &mut budget))?
}

fn chain(board: &mut Board, last: Option<Point>, budget: &mut u32) -> Option<Win> {
    let fours = match win_or_fours(board) {
        Ok(win) => return win,
        Err(fours) => fours,
    };
    let (attacker, is_forced) = (board.to_move, board.has(!board.to_move, FIVE));
    // Any four can go on to win if its block may be forbidden.
    let promising = if board.has(!attacker, FOUL | MAYBE_FOUL) { FOUR } else { FOUR_PLUS };
    let (mut tries, mut count) = ([board.size.centre(); MOST_FOURS], 0);
    for point in members(&fours).filter(|&point| is_forced || last.is_none_or(|last| are_in_line(point, last))) {
        let flags = board.all_flags(point, attacker);
        if flags & FOUR_THREE != 0 && !board.has(!attacker, FOUR) {
            // No block can make a four, so the three becomes an open four.
            return Some(Win { point, plies: 5 });
        } else if (is_forced || flags & promising != 0) && count < MOST_FOURS {
            tries[count] = point;
            count += 1;
        }
    }
    tries[..count].iter().find_map(|&point| {
        *budget = budget.checked_sub(1)?;
        try_four(board, point, |board| chain(board, Some(point), budget))
    })
}
