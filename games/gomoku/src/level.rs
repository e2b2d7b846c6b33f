//! Opponents of limited strength. They err in the ways that people do: they overlook stones, look few moves ahead, and
//! take a natural move that is not the best. They never play at random, and never miss a five of their own.

use crate::{Engine, Point, Position};
use bitply_core::Rng;
use bitply_search::{Analysis, Budget, MoveValue, Observer, Score, Search};

/// A search chooses among so many moves.
const LINES: usize = 4;

#[derive(Clone, Copy)]
struct Skill {
    /// How far it searches. With 0 it plays by the policy alone.
    depth: u32,
    /// A move is e times less likely for each so many logits that it is worse, by the search or by the policy.
    temperature: f64,
    /// The chance, for each of the opponent's stones, that it is overlooked in a move.
    oversight: f64,
}

const SKILLS: [Skill; Handicapped::MOST_LEVEL] = [
    Skill { depth: 0, temperature: 2.0, oversight: 0.16 },
    Skill { depth: 0, temperature: 1.6, oversight: 0.09 },
    Skill { depth: 0, temperature: 1.3, oversight: 0.05 },
    Skill { depth: 0, temperature: 1.0, oversight: 0.025 },
    Skill { depth: 0, temperature: 0.6, oversight: 0.012 },
    Skill { depth: 1, temperature: 0.7, oversight: 0.008 },
    Skill { depth: 2, temperature: 0.4, oversight: 0.003 },
    Skill { depth: 4, temperature: 0.25, oversight: 0.0 },
    Skill { depth: 8, temperature: 0.12, oversight: 0.0 },
    Skill { depth: 14, temperature: 0.04, oversight: 0.0 },
];

pub(crate) struct Handicapped {
    pub engine: Engine,
    skill: Skill,
    /// The move that it chose, which is all that it reports.
    chosen: Vec<MoveValue<Point>>,
}

impl Handicapped {
    pub const MOST_LEVEL: usize = 10;

    /// The level is from 1.
    pub fn new(engine: Engine, level: usize) -> Self {
        Self { engine, skill: SKILLS[level - 1], chosen: Vec::new() }
    }

    /// One of the moves that are allowed in `position`, by what `seen` shows. Also the value, the nodes and the depth.
    fn choose_by(
        &mut self,
        position: &Position,
        seen: &Position,
        mut budget: Budget,
        rng: &mut Rng,
        observer: &Observer<Point>,
    ) -> Option<(Point, f64, u64, u32)> {
        let Skill { depth, temperature, .. } = self.skill;
        budget.depth = Some(budget.depth.map_or(depth, |most| most.min(depth)));
        budget.lines = LINES;
        if depth == 0 {
            budget.count = Some(1);
        }
        let analysis = self.engine.analyze(seen, budget, rng, Observer::until(observer.should_stop()))?;
        let (value, nodes, depth_done) = (analysis.score().expectation(), analysis.nodes, analysis.depth);
        let logit = |entry: &MoveValue<Point>| {
            // A quicker win or a slower loss is better by a logit for each move.
            let score = entry.score.unwrap_or(Score::DRAW);
            let per_point = if score.plies_to_end().is_some() { 0.5 } else { 1.0 / Score::POINTS_PER_LOGIT };
            (entry.mv, f64::from(score.points()) * f64::from(per_point))
        };
        let mut logits = Vec::from_iter(analysis.moves.iter().map(logit));
        if depth == 0 {
            logits = self.engine.priors().into_iter().map(|(point, share)| (point, f64::from(share.ln()))).collect();
        }
        let allowed = Vec::from_iter(position.moves());
        // Adding Gumbel noise and taking the highest draws from the softmax.
        let noisy = logits.into_iter().filter(|entry| allowed.contains(&entry.0));
        let noisy = noisy.map(|(point, logit)| (point, logit - temperature * (-rng.unit().ln()).ln()));
        Some((noisy.max_by(|a, b| a.1.total_cmp(&b.1))?.0, value, nodes, depth_done))
    }
}

impl Search for Handicapped {
    type Position = Position;
    type Move = Point;

    fn analyze(
        &mut self,
        position: &Position,
        budget: Budget,
        rng: &mut Rng,
        observer: Observer<'_, Point>,
    ) -> Option<Analysis<'_, Point>> {
        let (own, oversight) = (position.to_move(), self.skill.oversight);
        let makes_five =
            |point| position.play(point).is_ok_and(|next| next.outcome() == Some(crate::Outcome::Five(own)));
        let (best, value, nodes, depth) = match position.moves().find(|&point| makes_five(point)) {
            Some(five) => (five, 1.0, 0, 0),
            None => {
                position.moves().next()?;
                let stones = position.stones().filter(|stone| stone.1 == own || rng.unit() >= oversight);
                let seen = Position::set_up(position.size(), position.rule(), stones, own).unwrap_or(*position);
                // If it wants to play where an overlooked stone is, it notices that, and looks again.
                let choice = self.choose_by(position, &seen, budget, rng, &observer);
                choice.or_else(|| self.choose_by(position, position, budget, rng, &observer))?
            }
        };
        self.chosen = vec![MoveValue::new(best, Some(value))];
        Some(Analysis::new(best, &self.chosen, nodes, depth))
    }

    fn clear(&mut self) {
        self.engine.clear();
    }
}
