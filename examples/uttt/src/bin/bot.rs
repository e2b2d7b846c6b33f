//! The CodinGame bot. Each turn it reads the opponent's `row column`, the number of legal moves and each of those.
//!
//! It is alpha-beta on the network that `uttt learn` made. An argument gives it that many milliseconds for every move,
//! in place of the contest's clocks.

use bitply_core::Rng;
use bitply_nn::nnue::NnueEvaluator;
use bitply_search::{AlphaBetaConfig, Budget, Game, GameAlphaBeta, Observer, Search};
use std::error::Error;
use std::time::Duration;
use uttt::{Move, Position, Uttt};

/// The contest allows 1,000 and 100.
const FIRST_MS: u64 = 850;
const LATER_MS: u64 = 88;
static WEIGHTS: &[u8] = include_bytes!("../../weights.nnue");

fn main() -> Result<(), Box<dyn Error>> {
    let own_ms = std::env::args().nth(1).map(|ms| ms.parse::<u64>()).transpose()?;
    let network = NnueEvaluator::from_bytes(&Uttt, &Position::START, WEIGHTS)?;
    let mut search = GameAlphaBeta::new(Uttt, network, Position::START, AlphaBetaConfig::default())?;
    let (mut position, mut rng, mut ms) = (Position::START, Rng::new(0), FIRST_MS);
    let mut lines = std::io::stdin().lines();
    while let Some(line) = lines.next().transpose()? {
        let words = Vec::from_iter(line.split_whitespace());
        if words != ["-1", "-1"] {
            let mut played = None;
            Uttt.moves(&position, |mv: Move| {
                if words == [mv.row().to_string(), mv.column().to_string()] {
                    played = Some(mv);
                }
            });
            position = Uttt.play(&position, played.ok_or(format!("{line:?} is no legal move"))?);
        }
        let legal: usize = lines.next().ok_or("the number of moves is missing")??.trim().parse()?;
        lines.by_ref().take(legal).for_each(drop);

        let budget = Budget::time(Duration::from_millis(own_ms.unwrap_or(ms)));
        let best = search.analyze(&position, budget, &mut rng, Observer::default()).ok_or("the game is over")?.best;
        println!("{} {}", best.row(), best.column());
        position = Uttt.play(&position, best);
        ms = LATER_MS;
    }
    Ok(())
}
