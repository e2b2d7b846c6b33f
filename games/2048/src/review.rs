//! Grading the moves of a game, by endgame tables where they apply and by a search elsewhere.

use crate::tables::{self, Probe, Tables};
use crate::{Board, Game2048, Heuristic, Move, Player, slide_values};
use bitply_arena::{PlayerError, PlayerSpec, Watcher};
use bitply_search::Evaluator;
use std::sync::Arc;

/// The least ratio of each grade. They are the cuts that players of endgame tables know.
pub const GRADES: [(&str, f64); 6] =
    [("best", 0.999), ("excellent", 0.99), ("good", 0.975), ("inaccuracy", 0.9), ("mistake", 0.75), ("blunder", 0.0)];

/// What a [`Reviewer`] thinks of one move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Graded {
    /// The best move, which is the one played if none is better.
    pub best: Move,
    /// How much of the best move's prospects the one played keeps, from 0 to 1.
    pub ratio: f64,
    /// The table that gave it, if one did.
    pub probe: Option<Probe>,
}

impl Graded {
    /// The first of [`GRADES`] that the ratio reaches.
    pub fn grade(&self) -> &'static str {
        GRADES.into_iter().find(|&(_, least)| self.ratio >= least).unwrap_or(GRADES[5]).0
    }

    /// `stake` is what is lost with the game, given the best move's value.
    fn new(values: [Option<f64>; 4], played: Move, stake: impl Fn(f64) -> f64) -> Option<Self> {
        let own = values[played as usize]?;
        let valued = Move::ALL.into_iter().filter_map(|mv| Some((mv, values[mv as usize]?)));
        let (best, most) = valued.fold((played, own), |best, next| if next.1 > best.1 { next } else { best });
        let ratio = if best == played { 1.0 } else { (1.0 - (most - own) / stake(most)).clamp(0.0, 1.0) };
        Some(Self { best, ratio, probe: None })
    }
}

/// Grades moves by one of the players that value them all alike: `tables`, `expectimax`, `ntuple` or `montecarlo`.
pub struct Reviewer {
    game: Game2048,
    player: Player,
    tables: Option<Arc<Tables>>,
    /// If the player's values are on its scale, and are not points.
    heuristic: Option<Heuristic>,
}

impl Reviewer {
    /// Makes the player, and opens its tables.
    pub fn new(game: &Game2048, spec: &PlayerSpec) -> Result<Self, PlayerError> {
        let (player, tables, heuristic) = match spec.name() {
            "tables" => {
                let (player, tables) = tables::player::new(game, spec, false)?;
                (player, Some(tables), Some(Heuristic::for_tables()))
            }
            "expectimax" => (Player::new(game, spec)?, None, Some(Heuristic::new())),
            "ntuple" | "montecarlo" => (Player::new(game, spec)?, None, None),
            _ => return Err(spec.error("it cannot grade moves; tables, expectimax, ntuple and montecarlo can")),
        };
        Ok(Self { game: *game, player, tables, heuristic })
    }

    /// `None` if the move is illegal, or the watcher says stop.
    pub fn grade(&mut self, board: Board, played: Move, seed: u64, watcher: &dyn Watcher) -> Option<Graded> {
        // Small walls are worth little, so only a search can say what shifting them costs.
        let is_fair = |probe: &Probe| probe.is_exact() || probe.chance(played) != Some(0.0);
        let by_table = self.tables.as_ref().and_then(|tables| tables.probe(board)).filter(is_fair).and_then(|probe| {
            Some(Graded {
                probe: Some(probe),
                ..Graded::new(Move::ALL.map(|mv| probe.most_chance(mv)), played, f64::abs)?
            })
        });
        let graded = by_table.or_else(|| {
            self.player.new_game();
            let values = slide_values(&self.player.analyze_seeded(&board.into(), 4, seed, watcher)?);
            let loss = self.heuristic.map_or(0.0, |mut heuristic| {
                heuristic.reset(&self.game, &board.into());
                heuristic.loss()
            });
            Graded::new(values, played, |most| most.abs() + loss)
        });
        graded.filter(|_| !watcher.should_stop())
    }
}
