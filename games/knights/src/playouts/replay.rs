//! The kernel's games again, from the same random bits, on the array reference.

use super::{Policy, Tally};
use crate::Position;
use crate::reference::Board;
use bitply_core::Rng;
use bitply_core::simd::Block;

impl Tally {
    /// Counts a finished game.
    pub(crate) fn add(&mut self, moves: u64, scores: [Option<i8>; 3]) {
        self.moves += moves;
        for (player, score) in scores.into_iter().enumerate() {
            self.wins[player] += u64::from(scores.iter().all(|&other| other <= score));
            self.scores[player] += score.map_or(0, i64::from);
        }
    }
}

/// What [`playouts_by`](super::playouts_by) must return.
pub(crate) fn replay(policy: Policy, start: &Position, games: u32, rng: &mut Rng) -> Tally {
    let round = start.to_move().into_iter().flat_map(|mover| mover.round());
    let round = Vec::from_iter(round.filter(|&colour| start.scores()[colour as usize].is_none()));
    let (mut tally, mut streams) = (Tally::default(), Vec::new());
    for game in 0..games as usize {
        if game % Block::BITS == 0 {
            streams = (0..Block::WORDS).map(|_| rng.split()).collect();
        }
        let (mut stream, mut turns) = (streams[game % Block::BITS / 64].clone(), round.iter().cycle());
        let mut draw = || (0..policy.draws()).map(|place| (stream.next_u64() >> (game % 64) & 1) << place).sum::<u64>();
        let (mut board, mut moves) = (Board::from(start), 0);
        while let Some(mover) = board.to_move() {
            // A knight that has left this game still has its turn in the others.
            while turns.next() != Some(&mover) {
                draw();
            }
            let mut choices = board.moves();
            if policy == Policy::Heavy {
                let most = choices.iter().map(|&to| board.onward_jumps(to).min(4)).max();
                choices.retain(|&to| Some(board.onward_jumps(to)) >= most);
            }
            board.play(choices[(draw() as usize * choices.len()) >> policy.draws()]);
            moves += 1;
        }
        tally.add(moves, board.scores());
    }
    tally
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Colour;
    use crate::playouts::playouts_by;
    use bitply_core::simd::Isa;

    #[test]
    fn every_instruction_set_plays_the_games_of_the_reference() {
        for seed in 0..16 {
            let mut rng = Rng::new(seed);
            let mut position = Position::start(&mut rng);
            for ply in 0.. {
                let games = [1, 63, 64, 65, 257, 512, 700][rng.below(7) as usize];
                let policy = [Policy::Random, Policy::Heavy][rng.below(2) as usize];
                let expected = replay(policy, &position, games, &mut rng.clone());
                for isa in Isa::available() {
                    let found = playouts_by(policy, &position, games, isa, &mut rng.clone());
                    assert_eq!(found, expected, "{position}, {policy:?}, {isa}");
                }
                let Some(to) = position.random_move(&mut rng) else { break };
                position = if ply == 3 * seed { position.forfeit(Colour::Green) } else { position.after(to) };
            }
        }
    }
}
