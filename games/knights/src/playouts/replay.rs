//! The kernel's games again, from the same random bits, on the array reference.

use super::Tally;
use super::choice::DRAWS;
use crate::Position;
use crate::reference::Board;
use bitply_core::Rng;
use bitply_core::simd::Block;

/// What [`playouts`](super::playouts) must return.
pub(crate) fn replay(start: &Position, games: u32, rng: &mut Rng) -> Tally {
    let round = start.to_move().into_iter().flat_map(|mover| mover.round());
    let round = Vec::from_iter(round.filter(|&colour| start.scores()[colour as usize].is_none()));
    let (mut tally, mut streams) = (Tally::default(), Vec::new());
    for game in 0..games as usize {
        if game % Block::BITS == 0 {
            streams = (0..Block::WORDS).map(|_| rng.split()).collect();
        }
        let (mut stream, mut turns) = (streams[game % Block::BITS / 64].clone(), round.iter().cycle());
        let mut draw = || (0..DRAWS).map(|place| (stream.next_u64() >> (game % 64) & 1) << place).sum::<u64>();
        let mut board = Board::from(start);
        let moves = board.play_out(|mover, count| {
            // A knight that has left this game still has its turn in the others.
            while turns.next() != Some(&mover) {
                draw();
            }
            (draw() as usize * count) >> DRAWS
        });
        tally.add(moves, board.scores());
    }
    tally
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Colour, playouts};
    use bitply_core::simd::Isa;

    #[test]
    fn every_instruction_set_plays_the_games_of_the_reference() {
        for seed in 0..24 {
            let mut rng = Rng::new(seed);
            let mut position = Position::start(&mut rng);
            for ply in 0.. {
                let games = [1, 63, 64, 65, 257, 512, 700][rng.below(7) as usize];
                let expected = replay(&position, games, &mut rng.clone());
                for isa in Isa::available() {
                    assert_eq!(playouts(&position, games, isa, &mut rng.clone()), expected, "{position}, {isa}");
                }
                let Some(to) = position.random_move(&mut rng) else { break };
                position = if ply == 3 * seed { position.forfeit(Colour::Green) } else { position.after(to) };
            }
        }
    }
}
