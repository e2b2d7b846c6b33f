//! The results of `2048 run`, summed up as tables or JSON.

use crate::comparison::Differences;
use crate::output::{grouped, interval, row, table};
use bitply::arena::Results;
use bitply::arena::stats::{Summary, fraction_interval};
use bitply::game2048::Outcome;
use serde_json::{Map, Value, json};

/// Every player who finished a game.
pub struct Standings(Vec<Standing>);

struct Standing {
    player: String,
    score: Summary,
    mean_moves: f64,
    /// Each tile, and the games that reached it or more.
    reached: Vec<(u32, usize)>,
    differences: Differences,
}

impl Standings {
    pub fn of(results: &Results<Outcome>) -> Self {
        Self((0..results.players().len()).filter_map(|player| Standing::of(results, player)).collect())
    }

    pub fn json(&self) -> impl Iterator<Item = Value> {
        self.0.iter().map(Standing::json)
    }

    /// Scores, largest tiles and differences. `None` if no game was finished.
    pub fn tables(&self) -> Option<String> {
        let tables = [self.scores(), self.tiles(), self.differences()];
        let filled: Vec<String> = tables.iter().filter(|rows| rows.len() > 1).map(|rows| table(rows)).collect();
        (!filled.is_empty()).then(|| filled.join("\n\n"))
    }

    fn scores(&self) -> Vec<Vec<String>> {
        let rows = self.0.iter().map(|Standing { player, score, mean_moves, .. }| {
            let [games, mean, median, sd, moves] =
                [score.count as f64, score.mean, score.median, score.sd, *mean_moves].map(|number| grouped(number, 0));
            row![player, games, mean, interval(score.interval(), 0), median, sd, moves]
        });
        std::iter::once(row!["player", "games", "mean score", "95% interval", "median", "sd", "moves"])
            .chain(rows)
            .collect()
    }

    /// For each player, the tiles from the largest that it always reached to the largest that it ever did.
    fn tiles(&self) -> Vec<Vec<String>> {
        let mut rows = vec![row!["player", "tile", "reached", "95% interval"]];
        let percent = |fraction: f64| format!("{:.1}%", 100.0 * fraction);
        for Standing { player, score, reached, .. } in &self.0 {
            let always = reached.iter().rposition(|&(_, hits)| hits == score.count).unwrap_or(0);
            for (line, &(tile, hits)) in reached[always..].iter().filter(|&&(_, hits)| hits > 0).enumerate() {
                let interval = fraction_interval(hits, score.count).map(percent).join(" to ");
                let name = if line == 0 { player } else { "" };
                rows.push(row![name, tile, percent(hits as f64 / score.count as f64), interval]);
            }
        }
        rows
    }

    fn differences(&self) -> Vec<Vec<String>> {
        let rows = self.0.iter().flat_map(|standing| standing.differences.rows(&standing.player));
        std::iter::once(Differences::heading("mean score")).chain(rows).collect()
    }
}

impl Standing {
    fn of(results: &Results<Outcome>, player: usize) -> Option<Self> {
        let outcomes = || results.of(player).map(|(_, outcome)| outcome);
        let score = Summary::of(outcomes().map(|outcome| outcome.score.into()))?;
        let (mut moves, mut ended_on) = (0.0, [0; 32]);
        for outcome in outcomes() {
            moves += f64::from(outcome.moves);
            ended_on[outcome.largest_tile.max(1).ilog2() as usize] += 1;
        }
        let name = |player: usize| results.players()[player].to_string();
        Some(Self {
            player: name(player),
            score,
            mean_moves: moves / score.count as f64,
            reached: (1..=17).map(|exponent| (1 << exponent, ended_on[exponent..].iter().sum())).collect(),
            differences: Differences::of(results, player, name, |outcome| outcome.score.into()),
        })
    }

    fn json(&self) -> Value {
        let games = self.score.count;
        let by_tile = |value: &dyn Fn(usize) -> Value| {
            Map::from_iter(self.reached.iter().map(|&(tile, hits)| (tile.to_string(), value(hits))))
        };
        json!({
            "player": self.player,
            "games": games,
            "mean_score": self.score.mean,
            "sd_score": self.score.sd,
            "median_score": self.score.median,
            "mean_score_interval": self.score.interval(),
            "mean_moves": self.mean_moves,
            "reached": by_tile(&|hits| json!(hits as f64 / games as f64)),
            "reached_interval": by_tile(&|hits| json!(fraction_interval(hits, games))),
            "differences": self.differences.json(),
        })
    }
}
