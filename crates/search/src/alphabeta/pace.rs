//! How much depth a move costs. The numbers here, and the search's other margins, were tuned by matches of Gomoku.

use super::{PRIOR_UNIT, Standing};

/// What a move costs where a threat leaves few.
const PRESSED_STEP: f32 = 0.25;
/// The plies lost for each nat by which a move's prior is behind the highest, and that for each ply of depth.
const PER_NAT: f32 = 0.42;
const PER_NAT_AND_PLY: f32 = 0.085;
/// The plies lost each time that the number of moves tried doubles.
const PER_DOUBLING: f32 = 0.68;
/// The plies that are spared on the principal variation.
const PRINCIPAL_RELIEF: f32 = 1.28;
/// The plies that are spared where the player has gained this many points since their last turn, or added for such a loss.
const GAIN_RELIEF: f32 = 0.6;
const FULL_GAIN: i32 = 200;

/// The costs of one node's moves.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// What every move costs.
    pub step: f32,
    /// Whether later moves cost more.
    pub reduces: bool,
    per_gap: f32,
    relief: f32,
}

impl Pace {
    #[inline]
    pub fn new(standing: Standing, is_selective: bool, is_principal: bool, depth: f32, gain: i32) -> Self {
        let (step, reduces) = match standing {
            Standing::Forced => (0.0, false),
            Standing::Pressed if is_selective => (PRESSED_STEP, true),
            _ => (1.0, is_selective),
        };
        let by_gain = GAIN_RELIEF * gain.clamp(-FULL_GAIN, FULL_GAIN) as f32 / FULL_GAIN as f32;
        let per_gap = (PER_NAT + PER_NAT_AND_PLY * depth.max(0.0)) / PRIOR_UNIT as f32;
        Self { step, reduces, per_gap, relief: by_gain + if is_principal { PRINCIPAL_RELIEF } else { 0.0 } }
    }

    /// The further depth that a move loses, if it is `gap` behind the highest prior and so many were tried.
    #[inline]
    pub fn reduction(self, gap: i32, tried: usize) -> f32 {
        if tried == 0 || !self.reduces {
            return 0.0;
        }
        (self.per_gap * gap as f32 + PER_DOUBLING * log2(tried as f32) - self.relief).max(0.0)
    }

    /// The widest gap that loses no more than this depth.
    #[inline]
    pub fn widest_gap(self, reduction: f32) -> i32 {
        const ANY: f32 = 65_536.0;
        (if self.reduces { ((reduction + self.relief) / self.per_gap).clamp(0.0, ANY) } else { ANY }) as i32
    }
}

/// Exact at powers of two and straight between them, which is what a float's bits are. It is the same on every machine.
#[inline]
fn log2(number: f32) -> f32 {
    number.to_bits() as f32 / (1 << 23) as f32 - 127.0
}
