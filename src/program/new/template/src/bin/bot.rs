//! The contest's bot, which `bitply bundle .` turns into one file. Change its input and output to the contest's.
//!
//! Each turn it reads a line with the opponent's move, or `-` if it moves first, and answers with its own move.

use bitply_core::Rng;
use bitply_nn::nnue::NnueEvaluator;
use bitply_search::{AlphaBetaConfig, Budget, Evaluator, Game, GameAlphaBeta, Observer, Search};
use std::error::Error;
use std::io::{Write, stdin, stdout};
use std::time::Duration;

use my_game::{Evaluation, Move, MyGame, Position};

/// Leaves a margin within the usual limit of 100 ms.
const TURN_TIME: Duration = Duration::from_millis(85);
/// Empty until `learn --out weights.nnue` has filled it.
static WEIGHTS: &[u8] = include_bytes!("../../weights.nnue");

fn main() -> Result<(), Box<dyn Error>> {
    if WEIGHTS.is_empty() {
        play(Evaluation, AlphaBetaConfig::full_width())
    } else {
        play(NnueEvaluator::from_bytes(&MyGame, &Position::start(), WEIGHTS)?, AlphaBetaConfig::default())
    }
}

fn play(evaluator: impl Evaluator<MyGame> + Clone + Send, config: AlphaBetaConfig) -> Result<(), Box<dyn Error>> {
    let mut position = Position::start();
    let mut search = GameAlphaBeta::new(MyGame, evaluator, position, config)?;
    let mut rng = Rng::new(0);
    for line in stdin().lines() {
        match line?.trim() {
            "" => continue,
            "-" => {}
            text => position = MyGame.play(&position, read_move(&position, text)?),
        }
        let analysis = search.analyze(&position, Budget::time(TURN_TIME), &mut rng, Observer::default());
        let Some(analysis) = analysis else { break };
        writeln!(stdout(), "{}", analysis.best)?;
        position = MyGame.play(&position, analysis.best);
    }
    Ok(())
}

fn read_move(position: &Position, text: &str) -> Result<Move, String> {
    let mut legal = Vec::new();
    MyGame.moves(position, |mv| legal.push(mv));
    let found = legal.into_iter().find(|mv| mv.to_string().eq_ignore_ascii_case(text));
    found.ok_or_else(|| format!("{text} is not a legal move"))
}
