//! What the training driver shows and saves of a learner.

use super::{Learner, Record, is_plausible};
use bitply_arena::{Output, grouped};
use bitply_learn::{Column, Snapshot};
use std::time::Duration;

impl Snapshot for Learner {
    const COLUMNS: &[Column] = &[
        Column::listed("games", 0),
        Column::listed("moves", 0),
        Column::drawn("mean_score", 1),
        Column::drawn("reached_2048", 3),
        Column::listed("reached_4096", 3),
        Column::listed("reached_8192", 3),
        Column::drawn("reached_16384", 3),
        Column::listed("reached_32768", 3),
        Column::listed("reached_65536", 3),
    ];
    const SAVE_INTERVAL: Duration = Duration::from_secs(30);

    fn seconds(&self) -> Option<f64> {
        Some(self.record.seconds)
    }

    fn row(&self) -> Vec<Option<f64>> {
        let record = &self.record;
        let totals = [Some(record.games as f64), Some(record.moves as f64), record.mean_score()];
        totals.into_iter().chain(Record::TILES.map(|tile| record.reached(tile))).collect()
    }

    fn summary(&self) -> String {
        let record = &self.record;
        let mut parts = vec![format!("{} games", grouped(record.games as f64, 0))];
        parts.extend(record.mean_score().map(|mean| format!("mean score {}", grouped(mean, 0))));
        let reached = |&tile: &u32| Some((tile, record.reached(tile).filter(|&share| share > 0.0)?));
        let rates = Vec::from_iter(Record::TILES.iter().filter_map(reached));
        let largest = &rates[rates.len().saturating_sub(3)..];
        parts.extend(largest.iter().map(|(tile, share)| format!("{tile} in {:.1}%", 100.0 * share)));
        parts.join(", ")
    }

    fn has_diverged(&self) -> bool {
        let open = self.network.open_stages * self.network.stage_size;
        !self.network.weights()[..open].iter().all(|weight| is_plausible(weight.get()))
            || !self.errors().iter().take(open).flat_map(|number| number.sums().get()).all(f32::is_finite)
    }

    fn save(&self, outputs: &[Output]) -> Result<(), bitply_arena::Error> {
        outputs[0].write(|out| self.write(out))
    }
}
