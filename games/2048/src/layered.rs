//! Optimal play by backward induction over the boards that can be reached. The sum of the tiles only grows, so the
//! boards of one sum depend only on those of the next two.

use crate::Move;
use bitply_arena::Watcher;

/// A variant of 2048 on boards of four bits a cell.
pub(crate) trait Process {
    /// Half the sum of the tiles. A slide keeps it, and a new tile adds 1 or 2.
    fn layer(&self, board: u64) -> usize;

    /// The same for all boards that are equivalent, and one of them.
    fn key(&self, board: u64) -> u64;

    /// The afterstate and the reward, or `None` if the move is not allowed.
    fn slide(&self, board: u64, mv: Move) -> Option<(u64, u32)>;

    /// The lowest bit of each cell that may get a new tile. An afterstate without any ends the game.
    fn spawn_cells(&self, afterstate: u64) -> u64;
}

/// Each board that a new tile on one of these cells can make, with its probability and the layers that it adds.
#[inline]
pub(crate) fn spawns(board: u64, mut cells: u64) -> impl Iterator<Item = (u64, f64, usize)> {
    let each_cell = 1.0 / f64::from(cells.count_ones());
    let twos = std::iter::from_fn(move || {
        let two = (cells != 0).then_some(cells & cells.wrapping_neg())?;
        cells ^= two;
        Some(two)
    });
    twos.flat_map(move |two| [(board | two, 0.9 * each_cell, 1), (board | two << 1, 0.1 * each_cell, 2)])
}

/// The keys of one layer, sorted.
#[derive(Clone, Debug, Default)]
struct Layer {
    keys: Vec<u64>,
    values: Vec<f64>,
}

impl Layer {
    #[inline]
    fn value(&self, key: u64) -> Option<f64> {
        self.keys.binary_search(&key).ok().map(|place| self.values[place])
    }
}

fn sort_out(keys: &mut Vec<u64>) {
    keys.sort_unstable();
    keys.dedup();
    keys.shrink_to_fit();
}

const LISTED: &str = "every board that follows a listed one is listed";

/// The mean reward still to come, for every board with the player to move.
#[derive(Clone, Debug)]
pub(crate) struct Solved<P> {
    pub process: P,
    layers: Vec<Layer>,
}

impl<P: Process> Solved<P> {
    /// Progress is measured against `expected_layers`. `None` if the watcher stops it.
    pub fn new(
        process: P,
        starts: impl Iterator<Item = u64>,
        expected_layers: u64,
        watcher: &dyn Watcher,
    ) -> Option<Self> {
        let mut solved = Self { process, layers: Vec::new() };
        starts.for_each(|board| solved.list(solved.process.layer(board), board));
        let goes_on = |done: usize| {
            watcher.progress((done as u64).min(2 * expected_layers - 1), 2 * expected_layers);
            (!watcher.should_stop()).then_some(())
        };
        let mut count = 0;
        while count < solved.layers.len() {
            solved.expand(count);
            count += 1;
            goes_on(count)?;
        }
        for layer in (0..count).rev() {
            solved.layers[layer].values = solved.values_of(layer);
            goes_on(2 * count - layer)?;
        }
        Some(solved)
    }

    /// The key of every board that can be reached with the player to move.
    pub fn keys(&self) -> impl Iterator<Item = u64> {
        self.layers.iter().flat_map(|layer| &layer.keys).copied()
    }

    /// `None` for a board that cannot be reached.
    pub fn value(&self, board: u64) -> Option<f64> {
        self.layers.get(self.process.layer(board))?.value(self.process.key(board))
    }

    /// Each allowed move's reward and the mean after it, in the order of [`Move::ALL`].
    pub fn move_values(&self, board: u64) -> Option<[Option<f64>; 4]> {
        let layer = self.process.layer(board);
        let value = |(after, reward): (u64, u32)| f64::from(reward) + self.afterstate_value(after, layer);
        self.value(board).map(|_| Move::ALL.map(|mv| self.process.slide(board, mv).map(value)))
    }

    fn list(&mut self, layer: usize, board: u64) {
        self.layers.resize_with(self.layers.len().max(layer + 1), Layer::default);
        self.layers[layer].keys.push(self.process.key(board));
    }

    /// The afterstates without duplicates, so that each is expanded only once.
    fn afterstate_keys(&self, layer: usize) -> Vec<u64> {
        let (process, mut keys) = (&self.process, Vec::new());
        for &board in &self.layers[layer].keys {
            keys.extend(Move::ALL.into_iter().filter_map(|mv| Some(process.key(process.slide(board, mv)?.0))));
        }
        sort_out(&mut keys);
        keys
    }

    /// Adds what follows from a layer, which is now whole, to the next two.
    fn expand(&mut self, layer: usize) {
        sort_out(&mut self.layers[layer].keys);
        for after in self.afterstate_keys(layer) {
            spawns(after, self.process.spawn_cells(after))
                .for_each(|(next, _, growth)| self.list(layer + growth, next));
        }
    }

    fn values_of(&self, layer: usize) -> Vec<f64> {
        let (process, keys) = (&self.process, self.afterstate_keys(layer));
        let slid = Layer { values: keys.iter().map(|&after| self.afterstate_value(after, layer)).collect(), keys };
        let value = |(after, reward): (u64, u32)| f64::from(reward) + slid.value(process.key(after)).expect(LISTED);
        let best = |&board: &u64| {
            Move::ALL.into_iter().filter_map(|mv| process.slide(board, mv)).map(value).fold(0.0, f64::max)
        };
        self.layers[layer].keys.iter().map(best).collect()
    }

    #[inline]
    fn afterstate_value(&self, after: u64, layer: usize) -> f64 {
        let value = |next, growth: usize| self.layers[layer + growth].value(self.process.key(next)).expect(LISTED);
        spawns(after, self.process.spawn_cells(after)).map(|(next, chance, growth)| chance * value(next, growth)).sum()
    }
}
