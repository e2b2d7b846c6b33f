//! What a proof leaves: the winner's move in each of its positions, and its longest line.

use super::vcf::{ANY_PLIES, Fours, VcfSolver};
use super::vct::Prover;
use crate::engine::board::Board;
use crate::engine::vcf::Win;
use crate::geometry::members;
use crate::{Point, Position};
use bitply_core::simd::Isa;
use bitply_search::KeyMap;

/// The moves of a proof, by which the winner can play it out against any defence.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Strategy {
    /// The wins by a VCF, and the others.
    wins: [KeyMap<Win>; 2],
}

impl std::fmt::Debug for Strategy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Strategy").finish_non_exhaustive()
    }
}

impl Strategy {
    /// A winning move for the side to move. Follow these from a position that was proven won, and there always is one.
    pub fn winning_move(&self, position: &Position) -> Option<Point> {
        let mut board = position.outcome().is_none().then(|| Board::new(position, Isa::best()))?;
        let known = self.wins.iter().filter_map(|wins| wins.get(&board.key).copied()).min_by_key(|win| win.plies);
        // A reply that does nothing against a threat is not stored. The threat's VCF is found again.
        let by_fours = |plies| VcfSolver::new(None, u64::MAX).win(&mut board, Fours::All, plies, u64::MAX);
        Some(known.or_else(|| (1..10).map(|power| (1 << power).min(ANY_PLIES)).find_map(by_fours))?.point)
    }
}

/// For each position of the defender's, its longest defence and the plies of that.
type Defences = KeyMap<(u32, Point)>;

impl Prover {
    pub fn into_strategy(self) -> Strategy {
        Strategy { wins: [self.vcf.wins, self.wins] }
    }

    /// The plies of the longest defence to the known win from here. Stored plies are only upper bounds, as a later search
    /// may have shortened the play that follows.
    fn measure(&mut self, defences: &mut Defences) -> u32 {
        let Some(win) = self.known_win().filter(|win| win.plies > 1) else { return 1 };
        self.state.board.play(win.point);
        let board = &mut self.state.board;
        if !defences.contains_key(&board.key) {
            let (key, candidates) = (board.key, board.candidates());
            let is_in_proof = |key| {
                let known = [&self.vcf.wins, &self.wins].into_iter().filter_map(|wins| wins.get(&key));
                known.map(|next| next.plies).min().is_some_and(|plies| plies < win.plies)
            };
            let mut replies =
                Vec::from_iter(members(&board.empty).filter(|&point| is_in_proof(board.key_after(point))));
            // An immediate win is not stored. If no reply has a stored win, any one that loses stands for them all.
            let others = members(&candidates).chain(members(&board.empty)).filter(|point| !replies.contains(point));
            let others = Vec::from_iter(others.take(if replies.is_empty() { usize::MAX } else { 0 }));
            replies.extend(others.iter().copied().find(|&point| self.is_won_after(point)).or(others.first().copied()));
            let mut longest = (0, replies[0]);
            for reply in replies {
                // A forbidden reply ends the game.
                let goes_on = self.state.board.allows(reply);
                self.state.board.play(reply);
                let plies = 1 + if goes_on { self.measure(defences) } else { 0 };
                self.state.board.undo();
                longest = if plies > longest.0 { (plies, reply) } else { longest };
            }
            defences.insert(key, longest);
        }
        let plies = 1 + defences[&self.state.board.key].0;
        self.state.board.undo();
        plies
    }

    fn is_won_after(&mut self, reply: Point) -> bool {
        if !self.state.board.allows(reply) {
            return false;
        }
        self.state.board.play(reply);
        let is_won = self.known_win().is_some();
        self.state.board.undo();
        is_won
    }

    /// The known win against its longest defence, to the end of the game.
    pub fn line(&mut self, root: &Position) -> Vec<Point> {
        let (mut defences, mut line, mut position) = (Defences::default(), Vec::new(), *root);
        self.measure(&mut defences);
        while position.outcome().is_none() {
            let defence = defences.get(&self.state.board.key).map(|defence| defence.1);
            let Some(point) = defence.or_else(|| Some(self.known_win()?.point)) else { break };
            position = position.play_unchecked(point, self.state.board.isa);
            self.state.board.play(point);
            line.push(point);
        }
        line.iter().for_each(|_| self.state.board.undo());
        line
    }
}
