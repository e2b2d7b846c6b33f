//! What a row or a column is worth. The weights were fitted by an evolution strategy to the score of expectimax at
//! depth 3.

/// A tile's worth is its value times a root of its exponent, so a merge always gains.
pub(super) type Worths = [f64; 32];

pub(super) fn worths() -> Worths {
    std::array::from_fn(|exponent| (15.0 * exponent as f64).sqrt() * f64::from(1_u32 << exponent))
}

/// All but `empty` multiply tiles' worths. A line's places count from the corner.
pub(super) struct LineWeights {
    /// For the tile at each place.
    places: [f64; 4],
    /// Monotonicity penalty: on the rise from each place to the next.
    rises: [f64; 3],
    /// The share of that which counts for a rise from an empty cell.
    rise_from_gap: f64,
    /// Penalty on a tile that a larger one shuts in.
    trapped: f64,
    /// For a tile whose neighbour is equal.
    pair: f64,
    /// For each empty cell, in points.
    empty: f64,
}

pub(super) struct Weights {
    /// For the lines along the corner's long side, and along its short one.
    pub lines: [LineWeights; 2],
    /// The penalty for a lost game, in points and in worths of the largest tile.
    pub loss: f64,
    pub loss_per_largest: f64,
    /// A board that is worth less than this share of its largest tile has lost its corner.
    pub collapse: f64,
}

/// For play by search alone.
pub(super) const ALONE: Weights = Weights {
    lines: [
        LineWeights {
            places: [2.03, 2.59, 1.89, 0.66],
            rises: [7.5, 4.1, 2.1],
            rise_from_gap: 0.67,
            trapped: 0.47,
            pair: 1.05,
            empty: 11.0,
        },
        LineWeights {
            places: [5.35, 2.34, 1.28, 0.51],
            rises: [1.4, 7.7, 5.7],
            rise_from_gap: 0.67,
            trapped: 1.77,
            pair: 3.9,
            empty: 13.0,
        },
    ],
    loss: 290_000.0,
    loss_per_largest: 0.0,
    collapse: 0.64,
};

/// For play between endgame tables, whose corner is three wide and two deep.
pub(super) const WITH_TABLES: Weights = Weights {
    lines: [
        LineWeights {
            places: [2.86, 3.5, 1.9, 0.88],
            rises: [10.5, 11.1, 9.7],
            rise_from_gap: 1.0,
            trapped: 0.9,
            pair: 1.06,
            empty: 2.0,
        },
        LineWeights {
            places: [2.82, 2.36, 1.57, 0.74],
            rises: [7.4, 17.3, 3.6],
            rise_from_gap: 1.0,
            trapped: 2.24,
            pair: 0.61,
            empty: 5.0,
        },
    ],
    loss: 240_000.0,
    loss_per_largest: 1.0,
    collapse: 1.0,
};

impl LineWeights {
    pub fn worth(&self, worths: &Worths, line: [u8; 4]) -> i32 {
        let tiles = line.map(|exponent| worths[usize::from(exponent)]);
        let mut worth = 0.0;
        for place in 0..4 {
            worth += if line[place] == 0 { self.empty } else { self.places[place] * tiles[place] };
        }
        for place in 0..3 {
            let (tile, next) = (tiles[place], tiles[place + 1]);
            if tile == next {
                worth += self.pair * tile;
            } else if tile < next {
                let share = if line[place] == 0 { self.rise_from_gap } else { 1.0 };
                worth -= share * self.rises[place] * (next - tile) + self.trapped * tile;
            }
        }
        worth as i32
    }
}
